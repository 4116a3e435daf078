"""Whether a letter that nothing constrains is a scalar or an array, the best founded guess first."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from gaussderive.meaning.fitting import Shape, Waiting
from gaussderive.meaning.habits import Habit
from gaussderive.syntax import names

if TYPE_CHECKING:
    from gaussderive.meaning.shapes import Shapes


def guess(shapes: "Shapes", name: str, is_capital: bool, shape: Shape) -> None:
    habit = shapes.scope.knowledge.habits.kind(shapes.scope.where.section, name)
    if shapes.problem.lens.unguided:
        habit = Habit.NONE
    if shapes.is_size_letter(name) and habit != Habit.ARRAY:
        habit = Habit.SCALAR
    counters = [index.letter for index in names.indices(name) if index.letter in shapes.problem.binders]
    if habit == Habit.SCALAR or (len(counters) == 2 and names.stem(name) in shapes.problem.names):
        _make_scalar(shapes, shape)
    elif habit == Habit.ARRAY or is_capital:
        shapes.dims.widen(shape.rows)


def _make_scalar(shapes: "Shapes", shape: Shape) -> None:
    for dim in shape:
        shapes.dims.unify(dim, shapes.dims.one)


def guesses(shapes: "Shapes") -> Iterator[None]:
    """Make one guess before each yield."""
    for capitals in (False, True):
        for name, is_capital, shape in shapes.leaves:
            if is_capital == capitals and shape.is_unknown:
                guess(shapes, name, is_capital, shape)
                yield
    scaled = [shape for w in shapes.waiting for node, shape in w.operands if node.bare.kind == "identity"]
    for sides in ([shape.rows for shape in scaled], shapes.identities):  # one added to a scalar stays 1
        for side in sides:
            shapes.dims.widen(side)
        yield
        for rule in (_scales_an_array, _ends_a_product, _carries_the_shape):
            for waiting in list(shapes.waiting):
                while waiting.node.kind == "product" and rule(shapes, waiting):
                    yield
    for node, entries in sorted(shapes.grids, key=lambda grid: grid[0].text == "1"):
        for entry, shape in zip(node.args, entries, strict=True):
            if shape.is_unknown and entry.kind == "name" and node.text == "1":
                shapes.dims.widen(shape.rows)
                yield
    for _, _, shape in shapes.leaves:
        if shape.is_unknown:
            _make_scalar(shapes, shape)
            yield
    for waiting in list(shapes.waiting):
        shapes.taken_for_arrays.update(shape for _, shape in waiting.operands)
        yield


def _loose(waiting: Waiting) -> list[int]:
    """The factors that could as well be scalars as columns."""
    return [at for at, (_, shape) in enumerate(waiting.operands) if shape.is_unknown and shape.cols.is_one]


def _scales_an_array(shapes: "Shapes", waiting: Waiting) -> bool:
    """A column cannot stand before a matrix or another column, nor end a product that is a matrix."""
    factors = [shape for _, shape in waiting.operands]
    for at in _loose(waiting):
        after = next((shape for shape in factors[at + 1 :] if shape.is_array), None)
        before = next((shape for shape in reversed(factors[:at]) if shape.is_array), None)
        closes_a_form = (
            before and not before.cols.is_one and any(s.is_array and s.rows.is_one for s in factors[:at])
        )
        is_blocked = not after.rows.is_one if after else waiting.result.cols.root.wide
        if (is_blocked and not closes_a_form) or (before and before.cols.is_one):
            _make_scalar(shapes, factors[at])
            return True
    return False


def _ends_a_product(shapes: "Shapes", waiting: Waiting) -> bool:
    factors = [shape for _, shape in waiting.operands]
    for at in _loose(waiting):
        before = next((shape for shape in reversed(factors[:at]) if shape.is_array), None)
        if before and before.cols.is_one:
            _make_scalar(shapes, factors[at])
        elif before or any(shape.is_array and shape.rows.is_one for shape in factors[at + 1 : at + 2]):
            shapes.dims.widen(factors[at].rows)
        if not factors[at].is_unknown:
            return True
    return False


def _carries_the_shape(shapes: "Shapes", waiting: Waiting) -> bool:
    """In `a x`, known to be a vector, it is the last letter that is one."""
    loose = _loose(waiting)
    if not loose or not waiting.result.is_array or any(shape.is_array for _, shape in waiting.operands):
        return False
    shapes.dims.widen(waiting.operands[loose[-1]][1].rows)
    return True
