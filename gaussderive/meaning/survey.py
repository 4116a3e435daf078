"""A first pass over a whole document: its statements in order, and all that it declares."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from gaussderive.meaning.declarations import traits_of
from gaussderive.meaning.dialect import Dialect
from gaussderive.meaning.habits import Habits
from gaussderive.meaning.knowledge import Knowledge
from gaussderive.meaning.outline import Outline
from gaussderive.meaning.phrases import Phrase
from gaussderive.meaning.resolve import expression, resolved
from gaussderive.meaning.spoken import Independence, independences, spoken_moments
from gaussderive.meaning.statements import Statement, sentences_of
from gaussderive.read.document import Document
from gaussderive.syntax.parser import parse_text
from gaussderive.syntax.tree import Node, Unreadable

LOOKAHEAD = 12  # statements


class Use(NamedTuple):
    statement: Statement
    node: Node


@dataclass
class Survey:
    statements: list[Statement]  # those with a sign, and those said in words
    knowledge: Knowledge
    layout: str | None  # of derivatives, if the prose says
    uses: dict[str, list[Use]]  # of each name, in order: the first in each statement

    def _split(self, name: str, position: int) -> tuple[list[Use], int]:
        uses = self.uses.get(name, [])
        return uses, bisect_left(uses, position, key=lambda use: use.statement.where.position)

    def uses_before(self, name: str, position: int) -> list[Use]:
        """The latest few."""
        uses, at = self._split(name, position)
        return uses[max(at - LOOKAHEAD, 0) : at]

    def spelling(self, name: str, position: int) -> tuple[str, str]:
        """How the author writes a name near a position: as typed, and with macros expanded."""
        uses, at = self._split(name, position)
        for statement, node in [*uses[at : at + 1], *uses[max(at - 5, 0) : at][::-1], *uses[at + 1 : at + 5]]:
            formula = statement.formula
            place = formula.place(node.start, node.end)
            typed, tex = formula.source.text[place.start : place.end], formula.text[node.start : node.end]
            with suppress(Unreadable):
                if (
                    tex.count("{") == tex.count("}")
                    and (parsed := resolved(parse_text(tex), self.knowledge.dialect)).key == node.key
                    and parsed.bold == node.bold
                ):
                    return typed, tex
        return name, name


def survey(document: Document) -> Survey:
    sentences = sentences_of(document)
    written = [item for sentence in sentences for item in sentence if isinstance(item, Statement)]
    outlines = [Outline(sentence) for sentence in sentences]
    traits = [trait for outline in outlines for trait in traits_of(outline)]
    words = {item for sentence in sentences for item in sentence if isinstance(item, Phrase)}
    dialect = Dialect(written, traits, any(word.notation == "t_transposes" for word in words))
    statements: list[Statement] = []
    independent: list[Independence] = []
    passed = 0
    for outline in outlines:
        here = [item for item in outline.sentence if isinstance(item, Statement)]
        passed += len(here)
        if written:
            independent += independences(outline, written[min(passed, len(written) - 1)])
        if here:
            said = list(spoken_moments(outline, written[passed : passed + LOOKAHEAD]))
            statements += sorted([*here, *said], key=lambda statement: statement.where.position)
    meanings = list(_expressions(written, dialect))
    habits = Habits(((statement.where.section, meaning) for statement, meaning in meanings), dialect.indices)
    knowledge = Knowledge(dialect, habits, independent)
    uses: dict[str, list[Use]] = defaultdict(list)
    for statement, meaning in meanings:
        for node in meaning.nodes:
            if node.kind == "name" and not (uses[node.text] and uses[node.text][-1].statement is statement):
                uses[node.text].append(Use(statement, node))
    for trait in sorted(traits, key=lambda trait: trait.statement.where.position):
        knowledge.declare(trait._replace(name=dialect.in_font(trait.name, trait.bold)))
    layouts = {word.layouts for word in words if word.layouts}
    with_signs = [statement for statement in statements if statement.signs]
    return Survey(with_signs, knowledge, layouts.pop() if len(layouts) == 1 else None, dict(uses))


def _expressions(statements: list[Statement], dialect: Dialect) -> Iterator[tuple[Statement, Node]]:
    for statement in statements:
        for side in statement.sides[statement.continues :]:
            with suppress(Unreadable):
                yield statement, expression(side, dialect)
