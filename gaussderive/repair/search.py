"""The edits of a side with which a false step is proved."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice, takewhile

from gaussderive import results
from gaussderive.judge.answer import Answer
from gaussderive.judge.attempts import read
from gaussderive.judge.inquiry import inquire
from gaussderive.judge.question import Question
from gaussderive.meaning.gather import Lens, density_name
from gaussderive.meaning.knowledge import Mended, Scope
from gaussderive.meaning.shapes import Clash
from gaussderive.meaning.statements import Side
from gaussderive.meaning.survey import Survey
from gaussderive.repair.candidates import Candidates
from gaussderive.repair.edits import Edit, Editor
from gaussderive.repair.rewriting import reread, source_edits
from gaussderive.repair.sieve import Sieve, telling_attempts
from gaussderive.repair.values import MOMENTS, is_fixed_by_model, model_value
from gaussderive.syntax import names
from gaussderive.syntax.tree import Node

MAX_EDITS = 1500  # screened for one side of one step
MAX_SURVIVORS = 5
MAX_RELATIVES = 8
MAX_NAMES = 16
_MARK = re.compile(r"\^(\{\s*)?(\\(?:top|intercal|T)\b|\\(?:math|text)\w* ?(?:\{T\}|T)|T)(?(1)\s*\})|\\T\b")


@dataclass(eq=False)
class Mend:
    side: Side
    edit: Edit
    answer: Answer  # to the question, once the edit is made
    edits: list[results.Edit] | None  # None if the source cannot be edited to say this


class Searcher:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.by_letter: dict[tuple[int, str], dict[str, None]] = defaultdict(dict)
        for name, uses in survey.uses.items():
            for use in uses:
                self.by_letter[use.statement.where.section, names.letter(name)][name] = None

    def editor(self, side: Side, question: Question) -> Editor:
        position = question.scope.where.position
        return Editor(
            side.formula.text, lambda name: self.survey.spelling(name, position)[0], self.mark(side)
        )

    def mark(self, side: Side) -> str:
        """A transpose, as this author types it."""
        text, place = side.formula.source.text, side.place
        found = _MARK.search(text, place.start, place.end) or _MARK.search(
            text, max(place.start - 2000, 0), place.end + 2000
        )
        dialect = self.survey.knowledge.dialect
        if found:
            return found[0]
        return (
            "^t"
            if dialect.t_transposes
            else "'"
            if dialect.has_matrix_primes and not dialect.has_transposes
            else "^{T}"
        )

    def relatives(self, name: str, question: Question) -> list[str]:
        """The names with the same letter that have a value here, the last used first."""
        scope = question.scope
        kin = [
            other
            for back in (0, 1)
            for other in islice(self.by_letter.get((scope.where.section - back, names.letter(name)), ()), 50)
        ]
        defined = [
            other for other in kin if other != name and any(scope.latest(scope.knowledge.definitions, other))
        ]
        latest = {
            other: uses[-1].statement.where.position
            for other in defined
            if (uses := self.survey.uses_before(other, scope.where.position + 1))
        }
        return sorted(latest, key=lambda other: -latest[other])[:MAX_RELATIVES]

    def edits(self, question: Question, side: Side, sieves: Sequence[Sieve]) -> Iterator[Edit]:
        attempt, scope = sieves[0].attempt, question.scope
        gap = min((sieve.gap for sieve in sieves), key=lambda found: len(found.extra) + len(found.missing))
        if attempt.problem is None or len(gap.extra) > 2 or (sieves[0].at is None and gap.size):
            return
        editor, tree = self.editor(side, question), question.meaning(side, attempt.lens)
        candidates = Candidates(tree, editor)
        if isinstance(attempt.failure, Clash) and all(sieve.screen is None for sieve in sieves):
            parts = [node for node, _ in attempt.failure.parts]
            if not candidates.focus(parts) and attempt.failure.verb != "equate":
                return  # the clash is in another side
        written = [name for root in attempt.problem.roots for name in root.names]
        in_use = [
            n for n in dict.fromkeys([*written, *attempt.problem.names]) if n not in attempt.problem.binders
        ]
        if gap.missing:
            in_use = [name for name in in_use if name in gap.missing or name in attempt.problem.definitions]
        in_use = in_use[:MAX_NAMES]

        @cache
        def kin(name: str) -> list[str]:
            if gap.extra and name not in gap.extra:
                return []
            same = [other for other in in_use if names.letter(other) == names.letter(name)]
            return list(dict.fromkeys(same + self.relatives(name, question)))

        def pool(name: str) -> list[str]:
            return list(dict.fromkeys(kin(name) + in_use)) if not gap.extra or name in gap.extra else []

        if gap.size == 0 and "prob" in tree.kinds:
            random = [name for name in in_use if any(scope.latest(scope.knowledge.laws, name))]
            conditioned = candidates.singles(editor.conditionings(random))
            yield from sorted(conditioned, key=lambda edit: -_stated_densities(edit.tree, scope))
        if gap.size == 0:
            yield from candidates.singles(
                editor.signs, editor.scripts, editor.gaps, editor.orders, editor.centrings
            )
        if sieves[0].at is None:
            yield from candidates.singles(editor.numbers)
            return
        if len(gap.missing) > 1 and len(gap.extra) < 2:  # only a defined name can bring them all in
            yield from candidates.singles(
                editor.renames(lambda name: [n for n in kin(name) if n not in gap.missing])
            )
        if gap.size < 2:
            yield from candidates.singles(editor.renames(pool), editor.drops)
            yield from (e for e in candidates.singles(editor.scripts) if gap.extra and e.kind == "script")
        if gap.size == 0:
            yield from candidates.singles(editor.numbers)
            yield from candidates.repeated(editor.scripts, editor.renames(kin))
        yield from candidates.swaps(kin, transposes=gap.size == 0)
        if not gap.extra and gap.size < 2:
            yield from candidates.singles(editor.insertions(in_use))

    def values(self, question: Question, side: Side, mended: Mended) -> Iterator[Edit]:
        """Where the other side is fixed by the model, and this one is its value or that value's definition."""
        lens = Lens(customs=not question.strict, mended=mended)
        (left, right), tree = question.sides(lens), question.meaning(side, lens)
        for fixed, other, own in ((left, right, question.right), (right, left, question.left)):
            is_definition = other.bare.kind == "name" and side not in (question.left, question.right)
            if (
                (
                    (side is own and other.bare.kind != "name")
                    or is_definition
                    or side is question.right is own
                )
                and fixed.bare.kind in MOMENTS
                and not tree.kinds & MOMENTS
            ):
                model = read(question, lens, (fixed,))
                if is_fixed_by_model(model, fixed):
                    editor = self.editor(side, question)
                    yield from model_value(model, tree, editor.spell, editor.mark)

    def mends(self, question: Question, answer: Answer, side: Side, mended: Mended) -> Iterator[Mend]:
        sieves = [Sieve(question, attempt, side) for attempt in telling_attempts(answer, question.strict)]
        if not sieves or side.tree is None or side.spoken:
            return
        edits = islice(self.edits(question, side, sieves), MAX_EDITS)
        small = takewhile(lambda _: not all(sieve.is_spent for sieve in sieves), edits)
        survivors = (edit for edit in small if any(sieve.passes(edit.tree) for sieve in sieves))
        for edit in chain(islice(survivors, MAX_SURVIVORS), self.values(question, side, mended)):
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


def _stated_densities(tree: Node, scope: Scope) -> int:
    densities = (density_name(node) for node in tree.nodes if node.kind == "prob")
    return sum(any(scope.latest(scope.knowledge.definitions, name)) for name in densities)
