"""Whether a sign defines, assumes or claims, which the sign itself seldom says."""

import re
from collections.abc import Callable

from gaussderive.algebra.terms import Op
from gaussderive.gaussian.tidy import unnamed
from gaussderive.judge import ledger
from gaussderive.judge.answer import Answer
from gaussderive.judge.attempts import Attempt, read
from gaussderive.judge.heads import Head, head_of, is_variable, moment_of
from gaussderive.judge.ledger import Link
from gaussderive.judge.matching import matched
from gaussderive.judge.question import Question, is_law
from gaussderive.meaning.gather import Lens, Problem
from gaussderive.meaning.knowledge import Definition, Entry, StatedLaw
from gaussderive.meaning.resolve import expression
from gaussderive.meaning.statements import Side
from gaussderive.meaning.survey import Survey
from gaussderive.results import Verdict
from gaussderive.syntax.tree import Node, Unreadable

_STIPULATING = frozenset({"define", "assume", "suppose", "where"})


def _given(message: str, suspicion: Answer | None = None) -> Answer:
    """A step that is taken as given, though it may yet turn out to be a slip."""
    if suspicion and not suspicion.proof:
        return Answer(Verdict.GIVEN, message, attempts=suspicion.attempts, is_suspect=True)
    return Answer(Verdict.GIVEN, message)


def _is_law_of(law: StatedLaw, prob: Node) -> bool:
    given = {name for node in law.given for name in node.names}
    return law.variable.key == prob.args[0].key and given == set(prob.args[-1].names)


class Roles:
    def __init__(
        self, link: Link, question: Question, survey: Survey, ask: Callable[[Question], Answer]
    ) -> None:
        self.link, self.question, self.survey, self._ask = link, question, survey, ask
        self.scope, self.knowledge = question.scope, survey.knowledge
        self.is_marked = link.sign in (":=", "=:")
        self.is_stipulated = self.is_marked or bool(link.cues & _STIPULATING)
        self._answer: Answer | None = None

    @property
    def answer(self) -> Answer:
        self._answer = self._answer or self._ask(self.question)
        return self._answer

    def settle(self) -> Answer:
        try:
            left, right = self.question.sides(Lens())
            if self.link.sign == r"\sim" and not is_law(right):
                raise Unreadable("only normal distributions are understood")
            if "denied" in self.link.cues and not self.question.strict:
                return self.answer
            if is_law(right) and left.kind == "prob":
                return self.law(left, right)
            return self.moment(left, right) or self.naming(left, right) or self.equation(left, right)
        except Unreadable as problem:
            return self.unread(problem)

    def unread(self, problem: Unreadable) -> Answer:
        """A name that is set to something unread no longer has its old value."""
        left, tree = self.link.left.readings.get(False), self.link.right.tree
        head = head_of(left) if left and self.link.opens and self.link.sign != r"\sim" else None
        if left and head and not self.definition_of(head.name):
            letters = re.findall(
                r"\\[A-Za-z]+|[A-Za-z]", re.sub(r"\\(begin|end|text)\{.*?\}", "", self.link.right.tex)
            )
            tree = tree or left.over("list", *(left.over("name", text=letter) for letter in letters))
            self.knowledge.define(ledger.definition(self.link, head, self.link.right, tree, opaque=True))
        return Answer(Verdict.SKIPPED, str(problem), attempts=[Attempt(Lens(), failure=problem)])

    def definition_of(self, name: str) -> Definition | None:
        for definition, change in self.scope.latest(self.knowledge.definitions, name):
            if all(letter == index.letter for letter, index in change.items()):
                return definition
        return None

    def is_fresh(self, name: str) -> bool:
        """Whether no earlier equation of this section has it."""
        where = self.scope.where
        return not any(
            use.statement.where.section == where.section and use.statement.signs and use.statement.signs[0].text != r"\in"
            for use in self.survey.uses_before(name, self.link.statement.where.position)
        ) and not self.definition_of(name)  # fmt: skip

    def is_far(self, entry: Entry) -> bool:
        return not self.scope.is_near(entry.statement)

    def beneath(self, side: Node) -> Problem:
        return Problem([side], self.scope, Lens())

    # Laws and moments

    def law(self, prob: Node, law: Node) -> Answer:
        model = read(self.question, Lens(customs=True), (prob,))
        is_determined = model.reading is not None and unnamed(model.reading.terms[0]).op is Op.DENSITY
        entries = list(model.problem.used) if model.problem else []
        own = self.scope.latest(self.knowledge.laws, prob.args[0].text)
        if (
            is_determined
            and model.problem
            and (self.answer.holds or not own or not all(change for _, change in own))
        ):
            if self.answer.holds:
                return self.answer
            if self.names_moments(prob, law):
                return _given("names the moments that the model gives")
            is_foreign = bool(set(self.beneath(law).primitives) - {*model.problem.names, *prob.names})
            is_restated = any(isinstance(entry, StatedLaw) and _is_law_of(entry, prob) for entry in entries)
            is_new = is_foreign + is_restated + self.is_stipulated > 1 or all(map(self.is_far, entries))
            if not is_new or (self.question.strict and not self.is_stipulated):
                ledger.state_law(self.link, prob, law, self.scope, as_model=False, doubt=self.link.place)
                return self.answer
        laws = [
            law for law, change in own if not change and law.part == "law" and law.family in ("", prob.text)
        ]
        # A second law for a variable, under other conditions, is a consequence of the model and no part of it.
        is_foreign_condition = not set(prob.args[-1].names) <= set(self.beneath(law).names)
        is_posterior = any(
            not _is_law_of(old, prob) and (is_foreign_condition or not self.is_far(old)) for old in laws[:1]
        )
        shapes = read(self.question, Lens(unfold=not is_determined), (prob, law))
        ledger.state_law(self.link, prob, law, self.scope, as_model=not is_posterior)
        for side in self.link.statement.listed if self.link.opens and self.link.sign == r"\sim" else ():
            variable = expression(side, self.knowledge.dialect)
            ledger.state_law(
                self.link, prob.with_args([variable, prob.args[-1]]), law, self.scope, as_model=True
            )
        return Answer(Verdict.GIVEN, "states a distribution", attempts=[shapes] if shapes.failure else [])

    def names_moments(self, prob: Node, law: Node) -> bool:
        """In `p(x | y) = N(m, S)` with two new letters, they are the posterior's mean and covariance."""
        mean, covariance = (head_of(slot) for slot in law.bare.args[-2:])
        if not (mean and covariance and len(prob.args) == 2):
            return False
        if not all(head.node.kind == "name" and self.is_fresh(head.name) for head in (mean, covariance)):
            return False
        for head, kind, operator in ((mean, "E", "E"), (covariance, "cov", "Cov")):
            value = head.solve(prob.over(kind, *prob.args))
            text = self.link.left.formula.text
            target, given = prob.args[0], prob.args[1].args
            condition = rf" \mid {text[given[0].start : given[-1].end]}" if given else ""
            tex = rf"\operatorname{{{operator}}}[{text[target.start : target.end]}{condition}]"
            self.knowledge.define(ledger.part_definition(self.link, head.node, self.link.left, value, tex))
        return True

    def moment(self, left: Node, right: Node) -> Answer | None:
        """The first word on a primitive variable's mean or covariance is part of the model."""
        last = self.link.statement.sides[-1]
        if moment_of(right) and last.tree and last.tree.kind == "number":  # as in E[w] = E[v] = 0
            pairs = [(left, expression(last, self.knowledge.dialect), last)]
        else:
            pairs = [(left, right, self.link.right), (right, left, self.link.left)]
        for moment, value, side in pairs:
            found = moment_of(moment)
            if (
                found is None
                or value.kinds & {"E", "cov", "integral", "bigsum"}
                or self.link.sign == r"\propto"
            ):
                continue
            variable, part = found
            is_named = value.bare.kind == "name" and (
                moment is left or not self.definition_of(value.bare.text)
            )
            if (
                not self.is_primitive(variable)
                or set(variable.names) & set(value.names)
                or (moment is right and not is_named)
            ):
                continue
            if self.has_moment(variable, part) and (
                self.answer.holds or not (self.is_stipulated or self.link.statement.spoken)
            ):
                return None
            if self.has_moment(variable, part) and not self.is_stipulated:
                return None
            self.knowledge.state(StatedLaw(variable=variable, part=part, **self.link.entry(side, value)))
            return _given("states a moment")
        return None

    def is_primitive(self, variable: Node) -> bool:
        definitions = filter(None, map(self.definition_of, variable.names))
        return all(
            d.opaque or (d.written.bare.kind == "grid" and self.is_primitive(d.written)) for d in definitions
        )

    def has_moment(self, variable: Node, part: str) -> bool:
        problem = self.beneath(variable.over("E", variable, variable.over("list")))
        laws = [
            law for law in problem.laws if law.variable.kind != "list" or law.variable.key == variable.key
        ]
        if variable.kind == "list":
            own = [law for law in laws if set(variable.names) & problem.beneath(law.variable).keys()]
            return any(set(variable.names) <= problem.beneath(law.variable, *law.parts.values()).keys() for law in own) or (
                any(law.given for law in own)
            )  # fmt: skip
        return any(("E" in law.parts) if part == "E" else law.parts.keys() & {"cov", "raw"} for law in laws)

    # Definitions

    def naming(self, left: Node, right: Node) -> Answer | None:
        link = self.link
        if left.bare.kind == right.bare.kind == "grid" and self.names_blocks(left.bare, right.bare):
            return _given("names the blocks")
        for named, value, side in ((left, right, link.right), (right, left, link.left)):
            head = head_of(named)
            is_first = named is left and (link.opens or self.is_marked)
            if (
                head is None
                or (link.sign == "=:" and named is left)
                or (link.sign == r"\propto" and not is_first)
            ):
                continue
            if head.node.kind != "name" and named is right and not self.is_marked:
                continue
            if answer := self.name(head, value, side, is_first):
                return answer
        return None

    def names_blocks(self, left: Node, right: Node) -> bool:
        if (left.text, len(left.args)) != (right.text, len(right.args)):
            return False
        for named, values, side in ((right, left, self.link.left), (left, right, self.link.right)):
            if all(
                part.kind == "name" and self.is_fresh(part.text) and part.text not in values.names
                for part in named.args
            ):
                for part, value in zip(named.args, values.args, strict=True):
                    self.knowledge.define(ledger.part_definition(self.link, part, side, value))
                return True
        return False

    def name(self, head: Head, value: Node, side: Side, is_first: bool) -> Answer | None:
        old, behind = self.definition_of(head.name), self.beneath(value)
        if head.name in behind.names or (
            head.node.kind == "call" and any(n.text == head.name for n in value.nodes)
        ):
            if not self.is_marked or not is_first:
                return None
            self.knowledge.rebind(head.name, self.scope.where.position + 1)
            return _given("assigns a new value")
        if head.node.kind == "prob":
            return self.density(head, value, old)
        if (
            old
            and old.written.bare.kind == value.bare.kind == "grid"
            and self.names_blocks_of(old, value.bare)
        ):
            return _given("names the blocks")
        if old and not old.opaque:
            return self.restate(head, value, side, old, behind) if is_first else None
        is_size = head.name in self.knowledge.dialect.size_letters
        if (is_size and not (self.is_stipulated or value.kind in ("sum", "number"))) or (
            is_size and "transpose" in value.kinds
        ):
            return None
        is_new = self.is_fresh(head.name) and not (
            self.question.strict and self.scope.describe(head.name).said
        )
        if not (
            is_new
            or self.is_stipulated
            or (is_first and not (self.question.strict and "hence" in self.link.cues))
        ):
            return None
        suspicion = self.answer if self.may_follow(head, is_first) else None
        if suspicion and suspicion.holds and any(self.scope.latest(self.knowledge.wholes, head.name)):
            return suspicion
        answer = self.define(head, value, side, adopted=old is not None and "dots" not in old.written.kinds)
        if suspicion and suspicion.holds:
            return suspicion
        is_suspect = suspicion and not answer.attempts and not self.is_stipulated
        return _given(answer.message, suspicion) if is_suspect else answer

    def may_follow(self, head: Head, is_first: bool) -> bool:
        """Whether a name with no definition may be the unknown of an equation before it, or a slip."""
        is_unknown = any(self.scope.latest(self.knowledge.premises, head.name, doubts=True))
        return not self.is_marked and (is_unknown or not is_first)

    def names_blocks_of(self, old: Definition, grid: Node) -> bool:
        whole = old.body({}).bare
        if whole.kind != "grid" or (whole.text, len(whole.args)) != (grid.text, len(grid.args)):
            return False
        if not all(part.kind == "name" and self.is_fresh(part.text) for part in grid.args):
            return False
        for part, value in zip(grid.args, whole.args, strict=True):
            self.knowledge.define(ledger.part_definition(self.link, part, old.side, value))
        return True

    def checked_definition(self) -> Answer:
        """The shapes of a definition that an earlier step has already used."""
        attempt = read(self.question, Lens(), (self.question.sides(Lens())[1],))
        return Answer(Verdict.GIVEN, "a definition", attempts=[attempt] if attempt.failure else [])

    def define(
        self, head: Head, value: Node, side: Side, adopted: bool = False, is_rebinding: bool = False
    ) -> Answer:
        body = head.solve(value)
        for part in value.bare.args if value.bare.kind == "grid" else ():
            if (
                (old := self.definition_of(part.text))
                and self.is_far(old)
                and all(p.kind == "name" for p in value.bare.args)
                and value.bare.text != "1"
            ):
                self.knowledge.rebind(
                    part.text, self.scope.where.position + 1
                )  # the blocks of a new matrix are new
        stated = (
            self.scope.describe(head.name).source if head.node.kind == "name" and not is_rebinding else None
        )
        has_shape = stated and (
            self.question.strict or stated.statement.where.paragraph == self.scope.where.paragraph
        )
        lens = Lens(late=self.question.late, layout=self.question.layouts[0])
        attempt = read(self.question, lens, (head.node, body) if has_shape else (body,))
        is_opaque = isinstance(attempt.failure, Unreadable)
        entry = ledger.definition(self.link, head, side, value, adopted=adopted, opaque=is_opaque)
        self.knowledge.define(entry)
        if is_opaque and "dots" not in value.kinds:
            return Answer(Verdict.SKIPPED, str(attempt.failure), attempts=[attempt])
        message = "taken as the definition from here on" if adopted else "a definition"
        return Answer(Verdict.GIVEN, message, attempts=[attempt] if attempt.failure and not is_opaque else [])

    def restate(self, head: Head, value: Node, side: Side, old: Definition, behind: Problem) -> Answer | None:
        """A name that has a value is claimed to have this one too, unless it is being given a new meaning."""
        if not self.is_marked and (
            self.answer.holds or (self.question.strict and "define" not in self.link.cues)
        ):
            return self.answer
        if head.parameters != old.parameters:  # as f(x) and f(y) are two densities
            return self.define(head, value, side, is_rebinding=True)
        was = self.beneath(head.node)
        is_foreign = bool(set(behind.primitives) - set(was.names)) or bool(was.hidden)
        is_derived = "hence" in self.link.cues or (
            old.statement.formula is self.link.statement.formula and old.name == head.name
        )
        is_unchecked = (
            not self.is_marked and self.answer.verdict is Verdict.SKIPPED and "dots" not in value.kinds
        )
        calls = [node for root in was.expressions[1:] for node in root.nodes if node.kind == "call"]
        is_beyond = any(node.text.startswith((r"\operatorname", r"\int")) for node in calls) or (
            is_foreign and any(root.kinds & {"E", "cov", "integral", "call"} for root in was.expressions[1:])
        )
        if not (
            self.is_stipulated
            or self.is_far(old)
            or is_beyond
            or (is_foreign and not is_derived)
            or is_unchecked
        ):
            return None
        if not self.is_marked and self.answer.caused_by and not is_beyond and not self.is_stipulated:
            return self.answer
        if is_foreign and not self.is_stipulated and (named := self.implicit_definition(head.node, value)):
            return named
        if self.is_far(old) and self.is_stipulated:
            self.knowledge.rebind(head.name, self.scope.where.position + 1)
        answer = self.define(head, value, side, adopted=not self.is_stipulated, is_rebinding=True)
        if is_unchecked and not (self.is_stipulated or is_foreign or is_beyond or self.is_far(old)):
            return self.answer
        is_suspect = not (
            self.is_marked or "define" in self.link.cues or "suppose" in self.link.cues or answer.attempts
        )
        return (
            _given(answer.message, self.answer)
            if is_suspect and (not self.is_far(old) or "hence" in self.link.cues)
            else answer
        )

    def density(self, head: Head, value: Node, old: Definition | None) -> Answer | None:
        """A formula for a density is a claim if the model has that density, and otherwise states it."""
        if self.answer.holds:
            return self.answer
        model = read(self.question, Lens(customs=True), (head.node,))
        is_known = model.reading is not None and model.reading.builder.probability.is_evaluated
        if (is_known or "prob" in value.kinds) and not self.is_stipulated and not (old and self.is_far(old)):
            return None
        return self.define(head, value, self.link.right)

    # Equations

    def equation(self, left: Node, right: Node) -> Answer:
        answer = self.answer
        if answer.holds or self.link.sign in (r"\sim", r"\propto"):
            return answer
        has_zero = "zero" in (left.bare.kind, right.bare.kind)
        head = self.question.head.readings.get(False, left)
        is_stationary = (
            has_zero and ("gradient" in left.kinds | right.kinds | head.kinds) and not self.question.strict
        )
        is_stack = (
            left.bare.kind == "grid" and is_variable(left) and not any(map(self.definition_of, left.names))
        )
        is_solved_for = (
            is_stack and self.link.opens and not (self.question.strict or set(left.names) & set(right.names))
        )
        is_asked = (
            self.is_stipulated
            or is_solved_for
            or "stationary" in self.link.cues
            or (has_zero and bool(self.link.statement.cues & _STIPULATING))
        )
        if is_stationary or is_asked:
            if answer.verdict is Verdict.SKIPPED:
                return answer
            self.knowledge.assume(ledger.premise(self.link, left, right))
            is_suspect = (answer.clash and not is_stationary) or not (
                has_zero or self.is_marked or self.link.cues & {"suppose", "define", "stationary"}
            )
            return _given(
                "a premise", answer if is_suspect and (answer.clash or not self.question.strict) else None
            )
        if answer.proof:
            return answer
        return self.implicit_definition(left, right) or answer

    def sources(self, at: int) -> list[Side]:
        """Where the value of a new name in side `at` may be written."""
        return [self.link.right] if at == 0 else [self.link.left, *filter(None, [self.question.earlier])]

    def implicit_definition(self, left: Node, right: Node) -> Answer | None:
        if not self.answer.refutations:
            return None
        attempt = self.answer.refutations[0]
        assert attempt.problem
        for at, (side, other) in enumerate(((left, right), (right, left))):
            if at == 0 and not self.link.opens:
                continue
            elsewhere = attempt.problem.beneath(
                other, *(n for law in attempt.problem.laws for n in (law.variable, *law.parts.values()))
            )
            own = [
                name
                for name in side.names
                if name not in elsewhere and name not in attempt.problem.definitions
            ]
            fresh = [name for name in own if self.is_fresh(name) and not self.scope.describe(name).extent]
            if len(own) == 1 and fresh:
                refuted = next(
                    (a for a in self.answer.refutations if a.lens.customs and a.sides == attempt.sides),
                    attempt,
                )
                if found := matched(refuted, fresh[0], at, self.sources(at)):
                    name = next(node for node in side.nodes if node.text == fresh[0])
                    self.knowledge.define(ledger.part_definition(self.link, name, *found))
                    return _given(f"defines ${fresh[0]}$ by matching the two sides")
            is_factorisation = side.bare.kind == "product" and len(side.names) == len(fresh) > 0
            if (
                is_factorisation
                and self.link.opens
                and not self.question.strict
                and not all(map(self.is_fresh, other.names))
            ):
                self.knowledge.assume(ledger.premise(self.link, left, right))
                return _given(f"a premise that introduces ${', '.join(fresh)}$", self.answer)
        return None
