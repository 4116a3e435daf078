"""What one sign asks: which two expressions, in what relation, and as functions of what."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from gaussderive.algebra.claims import Relation
from gaussderive.meaning.gather import Lens
from gaussderive.meaning.knowledge import Definition, Scope
from gaussderive.meaning.resolve import expression
from gaussderive.meaning.statements import Side
from gaussderive.syntax.tree import Node

LAYOUTS = (
    "denominator",
    "mixed",
    "numerator",
)  # "mixed": gradients are columns, and Jacobians have a row per output
_CONSTANT = re.compile(r"[Cc](_\{\d\}|'*)")
Comparison = tuple[Relation, tuple[str, ...]]


@dataclass(frozen=True, eq=False)
class Question:
    left: Side
    right: Side
    sign: str
    scope: Scope
    head: Side  # the first side of the chain
    strict: bool
    earlier: Side | None = None  # what a repeated left side last equalled
    late: tuple[Definition, ...] = ()
    layouts: tuple[str, ...] = LAYOUTS

    def with_left(self, left: Side) -> "Question":
        return replace(self, left=left)

    def meaning(self, side: Side, lens: Lens) -> Node:
        return lens.mended.get(side) or expression(side, self.scope.knowledge.dialect, lens.wide)

    def sides(self, lens: Lens) -> tuple[Node, Node]:
        return self.completed(self.meaning(self.left, lens), self.meaning(self.right, lens))

    def completed(self, left: Node, right: Node) -> tuple[Node, Node]:
        """With what the notation leaves out: the density in `x ~ N(m, S)`, and the variable of `∇f`."""
        if self.sign == r"\sim" and left.kind not in ("prob", "law", "normal") and is_law(right):
            left = left.over("prob", left, left.over("list"))
        if "unnamed" in left.kinds | right.kinds and (variable := self._gradient_variable(left, right)):

            def named(node: Node) -> Node | None:
                if node.kind != "gradient" or node.args[1].kind != "unnamed":
                    return None
                return node.with_args([node.args[0].rewritten(named), variable])

            return left.rewritten(named), right.rewritten(named)
        return left, right

    def _head(self) -> Node | None:
        return self.head.readings.get(False)

    def _gradient_variable(self, *sides: Node) -> Node | None:
        for side in filter(None, (self._head(), *sides)):
            for node in side.nodes:
                if node.kind == "gradient" and node.args[1].kind != "unnamed":
                    return node.args[1]
                if node.kind == "call" and len(node.args) == 1 and node.args[0].kind == "name":
                    return node.args[0]
        return next((node for side in sides for node in side.nodes if node.text == "x"), None)

    def comparisons(self, left: Node, right: Node) -> list[Comparison]:
        """The relations that the sign may stand for, the likeliest first."""
        head = self._head() or left
        if self.sign == r"\propto":
            is_logarithm = head.bare.kind in ("log", "neg") or left.bare.kind == "log"
            relations = [Relation.UP_TO_CONSTANT] * is_logarithm + [Relation.PROPORTIONAL]
        elif self._adds_constant(left, right) or self._adds_constant(right, left):
            relations = [Relation.UP_TO_CONSTANT]
        elif "const" in left.kinds | right.kinds and "gradient" not in left.kinds | right.kinds:
            relations = [Relation.PROPORTIONAL]
        else:
            return [(Relation.EQUAL, ())]
        return [(relation, variables) for variables in self.variables(left) for relation in relations]

    def _adds_constant(self, side: Node, other: Node) -> bool:
        summands = side.bare.args if side.bare.kind == "sum" else ()
        for at, summand in enumerate(summands):
            letter = (summand.args[0] if summand.kind == "neg" else summand).bare
            if letter.kind == "const":
                return True
            elsewhere = {name for k, term in enumerate(summands) if k != at for name in term.names}
            if letter.kind == "name" and at and letter.text not in {*other.names, *elsewhere}:
                if self.is_constant(letter) and side.kinds & {"transpose", "log", "power", "norm", "prime"}:
                    return True
        return False

    def is_constant(self, letter: Node) -> bool:
        """Whether a letter can be the C of "+ C"."""
        said = self.scope.describe(letter.text).said
        is_defined = any(self.scope.latest(self.scope.knowledge.definitions, letter.text))
        is_plain = not (letter.bold or is_defined or said & {"extent", "matrix", "vector"})
        return is_plain and ("constant" in said or bool(_CONSTANT.fullmatch(letter.text)))

    def variables(self, left: Node) -> list[tuple[str, ...]]:
        """What a constant may be free of: the variables of the density or function that heads the chain."""
        found = [names for side in filter(None, (self._head(), left)) for names in _variables(side) if names]
        return list(dict.fromkeys(found))[:2] or [next(_squared(left), left.names[:1])]


def is_law(expression: Node) -> bool:
    return expression.bare.kind in ("law", "normal")


def _variables(side: Node) -> Iterator[tuple[str, ...]]:
    functions = [node for node in side.nodes if node.kind in ("prob", "normal", "call")]
    densities = [node for node in functions if node.kind == "prob"]
    if densities:
        yield tuple(dict.fromkeys(name for node in densities for arg in node.args[:-1] for name in arg.names))
        yield densities[0].args[-1].names if len(densities) == 1 else ()  # a likelihood
    elif functions:
        yield functions[0].args[0].names[:1] if functions[0].kind == "normal" else functions[0].names
        yield functions[0].args[1].names if functions[0].kind == "normal" else functions[0].names[:1]


def _squared(side: Node) -> Iterator[tuple[str, ...]]:
    """The variable of a quadratic: x in `(x - μ)ᵀ Σ⁻¹ (x - μ)`, or the letter that two such share."""
    squares = [node.args[0].names for node in side.nodes if node.kind in ("transpose", "norm", "power")]
    squares = [names for names in squares if names and not names[0].startswith((r"\sigma", r"\tau"))]
    vectors = [
        [name for name in names if not name.lstrip("\\")[0].isupper()] or list(names) for names in squares
    ]
    if vectors:
        shared = [name for name in vectors[0] if all(name in other for other in vectors)]
        yield ((shared or vectors[0])[0],)
