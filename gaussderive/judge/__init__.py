"""A verdict for each step, from what the document has said before it."""
