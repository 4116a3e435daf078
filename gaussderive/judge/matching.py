"""Names that get their value from the two sides being matched, as R does in `... = zᵀRz`."""

from collections.abc import Iterator, Sequence
from itertools import islice

from gaussderive.algebra.screening import Screen
from gaussderive.algebra.terms import ShapeError
from gaussderive.judge.attempts import Attempt, posed
from gaussderive.meaning.statements import Side
from gaussderive.syntax.tree import Node, Unreadable, product

MAX_CANDIDATES = 40


def _pieces(side: Node) -> Iterator[Node]:
    """Only what the other side holds can be named, so a name cannot absorb an error."""
    for node in side.nodes:
        if node.kind in ("grid", "sum", "inverse", "frac", "E", "cov", "bigsum", "gradient") and node.names:
            yield node
        elif node.kind == "product":
            spans = ((i, j) for i in range(len(node.args)) for j in range(len(node.args), i + 1, -1))
            yield from (product(node.args[i:j]) for i, j in spans)


def matched(attempt: Attempt, name: str, at: int, sources: Sequence[Side]) -> tuple[Side, Node] | None:
    """The piece of a source that makes the step hold when it stands for a name in side `at`."""
    reading = attempt.reading
    if reading is None:
        return None
    screen, sides = Screen(attempt.facts), list(reading.terms)
    occurrences = [node for node in attempt.sides[at].nodes if node.kind == "name" and node.text == name]
    pieces = (
        (side, piece) for side in sources if False in side.readings for piece in _pieces(side.readings[False])
    )
    for side, piece in islice(pieces, MAX_CANDIDATES):
        try:
            sides[at] = reading.term(attempt.sides[at].rewritten(dict.fromkeys(occurrences, piece).get))
            if screen.agrees(posed(reading, sides[0], sides[1], attempt.comparison)):
                return side, piece
        except (KeyError, ShapeError, Unreadable):
            continue
    return None
