"""Equality up to a constant, and proportion, as plain equations between two values of the variables."""

from collections.abc import Sequence
from functools import lru_cache

from gaussderive.algebra import terms as t
from gaussderive.algebra.claims import Claim, Equal, Fact, Has, Relation
from gaussderive.algebra.terms import Op, Term


def as_equation(claim: Claim, facts: Sequence[Fact]) -> tuple[Term, Term, Sequence[Fact]]:
    """Two sides that are equal exactly if the claim holds, with the facts that may be assumed for them."""
    lhs, rhs = claim.lhs, claim.rhs
    if claim.relation is Relation.EQUAL:
        return lhs, rhs, facts
    taken = {unknown.data for unknown in lhs.symbols | rhs.symbols}
    moved = {variable: _primed(variable, taken) for variable in claim.variables}
    # An equation could pin a variable down, and then everything would be constant in it.
    kept = [
        x for x in facts if not isinstance(x, Equal) or moved.keys().isdisjoint(x.lhs.symbols | x.rhs.symbols)
    ]
    kept += [
        Has(t.substitute(x.term, moved), x.property)
        for x in kept
        if isinstance(x, Has) and not moved.keys().isdisjoint(x.term.symbols)
    ]
    lhs_there, rhs_there = (_moved(side, tuple(moved.items())) for side in (lhs, rhs))
    if claim.relation is Relation.UP_TO_CONSTANT:
        return t.sub(lhs, lhs_there), t.sub(rhs, rhs_there), kept
    if lhs.is_scalar:
        return t.mul(lhs, t.inverse(lhs_there)), t.mul(rhs, t.inverse(rhs_there)), kept
    # The only ratio that can fit is the coefficient of the left side's projection on the right.
    along, length = (t.trace(t.mul(t.transpose(rhs_there), side)) for side in (lhs_there, rhs_there))
    return t.mul(length, t.inverse(along), lhs), rhs, kept


@lru_cache(maxsize=1024)
def _moved(side: Term, moves: tuple[tuple[Term, Term], ...]) -> Term:
    return t.substitute(side, dict(moves))


def _primed(variable: Term, taken: set[str]) -> Term:
    name = variable.data + "'"
    while name in taken:
        name += "'"
    taken.add(name)
    if variable.op is Op.APPLY:
        return t.apply(name, variable.args, variable.rows, variable.cols)
    return t.symbol(name, variable.rows, variable.cols)
