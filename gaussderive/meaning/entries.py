"""Indexed letters as entries and rows of the vector or matrix with the same letter.

With `e_i` the i-th unit vector, `x_i` is `xᵀe_i` and `a_{ij}` is `e_iᵀ A e_j`. A sum over all i then needs
only `Σ e_i = 1` and `Σ e_i e_iᵀ = I`, which are the moments of a unit vector drawn at random.
"""

import re
from collections.abc import Container

from gaussderive.algebra import terms
from gaussderive.algebra.terms import Term
from gaussderive.gaussian.model import Law, Model, NotGaussian
from gaussderive.gaussian.moments import expectation
from gaussderive.gaussian.tidy import minus, times, transposed
from gaussderive.syntax import names
from gaussderive.syntax.tree import Node

ONES = r"\mathbf{1}"
_INDEXED = re.compile(r"_\{([a-z]),?([a-z])?\}|\^\{\(([a-z])\)\}")


def _capital(stem: str) -> str:
    letter = names.letter(stem)
    return stem[::-1].replace(
        letter[::-1], ("\\" * letter.startswith("\\") + letter.lstrip("\\").capitalize())[::-1], 1
    )[::-1]


def whole_of(name: str, wholes: Container[str], indices: Container[str]) -> tuple[str, list[str]] | None:
    """The array among `wholes` that a name could be a piece of, and its indices."""
    stem = names.stem(name)
    found = _INDEXED.fullmatch(name, len(stem))
    letters = [letter for letter in found.groups() if letter] if found else []
    if not letters or not all(letter in indices or letter in "ijk" for letter in letters):
        return None
    choices = (
        (_capital(stem),)
        if letters[1:]
        else ()
        if names.is_capital(stem) and stem not in wholes
        else (stem, _capital(stem))
    )
    return next(((whole, letters) for whole in choices if whole in wholes), None)


def as_piece(array: Node, letters: list[str], by_columns: bool) -> Node:
    units = [array.over("unit", text=letter) for letter in letters]
    if units[1:]:
        return array.over("entry", array, *units)
    return array.over("product", array if by_columns else array.over("transpose", array), units[0])


def summed(body: Term, unit: Term) -> Term | None:
    """The sum over all unit vectors, if the body is at most quadratic in them."""
    count, ones = terms.size_value(unit.rows), terms.symbol(ONES, unit.rows)
    mean = times(terms.inverse(count), ones)
    spread = minus(times(terms.inverse(count), terms.identity(unit.rows)), times(mean, transposed(mean)))
    try:
        return times(count, expectation(body, Model([Law((unit,), mean, spread, gaussian=False)])))
    except NotGaussian:
        return None
