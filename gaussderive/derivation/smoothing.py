"""A smoother's backward step: average a law given the later state over that state's smoothed law."""

from collections.abc import Callable

from gaussderive.algebra import terms
from gaussderive.algebra.latex import latex
from gaussderive.algebra.terms import Term
from gaussderive.derivation import notation
from gaussderive.derivation.notation import in_words
from gaussderive.derivation.state_names import as_moments, moment_keys
from gaussderive.derivation.steps import Basis
from gaussderive.derivation.workbook import Moments, Workbook
from gaussderive.gaussian.affine import linear_in
from gaussderive.gaussian.tidy import minus, plus


def averaged(
    book: Workbook,
    kernel: Moments,
    later: Moments,
    targets: list[Term],
    name: Callable[[tuple[Term, ...]], str],
) -> Moments:
    """A target that the kernel leaves out is itself a part of the later state."""
    means = {target: kernel.means.get(target, target) for target in targets}
    linear = linear_in(later.means)
    gains = {
        target: {
            state: book.abbreviate(book.simplified(weight), notation.SMOOTHER_GAIN, longer_than=1)
            for state, weight in linear.affine(mean).weights.items()
        }
        for target, mean in means.items()
    }
    found = {}
    for key in moment_keys(targets):
        a, b = key[0], key[-1]
        if len(key) == 1:
            reason = f"Average the mean of ${latex(a)}$ over the smoothed law of {in_words(later.means)}."
            basis, value = Basis.TOTAL_EXPECTATION, terms.substitute(means[a], later.means)
            short = value
        else:
            reason = "Add the covariance of that mean to the covariance about it."
            own = kernel.covariances.get((a, b), terms.zero(a.rows, b.rows))
            passed = (
                book.sandwich(left, later.covariances[first, second], right)
                for first, left in gains[a].items()
                for second, right in gains[b].items()
            )
            basis, value = Basis.TOTAL_COVARIANCE, plus(own, *passed)
            short = (a is b and _as_correction(book, own, gains[a], later)) or value
        found[key] = short
        if book.algebra.length(short) > 1:
            found[key] = book.named[short] = terms.named(book.names.claim([name(key)]), short)
            book.cite(found[key], value, basis, reason, ":=")
            book.rewrite(value, short)
    return as_moments(found)


def _as_correction(book: Workbook, own: Term, gains: dict[Term, Term], later: Moments) -> Term | None:
    """If one gain both took covariance away and brings some back, the two can share it."""
    if own not in book.reductions or list(gains.values()) != [book.reductions[own].gain]:
        return None
    [state], (prior, gain, spread) = gains, book.reductions[own]
    return plus(prior, book.sandwich(gain, minus(later.covariances[state, state], spread), gain))
