"""One reading of a step: its sides as terms, with the facts that they may rest on."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from gaussderive.algebra import terms
from gaussderive.algebra.claims import Claim, Fact, Has, Property, Relation
from gaussderive.algebra.terms import Op, Term
from gaussderive.gaussian.tidy import unnamed
from gaussderive.meaning.build import ANY_POINT, Builder
from gaussderive.meaning.dependence import require_visible
from gaussderive.meaning.facts import customary_facts, stated_facts
from gaussderive.meaning.gather import Problem
from gaussderive.meaning.shapes import Shapes
from gaussderive.syntax.tree import Node, Unreadable


class Reading:
    """Raises `Clash` if the shapes do not fit, and `Unreadable` if some part is out of scope."""

    def __init__(self, problem: Problem, equated: bool = True) -> None:
        self.problem, self.lens = problem, problem.lens
        self.shapes = Shapes(problem, equated and len(problem.roots) == 2)
        try:
            self.builder = Builder(self.shapes)
            self.terms = [self.builder.term(root) for root in self.problem.roots]
            self.stated = list(stated_facts(self.builder))
            if problem.laws and not problem.is_probabilistic:
                self.builder.probability.randomness.model("", with_lawless=False)
        except terms.ShapeError as error:
            raise Unreadable(f"the shapes cannot be settled: {error}") from None
        for node in (n for root in problem.expressions for n in root.nodes if n.kind == "matrix normal"):
            self.stated += [Has(self.builder.term(arg), Property.POSITIVE_DEFINITE) for arg in node.args[2:]]
        self.randomness = self.builder.probability.randomness

    def term(self, expression: Node) -> Term:
        """Another expression in the same symbols. Raises KeyError for a shape that was not inferred."""
        return self.builder.term(self.problem.expand(expression))

    @cached_property
    def customs(self) -> list[Fact]:
        return [fact for fact in customary_facts(self.builder) if fact not in self.stated]

    @property
    def obligations(self) -> list[Has]:
        """What the sides need in order to have a value at all."""
        return [fact for fact in self.builder.probability.obligations if fact.term.op is not Op.NUMBER]

    def facts(self, customs: bool) -> list[Fact]:
        found = [*self.stated, *self.randomness.facts, *(self.customs if customs else ())]
        return list(dict.fromkeys(found))

    def claim(self, lhs: Term, rhs: Term, relation: Relation, variables: Sequence[str]) -> Claim:
        kinds = frozenset[str]().union(*(root.kinds for root in self.problem.roots))
        if relation is not Relation.EQUAL or kinds & {"prob", "gradient", "normal", "integral"}:
            lhs, rhs = (self.builder.probability.observed(side) for side in (lhs, rhs))
        if relation is Relation.EQUAL and (laws := _as_laws(lhs, rhs)):
            return Claim(*laws)
        if any(symbol.data == ANY_POINT for symbol in lhs.symbols | rhs.symbols):
            raise Unreadable("the model does not determine this distribution")
        if lhs.shape != rhs.shape:
            raise terms.ShapeError("the sides differ in shape")
        for name in variables:
            if name in self.problem.names:
                require_visible(self.builder, name, self.problem.roots)
        symbols = dict.fromkeys(symbol for name in variables for symbol in self._symbols(name))
        return Claim(lhs, rhs, relation, tuple(symbols))

    def _symbols(self, name: str) -> Iterator[Term]:
        if name in self.problem.names:
            term = self.builder.probability.observed(self.builder.name(name))
            yield from (part for part in terms.subterms(term) if part.op is Op.SYMBOL)

    def inferred_shapes(self) -> list[str]:
        """What had to be taken for granted about shapes, for a proof's conditions."""
        by_shape: dict[str, list[str]] = {}
        for name in self.shapes.inferred:
            term = self.builder.symbol(name)
            if term.op is not Op.SIZE:
                by_shape.setdefault(space_of(term), []).append(name)
        spaces = [rf"${', '.join(group)} \in {space}$" for space, group in by_shape.items()]
        return spaces + [f"${letter} = {size}$" for letter, size in self.shapes.dims.assumed]


def space_of(term: Term) -> str:
    if term.is_scalar:
        return r"\mathbb{R}"
    if term.cols.number == 1:
        return rf"\mathbb{{R}}^{{{term.rows}}}"
    rows, cols = (f"({size})" if len(size.terms) > 1 else str(size) for size in term.shape)
    return rf"\mathbb{{R}}^{{{rows} \times {cols}}}"


def _as_laws(lhs: Term, rhs: Term) -> tuple[Term, Term] | None:
    """Two normal laws of one variable are equal when their means and covariances, side by side, are."""
    left, right = unnamed(lhs), unnamed(rhs)
    if left.op is not Op.DENSITY or right.op is not Op.DENSITY:
        return None
    points = left.args[0], right.args[0]
    if points[0].shape != points[1].shape:
        return None
    if unnamed(points[0]) is not unnamed(points[1]) and ANY_POINT not in (point.data for point in points):
        return None
    if points[0].symbols & (left.args[1].symbols | right.args[1].symbols) and points[0].op is Op.SYMBOL:
        return None
    return terms.block([left.args[1:]]), terms.block([right.args[1:]])
