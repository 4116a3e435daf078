"""Lines of terminal text as styled pieces. No piece is ever read as markup."""

from rich.cells import cell_len

from gaussderive.report import unicode
from gaussderive.report.maths.characters import printable
from gaussderive.report.maths.parser import split_sentence

Line = list[tuple[str, str]]
"""Pieces of text, each with a rich style."""

MARGIN = "bold blue"
_NO_BREAK = "\u00a0"


def plain(line: Line) -> str:
    return "".join(text for text, _ in line)


def wrapped_sentence(text: str, room: int) -> list[str]:
    """English with maths between `$` signs, as lines of Unicode that keep each short formula whole."""
    parts = []
    for part, is_maths in split_sentence(text):
        shown = unicode.line(part) if is_maths else printable(part)
        parts.append(shown.replace(" ", _NO_BREAK) if is_maths and len(shown) <= room / 2 else shown)
    return [line.replace(_NO_BREAK, " ") for line in wrapped("".join(parts), room)] if parts else []


def wrapped(text: str, room: int) -> list[str]:
    """The words in lines of at most `room` cells. A word longer than that is left whole."""
    lines: list[str] = []
    used = 0
    for word in text.split(" "):
        if lines and used + 1 + cell_len(word) <= room:
            lines[-1] += " " + word
            used += 1 + cell_len(word)
        else:
            lines.append(word)
            used = cell_len(word)
    return lines
