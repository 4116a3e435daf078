"""The whole check of one document."""

from dataclasses import replace

from gaussderive.judge.judging import Judgement, judge
from gaussderive.judge.restating import premises
from gaussderive.meaning.survey import Survey, survey
from gaussderive.read.document import Document
from gaussderive.repair.blame import Blame
from gaussderive.repair.diagnosis import diagnosed
from gaussderive.results import Label, Step, Verdict
from gaussderive.syntax.names import is_capital
from gaussderive.syntax.tree import Unreadable


def review(document: Document, *, strict: bool, with_premises: bool = False) -> list[Step]:
    return [step for part in document.parts() for step in _review(survey(part), strict, with_premises)]


def _review(surveyed: Survey, strict: bool, with_premises: bool) -> list[Step]:
    judgements = judge(surveyed, strict)
    blame = Blame(surveyed, judgements)
    steps = []
    for judgement in judgements:
        step = _step(judgement, surveyed if with_premises else None)
        if accusation := blame.accusations.get(judgement):
            step = diagnosed(step, judgement, accusation)
        elif step.verdict is Verdict.OPEN and not step.caused_by:
            step = _explained(step, judgement, blame)
        # Prose is not a step, unless what it claims was checked.
        proof = judgement.answer.proof
        is_telling = (
            step.verdict is Verdict.PROVED
            and proof
            and proof.claim
            and proof.claim.lhs is not proof.claim.rhs
        )
        if not judgement.link.statement.spoken or step.verdict is Verdict.WRONG or is_telling:
            steps.append(step)
    return steps


def _step(judgement: Judgement, surveyed: Survey | None) -> Step:
    link, answer = judgement.link, judgement.answer
    formula, proof = link.statement.formula, answer.proof if answer.holds else None
    step = Step(
        link.place,
        link.left.spoken or link.left.typed,
        link.right.typed,
        (link.left.spoken or link.left.tex, link.sign, link.right.tex),
        answer.verdict,
        answer.message,
        proof.conditions() if proof else (),
        caused_by=answer.caused_by,
        expected_wrong=link.statement.directive == "expect wrong",
        formula=formula.place(0, len(formula.text)),
        premises=premises(proof, surveyed) if proof and surveyed and answer.verdict is Verdict.PROVED else (),
    )
    failure = answer.attempts[0].failure if answer.verdict is Verdict.SKIPPED and answer.attempts else None
    if (
        isinstance(failure, Unreadable)
        and failure.span
        and link.left.start <= failure.span[0] < failure.span[1] <= link.right.end
    ):
        return replace(step, labels=(Label(formula.place(*failure.span), "not understood"),))
    return step


def _explained(step: Step, judgement: Judgement, blame: Blame) -> Step:
    """An open step, with the one line that would settle it."""
    facts, mend = blame.hints.get(judgement, ([], None))
    problem = judgement.answer.attempts[0].problem if judgement.answer.attempts else None
    if facts:
        message = f"holds if {facts[0]}: say so, or add the comment `gaussderive: {facts[0]}`"
        return replace(step, message=message + (f"; or else {mend.edit.message}" if mend else ""))
    if mend and mend.edit.kind == "rename" and is_capital(mend.edit.old) == is_capital(mend.edit.new):
        return replace(
            step, message=f"holds if ${mend.edit.old} = {mend.edit.new}$: say so, or else {mend.edit.message}"
        )
    if judgement.answer.clash:
        return replace(
            step, message="its shapes do not fit as they were read: state the shapes of its symbols"
        )
    if problem and judgement.answer.is_false and len(problem.roots) == 2:
        left, right = (problem.beneath(root).keys() - problem.definitions.keys() for root in problem.roots)
        unrelated = [name for name in problem.names if name in right - left] or [
            name for name in problem.names if name in left - right
        ]
        if 0 < len(unrelated) <= 3:
            return replace(
                step, message=f"{step.message}: nothing ties ${', '.join(unrelated)}$ to the other side"
            )
    return step
