"""Every plausible reading of a question, from the one that assumes least."""

from collections.abc import Iterator
from dataclasses import replace

from gaussderive.algebra.claims import Outcome, Relation
from gaussderive.judge.answer import Answer
from gaussderive.judge.attempts import Attempt, Decider, inside, read
from gaussderive.judge.question import LAYOUTS, Question
from gaussderive.meaning.entries import whole_of
from gaussderive.meaning.fitting import Clash
from gaussderive.meaning.gather import MAX_PREMISES, PROBABILISTIC
from gaussderive.meaning.lens import Lens
from gaussderive.meaning.letters import bound_by
from gaussderive.meaning.records import Mended
from gaussderive.results import Verdict
from gaussderive.syntax import names
from gaussderive.syntax.tree import Unreadable

_BINDING = PROBABILISTIC | {"gradient", "integral", "bigsum", "bigprod"}
_SIZED = frozenset({"normal", "tr", "det", "bars", "prob", "KL", "E"})


def inquire(question: Question, mended: Mended | None = None) -> Answer:
    return _Inquiry(question, Lens(layout=question.layouts[0], mended=mended or {})).answer()


class _Inquiry:
    def __init__(self, question: Question, lens: Lens) -> None:
        self.question, self.decider = question, Decider()
        self.failed: list[Attempt] = []
        self.first = self.attempt(lens)
        self.kinds = frozenset[str]().union(*(side.kinds for side in self.first.sides))
        if self.first.sides and not self.first.is_decided:
            relaxed = (self.attempt(lens) for lens in self.relaxations())
            # With less knowledge a step may be proved. It is not refuted, unless the knowledge did not fit.
            is_misfit = self.first.outcome is not Outcome.GAVE_UP
            self.first = next((a for a in relaxed if a.holds or (a.is_decided and is_misfit)), self.first)
        self.richest = self.first
        if not self.first.lens.late and self.is_moved_by_late_name():
            self.failed.clear()
            self.richest = self.first = self.attempt(replace(self.first.lens, late=question.late))

    def attempt(self, lens: Lens, reading: Attempt | None = None) -> Attempt:
        found = self.decider.decided(self.question, reading or read(self.question, lens))
        if not found.holds:
            self.failed.append(found)
        return found

    def answer(self) -> Answer:
        tested = None
        for attempt in self.proofs():
            if attempt.outcome is Outcome.PROVED:
                return Answer(Verdict.PROVED, proof=attempt)
            tested = tested or (attempt if attempt.holds else None)
            if tested and attempt.lens.customs:
                break
        if tested and (proof := self.without_definitions()):
            return Answer(Verdict.PROVED, proof=proof)
        if tested and tested.decision:
            return Answer(Verdict.TESTED, f"exact trials agree, but {tested.decision.reason}", tested)
        for attempt, excuse in self.excuses() if self.first.sides else ():
            if attempt.holds:
                return Answer(Verdict.OPEN, excuse, attempt, attempt.doubt, self.failures())
        return self.failure()

    def failures(self) -> list[Attempt]:
        return list(dict.fromkeys([self.first, *self.failed]))

    @property
    def is_plain(self) -> bool:
        """Whether it is mere algebra, in which a defined name may be taken for any letter."""
        is_exact = self.question.comparisons(*self.first.sides)[0][0] is Relation.EQUAL
        return is_exact and not self.kinds & _BINDING

    def relaxations(self) -> Iterator[Lens]:
        """Where shapes clash, the readings that leave out what may be stale, guessed or misread."""
        first, question = self.first, self.question
        lens, clash = first.lens, first.failure if isinstance(first.failure, Clash) else None
        if "gradient" in self.kinds and clash:
            yield from (replace(lens, layout=layout) for layout in question.layouts[1:])
        if question.late and not first.decision:
            yield replace(lens, late=question.late)
        if question.strict:
            return
        if clash and self.is_ambiguous():
            yield replace(lens, wide=True)
        if clash and not first.is_own_clash:
            yield replace(lens, unguided=True)
        if clash or (first.decision and self.is_plain):
            yield replace(lens, local=True)
        if clash and first.is_firm_clash:
            return
        if clash:
            yield replace(lens, local=True, unguided=True)
        if self.is_plain and (first.problem is None or first.problem.used):
            yield replace(lens, local=True, unfold=False)

    def without_definitions(self) -> Attempt | None:
        """The more general claim may be within the prover's reach where the particular one is not."""
        if not (self.first.problem and self.first.problem.used and self.is_plain):
            return None
        attempt = self.attempt(replace(self.first.lens, unfold=False, customs=not self.question.strict))
        return attempt if attempt.outcome is Outcome.PROVED else None

    def proofs(self) -> Iterator[Attempt]:
        """The readings in which a step counts as proved."""
        yield self.first
        if not self.first.sides:
            return
        if self.first.outcome is Outcome.GAVE_UP and (proof := self.without_definitions()):
            yield proof
        if self.first.reading:
            yield from self.with_more_knowledge()
            yield from map(self.attempt, self.other_readings(self.richest.lens))
        if (inner := inside(*self.first.sides)) and self.first.comparison[0] is Relation.EQUAL:
            # Within a derivative, equality must hold nearby too, which a premise does not give.
            lens = replace(self.richest.lens, premises=0, customs=not self.question.strict)
            if not isinstance(self.first.failure, Clash) or not self.first.is_firm_clash:
                yield self.attempt(lens, read(self.question, lens, inner))

    def enriched(self, lens: Lens, reading: Attempt | None = None) -> Attempt:
        attempt = self.attempt(lens, reading)
        if attempt.outcome is Outcome.REFUTED or (
            attempt.reading and self.richest.outcome is not Outcome.REFUTED
        ):
            self.richest = attempt
        return attempt

    def with_more_knowledge(self) -> Iterator[Attempt]:
        question, first = self.question, self.first
        if not question.strict and first.reading:
            lens = replace(first.lens, customs=True)
            is_same = not first.reading.randomness.has_unknowns
            yield self.enriched(lens, replace(first, lens=lens) if is_same else None)
        if self.mentions_late_name() and not first.lens.late:
            yield self.enriched(replace(self.richest.lens, late=question.late))
        problem = self.richest.problem
        if not question.strict and problem and problem.is_probabilistic and problem.named_moments():
            yield self.enriched(replace(self.richest.lens, moment_names=True))
        yield from self.with_fewer_random()
        if self.richest.problem and self.richest.problem.folded:
            yield self.enriched(replace(self.richest.lens, reach=1))
            yield from self.with_fewer_random()
        if self.richest.problem and self.richest.problem.relevant_premises(doubts=False):
            lens = self.richest.lens
            yield (attempt := self.enriched(replace(lens, premises=MAX_PREMISES)))
            if attempt.outcome is not Outcome.REFUTED and attempt.problem and attempt.problem.premises[1:]:
                yield self.enriched(replace(lens, premises=1))

    def mentions_late_name(self) -> bool:
        problem = self.richest.problem
        calls = {node.text for side in self.first.sides for node in side.nodes if node.kind == "call"}
        return problem is not None and any(
            d.name in problem.names or d.name in calls for d in self.question.late
        )

    def is_moved_by_late_name(self) -> bool:
        """Whether a "where" clause makes a name vary with what is summed, differentiated or random."""
        problem = self.first.problem
        if problem is None or not self.question.late:
            return False
        nodes = [node for tree in problem.expressions for node in tree.nodes]
        moving = {name for node in nodes for name in bound_by(node)} | set(self.first.comparison[1])
        moving |= {name for node in nodes if node.kind in ("E", "cov") for name in node.names}
        named = [late for late in self.question.late if late.name in problem.names]
        if not (moving and named):
            return False
        informed = read(self.question, replace(self.first.lens, late=self.question.late)).problem
        if informed is None:
            return True
        behind = informed.beneath(*(late.written for late in named))
        return any(name in moving or any(i.letter in moving for i in names.indices(name)) for name in behind)

    def with_fewer_random(self) -> Iterator[Attempt]:
        if self.richest.reading and self.richest.reading.randomness.is_guessed:
            yield self.attempt(replace(self.richest.lens, few_random=True))

    def other_readings(self, lens: Lens) -> Iterator[Lens]:
        question, reading = self.question, self.richest.reading
        if reading is None:
            return
        problem = reading.problem
        if "prob" in self.kinds and problem.used:
            yield replace(lens, any_density=True)
        if "gradient" in self.kinds:
            yield from (replace(lens, layout=layout) for layout in question.layouts if layout != lens.layout)
        if question.strict:
            return
        indices = question.scope.knowledge.dialect.indices
        if wholes := frozenset(
            found[0] for name in problem.names if (found := whole_of(name, problem.names, indices))
        ):
            yield replace(lens, entries=wholes)
            if any(map(names.is_capital, wholes)):
                yield replace(lens, entries=wholes, by_columns=True)
        if reading.shapes.inferred and self.kinds & _SIZED and reading.builder.unexplained_size():
            yield replace(lens, size_letters=True)

    def is_ambiguous(self) -> bool:
        try:
            wide = self.question.sides(replace(self.first.lens, wide=True))
        except Unreadable:
            return False
        return [side.key for side in wide] != [side.key for side in self.first.sides]

    def excuses(self) -> Iterator[tuple[Attempt, str]]:
        """The readings that keep a step from being called wrong, and do not prove it."""
        question, lens, problem = self.question, self.richest.lens, self.richest.problem
        if problem and problem.has_doubted_definition():
            yield (
                self.attempt(replace(lens, doubts=True, premises=0)),
                "follows only from a step that is not proved",
            )
        if (
            problem
            and question.left is question.head
            and any(premise.doubt for premise in problem.relevant_premises(doubts=True)[-1:])
        ):
            yield (
                self.attempt(replace(lens, doubts=True, premises=1)),
                "follows only from a step that is not proved",
            )
        if self.richest.reading and self.richest.comparison[1]:
            loosest = question.comparisons(*self.richest.sides, any_variable=True)
            yield self.decider.decided(question, self.richest, loosest), "holds only as a likelihood"
        if question.strict:
            return
        if (
            self.richest.reading
            and self.richest.reading.randomness.has_unknowns
            and self.kinds & {"E", "cov"}
            and not self.keeps_a_mean()
        ):
            for unfold in (False, True):
                excuse = "holds if the random terms are independent with zero mean: say so"
                yield self.attempt(replace(lens, centred=True, unfold=unfold, premises=0)), excuse
        if "gradient" in self.kinds and problem and problem.definitions:
            yield self.attempt(replace(lens, unfold=False)), "holds if the defined names are held fixed"
        if self.first.reading and not lens.wide and self.is_ambiguous():
            yield self.attempt(replace(lens, wide=True)), "holds if the operators reach further: add brackets"
        for layout in (
            other for other in LAYOUTS if other not in question.layouts and "gradient" in self.kinds
        ):
            yield self.attempt(replace(lens, layout=layout)), "holds in another layout than the document's"
        if self.richest.reading and self.richest.comparison[0] is Relation.EQUAL and self.may_drop_constant():
            loose = [
                (Relation.UP_TO_CONSTANT, found) for found in question.variables(self.first.sides[0])[:1]
            ]
            yield (
                self.decider.decided(question, self.richest, loose),
                r"holds up to a constant: add $+ \text{const}$",
            )

    def keeps_a_mean(self) -> bool:
        """Who writes `E[x]` in a result, where the step began with none, does not take it to be zero."""
        left, right = (
            {node.key for node in side.nodes if node.kind == "E" and node.args[0].kind == "name"}
            for side in self.first.sides
        )
        return bool(right - left) and self.first.sides[0].bare.key in left

    def may_drop_constant(self) -> bool:
        """Whether a "+ C" changes from line to line, or a log density leaves out its normalising constant."""
        question = self.question
        if any(question.is_constant(n) for side in self.first.sides for n in side.nodes if n.kind == "name"):
            return True
        head = question.head.readings.get(False)
        left, right = self.richest.problem.roots if self.richest.problem else self.first.sides
        is_log_density = (
            head is not None and "log" in head.kinds and bool(head.kinds & {"prob", "call", "normal"})
        )
        return is_log_density and "pi" not in right.kinds and bool(left.kinds & {"pi", "prob", "normal"})

    def failure(self) -> Answer:
        answer = Answer(Verdict.OPEN, attempts=self.failures())
        decision = self.first.decision
        if answer.is_false:
            answer.message = "does not follow from what was read"
        elif decision and decision.outcome is Outcome.NO_WITNESS:
            answer.message = decision.reason
        else:
            answer.verdict, answer.message = (
                Verdict.SKIPPED,
                decision.reason if decision else str(self.first.failure),
            )
        return answer
