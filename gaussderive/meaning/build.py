"""Expressions, once their shapes are known, as terms."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import count

from gaussderive.algebra import terms
from gaussderive.algebra.sizes import ONE, Size
from gaussderive.algebra.terms import Op, Term
from gaussderive.meaning.dependence import require_visible
from gaussderive.meaning.entries import summed
from gaussderive.meaning.extents import size_of
from gaussderive.meaning.fitting import Shape, multiplied
from gaussderive.meaning.probability import Probability
from gaussderive.meaning.shapes import Shapes
from gaussderive.syntax import names
from gaussderive.syntax.tree import Node, Unreadable

ANY_POINT = r"\cdot"  # where a law that names no variable is evaluated
UNIT = r"\mathbf{e}_{#1}"
_SIZE_NAMES = ("n", "m", "p", "q", "r", "d", "l")
_USUAL_SIZES = ("n", "d", "D", "N", "p", "k", "m", "M", "K")
_UNARY = {
    "neg": terms.neg,
    "transpose": terms.transpose,
    "inverse": terms.inverse,
    "det": terms.det,
    "tr": terms.trace,
    "log": terms.log,
    "exp": terms.exp,
    "vec": terms.vec,
}


def _unreadable(message: str, node: Node) -> Unreadable:
    return Unreadable(message, (node.start, node.end))


class Builder:
    def __init__(self, shapes: Shapes) -> None:
        self.shapes, self.problem = shapes, shapes.problem
        self.dialect = shapes.scope.knowledge.dialect
        self.size_letters = shapes.dims.letters | {
            letter for _, last in self.problem.binders.values() for letter in (size_of(last) or ONE).letters
        }
        self.size_letters -= {name for name in self.size_letters if shapes.key(name) != name}
        self.size_letters -= self.problem.binders.keys()
        self.adopted_size = self.unexplained_size() if self.problem.lens.size_letters else None
        self.size_letters.update(filter(None, [self.adopted_size]))
        self._fresh = self._fresh_letters()
        self._constants = count(1)  # no two need be the same
        self._names: dict[str, Term] = {}
        self._terms: dict[Node, Term] = {}
        self.probability = Probability(self)
        for name in self.problem.definitions:  # in this order, none has far to look
            self.name(name)

    def unexplained_size(self) -> str | None:
        for name in _USUAL_SIZES:
            shape = self.shapes.of_name.get(name)
            if shape and shape.is_scalar and name not in self.size_letters | self.problem.definitions.keys():
                return name
        return None

    def _fresh_letters(self) -> Iterator[str]:
        if self.adopted_size:
            yield self.adopted_size
        taken = self.size_letters | self.problem.names.keys() | self.dialect.size_letters
        yield from (name for name in _SIZE_NAMES if name not in taken)
        yield from (name for number in count(1) if (name := f"n_{{{number}}}") not in taken)

    def sizes(self, shape: Shape) -> tuple[Size, Size]:
        return self.shapes.dims.size(shape.rows, self._fresh), self.shapes.dims.size(shape.cols, self._fresh)

    def symbol(self, name: str) -> Term:
        """The name as a plain letter, even if it has a definition."""
        if "complex" in self.problem.said(name):
            raise Unreadable(f"${name}$ is complex, and only real numbers are understood")
        key = self.shapes.key(name)
        shape = self.shapes.of_name[key]
        if name in self.size_letters and shape.is_scalar:
            return terms.size_value(self.shapes.dims.substituted(Size.of(name)))
        if key == name:
            return terms.symbol(name, *self.sizes(shape))
        found = names.family(name, self.dialect.indices)[1]
        return terms.apply(key, [self._index(index) for index in found], *self.sizes(shape))

    def _index(self, index: names.Index) -> Term:
        if not index.letter or index.letter in self.size_letters:
            return terms.size_value(Size.of(index.letter or 0).plus(Size.of(index.offset)))
        letter = terms.symbol(index.letter)
        return terms.add(letter, terms.number(index.offset)) if index.offset else letter

    def name(self, name: str) -> Term:
        if name not in self._names:
            self._names[name] = self.symbol(name)  # what it is within its own definition
            if name in self.problem.definitions and name not in self.size_letters:
                self._names[name] = terms.named(name, self.term(self.problem.definitions[name]))
        return self._names[name]

    def term(self, node: Node) -> Term:
        """Raises KeyError for a part whose shape was never inferred."""
        term = self._terms.get(node)
        if term is None:
            term = self._terms[node] = self._term(node)
        return term

    def _term(self, node: Node) -> Term:
        kind, args = node.kind, node.args
        if kind in _UNARY:
            return _UNARY[kind](self.term(args[0]))
        match kind:
            case "name":
                return self.name(node.text)
            case "number":
                return terms.number(Fraction(node.text))
            case "pi":
                return terms.PI
            case "group":
                return self.term(args[0])
            case "sum":
                return terms.add(*map(self.term, args))
            case "product":
                return self._product(node)
            case "frac":
                return terms.mul(terms.inverse(self.term(args[1])), self.term(args[0]))
            case "identity":
                return terms.identity(self.sizes(self.shapes.of_node[node])[0])
            case "zero":
                return terms.zero(*self.sizes(self.shapes.of_node[node]))
            case "sqrt":
                return terms.power(self.term(args[0]), terms.HALF)
            case "power":
                return _power(self.term(args[0]), self.term(args[1]))
            case "bars" | "norm":
                return _magnitude(node, self.term(args[0]))
            case "grid":
                entries, width = [self.term(arg) for arg in args], int(node.text)
                return terms.block([entries[at : at + width] for at in range(0, len(entries), width)])
            case "kron":
                return terms.kron(*map(self.term, args))
            case "unit":
                return self._unit(node)
            case "entry":
                matrix, row, *column = map(self.term, args)
                return terms.mul(terms.transpose(row), matrix, *column)
            case "call":
                return self._call(node)
            case "normal":
                return self.density(*map(self.term, args))
            case "remainder":
                return terms.apply("O(#1)", [self.term(args[0])], *self.sizes(self.shapes.of_node[node]))
            case "matrix normal":
                return _matrix_density(*map(self.term, args))
            case "law":
                mean = self.term(args[0])
                return self.density(terms.symbol(ANY_POINT, mean.rows), mean, self.term(args[1]))
            case "const":
                return terms.symbol(rf"\mathrm{{const}}_{{{next(self._constants)}}}")
            case "gradient":
                return self._gradient(node)
            case "bigsum" | "bigprod":
                return self._series(node)
            case "E" | "cov" | "prob" | "KL" | "integral":
                return self.probability.term(node)
        raise _unreadable("cannot read a relation inside a formula", node)

    def _call(self, node: Node) -> Term:
        """The index of a function in a family, as in `f_i(x)`, is one more of its arguments."""
        template, operands = node.text, [self.term(arg) for arg in node.args]
        callee, bracket, slots = template.partition("(#")
        if self.problem.binders and bracket and " " not in callee:
            family, found = names.family(callee, self.problem.binders.keys() | self.dialect.indices)
            family = re.sub(r"#(\d)", lambda slot: f"#{int(slot[1]) + len(node.args)}", family)
            template, operands = family + bracket + slots, [*operands, *map(self._index, found)]
        shape = self.shapes.of_node.get(node) or self.shapes.of_call[node.text, node.start, node.end]
        return terms.apply(template, operands, *self.sizes(shape))

    def density(self, point: Term, mean: Term, covariance: Term) -> Term:
        return terms.density(point, mean, self.spread(covariance, point.rows))

    def spread(self, covariance: Term, size: Size) -> Term:
        return terms.mul(covariance, terms.identity(size)) if covariance.rows != size else covariance

    def _product(self, node: Node) -> Term:
        if any(factor.bare.kind == "zero" for factor in node.args):
            return terms.zero(*self.sizes(self.shapes.of_node[node]))
        factors = [self.term(arg) for arg in node.args]
        try:
            return terms.mul(*factors)
        except terms.ShapeError:
            arrays = [factor for factor in factors if not factor.is_scalar]
            forms, rest = multiplied(arrays, lambda a: a.rows == ONE, lambda a: a.cols == ONE, terms.mul)
            return terms.mul(*(f for f in factors if f.is_scalar), *forms, *([rest] if rest else []))

    def _unit(self, node: Node) -> Term:
        """What holds for all vectors holds for the unit vectors."""
        index, size = (
            self._index(names.indices(f"e_{node.text}")[0]),
            self.sizes(self.shapes.of_node[node])[0],
        )
        return terms.apply(UNIT, [index], size)

    def _gradient(self, node: Node) -> Term:
        function, by = node.args
        is_transposed = by.bare.kind == "transpose"
        name = (by.bare.args[0] if is_transposed else by).bare
        if (
            name.kind != "name"
            or self.name(name.text).op is not Op.SYMBOL
            or name.text in self.dialect.indices
        ):
            raise _unreadable("cannot tell the variable of this derivative", node)
        body, variable = self.term(function), self.name(name.text)
        if variable not in body.symbols:
            raise _unreadable(f"cannot tell how this depends on ${name.text}$", node)
        require_visible(self, name.text, [function])
        is_row = body.rows == ONE and body.cols != ONE and not variable.is_scalar
        slope = terms.gradient(terms.transpose(body) if is_row else body, variable)
        layout = self.problem.lens.layout
        is_flipped = layout == "numerator" or (layout == "mixed" and not body.is_scalar)
        return (
            terms.transpose(slope)
            if (is_flipped and not is_row and not variable.is_scalar) != is_transposed
            else slope
        )

    def _series(self, node: Node) -> Term:
        body, index, *limits = node.args
        measures = [f"p_{part.text}" for part in body.nodes if part.kind in ("prob", "E", "cov")]
        if any(found.letter == index.text for measure in measures for found in names.indices(measure)[1:]):
            raise _unreadable("cannot sum over a family of distributions", node)
        if limits[0].kind == "unnamed":
            limits = list(self.problem.binders[index.text])
        is_unlimited = limits[0].kind == "unnamed"
        if is_unlimited:
            first, last = terms.number(1), terms.size_value(Size.of(f"N_{{{index.text}}}"))
        else:
            first, last = (self._limit(limit) for limit in limits)
        series = terms.sum_over if node.kind == "bigsum" else terms.product_over
        term, counter = self.term(body), terms.symbol(index.text)
        moving = [part for part in term.symbols if counter in part.symbols and part is not counter]
        if (
            node.kind == "bigsum"
            and [part.data for part in moving] == [UNIT]
            and moving[0].args == (counter,)
        ):
            is_whole = is_unlimited or (first, last) == (terms.number(1), terms.size_value(moving[0].rows))
            unit = terms.symbol(rf"\mathbf{{e}}_{{{index.text}}}", moving[0].rows)
            plain = terms.substitute(term, {moving[0]: unit})
            if is_whole and counter not in plain.symbols and (total := summed(plain, unit)):
                return total
        return series(term, counter, first, last)

    def _limit(self, limit: Node) -> Term:
        size = size_of(limit)
        if size is not None and size.letters <= self.size_letters:
            return terms.size_value(self.shapes.dims.substituted(size))
        return self.term(limit)


def _matrix_density(point: Term, mean: Term, across: Term, along: Term) -> Term:
    """The normal density of a matrix whose rows have one covariance and whose columns have another."""
    offset, (rows, cols) = terms.sub(point, mean), map(terms.size_value, point.shape)
    spread = terms.mul(terms.inverse(along), terms.transpose(offset), terms.inverse(across), offset)
    volume = terms.mul(
        terms.power(terms.mul(terms.number(2), terms.PI), terms.mul(rows, cols)),
        terms.power(terms.det(along), rows),
        terms.power(terms.det(across), cols),
    )
    exponent = terms.neg(terms.mul(terms.HALF, terms.trace(spread)))
    return terms.mul(terms.exp(exponent), terms.inverse(terms.power(volume, terms.HALF)))


def _power(base: Term, exponent: Term) -> Term:
    """An even power of a root is written without it, so that `σ²` is what it was defined to be."""
    root = base.args[0] if base.op is Op.NAMED else base
    value = exponent.args[1] if exponent.op is Op.MUL and exponent.args[0] is terms.MINUS_ONE else exponent
    is_even = value.op is Op.NUMBER and value.data % 2 == 0 and len(exponent.args) in (0, 2)
    if is_even and root.op is Op.POWER and root.args[1] is terms.HALF:
        half = value.data / 2 * (1 if value is exponent else -1)
        return root.args[0] if half == 1 else terms.power(root.args[0], terms.number(half))
    return terms.power(base, exponent)


def _magnitude(node: Node, inner: Term) -> Term:
    if inner.is_scalar:
        return terms.absolute(inner)
    square = terms.mul(terms.transpose(inner), inner)
    if node.kind == "bars" and ONE not in inner.shape:
        return terms.det(inner)
    if ONE not in inner.shape and node.text not in ("F", r"\mathrm{Fro}"):
        return terms.apply(r"\|#1\|", [inner])  # which norm of a matrix is meant is not said
    return terms.power(square if square.is_scalar else terms.trace(square), terms.HALF)
