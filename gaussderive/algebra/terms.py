"""The typed language of matrix expressions.

A term is built exactly as written, and an ill-shaped one cannot be built. Equal terms are one object,
so comparing and memoising cost the same however deeply definitions nest. A scalar is a 1×1 matrix.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any, cast
from weakref import ref

from gaussderive.algebra.sizes import ONE, Size


class Op(Enum):
    SYMBOL = auto()  # data: its LaTeX name
    APPLY = auto()  # an unknown function, or an indexed family; data: LaTeX with #1, #2 for the args
    NAMED = auto()  # equal to its one arg, but printed as data
    NUMBER = auto()  # data: a Fraction
    PI = auto()
    SIZE = auto()  # data: a Size, used as a scalar
    IDENTITY = auto()
    ZERO = auto()
    ADD = auto()
    MUL = auto()  # from the left; a 1×1 factor, or a 1×1 product so far, scales the other
    TRANSPOSE = auto()
    INVERSE = auto()
    POWER = auto()  # args: base, exponent. A fractional power is the positive (definite) root
    BLOCK = auto()  # args: the blocks, row by row; data: how many a row holds
    TRACE = auto()
    DET = auto()
    LOG = auto()
    EXP = auto()
    ABS = auto()
    KRON = auto()
    VEC = auto()
    DENSITY = auto()  # the normal density; args: point, mean, covariance
    GRADIENT = auto()  # args: function, symbol; in denominator layout
    SUM = auto()  # args: body, index symbol, first, last
    PRODUCT = auto()  # as SUM, of scalars

    __hash__ = object.__hash__  # Enum's own is written in Python, and every table of rules is keyed by these


class ShapeError(ValueError):
    """Operands do not fit together."""


def mask(*ops: Op) -> int:
    """The operations as bits, to be tested against `Term.ops`."""
    return sum([1 << op._value_ for op in ops])


BINDERS = (Op.SUM, Op.PRODUCT)
_HEAVIEST = 1 << 60
_SHORT = 40
_UNKNOWNS = (Op.SYMBOL, Op.APPLY)
_NO_SYMBOLS: frozenset["Term"] = frozenset()
_RESHAPING = ~mask(Op.SYMBOL, Op.NAMED, Op.NUMBER, Op.IDENTITY, Op.ADD, Op.MUL, Op.TRANSPOSE, Op.INVERSE)
_ARITHMETIC = mask(Op.NUMBER, Op.ADD, Op.MUL, Op.INVERSE, Op.NAMED)


class Term:
    __slots__ = (
        "__weakref__",
        "_family",
        "_parts",
        "args",
        "cols",
        "data",
        "is_scalar",
        "op",
        "ops",
        "rows",
        "weight",
    )

    def __init__(self, op: Op, args: tuple["Term", ...], data: Any, rows: Size, cols: Size) -> None:
        self.op, self.args, self.data = op, args, data
        self.rows, self.cols = rows, cols
        self.is_scalar = rows == ONE == cols
        ops, weight = 1 << op._value_, 1
        for arg in args:
            ops |= arg.ops
            weight += arg.weight
        self.ops: int = ops  # the mask of every operation in it
        self.weight: int = weight if weight < _HEAVIEST else _HEAVIEST  # its nodes, when written out
        self._family: Term | None = None
        self._parts: tuple[frozenset[Term], frozenset[Size]] | None = None

    @property
    def shape(self) -> tuple[Size, Size]:
        return self.rows, self.cols

    @property
    def symbols(self) -> frozenset["Term"]:
        """The free symbols and unknown functions' values that this depends on, through names too."""
        return (self._parts or self._survey())[0]

    @property
    def sizes(self) -> frozenset[Size]:
        """The numbers of rows and columns of all its parts, and each letter of a size used as a scalar."""
        return (self._parts or self._survey())[1]

    def _survey(self) -> tuple[frozenset["Term"], frozenset[Size]]:
        if self.weight > _SHORT:  # or recursion could exhaust the stack
            for term in subterms(self, within=lambda part: part._parts is None and part.weight > _SHORT):
                term._parts = term._parts or term._gathered()
        self._parts = self._parts or self._gathered()
        return self._parts

    def _gathered(self) -> tuple[frozenset["Term"], frozenset[Size]]:
        symbols, sizes = _NO_SYMBOLS, None
        for arg in self.args:
            more, others = arg._parts or arg._survey()
            if sizes is None:
                symbols, sizes = more, others
            else:
                symbols, sizes = symbols | more, sizes if others <= sizes else sizes | others
        if sizes is None or self.ops & _RESHAPING:
            sizes = frozenset((self.rows, self.cols, *(sizes or ())))
        if self.op in _UNKNOWNS:
            symbols |= {self}
        elif self.op in BINDERS:
            body, index, first, last = self.args
            symbols = body.symbols - {index} | first.symbols | last.symbols
        elif not self.args and self.op is Op.SIZE:
            sizes = sizes.union(map(Size.of, self.data.letters))
        return symbols, sizes

    @property
    def grid(self) -> list[tuple["Term", ...]]:
        """The rows of a block matrix."""
        return [self.args[at : at + self.data] for at in range(0, len(self.args), self.data)]

    def __repr__(self) -> str:
        if self.op in (Op.SYMBOL, Op.NAMED, Op.NUMBER, Op.SIZE):
            return str(self.data)
        return f"{self.data if self.op is Op.APPLY else self.op.name.lower()}{list(self.args)}"


_built: dict[tuple[Any, ...], ref[Term]] = {}
_sweep_at = _SWEEP = 20_000


def _term(op: Op, args: tuple[Term, ...], rows: Size = ONE, cols: Size = ONE, data: Any = None) -> Term:
    """The shape of an operation follows from its operands, and a Fraction is slow to hash."""
    if data is None and args:
        key: tuple[Any, ...] = op, args
    else:
        key = data.as_integer_ratio() if type(data) is Fraction else (op, args, data, rows, cols)
    known = _built.get(key)
    term = None if known is None else known()
    if term is None:
        term = Term(op, args, data, rows, cols)
        _built[key] = ref(term)
        if len(_built) > _sweep_at:
            _sweep()
    return term


def _sweep() -> None:
    """Forget the terms that nobody holds. A key holds the operands, so the latest go first."""
    global _sweep_at
    keys = list(_built)
    while keys:
        key = keys.pop()
        if _built[key]() is None:
            del _built[key]
    _sweep_at = _SWEEP + 2 * len(_built)


def _require(fits: bool, problem: str) -> None:
    if not fits:
        raise ShapeError(problem)


def _square(matrix: Term) -> Size:
    _require(matrix.rows == matrix.cols, "the matrix is not square")
    return matrix.rows


def _scalars(*terms: Term) -> tuple[Term, ...]:
    _require(all(term.is_scalar for term in terms), "a scalar is needed")
    return terms


def symbol(name: str, rows: Size = ONE, cols: Size = ONE) -> Term:
    return _term(Op.SYMBOL, (), rows, cols, name)


def apply(template: str, args: Sequence[Term], rows: Size = ONE, cols: Size = ONE) -> Term:
    return _term(Op.APPLY, tuple(args), rows, cols, template)


def named(name: str, body: Term) -> Term:
    return _term(Op.NAMED, (body,), body.rows, body.cols, name)


@lru_cache(maxsize=1024)
def number(value: int | Fraction) -> Term:
    return _term(Op.NUMBER, (), data=Fraction(value))


def size_value(size: Size) -> Term:
    fixed = size.number
    return _term(Op.SIZE, (), data=size) if fixed is None else number(fixed)


PI = _term(Op.PI, ())
NOUGHT = number(0)
MINUS_ONE = number(-1)
HALF = number(Fraction(1, 2))


def identity(size: Size) -> Term:
    return number(1) if size == ONE else _term(Op.IDENTITY, (), size, size)


def zero(rows: Size = ONE, cols: Size = ONE) -> Term:
    return NOUGHT if rows == ONE == cols else _term(Op.ZERO, (), rows, cols)


def add(first: Term, *rest: Term) -> Term:
    for term in rest:
        if term.rows != first.rows or term.cols != first.cols:
            raise ShapeError("the terms of a sum differ in shape")
    return _term(Op.ADD, (first, *rest), first.rows, first.cols) if rest else first


def mul(first: Term, *rest: Term) -> Term:
    rows, cols = first.rows, first.cols
    for factor in rest:
        if rows == ONE == cols:
            rows, cols = factor.rows, factor.cols
        elif not factor.is_scalar:
            if cols != factor.rows:
                raise ShapeError("the factors of a product do not fit")
            cols = factor.cols
    return _term(Op.MUL, (first, *rest), rows, cols) if rest else first


def neg(term: Term) -> Term:
    return mul(MINUS_ONE, term)


def sub(left: Term, right: Term) -> Term:
    return add(left, neg(right))


def transpose(matrix: Term) -> Term:
    return _term(Op.TRANSPOSE, (matrix,), matrix.cols, matrix.rows)


def inverse(matrix: Term) -> Term:
    return _term(Op.INVERSE, (matrix,), _square(matrix), matrix.cols)


def power(base: Term, exponent: Term) -> Term:
    return _term(Op.POWER, (base, *_scalars(exponent)), _square(base), base.cols)


def block(grid: Sequence[Sequence[Term]]) -> Term:
    heights, widths = [row[0].rows for row in grid], [entry.cols for entry in grid[0]]
    for row, height in zip(grid, heights, strict=True):
        _require([entry.shape for entry in row] == [(height, w) for w in widths], "the blocks do not fit")
    entries = tuple(entry for row in grid for entry in row)
    if len(entries) == 1:
        return entries[0]
    return _term(Op.BLOCK, entries, reduce(Size.plus, heights), reduce(Size.plus, widths), len(widths))


def stack(parts: Iterable[Term]) -> Term:
    grid = [[part] for part in parts]
    return grid[0][0] if len(grid) == 1 else block(grid)


def trace(matrix: Term) -> Term:
    _square(matrix)
    return _term(Op.TRACE, (matrix,))


def det(matrix: Term) -> Term:
    _square(matrix)
    return _term(Op.DET, (matrix,))


def log(scalar: Term) -> Term:
    return _term(Op.LOG, _scalars(scalar))


def exp(scalar: Term) -> Term:
    return _term(Op.EXP, _scalars(scalar))


def absolute(scalar: Term) -> Term:
    return _term(Op.ABS, _scalars(scalar))


def kron(left: Term, right: Term) -> Term:
    return _term(Op.KRON, (left, right), left.rows.times(right.rows), left.cols.times(right.cols))


def vec(matrix: Term) -> Term:
    return _term(Op.VEC, (matrix,), matrix.rows.times(matrix.cols))


def density(point: Term, mean: Term, covariance: Term) -> Term:
    _require(point.shape == mean.shape == (_square(covariance), ONE), "the parts of a density do not fit")
    return _term(Op.DENSITY, (point, mean, covariance))


def gradient(function: Term, variable: Term) -> Term:
    """Of a scalar by anything, of anything by a scalar, or of a column by a column (one row per input)."""
    if function.is_scalar or variable.is_scalar:
        shape = variable.shape if function.is_scalar else function.shape
    else:
        _require(function.cols == ONE == variable.cols, "this derivative is not a matrix")
        shape = variable.rows, function.rows
    return _term(Op.GRADIENT, (function, variable), *shape)


def sum_over(body: Term, index: Term, first: Term, last: Term) -> Term:
    return _term(Op.SUM, (body, *_scalars(index, first, last)), body.rows, body.cols)


def product_over(body: Term, index: Term, first: Term, last: Term) -> Term:
    return _term(Op.PRODUCT, _scalars(body, index, first, last))


def unnamed(term: Term) -> Term:
    """What a name stands for. Names further in are kept."""
    while term.op is Op.NAMED:
        term = term.args[0]
    return term


def family(unknown: Term) -> Term:
    """One symbol for all the values of an unknown function. A symbol is its own family."""
    if unknown.op is Op.SYMBOL:
        return unknown
    if unknown._family is None:
        unknown._family = symbol(unknown.data, unknown.rows, unknown.cols)
    return unknown._family


def as_number(term: Term) -> Fraction | None:
    """The value of a short sum, product or quotient of numbers."""
    if term.op is Op.NUMBER:
        return cast(Fraction, term.data)
    if term.ops & ~_ARITHMETIC or term.weight > _SHORT:
        return None
    values = [value for arg in term.args if (value := as_number(arg)) is not None]
    if len(values) < len(term.args) or (term.op is Op.INVERSE and not values[0]):
        return None
    if term.op is Op.INVERSE:
        return 1 / values[0]
    return reduce(Fraction.__add__ if term.op is Op.ADD else Fraction.__mul__, values)


def as_size(term: Term) -> Size | None:
    """The polynomial in size letters, with whole coefficients, that a scalar plainly is."""
    if term.op is Op.SIZE:
        return cast(Size, term.data)
    if term.op is Op.NUMBER:
        return Size.of(term.data.numerator) if term.data.denominator == 1 else None
    if term.op in (Op.ADD, Op.MUL, Op.NAMED) and term.weight <= _SHORT:
        sizes = [size for arg in term.args if (size := as_size(arg)) is not None]
        if len(sizes) == len(term.args):
            return reduce(Size.plus if term.op is Op.ADD else Size.times, sizes)
    return None


def with_args(term: Term, args: Sequence[Term]) -> Term:
    """The same operation on other operands of the same shapes."""
    _require([arg.shape for arg in args] == [arg.shape for arg in term.args], "an operand changed shape")
    return _term(term.op, tuple(args), term.rows, term.cols, term.data)


def subterms(*roots: Term, within: Callable[[Term], bool] | None = None) -> Iterator[Term]:
    """Each distinct part once, operands first, in an order that is the same on every run.

    With `within`, only the terms that it accepts are entered.
    """
    seen: set[Term] = set()
    pending: list[tuple[Term | None, Iterator[Term]]] = [(None, iter(roots))]
    while pending:
        for term in pending[-1][1]:
            if term not in seen:
                seen.add(term)
                if term.args and (within is None or within(term)):
                    pending.append((term, iter(term.args)))
                    break
                yield term
        else:
            if (finished := pending.pop()[0]) is not None:
                yield finished


def parts_with(roots: Sequence[Term], ops: int) -> list[Term]:
    """The distinct parts whose own operation is in the mask, in the order of `subterms`."""
    found: list[Term] = []
    seen: set[Term] = set()
    pending: list[Term | tuple[Term]] = [root for root in reversed(roots) if root.ops & ops]
    while pending:
        term = pending.pop()
        if isinstance(term, tuple):  # its operands are done
            found += term
        elif term not in seen:
            seen.add(term)
            if ops >> term.op._value_ & 1:
                pending.append((term,))
            for arg in reversed(term.args):
                if arg.ops & ops:
                    pending.append(arg)
    return found


def rewrite(root: Term, rule: Callable[[Term], Term], ops: int = -1) -> Term:
    """Apply a rule that keeps shapes to each distinct part once, operands first.

    Parts that hold none of the operations in the mask `ops` are left alone.
    """
    if not root.ops & ops:
        return root
    done: dict[Term, Term] = {}
    for term in subterms(root, within=lambda part: bool(part.ops & ops)):
        if term.ops & ops:
            args = tuple([done.get(arg, arg) for arg in term.args])
            done[term] = rule(term if args == term.args else with_args(term, args))
    return done.get(root, root)


def substitute(root: Term, values: Mapping[Term, Term]) -> Term:
    """Replace parts all at once. A name whose body changes no longer names it, and is dropped."""
    done = dict(values)
    for term in subterms(root, within=lambda part: part not in values):
        if term not in done:
            args = tuple([done[arg] for arg in term.args])
            changed = args != term.args
            done[term] = term if not changed else args[0] if term.op is Op.NAMED else with_args(term, args)
    return done[root]
