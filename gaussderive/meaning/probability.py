"""Moments, densities, divergences and integrals as terms."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from gaussderive.algebra import terms
from gaussderive.algebra.claims import Has, Property
from gaussderive.algebra.latex import latex
from gaussderive.algebra.sizes import ONE
from gaussderive.algebra.terms import Op, Term
from gaussderive.gaussian import moments
from gaussderive.gaussian.information import kl_divergence
from gaussderive.gaussian.integrals import gaussian_integral
from gaussderive.gaussian.model import Model, NotGaussian
from gaussderive.gaussian.simplify import simplify
from gaussderive.gaussian.tidy import factors, is_zero, minus, times, transposed, unnamed
from gaussderive.meaning.dependence import require_visible
from gaussderive.meaning.independence import independent_sum
from gaussderive.meaning.linear import Linear
from gaussderive.meaning.randomness import Randomness, parts_of
from gaussderive.syntax import names
from gaussderive.syntax.tree import Node, Unreadable

if TYPE_CHECKING:
    from gaussderive.meaning.build import Builder


class Probability:
    def __init__(self, builder: "Builder") -> None:
        self.builder, self.problem = builder, builder.problem
        self.randomness = Randomness(builder)
        self.obligations: dict[Has, None] = {}  # without which an integral has no value
        self._operators: list[Linear] = []
        self._joints: dict[Term, tuple[str, list[tuple[Term, ...]]]] = {}

    @property
    def is_evaluated(self) -> bool:
        """Whether nothing stands as an unknown that in truth obeys more laws, and so cannot refute."""
        return not self._joints and all(operator.is_evaluated for operator in self._operators)

    def _oblige(self, matrix: Term) -> None:
        fact = Has(matrix, Property.POSITIVE_DEFINITE)
        self.randomness.facts[fact] = self.obligations[fact] = None

    def _applied(self, operator: Linear, body: Term) -> Term:
        self._operators.append(operator)
        return operator.of(body)

    def term(self, node: Node) -> Term:
        if node.kind == "integral":
            return self._integral(node)
        if node.kind == "KL":
            (mean1, covariance1), (mean2, covariance2) = map(self._normal, node.args)
            return kl_divergence(mean1, covariance1, mean2, covariance2)
        if node.kind == "prob":
            return self._density(node)
        if any(item.kind == "relation" and item.text != "=" for item in node.args[-1].args):
            raise Unreadable("cannot condition on an event", (node.start, node.end))
        operands = [self.builder.term(arg) for arg in node.args[:-1]]
        given, values = self._conditions(node.args[-1])
        family = self._family(node.text)
        self.randomness.hold_conditions_fixed(family, given)
        if node.kind == "E":
            return terms.substitute(self._expectation(operands[0], given, family, node.text), values)
        operands = [transposed(operand) if operand.rows == ONE else operand for operand in operands]
        return terms.substitute(self._covariance(operands[0], operands[-1], given, family, node.text), values)

    def _conditions(self, given: Node) -> tuple[list[Term], dict[Term, Term]]:
        """The given terms, and the values that `X = x` gives some of them."""
        sides = [
            [self.builder.term(s) for s in (item.args if item.kind == "relation" else [item])]
            for item in given.args
        ]
        values = {pair[0]: pair[1] for pair in sides if pair[1:]}
        values |= {variable: terms.zero(*variable.shape) for variable, v in values.items() if is_zero(v)}
        if any(variable.shape != value.shape for variable, value in values.items()):
            raise Unreadable("cannot read the value of a condition", (given.start, given.end))
        return [part for pair in sides for part in parts_of(pair[0])], values

    def _family(self, label: str) -> str:
        """The q of `E_q`."""
        return next(
            (law.family for law in self.problem.laws if law.family and label.startswith(law.family)), ""
        )

    def _is_computable(self, term: Term, given: Sequence[Term], model: Model, label: str) -> bool:
        """Random matrices have no model, nor has a measure that a subscript names and no law describes."""
        matrices = {symbol for symbol in self.randomness.lawless if symbol.cols != ONE}
        labels = {n.text for root in self.problem.roots for n in root.nodes if n.kind in ("E", "cov")} - {""}
        is_rivalled = bool(self.randomness.stated) or len(labels) > 1
        is_other_measure = bool(label) and not self._family(label) and is_rivalled
        is_variable = label in self.problem.names and len(model.laws) == len(labels) == 1
        return (
            matrices.isdisjoint(term.symbols)
            and (not is_other_measure or is_variable)
            and self._knows(given, model)
        )

    def _expectation(self, body: Term, given: list[Term], family: str, label: str) -> Term:
        model = self.randomness.model(family, with_lawless=True)
        random = {*model.law_of, *self.randomness.lawless} - set(given)

        def evaluate(term: Term) -> Term | None:
            if random.isdisjoint(term.symbols):
                return term
            try:
                is_computable = self._is_computable(term, given, model, label)
                return moments.expectation(term, model, self._random(given, model)) if is_computable else None
            except NotGaussian:
                return None

        conditions = "".join(f"{',' if at else '|'}#{at + 2}" for at in range(len(given)))
        template = rf"\mathrm{{E}}{label and f'_{{{label}}}'}[#1{conditions}]"
        return self._applied(Linear(template, random, evaluate, given), body)

    def _covariance(self, first: Term, second: Term, given: list[Term], family: str, label: str) -> Term:
        model = self.randomness.model(family, with_lawless=True)
        if first is second and not given and (split := independent_sum(self.randomness, first, model)):
            weight, total = split
            each = self._covariance(total.args[0], total.args[0], given, family, label)
            return times(weight, terms.sum_over(each, *total.args[1:]), transposed(weight))
        try:
            if all(self._is_computable(term, given, model, label) for term in (first, second)):
                return moments.covariance(first, second, model, self._random(given, model))
        except NotGaussian:
            pass
        left, right = (minus(term, self._expectation(term, given, family, label)) for term in (first, second))
        return self._expectation(terms.mul(left, transposed(right)), given, family, label)

    def _random(self, given: Sequence[Term], model: Model) -> list[Term]:
        return [term for term in given if not model.law_of.keys().isdisjoint(term.symbols)]

    def _knows(self, given: Sequence[Term], model: Model) -> bool:
        """Whether each of these conditions is one of the model's variables or parameters."""
        stated = [self.randomness.stated[law] for law in model.laws if law in self.randomness.stated]
        nodes = [node for law in stated for node in (*law.parts.values(), *law.given)]
        known = {*self.problem.beneath(*nodes, *self.problem.definitions.values())}
        return all(latex(term) in known for term in given if term not in self._random(given, model))

    def _density(self, node: Node) -> Term:
        *targets, given = node.args
        if not self.problem.lens.any_density and all(item.kind != "relation" for item in targets):
            point = (
                terms.stack(self.builder.term(target) for target in targets)
                if self._are_columns(targets)
                else None
            )
            conditions, values = self._conditions(given)
            if point and (law := self._distribution(point, conditions, node.text)):
                return terms.density(point, *(terms.substitute(moment, values) for moment in law))
        events = [self._event(item) for item in (*targets, *given.args)]
        whole, part = events, events[len(targets) :]
        return (
            times(self._joint(node.text, whole), terms.inverse(self._joint(node.text, part)))
            if part
            else self._joint(node.text, whole)
        )

    def _are_columns(self, targets: Sequence[Node]) -> bool:
        return all(self.builder.term(target).cols == ONE for target in targets)

    def _distribution(self, point: Term, given: list[Term], family: str) -> tuple[Term, Term] | None:
        """The mean and covariance, if the stated laws determine them."""
        model = self.randomness.model(family, with_lawless=False)
        if any(model.law_of.keys().isdisjoint(part.symbols) for part in parts_of(point)) or not self._knows(
            given, model
        ):
            return None
        law = model.law_of.get(point)
        if family.startswith("q") and law and not (self.randomness.stated[law].family or given):
            return None  # q(x) is another density than the one that x ~ N(m, S) states
        asked = {latex(term) for term in given}
        # The moments in a prior are constants, even if a recursion later defines those of the next time.
        priors = (self.randomness.stated[law] for law in model.laws)
        parameters = {
            n.text for law in priors if not law.given for n in law.parts.values() if n.kind == "name"
        }
        letters = {names.letter(latex(variable)) for variable in model.law_of}
        for law in model.laws:
            stated = self.randomness.stated[law]
            used = self.problem.beneath(*stated.parts.values())
            for name in (name for node in stated.given for name in node.names if name not in asked):
                is_random = name in used and not model.law_of.keys().isdisjoint(
                    self.builder.name(name).symbols
                )
                # A law given the data, or given an earlier state with no law, says nothing without them.
                if not is_random and (name not in used or names.letter(name) in letters):
                    return None
        if any(
            name in self.problem.folded or name in self.problem.hidden
            for name in self.problem.primitives
            if name not in asked
            and name not in parameters
            and self.builder.name(name) not in model.law_of
            and self.builder.name(name).cols == ONE
        ):
            return None
        try:
            return moments.distribution(point, model, self._random(given, model))
        except NotGaussian:
            return None

    def _event(self, item: Node) -> list[tuple[Term, ...]]:
        if item.kind == "relation":
            if item.text != "=":
                raise Unreadable("the probability of an event is out of scope", (item.start, item.end))
            return [tuple(map(self.builder.term, item.args))]
        return [(part,) for part in parts_of(self.builder.term(item))]

    def _joint(self, family: str, events: Sequence[list[tuple[Term, ...]]]) -> Term:
        """An unknown joint density. With a conditional as a ratio of two, the product rule is algebra."""
        items = sorted(
            {item for event in events for item in event}, key=lambda item: [latex(t) for t in item]
        )
        if not items:
            return terms.number(1)
        slots = iter(range(1, 1000))
        template = ",".join("=".join(f"#{next(slots)}" for _ in item) for item in items)
        joint = terms.apply(f"{family or 'p'}({template})", [term for item in items for term in item])
        self._joints[joint] = family, items
        self.randomness.facts[Has(joint, Property.POSITIVE_DEFINITE)] = None
        return joint

    def _normal(self, node: Node) -> tuple[Term, Term]:
        law = None
        if node.kind == "name":
            laws = self.randomness.model(node.text, with_lawless=False).laws
            law = (laws[0].mean, laws[0].covariance) if len(laws) == 1 and laws[0].gaussian else None
        elif (density := unnamed(self.builder.term(node))).op is Op.DENSITY:
            law = density.args[1], density.args[2]
        if law is None:
            raise Unreadable("this divergence is not between two known Gaussians", (node.start, node.end))
        self._oblige(law[1])
        return law

    def _integral(self, node: Node) -> Term:
        variable = self.builder.term(node.args[1])
        body = self.observed(self.builder.term(node.args[0]))

        def evaluate(term: Term) -> Term | None:
            try:
                value, precision = gaussian_integral(term, variable)
            except NotGaussian:
                return self._marginal(term, variable)
            self._oblige(simplify(precision))
            return value

        if variable not in body.symbols:
            raise Unreadable("cannot tell how the integrand depends on its variable", (node.start, node.end))
        require_visible(self.builder, node.args[1].text, node.args[:1])
        return self._applied(Linear(rf"\int #1 \, d{latex(variable)}", [variable], evaluate), body)

    def _marginal(self, integrand: Term, variable: Term) -> Term | None:
        """Integrating a variable out of the only joint density that has it leaves the others' density."""
        number, scalars, chain = factors(integrand)
        powers: Counter[Term] = Counter()
        for factor in (*scalars, *chain):
            powers[factor.args[0] if factor.op is Op.INVERSE else factor] += (
                -1 if factor.op is Op.INVERSE else 1
            )
        moving = [factor for factor, power in powers.items() if power and variable in factor.symbols]
        if len(moving) != 1 or powers[moving[0]] != 1 or moving[0] not in self._joints or chain:
            return None
        family, items = self._joints[moving[0]]
        rest = [item for item in items if item != (variable,)]
        if any(variable in term.symbols for item in rest for term in item):
            return None
        fixed = [
            terms.power(f, terms.number(power)) for f, power in powers.items() if power and f is not moving[0]
        ]
        return times(terms.number(number), *fixed, self._joint(family, [rest]))

    def observed(self, term: Term) -> Term:
        """With data as plain letters: a likelihood varies its parameters, and holds `y = Xβ + ε` fixed."""
        asked = {
            name
            for root in self.problem.expressions
            for n in root.nodes
            if n.kind == "prob"
            for name in n.names
        }
        data = [
            name
            for name, body in self.problem.definitions.items()
            if self.randomness.is_noisy(body) or (name in asked and self._is_random(name))
        ]
        return terms.substitute(term, {self.builder.name(name): self.builder.symbol(name) for name in data})

    def _is_random(self, name: str) -> bool:
        term = self.builder.name(name)
        random = {variable for law in self.randomness.stated for variable in law.variables}
        return list(parts_of(term)) == [term] and not random.isdisjoint(term.symbols)
