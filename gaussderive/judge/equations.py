"""Whether an equation that does not follow is a premise, or defines a letter in it."""

from gaussderive.judge import ledger
from gaussderive.judge.answer import Answer
from gaussderive.judge.heads import is_variable
from gaussderive.judge.matching import matched
from gaussderive.judge.situation import STIPULATING, Situation, as_given
from gaussderive.meaning.statements import Side
from gaussderive.results import Verdict
from gaussderive.syntax.tree import Node


def settle_equation(step: Situation, left: Node, right: Node) -> Answer:
    answer = step.answer
    if answer.holds or step.link.sign in (r"\sim", r"\propto"):
        return answer
    has_zero = "zero" in (left.bare.kind, right.bare.kind)
    head = step.question.head.readings.get(False, left)
    is_stationary = (
        has_zero and ("gradient" in left.kinds | right.kinds | head.kinds) and not step.question.strict
    )
    is_stack = left.bare.kind == "grid" and is_variable(left) and not any(map(step.definition_of, left.names))
    is_solved_for = (
        is_stack and step.link.opens and not (step.question.strict or set(left.names) & set(right.names))
    )
    is_asked = (
        step.is_stipulated
        or is_solved_for
        or "stationary" in step.link.cues
        or (has_zero and bool(step.link.statement.cues & STIPULATING))
    )
    if is_stationary or is_asked:
        if answer.verdict is Verdict.SKIPPED:
            return answer
        step.knowledge.assume(ledger.premise(step.link, left, right))
        is_suspect = (answer.clash and not is_stationary) or not (
            has_zero or step.is_marked or step.link.cues & {"suppose", "define", "stationary"}
        )
        return as_given(
            "a premise", answer if is_suspect and (answer.clash or not step.question.strict) else None
        )
    if answer.proof:
        return answer
    return implicit_definition(step, left, right) or answer


def _sources(step: Situation, at: int) -> list[Side]:
    """Where the value of a new name in side `at` may be written."""
    return [step.link.right] if at == 0 else [step.link.left, *filter(None, [step.question.earlier])]


def implicit_definition(step: Situation, left: Node, right: Node) -> Answer | None:
    if not step.answer.refutations:
        return None
    attempt = step.answer.refutations[0]
    assert attempt.problem
    for at, (side, other) in enumerate(((left, right), (right, left))):
        if at == 0 and not step.link.opens:
            continue
        elsewhere = attempt.problem.beneath(
            other, *(n for law in attempt.problem.laws for n in (law.variable, *law.parts.values()))
        )
        own = [
            name for name in side.names if name not in elsewhere and name not in attempt.problem.definitions
        ]
        fresh = [name for name in own if step.is_fresh(name) and not step.scope.describe(name).extent]
        if len(own) == 1 and fresh:
            refuted = next(
                (a for a in step.answer.refutations if a.lens.customs and a.sides == attempt.sides),
                attempt,
            )
            if found := matched(refuted, fresh[0], at, _sources(step, at)):
                name = next(node for node in side.nodes if node.text == fresh[0])
                step.knowledge.define(ledger.part_definition(step.link, name, *found))
                return as_given(f"defines ${fresh[0]}$ by matching the two sides")
        is_factorisation = side.bare.kind == "product" and len(side.names) == len(fresh) > 0
        if (
            is_factorisation
            and step.link.opens
            and not step.question.strict
            and not all(map(step.is_fresh, other.names))
        ):
            step.knowledge.assume(ledger.premise(step.link, left, right))
            return as_given(f"a premise that introduces ${', '.join(fresh)}$", step.answer)
    return None
