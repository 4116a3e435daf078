"""The cheapest test of a claim, for sifting many candidates before any is proved."""

from collections.abc import Sequence
from itertools import islice

from gaussderive.algebra.claims import Claim, Fact
from gaussderive.algebra.domain import guide_for
from gaussderive.algebra.evaluator.trials import trials
from gaussderive.algebra.evaluator.values import OutOfReachError
from gaussderive.algebra.facts import Premises, connected
from gaussderive.algebra.relations import as_equation


class Screen:
    """Claims in the same symbols share their points, so only the parts that differ are worked out."""

    def __init__(self, facts: Sequence[Fact]) -> None:
        self._facts = facts

    def agrees(self, claim: Claim) -> bool | None:
        """Whether the sides agree at two witnesses. None if there is none, or it is out of reach."""
        lhs, rhs, facts = as_equation(claim, connected(self._facts, claim[:2]))
        guide = guide_for((lhs, rhs), Premises.of(facts))
        agrees = None
        try:
            for _, agrees in islice(trials(lhs, rhs, guide), 2):
                if not agrees:
                    break
        except (OutOfReachError, RecursionError):
            return None
        return agrees
