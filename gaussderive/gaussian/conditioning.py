"""Means and covariances of affine terms, given other affine terms."""

from collections.abc import Iterable, Iterator

from gaussderive.algebra import terms
from gaussderive.algebra.latex import latex
from gaussderive.algebra.terms import Op, Term
from gaussderive.gaussian.affine import Affine, Expansion, noise_covariance
from gaussderive.gaussian.model import Model, NotGaussian
from gaussderive.gaussian.tidy import inverted, is_zero, minus, plus, times, transposed


def unstacked(columns: Iterable[Term]) -> Iterator[Term]:
    for column in columns:
        yield from unstacked(column.args) if column.op is Op.BLOCK else (column,)


class Conditional(Expansion):
    def __init__(self, model: Model, given: Iterable[Term] = ()) -> None:
        self.given = list(dict.fromkeys(unstacked(given)))
        super().__init__(model, frozenset(self.given))

    def mean(self, column: Term) -> Term:
        form, evidence = self.affine(column), self.evidence(column)
        if not evidence:
            return form.constant
        surprise = terms.stack(
            minus(self.affine(seen).constant, self.equation(seen).constant) for seen in evidence
        )
        return plus(form.constant, times(self._gain(form, evidence), surprise))

    def covariance(self, first: Term, second: Term) -> Term:
        left, right = self.affine(first), self.affine(second)
        prior, evidence = self.between(left, right), self.evidence(first)
        if not evidence or not right.weights:
            return prior
        shared = terms.stack(self.between(self.equation(seen), right) for seen in evidence)
        return minus(prior, times(self._gain(left, evidence), shared))

    def between(self, left: Affine, right: Affine) -> Term:
        """The covariance before any evidence is weighed."""
        return plus(
            terms.zero(left.constant.rows, right.constant.rows),
            *(
                times(a, noise_covariance(first, second, self.model), transposed(b))
                for first, a in left.weights.items()
                for second, b in right.weights.items()
            ),
        )

    def evidence(self, term: Term) -> list[Term]:
        """The given terms that a chain of shared or correlated noises ties to this one.

        The others are functions of noises that are independent of all these, so they say nothing.
        """
        waiting = {seen: self.noises_behind(seen) for seen in self.given}
        reached = list(self.noises(term))
        for noise in reached:
            for seen, noises in list(waiting.items()):
                if noise in noises or any(self._tied(noise, other) for other in noises):
                    self.require_gaussian([noise, *noises], seen)
                    reached += [other for other in waiting.pop(seen) if other not in reached]
        return [seen for seen in self.given if seen not in waiting]

    def require_gaussian(self, noises: Iterable[Term], culprit: Term) -> None:
        for noise in noises:
            if not self.model.law_of[noise].gaussian:
                problem = f"${latex(culprit)}$ involves ${latex(noise)}$, which is not said to be normal"
                raise NotGaussian(problem, culprit)

    def _tied(self, first: Term, second: Term) -> bool:
        left, right = self.model.law_of[first], self.model.law_of[second]
        if left.gaussian and right.gaussian:
            return not is_zero(noise_covariance(first, second, self.model))
        # Zero covariance means independence only for normal variables.
        return left is right or self.model.cross(left, right) is not None

    def _gain(self, form: Affine, evidence: list[Term]) -> Term:
        equations = [self.equation(seen) for seen in evidence]
        own = terms.block([[self.between(a, b) for b in equations] for a in equations])
        return times(terms.block([[self.between(form, seen) for seen in equations]]), inverted(own))
