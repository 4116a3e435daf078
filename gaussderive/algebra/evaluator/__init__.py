"""The engine that works out both sides exactly, at points where every premise holds."""
