"""A derivation's results as a module of NumPy functions, with the same names for the same parts."""

import json
import re
from collections.abc import Iterator

from gaussderive.algebra import terms
from gaussderive.algebra.numpy_code import Identifiers, NoCodeError, numpy_code
from gaussderive.algebra.sizes import Size
from gaussderive.algebra.terms import Op, Term
from gaussderive.derivation.steps import Derivation, Section
from gaussderive.errors import InputError
from gaussderive.gaussian.tidy import inverted
from gaussderive.report.unicode import line

LINE = 100
HEADER = '''\
"""Derived by gaussderive. A scalar is a float, and a vector is a column: an array of shape (n, 1)."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
'''
_SHAPE_CHECK = '''\
def _sizes(**arrays: tuple[Array, tuple[str, str]]) -> dict[str, int]:
    """The value of each size. A misfit is refused, since NumPy would broadcast it without a word."""
    sizes = {"1": 1}
    for name, (array, letters) in arrays.items():
        shape = np.shape(array)
        if len(shape) != 2 or any(sizes.setdefault(x, n) != n for x, n in zip(letters, shape)):
            raise ValueError(f"{name} must have shape ({', '.join(letters)}), not {shape}")
    return sizes
'''


def render(derivation: Derivation) -> str:
    functions = Identifiers()
    try:
        bodies = ["\n".join(_function(section, functions)) + "\n" for section in derivation.sections]
    except NoCodeError as error:
        raise InputError(f"the result cannot be written in NumPy: {error}") from None
    return "\n\n".join([HEADER, _SHAPE_CHECK, *dict.fromkeys(bodies)])


def _function(section: Section, functions: Identifiers) -> Iterator[str]:
    names = Identifiers(["Array", "NDArray", "sizes"])
    results = [terms.rewrite(value, _for_code) for value in section.results.values()]
    parts = list(terms.subterms(*results))
    inputs = sorted(
        (part for part in parts if part.op is Op.SYMBOL), key=lambda part: names[part.data].lower()
    )
    arrays = [part for part in inputs if not part.is_scalar]
    assignments = [f"{names[x.data]} = {numpy_code(x.args[0], names)}" for x in parts if x.op is Op.NAMED]
    returned = [numpy_code(value, names) for value in results]
    shown = {str(size) for array in arrays for size in array.shape}
    letters = sorted({letter for part in parts for size in _written_sizes(part) for letter in size.letters})
    used = [x for x in letters if re.search(rf"\b{names[x]}\b", " ".join([*assignments, *returned]))]

    parameters = [f"{names[x.data]}: {_type(x)}" for x in inputs] + [
        f"{names[x]}: int" for x in used if x not in shown
    ]
    types = [_type(value) for value in section.results.values()]
    result = types[0] if len(types) == 1 else f"tuple[{', '.join(types)}]"
    yield from _call(
        f"def {functions[section.function]}(", ["*", *parameters] if parameters else [], f") -> {result}:", ""
    )
    summary = f"The {' and '.join(section.results)} of {line(section.title)}."
    yield '    """' + summary.replace("\\", "\\\\").replace('"', '\\"') + '"""'
    if arrays:
        shapes = [
            f"{names[x.data]}=({names[x.data]}, ({_quoted(x.rows)}, {_quoted(x.cols)}))" for x in arrays
        ]
        yield from _call("sizes = _sizes(" if shown.intersection(used) else "_sizes(", shapes, ")", "    ")
    yield from (f"    {names[letter]} = sizes[{_quoted(letter)}]" for letter in used if letter in shown)
    yield from (f"    {assignment}" for assignment in assignments)
    if len(returned) == 1 or all(code.isidentifier() for code in returned):
        yield f"    return {', '.join(returned)}"
    else:
        yield from (
            f"    {names[role]} = {code}" for role, code in zip(section.results, returned, strict=True)
        )
        yield f"    return {', '.join(names[role] for role in section.results)}"


def _for_code(term: Term) -> Term:
    """A named inverse is kept uninverted, so that each use of it is a solve."""
    if term.op is Op.INVERSE:
        return inverted(term.args[0])
    if term.op not in (Op.SYMBOL, Op.NAMED):
        return term
    name = term.data.replace(r"\mid", " given ").replace("|", " given ")
    if term.op is Op.SYMBOL:
        return terms.symbol(name, *term.shape)
    [body] = term.args
    if body.op is Op.INVERSE and not body.is_scalar:
        return terms.inverse(terms.named(f"{name} inv", body.args[0]))
    return terms.named(name, body)


def _written_sizes(term: Term) -> tuple[Size, ...]:
    return (term.data,) if term.op is Op.SIZE else term.shape


def _type(term: Term) -> str:
    return "float" if term.is_scalar else "Array"


def _quoted(size: Size | str) -> str:
    return json.dumps(str(size))


def _call(start: str, arguments: list[str], end: str, indent: str) -> list[str]:
    whole = f"{indent}{start}{', '.join(arguments)}{end}"
    if len(whole) <= LINE:
        return [whole]
    return [indent + start, *(f"{indent}    {argument}," for argument in arguments), indent + end]
