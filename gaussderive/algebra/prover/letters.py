"""Matrices and scalars of which nothing is known but their shape and kind."""

from collections.abc import Hashable
from zlib import crc32

from flint import fmpq

from gaussderive.algebra.claims import Property
from gaussderive.algebra.facts import SYMMETRIC_KINDS
from gaussderive.algebra.prover.blocks import CONSTANT, Block, Blocks
from gaussderive.algebra.prover.field import Field
from gaussderive.algebra.prover.layout import Parts
from gaussderive.algebra.prover.matrices import EMPTY, Matrix
from gaussderive.algebra.sizes import ONE, Size


class Letters:
    def __init__(self, field: Field, blocks: Blocks) -> None:
        self._field, self._blocks = field, blocks
        self._known: dict[Hashable, Matrix] = {}
        self._count = 0

    def matrix(
        self,
        key: Hashable,
        rows: Parts,
        cols: Parts,
        kinds: frozenset[Property] = frozenset(),
        *,
        shifted: bool = True,
    ) -> Matrix:
        """The same for the same key. If `shifted`, a square block is `c·I + letter`."""
        key = key, rows, cols
        if key not in self._known:
            diagonal = rows == cols and Property.DIAGONAL in kinds
            symmetric = diagonal or (rows == cols and not kinds.isdisjoint(SYMMETRIC_KINDS))
            grid = [[EMPTY] * len(cols) for _ in rows]
            for i, height in enumerate(rows):
                for j, width in enumerate(cols):
                    if _is_zero(kinds, i, j) and rows == cols:
                        continue
                    if symmetric and j < i:
                        grid[i][j] = self._blocks.transposed(grid[j][i])
                    else:
                        grid[i][j] = self._block(height, width, symmetric and i == j, shifted)
            self._known[key] = Matrix(rows, cols, grid)
        return self._known[key]

    def _block(self, height: Size, width: Size, symmetric: bool, shifted: bool) -> Block:
        invariants = self._blocks.invariants
        if height == width == ONE:
            return Block.of_scalar(self._field.atom(invariants.indices), ONE)
        letter = invariants.automaton.letter(symmetric=symmetric)
        if ONE in (height, width):
            return Block({}, [(letter, CONSTANT) if width == ONE else (CONSTANT, letter)])
        if shifted and height == width:
            self._count += 1
            letter[0] = fmpq(2 + crc32(str(self._count**3).encode()) % 4093)
        block = Block(letter)
        block.flipped = letter if symmetric else None
        return block


def _is_zero(kinds: frozenset[Property], i: int, j: int) -> bool:
    triangle = Property.LOWER_TRIANGULAR if i < j else Property.UPPER_TRIANGULAR
    return i != j and (Property.DIAGONAL in kinds or triangle in kinds)
