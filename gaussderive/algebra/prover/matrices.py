"""Partitioned matrices of blocks, with inverse and determinant by elimination."""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations
from operator import add
from typing import NamedTuple

from gaussderive.algebra.prover.blocks import Block, Blocks
from gaussderive.algebra.prover.failures import NoProofError, SingularError
from gaussderive.algebra.prover.field import UNIT, ZERO, Scalar
from gaussderive.algebra.prover.layout import Parts
from gaussderive.algebra.prover.spans import Vector
from gaussderive.algebra.sizes import ONE, Size

EMPTY = Block({})


class Matrix(NamedTuple):
    rows: Parts
    cols: Parts
    grid: list[list[Block]]

    @staticmethod
    def of_scalar(value: Scalar, rows: Parts, cols: Parts) -> "Matrix":
        """That multiple of the identity, or zero of any shape."""
        if value:
            require_same(rows, cols)
        grid = [
            [Block.of_scalar(value, part) if i == j else EMPTY for j in range(len(cols))]
            for i, part in enumerate(rows)
        ]
        return Matrix(rows, cols, grid)

    def is_zero(self) -> bool:
        return not any(block for row in self.grid for block in row)

    def plus(self, other: "Matrix") -> "Matrix":
        require_same(self.rows, other.rows)
        require_same(self.cols, other.cols)
        grid = [list(map(add, mine, theirs)) for mine, theirs in zip(self.grid, other.grid, strict=True)]
        return Matrix(self.rows, self.cols, grid)

    def scaled(self, factor: Scalar) -> "Matrix":
        return Matrix(self.rows, self.cols, [[block.scaled(factor) for block in row] for row in self.grid])

    def coordinates(self) -> Vector:
        return {
            (self.rows, self.cols, i, j, key): factor
            for i, row in enumerate(self.grid)
            for j, block in enumerate(row)
            for key, factor in block.coordinates().items()
        }


def require_same(first: Parts, second: Parts) -> None:
    if first != second:
        raise NoProofError("two matrices are partitioned differently")


class Matrices:
    def __init__(self, blocks: Blocks) -> None:
        self._blocks = blocks

    def transposed(self, matrix: Matrix) -> Matrix:
        grid = [list(map(self._blocks.transposed, column)) for column in zip(*matrix.grid, strict=True)]
        return Matrix(matrix.cols, matrix.rows, grid)

    def times(self, left: Matrix, right: Matrix) -> Matrix:
        require_same(left.cols, right.rows)
        if len(left.rows) == len(left.cols) == len(right.cols) == 1:
            return Matrix(left.rows, right.cols, [[self._blocks.times(left.grid[0][0], right.grid[0][0])]])
        columns = list(zip(*right.grid, strict=True))
        return Matrix(left.rows, right.cols, [[self._dot(row, x) for x in columns] for row in left.grid])

    def trace(self, matrix: Matrix) -> Scalar:
        require_same(matrix.rows, matrix.cols)
        return sum((self._blocks.trace(matrix.grid[i][i], part) for i, part in enumerate(matrix.rows)), ZERO)

    def inverse(self, matrix: Matrix) -> Matrix:
        parts = matrix.rows
        if parts != matrix.cols:
            order = _column_order(matrix)
            grid = self.inverse(_reordered(matrix, order)).grid
            return Matrix(matrix.cols, parts, [grid[order.index(j)] for j in range(len(parts))])
        if len(parts) == 1:
            at = _pivot(matrix.grid, parts, [0])
            return Matrix(parts, parts, [[self._blocks.inverse(matrix.grid[at][at], parts[at])[0]]])
        unit = Matrix.of_scalar(UNIT, parts, parts)
        grid = [row + extra for row, extra in zip(matrix.grid, unit.grid, strict=True)]
        remaining = list(range(len(parts)))
        while remaining:
            at = _pivot(grid, parts, remaining)
            inverse, _ = self._blocks.inverse(grid[at][at], parts[at])
            self._clear(grid, at, inverse, range(len(parts)))
        return Matrix(parts, parts, [row[len(parts) :] for row in grid])

    def determinant(self, matrix: Matrix) -> Scalar:
        parts = matrix.rows
        if parts != matrix.cols:
            order = _column_order(matrix)
            crossings = (matrix.cols[a].times(matrix.cols[b]) for a, b in combinations(order, 2) if a > b)
            sign = self._blocks.invariants.size_power(-UNIT, reduce(Size.plus, crossings))
            return sign * self.determinant(_reordered(matrix, order))
        grid, found = [list(row) for row in matrix.grid], UNIT
        remaining = list(range(len(parts)))
        while remaining:
            if any(_is_never_empty(parts[j]) and not any(grid[i][j] for i in remaining) for j in remaining):
                return ZERO
            at = _pivot(grid, parts, remaining)
            inverse, growth = self._blocks.inverse(grid[at][at], parts[at])
            found *= growth
            if parts[at] != ONE:
                found *= self._blocks.invariants.determinant(grid[at][at].series, inverse.series, parts[at])
            self._clear(grid, at, inverse, remaining)
        return found

    def _dot(self, row: Sequence[Block], column: Sequence[Block]) -> Block:
        products = [self._blocks.times(a, b) for a, b in zip(row, column, strict=True) if a and b]
        return reduce(add, products) if products else EMPTY

    def _clear(self, grid: list[list[Block]], at: int, inverse: Block, others: Sequence[int]) -> None:
        """Divide a row by its pivot, and take it from the others. The pivot's column is not used again."""
        times = self._blocks.times
        grid[at] = [times(inverse, x) if x and j != at else EMPTY for j, x in enumerate(grid[at])]
        for i in others:
            if grid[i][at]:
                factor, grid[i][at] = grid[i][at].scaled(-UNIT), EMPTY
                grid[i] = [x + times(factor, y) if y else x for x, y in zip(grid[i], grid[at], strict=True)]


def _column_order(matrix: Matrix) -> list[int]:
    """The order of its columns of blocks that puts square blocks on the diagonal."""
    require_same(tuple(sorted(matrix.rows)), tuple(sorted(matrix.cols)))
    order: list[int] = []
    for part in matrix.rows:
        order.append(next(j for j, width in enumerate(matrix.cols) if width == part and j not in order))
    return order


def _reordered(matrix: Matrix, order: list[int]) -> Matrix:
    return Matrix(matrix.rows, matrix.rows, [[row[j] for j in order] for row in matrix.grid])


def _is_never_empty(part: Size) -> bool:
    """The rest of a cut may be empty, and so may a size that the prover made up."""
    return all(count > 0 for _, count in part.terms) and not any(x.startswith("#") for x in part.letters)


def _pivot(grid: list[list[Block]], parts: Parts, remaining: list[int]) -> int:
    """Take a place on the diagonal from `remaining`, adding a row to its own if that makes it invertible."""

    def is_regular(i: int, j: int) -> bool:
        return parts[i] == parts[j] and (bool(grid[i][j]) if parts[j] == ONE else 0 in grid[i][j].series)

    at = next((j for j in remaining if is_regular(j, j)), None)
    if at is None:
        found = next(((i, j) for j in remaining for i in remaining if is_regular(i, j)), None)
        if found is None:
            raise SingularError(next((parts[j] for j in remaining if parts[j] != ONE), ONE))
        other, at = found
        grid[at] = list(map(add, grid[at], grid[other]))
    remaining.remove(at)
    return at
