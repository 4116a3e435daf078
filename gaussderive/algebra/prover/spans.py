"""Linear dependence, among sparse vectors and among scalars."""

from typing import Any

from gaussderive.algebra.prover.field import UNIT, Field, Polynomial, Scalar, reciprocal
from gaussderive.algebra.terms import Term

Vector = dict[Any, Scalar]  # no entry is zero


def add_to(total: Vector, vector: Vector, factor: Scalar) -> None:
    for key, entry in vector.items():
        if key not in total:
            total[key] = entry * factor
        elif entry := total[key] + entry * factor:
            total[key] = entry
        else:
            del total[key]


def scaled(vector: Vector, factor: Scalar) -> Vector:
    return {key: entry * factor for key, entry in vector.items()} if factor else {}


def plus(left: Vector, right: Vector) -> Vector:
    total = dict(left)
    add_to(total, right, UNIT)
    return total


class Span:
    """The vectors met so far. Those independent of all before them are its members, numbered from 0."""

    def __init__(self) -> None:
        self._rows: list[tuple[Any, Vector, Vector]] = []  # a pivot, a vector, and that in the members

    def __len__(self) -> int:
        return len(self._rows)

    def coordinates(self, vector: Vector) -> Vector:
        """The vector as a combination of members, of which it may just have become one."""
        rest: Vector = dict(vector)
        found: Vector = {}
        for pivot, row, members in self._rows:
            if pivot in rest:
                factor = rest[pivot]
                add_to(rest, row, -factor)
                add_to(found, members, factor)
        if not rest:
            return found
        pivot, own = next(reversed(rest)), {len(self._rows): UNIT}
        factor = reciprocal(rest[pivot])
        add_to(found, own, -UNIT)
        self._rows.append((pivot, scaled(rest, factor), scaled(found, -factor)))
        return own


class ScalarSpan:
    """Scalars, as vectors over the rationals or else over all the scalars that are free of an index."""

    def __init__(self, field: Field, index: Term | None = None) -> None:
        self.members: list[Scalar] = []
        self._field, self._index = field, index
        self._span, self._common = Span(), field.one

    def coordinates(self, value: Scalar) -> Vector:
        bottom = self._field.parts(value)[1]
        missing = bottom / bottom.gcd(self._common)
        if not missing.is_constant():
            self._span, self._common = Span(), self._common * missing
            for member in self.members:
                self._span.coordinates(self._vector(member))
        found = self._span.coordinates(self._vector(value))
        if len(self._span) > len(self.members):
            self.members.append(value)
        return found

    def _vector(self, value: Scalar) -> Vector:
        """The numerator over the common denominator, by monomials."""
        field = self._field
        top, bottom = field.parts(value)
        terms = field.times(top, self._common / bottom).to_dict()
        field.budget.spend(len(terms) * (1 + field.context.nvars() // 8))
        if self._index is None:
            return dict(terms)
        moving = [at for at, indices in field.indices.items() if self._index in indices]
        grouped: dict[tuple[tuple[int, int], ...], dict[tuple[int, ...], Polynomial]] = {}
        for monomial, coefficient in terms.items():
            fixed = tuple(0 if at in moving else degree for at, degree in enumerate(monomial))
            key = tuple((at, monomial[at]) for at in moving if monomial[at])
            grouped.setdefault(key, {})[fixed] = coefficient
        return {key: field.ratio(field.context.from_dict(x), field.one) for key, x in grouped.items()}
