"""Terms multiplied out into sums of words, so that laws and premises can rewrite them.

A monomial is some commuting scalars and one word of matrices. A 1×1 stretch of a word is a scalar.
Whatever has no law here is one factor, with its operands multiplied out in turn.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce

from gaussderive.algebra import terms as t
from gaussderive.algebra.prover.failures import Budget
from gaussderive.algebra.prover.kronecker import adjacent_law, operand_law
from gaussderive.algebra.prover.spans import add_to, scaled
from gaussderive.algebra.sizes import ONE
from gaussderive.algebra.structure import DIAGONAL, SYMMETRIC, Structure
from gaussderive.algebra.terms import Op, Term

Word = tuple[Term, ...]
Monomial = tuple[Word, Word]  # scalars, matrices; with no matrices, a multiple of the identity
Sum = dict[Monomial, Fraction]

_HIGHEST_POWER = 6
_UNIT = Fraction(1)


def constant(value: Fraction = _UNIT) -> Sum:
    return {((), ()): value} if value else {}


def atomic(factor: Term) -> Sum:
    return {((factor,), ()) if factor.is_scalar else ((), (factor,)): _UNIT}


def product_of(factors: Iterable[Term]) -> Term:
    return t.mul(*(tuple(factors) or (t.number(1),)))


def term_of(total: Sum, like: Term) -> Term:
    parts = []
    for (scalars, word), count in total.items():
        unit = () if word or like.is_scalar else (t.identity(like.rows),)
        parts.append(product_of((*([t.number(count)] if count != 1 else []), *scalars, *word, *unit)))
    return t.add(*parts) if parts else t.zero(*like.shape)


def _merged_powers(left: Term, right: Term) -> Term | None:
    """`A^k A` is `A^{k+1}`. Powers that are plain numbers have been written out instead."""
    if Op.POWER not in (left.op, right.op):
        return None
    (a, first), (b, second) = (x.args if x.op is Op.POWER else (x, t.number(1)) for x in (left, right))
    exponent = t.add(first, second)
    return t.power(a, exponent) if a is b and t.as_number(exponent) is None else None


class Words:
    def __init__(self, structure: Structure, budget: Budget) -> None:
        self.structure, self.budget = structure, budget
        self._sums: dict[Term, Sum] = {}
        self._ranks: dict[Term, int] = {}

    def normal(self, term: Term) -> Term:
        ordered = sorted(self.expand(term).items(), key=lambda item: [self._rank(x) for x in item[0]])
        return term_of(dict(ordered), term)

    def expand(self, term: Term) -> Sum:
        if term not in self._sums:
            self.budget.spend(20)
            self._sums[term] = self._expanded(term)
        return self._sums[term]

    def times(self, *sums: Sum) -> Sum:
        return reduce(self._times, sums)

    def transposed(self, word: Word) -> Word:
        return tuple(map(self._flipped, reversed(word)))

    def monomial(self, scalars: Word, word: Word) -> Sum:
        self.budget.spend(12 + 3 * (len(scalars) + len(word)))
        for at in range(len(word) - 1):
            left, right = word[at : at + 2]
            if law := adjacent_law(left, right) or _merged_powers(left, right):
                return self.spliced(scalars, word[:at], self.expand(law), word[at + 2 :])
            if all(self.structure.shows(x, DIAGONAL) for x in (left, right)) and self._rank(
                [left]
            ) > self._rank([right]):
                return self.monomial(scalars, (*word[:at], right, left, *word[at + 2 :]))
        start = None
        for at, factor in enumerate(word):
            start = at if factor.rows == ONE else start
            if start is not None and factor.cols == ONE:
                loop = min(word[start : at + 1], self.transposed(word[start : at + 1]), key=self._rank)
                return self.monomial((*scalars, t.mul(*loop)), word[:start] + word[at + 1 :])
        kept = list(scalars)
        for scalar in scalars:
            if scalar.op is Op.INVERSE and scalar.args[0] in kept:
                kept.remove(scalar)
                kept.remove(scalar.args[0])
        return {(tuple(sorted(kept, key=lambda x: self._rank([x]))), word): _UNIT}

    def spliced(self, scalars: Word, before: Word, middle: Sum, after: Word) -> Sum:
        total: Sum = {}
        for (others, word), count in middle.items():
            add_to(total, self.monomial(scalars + others, before + word + after), count)
        return total

    def _rank(self, factors: Sequence[Term]) -> list[int]:
        return [self._ranks.setdefault(factor, len(self._ranks)) for factor in factors]

    def _times(self, left: Sum, right: Sum) -> Sum:
        total: Sum = {}
        for (scalars, word), count in left.items():
            add_to(total, self.spliced(scalars, word, right, ()), count)
        return total

    def _flipped(self, factor: Term) -> Term:
        if factor.op is Op.TRANSPOSE:
            return factor.args[0]
        if self.structure.shows(factor, SYMMETRIC):
            return factor
        if factor.op is Op.INVERSE:
            return t.inverse(self.normal(t.transpose(factor.args[0])))
        if factor.op is Op.POWER:
            return t.power(self.normal(t.transpose(factor.args[0])), factor.args[1])
        if factor.op is Op.KRON:
            return t.kron(*(self.normal(t.transpose(arg)) for arg in factor.args))
        return t.transpose(factor)

    def _factor(self, factor: Term) -> Sum:
        return self.spliced((), (), atomic(factor), ())

    def _expanded(self, term: Term) -> Sum:
        total: Sum = {}
        match term.op:
            case Op.NUMBER | Op.IDENTITY | Op.ZERO:
                return constant(term.data if term.op is Op.NUMBER else Fraction(term.op is Op.IDENTITY))
            case Op.ADD:
                for arg in term.args:
                    add_to(total, self.expand(arg), _UNIT)
                return total
            case Op.MUL:
                return self.times(*map(self.expand, term.args))
            case Op.TRANSPOSE:
                for (scalars, word), count in self.expand(term.args[0]).items():
                    add_to(total, self.monomial(scalars, self.transposed(word)), count)
                return total
            case Op.TRACE:
                for (scalars, word), count in self.expand(term.args[0]).items():
                    add_to(total, self.spliced(scalars, (), self._trace(word, term.args[0]), ()), count)
                return total
            case Op.KRON | Op.VEC:
                return self._multilinear(term)
            case Op.POWER if (times := t.as_number(term.args[1])) in range(
                -_HIGHEST_POWER, _HIGHEST_POWER + 1
            ):
                assert times is not None
                base = term.args[0] if times >= 0 else t.inverse(term.args[0])
                return self.times(constant(), *[self.expand(base)] * abs(int(times)))
            case Op.INVERSE | Op.DET if term.args[0].op is Op.KRON and (law := operand_law(term)):
                return self.expand(law)
            case Op.INVERSE if len(operand := self.expand(term.args[0])) == 1:
                [((scalars, word), count)] = operand.items()
                if len(scalars) + len(word) != 1 or count != 1:
                    parts = (
                        [*scalars, *reversed(word)]
                        if all(x.rows == x.cols for x in word)
                        else [*scalars, t.mul(*word)]
                    )
                    if parts != [term.args[0]]:
                        return self.times(constant(1 / count), *(self.expand(t.inverse(x)) for x in parts))
        return self._unexpanded(t.with_args(term, [self.normal(arg) for arg in term.args]))

    def _unexpanded(self, term: Term) -> Sum:
        """Of a term whose operands are in normal form."""
        if term.op is Op.INVERSE and term.args[0].op is Op.INVERSE:
            return self.expand(term.args[0].args[0])
        law = operand_law(term)
        return self.expand(law) if law else self._factor(term)

    def _trace(self, word: Word, matrix: Term) -> Sum:
        if not word:
            return self.expand(t.size_value(matrix.rows))
        rotations = [word[at:] + word[:at] for at in range(len(word))]
        for rotation in rotations:
            rewritten = self.monomial((), rotation)
            if rotation[0].rows == ONE:
                return rewritten
            if rewritten != {((), rotation): _UNIT} and not all(len(x[1]) == len(word) for x in rewritten):
                return self.expand(t.trace(term_of(rewritten, t.mul(*rotation))))
        return self._unexpanded(
            t.trace(t.mul(*min(rotations + list(map(self.transposed, rotations)), key=self._rank)))
        )

    def _multilinear(self, term: Term) -> Sum:
        choices: list[tuple[Word, Word, Fraction]] = [((), (), _UNIT)]
        for arg in term.args:
            choices = [
                (scalars + others, (*operands, term_of({((), word): _UNIT}, arg)), count * times)
                for scalars, operands, count in choices
                for (others, word), times in self.expand(arg).items()
            ]
        total: Sum = {}
        for scalars, operands, count in choices:
            add_to(
                total,
                self.spliced(scalars, (), scaled(self._unexpanded(t.with_args(term, operands)), count), ()),
                _UNIT,
            )
        return total
