"""What remains to be proved, and the substitutions that turn one goal into another."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from gaussderive.algebra import terms as t
from gaussderive.algebra.claims import AtLeast, Equal, Fact, Has, Property
from gaussderive.algebra.facts import Premises
from gaussderive.algebra.terms import Term


class Goal(NamedTuple):
    lhs: Term
    rhs: Term
    premises: Premises

    @property
    def symbols(self) -> frozenset[Term]:
        return self.lhs.symbols | self.rhs.symbols

    def uses(self, ops: int) -> bool:
        return bool((self.lhs.ops | self.rhs.ops) & ops)

    def mapped(self, change: Callable[[Term], Term]) -> "Goal":
        """With an equal term in place of each term of the claim and its premises."""
        others: list[Fact] = []
        for fact in self.premises.others:
            if isinstance(fact, Has):
                others.append(Has(change(fact.term), fact.property))
            elif not isinstance(fact, AtLeast):
                others.append(Equal(change(fact.lhs), change(fact.rhs)))
        return Goal(change(self.lhs), change(self.rhs), Premises(self.premises.kinds, tuple(others)))

    def substituted(self, values: Mapping[Term, Term]) -> "Goal":
        """What was known of a symbol is then known of its value."""
        goal = self.mapped(lambda term: t.substitute(term, values))
        return goal.given(*(Has(values[x.term], x.property) for x in self.premises.kinds if x.term in values))

    def with_equals(self, values: Mapping[Term, Term]) -> "Goal":
        """With parts of the claim replaced by terms that the premises make equal to them."""
        return Goal(t.substitute(self.lhs, values), t.substitute(self.rhs, values), self.premises)

    def given(self, *facts: Fact) -> "Goal":
        return self._replace(premises=Premises(self.premises.kinds, (*self.premises.others, *facts)))

    def declaring(self, symbol: Term, *kinds: Property) -> "Goal":
        declared = (*self.premises.kinds, *(Has(symbol, kind) for kind in kinds))
        return self._replace(premises=Premises(declared, self.premises.others))

    def without(self, fact: Fact) -> "Goal":
        kinds, others = self.premises
        return self._replace(
            premises=Premises(tuple(x for x in kinds if x != fact), tuple(x for x in others if x != fact))
        )
