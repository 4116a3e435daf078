"""Random columns as a constant plus matrices times the model's noises.

Observed terms count as constants. That is sound because a model has no cycles: each observed term is its own
noise plus a function of earlier ones, so fixing it only shifts the later ones. What an observation says about
the noises is its `equation`.
"""

from collections.abc import Iterable
from typing import NamedTuple

from gaussderive.algebra import terms
from gaussderive.algebra.latex import latex
from gaussderive.algebra.sizes import ONE, Size
from gaussderive.algebra.terms import Op, Term
from gaussderive.gaussian.model import Law, Model, NotGaussian
from gaussderive.gaussian.tidy import embedding, is_zero, part, partition, plus, times, transposed


class Affine(NamedTuple):
    constant: Term
    weights: dict[Term, Term]  # variable -> the matrix that multiplies its noise

    def after(self, matrix: Term) -> "Affine":
        weights = {noise: times(matrix, weight) for noise, weight in self.weights.items()}
        return Affine(times(matrix, self.constant), {n: w for n, w in weights.items() if not is_zero(w)})


def total(parts: list[Affine]) -> Affine:
    weights: dict[Term, list[Term]] = {}
    for summand in parts:
        for noise, weight in summand.weights.items():
            weights.setdefault(noise, []).append(weight)
    return Affine(plus(*(p.constant for p in parts)), {n: plus(*ws) for n, ws in weights.items()})


def stacked(parts: list[Affine]) -> Affine:
    noises = dict.fromkeys(noise for p in parts for noise in p.weights)
    return Affine(
        terms.stack(p.constant for p in parts),
        {
            n: terms.stack(p.weights.get(n, terms.zero(p.constant.rows, n.rows)) for p in parts)
            for n in noises
        },
    )


def sizes_of(law: Law) -> list[Size]:
    return [variable.rows for variable in law.variables]


def own_mean(variable: Term, law: Law) -> Term:
    return part(law.mean, sizes_of(law), law.variables.index(variable), [ONE], 0)


def noise_covariance(first: Term, second: Term, model: Model) -> Term:
    """The covariance of two variables' noises."""
    left, right = model.law_of[first], model.law_of[second]
    whole = left.covariance if left is right else model.cross(left, right)
    if whole is None:
        return terms.zero(first.rows, second.rows)
    return part(
        whole, sizes_of(left), left.variables.index(first), sizes_of(right), right.variables.index(second)
    )


def halves(product: Term) -> tuple[Term, Term]:
    return terms.mul(*product.args[:-1]), product.args[-1]


def not_affine(term: Term) -> NotGaussian:
    return NotGaussian(f"${latex(term)}$ is not an affine function of the random variables", term)


class Expansion:
    """Terms in a model's noises, with the observed terms held fixed."""

    def __init__(self, model: Model, observed: frozenset[Term] = frozenset()) -> None:
        self.model, self.observed = model, observed
        self._noises: dict[Term, dict[Term, None]] = {}
        self._affine: dict[Term, Affine] = {}
        self._open: set[Term] = set()

    def noises(self, term: Term) -> dict[Term, None]:
        """The variables whose noises move the term, in a fixed order. A constant has none."""
        return {} if term in self.observed else self.noises_behind(term)

    def noises_behind(self, term: Term) -> dict[Term, None]:
        """The same, even if the term itself is observed."""
        if term not in self._noises:
            if term in self._open:
                raise NotGaussian(f"the model is cyclic: ${latex(term)}$ depends on itself", term)
            law = self.model.law_of.get(term)
            in_family = term.op is Op.APPLY and term.data in self.model.families
            if in_family and law is None and term not in self.observed:
                raise NotGaussian(f"${latex(term)}$ has no law of its own", term)
            found: dict[Term, None] = {}
            self._open.add(term)
            try:
                for operand in (law.mean, law.covariance) if law else term.args:
                    behind = self.noises_behind(operand)  # also beyond an observed term, to find cycles
                    found |= {} if operand in self.observed else behind
            finally:
                self._open.remove(term)
            self._noises[term] = found | {term: None} if law else found
        return self._noises[term]

    def affine(self, term: Term) -> Affine:
        """A column, or the transpose of a row."""
        if not self.noises(term):
            return Affine(term if term.cols == ONE else transposed(term), {})
        return self.equation(term)

    def equation(self, term: Term) -> Affine:
        """The same for a random term, even if it is observed."""
        if term not in self._affine:
            self._affine[term] = self._expand(term)
        return self._affine[term]

    def _expand(self, term: Term) -> Affine:
        if ONE not in term.shape:
            raise not_affine(term)
        if law := self.model.law_of.get(term):
            if self.noises(law.covariance):
                raise NotGaussian(f"the covariance ${latex(law.covariance)}$ is random", law.covariance)
            mean = self.affine(own_mean(term, law))
            return Affine(mean.constant, mean.weights | {term: terms.identity(term.rows)})
        if term.op in (Op.NAMED, Op.TRANSPOSE) or (term.op is Op.TRACE and term.args[0].is_scalar):
            return self.affine(term.args[0])
        if term.op is Op.ADD:
            return total([self.affine(arg) for arg in term.args])
        if term.op is Op.BLOCK:
            return stacked([self.affine(arg) for arg in term.args])
        if term.op is Op.MUL:
            return self._product(term)
        raise not_affine(term)

    def _product(self, term: Term) -> Affine:
        left, right = halves(term)
        if self.noises(left) and self.noises(right):
            raise not_affine(term)
        random, fixed = (left, right) if self.noises(left) else (right, left)
        if fixed.is_scalar:
            return self.affine(random).after(fixed)
        if random.is_scalar:
            return self.affine(random).after(self.affine(fixed).constant)
        if random is right and right.cols == ONE:
            return self.affine(right).after(left)
        if random is left and left.rows == ONE:
            return self.affine(left).after(transposed(right))
        raise not_affine(term)


def linear_in(variables: Iterable[Term], fixed: Iterable[Term] = ()) -> Expansion:
    """An expansion whose weights multiply these variables themselves, as if each were a noise."""
    noises = (Law((x,), terms.zero(x.rows), terms.identity(x.rows)) for x in variables)
    return Expansion(Model(noises), frozenset(fixed))


def spread(matrix: Term) -> Term:
    """A block matrix as the sum of its blocks, each put in its place."""
    heights, widths = partition(matrix)
    return terms.add(
        *(
            terms.mul(embedding(heights, i), entry, transposed(embedding(widths, j)))
            for i, row in enumerate(matrix.grid)
            for j, entry in enumerate(row)
        )
    )
