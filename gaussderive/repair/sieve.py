"""Cheap reasons to discard an edit, before any proof is tried."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from gaussderive.algebra.claims import Relation
from gaussderive.algebra.screening import Screen
from gaussderive.algebra.terms import ShapeError
from gaussderive.judge.answer import Answer
from gaussderive.judge.attempts import Attempt, posed, read
from gaussderive.judge.inquiry import inquire
from gaussderive.judge.question import Question
from gaussderive.meaning.gather import RECENT
from gaussderive.meaning.knowledge import Premise
from gaussderive.meaning.statements import Side
from gaussderive.syntax.tree import Node, Unreadable

MAX_REREADINGS = 80  # edits of one side that may have their shapes inferred afresh
_FORGETFUL = frozenset({"gradient", "E", "cov", "prob", "integral", "zero", "KL", "bigsum", "bigprod"})


class Gap(NamedTuple):
    """A symbol that is written once and occurs nowhere else cannot cancel, so an edit must deal with it."""

    extra: frozenset[str] = frozenset()  # on the edited side
    missing: frozenset[str] = frozenset()  # on the other

    @property
    def size(self) -> int:
        return max(len(self.extra), len(self.missing))


def telling_attempts(answer: Answer, strict: bool) -> list[Attempt]:
    """The failed readings to screen in: the plainest that has the customs, and the best informed."""
    first = answer.attempts[0]
    if first.reading is None:
        return [
            replace(first, lens=replace(first.lens, customs=not strict, few_random=few))
            for few in (False, True)
        ][: 1 + any(side.kinds & {"E", "cov"} for side in first.sides)]
    whole = [
        attempt
        for attempt in answer.refutations
        if [side.key for side in attempt.sides] == [side.key for side in first.sides]
        and (attempt.lens.layout, attempt.lens.any_density) == (first.lens.layout, False)
        and not _rests_on_old_premises(attempt)
    ]
    informed = [attempt for attempt in whole if attempt.lens.customs] or whole
    distinct = {(a.claim, tuple(a.facts)): a for a in reversed(informed) if a.claim}
    refuted = list(distinct.values())[::-1]
    return list(dict.fromkeys(refuted[:1] + refuted[-2:]))


def _rests_on_old_premises(attempt: Attempt) -> bool:
    """Points that satisfy equations are dear, so only the equations being solved are screened against."""
    problem = attempt.problem
    premises = [entry for entry in problem.used if isinstance(entry, Premise)] if problem else []
    return problem is not None and any(problem.scope.where.position - p.since > RECENT for p in premises)


class Sieve:
    """Screens the edits of one side in one reading, reusing its shapes and its values where it can."""

    def __init__(self, question: Question, attempt: Attempt, side: Side) -> None:
        self.question, self.attempt, self.side = question, attempt, side
        self.at = 0 if side is question.left else 1 if side is question.right else None
        self.screen = Screen(attempt.facts) if attempt.claim else None
        self.rereadings = 0
        self.gap = self._gap()

    def _gap(self) -> Gap:
        problem = self.attempt.problem
        if problem is None or self.question.comparisons(*self.attempt.sides)[0][0] is not Relation.EQUAL:
            return Gap()
        counts = Counter(n.text for tree in problem.expressions for n in tree.nodes if n.kind == "name")
        sizes = problem.scope.knowledge.dialect.size_letters

        def lone(root: Node) -> frozenset[str]:
            found = (name for name in root.names if counts[name] == 1 and name not in problem.definitions)
            return frozenset() if root.kinds & _FORGETFUL else frozenset(found) - sizes

        left, right = map(lone, problem.roots)
        return Gap(left, right) if self.at == 0 else Gap(right, left) if self.at else Gap(left | right)

    @property
    def is_spent(self) -> bool:
        return self.rereadings >= MAX_REREADINGS and (self.screen is None or self.at is None)

    def passes(self, tree: Node) -> bool:
        attempt, reading = self.attempt, self.attempt.reading
        if reading is None or self.screen is None or self.at is None:
            return self._passes_afresh(tree)
        try:
            if "unnamed" in tree.kinds:
                tree = self.question.completed(tree, attempt.sides[1 - self.at])[0]
            sides = list(reading.terms)
            sides[self.at] = reading.term(tree)
            return bool(self.screen.agrees(posed(reading, sides[0], sides[1], attempt.comparison)))
        except (ShapeError, Unreadable):
            return False
        except KeyError:
            return self._passes_afresh(tree)

    def _passes_afresh(self, tree: Node) -> bool:
        self.rereadings += 1
        if self.rereadings > MAX_REREADINGS:
            return False
        lens = self.attempt.lens
        fresh = read(self.question, replace(lens, mended={**lens.mended, self.side: tree}))
        if fresh.reading is None:
            return False
        try:
            lhs, rhs = fresh.reading.terms
            claim = posed(fresh.reading, lhs, rhs, self.question.comparisons(*fresh.sides)[0])
        except Unreadable:
            return False
        if Screen(fresh.reading.facts(lens.customs)).agrees(claim):
            return True
        # The shapes fit at last, and the step may rest on an equation before it.
        is_solving = self.attempt.reading is None and bool(
            fresh.reading.problem.relevant_premises(doubts=False)
        )
        return is_solving and inquire(self.question, fresh.lens.mended).holds
