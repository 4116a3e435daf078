"""Explained, proved derivations from a linear-Gaussian model."""
