"""What an expression does with its letters: which it binds, and at which indices."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from gaussderive.meaning.shelf import Change
from gaussderive.syntax import names
from gaussderive.syntax.tree import Node


def reindexed(expression: Node, change: Change) -> Node:
    return _reindexed(expression, tuple(change.items())) if change else expression


@lru_cache(maxsize=4096)
def _reindexed(expression: Node, pairs: tuple[tuple[str, names.Index], ...]) -> Node:
    change = dict(pairs)

    def rule(node: Node) -> Node | None:
        if node.kind in ("bigsum", "bigprod") and node.args[1].text in change:
            inner = {letter: index for letter, index in change.items() if letter != node.args[1].text}
            return node.with_args([reindexed(node.args[0], inner), node.args[1], *node.args[2:]])
        if node.kind == "name" and node.text in change:
            letter, offset = change[node.text]
            number = node.over("number", text=str(offset))
            return node.over("sum", node.renamed(letter), number) if letter else number
        return node.renamed(names.reindexed(node.text, change)) if node.kind == "name" else None

    return expression.rewritten(rule)


def density_name(prob: Node) -> str:
    """The name under which a stated `p(y | x)` is kept."""
    targets, given = ([arg.key for arg in args] for args in (prob.args[:-1], prob.args[-1].args))
    return (
        f"{prob.text}[{sorted(targets)}|{sorted(given)}]".replace("_", ".")
        .replace("^", ":")
        .replace("(", "<")
    )


def variable_of(node: Node) -> tuple[str, ...]:
    return node.args[1].names if node.kind in ("gradient", "integral") else ()


def bound_by(node: Node) -> tuple[str, ...]:
    return node.args[1].names if node.kind in ("bigsum", "bigprod") else variable_of(node)


def letters_of(expression: Node) -> set[str]:
    """Its names, and the index letters in them."""
    return {*expression.names, *(index.letter for name in expression.names for index in names.indices(name))}


def residuals(expression: Node) -> Iterator[tuple[str, str]]:
    """Each squared difference of a name and something else, as the name and the other's key."""
    for node in expression.nodes:
        inner = node.args[0].bare if node.kind in ("transpose", "norm", "power") else None
        if inner and inner.kind == "sum" and len(inner.args) == 2 and inner.args[1].kind == "neg":
            first, second = inner.args[0], inner.args[1].args[0]
            yield from ((first.text, second.key), (second.text, first.key))


def index_window(mentioned: Iterable[str]) -> dict[str, tuple[int, int]]:
    """The least and greatest offset at which each index letter occurs."""
    window: dict[str, tuple[int, int]] = {}
    for name in mentioned:
        for letter, offset in names.indices(name):
            low, high = window.get(letter, (offset, offset))
            window[letter] = min(low, offset), max(high, offset)
    return window
