"""A wrong step, explained: the cause in the author's notation, the evidence and the fix."""

from dataclasses import replace

from gaussderive.algebra.counterexamples import find_counterexample
from gaussderive.judge.judging import Judgement
from gaussderive.meaning.fitting import Clash
from gaussderive.repair.blame import Accusation
from gaussderive.repair.rewriting import as_fix
from gaussderive.results import Label, Step, Verdict
from gaussderive.syntax.tree import Node

_CLASHES = {
    "add": "adds {1} to {0}",
    "subtract": "subtracts {1} from {0}",
    "multiply": "multiplies {0} by {1}",
    "equate": "equates {0} with {1}",
    "place": "puts {1} in line with {0}",
    "square": "needs a square matrix, and has {0}",
    "scalar": "needs a scalar, and has {0}",
    "partition": "has blocks that do not add up to the whole",
}


def _described(shape: str) -> str:
    if shape == r"1 \times 1":
        return "a scalar"
    if "?" in shape:
        return "a column" if shape.endswith(" 1") else "a row" if shape.startswith("1 ") else "a matrix"
    article = "an" if shape.lstrip("(")[0].lower() in "aefhilmnorsx8" else "a"
    return f"{article} ${shape}$ matrix"


def _subject(judgement: Judgement) -> str:
    tex = " ".join(judgement.question.head.tex.split())
    return (
        f"${tex}$"
        if len(tex) < 40 and judgement.link.opens and tex.count("{") == tex.count("}")
        else "this step"
    )


def _label(judgement: Judgement, node: Node, text: str) -> Label | None:
    """None for a part that stands in another formula."""
    for side in (judgement.link.left, judgement.link.right):
        own = side.readings.get(False)
        if own and any(
            part is node or (node.kind == "product" and part in node.args) or part.args is node.args != ()
            for part in own.nodes
        ):
            return Label(side.formula.place(node.start, node.end), text)
    return None


def _clash(step: Step, judgement: Judgement, clash: Clash) -> Step:
    shapes = [shape for _, shape in clash.parts]
    parts = clash.parts[: 1 if clash.verb in ("square", "scalar", "partition") else 2]
    labels = [
        _label(judgement, node, _described(shape) if "?" in shape else f"${shape}$")
        for node, shape in parts
        if shape
    ]
    message = f"{_subject(judgement)} {_CLASHES[clash.verb].format(*map(_described, filter(None, shapes)))}"
    return replace(step, code="shape-mismatch", message=message, labels=tuple(filter(None, labels)))


def diagnosed(step: Step, judgement: Judgement, accusation: Accusation) -> Step:
    failure, mend, witness = accusation.failure, accusation.mend, accusation.witness
    step = replace(step, verdict=Verdict.WRONG, conditions=(), caused_by=None)
    if failure.clash:
        step = _clash(step, judgement, failure.clash)
    else:
        refuted = next((a for a in failure.refutations if a.lens.customs), failure.refutations[0])
        assert refuted.claim
        is_own = witness is judgement
        message = "the two sides differ" if is_own else f"this contradicts line {witness.link.place.line}"
        is_law = (
            refuted.sides[1].bare.kind in ("law", "normal")
            and refuted.claim.lhs.args
            and not refuted.claim.lhs.is_scalar
        )
        legend = ("each side is shown as its mean, then its covariance",) if is_law else ()
        found = find_counterexample(refuted.claim, refuted.facts)
        step = replace(step, code="false-step", message=message, counterexample=found, notes=legend)
    edited = mend.side if mend else judgement.link.right
    labels = list(step.labels) or [Label(edited.place, "" if mend is None else "the slip is here")]
    if witness is not judgement:
        claim = witness.link.right.place if witness.link.statement.spoken else witness.link.place
        spoken = witness.link.left.spoken
        labels.append(Label(claim, f"stated to be ${spoken}$" if spoken else "this step then fails"))
    if mend is None:
        return replace(step, labels=tuple(labels))
    notes = (*step.notes, _proof_note(witness, accusation))
    if not mend.edits:
        return replace(step, labels=tuple(labels), notes=(*notes, f"to mend it, {mend.edit.message}"))
    fix = as_fix(mend.side, mend.edits, mend.edit.message, accusation.is_safe)
    places = [edit.place for edit in mend.edits]
    if not step.labels and all(place.start < place.end for place in places):
        labels[0] = Label(replace(places[0], end=places[-1].end), "the slip is here")
    return replace(step, labels=tuple(labels), notes=notes, fix=fix)


def _proof_note(witness: Judgement, accusation: Accusation) -> str:
    assert accusation.mend and accusation.mend.answer.proof
    answer = accusation.mend.answer
    subject = (
        "the step"
        if witness.link.right is accusation.mend.side or witness.link.left is accusation.mend.side
        else f"line {witness.link.place.line}"
    )
    if answer.caused_by:
        return f"with this edit, {subject} follows from line {answer.caused_by.line}"
    if not answer.holds:
        return f"with this edit, {subject} {answer.message}"
    assert answer.proof
    conditions = [c for c in answer.proof.conditions() if r"\in \mathbb{R}" not in c]
    given = f", given: {'; '.join(conditions)}" if conditions else ""
    return f"with this edit, {subject} is {answer.verdict} for all dimensions{given}"
