"""Logarithms, exponentials and roots, as atoms.

`log|x|` is the sum of one atom `log|p|` for each irreducible factor `p`, whatever their signs.
`exp` turns rational combinations of exponents into products, and a root is `exp(q · log|p|)`.
"""

from collections.abc import Callable

from flint import fmpq

from gaussderive.algebra.prover.failures import NoProofError
from gaussderive.algebra.prover.field import UNIT, ZERO, Field, Polynomial, Scalar, power
from gaussderive.algebra.prover.signs import Signs
from gaussderive.algebra.prover.spans import ScalarSpan
from gaussderive.algebra.sizes import Size


class Logarithms:
    """Each exponential atom is `exp(member / fineness)`, for a member of the span of exponents."""

    def __init__(self, field: Field, signs: Signs, fineness: int, refine: Callable[[int], None]) -> None:
        self._field, self.signs, self._fineness, self._refine = field, signs, fineness, refine
        self._logs: dict[str, Scalar] = {}  # of irreducible polynomials and primes
        self._unlisted: list[tuple[Scalar, Polynomial]] = []  # logarithms not yet in the span
        self._exponents = ScalarSpan(field)
        self._bases: dict[int, Polynomial] = {}  # of the members that are logarithms
        self._atoms: dict[int, Scalar] = {}  # by member
        self._roots: list[int] = []  # their places among the atoms

    def log_abs(self, value: Scalar) -> Scalar:
        if not value:
            raise NoProofError("the logarithm of zero is taken")
        constant, factors = self.signs.factorise(value)
        for whole, way in ((abs(constant.p), 1), (constant.q, -1)):
            if whole.bit_length() > 100:
                raise NoProofError("a number under a logarithm or a root is too large to factorise")
            factors += [(self._field.one * prime, way * times) for prime, times in whole.factor()]
        return sum((self._log_of(factor) * fmpq(times) for factor, times in factors), ZERO)

    def exp(self, exponent: Scalar) -> Scalar:
        for logarithm, base in self._unlisted:
            self._exponents.coordinates(logarithm)
            self._bases[len(self._exponents.members) - 1] = base
        self._unlisted.clear()
        found = UNIT
        for member, times in self._exponents.coordinates(exponent).items():
            if (base := self._bases.get(member)) is not None:
                found *= self._whole_power(base, int(times.floor()))
                times -= times.floor()
            steps = times * self._fineness
            if steps.q != 1:
                self._refine(int(steps.q))
            if steps:
                found *= power(self._atom(member), int(steps.p))
        return found

    def positive_power(self, base: Scalar, exponent: Scalar) -> Scalar:
        self.signs.assume_positive(base, or_zero=True)
        return self.exp(self.log_abs(base) * exponent)

    def size_power(self, base: Scalar, exponent: Size, value: Scalar) -> Scalar:
        """Of a base of either sign. `value` is the exponent as a scalar."""
        if exponent.number is not None:
            return power(base, exponent.number)
        if base == UNIT:
            return base
        size = self.exp(self.log_abs(base) * value)
        sign = self.signs.of(base)
        return size * sign if sign != UNIT and self.signs.is_odd(exponent) else size

    def _log_of(self, factor: Polynomial) -> Scalar:
        name = str(factor)
        if name not in self._logs:
            field = self._field
            self._logs[name] = field.atom(field.indices_of(field.ratio(factor, field.one)))
            self._unlisted.append((self._logs[name], factor))
        return self._logs[name]

    def _whole_power(self, base: Polynomial, times: int) -> Scalar:
        """`|base|` to a whole power."""
        found = power(self._field.ratio(base, self._field.one), times)
        return found * self.signs.of_factor(base) if times % 2 else found

    def _atom(self, member: int) -> Scalar:
        if member not in self._atoms:
            field, exponent, base = self._field, self._exponents.members[member], self._bases.get(member)
            radicand = None if base is None else field.parts(self._whole_power(base, 1))[0]
            atom = self._atoms[member] = field.atom(field.indices_of(exponent))
            self._logs[str(atom.top)] = exponent * fmpq(1, self._fineness)
            self.signs.assume_positive(atom, or_zero=radicand is not None)
            if radicand is not None:
                # A nested root can be a polynomial in the inner one, and its relation would then factorise.
                if not any(radicand.degrees()[at] for at in self._roots):
                    field.relations.append(atom.top**self._fineness - radicand)
                self._roots.append(atom.top.degrees().index(1))
        return self._atoms[member]
