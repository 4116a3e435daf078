"""Using a premise that is an equation: by solving it for a letter, or by rewriting with it.

Only what the text inverts, or shows to be invertible, is ever divided by. Otherwise `A u = λ u`
would give `u = 0`, and `P P = P` would give `P = I`.
"""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from gaussderive.algebra import terms as t
from gaussderive.algebra.claims import Equal, Has, Property
from gaussderive.algebra.prover.failures import Budget, NoProofError
from gaussderive.algebra.prover.goals import Goal
from gaussderive.algebra.prover.gradients import block_of
from gaussderive.algebra.prover.partitions import block_equations
from gaussderive.algebra.prover.spans import scaled
from gaussderive.algebra.prover.sums import SumWords
from gaussderive.algebra.prover.words import Monomial, Sum, Word, product_of, term_of
from gaussderive.algebra.structure import INVERTIBLE, SEMIDEFINITE, Structure
from gaussderive.algebra.terms import Op, Term

_DEEPEST = 12  # rewrites within rewrites
_MOST_MONOMIALS = 24


class Rewriter(SumWords):
    """Multiplies out with one more law, that a monomial equals a given term."""

    def __init__(self, structure: Structure, budget: Budget, lead: Term, value: Term) -> None:
        super().__init__(structure, budget)
        self.applied, self._depth = False, 0
        self._laws: list[tuple[Counter[Term], Word, Sum]] = []
        laws = []
        for side, other in ((lead, value), (t.transpose(lead), t.transpose(value))):
            if list((found := self.expand(side)).values()) == [1]:
                laws += [(Counter(scalars), word, self.expand(other)) for scalars, word in found]
        if len(laws) == 2 and laws[1][1] in [word for _, word in laws[0][2]]:
            laws.pop()  # the transposed law would undo the first
        self._laws, self._sums = laws, {}

    def monomial(self, scalars: Word, word: Word) -> Sum:
        for needed, part, value in self._laws:
            starts = range(len(word) - len(part) + 1)
            at = next((at for at in starts if word[at : at + len(part)] == part), None)
            if at is not None and needed <= Counter(scalars):
                self.applied, self._depth = True, self._depth + 1
                if self._depth > _DEEPEST:
                    raise NoProofError("rewriting with a premise does not end")
                rest = tuple((Counter(scalars) - needed).elements())
                found = self.spliced(rest, word[:at], value, word[at + len(part) :])
                self._depth -= 1
                return found
        return super().monomial(scalars, word)


def _without_end(monomial: Monomial, end: Term) -> Monomial | None:
    scalars, word = monomial
    if end in scalars:
        at = scalars.index(end)
        return scalars[:at] + scalars[at + 1 :], word
    return (scalars, word[:-1]) if word[-1:] == (end,) else None


class Equations:
    def __init__(self, goal: Goal, inverted: list[Term], budget: Budget) -> None:
        self._goal, self._budget = goal, budget
        self._structure = Structure(goal.premises)
        self._words = SumWords(self._structure, budget)
        self._inverted = inverted

    def solved(self, equation: Equal) -> Iterator[list[Goal]]:
        """Ways to remove a letter from the goal. Each is a list of cases."""
        goal = self._goal
        for side, other in (equation, equation[::-1]):
            if blocks := block_equations(side, other):
                yield [goal.given(*blocks)]
            elif side.op is Op.BLOCK:
                yield [goal.given(*(Equal(x, block_of(other, side, at)) for at, x in enumerate(side.args)))]
            elif side.op in (Op.SYMBOL, Op.APPLY) and side not in other.symbols:
                if side in goal.symbols:
                    yield [goal.substituted({side: other})]
                return
        for side, other in (equation, equation[::-1]):
            if side.symbols and side in t.subterms(goal.lhs, goal.rhs) and side not in t.subterms(other):
                yield [goal.substituted({side: other})]
        for letter, value in self._collected(equation):
            yield [goal.substituted({letter: value})]
        for scalars, word, value in self._isolated(equation):
            letter, *more = scalars + word
            if letter.op is Op.TRANSPOSE:
                letter, value = letter.args[0], t.transpose(value)
            if (
                letter.op not in (Op.SYMBOL, Op.APPLY)
                or letter not in goal.symbols
                or letter in value.symbols
            ):
                continue
            if not more:
                yield [goal.substituted({letter: value})]
            elif more == [letter] and letter.is_scalar:
                root, square = t.power(value, t.HALF), Has(value, Property.POSITIVE_SEMIDEFINITE)
                roots = [root] if self._structure.shows(letter, SEMIDEFINITE) else [root, t.neg(root)]
                yield [goal.given(square).substituted({letter: x}) for x in roots]

    def rewritten(self, equation: Equal) -> Iterator[list[Goal]]:
        goal = self._goal
        for scalars, word, value in self._isolated(equation):
            words = Rewriter(self._structure, self._budget, product_of(scalars + word), value)
            try:
                difference = words.normal(t.sub(goal.lhs, goal.rhs))
            except NoProofError:
                self._budget.spend(0)
                continue
            if words.applied:
                yield [Goal(difference, t.zero(*difference.shape), goal.premises)]

    def _isolated(self, equation: Equal) -> Iterator[tuple[Word, Word, Term]]:
        """Each monomial, less some invertible factors, with the term that it then equals. Longest first."""
        total = self._words.expand(t.sub(*equation))
        for lead in sorted(total, key=lambda x: -len(x[1]) - len(x[0]))[:_MOST_MONOMIALS]:
            scalars, word = lead
            rest: Sum = {x: -Fraction(count) / total[lead] for x, count in total.items() if x != lead}
            value = term_of(rest, equation.lhs)
            if not word and not equation.lhs.is_scalar:
                continue
            for kept in dict.fromkeys([None, *(x for x in scalars if not word)]):
                divisors = [x for x in scalars if x is not kept and self._is_invertible(x)]
                left = tuple(x for x in scalars if x not in divisors)
                quotient = t.mul(*map(t.inverse, divisors), value)
                if left or word:
                    yield left, word, quotient
                for start in range(len(word)):
                    for stop in range(start + 1, len(word) + 1):
                        ends = word[:start] + word[stop:]
                        if ends and all(map(self._is_invertible, ends)):
                            before, after = (map(t.inverse, reversed(x)) for x in (word[:start], word[stop:]))
                            yield left, word[start:stop], t.mul(*before, quotient, *after)

    def _collected(self, equation: Equal) -> Iterator[tuple[Term, Term]]:
        """A letter that ends several monomials, if their other factors add up to something invertible."""
        for difference in (t.sub(*equation), t.transpose(t.sub(*equation))):
            total = self._words.expand(difference)
            ends = [x for scalars, word in total for x in word[-1:] or scalars]
            for end in dict.fromkeys(x for x in ends if ends.count(x) > 1):
                letter = end.args[0] if end.op is Op.TRANSPOSE else end
                if letter.op not in (Op.SYMBOL, Op.APPLY) or end.shape != difference.shape:
                    continue
                parts = {x: _without_end(x, end) for x in total}
                unit = t.identity(end.rows)
                coefficient = {part: total[x] for x, part in parts.items() if part is not None}
                rest = term_of({x: -total[x] for x, part in parts.items() if part is None}, difference)
                value = t.mul(t.inverse(term_of(coefficient, unit)), rest)
                if letter in self._goal.symbols - value.symbols and self._is_invertible_sum(
                    coefficient, unit
                ):
                    yield letter, value if letter is end else t.transpose(value)

    def _is_invertible_sum(self, total: Sum, like: Term) -> bool:
        if any(self._structure.shows(term_of(scaled(total, x), like), INVERTIBLE) for x in (1, -1)):
            return True
        written = [
            x for term in self._inverted if term.shape == like.shape for x in (term, t.transpose(term))
        ]
        return any(
            other.keys() == total.keys() and len({other[x] / total[x] for x in total}) == 1
            for other in map(self._words.expand, written)
        )

    def _is_invertible(self, factor: Term) -> bool:
        factor = factor.args[0] if factor.op is Op.TRANSPOSE else factor
        return factor in self._inverted or self._structure.shows(factor, INVERTIBLE)
