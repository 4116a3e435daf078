"""One reading of a question, put to the algebra."""

from dataclasses import dataclass, field, replace

from gaussderive.algebra import terms
from gaussderive.algebra.claims import Claim, Decision, Fact, Has, Outcome, Property, Relation
from gaussderive.algebra.decide import decide
from gaussderive.algebra.latex import describe
from gaussderive.algebra.terms import ShapeError, Term
from gaussderive.judge.question import Comparison, Question
from gaussderive.meaning.fitting import Clash
from gaussderive.meaning.gather import Problem
from gaussderive.meaning.lens import Lens
from gaussderive.meaning.reading import Reading
from gaussderive.meaning.records import Definition, Premise
from gaussderive.results import Place
from gaussderive.syntax.names import indices
from gaussderive.syntax.tree import Node, Unreadable

_WRAPPERS = frozenset({"E", "cov", "integral", "call", "bigsum", "bigprod", "gradient", "entry", "prob"})


@dataclass(eq=False)
class Attempt:
    """It ends in a decision, a clash of shapes, or something that could not be read."""

    lens: Lens
    sides: tuple[Node, ...] = ()
    problem: Problem | None = None
    reading: Reading | None = None
    comparison: Comparison = (Relation.EQUAL, ())
    claim: Claim | None = None
    facts: list[Fact] = field(default_factory=list)
    decision: Decision | None = None
    failure: Clash | Unreadable | None = None

    @property
    def outcome(self) -> Outcome | None:
        return self.decision and self.decision.outcome

    @property
    def holds(self) -> bool:
        return self.outcome in (Outcome.PROVED, Outcome.TESTED)

    @property
    def is_decided(self) -> bool:
        return self.holds or self.outcome is Outcome.REFUTED

    @property
    def is_own_clash(self) -> bool:
        """Whether shapes clash in the step itself, rather than in something that it rests on."""
        if not isinstance(self.failure, Clash) or self.problem is None:
            return False
        own = {node for side in (*self.sides, *self.problem.roots) for node in side.nodes}
        return any(part in own or (part.args and part.args[-1] in own) for part, _ in self.failure.parts)

    @property
    def is_firm_clash(self) -> bool:
        """Whether that clash is between sizes stated close by, so that no other reading avoids it."""
        if not (isinstance(self.failure, Clash) and self.failure.between_stated and self.is_own_clash):
            return False
        assert self.problem
        scope = self.problem.scope
        described = [scope.describe(name) for name in self.problem.names]
        is_near = all(scope.is_near(entry.statement) for entry in self.problem.used)
        return is_near and all(said.is_near or not said.extent for said in described)

    @property
    def doubt(self) -> Place | None:
        """The latest unproved step that this rests on."""
        entries = [entry for entry in self.problem.used if entry.doubt] if self.problem else []
        return max(entries, key=lambda entry: entry.since).doubt if entries else None

    def conditions(self) -> tuple[str, ...]:
        assert self.reading and self.decision
        reading, (relation, variables) = self.reading, self.comparison
        needed = [*self.decision.conditions, *reading.obligations]
        definite = {f.term for f in needed if isinstance(f, Has) and f.property is Property.POSITIVE_DEFINITE}
        implied = {Has(term, Property.SYMMETRIC) for term in definite}
        found = [describe(fact) for fact in needed if fact not in implied]
        found += [*reading.randomness.assumptions, *reading.problem.glosses]
        for entry in reading.problem.used:
            if isinstance(entry, Premise) and not self.decision.conditions:
                found.append(f"${entry.tex}$")
            elif isinstance(entry, Definition) and entry.is_restriction:
                counted = [i.letter for i in indices(entry.name) if i.letter in reading.problem.binders]
                found.append(f"${entry.tex}$" + (f" for all ${', '.join(counted)}$" if counted else ""))
        if relation is not Relation.EQUAL:
            found.append(f"as a function of ${', '.join(variables)}$")
        if "gradient" in self.sides[0].kinds | self.sides[1].kinds and self.lens.layout != "denominator":
            found.append(
                "Jacobians have a row for each output"
                if self.lens.layout == "mixed"
                else "in numerator layout"
            )
        return tuple(dict.fromkeys(found + reading.inferred_shapes()))


def read(question: Question, lens: Lens, sides: tuple[Node, ...] | None = None) -> Attempt:
    attempt = Attempt(lens)
    try:
        attempt.sides = sides or question.sides(lens)
        attempt.problem = Problem(attempt.sides, question.scope, lens)
        attempt.reading = Reading(attempt.problem)
    except (Clash, Unreadable) as failure:
        attempt.failure = failure
    return attempt


class Decider:
    """Decides readings, each different claim once."""

    def __init__(self) -> None:
        self._decisions: dict[tuple[Claim, tuple[Fact, ...]], Decision] = {}

    def decided(
        self, question: Question, read: Attempt, comparisons: list[Comparison] | None = None
    ) -> Attempt:
        """The first comparison that holds, or else the likeliest."""
        reading = read.reading
        if reading is None:
            return replace(read, comparison=question.comparisons(*read.sides)[0]) if read.sides else read
        attempts = []
        for comparison in comparisons or question.comparisons(*read.sides):
            attempt = Attempt(read.lens, read.sides, read.problem, reading, comparison)
            attempts.append(attempt)
            try:
                attempt.claim = posed(reading, reading.terms[0], reading.terms[1], comparison)
            except Unreadable as failure:
                attempt.failure = failure
                continue
            attempt.facts = reading.facts(read.lens.customs)
            key = attempt.claim, tuple(attempt.facts)
            if key not in self._decisions:
                self._decisions[key] = _decision(attempt.claim, attempt.facts, reading.obligations)
            attempt.decision = self._decisions[key]
            if attempt.holds:
                return attempt
        return next((attempt for attempt in attempts if attempt.decision), attempts[0])


def _decision(claim: Claim, facts: list[Fact], obligations: list[Has]) -> Decision:
    """A proof may not use that an integral converges, and yet it must be able to."""
    decision = decide(claim, facts)
    if decision.outcome is Outcome.PROVED:
        for needed in obligations:
            doubled = Claim(terms.add(needed.term, needed.term), needed.term)
            if decide(doubled, facts).outcome is not Outcome.REFUTED:
                return Decision(Outcome.NO_WITNESS, reason=f"needs that {describe(needed)}")
    return decision


def posed(reading: Reading, lhs: Term, rhs: Term, comparison: Comparison) -> Claim:
    relation, variables = comparison
    if relation is Relation.UP_TO_CONSTANT and not lhs.is_scalar:
        relation = Relation.EQUAL  # the C of a sum of matrices is a matrix
    try:
        claim = reading.claim(lhs, rhs, relation, variables if relation is not Relation.EQUAL else ())
    except ShapeError as error:
        raise Unreadable(str(error)) from None
    is_measured = any(node.kind == "E" and node.text for root in reading.problem.roots for node in root.nodes)
    if relation is not Relation.EQUAL and is_measured and not reading.randomness.stated:
        raise Unreadable("cannot tell what this expectation depends on")
    is_vacuous = any(side.symbols.isdisjoint(claim.variables) for side in (claim.lhs, claim.rhs))
    if relation is not Relation.EQUAL and is_vacuous:
        raise Unreadable("cannot tell which variable the constant is free of")
    return claim


def inside(left: Node, right: Node) -> tuple[Node, Node] | None:
    """What differs, where one integral, expectation or unknown function wraps both sides alike."""
    found = None
    while True:
        left, right = left.bare, right.bare
        if (left.kind, left.text, len(left.args)) != (right.kind, right.text, len(right.args)):
            return found
        differing = [(a, b) for a, b in zip(left.args, right.args, strict=True) if a.key != b.key]
        if len(differing) != 1:
            return found
        is_body = differing[0][0] is left.args[0] or left.kind in ("call", "cov")
        if left.kind in _WRAPPERS and (not is_body or left.kind == "prob"):
            return found
        found = differing[0] if left.kind in _WRAPPERS else found
        left, right = differing[0]
