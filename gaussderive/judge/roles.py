"""Whether a sign defines, assumes or claims, which the sign itself seldom says."""

import re

from gaussderive.judge import ledger
from gaussderive.judge.answer import Answer
from gaussderive.judge.attempts import Attempt
from gaussderive.judge.definitions import settle_naming
from gaussderive.judge.equations import settle_equation
from gaussderive.judge.heads import head_of
from gaussderive.judge.laws import settle_law, settle_moment
from gaussderive.judge.question import is_law
from gaussderive.judge.situation import Situation
from gaussderive.meaning.lens import Lens
from gaussderive.results import Verdict
from gaussderive.syntax.tree import Unreadable


def settle(step: Situation) -> Answer:
    try:
        left, right = step.question.sides(Lens())
        if step.link.sign == r"\sim" and not is_law(right):
            raise Unreadable("only normal distributions are understood")
        if "denied" in step.link.cues and not step.question.strict:
            return step.answer
        if is_law(right) and left.kind == "prob":
            return settle_law(step, left, right)
        return (
            settle_moment(step, left, right)
            or settle_naming(step, left, right)
            or settle_equation(step, left, right)
        )
    except Unreadable as problem:
        return _unread(step, problem)


def _unread(step: Situation, problem: Unreadable) -> Answer:
    """A name that is set to something unread no longer has its old value."""
    left, tree = step.link.left.readings.get(False), step.link.right.tree
    head = head_of(left) if left and step.link.opens and step.link.sign != r"\sim" else None
    if left and head and not step.definition_of(head.name):
        letters = re.findall(
            r"\\[A-Za-z]+|[A-Za-z]", re.sub(r"\\(begin|end|text)\{.*?\}", "", step.link.right.tex)
        )
        tree = tree or left.over("list", *(left.over("name", text=letter) for letter in letters))
        step.knowledge.define(ledger.definition(step.link, head, step.link.right, tree, opaque=True))
    return Answer(Verdict.SKIPPED, str(problem), attempts=[Attempt(Lens(), failure=problem)])
