"""An equation between products of block matrices, as one equation for each block."""

from collections.abc import Sequence
from functools import reduce

from gaussderive.algebra import terms as t
from gaussderive.algebra.claims import Equal
from gaussderive.algebra.terms import Op, Term

Grid = Sequence[Sequence[Term]]


def block_equations(side: Term, other: Term) -> list[Equal]:
    """Empty unless `side` multiplies out into several blocks, and `other` is cut alike or is 0 or I."""
    if side.op is not Op.MUL or not side.ops & t.mask(Op.BLOCK):
        return []
    try:
        grid = _grid(side)
        others = _cut_like(other, grid) if other.op in (Op.ZERO, Op.IDENTITY) else _grid(other)
    except t.ShapeError:
        return []
    if _shapes(grid) != _shapes(others) or len(grid) == 1 == len(grid[0]):
        return []
    return [Equal(*pair) for rows in zip(grid, others, strict=True) for pair in zip(*rows, strict=True)]


def _shapes(grid: Grid) -> list[list[object]]:
    return [[entry.shape for entry in row] for row in grid]


def _cut_like(constant: Term, grid: Grid) -> Grid:
    if constant.op is Op.ZERO:
        return [[t.zero(*entry.shape) for entry in row] for row in grid]
    if [row[0].rows for row in grid] != [entry.cols for entry in grid[0]]:
        raise t.ShapeError
    return [
        [t.identity(x.rows) if i == j else t.zero(*x.shape) for j, x in enumerate(row)]
        for i, row in enumerate(grid)
    ]


def _grid(term: Term) -> Grid:
    if term.op is Op.BLOCK:
        return term.grid
    if term.op is Op.TRANSPOSE:
        return [list(map(t.transpose, column)) for column in zip(*_grid(term.args[0]), strict=True)]
    return reduce(_times, map(_grid, term.args)) if term.op is Op.MUL else [[term]]


def _times(left: Grid, right: Grid) -> Grid:
    if [entry.cols for entry in left[0]] != [row[0].rows for row in right]:
        raise t.ShapeError
    return [[t.add(*map(t.mul, row, column)) for column in zip(*right, strict=True)] for row in left]
