"""The coefficients: rational functions of commuting atoms.

An atom stands for one real quantity, of which nothing is assumed. A root is the exception: a power
of it is a polynomial in the other atoms, and numerators are kept reduced by that relation.
"""

from collections.abc import Callable
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from gaussderive.algebra.prover.failures import Budget, NoProofError, SpentError
from gaussderive.algebra.terms import Term

Scalar = Any  # an fmpq, or a Ratio that is not constant; so only zero is false
Polynomial = Any  # an fmpq_mpoly

ZERO, UNIT = fmpq(0), fmpq(1)
_MOST_TERMS, _MOST_DEGREE = 4000, 4096


class Field:
    def __init__(self, capacity: int, budget: Budget, widen: Callable[[], None]) -> None:
        self.context = fmpq_mpoly_ctx.get(("a", capacity), "lex")
        self.one = self.context.constant(1)
        self.budget = budget
        self.relations: list[Polynomial] = []
        self.indices: dict[int, frozenset[Term]] = {}  # the summation indices on which an atom depends
        self._unused, self._widen = capacity, widen

    def atom(self, indices: frozenset[Term] = frozenset()) -> "Ratio":
        """A later atom comes first in the monomial order, so a root leads its own relation."""
        if not self._unused:
            self._widen()
        self._unused -= 1
        if indices:
            self.indices[self._unused] = indices
        return Ratio(self.context.gen(self._unused), self.one, self)

    def parts(self, value: Scalar) -> tuple[Polynomial, Polynomial]:
        return (value.top, value.bottom) if type(value) is Ratio else (self.one * value, self.one)

    def indices_of(self, value: Scalar) -> frozenset[Term]:
        if not self.indices:
            return frozenset()
        top, bottom = (part.degrees() for part in self.parts(value))
        return frozenset[Term]().union(
            *(x for at, x in self.indices.items() if top[at] > 0 or bottom[at] > 0)
        )

    def times(self, left: Polynomial, right: Polynomial) -> Polynomial:
        self.budget.spend(4 + len(left) * len(right) * cost(right.leading_coefficient()) // 8)
        product = left * right
        for relation in self.relations:
            product %= relation
        if len(product) > _MOST_TERMS:
            raise SpentError
        return product

    def ratio(self, top: Polynomial, bottom: Polynomial) -> Scalar:
        if top.is_zero():
            return ZERO
        if not bottom.is_one():
            if max(top.total_degree(), bottom.total_degree()) > _MOST_DEGREE:
                raise SpentError
            self.budget.spend(10 + (len(top) + len(bottom)) * (2 + self.context.nvars() // 12))
            common = top.gcd(bottom) * bottom.leading_coefficient()
            top, bottom = top / common, bottom / common
        if top.is_constant() and bottom.is_one():
            return top.leading_coefficient()
        return Ratio(top, bottom, self)


class Ratio:
    __slots__ = ("bottom", "field", "top")

    def __init__(self, top: Polynomial, bottom: Polynomial, field: Field) -> None:
        self.top, self.bottom, self.field = top, bottom, field

    def __eq__(self, other: object) -> bool:
        """True only of equal values. With roots, equal values can be written differently."""
        return type(other) is Ratio and bool(self.top == other.top and self.bottom == other.bottom)

    def __add__(self, other: Scalar) -> Scalar:
        field = self.field
        if type(other) is not Ratio:
            return Ratio(self.top + self.bottom * other, self.bottom, field) if other else self
        if self.bottom == other.bottom:
            field.budget.spend(2 + len(self.top) // 8)
            return field.ratio(self.top + other.top, self.bottom)
        common = self.bottom.gcd(other.bottom)
        mine, theirs = self.bottom / common, other.bottom / common
        top = field.times(self.top, theirs) + field.times(other.top, mine)
        return field.ratio(top, field.times(mine, other.bottom))

    def __mul__(self, other: Scalar) -> Scalar:
        field = self.field
        if type(other) is not Ratio:
            return Ratio(self.top * other, self.bottom, field) if other else ZERO
        return field.ratio(field.times(self.top, other.top), field.times(self.bottom, other.bottom))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Ratio":
        return Ratio(-self.top, self.bottom, self.field)

    def __sub__(self, other: Scalar) -> Scalar:
        return self + -other


def cost(value: Scalar) -> int:
    """The work of one operation on a long number. A Ratio counts its own."""
    return 1 if type(value) is Ratio else 1 + value.height_bits() // 40


def reciprocal(value: Scalar) -> Scalar:
    if type(value) is Ratio:
        lead = value.top.leading_coefficient()
        return Ratio(value.bottom / lead, value.top / lead, value.field)
    if not value:
        raise NoProofError("something that is always zero is divided by")
    return UNIT / value


def power(base: Scalar, exponent: int) -> Scalar:
    if abs(exponent) > _MOST_DEGREE:
        raise SpentError
    if exponent < 0:
        base, exponent = reciprocal(base), -exponent
    found = UNIT
    for bit in f"{exponent:b}":
        found = found * found * base if bit == "1" else found * found
    return found
