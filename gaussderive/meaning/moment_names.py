"""The names that stand for a variable's moments by their spelling: `\\bar{x}`, `\\mu_x`, `\\Sigma_{xy}`."""

from collections.abc import Container

from gaussderive.syntax import names
from gaussderive.syntax.tree import Node


def moment_named(name: Node, variables: Container[str]) -> Node | None:
    stem, labels = names.stem(name.text), names.labels(names.subscript(name.text))
    nothing = name.over("list")
    if stem.startswith(r"\bar{") and (bare := stem[5:-1] + name.text[len(stem) :]) in variables:
        return name.over("E", name.renamed(bare), nothing)
    operands = [name.over("name", text=label) for label in labels if label in variables]
    if not operands or len(operands) < len(labels) or "^" in name.text:
        return None
    if stem == r"\mu" and len(operands) == 1:
        return name.over("E", *operands, nothing)
    if stem == r"\Sigma" and len(operands) <= 2:
        return name.over("cov", *operands, nothing)
    if stem == r"\sigma" and len(operands) == 1:
        return name.over("sqrt", name.over("cov", *operands, nothing))
    return None
