"""LaTeX maths as it looks, not as it is meant: one forgiving reader, and a writer for each medium."""
