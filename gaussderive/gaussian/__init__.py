"""Moments, conditionals and integrals of linear-Gaussian models, as terms."""
