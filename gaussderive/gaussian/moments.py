"""Expectations, covariances and distributions under a model."""

from collections.abc import Iterable
from functools import cache

from gaussderive.algebra import terms
from gaussderive.algebra.latex import latex
from gaussderive.algebra.sizes import ONE
from gaussderive.algebra.terms import Op, Term
from gaussderive.gaussian.conditioning import Conditional
from gaussderive.gaussian.information import log_density
from gaussderive.gaussian.model import Model, NotGaussian
from gaussderive.gaussian.polynomials import Polynomials, pairings, random_ends
from gaussderive.gaussian.tidy import minus, plus, times, transposed


def expectation(term: Term, model: Model, given: Iterable[Term] = ()) -> Term:
    """Of a polynomial of degree up to 2 in the variables, or up to 4 if they are normal."""
    return _expectation(term, Conditional(model, given))


def covariance(first: Term, second: Term, model: Model, given: Iterable[Term] = ()) -> Term:
    """Of two columns."""
    _require_columns(first, second)
    conditional = Conditional(model, given)
    try:
        return conditional.covariance(first, second)
    except NotGaussian:
        left, right = (minus(column, _expectation(column, conditional)) for column in (first, second))
        return _expectation(terms.mul(left, terms.transpose(right)), conditional)


def distribution(term: Term, model: Model, given: Iterable[Term] = ()) -> tuple[Term, Term]:
    """The mean and covariance of a column, which is thereby shown to be normal."""
    _require_columns(term)
    conditional = Conditional(model, given)
    conditional.require_gaussian(conditional.noises(term), term)
    return conditional.mean(term), conditional.covariance(term, term)


def _require_columns(*columns: Term) -> None:
    for column in columns:
        if column.cols != ONE:
            raise NotGaussian(f"${latex(column)}$ is not a column", column)


def _expectation(root: Term, conditional: Conditional) -> Term:
    polynomials = Polynomials(conditional, conditional.mean)
    in_given = {symbol for seen in conditional.given for symbol in seen.symbols}

    @cache
    def expected(term: Term) -> Term:
        if not conditional.noises(term):
            return term
        random = [arg for arg in term.args if conditional.noises(arg)]
        if term.op in (Op.NAMED, Op.ADD):
            return plus(*map(expected, term.args))
        if term.op is Op.TRANSPOSE:
            return transposed(expected(term.args[0]))
        if term.op is Op.MUL and len(random) == 1:
            return times(*map(expected, term.args))
        if term.op in (Op.BLOCK, Op.TRACE, Op.VEC) or (term.op is Op.KRON and len(random) == 1):
            return terms.with_args(term, [expected(arg) for arg in term.args])
        if term.op is Op.SUM and random == [term.args[0]] and term.args[1] not in in_given:
            return terms.with_args(term, [expected(term.args[0]), *term.args[1:]])
        if term.op is Op.LOG and (written_out := log_density(term.args[0])):
            return expected(written_out)
        values = [terms.zero(*term.shape)]
        for monomial in polynomials.of(term):
            ends = random_ends(monomial)
            if len(ends) > 2:
                conditional.require_gaussian((n for end in ends for n in conditional.noises(end)), term)
            values += pairings(monomial, conditional.covariance)
        return plus(*values)

    return expected(root)
