"""The sentences from which a proved step follows with nothing left to custom or to inference."""

from collections import defaultdict
from collections.abc import Iterator

from gaussderive.algebra.claims import AtLeast, Equal, Has, Relation
from gaussderive.algebra.latex import describe
from gaussderive.algebra.terms import Op, Term, rewrite, symbol
from gaussderive.judge.attempts import Attempt
from gaussderive.meaning.reading import space_of
from gaussderive.meaning.records import Definition
from gaussderive.meaning.survey import Survey


def premises(proof: Attempt, survey: Survey) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_sentences(proof, survey)))


def _sentences(proof: Attempt, survey: Survey) -> Iterator[str]:
    assert proof.reading and proof.decision
    reading, problem = proof.reading, proof.reading.problem

    def spelled(name: str) -> str:
        return survey.spelling(name, problem.scope.where.position)[1]

    def respelled(term: Term) -> Term:
        return rewrite(
            term, lambda t: symbol(spelled(t.data), *t.shape) if t.op in (Op.SYMBOL, Op.NAMED) else t
        )

    spaces: dict[str, list[str]] = defaultdict(list)
    for name in problem.primitives:
        term = reading.builder.name(name)
        is_constant = proof.comparison[0] is Relation.UP_TO_CONSTANT and term.is_scalar and name[0] in "Cc"
        if term.op is not Op.SIZE and name not in problem.binders and not is_constant:
            spaces[space_of(term)].append(spelled(name))
    if spaces:
        yield (
            "Let " + _listed([rf"${', '.join(group)} \in {space}$" for space, group in spaces.items()]) + "."
        )
    for entry in sorted(problem.used, key=lambda entry: (entry.statement.where.position, entry.sign)):
        is_definition = isinstance(entry, Definition) and ":=" in entry.tex
        yield f"{'Define' if is_definition else 'Suppose'} ${entry.tex}$."
    for law in problem.laws:
        if (
            law.gaussian
            and law.variable.kind == "name"
            and "gaussian" in problem.scope.describe(law.variable.text).said
        ):
            yield f"Suppose ${spelled(law.variable.text)}$ is Gaussian."
    for fact in proof.decision.conditions:
        if isinstance(fact, Has) and fact in reading.stated + reading.customs:
            yield f"Suppose {describe(Has(respelled(fact.term), fact.property))}."
        elif isinstance(fact, Equal) and fact in reading.customs:
            yield f"Suppose {describe(Equal(respelled(fact.lhs), respelled(fact.rhs)))}."
        elif isinstance(fact, AtLeast):
            yield f"Suppose {describe(fact)}."
    yield from (f"Suppose {assumption}." for assumption in reading.randomness.assumptions)
    if proof.lens.layout == "numerator":
        yield "Derivatives are in numerator layout."


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
