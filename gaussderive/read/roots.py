"""Finds the root file of a LaTeX chapter, which is where its macros are defined."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from gaussderive.errors import InputError
from gaussderive.read.files import Files
from gaussderive.read.project import Project, upwards

_LEVELS_WITHOUT_PROJECT = 4  # the chapter's folder and three above it

_CLASS = re.compile(r"^[^%\n]{0,200}?\\(?:documentclass|begin\{document\})", re.MULTILINE)
_NAMED_ROOT = re.compile(
    r"% ?! ?TeX root ?= ?(.+\.tex)|\\documentclass\[([^\]\n]+)\]\{subfiles\}", re.IGNORECASE
)
_INPUT = re.compile(r"\\(?:input|include|subfile|(?:sub)?import)\b")
_WORD = re.compile(r"[\w-]+")


def root_candidates(path: str, text: str, project: Project, files: Files) -> Iterator[str]:
    """The files that may be this one's root, nearest first: they input files, and name it or its folder."""
    folder = os.path.dirname(os.path.realpath(path))
    if named := _NAMED_ROOT.search(text[:5000]):
        root = os.path.normpath(
            os.path.join(folder, (named[1] or named[2]).strip().removesuffix(".tex") + ".tex")
        )
        if "\0" not in root and files.exists(root) and (project.holds(root) or not project.marked):
            yield root
    if "\\documentclass" in text and _CLASS.search(text):
        return
    for level, above in enumerate(upwards(folder)):
        inside = project.holds(above)
        if not inside and (project.marked or level >= _LEVELS_WITHOUT_PROJECT):
            return
        names = os.path.splitext(os.path.relpath(os.path.realpath(path), above))[0]
        listing = tuple(files.listing(above, ".tex"))
        roots = _roots(listing, files.answer((above, ".tex")))
        naming = [root for root, words in roots if not words.isdisjoint(_WORD.findall(names))]
        # Within the project, a chapter may also be reached through a file that the root inputs.
        others = [root for root, _ in roots if inside and root not in naming]
        yield from islice((root for root in naming + others if root != os.path.realpath(path)), 8)


def has_input_line(root_text: str, chapter: str) -> bool:
    stem = re.escape(os.path.splitext(os.path.basename(chapter))[0])
    return re.search(rf"{_INPUT.pattern}.{{0,200}}[{{/]{stem}(?:\.tex)?\}}", root_text) is not None


@lru_cache(maxsize=64)
def _roots(paths: tuple[str, ...], contents: str) -> list[tuple[str, frozenset[str]]]:
    """The root files that input others, each with its words. `contents` keeps the memo fresh."""
    found = []
    for path in paths:
        with suppress(InputError):
            text = Files().text(path)
            if _INPUT.search(text) and _CLASS.search(text):
                found.append((path, frozenset(_WORD.findall(text))))
    return found
