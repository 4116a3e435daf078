"""The kinds of document that are read."""

import os
import re
from enum import Enum, auto


class Format(Enum):
    MARKDOWN = auto()
    TEXT = auto()
    LATEX = auto()
    NOTEBOOK = auto()


SUFFIXES = {
    **dict.fromkeys((".md", ".markdown", ".mdx", ".myst", ".rmd", ".qmd", ".jmd"), Format.MARKDOWN),
    **dict.fromkeys((".tex", ".ltx"), Format.LATEX),
    ".txt": Format.TEXT,
    ".ipynb": Format.NOTEBOOK,
}


def suffix_of(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def format_of(path: str, text: str) -> Format:
    """By the suffix, or, where that says nothing (standard input), by what only one format has."""
    if known := SUFFIXES.get(suffix_of(path)):
        return known
    if re.match(r'\s*\{\s*"(?:cells|metadata|nbformat)"', text):
        return Format.NOTEBOOK
    latex = r"^[ \t]*+\\(?:documentclass|begin\{document\}|usepackage|chapter|(?:sub)*section|input)\b"
    return Format.LATEX if re.search(latex, text, re.MULTILINE) else Format.MARKDOWN
