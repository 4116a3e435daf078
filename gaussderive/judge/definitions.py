"""Whether a sign gives a name its meaning, or claims something of a name that has one."""

from gaussderive.judge import ledger
from gaussderive.judge.answer import Answer
from gaussderive.judge.attempts import read
from gaussderive.judge.equations import implicit_definition
from gaussderive.judge.heads import Head, head_of
from gaussderive.judge.situation import Situation, as_given
from gaussderive.meaning.gather import Problem
from gaussderive.meaning.lens import Lens
from gaussderive.meaning.records import Definition
from gaussderive.meaning.statements import Side
from gaussderive.results import Verdict
from gaussderive.syntax.tree import Node, Unreadable


def settle_naming(step: Situation, left: Node, right: Node) -> Answer | None:
    link = step.link
    if left.bare.kind == right.bare.kind == "grid" and _names_blocks(step, left.bare, right.bare):
        return as_given("names the blocks")
    for named, value, side in ((left, right, link.right), (right, left, link.left)):
        head = head_of(named)
        is_first = named is left and (link.opens or step.is_marked)
        if (
            head is None
            or (link.sign == "=:" and named is left)
            or (link.sign == r"\propto" and not is_first)
        ):
            continue
        if head.node.kind != "name" and named is right and not step.is_marked:
            continue
        if answer := _name(step, head, value, side, is_first):
            return answer
    return None


def _names_blocks(step: Situation, left: Node, right: Node) -> bool:
    if (left.text, len(left.args)) != (right.text, len(right.args)):
        return False
    for named, values, side in ((right, left, step.link.left), (left, right, step.link.right)):
        if all(
            part.kind == "name" and step.is_fresh(part.text) and part.text not in values.names
            for part in named.args
        ):
            for part, value in zip(named.args, values.args, strict=True):
                step.knowledge.define(ledger.part_definition(step.link, part, side, value))
            return True
    return False


def _name(step: Situation, head: Head, value: Node, side: Side, is_first: bool) -> Answer | None:
    old, behind = step.definition_of(head.name), step.beneath(value)
    if head.name in behind.names or (
        head.node.kind == "call" and any(n.text == head.name for n in value.nodes)
    ):
        if not step.is_marked or not is_first:
            return None
        step.knowledge.rebind(head.name, step.scope.where.position + 1)
        return as_given("assigns a new value")
    if head.node.kind == "prob":
        return _density(step, head, value, old)
    if old and old.written.bare.kind == value.bare.kind == "grid" and _names_blocks_of(step, old, value.bare):
        return as_given("names the blocks")
    if old and not old.opaque:
        return _restate(step, head, value, side, old, behind) if is_first else None
    is_size = head.name in step.knowledge.dialect.size_letters
    if (is_size and not (step.is_stipulated or value.kind in ("sum", "number"))) or (
        is_size and "transpose" in value.kinds
    ):
        return None
    is_new = step.is_fresh(head.name) and not (step.question.strict and step.scope.describe(head.name).said)
    if not (
        is_new
        or step.is_stipulated
        or (is_first and not (step.question.strict and "hence" in step.link.cues))
    ):
        return None
    suspicion = step.answer if _may_follow(step, head, is_first) else None
    if suspicion and suspicion.holds and any(step.scope.latest(step.knowledge.wholes, head.name)):
        return suspicion
    answer = _define(step, head, value, side, adopted=old is not None and "dots" not in old.written.kinds)
    if suspicion and suspicion.holds:
        return suspicion
    is_suspect = suspicion and not answer.attempts and not step.is_stipulated
    return as_given(answer.message, suspicion) if is_suspect else answer


def _may_follow(step: Situation, head: Head, is_first: bool) -> bool:
    """Whether a name with no definition may be the unknown of an equation before it, or a slip."""
    is_unknown = any(step.scope.latest(step.knowledge.premises, head.name, doubts=True))
    return not step.is_marked and (is_unknown or not is_first)


def _names_blocks_of(step: Situation, old: Definition, grid: Node) -> bool:
    whole = old.body({}).bare
    if whole.kind != "grid" or (whole.text, len(whole.args)) != (grid.text, len(grid.args)):
        return False
    if not all(part.kind == "name" and step.is_fresh(part.text) for part in grid.args):
        return False
    for part, value in zip(grid.args, whole.args, strict=True):
        step.knowledge.define(ledger.part_definition(step.link, part, old.side, value))
    return True


def checked_definition(step: Situation) -> Answer:
    """The shapes of a definition that an earlier step has already used."""
    attempt = read(step.question, Lens(), (step.question.sides(Lens())[1],))
    return Answer(Verdict.GIVEN, "a definition", attempts=[attempt] if attempt.failure else [])


def _define(
    step: Situation, head: Head, value: Node, side: Side, adopted: bool = False, is_rebinding: bool = False
) -> Answer:
    body = head.solve(value)
    for part in value.bare.args if value.bare.kind == "grid" else ():
        if (
            (old := step.definition_of(part.text))
            and step.is_far(old)
            and all(p.kind == "name" for p in value.bare.args)
            and value.bare.text != "1"
        ):
            step.knowledge.rebind(
                part.text, step.scope.where.position + 1
            )  # the blocks of a new matrix are new
    stated = step.scope.describe(head.name).source if head.node.kind == "name" and not is_rebinding else None
    has_shape = stated and (
        step.question.strict or stated.statement.where.paragraph == step.scope.where.paragraph
    )
    lens = Lens(late=step.question.late, layout=step.question.layouts[0])
    attempt = read(step.question, lens, (head.node, body) if has_shape else (body,))
    is_opaque = isinstance(attempt.failure, Unreadable)
    entry = ledger.definition(step.link, head, side, value, adopted=adopted, opaque=is_opaque)
    step.knowledge.define(entry)
    if is_opaque and "dots" not in value.kinds:
        return Answer(Verdict.SKIPPED, str(attempt.failure), attempts=[attempt])
    message = "taken as the definition from here on" if adopted else "a definition"
    return Answer(Verdict.GIVEN, message, attempts=[attempt] if attempt.failure and not is_opaque else [])


def _restate(
    step: Situation, head: Head, value: Node, side: Side, old: Definition, behind: Problem
) -> Answer | None:
    """A name that has a value is claimed to have this one too, unless it is being given a new meaning."""
    if not step.is_marked and (
        step.answer.holds or (step.question.strict and "define" not in step.link.cues)
    ):
        return step.answer
    if head.parameters != old.parameters:  # as f(x) and f(y) are two densities
        return _define(step, head, value, side, is_rebinding=True)
    was = step.beneath(head.node)
    is_foreign = bool(set(behind.primitives) - set(was.names)) or bool(was.hidden)
    is_derived = "hence" in step.link.cues or (
        old.statement.formula is step.link.statement.formula and old.name == head.name
    )
    is_unchecked = not step.is_marked and step.answer.verdict is Verdict.SKIPPED and "dots" not in value.kinds
    calls = [node for root in was.expressions[1:] for node in root.nodes if node.kind == "call"]
    is_beyond = any(node.text.startswith((r"\operatorname", r"\int")) for node in calls) or (
        is_foreign and any(root.kinds & {"E", "cov", "integral", "call"} for root in was.expressions[1:])
    )
    if not (
        step.is_stipulated or step.is_far(old) or is_beyond or (is_foreign and not is_derived) or is_unchecked
    ):
        return None
    if not step.is_marked and step.answer.caused_by and not is_beyond and not step.is_stipulated:
        return step.answer
    if is_foreign and not step.is_stipulated and (named := implicit_definition(step, head.node, value)):
        return named
    if step.is_far(old) and step.is_stipulated:
        step.knowledge.rebind(head.name, step.scope.where.position + 1)
    answer = _define(step, head, value, side, adopted=not step.is_stipulated, is_rebinding=True)
    if is_unchecked and not (step.is_stipulated or is_foreign or is_beyond or step.is_far(old)):
        return step.answer
    is_suspect = not (
        step.is_marked or "define" in step.link.cues or "suppose" in step.link.cues or answer.attempts
    )
    return (
        as_given(answer.message, step.answer)
        if is_suspect and (not step.is_far(old) or "hence" in step.link.cues)
        else answer
    )


def _density(step: Situation, head: Head, value: Node, old: Definition | None) -> Answer | None:
    """A formula for a density is a claim if the model has that density, and otherwise states it."""
    if step.answer.holds:
        return step.answer
    model = read(step.question, Lens(customs=True), (head.node,))
    is_known = model.reading is not None and model.reading.builder.probability.is_evaluated
    if (is_known or "prob" in value.kinds) and not step.is_stipulated and not (old and step.is_far(old)):
        return None
    return _define(step, head, value, step.link.right)
