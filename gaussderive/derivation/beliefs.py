"""The joint moments of some variables, given what has been seen so far."""

from collections.abc import Sequence

from gaussderive.algebra import terms
from gaussderive.algebra.terms import Term
from gaussderive.derivation.elimination import put
from gaussderive.derivation.network import Network
from gaussderive.derivation.notation import covariance_of, mean_of
from gaussderive.derivation.steps import Basis
from gaussderive.derivation.workbook import Blocks, Workbook
from gaussderive.gaussian.tidy import is_zero


class Beliefs:
    """A long moment gets its name when it is first used, so one that is never used gets none."""

    def __init__(self, book: Workbook, network: Network) -> None:
        self.book, self.network = book, network
        self.means: dict[Term, Term] = {}
        self.covariances: Blocks = {}  # a pair that is missing is uncorrelated
        self._stated: set[tuple[Term, Term]] = set()  # the order in which each pair was worked out

    def context(self, *variables: Term) -> list[Term]:
        return self.network.context(
            *(self.means[x] for x in variables), *(self.covariances[x, x] for x in variables)
        )

    def mean(self, variable: Term) -> Term:
        return self.book.moment(self.means[variable], [variable], self.context(variable))

    def covariance(self, first: Term, second: Term) -> Term:
        if not self.are_correlated(first, second):
            return terms.zero(first.rows, second.rows)
        if (first, second) not in self._stated:
            return self.book.algebra.transposed(self.covariance(second, first))
        return self.book.moment(self.covariances[first, second], [first, second], self.context(first, second))

    def are_correlated(self, first: Term, second: Term) -> bool:
        return (first, second) in self.covariances and not is_zero(self.covariances[first, second])

    def block(self, rows: Sequence[Term], cols: Sequence[Term]) -> Term:
        return terms.block([[self.covariance(a, b) for b in cols] for a in rows])

    def set_covariance(self, first: Term, second: Term, value: Term) -> None:
        put(self.book, self.covariances, first, second, value)
        self._stated.discard((second, first))
        self._stated.add((first, second))

    def state_mean(self, variable: Term, value: Term, given: list[Term], basis: Basis, reason: str) -> None:
        self.means[variable] = self.book.state(mean_of(variable, given), value, basis, reason)

    def state_covariance(
        self, pair: tuple[Term, Term], value: Term, given: list[Term], basis: Basis, reason: str
    ) -> None:
        state = self.book.state_spread if pair[0] is pair[1] else self.book.state
        self.set_covariance(*pair, state(covariance_of(*pair, given), value, basis, reason))
