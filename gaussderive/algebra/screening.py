"""The cheapest test of a claim, for sifting many candidates before any is proved."""

from collections.abc import Hashable, Sequence
from itertools import islice

from flint import ctx

from gaussderive.algebra.claims import Claim, Fact
from gaussderive.algebra.domain import guide_for
from gaussderive.algebra.evaluator.points import Point
from gaussderive.algebra.evaluator.trials import compare, trials
from gaussderive.algebra.evaluator.values import PRECISION, OutOfReachError
from gaussderive.algebra.facts import Premises, connected
from gaussderive.algebra.relations import as_equation
from gaussderive.algebra.terms import Term, family


class Screen:
    """Claims in the same letters share a witness, so only the parts that differ are worked out."""

    def __init__(self, facts: Sequence[Fact]) -> None:
        self._facts = facts
        self._relevant: dict[Hashable, list[Fact]] = {}
        self._witnesses: dict[Hashable, Point] = {}

    def agrees(self, claim: Claim) -> bool | None:
        """Whether the sides agree at two witnesses. None if there is none, or it is out of reach."""
        unknowns = frozenset(map(family, claim.lhs.symbols | claim.rhs.symbols))
        key = unknowns, claim.lhs.sizes | claim.rhs.sizes, claim.variables
        if key not in self._relevant:
            self._relevant[key] = connected(self._facts, claim[:2])
        try:
            return self._compared(key, *as_equation(claim, self._relevant[key]))
        except (OutOfReachError, RecursionError):
            return None

    def _compared(self, key: Hashable, lhs: Term, rhs: Term, facts: Sequence[Fact]) -> bool | None:
        if key in self._witnesses:
            with ctx.workprec(PRECISION):
                if compare(self._witnesses[key], lhs, rhs) is False:
                    return False
        agrees = None
        for point, agrees in islice(trials(lhs, rhs, guide_for((lhs, rhs), Premises.of(facts))), 2):
            self._witnesses.setdefault(key, point)
            if not agrees:
                break
        return agrees
