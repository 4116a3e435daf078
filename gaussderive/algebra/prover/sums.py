"""Taking out of each sum whatever does not depend on its index, even from inside an inner product."""

from collections.abc import Callable
from fractions import Fraction

from gaussderive.algebra import terms as t
from gaussderive.algebra.prover.spans import add_to
from gaussderive.algebra.prover.words import Sum, Word, Words, product_of, term_of
from gaussderive.algebra.sizes import ONE
from gaussderive.algebra.terms import Op, Term


class SumWords(Words):
    """Exponentials are drawn out of densities, logarithms and products, so their sums can be seen."""

    def _unexpanded(self, term: Term) -> Sum:
        if term.op is Op.DENSITY and term.args[0] is not term.args[1]:
            point, mean, covariance = term.args
            residual, origin = t.sub(point, mean), t.zero(*point.shape)
            exponent = t.mul(t.neg(t.HALF), t.transpose(residual), t.inverse(covariance), residual)
            return self.expand(t.mul(t.exp(exponent), t.density(origin, origin, covariance)))
        if term.op in (Op.LOG, Op.PRODUCT) and len(operand := self.expand(term.args[0])) == 1:
            [((scalars, _), count)] = operand.items()
            if exponents := [x.args[0] for x in scalars if x.op is Op.EXP]:
                rest = t.mul(t.number(count), *(x for x in scalars if x.op is not Op.EXP))
                exponent, rest = t.add(*exponents), t.with_args(term, [rest, *term.args[1:]])
                if term.op is Op.LOG:
                    return self.expand(t.add(exponent, rest))
                return self.expand(t.mul(t.exp(t.sum_over(exponent, *term.args[1:])), rest))
        if term.op is not Op.SUM:
            return super()._unexpanded(term)
        total: Sum = {}
        for (scalars, word), count in self.expand(term.args[0]).items():
            add_to(total, self.expand(self._sum_of(scalars, word, term)), count)
        return total

    def _sum_of(self, scalars: Word, word: Word, binder: Term) -> Term:
        index, first, last = binder.args[1:]
        fixed = [x for x in scalars if index not in x.symbols]
        moving = [x for x in scalars if index in x.symbols]
        before, core, after = _trimmed(word, index)
        if not moving and not core:
            count = t.add(last, t.neg(first), t.number(1))
            return t.mul(count, term_of({(scalars, word): Fraction(1)}, binder))
        opened = {x: found for x in moving if (found := self._opened(x, index))}
        inside = [x for x in moving if x not in opened]

        def summed(*factors: Term) -> Term:
            total = t.sum_over(product_of((*inside, *factors)), index, first, last)
            self._sums[total] = self._factor(total)
            return total

        parts = [opened[x] for x in moving if x in opened]
        middle = self._joined(parts, core, summed)
        if middle is None:
            inside = moving
            middle = summed(*core)
        unit = [] if word or binder.is_scalar else [t.identity(binder.rows)]
        return product_of((*fixed, *before, middle, *after, *unit))

    def _joined(self, parts: list[tuple[Word, Word]], core: Word, summed: Callable[..., Term]) -> Term | None:
        """The sum of `core · Π tr(fixed · moving)`, if what moves can be gathered into one matrix."""
        columns = all(moving[-1].cols == ONE for _, moving in parts)
        if len(parts) == 1:
            [(fixed, moving)] = parts
            if not core:
                return t.trace(t.mul(t.mul(*fixed), summed(*moving)))
            if columns and core[-1].cols == ONE:
                return t.mul(summed(*core, *self.transposed(moving)), *self.transposed(fixed))
            if columns and core[0].rows == ONE:
                return t.mul(*fixed, summed(*moving, *core))
        if len(parts) == 2 and columns and not core:
            (left, first), (right, second) = parts
            return t.mul(*left, summed(*first, *self.transposed(second)), *self.transposed(right))
        return None

    def _opened(self, scalar: Term, index: Term) -> tuple[Word, Word] | None:
        """An inner product or a trace as `tr(fixed · moving)`, with the longest fixed part."""
        product = scalar.args[0] if scalar.op is Op.TRACE else scalar
        if product.op is not Op.MUL:
            return None
        found = []
        for word in (product.args, self.transposed(product.args)):
            for at in range(len(word)):
                fixed, moving, rest = _trimmed(word[at:] + word[:at], index)
                if fixed and not rest and moving[0].rows != ONE:
                    found.append((fixed, moving))
        return max(found, key=lambda x: (len(x[0]), x[1][-1].cols == ONE), default=None)


def _trimmed(word: Word, index: Term) -> tuple[Word, Word, Word]:
    """The word cut before its first factor that depends on the index, and after its last."""
    moving = [at for at, factor in enumerate(word) if index in factor.symbols]
    return (
        (word[: moving[0]], word[moving[0] : moving[-1] + 1], word[moving[-1] + 1 :])
        if moving
        else (word, (), ())
    )
