"""Whether a law or a moment is part of the model, or a claim about it."""

from gaussderive.algebra.terms import Op
from gaussderive.gaussian.tidy import unnamed
from gaussderive.judge import ledger
from gaussderive.judge.answer import Answer
from gaussderive.judge.attempts import read
from gaussderive.judge.heads import head_of, moment_of
from gaussderive.judge.situation import Situation, as_given
from gaussderive.meaning.lens import Lens
from gaussderive.meaning.records import StatedLaw
from gaussderive.meaning.resolve import expression
from gaussderive.results import Verdict
from gaussderive.syntax.tree import Node


def _is_law_of(law: StatedLaw, prob: Node) -> bool:
    given = {name for node in law.given for name in node.names}
    return law.variable.key == prob.args[0].key and given == set(prob.args[-1].names)


def settle_law(step: Situation, prob: Node, law: Node) -> Answer:
    model = read(step.question, Lens(customs=True), (prob,))
    is_determined = model.reading is not None and unnamed(model.reading.terms[0]).op is Op.DENSITY
    entries = list(model.problem.used) if model.problem else []
    own = step.scope.latest(step.knowledge.laws, prob.args[0].text)
    if (
        is_determined
        and model.problem
        and (step.answer.holds or not own or not all(change for _, change in own))
    ):
        if step.answer.holds:
            return step.answer
        if _names_moments(step, prob, law):
            return as_given("names the moments that the model gives")
        is_foreign = bool(set(step.beneath(law).primitives) - {*model.problem.names, *prob.names})
        is_restated = any(isinstance(entry, StatedLaw) and _is_law_of(entry, prob) for entry in entries)
        is_new = is_foreign + is_restated + step.is_stipulated > 1 or all(map(step.is_far, entries))
        is_new |= is_foreign and bool(own) and all(step.is_far(old) for old, _ in own)
        if not is_new or (step.question.strict and not step.is_stipulated):
            ledger.state_law(step.link, prob, law, step.scope, as_model=False, doubt=step.link.place)
            return step.answer
    laws = [law for law, change in own if not change and law.part == "law" and law.family in ("", prob.text)]
    # A second law for a variable, under other conditions, is a consequence of the model and no part of it.
    is_foreign_condition = not set(prob.args[-1].names) <= set(step.beneath(law).names)
    is_posterior = any(
        not _is_law_of(old, prob) and (is_foreign_condition or not step.is_far(old)) for old in laws[:1]
    )
    shapes = read(step.question, Lens(unfold=not is_determined), (prob, law))
    ledger.state_law(step.link, prob, law, step.scope, as_model=not is_posterior)
    for side in step.link.statement.listed if step.link.opens and step.link.sign == r"\sim" else ():
        variable = expression(side, step.knowledge.dialect)
        ledger.state_law(step.link, prob.with_args([variable, prob.args[-1]]), law, step.scope, as_model=True)
    return Answer(Verdict.GIVEN, "states a distribution", attempts=[shapes] if shapes.failure else [])


def _names_moments(step: Situation, prob: Node, law: Node) -> bool:
    """In `p(x | y) = N(m, S)` with two new letters, they are the posterior's mean and covariance."""
    mean, covariance = (head_of(slot) for slot in law.bare.args[-2:])
    if not (mean and covariance and len(prob.args) == 2):
        return False
    if not all(head.node.kind == "name" and step.is_fresh(head.name) for head in (mean, covariance)):
        return False
    for head, kind, operator in ((mean, "E", "E"), (covariance, "cov", "Cov")):
        value = head.solve(prob.over(kind, *prob.args))
        text = step.link.left.formula.text
        target, given = prob.args[0], prob.args[1].args
        condition = rf" \mid {text[given[0].start : given[-1].end]}" if given else ""
        tex = rf"\operatorname{{{operator}}}[{text[target.start : target.end]}{condition}]"
        step.knowledge.define(ledger.part_definition(step.link, head.node, step.link.left, value, tex))
    return True


def settle_moment(step: Situation, left: Node, right: Node) -> Answer | None:
    """The first word on a primitive variable's mean or covariance is part of the model."""
    last = step.link.statement.sides[-1]
    if moment_of(right) and last.tree and last.tree.kind == "number":  # as in E[w] = E[v] = 0
        pairs = [(left, expression(last, step.knowledge.dialect), last)]
    else:
        pairs = [(left, right, step.link.right), (right, left, step.link.left)]
    for moment, value, side in pairs:
        found = moment_of(moment)
        if found is None or value.kinds & {"E", "cov", "integral", "bigsum"} or step.link.sign == r"\propto":
            continue
        variable, part = found
        is_named = value.bare.kind == "name" and (moment is left or not step.definition_of(value.bare.text))
        if (
            not _is_primitive(step, variable)
            or set(variable.names) & set(value.names)
            or (moment is right and not is_named)
        ):
            continue
        if _has_moment(step, variable, part) and (
            step.answer.holds or not (step.is_stipulated or step.link.statement.spoken)
        ):
            return None
        if _has_moment(step, variable, part) and not step.is_stipulated:
            return None
        step.knowledge.state(StatedLaw(variable=variable, part=part, **step.link.entry(side, value)))
        return as_given("states a moment")
    return None


def _is_primitive(step: Situation, variable: Node) -> bool:
    definitions = filter(None, map(step.definition_of, variable.names))
    return all(
        d.opaque or (d.written.bare.kind == "grid" and _is_primitive(step, d.written)) for d in definitions
    )


def _has_moment(step: Situation, variable: Node, part: str) -> bool:
    problem = step.beneath(variable.over("E", variable, variable.over("list")))
    laws = [law for law in problem.laws if law.variable.kind != "list" or law.variable.key == variable.key]
    if variable.kind == "list":
        own = [law for law in laws if set(variable.names) & problem.beneath(law.variable).keys()]
        covered = (problem.beneath(law.variable, *law.parts.values()).keys() for law in own)
        return any(law.given for law in own) or any(set(variable.names) <= found for found in covered)
    return any(("E" in law.parts) if part == "E" else law.parts.keys() & {"cov", "raw"} for law in laws)
