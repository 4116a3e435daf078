"""Entering what a step says into the knowledge that later steps draw on."""

from collections.abc import Callable
from typing import Any, NamedTuple

from gaussderive.judge.heads import Head, head_of, is_variable
from gaussderive.meaning.knowledge import Knowledge
from gaussderive.meaning.letters import density_name
from gaussderive.meaning.records import Definition, Premise, StatedLaw
from gaussderive.meaning.scope import Scope
from gaussderive.meaning.statements import Side, Statement, Where
from gaussderive.results import Place
from gaussderive.syntax.tree import Node

_UNREADABLE = frozenset({"dots", "law"})


class Link(NamedTuple):
    """One sign of a statement, with its sides."""

    statement: Statement
    at: int

    @property
    def left(self) -> Side:
        return self.statement.sides[self.at]

    @property
    def right(self) -> Side:
        return self.statement.sides[self.at + 1]

    @property
    def sign(self) -> str:
        return self.statement.signs[self.at].text

    @property
    def place(self) -> Place:
        return self.statement.signs[self.at].place

    @property
    def where(self) -> Where:
        return self.statement.where._replace(position=self.statement.where.position + self.at)

    @property
    def opens(self) -> bool:
        return self.at == 0 and not self.statement.continues

    @property
    def cues(self) -> set[str]:
        """What the prose says of a chain's first sign does not hold for the later ones."""
        return self.statement.cues if self.opens else self.statement.cues & {"denied", "approximate"}

    @property
    def tex(self) -> str:
        return f"{self.left.spoken or self.left.tex} {self.sign} {self.right.tex}"

    def entry(self, side: Side, written: Node, **fields: Any) -> dict[str, Any]:
        said = {"statement": self.statement, "sign": self.at, "since": self.where.position + 1}
        return (
            said
            | {"side": side, "written": written, "tex": self.tex, "passing": "suppose" in self.cues}
            | fields
        )


def definition(link: Link, head: Head, side: Side, written: Node, **fields: Any) -> Definition:
    solve = head.solve
    if link.sign == r"\propto":
        is_logarithm = link.left.readings[False].bare.kind == "log"
        kind = "sum" if is_logarithm else "product"
        solve = _composed(head.solve, lambda value: value.over(kind, value, value.over("const")))
    elif link.sign != r"\sim":
        named = link.left if side is link.right else link.right
        fields.setdefault("tex", f"{named.tex} := {side.tex}")
    fields.setdefault("opaque", bool(written.kinds & _UNREADABLE))
    return Definition(
        name=head.name, parameters=head.parameters, solve=solve, **link.entry(side, written, **fields)
    )


def _composed(outer: Callable[[Node], Node], inner: Callable[[Node], Node]) -> Callable[[Node], Node]:
    return lambda value: outer(inner(value))


def part_definition(link: Link, name: Node, side: Side, piece: Node, tex: str | None = None) -> Definition:
    """A name for a piece of a side. No edit of that side reaches it."""
    own = Side(side.formula, piece.start, piece.end)
    spelled = f"{name.text} := {tex or side.formula.text[piece.start : piece.end]}"
    return Definition(name=name.text, **link.entry(own, piece, tex=spelled))


def premise(link: Link, left: Node, right: Node, doubt: Place | None = None) -> Premise:
    return Premise(other=left, **link.entry(link.right, right, passing=True, doubt=doubt))


def state_law(
    link: Link, prob: Node, law: Node, scope: Scope, as_model: bool, doubt: Place | None = None
) -> None:
    """Keep a stated density under its own name and, if it adds to the model, as a law too."""
    knowledge: Knowledge = scope.knowledge
    *targets, given = prob.args
    variable = targets[0].bare if len(targets) == 1 else prob.over("grid", *targets, text="1")
    is_own_point = law.bare.kind == "law" or law.bare.args[0].key == variable.key
    point = variable if is_own_point else law.bare.args[0]
    if prob.text:
        knowledge.define(
            Definition(
                name=density_name(prob),
                solve=lambda value: value.over("normal", point, *value.bare.args[-2:]),
                **link.entry(link.right, law, doubt=doubt),
            )
        )
    if as_model and is_variable(variable) and point is variable:
        family = prob.text.lower() if prob.text in ("P", "p") else prob.text
        knowledge.state(
            StatedLaw(
                variable=variable, part="law", given=given.args, family=family, **link.entry(link.right, law)
            )
        )


def doubted(link: Link, head: Node, last: Side, written: Node, doubt: Place) -> Definition | Premise:
    """What a chain claims of its first side, kept so that later steps can be traced to it."""
    named = head_of(head)
    if named and named.name not in written.names:
        return definition(link, named, last, written, doubt=doubt)
    return Premise(other=head, **link.entry(last, written, passing=True, doubt=doubt))
