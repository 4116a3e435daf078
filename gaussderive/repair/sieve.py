"""Cheap reasons to discard an edit, before any proof is tried."""

from dataclasses import replace

from gaussderive.algebra.screening import Screen
from gaussderive.algebra.terms import ShapeError
from gaussderive.judge.answer import Answer
from gaussderive.judge.attempts import Attempt, posed, read
from gaussderive.judge.inquiry import inquire
from gaussderive.judge.question import Question
from gaussderive.meaning.gather import RECENT
from gaussderive.meaning.records import Premise
from gaussderive.meaning.statements import Side
from gaussderive.repair.gaps import gap_of
from gaussderive.syntax.tree import Node, Unreadable

MAX_REREADINGS = 40  # edits of a right side that may have their shapes inferred afresh
MAX_OTHER_REREADINGS = 14  # of a left side or a definition, where slips are rarer


def telling_attempts(answer: Answer, strict: bool) -> list[Attempt]:
    """The failed readings to screen in: the plainest that has the customs, and the best informed."""
    first = answer.attempts[0]
    if first.reading is None:
        return [replace(first, lens=replace(first.lens, customs=not strict))]
    whole = [
        attempt
        for attempt in answer.refutations
        if [side.key for side in attempt.sides] == [side.key for side in first.sides]
        and (attempt.lens.layout, attempt.lens.any_density) == (first.lens.layout, False)
        and not _rests_on_old_premises(attempt)
    ]
    centred = [attempt for attempt in whole if attempt.lens.centred][:1]
    informed = [attempt for attempt in whole if attempt.lens.customs and not attempt.lens.centred] or whole
    distinct = {(a.claim, tuple(a.facts)): a for a in reversed(informed) if a.claim}
    refuted = list(distinct.values())[::-1]
    return list(dict.fromkeys(refuted[:1] + refuted[-2:] + centred))


def solving_attempts(question: Question, answer: Answer) -> list[Attempt]:
    """An ill-shaped equation, read with the one before it, from which it should follow."""
    clashing = next((attempt for attempt in answer.attempts if attempt.is_own_clash), None)
    if clashing is None or clashing.problem is None or question.left is not question.head:
        return []
    if not clashing.problem.relevant_premises(doubts=True):
        return []
    attempt = read(question, replace(clashing.lens, premises=1, doubts=True))
    return [] if _rests_on_old_premises(attempt) else [attempt]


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
        self.rereadings_left = MAX_REREADINGS if self.at == 1 else MAX_OTHER_REREADINGS
        self.gap = gap_of(attempt, 1 if self.at is None else self.at)

    @property
    def is_spent(self) -> bool:
        return self.rereadings_left <= 0 and (self.screen is None or self.at is None)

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
        self.rereadings_left -= 1
        if self.rereadings_left < 0:
            return False
        lens = self.attempt.lens
        fresh = read(self.question, replace(lens, mended={**lens.mended, self.side: tree}))
        if fresh.reading is None:
            return False
        if self._agrees(fresh):
            return True
        if self.attempt.reading is not None:
            return False
        # The shapes fit at last, so the readings that they ruled out come into play.
        if fresh.reading.randomness.is_guessed and self._agrees(
            read(self.question, replace(fresh.lens, few_random=True))
        ):
            return True
        is_solving = bool(fresh.reading.problem.relevant_premises(doubts=False))
        return is_solving and inquire(self.question, fresh.lens.mended).holds

    def _agrees(self, fresh: Attempt) -> bool:
        if fresh.reading is None:
            return False
        lhs, rhs = fresh.reading.terms
        try:
            claim = posed(fresh.reading, lhs, rhs, self.question.comparisons(*fresh.sides)[0])
        except Unreadable:
            return False
        return bool(Screen(fresh.reading.facts(fresh.lens.customs)).agrees(claim))
