"""The boundary between SymPy expressions and terms.

Both ways, only class constructors are used: SymPy's operators rewrite the very step under test.
"""

from collections.abc import Callable, Iterable, Iterator

import sympy as sp

from gaussderive.algebra import terms as t
from gaussderive.algebra.claims import AtLeast, Equal, Fact, Has, Property
from gaussderive.algebra.facts import is_kind, plain
from gaussderive.algebra.latex import latex
from gaussderive.algebra.sizes import ONE, Size
from gaussderive.algebra.symbol_table import Expr, SymbolTable, UnsupportedError
from gaussderive.algebra.terms import Op, Term

__all__ = ["Expr", "SymbolTable", "UnsupportedError", "facts_from", "from_sympy", "sides", "to_sympy"]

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
            gap = lhs if rhs is t.NOUGHT else t.sub(lhs, rhs)
            return [Has(gap, sign.get(statement.rel_op, Property.INVERTIBLE))]
    raise UnsupportedError(f"the assumption {statement} is not supported")


def sides(lhs: Expr, rhs: Expr, table: SymbolTable) -> tuple[Term, Term]:
    """The two sides of an equation, where a plain 0 takes the shape of the other."""
    left, right = table.terms(lhs, rhs)
    if left is t.NOUGHT:
        left = t.zero(*right.shape)
    elif right is t.NOUGHT:
        right = t.zero(*left.shape)
    if left.shape != right.shape:
        raise t.ShapeError(f"the sides are {left.rows}×{left.cols} and {right.rows}×{right.cols}")
    return left, right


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
