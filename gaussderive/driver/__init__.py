"""Strings the stages together for whole runs: paths, workers, the cache, fixes and baselines."""
