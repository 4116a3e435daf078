"""One block of a partitioned matrix: a series plus outer products of columns.

A column is a series whose words end in a vector. Where a block has one row or one column, the
constant series serves as the column of size 1. A 1×1 product commutes with everything, so it leaves
the series and becomes a coefficient.
"""

from collections.abc import Iterable

from gaussderive.algebra.prover.field import UNIT, ZERO, Scalar, reciprocal
from gaussderive.algebra.prover.invariants import Invariants
from gaussderive.algebra.prover.series import Series
from gaussderive.algebra.prover.spans import Span, Vector, add_to, plus, scaled
from gaussderive.algebra.sizes import ONE, Size

Pair = tuple[Series, Series]  # stands for `left · right^T`
CONSTANT: Series = {0: UNIT}


class Block:
    __slots__ = ("flipped", "pairs", "series")

    def __init__(self, series: Series, pairs: Iterable[Pair] = ()) -> None:
        self.series, self.pairs = series, _fewest(pairs) if pairs else []
        self.flipped: Series | None = None  # the series transposed, once that is known

    @staticmethod
    def of_scalar(value: Scalar, part: Size) -> "Block":
        """That multiple of the identity."""
        series = {0: value} if value else {}
        return Block({}, [(series, CONSTANT)]) if part == ONE else Block(series)

    def __bool__(self) -> bool:
        return bool(self.series or self.pairs)

    def __add__(self, other: "Block") -> "Block":
        if not self or not other:
            return self or other
        return Block(plus(self.series, other.series), self.pairs + other.pairs)

    def scaled(self, factor: Scalar) -> "Block":
        block = Block(scaled(self.series, factor))
        block.pairs = [(scaled(left, factor), right) for left, right in self.pairs] if factor else []
        return block

    def scalar(self) -> Scalar:
        """The value of a 1×1 block."""
        return sum((left[0] * right[0] for left, right in self.pairs), ZERO)

    def coordinates(self) -> Vector:
        """Linear in the block: by `(state,)` for its series, and by two states for its outer products."""
        found: Vector = {(state,): factor for state, factor in self.series.items()}
        for left, right in self.pairs:
            for state, factor in left.items():
                add_to(found, {(state, other): entry for other, entry in right.items()}, factor)
        return found


def _fewest(pairs: Iterable[Pair]) -> list[Pair]:
    """The same sum with independent columns on both sides, so that zero has no pairs."""
    found = [pair for pair in pairs if pair[0] and pair[1]]
    for _ in range(2):
        if len(found) > 1:
            span = Span()
            merged: list[Pair] = []
            for left, right in found:
                for member, factor in span.coordinates(right).items():
                    if member == len(merged):
                        merged.append((right, {}))
                    add_to(merged[member][1], left, factor)
            found = [pair for pair in merged if pair[1]]
        else:
            found = [(right, left) for left, right in found]
    return found


class Blocks:
    """The operations that need the automaton."""

    def __init__(self, invariants: Invariants) -> None:
        self.invariants, self._automaton = invariants, invariants.automaton

    def transposed(self, block: Block) -> Block:
        found = Block(self._flipped(block))
        found.pairs, found.flipped = [(right, left) for left, right in block.pairs], block.series
        return found

    def times(self, first: Block, second: Block) -> Block:
        times, inner = self._automaton.times, self.invariants.inner_product
        if not first.pairs and not second.pairs:
            return Block(times(first.series, second.series))
        pairs = []
        for left, right in second.pairs:
            column = times(first.series, left)
            for outer, meeting in first.pairs:
                add_to(column, outer, inner(meeting, left))
            pairs.append((column, right))
        if second.series:
            pairs += [(left, times(self._flipped(second), right)) for left, right in first.pairs]
        return Block(times(first.series, second.series), pairs)

    def trace(self, block: Block, part: Size) -> Scalar:
        loops = (self.invariants.inner_product(right, left) for left, right in block.pairs)
        return sum(loops, self.invariants.trace(block.series, part))

    def inverse(self, block: Block, part: Size) -> tuple[Block, Scalar]:
        """By Sherman–Morrison. Also the factor by which the outer products change the determinant."""
        if part == ONE:
            return Block.of_scalar(reciprocal(block.scalar()), part), block.scalar()
        found, growth = Block(self._automaton.inverse(block.series)), UNIT
        for left, right in block.pairs:
            column, row = self._applied(found, left), self._applied(self.transposed(found), right)
            factor = self.invariants.inner_product(right, column) + UNIT
            flipped = found.flipped
            found = Block(found.series, [*found.pairs, (scaled(column, -reciprocal(factor)), row)])
            found.flipped, growth = flipped, growth * factor
        return found, growth

    def _applied(self, block: Block, column: Series) -> Series:
        found = self._automaton.times(block.series, column)
        for left, right in block.pairs:
            add_to(found, left, self.invariants.inner_product(right, column))
        return found

    def _flipped(self, block: Block) -> Series:
        if block.flipped is None:
            block.flipped = self._automaton.transposed(block.series)
        return block.flipped
