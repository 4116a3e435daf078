"""The command line. Only `main` is loaded at the start, and it loads only click."""
