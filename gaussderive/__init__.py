"""The spell-checker for matrix and Gaussian mathematics."""
