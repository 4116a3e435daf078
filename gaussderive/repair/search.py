"""The edits of a side with which a false step is proved."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

from gaussderive import results
from gaussderive.algebra.screening import Screen
from gaussderive.algebra.terms import ShapeError
from gaussderive.judge.attempts import Attempt, posed, read
from gaussderive.judge.inquiry import Answer, inquire
from gaussderive.judge.question import Question
from gaussderive.meaning.gather import Lens
from gaussderive.meaning.knowledge import Mended
from gaussderive.meaning.statements import Side
from gaussderive.meaning.survey import Survey
from gaussderive.repair.candidates import Candidates
from gaussderive.repair.edits import Edit, Editor
from gaussderive.repair.rewriting import reread, source_edits
from gaussderive.repair.values import is_fixed_by_model, model_value
from gaussderive.syntax import names
from gaussderive.syntax.tree import Node, Unreadable

MAX_EDITS = 2500  # screened for one side of one step
MAX_REREADINGS = 300  # of those, how many may need their shapes inferred afresh
MAX_SURVIVORS = 6
MAX_RELATIVES = 8


@dataclass(eq=False)
class Mend:
    side: Side
    edit: Edit
    answer: Answer  # to the question, once the edit is made
    edits: list[results.Edit] | None  # None if the source cannot be edited to say this


class _Sieve:
    """Screens edits of one side against one reading, reusing its shapes and its values where it can."""

    def __init__(self, question: Question, attempt: Attempt, side: Side) -> None:
        self.question, self.attempt, self.side = question, attempt, side
        self.at = 0 if side is question.left else 1 if side is question.right else None
        self.screen = Screen(attempt.facts) if attempt.claim else None
        self.rereadings = 0

    def passes(self, edit: Edit) -> bool:
        attempt, reading = self.attempt, self.attempt.reading
        if (
            reading
            and self.screen
            and self.at is not None
            and "unnamed" not in edit.tree.kinds | attempt.sides[self.at].kinds - {"unnamed"}
        ):
            try:
                sides = list(reading.terms)
                sides[self.at] = reading.term(edit.tree)
                return bool(self.screen.agrees(posed(reading, sides[0], sides[1], attempt.comparison)))
            except (ShapeError, Unreadable):
                return False
            except KeyError:
                pass
        return self.passes_afresh(edit)

    def passes_afresh(self, edit: Edit) -> bool:
        self.rereadings += 1
        if self.rereadings > MAX_REREADINGS:
            return False
        lens = self.attempt.lens
        fresh = read(self.question, replace(lens, mended={**lens.mended, self.side: edit.tree}))
        if fresh.reading is None:
            return False
        try:
            comparison = self.question.comparisons(*fresh.sides)[0]
            claim = posed(fresh.reading, fresh.reading.terms[0], fresh.reading.terms[1], comparison)
        except Unreadable:
            return False
        return bool(Screen(fresh.reading.facts(lens.customs)).agrees(claim))


def telling_attempts(answer: Answer) -> list[Attempt]:
    """The failed readings to screen in: the plainest that has the customs, and the best informed."""
    failed = [
        a
        for a in answer.attempts
        if a in answer.refutations or (a.failure and not isinstance(a.failure, Unreadable))
    ]
    whole = [
        a
        for a in failed
        if a.sides
        and a.sides[-1].key == answer.attempts[0].sides[-1].key
        and not a.lens.wide
        and not a.lens.any_density
    ]
    informed = [a for a in whole if a.lens.customs] or whole
    distinct = {
        a.claim or a.lens.local: a for a in reversed(informed) if a.lens.layout == informed[0].lens.layout
    }
    found = [a for a in informed if a in distinct.values() or a.lens.premises]
    refuted = [a for a in found if a.claim]
    return list(dict.fromkeys(found[:1] + refuted[:1] + refuted[-2:]))


class Searcher:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.by_letter: dict[str, list[str]] = defaultdict(list)
        for name in survey.uses:
            self.by_letter[names.letter(name)].append(name)

    def editor(self, side: Side, question: Question) -> Editor:
        position = question.scope.where.position
        return Editor(
            side.formula.text, lambda name: self.survey.spelling(name, position)[0], self.transpose_mark(side)
        )

    def transpose_mark(self, side: Side) -> str:
        """As this author types it."""
        text = side.formula.source.text
        nearby = text[max(side.place.start - 2000, 0) : side.place.end + 2000]
        found = re.search(
            r"\^(\{?\s*)?(\\(?:top|intercal|T)\b|\\(?:math|text)\w* ?(?:\{T\}|T)|T)(?(1)\s*\}?)|\\T\b", nearby
        )
        if found and found[0].count("{") == found[0].count("}"):
            return found[0].strip()
        dialect = self.survey.knowledge.dialect
        return (
            "^t"
            if dialect.t_transposes
            else "'"
            if dialect.has_matrix_primes and not dialect.has_transposes
            else "^{T}"
        )

    def relatives(self, name: str, question: Question) -> list[str]:
        """The names with the same letter that were last in use."""
        where, kin = question.scope.where, self.by_letter[names.letter(name)]
        if len(kin) > 200:
            return []
        latest = {
            other: uses[-1].statement.where
            for other in kin
            if (uses := self.survey.uses_before(other, where.position + 1))
        }
        near = [
            other for other, used in latest.items() if used.section >= where.section - 1 and other != name
        ]
        return sorted(near, key=lambda other: -latest[other].position)[:MAX_RELATIVES]

    def edits(
        self, question: Question, side: Side, tree: Node, attempts: Sequence[Attempt]
    ) -> Iterator[Edit]:
        editor = self.editor(side, question)
        candidates = Candidates(tree, editor)
        problem = attempts[0].problem
        in_use = (
            [name for name in problem.names if name not in problem.binders][:30]
            if problem
            else list(tree.names)
        )
        written = [name for part in attempts[0].sides for name in part.names if name in in_use]
        scope = question.scope

        def kin(name: str) -> list[str]:
            return self.relatives(name, question)

        def pool(name: str) -> list[str]:
            return list(dict.fromkeys(kin(name) + written + in_use))

        if "prob" in tree.kinds:
            yield from candidates.singles(
                editor.conditionings([n for n in in_use if any(scope.latest(scope.knowledge.laws, n))])
            )
        yield from candidates.singles(editor.signs, editor.scripts, editor.gaps, editor.orders)
        yield from candidates.singles(editor.renames(pool), editor.numbers, editor.drops)
        yield from candidates.repeated(editor.scripts, editor.renames(kin))
        yield from candidates.swaps(kin)
        yield from candidates.singles(editor.insertions(list(dict.fromkeys(written + in_use))[:12]))

    def values(self, question: Question, side: Side, tree: Node, mended: Mended) -> Iterator[Edit]:
        """Where the other side is fixed by the model, and this one is its value or that value's definition."""
        lens = Lens(customs=not question.strict, mended=mended)
        left, right = question.sides(lens)
        for fixed, other, own in ((left, right, question.right), (right, left, question.left)):
            if side is own or (other.bare.kind == "name" and side not in (question.left, question.right)):
                model = read(question, lens, (fixed,))
                if is_fixed_by_model(model, fixed) and not tree.kinds & {"E", "cov", "prob"}:
                    editor = self.editor(side, question)
                    yield from model_value(model, tree, editor.spell, editor.mark)

    def mends(self, question: Question, answer: Answer, side: Side, mended: Mended) -> Iterator[Mend]:
        attempts = telling_attempts(answer)
        if not attempts or side.tree is None:
            return
        tree = question.meaning(side, attempts[0].lens)
        sieves = [_Sieve(question, attempt, side) for attempt in attempts]
        small = islice(self.edits(question, side, tree, attempts), MAX_EDITS)
        survivors = (edit for edit in small if any(sieve.passes(edit) for sieve in sieves))
        for edit in chain(islice(survivors, MAX_SURVIVORS), self.values(question, side, tree, mended)):
            if mend := self.verified(question, side, edit, mended):
                yield mend

    def verified(self, question: Question, side: Side, edit: Edit, mended: Mended) -> Mend | None:
        edits = source_edits(side.formula, edit.splices()) if side not in mended else None
        written = reread(side, edits, self.survey.knowledge.dialect) if edits else None
        for tree, changes in ((written, edits), (edit.tree, None)):
            answer = inquire(question, {**mended, side: tree}) if tree else None
            if answer and (answer.holds or answer.caused_by):
                return Mend(
                    side, edit, answer, changes if answer.verdict is not results.Verdict.TESTED else None
                )
        return None
