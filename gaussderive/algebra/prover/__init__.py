"""The engine that proves an identity for all dimensions, by power series."""
