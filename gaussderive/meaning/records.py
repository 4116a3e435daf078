"""What one sign has added to the knowledge: a definition, a premise or a law."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from gaussderive.meaning.statements import Side, Statement
from gaussderive.results import Place
from gaussderive.syntax.tree import Node

Mended = Mapping[Side, Node]
"""Sides read as if they had been repaired."""


@dataclass(eq=False, kw_only=True)
class Entry:
    statement: Statement
    sign: int  # which of the statement's signs said it
    since: int  # the first position at which it holds
    side: Side  # the text that a repair would edit
    written: Node  # that side's meaning
    tex: str  # how to state it again
    doubt: Place | None = None  # it was claimed there, and not shown
    passing: bool = False  # a special case or a constraint, which ends with its section

    def meant(self, mended: Mended) -> Node:
        return mended.get(self.side, self.written)


@dataclass(eq=False, kw_only=True)
class Definition(Entry):
    name: str  # of a symbol, a function or a density
    parameters: tuple[str, ...] = ()
    solve: Callable[[Node], Node] = lambda written: written  # from the side to the name's value
    opaque: bool = False  # its formula is not understood, so only the names in it are known
    adopted: bool = False  # it replaced a definition from which it could not be derived

    @property
    def is_special_case(self) -> bool:
        """Whether it only gives a letter a plain value, as `μ = 0` does."""
        return self.written.bare.kind != "grid" and not self.written.names and not self.parameters

    @property
    def is_restriction(self) -> bool:
        """Whether a reader may not take it to hold still, so that a proof must say that it used it."""
        is_bare = self.written.bare.kind == "name" or self.is_special_case
        return self.adopted or self.passing or is_bare or "goal" in self.statement.cues

    def body(self, mended: Mended) -> Node:
        return self.solve(self.meant(mended))


@dataclass(eq=False, kw_only=True)
class Premise(Entry):
    other: Node  # the left side

    def sides(self, mended: Mended) -> tuple[Node, Node]:
        return self.other, self.meant(mended)


@dataclass(eq=False, kw_only=True)
class StatedLaw(Entry):
    """A variable's normal law or one of its moments. The variable of a cross-moment is a list of two."""

    variable: Node
    part: str  # "law", "E", "cov", or "raw" for a second moment about zero
    given: tuple[Node, ...] = ()
    family: str = ""  # the q of q(x)

    def moments(self, mended: Mended) -> dict[str, Node]:
        meant = self.meant(mended)
        if self.part != "law":
            return {self.part: meant}
        return dict(zip(("E", "cov"), meant.bare.args[-2:], strict=True))
