"""A shape that is still being inferred, and the ways in which shapes fit or fail to."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from gaussderive.meaning.dimensions import Dim
from gaussderive.syntax.tree import Node


class Shape(NamedTuple):
    rows: Dim
    cols: Dim

    @property
    def is_scalar(self) -> bool:
        return self.rows.is_one and self.cols.is_one

    @property
    def is_array(self) -> bool:
        return self.rows.root.wide or self.cols.root.wide

    @property
    def is_unknown(self) -> bool:
        return not (self.is_array or self.is_scalar)


class Clash(Exception):
    """Two parts do not fit. The verb is one of add, subtract, multiply, equate, place and square."""

    def __init__(self, verb: str, parts: Sequence[tuple[Node, str]], between_stated: bool) -> None:
        super().__init__(verb)
        self.verb, self.parts, self.between_stated = verb, parts, between_stated


T = TypeVar("T")


def multiplied(
    arrays: Sequence[T],
    is_row: Callable[[T], bool],
    is_column: Callable[[T], bool],
    join: Callable[[T, T], T],
) -> tuple[list[T], T | None]:
    """The runs such as `xᵀAy` that are scalars, and the product of the other factors."""
    scalars: list[T] = []
    suspended: list[T] = []
    current: T | None = None
    for at, factor in enumerate(arrays):
        if (
            current is not None
            and is_row(factor)
            and not is_column(current)
            and any(map(is_column, arrays[at:]))
        ):
            suspended.append(current)
            current = None
        current = factor if current is None else join(current, factor)
        if is_row(current) and is_column(current):
            scalars.append(current)
            current = suspended.pop() if suspended else None
    for earlier in reversed(suspended):
        current = earlier if current is None else join(earlier, current)
    return scalars, current


Part = tuple[Node, Shape]


class Waiting(NamedTuple):
    node: Node
    operands: list[Part]
    result: Shape
