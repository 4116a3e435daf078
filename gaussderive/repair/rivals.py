"""The facts that an author may have left unsaid, which would explain a false step as well as a slip."""

from collections.abc import Iterator
from itertools import chain, pairwise

from gaussderive.algebra import terms
from gaussderive.algebra.claims import Equal, Fact, Has, Outcome, Property
from gaussderive.algebra.decide import decide
from gaussderive.algebra.latex import describe
from gaussderive.algebra.screening import Screen
from gaussderive.algebra.terms import Op
from gaussderive.judge.answer import Answer
from gaussderive.judge.attempts import Attempt
from gaussderive.meaning.survey import Survey
from gaussderive.syntax import names
from gaussderive.syntax.tree import Node

Grams = set[tuple[int, str]]


def gram_letters(survey: Survey) -> Grams:
    """Each section with the X of its `XᵀX` and `XXᵀ`, which nobody writes for a symmetric X, and of `XX`."""
    found: Grams = set()
    for statement in survey.statements:
        nodes = (node for side in statement.sides if side.tree for node in side.tree.nodes)
        for pair in (pair for node in nodes if node.kind == "product" for pair in pairwise(node.args)):
            first, second = (node.args[0] if node.kind == "transpose" else node for node in pair)
            if first.kind == second.kind == "name" and first.text == second.text:
                found.add((statement.where.section, first.text))
    return found


def rival_facts(answer: Answer, grams: Grams) -> list[str]:
    """Facts that the author may have left unsaid, any one of which makes the step true."""
    informed = (attempt for attempt in answer.refutations if attempt.lens.customs)
    attempt = next(chain(informed, answer.refutations), None)
    if attempt is None or attempt.claim is None:
        return []
    for facts, wording in _plausible(attempt, grams):
        premises = [*attempt.facts, *facts]
        if (
            Screen(premises).agrees(attempt.claim)
            and decide(attempt.claim, premises).outcome is not Outcome.REFUTED
        ):
            return [wording or " and ".join(map(describe, facts))]
    return []


def _plausible(attempt: Attempt, grams: Grams) -> Iterator[tuple[list[Fact], str]]:
    assert attempt.reading and attempt.problem
    problem, builder = attempt.problem, attempt.reading.builder
    letters = {
        name: term for name in problem.primitives if (term := builder.name(name)).op in (Op.SYMBOL, Op.APPLY)
    }
    square = {name: term for name, term in letters.items() if term.rows == term.cols and not term.is_scalar}
    plain = {name: term for name, term in square.items() if not problem.scope.describe(name).said & _SHAPING}

    def transposed(*trees: Node) -> set[str]:
        return {
            node.args[0].names[0]
            for tree in trees
            for node in tree.nodes
            if node.kind == "transpose" and len(node.args[0].nodes) <= 2 and node.args[0].names
        }

    # An author who transposes a letter on both sides, or in a definition, does not take it to be symmetric.
    oriented = transposed(problem.roots[0]) & transposed(problem.roots[1]) | transposed(
        *problem.definitions.values()
    )
    turned = {name for node in problem.roots[0].nodes if node.kind == "transpose" for name in node.names}
    oriented |= {name for name in turned & transposed(problem.roots[1]) if names.letter(name) not in _SPREADS}
    oriented |= {name for name in plain if (problem.scope.where.section, name) in grams}
    symmetric: list[Fact] = [
        Has(term, Property.SYMMETRIC) for name, term in plain.items() if name not in oriented
    ]
    yield from (([fact], "") for fact in symmetric)
    if len(symmetric) > 1:
        yield symmetric, ""
    covariances = {fact.term for fact in attempt.facts if isinstance(fact, Has)}
    for name, term in letters.items():
        if (
            term.cols.number != 1
            and term not in covariances
            and name in transposed(*problem.expressions)
            and _is_basis(name)
        ):
            yield [Has(term, Property.ORTHOGONAL)], ""
    unshaped = [
        name
        for name in square
        if name in attempt.reading.shapes.inferred and not _looks_like_array(name, attempt)
    ]
    if unshaped:
        yield (
            [
                Equal(
                    square[name], terms.mul(terms.symbol(f"{{{name}}}_0"), terms.identity(square[name].rows))
                )
                for name in unshaped
            ],
            f"${', '.join(unshaped)}$ {'are scalars' if unshaped[1:] else 'is a scalar'}",
        )


_SPREADS = ("P", "S", "Q", "R", "C", r"\Sigma", r"\Lambda")  # so often symmetric that a ᵀ comes and goes
_SHAPING = frozenset({"lower_triangular", "upper_triangular", "orthogonal", "asymmetric"})


def _is_basis(name: str) -> bool:
    """The letters that authors keep for orthogonal matrices."""
    return names.letter(name) in ("U", "V", "Q", "R", "P", "O", "E", r"\Gamma", "W", "T", "S")


def _looks_like_array(name: str, attempt: Attempt) -> bool:
    assert attempt.problem
    return any(
        root.kinds & {"transpose", "identity", "grid", "tr", "det", "inverse"}
        or any(n.bold for n in root.nodes)
        for root in attempt.problem.expressions
    )
