"""What a document says of its symbols, in maths (`A \\in \\mathbb{R}^{m \\times n}`) or in words."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from gaussderive.algebra.sizes import ONE, Size
from gaussderive.meaning.phrases import Phrase
from gaussderive.meaning.statements import Sentence, Side, Statement
from gaussderive.syntax import names
from gaussderive.syntax.parser import parse_text
from gaussderive.syntax.tree import Node, Unreadable, product

Extent = tuple[Size, Size | None]
"""Rows and columns. "n-dimensional" gives no columns: one for a vector, n for a matrix."""


class Trait(NamedTuple):
    """One thing said of a symbol: its extent, or a key of the languages' `descriptions`."""

    name: str
    what: str
    statement: Statement
    extent: Extent | None = None


_CODES = {
    **{"is": "c", "has": "h", "and": "&", "comma": ",", "of": "o", "in": "i", "not": "!", "apart": "|"},
    **{"filler": "a", "possessive": "p", "dimensional": "d", "by": "b"},
}
_DESCRIPTION_CODES = {"mean": "m", "covariance": "v", "other": "w"}
_FEATURE = r"(?:[kmvS]|[NX]d|[NX]b[NX])"
_NAMES = r"N(?!d|b)(?:(?:,?&|,)a*N(?![dbch]))*"
# "the known n × p design matrix X", "the covariance is S"
_ATTRIBUTIVE = re.compile(
    rf"(?<!!)(?P<features>{_FEATURE}(?:[ap]*w?{_FEATURE})*)(?:a|w|c(?=N(?!d)))?(?P<names>{_NAMES})"
)
# "A and B are symmetric n × n matrices", up to the next noun phrase that has a name of its own
_PREDICATIVE = re.compile(
    rf"(?<![oi|])(?<![oi|]a)(?P<names>N(?:(?:,?&|,)(?:a|{_FEATURE})*N(?!d))*),?a*(?:w?[ch]a*|(?=k+[,&]|k+$))"
    rf"(?P<features>(?:[aw]|p(?=[kv])|[io]a*(?=S)|{_FEATURE}|(?:,?&|,|h)[ch]?(?=a*k(?![kmvaw]*c?N)))+)"
)
_REALS = (r"\mathbb{R}", "R", r"\mathcal{R}")
_DEFINITE_CONES = {"++": "positive_definite", "+": "positive_semidefinite", "": "symmetric"}


def size_of(tree: Node) -> Size | None:
    """A polynomial in letters with whole coefficients, if the tree is one."""
    if tree.kind == "name":
        return Size.of(tree.text)
    if tree.kind == "number":
        return Size.of(int(tree.text)) if tree.text.isdigit() else None
    parts = [size_of(arg) for arg in tree.args if arg.text != r"\cdot"]
    sizes = [part for part in parts if part is not None]
    if not sizes or len(sizes) < len(parts):
        return None
    if tree.kind in ("sum", "product"):
        return reduce(Size.plus if tree.kind == "sum" else Size.times, sizes)
    if tree.kind == "neg":
        return sizes[0].times(Size.of(-1))
    return sizes[0] if tree.kind in ("bracket", "group", "script", "plus") and len(sizes) == 1 else None


def extent_of(tree: Node) -> Extent | None:
    """From `m \\times n`, or from one size."""
    while tree.kind in ("script", "bracket") and len(tree.args) == 1:
        tree = tree.args[0]
    terms = tree.args if tree.kind == "sum" else (tree,)
    factors = [term.args if term.kind == "product" else (term,) for term in terms]
    crosses = [
        (i, j) for i, row in enumerate(factors) for j, f in enumerate(row) if f.text in (r"\times", "*")
    ]
    if not crosses:
        size = size_of(tree.args[0] if tree.kind == "bracket" else tree)
        return (size, None) if size and tree.kind != "bracket" else None
    (i, j), *more = crosses
    if more or not 0 < j < len(factors[i]) - 1:
        return None
    rows = size_of(tree.over("sum", *terms[:i], product(factors[i][:j])))
    cols = size_of(tree.over("sum", product(factors[i][j + 1 :]), *terms[i + 1 :]))
    return (rows, cols) if rows and cols else None


def _space(tree: Node | None) -> tuple[Extent, str] | None:
    """The extent of the members of a set such as R^n, and what else they are."""
    if tree is None:
        return None
    base, script = tree.args if tree.kind == "power" else (tree, None)
    if tree.kind == "name" and (label := re.fullmatch(r"(.*)\^\{(.*)\}", tree.text)):
        try:  # a superscript such as (m+n) was taken for a label
            base, script = tree.renamed(label[1]), None if label[2] in "+*" else parse_text(label[2])
        except Unreadable:
            return None
    if tree.kind == "bracket" and len(tree.args) == 2 and tree.text[0] in "([":
        return ((ONE, ONE), "positive" if tree.text[0] == "(" and _number(tree.args[0]) is not None else "")
    extent = extent_of(script) if script else (ONE, ONE)
    if base.kind != "name" or extent is None:
        return None
    if names.stem(base.text) in (r"\mathbb{S}", r"\mathcal{S}") and script:
        return (extent[0], extent[0]), _DEFINITE_CONES.get(names.subscript(base.text), "")
    if names.stem(base.text) not in _REALS:
        return None
    is_positive = not script and bool(re.search(r"\+|>0", tree.text))
    return (extent[0], extent[1] or ONE), "positive" if is_positive else ""


def _number(tree: Node | None) -> Fraction | None:
    return Fraction(tree.text) if tree and tree.kind == "number" else None


def _bounds(statement: Statement) -> Iterator[tuple[Side, str, Extent | None]]:
    for left, sign, right in zip(statement.sides, statement.signs, statement.sides[1:], strict=False):
        if sign.text == r"\in" and (space := _space(right.tree)):
            subject = left if left.name else statement.sides[0]
            yield subject, "extent", space[0]
            yield subject, space[1], None
            if right.tree and right.tree.text == "( ," and right.tree.args[1].text == "1":
                yield subject, "below_one", None
        elif sign.text in (">", r"\succ") and _number(right.tree) is not None:
            yield left, "positive_definite", None
        elif sign.text == "<" and _number(left.tree) is not None:
            yield right, "positive_definite", None
        elif sign.text == "<" and _number(right.tree) == 1:
            yield left, "below_one", None
        elif sign.text in (r"\geq", r"\succeq") and _number(right.tree) is not None:
            yield left, "positive_semidefinite", None


def _in_maths(sentence: Sentence) -> Iterator[Trait]:
    listed: list[str] = []  # x and y of "x, y, z ∈ R^n"
    previous = None
    for statement in (item for item in sentence if isinstance(item, Statement)):
        if previous is None or previous.formula is not statement.formula or previous.signs:
            listed = []
        if "denied" not in statement.cues:
            for side, what, extent in _bounds(statement):
                if what and side.name:
                    yield from (Trait(name, what, statement, extent) for name in (*listed, side.name))
        if statement.name:
            listed.append(statement.name)
        previous = statement


def outline(sentence: Sentence) -> str:
    """One character for each item: N a formula that starts with a name, S a shape, X other maths."""
    return "".join(map(_code, sentence))


def _code(item: Phrase | Statement) -> str:
    if isinstance(item, Phrase):
        if item.descriptions:
            return _DESCRIPTION_CODES.get(item.descriptions, "k")
        return _CODES.get(item.grammar, "|" if item.cues else "w")
    return "S" if _shape(item) else "N" if item.name else "X"


def _shape(statement: Statement) -> Extent | None:
    tree = statement.sides[0].tree
    if statement.signs or tree is None or tree.kind in ("name", "bracket") and tree.text != _REALS[0]:
        return None
    space = _space(tree)
    extent = space[0] if space else extent_of(tree)
    return extent if extent and extent[1] else None


def _features(sentence: Sentence, codes: str, span: range) -> Iterator[tuple[str, Extent | None]]:
    def size_at(at: int) -> Size | None:
        item = sentence[at]
        tree = item.sides[0].tree if isinstance(item, Statement) and not item.signs else None
        return size_of(tree) if tree else None

    for at in span:
        item = sentence[at]
        if isinstance(item, Statement) and codes[at] == "S":
            yield "extent", _shape(item)
        elif codes[at] in "db" and (rows := size_at(at - 1)):
            yield "extent", (rows, size_at(at + 1) if codes[at] == "b" else None)
        elif isinstance(item, Phrase) and codes[at] in "kmv":
            yield item.descriptions, None


def _in_words(sentence: Sentence) -> Iterator[Trait]:
    codes = outline(sentence)
    for pattern in (_ATTRIBUTIVE, _PREDICATIVE):
        for match in pattern.finditer(codes):
            span = range(*match.span("features"))
            if pattern is _PREDICATIVE:  # "x has covariance S" does not make x a covariance
                span = range(span.start, _first(codes, span, r"(?<=h)[aw]*[mv]|[mv][kp]*c?[NX](?!d)"))
            features = list(_features(sentence, codes, span))
            if "!" in codes[max(match.start() - 2, 0) : match.start()]:
                continue
            for at in range(*match.span("names")):
                item = sentence[at]
                if isinstance(item, Statement) and item.name and codes[at : at + 2] not in ("Nd", "Nb"):
                    yield from (Trait(item.name, what, item, extent) for what, extent in features)


def _first(codes: str, span: range, pattern: str) -> int:
    found = re.compile(pattern).search(codes, span.start)
    return min(found.start(), span.stop) if found else span.stop


def traits_of(sentence: Sentence) -> Iterator[Trait]:
    if any(isinstance(item, Statement) for item in sentence):
        yield from _in_maths(sentence)
        yield from _in_words(sentence)
