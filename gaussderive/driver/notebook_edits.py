"""Finds where a cell's characters stand in a notebook's JSON, to edit it without reformatting."""

import json
import re
from collections.abc import Iterator

from gaussderive.results import Edit

Splice = tuple[int, int, str]
"""A stretch of a text, and what replaces it."""

_BETWEEN_VALUES = re.compile(r"[\s,:]*")
_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.", re.DOTALL)
_DECODER = json.JSONDecoder()


def splices_in_json(notebook: str, edits: list[Edit]) -> Iterator[Splice]:
    cells = [start for start, _ in _values(notebook, _member(notebook, notebook.index("{"), "cells")[0])]
    for edit in edits:
        characters = _characters(notebook, _member(notebook, cells[edit.place.cell or 0], "source"))
        new = json.dumps(edit.new, ensure_ascii=notebook.isascii())[1:-1]
        replaced = characters[edit.place.start : edit.place.end]
        if not replaced:
            at = characters[edit.place.start - 1][1] if edit.place.start else characters[0][0]
            replaced = [(at, at)]
        # One character at a time, since the stretch may run over several of the cell's strings.
        for index, (start, end) in enumerate(replaced):
            yield start, end, "" if index else new


def _values(text: str, opening: int) -> Iterator[tuple[int, int]]:
    """The span of each value, keys included, in the list or object that opens at `opening`."""
    end = opening + 1
    while (gap := _BETWEEN_VALUES.match(text, end)) and text[gap.end()] not in "]}":
        _, end = _DECODER.raw_decode(text, gap.end())
        yield gap.end(), end


def _member(text: str, opening: int, key: str) -> tuple[int, int]:
    spans = list(_values(text, opening))
    return {json.loads(text[a:b]): value for (a, b), value in zip(spans[::2], spans[1::2], strict=True)}[key]


def _characters(text: str, source: tuple[int, int]) -> list[tuple[int, int]]:
    strings = _values(text, source[0]) if text[source[0]] == "[" else [source]
    return [found.span() for start, end in strings for found in _CHARACTER.finditer(text, start + 1, end - 1)]
