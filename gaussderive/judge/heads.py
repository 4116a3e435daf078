"""The left sides that give something a value: `K`, `\\Sigma^{-1}`, `\\sigma^2`, `J(\\theta)`, `\\ln p(x)`."""

from collections.abc import Callable
from typing import NamedTuple

from gaussderive.meaning.letters import density_name
from gaussderive.syntax import names
from gaussderive.syntax.tree import Node


class Head(NamedTuple):
    name: str
    node: Node  # the name, the call or the density
    parameters: tuple[str, ...]
    solve: Callable[[Node], Node]  # from the other side to the value

    def beneath(self, undo: Callable[[Node], Node]) -> "Head":
        return self._replace(solve=lambda value: self.solve(undo(value)))


def head_of(side: Node) -> Head | None:
    side = side.bare
    if side.kind == "name":
        return Head(side.text, side, (), lambda value: value)
    if side.kind == "prob":
        return Head(density_name(side), side, (), lambda value: value)
    if side.kind == "call":
        is_plain = all(arg.kind == "name" for arg in side.args) and len(side.names) == len(side.args)
        return Head(side.text, side, side.names, lambda value: value) if is_plain else None
    inner = head_of(side.args[-1 if side.kind == "frac" else 0]) if side.args else None
    if inner is None:
        return None
    if side.kind in ("inverse", "transpose", "neg") and (side.kind != "neg" or side.args[0].kind == "log"):
        return inner.beneath(lambda value: value.over(side.kind, value))
    if side.kind == "frac" and side.args[0].text == "1":
        return inner.beneath(lambda value: value.over("inverse", value))
    if side.kind == "log" and inner.node.kind != "name":
        return inner.beneath(lambda value: value.over("exp", value))
    is_deviation = side.args[0].kind == "name" and names.letter(inner.name) in (r"\sigma", r"\tau", "s")
    if side.kind == "power" and side.args[1].text == "2" and is_deviation and not inner.node.bold:
        return inner.beneath(lambda value: value.over("sqrt", value))
    return None


def moment_of(side: Node) -> tuple[Node, str] | None:
    """The variable, or the list of two, and the part, if this is a plain moment such as `E[w vᵀ]`."""
    side = side.bare
    if side.kind not in ("E", "cov") or side.args[-1].args:
        return None
    operands, part = [arg.bare for arg in side.args[:-1]], side.kind
    inner = operands[0]
    if part == "E" and inner.kind == "product" and len(inner.args) == 2 and inner.args[1].kind == "transpose":
        operands, part = [inner.args[0].bare, inner.args[1].args[0].bare], "raw"
    elif part == "E" and inner.kind == "power" and inner.args[1].text == "2":
        operands, part = [inner.args[0].bare], "raw"
    if not all(is_variable(operand) for operand in operands):
        return None
    is_pair = operands[0].key != operands[-1].key
    return side.over("list", *operands) if is_pair else operands[0], part


def is_variable(node: Node) -> bool:
    """A name, or a stack of names."""
    node = node.bare
    return node.kind == "name" or (
        node.kind == "grid" and node.text == "1" and all(map(is_variable, node.args))
    )
