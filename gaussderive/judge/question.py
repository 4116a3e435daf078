"""What one sign asks: which two expressions, in what relation, and as functions of what."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from gaussderive.algebra.claims import Relation
from gaussderive.meaning.lens import Lens
from gaussderive.meaning.records import Definition
from gaussderive.meaning.resolve import expression
from gaussderive.meaning.scope import Scope
from gaussderive.meaning.statements import Side
from gaussderive.syntax.names import is_capital
from gaussderive.syntax.tree import Node, Unreadable

LAYOUTS = (
    "denominator",
    "mixed",
    "numerator",
)  # "mixed": gradients are columns, and Jacobians have a row per output
_CONSTANT = re.compile(r"[Cc](_\{\d\}|'*)")
_DIFFERENTIALS = ("d", r"\mathrm{d}", r"\delta")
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
        left, right = self.meaning(self.left, lens), self.meaning(self.right, lens)
        for mark in _DIFFERENTIALS:
            is_free = mark in right.names and mark not in self.scope.knowledge.dialect.size_letters
            if is_free and not self.scope.describe(mark).said and _are_differentials(mark, left, right):
                raise Unreadable("differentials are out of scope", (left.start, left.end))
        return self.completed(left, right)

    def completed(self, left: Node, right: Node) -> tuple[Node, Node]:
        """With what the notation leaves out: the density in `x ~ N(m, S)`, and the variable of `∇f`."""
        if self.sign == r"\sim" and left.kind not in ("prob", "law", "normal") and is_law(right):
            left = left.over("prob", left, left.over("list"))
        if "unnamed" in left.kinds | right.kinds and (variable := self._gradient_variable(left, right)):

            def named(node: Node) -> Node | None:
                if node.kind != "gradient" or node.args[1].kind != "unnamed":
                    return None
                if (body := node.args[0].bare).kind == "call" and body.args[0].kind != "name":
                    return node  # ∇f(2x) is the gradient at 2x, which is not that of f(2x)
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

    def comparisons(self, left: Node, right: Node, *, any_variable: bool = False) -> list[Comparison]:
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
        choices = self.variables(left)
        if choices[1:] and not any_variable and set(choices[0]).isdisjoint(choices[1]):
            # As a likelihood, any slip in a term of x alone would pass, and so would Bayes without a prior.
            is_factor = relations[0] is Relation.PROPORTIONAL
            if "prob" in right.kinds or keeps_piece(right, choices[0], choices[1], is_factor):
                choices = choices[:1]
        return [(relation, variables) for variables in choices for relation in relations]

    def _adds_constant(self, side: Node, other: Node) -> bool:
        summands = side.bare.args if side.bare.kind == "sum" else ()
        for at, summand in enumerate(summands):
            letter = (summand.args[0] if summand.kind == "neg" else summand).bare
            if letter.kind == "const":
                return True
            elsewhere = {name for k, term in enumerate(summands) if k != at for name in term.names}
            is_new = letter.kind == "name" and at > 0 and letter.text not in {*other.names, *elsewhere}
            is_long = side.kinds & {"transpose", "log", "power", "norm", "prime"}
            if is_new and is_long and self.is_constant(letter):
                return True
        return False

    def is_constant(self, letter: Node) -> bool:
        """Whether a letter can be the C of "+ C"."""
        said = self.scope.describe(letter.text).said
        is_defined = any(self.scope.latest(self.scope.knowledge.definitions, letter.text)) or any(
            late.name == letter.text and not late.opaque for late in self.late
        )
        is_plain = not (letter.bold or is_defined or said & {"extent", "matrix", "vector"})
        return is_plain and ("constant" in said or bool(_CONSTANT.fullmatch(letter.text)))

    def variables(self, left: Node) -> list[tuple[str, ...]]:
        """What a constant may be free of: the variables of the density or function that heads the chain."""
        found = [names for side in filter(None, (self._head(), left)) for names in _variables(side) if names]
        return list(dict.fromkeys(found))[:2] or [next(_squared(left), left.names[:1])]


def _are_differentials(mark: str, *sides: Node) -> bool:
    """Whether each side has this letter before something, as `d(AB) = dA B + A dB` has."""
    operands = [
        [
            operand
            for node in side.nodes
            for before, operand in pairwise(node.args if node.kind == "product" else ())
            if before.text == mark and operand.names and operand.kind != "identity"
        ]
        + [node for node in side.nodes if node.kind == "call" and node.text == f"{mark}(#1)"]
        for side in sides
    ]
    return all(operands) and any(len(found.names) > 1 or is_capital(found.names[0]) for found in operands[0])


def keeps_piece(side: Node, of: Collection[str], without: Collection[str], is_factor: bool) -> bool:
    """Whether a summand, or a factor of a density, has some variables and lacks others."""
    varying = [arg for arg in side.args if any(name in of or name in without for name in arg.names)]
    is_product = side.kind in ("product", "frac")
    if side.kind in ("sum", "neg", "group", "exp") or (is_product and (is_factor or len(varying) == 1)):
        return any(keeps_piece(arg, of, without, is_factor and side.kind != "exp") for arg in varying)
    return any(name in of for name in side.names) and not any(name in without for name in side.names)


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
