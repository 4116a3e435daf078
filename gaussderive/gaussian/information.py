"""Log densities, entropies and divergences of normal distributions, in nats."""

from gaussderive.algebra import terms
from gaussderive.algebra.terms import HALF, Op, Term
from gaussderive.gaussian.tidy import inverted, minus, plus, times, traced, transposed, unnamed

TWO_PI = terms.mul(terms.number(2), terms.PI)


def log_det(matrix: Term) -> Term:
    return terms.log(matrix if matrix.is_scalar else terms.det(matrix))


def mahalanobis(difference: Term, covariance: Term) -> Term:
    """The squared distance that the covariance measures."""
    return times(transposed(difference), inverted(covariance), difference)


def log_normal(point: Term, mean: Term, covariance: Term) -> Term:
    constant = times(terms.size_value(point.rows), terms.log(TWO_PI))
    parts = mahalanobis(minus(point, mean), covariance), log_det(covariance), constant
    return plus(*(times(terms.MINUS_ONE, HALF, part) for part in parts))


def log_density(term: Term) -> Term | None:
    """The logarithm of a product or quotient of normal densities and exponentials, written out."""
    term = unnamed(term)
    if term.op is Op.DENSITY:
        return log_normal(*term.args)
    if term.op is Op.EXP:
        return term.args[0]
    if term.op not in (Op.MUL, Op.INVERSE):
        return None
    parts = [part for arg in term.args if (part := log_density(arg))]
    if len(parts) < len(term.args):
        return None
    return plus(*parts) if term.op is Op.MUL else terms.neg(parts[0])


def entropy(covariance: Term) -> Term:
    per_entry = plus(terms.number(1), terms.log(TWO_PI))
    return times(HALF, plus(log_det(covariance), times(terms.size_value(covariance.rows), per_entry)))


def kl_divergence(mean1: Term, covariance1: Term, mean2: Term, covariance2: Term) -> Term:
    """KL(first ‖ second): the expectation under the first of the log-ratio of the densities."""
    spread = minus(traced(times(inverted(covariance2), covariance1)), terms.size_value(mean1.rows))
    volume = minus(log_det(covariance2), log_det(covariance1))
    return times(HALF, plus(spread, mahalanobis(minus(mean1, mean2), covariance2), volume))
