"""Integrals over all of space of a polynomial times the exponential of a quadratic."""

from collections.abc import Iterator
from typing import NamedTuple

from gaussderive.algebra import terms
from gaussderive.algebra.latex import latex
from gaussderive.algebra.sizes import ONE
from gaussderive.algebra.terms import HALF, Op, Term
from gaussderive.gaussian.affine import linear_in
from gaussderive.gaussian.information import TWO_PI, log_density
from gaussderive.gaussian.model import Law, Model, NotGaussian
from gaussderive.gaussian.moments import expectation
from gaussderive.gaussian.polynomials import Polynomials, Strand, random_ends
from gaussderive.gaussian.tidy import inverted, is_zero, minus, plus, selection, times, transposed, unnamed


class Integral(NamedTuple):
    value: Term
    precision: Term  # symmetric; the integral converges to the value if this is positive definite


def gaussian_integral(integrand: Term, variable: Term) -> Integral:
    """Integrate over a column symbol, or a stack of them."""
    integrand, point = _in_one_symbol(integrand, variable)
    bell: list[Term] = []
    rest = _without_bell(integrand, point, bell)
    exponent = plus(terms.zero(), *(log for factor in bell if (log := log_density(factor))))
    precision, shift = natural_parameters(exponent, point)
    if is_zero(precision):
        raise NotGaussian(f"${latex(integrand)}$ has no quadratic exponent", integrand)
    # f(x) = f(0) exp(h'x - x'Jx/2) is a multiple of the normal density with precision J and mean J^-1 h.
    covariance = inverted(precision)
    mass = times(
        terms.substitute(terms.mul(*bell), {point: terms.zero(point.rows)}),
        terms.exp(times(HALF, transposed(shift), covariance, shift)),
        terms.power(TWO_PI, times(HALF, terms.size_value(point.rows))),
        terms.power(precision if point.is_scalar else terms.det(precision), times(terms.MINUS_ONE, HALF)),
    )
    normalised = Model([Law((point,), times(covariance, shift), covariance)])
    return Integral(times(mass, expectation(rest, normalised)), precision)


def natural_parameters(exponent: Term, point: Term) -> tuple[Term, Term]:
    """The symmetric J and the h for which a scalar is `-x'Jx/2 + h'x` plus a constant."""
    size = point.rows
    expansion = linear_in([point])
    precision, shift = terms.zero(size, size), terms.zero(size)

    def in_point(strand: Strand) -> Term:
        """The strand's matrix with the point itself at its random ends, the first of them on the left."""
        strand = strand if isinstance(strand.left, Term) else strand.reversed()
        left, right = (
            expansion.affine(end).weights.get(point, terms.zero(end.rows, size))
            if isinstance(end, Term)
            else terms.number(1)
            for end in (strand.left, strand.right)
        )
        return times(transposed(left), strand.matrix, right)

    for monomial in Polynomials(expansion, lambda term: expansion.affine(term).constant).of(exponent):
        degree = len(random_ends(monomial))
        if degree > 2:
            raise NotGaussian(f"${latex(exponent)}$ is not quadratic in ${latex(point)}$", exponent)
        if degree:
            first, *second = (in_point(strand) for strand in monomial if random_ends((strand,)))
            scalars = (strand.matrix for strand in monomial if not random_ends((strand,)))
            weight = times(*scalars, first, *map(transposed, second))
            if degree == 1:
                shift = plus(shift, weight)
            else:
                precision = minus(precision, plus(weight, transposed(weight)))
    return precision, shift


def _in_one_symbol(integrand: Term, variable: Term) -> tuple[Term, Term]:
    leaves = list(_leaves(variable))
    if variable.cols != ONE or len(set(leaves)) < len(leaves) or any(x.op is not Op.SYMBOL for x in leaves):
        raise NotGaussian(f"${latex(variable)}$ is not a column of variables to integrate over", variable)
    if len(leaves) == 1:
        return integrand, leaves[0]
    point, sizes = terms.symbol(latex(terms.stack(leaves)), variable.rows), [leaf.rows for leaf in leaves]
    parts = {leaf: terms.mul(selection(sizes, at), point) for at, leaf in enumerate(leaves)}
    return terms.substitute(integrand, parts), point


def _leaves(column: Term) -> Iterator[Term]:
    if column.op in (Op.NAMED, Op.BLOCK):
        for arg in column.args:
            yield from _leaves(arg)
    else:
        yield column


def _without_bell(term: Term, point: Term, bell: list[Term]) -> Term:
    """Move the densities and exponentials that depend on the point from a product to a list."""
    if point not in term.symbols:
        return term
    if log_density(term):
        bell.append(term)
        return terms.number(1)
    body = unnamed(term)
    if body.op is Op.MUL:
        return terms.mul(*(_without_bell(arg, point, bell) for arg in body.args))
    return term
