"""Lines of terminal text as styled pieces. No piece is ever read as markup."""

from rich.cells import cell_len

Line = list[tuple[str, str]]
"""Pieces of text, each with a rich style."""

MARGIN = "bold blue"


def plain(line: Line) -> str:
    return "".join(text for text, _ in line)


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
