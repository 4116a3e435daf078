"""Every plausible reading of a question, from the one that assumes least."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from gaussderive.algebra.claims import Outcome, Relation
from gaussderive.judge.attempts import Attempt, Decider, inside, read
from gaussderive.judge.question import LAYOUTS, Question
from gaussderive.meaning.entries import whole_of
from gaussderive.meaning.gather import MAX_PREMISES, PROBABILISTIC, Lens
from gaussderive.meaning.knowledge import Mended
from gaussderive.meaning.shapes import Clash
from gaussderive.results import Place, Verdict
from gaussderive.syntax import names
from gaussderive.syntax.tree import Unreadable

_BINDING = PROBABILISTIC | {"gradient", "integral", "bigsum", "bigprod"}


@dataclass(eq=False)
class Answer:
    verdict: Verdict
    message: str = ""
    proof: Attempt | None = None  # the reading in which it holds, if any
    caused_by: Place | None = None
    attempts: list[Attempt] = field(default_factory=list)  # those in which it does not
    is_suspect: bool = False  # it is taken as given, but may have been meant as a claim

    @property
    def holds(self) -> bool:
        return self.verdict in (Verdict.PROVED, Verdict.TESTED)

    @property
    def refutations(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.outcome is Outcome.REFUTED]

    @property
    def clash(self) -> Clash | None:
        failure = self.attempts[0].failure if self.attempts else None
        return failure if isinstance(failure, Clash) else None

    @property
    def is_false(self) -> bool:
        """Whether it fails as written, with no reading that excuses it."""
        return self.proof is None and bool(self.refutations or self.clash)


def inquire(question: Question, mended: Mended | None = None) -> Answer:
    return _Inquiry(question, Lens(layout=question.layouts[0], mended=mended or {})).answer()


class _Inquiry:
    def __init__(self, question: Question, lens: Lens) -> None:
        self.question, self.decider = question, Decider()
        self.attempts: list[Attempt] = []
        self.first = self.attempt(lens)
        self.richest = self.first

    def attempt(self, lens: Lens, base: Attempt | None = None) -> Attempt:
        found = self.decider.decided(self.question, base or read(self.question, lens))
        if not found.holds:
            self.attempts.append(found)
        return found

    def answer(self) -> Answer:
        tested = None
        for attempt in self.proofs():
            if attempt.outcome is Outcome.PROVED:
                return Answer(Verdict.PROVED, proof=attempt)
            tested = tested or (attempt if attempt.holds else None)
            if tested and attempt.lens.customs:
                break
        if tested and tested.decision:
            return Answer(Verdict.TESTED, f"exact trials agree, but {tested.decision.reason}", tested)
        for attempt, excuse in self.excuses():
            if attempt.holds:
                return Answer(Verdict.OPEN, excuse, attempt, attempt.doubt, self.attempts)
        return self.failure()

    def proofs(self) -> Iterator[Attempt]:
        """The readings in which a step counts as proved."""
        yield self.first
        if not self.first.sides:
            return
        yield from self.with_more_knowledge()
        for lens in self.other_readings(self.richest.lens):
            yield self.attempt(lens)
        if (inner := inside(*self.first.sides)) and self.first.comparison[0] is Relation.EQUAL:
            # Within a derivative, equality must hold nearby too, which a premise does not give.
            lens = replace(self.richest.lens, premises=0)
            yield self.attempt(lens, read(self.question, lens, inner))

    def enriched(self, lens: Lens, base: Attempt | None = None) -> Attempt:
        attempt = self.attempt(lens, base)
        if attempt.outcome is Outcome.REFUTED or self.richest.outcome is not Outcome.REFUTED:
            self.richest = attempt
        return attempt

    def with_more_knowledge(self) -> Iterator[Attempt]:
        question, first = self.question, self.first
        if not question.strict:
            is_reusable = first.reading and not first.reading.randomness.could_be_independent
            lens = replace(first.lens, customs=True)
            yield self.enriched(lens, replace(first, lens=lens) if is_reusable or first.failure else None)
        if question.late:
            yield self.enriched(replace(self.richest.lens, late=question.late))
        yield from self.with_fewer_random()
        if self.richest.problem and self.richest.problem.folded:
            yield self.enriched(replace(self.richest.lens, reach=1))
            yield from self.with_fewer_random()
        if self.has_premises(self.richest, doubts=False):
            lens = self.richest.lens
            yield (attempt := self.enriched(replace(lens, premises=MAX_PREMISES)))
            if (
                attempt.outcome is not Outcome.REFUTED
                and attempt.problem
                and len(attempt.problem.premises) > 1
            ):
                yield self.enriched(replace(lens, premises=1))

    def with_fewer_random(self) -> Iterator[Attempt]:
        problem = self.richest.problem
        if problem and any(root.kinds & {"E", "cov"} for root in problem.expressions):
            yield self.attempt(replace(self.richest.lens, few_random=True))

    def has_premises(self, attempt: Attempt, doubts: bool) -> bool:
        scope = self.question.scope
        return any(
            scope.holds(premise, (), doubts)
            for name in (attempt.problem.names if attempt.problem else ())
            for premise, _ in scope.latest(scope.knowledge.premises, name, doubts)
        )

    def other_readings(self, lens: Lens) -> Iterator[Lens]:
        first, question = self.first, self.question
        kinds = first.sides[0].kinds | first.sides[1].kinds
        has_definitions = bool(first.problem is None or first.problem.used)
        if "prob" in kinds and has_definitions:
            yield replace(lens, any_density=True)
        if "gradient" in kinds:
            yield from (replace(lens, layout=layout) for layout in question.layouts[1:])
        if first.outcome is not Outcome.REFUTED and not question.strict:
            if isinstance(first.failure, Clash):
                yield replace(lens, local=True)
                yield replace(lens, local=True, unguided=True)
            if isinstance(first.failure, Clash) and self.is_ambiguous():
                yield replace(lens, wide=True)
        is_plain = (
            not kinds & (_BINDING - {"bigsum", "bigprod"})
            and question.comparisons(*first.sides)[0][0] is Relation.EQUAL
        )
        if (
            first.outcome is not Outcome.REFUTED
            and has_definitions
            and is_plain
            and not (question.strict and first.failure)
        ):
            yield replace(
                first.lens,
                unfold=False,
                customs=lens.customs,
                local=not question.strict and not self.is_near_clash(),
            )
        if wholes := self.wholes():
            yield replace(lens, entries=wholes)
            if any(map(names.is_capital, wholes)):
                yield replace(lens, entries=wholes, by_columns=True)
        reading = self.richest.reading
        if reading and reading.shapes.inferred and kinds & {"normal", "tr", "det", "bars", "prob", "KL", "E"}:
            if not question.strict and reading.builder.unexplained_size():
                yield replace(lens, size_letters=True)

    def wholes(self) -> frozenset[str]:
        """The arrays that occur beside what could be their entries."""
        mentioned = self.first.problem.names if self.first.problem and not self.question.strict else {}
        indices = self.question.scope.knowledge.dialect.indices
        return frozenset(found[0] for name in mentioned if (found := whole_of(name, mentioned, indices)))

    def is_near_clash(self) -> bool:
        return any(attempt.lens.local and isinstance(attempt.failure, Clash) for attempt in self.attempts)

    def is_ambiguous(self) -> bool:
        try:
            wide = self.question.sides(replace(self.first.lens, wide=True))
        except Unreadable:
            return False
        return [side.key for side in wide] != [side.key for side in self.first.sides]

    def excuses(self) -> Iterator[tuple[Attempt, str]]:
        """The readings that keep a step from being called wrong, and do not prove it."""
        question, lens = self.question, self.richest.lens
        if not self.first.sides:
            return
        kinds = self.first.sides[0].kinds | self.first.sides[1].kinds
        if self.has_doubts():
            doubting = replace(lens, doubts=True, premises=0)
            yield self.attempt(doubting), "follows only from an earlier step that is not proved"
        if self.has_premises(self.richest, doubts=True):
            doubting = replace(lens, doubts=True, premises=1)
            yield self.attempt(doubting), "follows only from an earlier equation that is not proved"
        if question.strict:
            return
        if self.first.reading and self.is_ambiguous():
            yield self.attempt(replace(lens, wide=True)), "holds if the operators reach further: add brackets"
        if "gradient" in kinds:
            for layout in (layout for layout in LAYOUTS if layout not in question.layouts):
                yield (
                    self.attempt(replace(lens, layout=layout)),
                    "holds in another layout than the document's",
                )
        head = question.head.readings.get(False)
        has_constant = any(
            question.is_constant(n) for side in self.first.sides for n in side.nodes if n.kind == "name"
        )
        is_logarithm = (
            head is not None and "log" in head.kinds and bool(head.kinds & {"prob", "call", "normal"})
        )
        if (
            (is_logarithm or has_constant)
            and self.richest.comparison[0] is Relation.EQUAL
            and self.richest.reading
        ):
            loose = [
                (Relation.UP_TO_CONSTANT, names) for names in question.variables(self.first.sides[0])[:1]
            ]
            attempt = self.decider.decided(question, self.richest, loose)
            if has_constant or _drops_terms(self.richest):
                yield attempt, r"holds only up to a constant: add $+ \text{const}$"

    def has_doubts(self) -> bool:
        scope, problem = self.question.scope, self.richest.problem
        calls = [node.text for side in self.first.sides for node in side.nodes if node.kind == "call"]
        return "prob" in self.first.sides[0].kinds or any(
            definition.doubt
            for name in (*(problem.names if problem else ()), *calls)
            for definition, _ in scope.latest(scope.knowledge.definitions, name, doubts=True)
        )

    def failure(self) -> Answer:
        answer = Answer(Verdict.OPEN, attempts=self.attempts)
        outcomes = {attempt.outcome: attempt.decision for attempt in reversed(self.attempts)}
        if answer.is_false:
            answer.message = "does not follow from what was read"
        elif Outcome.NO_WITNESS in outcomes:
            answer.message = "no values were found at which every premise holds and every inverse exists"
        else:
            gave_up = outcomes.get(Outcome.GAVE_UP)
            answer.verdict, answer.message = (
                Verdict.SKIPPED,
                gave_up.reason if gave_up else str(self.first.failure),
            )
        return answer


def _drops_terms(attempt: Attempt) -> bool:
    """Whether the right side leaves out a normalising constant, rather than getting one wrong."""
    left, right = attempt.problem.roots if attempt.problem else attempt.sides
    return "pi" not in right.kinds and bool(left.kinds & {"pi", "prob", "normal"})
