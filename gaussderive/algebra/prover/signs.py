"""The signs of irreducible polynomials, and the parities of sizes, as linear equations modulo 2.

A sign that the conditions leave open is chosen, and the proof is run again for the other choice.
"""

from flint import fmpq

from gaussderive.algebra.prover.failures import InfeasibleError
from gaussderive.algebra.prover.field import UNIT, ZERO, Field, Polynomial, Scalar
from gaussderive.algebra.sizes import Size
from gaussderive.algebra.terms import Term

Factors = list[tuple[Polynomial, int]]
_NEGATIVE, _CHOSEN = 1, 2  # the low bits of an equation; each higher one is an unknown


class Signs:
    """By continuity, zeros may be ignored, unless a premise such as `x y >= 0` confines points to one."""

    def __init__(self, field: Field, choices: list[bool], *, confined: bool) -> None:
        self._field, self._choices, self._asked, self._confined = field, choices, 0, confined
        self._nonzero: set[str] = set()
        self._bits: dict[str, int] = {}
        self._equations: dict[int, int] = {}  # by their highest bit
        self._pending: list[tuple[Scalar, int, bool]] = []
        self._varying: dict[str, Scalar] = {}

    def factorise(self, value: Scalar) -> tuple[fmpq, Factors]:
        constant, found = UNIT, []
        for part, way in zip(self._field.parts(value), (1, -1), strict=True):
            if len(part) == 1:
                content = part.leading_coefficient()
                factors = [(self._field.context.gen(at), k) for at, k in enumerate(part.degrees()) if k]
            else:
                self._field.budget.spend(100 + len(part) * (20 + part.total_degree() ** 2))
                content, factors = part.factor()
            constant *= content**way
            found += [(factor, way * int(times)) for factor, times in factors]
        return constant, found

    def assume_positive(self, value: Scalar, *, or_zero: bool = False) -> None:
        if value:
            flags = _CHOSEN if self._asked else 0  # it may hold a chosen sign
            self._pending.append((value, flags, or_zero and self._confined))

    def settle(self) -> None:
        """Take in what has been assumed. Raises InfeasibleError if it rules out a choice."""
        self._pending.sort(key=lambda assumed: assumed[2])
        while self._pending:
            value, equation, may_vanish = self._pending.pop(0)
            constant, factors = self.factorise(value)
            if self._confined and not may_vanish:
                self._nonzero.update(str(factor) for factor, _ in factors)
            # Where one factor is zero, the product says nothing of the others.
            if may_vanish and sum(not self._is_strictly_signed(str(factor)) for factor, _ in factors) > 1:
                continue
            equation |= _NEGATIVE if constant < 0 else 0
            for factor, times in factors:
                equation ^= self._bit(str(factor)) if times % 2 else 0
            equation = self._reduced(equation)
            if equation > _NEGATIVE | _CHOSEN:
                self._equations[equation.bit_length()] = equation
            elif equation == _NEGATIVE | _CHOSEN and not may_vanish:
                raise InfeasibleError

    def _is_strictly_signed(self, name: str) -> bool:
        return name in self._nonzero and self._reduced(self._bit(name)) <= _NEGATIVE | _CHOSEN

    def of_factor(self, factor: Polynomial) -> Scalar:
        self.settle()
        name, field = str(factor), self._field
        known = self._reduced(self._bit(name))
        if known <= _NEGATIVE | _CHOSEN:
            return -UNIT if known & _NEGATIVE else UNIT
        if evident := self._evident(factor):
            return evident
        if indices := field.indices_of(field.ratio(factor, field.one)):
            return self._varying_sign(name, indices)
        return -UNIT if self._decided(known) else UNIT

    def _varying_sign(self, name: str, indices: frozenset[Term]) -> Scalar:
        """A sign that may change from one summand to the next cannot be chosen once for all."""
        if name not in self._varying:
            self._varying[name] = self._field.atom(indices)
        return self._varying[name]

    def of(self, value: Scalar) -> Scalar:
        constant, factors = self.factorise(value)
        sign = -UNIT if constant < 0 else UNIT
        for factor, times in factors:
            sign = sign * self.of_factor(factor) if times % 2 else sign
        return sign

    def is_odd(self, size: Size) -> bool:
        odd = [letters for letters, count in size.terms if count % 2]
        return sum(all(self.chosen(f"(-1)^{x}") < 0 for x in letters) for letters in odd) % 2 == 1

    def chosen(self, name: str) -> Scalar:
        """A sign of which nothing is known."""
        return -UNIT if self._decided(self._reduced(self._bit(name))) else UNIT

    def _evident(self, factor: Polynomial) -> Scalar:
        """The sign that all its terms are known to have, or else zero."""
        signs = set()
        for monomial, coefficient in factor.terms():
            equation = _NEGATIVE if coefficient < 0 else 0
            for at, degree in enumerate(monomial):
                equation ^= self._bit(str(self._field.context.gen(at))) if degree % 2 else 0
            signs.add(self._reduced(equation) & ~_CHOSEN)
        return UNIT if signs == {0} else -UNIT if signs == {_NEGATIVE} else ZERO

    def _decided(self, reduced: int) -> bool:
        """Whether the sum of unknowns is 1, by choice if it is still open."""
        if reduced <= _NEGATIVE | _CHOSEN:
            return bool(reduced & _NEGATIVE)
        if self._asked == len(self._choices):
            self._choices.append(False)
        choice, self._asked = self._choices[self._asked], self._asked + 1
        self._equations[reduced.bit_length()] = (reduced ^ choice) | _CHOSEN
        return choice

    def _bit(self, name: str) -> int:
        return self._bits.setdefault(name, 4 << len(self._bits))

    def _reduced(self, equation: int) -> int:
        while other := self._equations.get(equation.bit_length()):
            equation = (equation ^ other) | ((equation | other) & _CHOSEN)
        return equation
