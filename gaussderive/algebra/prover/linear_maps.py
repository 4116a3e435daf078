"""Sums over an index, Kronecker products and `vec`, of which the kernel knows only that they are linear.

The image of each basis element is a new letter or atom. Averaging a map with its transposed twin
adds the one further law, that it commutes with transposition.
"""

from collections.abc import Callable, Hashable

from flint import fmpq

from gaussderive.algebra.prover.blocks import Block
from gaussderive.algebra.prover.field import UNIT, ZERO, Field, Scalar
from gaussderive.algebra.prover.layout import Parts
from gaussderive.algebra.prover.letters import Letters
from gaussderive.algebra.prover.matrices import EMPTY, Matrices, Matrix
from gaussderive.algebra.prover.spans import ScalarSpan, Vector
from gaussderive.algebra.sizes import Size
from gaussderive.algebra.terms import Term


class Range:
    """The sums over one index between the same limits."""

    def __init__(self, field: Field, index: Term, count: Scalar, outer: frozenset[Term]) -> None:
        self.index, self.outer, self._field = index, outer, field
        self.summands = ScalarSpan(field, index)
        self.summands.coordinates(UNIT)
        self._totals = [count]

    def total(self, summand: Scalar) -> Scalar:
        coordinates = self.summands.coordinates(summand)
        for member in self.summands.members[len(self._totals) :]:
            self._totals.append(self._field.atom(self._field.indices_of(member) - {self.index} | self.outer))
        return sum((self._totals[member] * factor for member, factor in coordinates.items()), ZERO)


class LinearMaps:
    def __init__(self, letters: Letters, matrices: Matrices) -> None:
        self._letters, self._matrices = letters, matrices

    def total(self, over: Range, summand: Matrix) -> Matrix:
        def image(matrix: Matrix) -> Matrix:
            grid = [
                [
                    self._block_total(over, block, height, width)
                    for block, width in zip(row, matrix.cols, strict=True)
                ]
                for row, height in zip(matrix.grid, matrix.rows, strict=True)
            ]
            return matrix._replace(grid=grid)

        return self._averaged(image, summand)

    def kronecker(self, left: Matrix, right: Matrix, rows: Parts, cols: Parts) -> Matrix:
        def image(first: Matrix, second: Matrix) -> Matrix:
            others = second.coordinates().items()
            products = {(a, b): x * y for a, x in first.coordinates().items() for b, y in others}
            return self._image("kronecker", products, *((rows, cols) if first is left else (cols, rows)))

        return self._averaged(image, left, right)

    def vec(self, matrix: Matrix, rows: Parts, cols: Parts) -> Matrix:
        return self._image("vec", matrix.coordinates(), rows, cols)

    def _averaged(self, image: Callable[..., Matrix], *operands: Matrix) -> Matrix:
        transposed = self._matrices.transposed
        return image(*operands).plus(transposed(image(*map(transposed, operands)))).scaled(fmpq(1, 2))

    def _image(self, tag: Hashable, coordinates: Vector, rows: Parts, cols: Parts) -> Matrix:
        found = Matrix.of_scalar(ZERO, rows, cols)
        for key, factor in coordinates.items():
            found = found.plus(self._letters.matrix((tag, key), rows, cols).scaled(factor))
        return found

    def _block_total(self, over: Range, block: Block, height: Size, width: Size) -> Block:
        found = EMPTY
        for states, factor in block.coordinates().items():
            if any(states):
                coordinates = over.summands.coordinates(factor)
                found += self._image((over, states), coordinates, (height,), (width,)).grid[0][0]
            else:
                found += Block.of_scalar(over.total(factor), height)
        return found
