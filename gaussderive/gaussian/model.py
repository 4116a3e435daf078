"""Random vectors, each an affine function of the others plus a noise."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from gaussderive.algebra.terms import Op, Term
from gaussderive.errors import InputError


class NotGaussian(InputError):
    """The laws of linear-Gaussian models do not reach this term."""

    def __init__(self, problem: str, term: Term) -> None:
        super().__init__(problem)
        self.term = term


class Law(NamedTuple):
    """The stacked variables equal the mean, which may mention other variables, plus a centred noise."""

    variables: tuple[Term, ...]
    mean: Term
    covariance: Term
    gaussian: bool = True


Cross = Callable[[Law, Law], Term | None]
"""The covariance of the first law's noise with the second's, or None if they are independent."""


class Model:
    """Laws for some symbols. Every other symbol is a constant, and correlated noises are jointly normal."""

    def __init__(self, laws: Iterable[Law], cross: Cross | None = None) -> None:
        self.laws = tuple(laws)
        self.cross: Cross = cross or (lambda first, second: None)
        self.law_of = {variable: law for law in self.laws for variable in law.variables}
        self.families = {variable.data for variable in self.law_of if variable.op is Op.APPLY}
