"""The boundary between SymPy expressions and terms.

Both ways, only class constructors are used: SymPy's operators rewrite the very step under test.
"""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

import sympy as sp
from sympy.matrices.expressions.matexpr import MatrixElement

from gaussderive.algebra import terms as t
from gaussderive.algebra.claims import AtLeast, Equal, Fact, Has, Property
from gaussderive.algebra.facts import is_kind, plain
from gaussderive.algebra.latex import latex
from gaussderive.algebra.sizes import ONE, Size
from gaussderive.algebra.terms import Op, Term
from gaussderive.errors import InputError

Expr = Any  # SymPy is untyped

_PROPERTIES = {
    "symmetric": Property.SYMMETRIC,
    "positive_definite": Property.POSITIVE_DEFINITE,
    "positive": Property.POSITIVE_DEFINITE,
    "nonnegative": Property.POSITIVE_SEMIDEFINITE,
    "invertible": Property.INVERTIBLE,
    "nonzero": Property.INVERTIBLE,
    "fullrank": Property.FULL_RANK,
    "orthogonal": Property.ORTHOGONAL,
    "diagonal": Property.DIAGONAL,
    "lower_triangular": Property.LOWER_TRIANGULAR,
    "upper_triangular": Property.UPPER_TRIANGULAR,
}
_ALWAYS = ("real", "real_elements", "square", "finite")
_OPERATIONS: dict[type, Callable[..., Term]] = {
    sp.MatAdd: t.add,
    sp.Add: t.add,
    sp.MatMul: t.mul,
    sp.Mul: t.mul,
    sp.Transpose: t.transpose,
    sp.Adjoint: t.transpose,  # every matrix is real
    sp.Inverse: lambda matrix, *_: t.inverse(matrix),
    sp.Trace: t.trace,
    sp.Determinant: t.det,
    sp.log: t.log,
    sp.exp: t.exp,
    sp.Abs: t.absolute,
    sp.KroneckerProduct: lambda *factors: reduce(t.kron, factors),
}
_SHAPED = (sp.MatrixSymbol, sp.Identity, sp.ZeroMatrix)
_UNKNOWNS = (sp.Symbol, sp.Indexed, sp.core.function.AppliedUndef)


class UnsupportedError(InputError):
    """An expression uses something that terms cannot hold."""


class SymbolTable:
    """The SymPy symbols met so far, so that results can be given back in the very same ones."""

    def __init__(self) -> None:
        self.originals: dict[str, Expr] = {}  # by LaTeX name
        self.facts: list[Fact] = []  # what the symbols' own assumptions say
        self.limits: list[Fact] = []  # that each letter in a limit is a size, if its symbol does not say so
        self.indices: set[Term] = set()  # those that a sum or a product binds
        self._names: dict[Expr, str] = {}
        self._sizes: dict[Expr, Size] = {}
        self._terms: dict[Expr, Term] = {}
        self._copies: dict[Expr, Expr] = {}

    def name(self, symbol: Expr) -> str:
        """Its LaTeX name, with primes if another symbol prints alike."""
        if symbol not in self._names:
            name = _latex_name(symbol.name)
            while name in self.originals:
                name += "'"
            self._names[symbol], self.originals[name] = name, symbol
        return self._names[symbol]

    def size(self, expr: Expr) -> Size:
        if expr not in self._sizes:
            if expr.is_Integer:
                size = Size.of(int(expr))
            elif expr.is_Symbol:
                size = Size.of(self.name(expr))
            elif expr.is_Add or expr.is_Mul:
                size = reduce(Size.plus if expr.is_Add else Size.times, map(self.size, expr.args))
            elif expr.is_Pow and expr.exp in (2, 3, 4):
                size = reduce(Size.times, [self.size(expr.base)] * int(expr.exp))
            else:
                raise UnsupportedError(f"the size {expr} is not a polynomial")
            self._sizes[expr] = size
        return self._sizes[expr]

    def terms(self, *exprs: Expr) -> list[Term]:
        """A symbol that is a size anywhere in these is that size throughout them."""
        roots = [_expression(expr) for expr in exprs]
        parts = list(self._new_parts(roots))
        for part, _ in parts:
            if isinstance(part, _SHAPED):
                self.size(part.rows), self.size(part.cols)
            elif isinstance(part, sp.Sum | sp.Product):
                indices = set(part.variables)
                for letter in sorted(sp.Tuple(*part.limits).free_symbols - indices, key=str):
                    self._limit(letter)
        for part, operands in parts:
            self._terms[part] = self._term(part, [self._terms[operand] for operand in operands])
        return [self._terms[root] for root in roots]

    def _limit(self, letter: Expr) -> None:
        if letter.is_integer is False or letter.is_positive is False:
            raise UnsupportedError(f"{letter} is in a limit, and is not a positive integer")
        if not letter.is_positive:
            self.limits.append(AtLeast(self.size(letter), ONE))
        self.size(letter)

    def _new_parts(self, roots: list[Expr]) -> Iterator[tuple[Expr, list[Expr]]]:
        seen = set()
        pending: list[tuple[Expr, list[Expr] | None]] = [(root, None) for root in reversed(roots)]
        while pending:
            expr, operands = pending.pop()
            if operands is not None:
                yield expr, operands
            elif expr not in seen and expr not in self._terms:
                seen.add(expr)
                # SymPy compares equal copies node by node, so each copy is looked up only once.
                operands = [self._copies.setdefault(operand, operand) for operand in _operands(expr)]
                pending.append((expr, operands))
                pending.extend((operand, None) for operand in reversed(operands))

    def _term(self, expr: Expr, args: list[Term]) -> Term:
        if operation := _OPERATIONS.get(type(expr)):
            if isinstance(expr, sp.log) and len(args) == 2:
                return t.mul(t.log(args[0]), t.inverse(t.log(args[1])))
            return operation(*args)
        if isinstance(expr, _SHAPED):
            rows, cols = self.size(expr.rows), self.size(expr.cols)
            if isinstance(expr, sp.MatrixSymbol):
                return t.symbol(self.name(expr), rows, cols)
            return t.identity(rows) if isinstance(expr, sp.Identity) else t.zero(rows, cols)
        if isinstance(expr, sp.Rational | sp.Float):
            return t.number(Fraction(expr.p, expr.q) if expr.is_Rational else Fraction(repr(float(expr))))
        if isinstance(expr, _UNKNOWNS) and expr.is_real is False:
            raise UnsupportedError(f"{expr} is not real")
        if isinstance(expr, sp.Symbol):
            return self._scalar(expr)
        if isinstance(expr, sp.MatPow | sp.Pow):
            return t.inverse(args[0]) if args[1] is t.MINUS_ONE else t.power(*args)
        if isinstance(expr, sp.BlockMatrix | sp.MatrixBase):
            width = (expr.blocks if isinstance(expr, sp.BlockMatrix) else expr).cols
            return t.block([args[at : at + width] for at in range(0, len(args), width)])
        if isinstance(expr, sp.Derivative):
            return reduce(t.gradient, args)
        if isinstance(expr, sp.Sum | sp.Product):
            total = args[0]
            self.indices.update(args[1::3])
            for at in range(1, len(args), 3):
                total = (t.sum_over if isinstance(expr, sp.Sum) else t.product_over)(
                    total, *args[at : at + 3]
                )
            return total
        if isinstance(expr, sp.Indexed | sp.core.function.AppliedUndef):
            slots = ", ".join(f"#{at + 1}" for at in range(len(args)))
            if isinstance(expr, sp.Indexed):
                return t.apply(f"{{{self.name(expr.base)}}}_{{{slots}}}", args)
            return t.apply(f"{self.name(expr.func)}({slots})", args)
        if isinstance(expr, MatrixElement) and args[0].is_scalar:
            return args[0]
        if expr is sp.pi or expr is sp.E:
            return t.PI if expr is sp.pi else t.exp(t.number(1))
        raise UnsupportedError(f"{type(expr).__name__} is not supported")

    def _scalar(self, symbol: Expr) -> Term:
        if symbol in self._sizes or (symbol.is_integer and symbol.is_positive and not symbol.is_Dummy):
            return t.size_value(self.size(symbol))
        term = t.symbol(self.name(symbol))
        if symbol.is_nonnegative or symbol.is_nonpositive:
            sign = Property.POSITIVE_DEFINITE if symbol.is_nonzero else Property.POSITIVE_SEMIDEFINITE
            self.facts.append(Has(term if symbol.is_nonnegative else t.neg(term), sign))
        elif symbol.is_nonzero:
            self.facts.append(Has(term, Property.INVERTIBLE))
        return term


def from_sympy(expr: Expr, table: SymbolTable | None = None) -> Term:
    """Raises ShapeError if it is ill-shaped, and UnsupportedError if no term can hold it."""
    return (table or SymbolTable()).terms(expr)[0]


def facts_from(assume: Expr | Iterable[Expr], table: SymbolTable) -> list[Fact]:
    """What `Q.*`, `Eq` and inequalities state, and the assumptions of all symbols in the table."""
    stated = [assume] if isinstance(assume, sp.Basic | bool) else list(assume)
    parts = [part for x in stated for part in (x.args if isinstance(x, sp.And) else [x])]
    facts = [fact for part in parts for fact in _facts(part, table)]
    return list(dict.fromkeys([x for fact in facts for x in _as_stated(fact, table)] + table.facts))


def _as_stated(fact: Fact, table: SymbolTable) -> Iterator[Fact]:
    """`f(x) > 0` speaks of one value. Only `a[i] > 0`, for the index of a sum, speaks of them all."""
    if not isinstance(fact, Has) or not fact.term.ops & t.mask(Op.APPLY):
        yield fact
        return
    for part in plain(fact):
        if isinstance(part, Has) and is_kind(part):
            value = part.term
            if len(table.indices.intersection(value.args)) < len(value.args):
                part = Has(t.named(latex(value), t.mul(t.number(1), value)), part.property)
        yield part


def _facts(statement: Expr, table: SymbolTable) -> list[Fact]:
    if statement is True or statement is sp.true:
        return []
    if isinstance(statement, sp.assumptions.AppliedPredicate):
        name = str(statement.function.name)
        if name in _PROPERTIES:
            return [Has(from_sympy(statement.arguments[0], table), _PROPERTIES[name])]
        if name in _ALWAYS:
            return []
    if isinstance(statement, sp.core.relational.Relational):
        if isinstance(statement, sp.Lt | sp.Le):
            statement = statement.reversed
        lhs, rhs = sides(statement.lhs, statement.rhs, table)
        if isinstance(statement, sp.Eq):
            return [Equal(lhs, rhs)]
        sizes = [t.as_size(side) for side in (lhs, rhs)]
        if sizes[0] is not None and sizes[1] is not None and not isinstance(statement, sp.Ne):
            return [AtLeast(sizes[0], sizes[1].plus(ONE) if isinstance(statement, sp.Gt) else sizes[1])]
        if lhs.is_scalar:
            sign = {">": Property.POSITIVE_DEFINITE, ">=": Property.POSITIVE_SEMIDEFINITE}
            gap = lhs if rhs is t.number(0) else t.sub(lhs, rhs)
            return [Has(gap, sign.get(statement.rel_op, Property.INVERTIBLE))]
    raise UnsupportedError(f"the assumption {statement} is not supported")


def sides(lhs: Expr, rhs: Expr, table: SymbolTable) -> tuple[Term, Term]:
    """The two sides of an equation, where a plain 0 takes the shape of the other."""
    left, right = table.terms(lhs, rhs)
    if left is t.number(0):
        left = t.zero(*right.shape)
    elif right is t.number(0):
        right = t.zero(*left.shape)
    if left.shape != right.shape:
        raise t.ShapeError(f"the sides are {left.rows}×{left.cols} and {right.rows}×{right.cols}")
    return left, right


def _expression(value: Expr) -> Expr:
    if isinstance(value, sp.MatrixBase):
        return value.as_immutable()
    if isinstance(value, int | float | Fraction):
        return sp.Rational(*Fraction(str(value)).as_integer_ratio())
    if not isinstance(value, sp.Basic):
        raise InputError(f"a SymPy expression is needed, not a {type(value).__name__}")
    return value


def _operands(expr: Expr) -> list[Expr]:
    if type(expr) in _OPERATIONS or isinstance(expr, sp.MatPow | sp.Pow | sp.core.function.AppliedUndef):
        return list(expr.args)
    if isinstance(expr, sp.BlockMatrix | sp.MatrixBase):
        return list(expr.blocks if isinstance(expr, sp.BlockMatrix) else expr)
    if isinstance(expr, sp.Derivative):
        return [expr.expr, *expr.variables]
    if isinstance(expr, sp.Sum | sp.Product):
        return [expr.function, *(part for limit in expr.limits for part in limit)]
    if isinstance(expr, sp.Indexed):
        return list(expr.indices)
    return [expr.parent] if isinstance(expr, MatrixElement) else []


@lru_cache(maxsize=4096)
def _latex_name(name: str) -> str:
    return name if len(name) == 1 else str(sp.latex(sp.Symbol(name)))


def to_sympy(term: Term, table: SymbolTable | None = None, *, keep_names: bool = False) -> Expr:
    """In the table's own symbols. Defined names are written out, or with `keep_names` become symbols."""
    originals = table.originals if table else {}

    def size(of: Size) -> Expr:
        letters = {x: originals.get(x, sp.Symbol(x, integer=True, positive=True)) for x in of.letters}
        return sp.Add(*(sp.Mul(count, *map(letters.get, monomial)) for monomial, count in of.terms))

    done: dict[Term, Expr] = {}
    for part in t.subterms(term, within=lambda part: not (keep_names and part.op is Op.NAMED)):
        if part.op is Op.SYMBOL and part.data in originals:
            done[part] = originals[part.data]
        elif part.op is Op.SYMBOL or (keep_names and part.op is Op.NAMED):
            shape = map(size, part.shape)
            done[part] = (
                sp.Symbol(part.data, real=True) if part.is_scalar else sp.MatrixSymbol(part.data, *shape)
            )
        else:
            done[part] = _rebuilt(part, [done[arg] for arg in part.args], size)
    return done[term]


def _as_matrix(expr: Expr) -> Expr:
    return expr if isinstance(expr, sp.MatrixExpr) else sp.MatMul(expr, sp.Identity(1))


def _as_scalar(expr: Expr) -> Expr:
    return sp.Trace(expr) if isinstance(expr, sp.MatrixExpr) else expr


def _rebuilt(term: Term, args: list[Expr], size: Callable[[Size], Expr]) -> Expr:
    of_matrices = any(isinstance(arg, sp.MatrixExpr) for arg in args)
    match term.op:
        case Op.NAMED:
            return args[0]
        case Op.NUMBER:
            return sp.Rational(term.data.numerator, term.data.denominator)
        case Op.PI:
            return sp.pi
        case Op.SIZE:
            return size(term.data)
        case Op.IDENTITY:
            return sp.Identity(size(term.rows))
        case Op.ZERO:
            return sp.ZeroMatrix(size(term.rows), size(term.cols))
        case Op.ADD:
            return sp.MatAdd(*map(_as_matrix, args)) if of_matrices else sp.Add(*args)
        case Op.MUL:
            return _product(args) if of_matrices else sp.Mul(*args)
        case Op.TRANSPOSE | Op.TRACE | Op.DET:
            build = {Op.TRANSPOSE: sp.Transpose, Op.TRACE: sp.Trace, Op.DET: sp.Determinant}[term.op]
            return build(args[0]) if of_matrices else args[0]
        case Op.INVERSE:
            return sp.Inverse(args[0]) if of_matrices else 1 / args[0]
        case Op.POWER:
            return (sp.MatPow if isinstance(args[0], sp.MatrixExpr) else sp.Pow)(args[0], _as_scalar(args[1]))
        case Op.BLOCK:
            entries = list(map(_as_matrix, args))
            return sp.BlockMatrix([entries[at : at + term.data] for at in range(0, len(args), term.data)])
        case Op.LOG | Op.EXP | Op.ABS:
            return {Op.LOG: sp.log, Op.EXP: sp.exp, Op.ABS: sp.Abs}[term.op](_as_scalar(args[0]))
        case Op.KRON:
            return sp.KroneckerProduct(*map(_as_matrix, args))
        case Op.DENSITY:
            point, mean, covariance = map(_as_matrix, args)
            residual = sp.MatAdd(point, sp.MatMul(-1, mean))
            distance = sp.Trace(sp.MatMul(sp.Transpose(residual), sp.Inverse(covariance), residual))
            return sp.exp(-distance / 2) / sp.sqrt(
                (2 * sp.pi) ** covariance.rows * sp.Determinant(covariance)
            )
        case Op.GRADIENT:
            return sp.Derivative(*args, evaluate=False)
        case Op.SUM | Op.PRODUCT:
            return (sp.Sum if term.op is Op.SUM else sp.Product)(args[0], tuple(args[1:]))
        case Op.APPLY if term.is_scalar:
            return sp.Function(term.data)(*args)
    raise UnsupportedError(f"SymPy cannot hold {term.op.name.lower()} for matrices of symbolic size")


def _product(factors: list[Expr]) -> Expr:
    """A 1×1 matrix that scales its neighbour becomes its trace."""
    fitted: list[Expr] = []
    cols = None
    for factor in factors:
        if isinstance(factor, sp.MatrixExpr) and cols not in (None, factor.rows):
            if factor.shape == (1, 1):
                factor = sp.Trace(factor)
            else:
                fitted = [sp.Trace(sp.MatMul(*fitted) if len(fitted) > 1 else fitted[0])]
        if isinstance(factor, sp.MatrixExpr):
            cols = factor.cols
        fitted.append(factor)
    return sp.MatMul(*fitted)
