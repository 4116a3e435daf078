"""Whether a slip is the best explanation of a false step, and the edit that mends it."""
