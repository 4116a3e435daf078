"""The symbols that only one side of a false step depends on. Any repair must deal with each of them."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from gaussderive.algebra import terms
from gaussderive.algebra.claims import Claim, Has, Relation
from gaussderive.algebra.latex import latex
from gaussderive.algebra.screening import Screen
from gaussderive.algebra.terms import Op, Term
from gaussderive.judge.attempts import Attempt

MAX_UNSHARED = 8  # symbols of one side that the other lacks; with more, the sides are unrelated
_FORGETFUL = frozenset({"gradient", "zero", "const", "E", "cov", "prob", "grid"})


class Gap(NamedTuple):
    extra: frozenset[str]  # on the side being edited, and unable to cancel
    missing: frozenset[str]  # on the other side, whose value depends on them

    @property
    def size(self) -> int:
        return max(len(self.extra), len(self.missing))


@lru_cache(maxsize=8)
def gap_of(attempt: Attempt, at: int) -> Gap | None:
    """For edits of side `at`. None if it is of a kind that no edit closes."""
    problem, reading, claim = attempt.problem, attempt.reading, attempt.claim
    if problem is None:
        return None
    extra = _lone(attempt, at)
    if reading is None or claim is None:
        lost = {name for premise in problem.premises for side in premise for name in side.names}
        return Gap(extra, _lone(attempt, 1 - at) | lost - problem.beneath(*problem.roots).keys())
    name_of = {reading.builder.name(name): name for name in problem.primitives}
    tied = problem.beneath(*(side for premise in problem.premises for side in premise))
    mine, other = claim[at], claim[1 - at]
    assert isinstance(mine, Term) and isinstance(other, Term)

    def unshared(side: Term, rest: Term) -> list[Term]:
        families = {symbol.data for symbol in rest.symbols}
        own = (
            symbol for symbol in side.symbols if symbol.data not in families and "const" not in symbol.data
        )
        return sorted((symbol for symbol in own if name_of.get(symbol) not in tied), key=latex)

    surplus, lacking = unshared(mine, other), unshared(other, mine)
    if max(len(surplus), len(lacking)) > MAX_UNSHARED:
        return None
    lacking = [symbol for symbol in lacking if _matters(symbol, other, claim, attempt)]
    missing = frozenset(name_of[symbol] for symbol in lacking if symbol in name_of)
    # An unknown moment or function that one side lacks calls for a premise, unless a letter is wrong.
    is_unexplained = any(symbol not in name_of for symbol in lacking) or any(
        symbol.op is Op.APPLY and symbol not in name_of for symbol in surplus
    )
    return (
        None
        if is_unexplained and not (missing or any(s in name_of for s in surplus))
        else Gap(extra, missing)
    )


def _matters(symbol: Term, side: Term, claim: Claim, attempt: Attempt) -> bool:
    """Whether a side changes with a symbol, which may well cancel."""
    if symbol in claim.variables:
        return True
    name = f"{{{symbol.data}}}'"
    is_family = symbol.op is Op.APPLY
    twin = terms.apply(name, symbol.args, *symbol.shape) if is_family else terms.symbol(name, *symbol.shape)
    moved = Claim(side, terms.substitute(side, {symbol: twin}), claim.relation, claim.variables)
    kinds = [
        Has(twin, fact.property) for fact in attempt.facts if isinstance(fact, Has) and fact.term is symbol
    ]
    return Screen([*attempt.facts, *kinds]).agrees(moved) is False


def _lone(attempt: Attempt, at: int) -> frozenset[str]:
    """A symbol that is written only once in all that the step rests on cannot cancel."""
    problem = attempt.problem
    assert problem
    root = problem.roots[at]
    if attempt.comparison[0] is not Relation.EQUAL or root.kinds & {"gradient", "zero"}:
        return frozenset()
    counts = Counter(node.text for tree in problem.expressions for node in tree.nodes if node.kind == "name")
    reached = root.names if root.kinds & _FORGETFUL else problem.beneath(root)
    once = [name for name in reached if counts[name] == 1 and name not in problem.definitions]
    behind_repeats = problem.beneath(
        *(body for name, body in problem.definitions.items() if counts[name] > 1 or body.kinds & _FORGETFUL)
    )
    return frozenset(once) - behind_repeats.keys() - problem.scope.knowledge.dialect.size_letters
