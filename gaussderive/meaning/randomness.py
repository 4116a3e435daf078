"""Which symbols of a problem are random, and the model that their stated and unstated moments make."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING

from gaussderive.algebra import terms
from gaussderive.algebra.claims import Fact, Has, Property
from gaussderive.algebra.latex import latex
from gaussderive.algebra.sizes import ONE, Size
from gaussderive.algebra.terms import Op, Term
from gaussderive.gaussian.model import Law, Model, NotGaussian
from gaussderive.gaussian.tidy import is_zero, minus, times, transposed, unnamed
from gaussderive.meaning.dependence import is_entry_of, may_coincide
from gaussderive.meaning.gather import Moments
from gaussderive.meaning.habits import Habit
from gaussderive.meaning.independence import is_customary, said_of
from gaussderive.syntax import names
from gaussderive.syntax.tree import Node, Unreadable

if TYPE_CHECKING:
    from gaussderive.meaning.build import Builder

_RANDOM = frozenset({"random", "noise", "gaussian", "standard_normal"})
_PLAIN = (Op.SYMBOL, Op.APPLY, Op.NUMBER, Op.IDENTITY, Op.ZERO, Op.POWER, Op.INVERSE, Op.NAMED)


def parts_of(column: Term) -> Iterator[Term]:
    """The pieces of a stack, through its name."""
    inner = unnamed(column)
    if inner.op is Op.BLOCK and inner.data == 1:
        for part in inner.args:
            yield from parts_of(part)
    else:
        yield column


def _unknown(operator: str, variables: tuple[Term, ...], *shape: Size) -> Term:
    """A moment that nothing states. It depends on a variable's indices, and not on its value."""
    name = rf"\mathrm{{{operator}}}[{', '.join(map(latex, variables))}]"
    indices = [index for variable in variables if variable.op is Op.APPLY for index in variable.args]
    return terms.apply(name, indices, *shape) if indices else terms.symbol(name, *shape)


class Randomness:
    def __init__(self, builder: "Builder") -> None:
        self.builder, self.problem, self.scope = builder, builder.problem, builder.problem.scope
        self.facts: dict[Fact, None] = {}
        self.assumptions: dict[str, None] = {}
        self.has_unknowns = False  # a mean or a cross-covariance that nothing states
        self.is_guessed = False  # a symbol was taken to be random for want of a reason not to
        self.stated: dict[Law, Moments] = {}
        self._models: dict[tuple[str, bool], Model | None] = {}
        self.name_of: dict[Term, str] = {}

    def _sides_of_moments(self) -> tuple[set[str], set[str]]:
        """The symbols that the step has under a moment, and those that it has outside any."""
        found: tuple[set[str], set[str]] = set(), set()
        pending = [
            (root, 1) for root in (*self.problem.roots, *(n for p in self.problem.premises for n in p))
        ]
        while pending:
            node, side = pending.pop()
            if node.kind == "name" and node.text not in found[side]:
                found[side].add(node.text)
                pending += [(body, side)] if (body := self.problem.definitions.get(node.text)) else []
            pending += [(arg, 0 if node.kind in ("E", "cov") else side) for arg in node.args]
        return found

    @cached_property
    def lawless(self) -> dict[Term, str]:
        """The random symbols that have no stated moment. What a moment's value is made of is not random."""
        inside, outside = self._sides_of_moments()
        laws = [law for law in self.problem.laws if law.variable.kind != "list"]
        columns = [law.variable for law in laws if self.builder.term(law.variable).cols == ONE]
        with_law = self.problem.beneath(*columns)
        parameters = self.problem.beneath(*(node for law in laws for node in law.parts.values()))
        conditions = {name for law in laws for node in law.given for name in node.names}
        conditions |= {
            n for root in self.problem.expressions for g in root.nodes if g.kind == "list" for n in g.names
        }
        said: dict[str, bool] = {}
        for name in self.problem.primitives:
            described, term = self.scope.describe(name).said, self.builder.name(name)
            if name in with_law or name not in inside or term.op not in (Op.SYMBOL, Op.APPLY):
                continue
            sections = self.scope.knowledge.dialect.distributed.get(name, ())
            is_distributed = self.scope.where.section in sections and "constant" not in described
            is_variable = is_distributed or (name in conditions and term.cols == ONE)
            if described & _RANDOM or (is_variable and name not in parameters):
                said[name] = True
            elif not (
                name in outside
                or name in parameters
                or "constant" in described
                or name in self.problem.binders
            ):
                is_habitual = self.scope.has_habit(name, Habit.RANDOM) or name in self.problem.folded
                if is_habitual or term.cols == ONE or name in self.problem.hidden:
                    said[name] = is_habitual or name in self.problem.hidden
        # An author who states normal laws states them for all that is random.
        is_all_said = self.problem.lens.few_random or any(law.gaussian for law in laws)
        chosen = [name for name, sure in said.items() if sure or not is_all_said]
        self.is_guessed = not all(said[name] for name in chosen)
        if not chosen and not with_law:
            free = [
                n
                for n in self.problem.primitives
                if n in inside and "constant" not in self.scope.describe(n).said
            ]
            chosen = [
                n
                for n in free
                if self.builder.name(n).op in (Op.SYMBOL, Op.APPLY) and n not in self.problem.binders
            ]
        fixed = [n for n in self.problem.primitives if n in inside and n not in chosen and n not in with_law]
        fixed = [
            name
            for name in fixed
            if name not in {*parameters, *self.builder.size_letters, *self.problem.binders}
        ]
        for name, whole in product(fixed, [*chosen, *with_law]):
            first, second = self.builder.name(name), self.builder.name(whole)
            is_plain = {first.op, second.op} <= {Op.SYMBOL, Op.APPLY}
            if is_plain and (is_entry_of(first, second) or may_coincide(name, whole)):
                raise Unreadable(f"cannot relate ${name}$ to the random ${whole}$")
        if fixed:
            self.assumptions[f"${', '.join(fixed)}$ {'are' if fixed[1:] else 'is'} constant"] = None
        return {self.builder.name(name): name for name in chosen}

    def model(self, family: str, with_lawless: bool) -> Model:
        key = family, with_lawless
        if key not in self._models:
            self._models[key] = None
            self._models[key] = Model(self._laws(family, with_lawless), self._cross)
        model = self._models[key]
        if model is None:
            raise Unreadable("a law is stated in terms of its own moments")
        return model

    def hold_conditions_fixed(self, family: str, given: Sequence[Term]) -> None:
        """A law given z says what the moments are only if z is given, or has a law, or is constant."""
        model = self.model(family, with_lawless=True)
        known = {latex(term) for term in (*given, *model.law_of)} | self.problem.definitions.keys()
        conditions = (node for law in model.laws if law in self.stated for node in self.stated[law].given)
        for name in (name for node in conditions for name in node.names):
            if name in self.problem.names and name not in known:
                self.assumptions[f"${name}$ is constant"] = None

    def whole_model(self) -> Model:
        """All the stated laws, taking their noises to be independent where nothing says otherwise."""

        def cross(first: Law, second: Law) -> Term | None:
            if (stated := self._stated_cross(first, second)) is None:
                stated = self._stated_cross(second, first)
                return None if stated is None or is_zero(stated) else transposed(stated)
            return None if is_zero(stated) else stated

        return Model(self._laws("", with_lawless=False), cross)

    def _laws(self, family: str, with_lawless: bool) -> list[Law]:
        order = [family, ""] if family else ["", "p", *(law.family for law in self.problem.laws)]
        laws: list[Law] = []
        covered: set[Term] = set()
        for stated in sorted(
            (law for law in self.problem.laws if law.family in order), key=lambda law: order.index(law.family)
        ):
            if stated.variable.kind == "list":
                continue
            variables = tuple(parts_of(self.builder.term(stated.variable)))
            if all(v.op in (Op.SYMBOL, Op.APPLY) and v.cols == ONE and v not in covered for v in variables):
                covered.update(variables)
                laws.append(self._law(variables, stated))
        self.name_of.update((self.builder.name(name), name) for name in self.problem.primitives)
        if with_lawless:
            laws += [self._law((v,), None) for v in self.lawless if v.cols == ONE and v not in covered]
        return laws

    def _law(self, variables: tuple[Term, ...], stated: Moments | None) -> Law:
        size = terms.stack(variables).rows
        parts = {part: self.builder.term(node) for part, node in stated.parts.items()} if stated else {}
        if stated and stated.gaussian and "cov" in parts:
            parts["cov"] = self._as_covariance(stated.parts["cov"], parts["cov"])
        said = self.scope.describe(latex(variables[0])).said
        if "standard_normal" in said:
            parts = {"E": terms.zero(size), "cov": terms.identity(size)} | parts
        lens = self.problem.lens
        if "E" not in parts and (
            "zero_mean" in said or lens.centred or (lens.customs and self.is_noise(variables[0]))
        ):
            parts["E"] = terms.zero(size)
            self.assumptions[f"${latex(variables[0])}$ has zero mean"] = None
        self.has_unknowns |= "E" not in parts
        mean = parts.get("E") or terms.stack(_unknown("E", (v,), v.rows) for v in variables)
        second = self.builder.spread(
            parts.get("cov") or parts.get("raw") or _unknown("Cov", variables, size, size), size
        )
        is_plain = all(
            part.op in (*_PLAIN, Op.MUL, Op.BLOCK, Op.TRANSPOSE) for part in terms.subterms(second)
        )
        is_definite = is_plain and not any(p.op is Op.TRANSPOSE for p in second.args if second.op is Op.MUL)
        self.facts[
            Has(
                second,
                Property.POSITIVE_DEFINITE if is_definite and not is_zero(second) else Property.SYMMETRIC,
            )
        ] = None
        is_raw = "raw" in parts and "cov" not in parts
        covariance = minus(second, times(mean, transposed(mean))) if is_raw else second
        law = Law(
            variables,
            mean,
            covariance,
            bool(stated and stated.gaussian) or bool(said & {"gaussian", "standard_normal"}),
        )
        if stated:
            self.stated[law] = stated
        return law

    def _as_covariance(self, written: Node, spread: Term) -> Term:
        """Some authors write `N(μ, σ)` or `N(μ, Λ)`, and say which they mean."""
        said = self.scope.describe(written.text).said_near if written.kind == "name" else frozenset()
        if "covariance" in said:
            return spread
        if "deviation" in said and spread.is_scalar:
            return terms.mul(spread, spread)
        return terms.inverse(spread) if "precision" in said else spread

    def is_noise(self, variable: Term) -> bool:
        name = latex(variable)
        return any("noise" in self.scope.describe(known).said for known in (name, names.stem(name)))

    def _cross(self, first: Law, second: Law) -> Term | None:
        said = said_of(self, first, second)
        for one, other in ((first, second), (second, first)):
            if (stated := self._stated_cross(one, other)) is not None and not (said and is_zero(stated)):
                return stated if one is first else transposed(stated)
            if self._is_conditioned_on(one, other):
                return None
        pair = first.variables + second.variables
        if len({variable.args for variable in pair if variable.op is Op.APPLY}) > 1:
            raise NotGaussian("two members of a family may be the same one", pair[0])
        ordered = sorted((first, second), key=lambda law: latex(law.variables[0]))
        rows, cols = (terms.stack(law.variables).rows for law in ordered)
        if (
            said
            or self.problem.lens.centred
            or (self.problem.lens.customs and is_customary(self, first, second))
        ):
            self.assumptions[
                " and ".join(map(self._noise_name, ordered)) + f" are {said or 'independent'}"
            ] = None
            cross = terms.zero(rows, cols) if said == "uncorrelated" else None
            # Two Gaussians that are merely uncorrelated need not have a Gaussian sum.
            needs_joint = any(root.kinds & {"prob", "law", "power"} for root in self.problem.roots)
            if cross is not None and first.gaussian and second.gaussian and needs_joint:
                self.assumptions[" and ".join(map(self._noise_name, ordered)) + " are jointly Gaussian"] = (
                    None
                )
        else:
            self.has_unknowns = True
            cross = _unknown("Cov", ordered[0].variables + ordered[1].variables, rows, cols)
        return cross if cross is None or ordered[0] is first else transposed(cross)

    def _noise_name(self, law: Law) -> str:
        shown = ", ".join(map(latex, law.variables))
        return f"the noise in ${shown}$" if law in self.stated and self.stated[law].given else f"${shown}$"

    def _stated_cross(self, first: Law, second: Law) -> Term | None:
        for stated in self.problem.laws:
            if stated.variable.kind == "list":
                sides = [tuple(parts_of(self.builder.term(arg))) for arg in stated.variable.args]
                if sides == [first.variables, second.variables] and not self.has_parents(first, second):
                    if "cov" in stated.parts:
                        return self.builder.term(stated.parts["cov"])
                    return minus(
                        self.builder.term(stated.parts["raw"]), times(first.mean, transposed(second.mean))
                    )
        return None

    def has_parents(self, *laws: Law) -> bool:
        random = {variable for law in self.stated for variable in law.variables}
        return any(not random.isdisjoint(law.mean.symbols) for law in laws)

    def _is_conditioned_on(self, child: Law, other: Law) -> bool:
        """Given its conditions, a variable's noise has one law, so it is independent of all that they fix."""
        stated = self.stated.get(child)
        if stated is None:
            return False
        shapes = self.builder.shapes
        known = [
            node for node in stated.given if all(shapes.key(name) in shapes.of_name for name in node.names)
        ]
        given = {
            part for node in known if node.kind == "name" for part in parts_of(self.builder.name(node.text))
        }
        random = {variable for law in self.stated for variable in law.variables} | self.lawless.keys()
        # "y ~ N(Hx, R)" speaks of y given x.
        given |= random & child.mean.symbols
        return given >= {*other.variables, *(random & other.mean.symbols)}

    def is_noisy(self, body: Node) -> bool:
        """Whether a definition adds a noise, so that it describes data, which are held fixed."""
        for summand in body.bare.args if body.bare.kind == "sum" else ():
            name = summand.bare.text
            if summand.bare.kind == "name" and name not in self.problem.definitions:
                is_error = names.letter(name) in (r"\epsilon", r"\varepsilon")
                laws = self.scope.latest(self.scope.knowledge.laws, name)
                is_centred = any(law.moments({}).get("E", law.variable).kind == "zero" for law, _ in laws)
                is_unread_law = not laws and name in self.scope.knowledge.dialect.distributed
                if is_error or is_centred or is_unread_law or "noise" in self.scope.describe(name).said:
                    return True
        return False
