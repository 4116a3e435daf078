"""Rectangles of terminal text, set side by side or in grids."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import cell_len

Box = tuple[str, ...]
"""Lines of one width. Neighbours line up on the middle line, or the upper of two."""

_TALL = {
    "[": "⎡⎢⎣",
    "]": "⎤⎥⎦",
    "(": "⎛⎜⎝",
    ")": "⎞⎟⎠",
    "{": "⎧⎪⎩",
    "}": "⎫⎪⎭",
    "|": "│││",
}


def width(box: Box) -> int:
    return cell_len(box[0])


def beside(*boxes: Box) -> Box:
    height = max(map(len, boxes), default=1)
    if height == 1:
        return ("".join(box[0] for box in boxes),)
    return tuple(map("".join, zip(*(_heightened(box, height) for box in boxes), strict=True)))


def _heightened(box: Box, height: int) -> Box:
    blank, above = (" " * width(box),), (height - 1) // 2 - (len(box) - 1) // 2
    return blank * above + box + blank * (height - len(box) - above)


def at_corner(box: Box, text: str, *, top: bool) -> Box:
    corner = 0 if top else len(box) - 1
    return tuple(line + (text if i == corner else " " * cell_len(text)) for i, line in enumerate(box))


def bracketed(left: str, box: Box, right: str) -> Box:
    return beside(_tall(left, len(box)), box, _tall(right, len(box)))


def _tall(bracket: str, height: int) -> Box:
    if height == 1 or bracket not in _TALL:
        return (bracket,) * height
    pieces = _TALL[bracket]
    return (pieces[0], *pieces[1] * (height - 2), pieces[2])


def grid(rows: Sequence[Sequence[Box]], align: float = 0.5) -> Box:
    """Cells in columns. `align` is the share of a cell's spare room that goes on its left."""
    empty: Box = ("",)
    widths = [max(map(width, column)) for column in zip_longest(*rows, fillvalue=empty)]
    lines: list[str] = []
    for row in rows:
        parts: list[Box] = []
        for index, room in enumerate(widths):
            cell = row[index] if index < len(row) else empty
            spare = room - width(cell)
            left = int(spare * align)
            parts += [(" " * (left + (2 if index else 0)),), cell, (" " * (spare - left),)]
        lines += beside(*parts)
    return tuple(lines)
