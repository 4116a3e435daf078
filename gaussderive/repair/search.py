"""The edits of a side with which a false step is proved."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice, starmap

from gaussderive import results
from gaussderive.algebra.claims import Outcome
from gaussderive.judge.answer import Answer
from gaussderive.judge.attempts import read
from gaussderive.judge.inquiry import inquire
from gaussderive.judge.question import Question
from gaussderive.meaning.fitting import Clash
from gaussderive.meaning.gather import Problem
from gaussderive.meaning.lens import Lens
from gaussderive.meaning.letters import density_name
from gaussderive.meaning.records import Mended
from gaussderive.meaning.scope import Scope
from gaussderive.meaning.statements import Side
from gaussderive.meaning.survey import Survey
from gaussderive.repair.candidates import Candidates
from gaussderive.repair.edits import Edit, Editor, Splice
from gaussderive.repair.improvements import plain_improvements
from gaussderive.repair.rewriting import reread, source_edits
from gaussderive.repair.sieve import Sieve, solving_attempts, telling_attempts
from gaussderive.repair.values import MOMENTS, is_fixed_by_model, model_value
from gaussderive.syntax import names
from gaussderive.syntax.tree import Node

MAX_EDITS = 600  # screened for one side of one step, in its plainest reading
MAX_FURTHER_EDITS = 200  # in each other reading
MAX_INSERTIONS = 200
MAX_SURVIVORS = 5
MAX_RELATIVES = 8
MAX_NAMES = 16
MIN_NODES_FOR_TWO = 14
MAX_INSERTED = 8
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
        late = [
            d.name for d in question.late if names.letter(d.name) == names.letter(name) and d.name != name
        ]
        return (late + sorted(latest, key=lambda other: -latest[other]))[:MAX_RELATIVES]

    def edits(self, question: Question, sieve: Sieve) -> Iterator[Edit]:
        attempt, gap, scope = sieve.attempt, sieve.gap, question.scope
        if attempt.problem is None or gap is None or (sieve.at is None and gap.size):
            return
        editor, tree = self.editor(sieve.side, question), question.meaning(sieve.side, attempt.lens)
        candidates, problem = Candidates(tree, editor), attempt.problem
        if isinstance(attempt.failure, Clash):
            parts = [node for node, _ in attempt.failure.parts]
            if not problem.premises and not candidates.focus(parts) and attempt.failure.verb != "equate":
                return  # the clash is in another side
        written = [name for root in problem.roots for name in root.names]
        in_use = [name for name in dict.fromkeys([*written, *problem.names]) if name not in problem.binders]

        @cache
        def behind(name: str) -> set[str]:
            return {*problem.beneath(tree.over("name", text=name))}

        # The name that goes must take the extra symbols with it, and the name that comes must bring the rest.
        bringing = [name for name in in_use if gap.missing <= behind(name)][:MAX_NAMES]

        @cache
        def kin(name: str) -> list[str]:
            if not gap.extra <= behind(name):
                return []
            same = [other for other in bringing if names.letter(other) == names.letter(name)]
            unused = self.relatives(name, question) if gap.missing or attempt.failure or question.late else []
            return same + [other for other in unused if other not in problem.names]

        def pool(name: str) -> list[str]:
            return list(dict.fromkeys(kin(name) + bringing)) if gap.extra <= behind(name) else []

        def accented(name: str) -> list[str]:
            return [
                other
                for other in in_use + self.relatives(name, question)
                if names.letter(other) == names.letter(name)
            ]

        if "prob" in tree.kinds:
            random = [name for name in in_use if any(scope.latest(scope.knowledge.laws, name))]
            conditioned = candidates.singles(editor.conditionings(random))
            yield from sorted(conditioned, key=lambda edit: -_stated_densities(edit.tree, scope))
        # A slip of form may stop a symbol from cancelling, but cannot bring one in.
        if not gap.size:
            yield from candidates.singles(
                editor.signs, editor.scripts, editor.gaps, editor.orders, editor.centrings
            )
        elif len(gap.extra) == 1 and not gap.missing:
            yield from (
                edit
                for edit in candidates.singles(editor.scripts)
                if edit.kind == "script" and gap.extra.isdisjoint(edit.tree.names)
            )
        if sieve.at is None:
            yield from candidates.singles(editor.numbers)
            return
        yield from candidates.singles(editor.renames(pool))
        if not gap.missing:
            yield from (
                edit
                for edit in candidates.singles(editor.drops)
                if not gap.extra or gap.extra <= behind(edit.old)
            )
        if not gap.size:
            yield from candidates.singles(editor.numbers, editor.brackets)
            yield from candidates.repeated(editor.scripts)
        yield from candidates.repeated(editor.renames(kin))
        if gap.size <= 2:
            yield from candidates.swaps(accented if gap.size else lambda _: [], transposes=not gap.size)
        if not gap.extra and (gap.missing or sieve.at == 1):
            # A lost factor is likeliest to be one that the other side has more often.
            here, there = (_occurrences(problem, problem.roots[at]) for at in (sieve.at, 1 - sieve.at))
            lost = sorted(bringing, key=lambda name: here[name] - there[name])[:MAX_INSERTED]
            scripted = [(name, script) for script in ("", "^{-1}") for name in lost]
            scripted += [(name, "^T" if names.is_capital(name) else "^2") for name in lost]
            if attempt.failure:  # only these change a shape
                scripted = [
                    (name, script) for name in filter(names.is_capital, lost) for script in ("", "^T")
                ]
                scripted += [(name, "") for name in lost if not names.is_capital(name)]
            insertions = starmap(editor.insertions, scripted)
            is_dear = bool(tree.kinds & MOMENTS) and not gap.missing
            yield from islice(candidates.singles(*insertions), MAX_INSERTIONS // (4 if is_dear else 1))

    def values(self, question: Question, side: Side, mended: Mended) -> Iterator[Edit]:
        """Where the other side is fixed by the model, and this one is its value or defines it."""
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

    def screened(self, question: Question, sieve: Sieve, limit: int) -> Iterator[Edit]:
        for edit in islice(self.edits(question, sieve), limit):
            if sieve.is_spent:
                return
            if sieve.passes(edit.tree):
                yield edit

    def mends(self, question: Question, answer: Answer, side: Side, mended: Mended) -> Iterator[Mend]:
        if side.tree is None or side.spoken:
            return
        small = islice(self.survivors(question, answer, side), MAX_SURVIVORS)
        for edit in chain(
            small, self.values(question, side, mended), self.pairs(question, answer, side, mended)
        ):
            if mend := self.verified(question, side, edit, mended):
                yield mend

    def survivors(self, question: Question, answer: Answer, side: Side) -> Iterator[Edit]:
        attempts = telling_attempts(answer, question.strict) + solving_attempts(question, answer)
        for at, attempt in enumerate(attempts):
            limit = MAX_FURTHER_EDITS if at else MAX_EDITS
            yield from self.screened(question, Sieve(question, attempt, side), limit)

    def pairs(self, question: Question, answer: Answer, side: Side, mended: Mended) -> Iterator[Edit]:
        """Two slips in one side, where the first shows by itself: in a stray name, or in the shapes."""
        if side is not question.right or len(question.meaning(side, Lens()).nodes) < MIN_NODES_FOR_TWO:
            return
        for first in islice(plain_improvements(question, answer.attempts[0], self.editor(side, question)), 2):
            rest = inquire(question, {**mended, side: first.tree})
            for second in islice(self.survivors(question, rest, side), 1) if rest.is_false else ():
                yield Edit(
                    second.tree, "pair", f"{first.message}, and {second.message}", _both(first, second)
                )

    def verified(self, question: Question, side: Side, edit: Edit, mended: Mended) -> Mend | None:
        edits = source_edits(side.formula, edit.splices()) if side not in mended else None
        written = reread(side, edits, self.survey.knowledge.dialect) if edits else None
        for tree, changes in ((written, edits), (edit.tree, None)):
            answer = inquire(question, {**mended, side: tree}) if tree else None
            if answer and answer.proof and (answer.holds or answer.caused_by or answer.proof.lens.centred):
                is_proved = answer.proof.outcome is Outcome.PROVED and not answer.proof.lens.centred
                return Mend(side, edit, answer, changes if is_proved else None)
        return None


def _occurrences(problem: Problem, side: Node) -> Counter[str]:
    """How often each name is written in a side and in the definitions behind it."""
    bodies = (problem.definitions[name] for name in problem.beneath(side) if name in problem.definitions)
    return Counter(node.text for tree in (side, *bodies) for node in tree.nodes)


def _both(first: Edit, second: Edit) -> Callable[[], list[Splice]]:
    return lambda: [*first.splices(), *second.splices()]


def _stated_densities(tree: Node, scope: Scope) -> int:
    densities = (density_name(node) for node in tree.nodes if node.kind == "prob")
    return sum(any(scope.latest(scope.knowledge.definitions, name)) for name in densities)
