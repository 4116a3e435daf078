"""Dependence on a variable that the terms do not show. To treat it as absent would prove false steps."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from gaussderive.algebra.terms import Op, Term
from gaussderive.syntax import names
from gaussderive.syntax.tree import Node, Unreadable

if TYPE_CHECKING:
    from gaussderive.meaning.build import Builder

_MOMENT_LETTERS = (r"\mu", r"\Sigma", r"\sigma", r"\Lambda", "m", "V", "S")


def require_visible(builder: "Builder", variable: str, expressions: Sequence[Node]) -> None:
    """Before differentiating or integrating by a variable, or calling something constant in it."""
    if culprit := next(_hiding(builder, variable, expressions), None):
        span = expressions[0].start, expressions[0].end
        raise Unreadable(f"cannot tell how {culprit} depends on ${variable}$", span)


def _hiding(builder: "Builder", variable: str, expressions: Sequence[Node]) -> Iterator[str]:
    problem, own = builder.problem, builder.name(variable)
    beneath = problem.beneath(*expressions)
    for name in beneath:
        if name == variable or name in problem.definitions:
            continue
        is_parameter = _is_parameter(variable, name)
        if is_parameter and "|" not in name and names.letter(name) in _MOMENT_LETTERS:
            # μ_θ is often the prior mean of θ, and as often a function of it.
            problem.glosses[f"${name}$ does not depend on ${variable}$"] = None
            is_parameter = False
        if (
            variable in problem.hidden.get(name, ())
            or is_parameter
            or _overlaps(builder.name(name), own)
            or any(variable in entry.written.names for entry in problem.scope.entries_of(name))
        ):
            yield f"${name}$"
    trees = [*expressions, *(problem.definitions[name] for name in beneath if name in problem.definitions)]
    operators = [node for tree in trees for node in tree.nodes if node.kind in ("call", "prob", "E", "cov")]
    moments = [node for node in operators if node.kind in ("E", "cov")]
    if any(_is_parameter(variable, node.text.split("(#")[0]) for node in operators if node not in moments):
        yield "a function"
    if moments and not builder.probability.is_evaluated:
        parameters = problem.beneath(*(node for law in problem.laws for node in law.parts.values()))
        if variable in parameters or any(_is_parameter(variable, node.text) for node in moments):
            yield "an expectation"


def _is_parameter(variable: str, name: str) -> bool:
    """The θ of `K_θ` and the x of `μ_{y|x}`. The x of `Σ_x` is only a label."""
    script = names.subscript(name)
    if not variable.startswith(("\\", "w")):
        script = script.partition("|")[2]
    return variable in re.findall(r"\\[A-Za-z]+|[A-Za-z]", script)


def _overlaps(other: Term, variable: Term) -> bool:
    """Whether one is an entry of the other, or a member of a family that the variable belongs to."""
    if variable.op is not Op.SYMBOL or other.op not in (Op.SYMBOL, Op.APPLY):
        return False
    if other.op is Op.APPLY and names.subscript(variable.data):
        slots = re.escape(other.data).replace(r"\#", "#")
        return bool(re.fullmatch(re.sub(r"#\d", r"[a-z0-9+-]+", slots), variable.data))
    return is_entry_of(other, variable)


def is_entry_of(first: Term, second: Term) -> bool:
    """Whether one of two symbols may be an entry of the other, as `a_{ij}` is of `A`."""
    scalar, array = sorted((first, second), key=lambda symbol: not symbol.is_scalar)
    is_indexed = re.fullmatch(r"[i-n\d#,]+", names.subscript(scalar.data)) and not names.subscript(array.data)
    is_named_alike = names.stem(scalar.data).lower() == names.stem(array.data).lower()
    return bool(is_indexed) and is_named_alike and scalar.is_scalar and not array.is_scalar


def may_coincide(first: str, second: str) -> bool:
    """Whether two names differ only in which of the usual counters they carry, as `x_i` and `x_j` do."""
    (one, counters), (other, _) = (names.family(name, "ij") for name in (first, second))
    return one == other and first != second and any(index.letter for index in counters)
