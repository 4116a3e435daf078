"""What a document says of its symbols, in maths (`A \\in \\mathbb{R}^{m \\times n}`) or in words."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from gaussderive.meaning.extents import Extent, members_of
from gaussderive.meaning.outline import Outline
from gaussderive.meaning.phrases import Phrase
from gaussderive.meaning.statements import Sentence, Side, Statement
from gaussderive.syntax.tree import Node


class Trait(NamedTuple):
    """One thing said of a symbol: its extent, or a key of the languages' `descriptions`."""

    name: str
    what: str
    statement: Statement
    extent: Extent | None = None
    bold: bool = False


def _trait(subject: Side, what: str, statement: Statement, extent: Extent | None) -> Trait:
    assert subject.tree
    return Trait(subject.tree.text, what, statement, extent, subject.tree.bold)


def _number(tree: Node | None) -> Fraction | None:
    return Fraction(tree.text) if tree and tree.kind == "number" else None


def _bounds(statement: Statement) -> Iterator[tuple[Side, str, Extent | None]]:
    for left, sign, right in zip(statement.sides, statement.signs, statement.sides[1:], strict=False):
        if sign.text == r"\in" and (space := members_of(right.tree)):
            subject = left if left.name else statement.sides[0]
            yield subject, "extent", space[0]
            yield subject, space[1], None
            if right.tree and right.tree.text == "( ," and right.tree.args[1].text == "1":
                yield subject, "below_one", None
        elif sign.text in (">", r"\succ") and _number(right.tree) is not None:
            yield left, "positive_definite", None
        elif sign.text == "<" and _number(left.tree) is not None:
            yield right, "positive_definite", None
        elif sign.text == "<" and _number(right.tree) == 1:
            yield left, "below_one", None
        elif sign.text in (r"\geq", r"\succeq") and _number(right.tree) is not None:
            yield left, "positive_semidefinite", None


def _in_maths(sentence: Sentence) -> Iterator[Trait]:
    for statement in (item for item in sentence if isinstance(item, Statement) and "denied" not in item.cues):
        for side, what, extent in _bounds(statement):
            for subject in (*statement.listed, side) if what and side.name else ():
                yield _trait(subject, what, statement, extent)


def traits_of(outline: Outline) -> Iterator[Trait]:
    yield from _in_maths(outline.sentence)
    for at, features in outline.attachments():
        statement = outline.statement(at)
        for feature in features:
            item = outline.items[feature]
            what, extent = (
                (item.descriptions, None)
                if isinstance(item, Phrase)
                else ("extent", outline.extents[feature])
            )
            yield _trait(statement.sides[0], what, statement, extent)
