"""A document's model as a problem, where each random column that an equation defines is a variable."""

from itertools import combinations

from gaussderive.algebra import terms
from gaussderive.algebra.sizes import ONE
from gaussderive.algebra.terms import Op, Term
from gaussderive.derivation.notation import Names
from gaussderive.derivation.problem import Problem, equation
from gaussderive.derivation.timeline import Clock
from gaussderive.gaussian.model import Law
from gaussderive.gaussian.tidy import is_zero, unnamed
from gaussderive.judge.stated import StatedModel


class Conversion:
    """With a clock, a symbol is random if any member of its family is."""

    def __init__(self, stated: StatedModel, asked: list[Term], clock: Clock | None) -> None:
        self._family = clock.family if clock else lambda term: term
        model = stated.model
        laws = [term for law in model.laws for term in (law.mean, law.covariance)]
        definitions = [x for x in terms.subterms(*stated.definitions, *laws, *asked) if x.op is Op.NAMED]
        self._variables = self._defined_variables(definitions, list(model.law_of))
        converted = [law._replace(mean=self(law.mean), covariance=self(law.covariance)) for law in model.laws]
        converted += [equation(symbol, self(named.args[0])) for named, symbol in self._variables.items()]
        crosses = {
            (a.variables[0], b.variables[0]): cross
            for a, b in combinations(model.laws, 2)
            if (cross := model.cross(a, b)) and not is_zero(cross)
        }
        # Of a compound covariance, the problem itself says which parts are definite.
        compounds = {
            law.covariance for law in model.laws if law.covariance.op in (Op.ADD, Op.MUL, Op.INVERSE)
        }
        facts = [fact for fact in stated.facts if fact[0] not in compounds]
        self.problem = Problem(converted, crosses, facts, Names(stated.names))
        self.problem.stacks = {
            self(x).args[0]: self(x) for x in reversed(definitions) if self._is_stack(self(x), converted)
        }
        used = set(terms.subterms(*laws, *asked))
        self.problem.spare_definitions = [
            terms.named(x.data, self(x.args[0])) for x in definitions if x not in used
        ]

    def __call__(self, term: Term) -> Term:
        done = dict(self._variables)
        for part in terms.subterms(term, within=lambda part: part not in self._variables):
            if part not in done:
                done[part] = terms.with_args(part, [done[arg] for arg in part.args])
        return done[term]

    def _defined_variables(self, definitions: list[Term], with_laws: list[Term]) -> dict[Term, Term]:
        columns = {
            named: terms.symbol(named.data, named.rows)
            for named in definitions
            if named.cols == ONE and unnamed(named).op is not Op.BLOCK
        }
        random = set(map(self._family, with_laws))
        found: dict[Term, Term] = {}
        while new := {
            named: symbol
            for named, symbol in columns.items()
            if named not in found
            and any(self._family(x) in {*random, self._family(symbol)} for x in named.symbols)
        }:
            found |= new
            random.update(map(self._family, new.values()))
        return {named: found[named] for named in columns if named in found}

    @staticmethod
    def _is_stack(named: Term, laws: list[Law]) -> bool:
        variables = {variable for law in laws for variable in law.variables}
        return named.op is Op.NAMED and named.args[0].op is Op.BLOCK and set(named.args[0].args) <= variables
