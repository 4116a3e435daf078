"""What may be assumed of a problem's symbols: what is stated, and what is customary."""

import re
from collections.abc import Iterator

from gaussderive.algebra import terms
from gaussderive.algebra.claims import Equal, Fact, Has, Property
from gaussderive.algebra.terms import Op
from gaussderive.meaning.build import Builder
from gaussderive.meaning.habits import Habit
from gaussderive.syntax import names

_PROPERTIES = {
    **{kind.name.lower(): [kind] for kind in Property},
    "projector": [Property.SYMMETRIC, Property.IDEMPOTENT],
}
_RECTANGULAR = (Property.FULL_RANK, Property.ORTHOGONAL)
_COVARIANCE_LETTERS = (r"\Sigma",)
_KERNEL_LETTERS = ("K", "P")  # covariances when two variables name the block, as in K_{uf}
_VARIABLE_PAIR = re.compile(r"[fu-z],?[fu-z]")


def stated_facts(builder: Builder) -> Iterator[Fact]:
    problem = builder.problem
    for name in problem.names:
        said, term = problem.said(name), builder.name(name)
        if said & {"positive", "deviation"} and term.is_scalar and term.op is not Op.SIZE:
            yield Has(term, Property.POSITIVE_DEFINITE)
        if "below_one" in said and term.is_scalar:
            yield Has(terms.sub(terms.number(1), term), Property.POSITIVE_DEFINITE)
        for what in sorted(said & _PROPERTIES.keys()):
            for kind in _PROPERTIES[what]:
                is_vector = term.cols.number == 1 and not term.is_scalar
                if (
                    term.rows == term.cols or (kind in _RECTANGULAR and not is_vector)
                ) and term.op is not Op.SIZE:
                    yield Has(term, kind)
    for left, right in problem.premises:
        yield Equal(builder.term(left), builder.term(right))


def _is_covariance(name: str, builder: Builder) -> bool:
    scope = builder.problem.scope
    said = scope.describe(name).said
    if "asymmetric" in said:
        return False
    return bool(said & {"covariance", "precision", "gram"}) or scope.has_habit(name, Habit.COVARIANCE)


def _mirror(name: str) -> str | None:
    """`K_{ba}` for `K_{ab}`."""
    below = names.subscript(name)
    parts = names.labels(below)
    if len(parts) != 2:
        return None
    return name.replace(f"_{{{below}}}", f"_{{{names.joined(parts[::-1], ',' in below)}}}", 1)


def customary_facts(builder: Builder) -> Iterator[Fact]:
    """A covariance, a precision or a quadratic form's matrix is symmetric, and a deviation is positive."""
    problem = builder.problem
    for name in problem.names:
        term, mirror = builder.name(name), _mirror(name)
        is_block = mirror is not None and (
            names.stem(name) in _COVARIANCE_LETTERS
            or _is_covariance(names.stem(name), builder)
            or (names.stem(name) in _KERNEL_LETTERS and bool(_VARIABLE_PAIR.fullmatch(names.subscript(name))))
        )
        if term.is_scalar:
            is_deviation = names.letter(name) == r"\sigma" or problem.scope.has_habit(name, Habit.DEVIATION)
            if (
                term.op is Op.SYMBOL
                and (is_deviation or _is_covariance(name, builder))
                and mirror in (None, name)
            ):
                yield Has(term, Property.POSITIVE_DEFINITE)
        elif mirror not in (None, name):
            # A named cross-covariance is never constrained, but its mirror image is its transpose.
            if (
                is_block
                and mirror in problem.names
                and name < mirror
                and builder.name(mirror).shape[::-1] == term.shape
            ):
                yield Equal(builder.name(mirror), terms.transpose(term))
        elif term.rows == term.cols and (is_block or _is_covariance(name, builder)):
            yield Has(term, Property.SYMMETRIC)
