"""What the use of a letter elsewhere in a document suggests that it is, where nothing declares it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import Flag, auto
from itertools import pairwise

from gaussderive.syntax import names
from gaussderive.syntax.tree import Node


class Habit(Flag):
    NONE = 0
    ARRAY = auto()  # a vector or a matrix
    SCALAR = auto()
    RANDOM = auto()
    COVARIANCE = auto()  # also a precision, or the matrix of a quadratic form
    DEVIATION = auto()  # its square is a variance


def _summands(node: Node) -> Iterator[Node]:
    if node.kind in ("sum", "neg", "group"):
        for arg in node.args:
            yield from _summands(arg)
    else:
        yield node


def _factors(node: Node) -> Iterator[Node]:
    for summand in _summands(node):
        if summand.kind in ("product", "frac"):
            for arg in summand.args:
                yield from _factors(arg)
        else:
            yield summand


def _without_inverse(node: Node) -> Node:
    return _without_inverse(node.args[0]) if node.kind in ("inverse", "group") else node


def _in_covariance(node: Node) -> Iterator[tuple[Node, Habit]]:
    """The letters that a covariance is made of, leaving out the coefficients that are also transposed."""
    node = _without_inverse(node)
    if node.kind == "grid":
        for entry in node.args[:: int(node.text) + 1]:
            yield from _in_covariance(entry)
    transposed = {part.args[0].key for part in node.nodes if part.kind == "transpose"}
    for summand in _summands(node):
        factors = [_without_inverse(factor) for factor in _factors(summand)]
        letters = [
            f for f in factors if f.kind == "name" and names.is_capital(f.text) and f.key not in transposed
        ]
        if len(letters) == 1:
            yield letters[0], Habit.COVARIANCE
        yield from (
            (f.args[0], Habit.DEVIATION | Habit.SCALAR)
            for f in factors
            if f.kind == "power" and not f.args[0].bold
        )


def _uses(node: Node) -> Iterator[tuple[Node, Habit]]:
    match node.kind:
        case "name" if node.bold:
            yield node, Habit.ARRAY
        case "transpose" | "norm":
            yield from ((part, Habit.ARRAY) for part in _summands(node.args[0]))
        case "tr" | "det":
            yield node.args[0].bare, Habit.ARRAY
        case "frac":
            if not node.args[1].kinds & {"transpose", "norm", "bars", "det", "tr"}:
                yield from ((part, Habit.SCALAR) for part in _factors(node.args[1]))
                yield node.args[0], Habit.SCALAR if names.is_capital(node.args[0].text or "x") else Habit.NONE
        case "sqrt" | "log" | "exp":
            yield node.args[0].bare, Habit.SCALAR
        case "power":
            yield from ((part, Habit.SCALAR) for part in _factors(node.args[1]))
            if not names.is_capital(node.args[0].text or "X"):
                yield node.args[0], Habit.SCALAR
        case "bigsum" | "bigprod":
            yield from ((part, Habit.SCALAR) for limit in node.args[1:] for part in _factors(limit))
        case "E" | "cov":
            yield from ((arg.bare, Habit.RANDOM) for arg in node.args[:-1])
        case "normal" | "law":
            yield from _in_covariance(node.args[-1])
        case "matrix normal":
            yield from ((_without_inverse(arg), Habit.COVARIANCE) for arg in node.args[2:])
        case "inverse" if names.letter(node.args[0].text) == r"\Sigma":
            yield node.args[0], Habit.COVARIANCE
        case "product":
            for left, middle, right in zip(node.args, node.args[1:], node.args[2:], strict=False):
                is_form = left.kind == "transpose" and left.args[0].key == right.key
                if is_form and not names.is_capital(next(iter(right.names), "X")):
                    yield _without_inverse(middle), Habit.COVARIANCE
            for left, right in pairwise(node.args):
                if right.kind == "identity":
                    yield _without_inverse(left), Habit.SCALAR


class Habits:
    def __init__(self, expressions: Iterable[tuple[int, Node]], indices: set[str]) -> None:
        """From a document's expressions, each with its section."""
        self._seen: dict[tuple[int | None, str], Habit] = defaultdict(lambda: Habit.NONE)
        self._indices = indices
        for section, expression in expressions:
            for node in expression.nodes:
                for part, habit in _uses(node):
                    if part.kind == "name":
                        self.note(section, part.text, habit)

    def note(self, section: int, name: str, habit: Habit) -> None:
        for key in self._keys(name):
            self._seen[section, key] |= habit
            self._seen[None, key] |= habit

    def _keys(self, name: str) -> tuple[str, str, str]:
        """The name, its kin at other times, and all that share its letter."""
        return name, "~" + names.family(name, self._indices)[0], "*" + names.letter(name)

    def has(self, section: int | None, name: str, habit: Habit, loosely: bool = False) -> bool:
        return any(
            habit in self._seen.get((section, key), Habit.NONE) for key in self._keys(name)[: 2 + loosely]
        )

    def kind(self, section: int, name: str) -> Habit:
        """Array or scalar, by the nearest evidence that is not divided."""
        exact, kin, letter = self._keys(name)
        is_entry = not names.is_capital(name) and any(
            i.letter in self._indices or not i.letter for i in names.indices(name)
        )
        order = [
            (section, exact),
            (section, kin),
            (None, exact),
            (None, kin),
            (section, letter),
            (None, letter),
        ]
        for key in order[:4] if is_entry else order:  # x_i may be an entry of x
            found = self._seen.get(key, Habit.NONE) & (Habit.ARRAY | Habit.SCALAR)
            if found:
                return found if found != Habit.ARRAY | Habit.SCALAR else Habit.NONE
        return Habit.NONE
