"""The walk through a document that gives each sign its first verdict. Accusing is left to `repair`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from gaussderive.algebra.claims import Outcome
from gaussderive.judge import ledger
from gaussderive.judge.answer import Answer
from gaussderive.judge.attempts import Decider, read
from gaussderive.judge.definitions import checked_definition
from gaussderive.judge.heads import head_of
from gaussderive.judge.inquiry import inquire
from gaussderive.judge.ledger import Link
from gaussderive.judge.question import LAYOUTS, Question
from gaussderive.judge.roles import settle
from gaussderive.judge.situation import Situation
from gaussderive.meaning.records import Definition
from gaussderive.meaning.resolve import expression
from gaussderive.meaning.scope import Scope
from gaussderive.meaning.statements import Side, Statement
from gaussderive.meaning.survey import LOOKAHEAD, Survey
from gaussderive.results import Place, Verdict
from gaussderive.syntax.tree import Node, Unreadable
from gaussderive.syntax.vocabulary import CLAIMS


@dataclass(eq=False)
class Judgement:
    link: Link
    question: Question
    answer: Answer
    before: "Judgement | None"  # the link before it in its chain


class _Form(NamedTuple):
    """The last thing that an expression was said to equal."""

    side: Side
    doubt: Place | None
    section: int


def judge(survey: Survey, strict: bool) -> list[Judgement]:
    walk = _Walk(survey, strict)
    return [judgement for at in range(len(survey.statements)) for judgement in walk.statement(at)]


class _Walk:
    def __init__(self, survey: Survey, strict: bool) -> None:
        self.survey, self.strict, self.knowledge = survey, strict, survey.knowledge
        self.layouts = {"denominator": LAYOUTS[:2], "numerator": LAYOUTS[2:]}.get(
            survey.layout or "", LAYOUTS
        )
        self.forms: dict[str, _Form] = {}
        self.ending: dict[Side, Judgement] = {}  # by its right side
        self.entered_early: set[Statement] = set()

    def meaning(self, side: Side) -> Node | None:
        try:
            return expression(side, self.knowledge.dialect)
        except Unreadable:
            return None

    def statement(self, at: int) -> Iterator[Judgement]:
        statement = self.survey.statements[at]
        last = None
        for index, sign in enumerate(statement.signs):
            if sign.text in CLAIMS:
                last = self.link(Link(statement, index), at)
                self.ending[last.link.right] = last
                yield last
        if last:
            self.remember(last)

    def link(self, link: Link, at: int) -> Judgement:
        scope = Scope(self.knowledge, link.where)
        before = self.ending.get(link.left) if not link.statement.spoken else None
        head = before.question.head if before else link.left
        form, late = self.form_of(link), tuple(self.late_definitions(link, at, scope))
        earlier = form.side if form else None
        left = self.meaning(link.left)
        is_spelled_out = link.sign == r"\sim" and (left is None or "dots" in left.kinds)  # x = (x_1, ...) ~ N
        question = Question(
            head if is_spelled_out else link.left,
            link.right,
            link.sign,
            scope,
            head,
            self.strict,
            earlier,
            late,
            self.layouts,
        )
        if link.statement in self.entered_early and link.opens:
            return Judgement(
                link, question, checked_definition(Situation(link, question, self.survey, inquire)), None
            )
        answer = settle(Situation(link, question, self.survey, lambda asked: self.inquire(asked, form)))
        if answer.holds and answer.proof:
            self.keep(answer, question)
        return Judgement(link, question, answer, before)

    def form_of(self, link: Link) -> _Form | None:
        left = self.meaning(link.left) if link.opens and link.sign == "=" else None
        form = self.forms.get(left.key) if left else None
        return form if form and form.section == link.statement.where.section else None

    def inquire(self, question: Question, form: _Form | None) -> Answer:
        """A repeated left side stands for what it last equalled, as the left of a chain does."""
        answer = inquire(question)
        if answer.holds or form is None or (answer.proof and form.doubt is None):
            return answer
        onward = inquire(question.with_left(form.side))
        if not onward.holds:
            return answer
        if form.doubt is None:
            return onward
        return Answer(
            Verdict.OPEN,
            "follows only from an earlier step that is not proved",
            onward.proof,
            form.doubt,
            answer.attempts,
        )

    def keep(self, answer: Answer, question: Question) -> None:
        """What a proof has settled: the "where" clauses that it used, and the layout of derivatives."""
        assert answer.proof and answer.proof.problem
        proof = answer.proof
        for late in proof.lens.late:
            if late in answer.proof.problem.used and late.statement not in self.entered_early:
                late.since = question.scope.where.position + 1
                self.knowledge.define(late)
                self.entered_early.add(late.statement)
        if "gradient" in proof.sides[0].kinds | proof.sides[1].kinds and len(self.layouts) > 1:
            others = (replace(proof.lens, layout=layout) for layout in self.layouts)
            self.layouts = tuple(
                lens.layout
                for lens in others
                if lens == proof.lens
                or Decider().decided(question, read(question, lens, proof.sides)).outcome is Outcome.PROVED
            )

    def late_definitions(self, link: Link, at: int, scope: Scope) -> Iterator[Definition]:
        """Those that follow in the same formula or in a "where" clause."""
        statement = link.statement
        own = head_of(left) if (left := self.meaning(statement.sides[0])) else None
        taken = {own.name} if own else set()
        for later in self.survey.statements[at + 1 : at + 1 + LOOKAHEAD]:
            is_where = "where" in later.cues and later.where.section == statement.where.section
            if (
                later.formula is not statement.formula
                and not is_where
                and later.where.paragraph != statement.where.paragraph
            ):
                return
            if "hence" in later.cues - statement.cues or "arrow" in later.cues or later.spoken:
                return
            if later.continues or later.signs[0].text not in ("=", ":=", r"\equiv"):
                continue
            left, right = self.meaning(later.sides[0]), self.meaning(later.sides[1])
            head = head_of(left) if left else None
            if (
                head
                and right
                and head.name not in taken
                and head.name not in right.names
                and head.node.kind != "prob"
            ):
                taken.add(head.name)
                is_defined = any(scope.latest(self.knowledge.definitions, head.name))
                if (
                    is_where
                    or later.formula is statement.formula
                    or (not is_defined and later.cues & {"define"})
                ):
                    yield ledger.definition(Link(later, 0), head, later.sides[1], right)

    def remember(self, last: Judgement) -> None:
        links = [last, *links_before(last)]
        head, written = self.meaning(last.question.head), self.meaning(last.link.right)
        if head is None or written is None or any(j.link.sign in (r"\sim", r"\propto") for j in links):
            return
        unsettled = [j for j in links if not j.answer.holds and j.answer.verdict is not Verdict.GIVEN]
        doubt = (unsettled[-1].answer.caused_by or unsettled[-1].link.place) if unsettled else None
        if not last.link.statement.spoken:
            self.forms[head.key] = _Form(last.link.right, doubt, last.link.statement.where.section)
        named, opening = head_of(head), self.meaning(links[-1].link.right)
        if (
            named
            and opening
            and not doubt
            and set(named.parameters) & set(written.names) - set(opening.names)
        ):
            # Of a function's equal forms, the one that shows its arguments can be used at others.
            entry = ledger.definition(
                links[-1].link, named, last.link.right, written, since=last.link.where.position + 1
            )
            self.knowledge.define(entry)
        if doubt and not written.kinds & {"dots", "law"}:
            claimed = ledger.doubted(links[-1].link, head, last.link.right, written, doubt)
            claimed.since = last.link.where.position + 1
            if isinstance(claimed, Definition):
                self.knowledge.define(claimed)
            else:
                self.knowledge.assume(claimed)


def links_before(judgement: Judgement) -> Iterator[Judgement]:
    """The earlier links of its chain, backwards."""
    earlier = judgement.before
    while earlier:
        yield earlier
        earlier = earlier.before
