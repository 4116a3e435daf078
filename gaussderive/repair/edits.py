"""The small edits that undo a slip, each as a new tree and as a change of the author's text."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from gaussderive.syntax import names
from gaussderive.syntax.tree import Node

Splice = tuple[int, int, str]
"""Replace a span of the formula's expanded text. The new text may quote another span, through `source`."""


class Edit(NamedTuple):
    tree: Node
    kind: str
    message: str
    splices: Callable[[], Sequence[Splice]]
    old: str = ""  # the name that it takes out
    new: str = ""  # the name that it puts in


Rule = Callable[[Node, Node | None], Iterator[Edit]]
"""The edits of one node, given its parent. Each tree stands in for that node alone."""

_SUPERSCRIPT = re.compile(r"\^\s*(\{(?:[^{}]|\{[^{}]*\})*\}|\\[A-Za-z]+(?:\{[^{}]*\})?|.)|'")
_ATOMS = frozenset({"name", "group", "grid", "identity", "call", "E", "cov", "bars", "norm"})
_RAISED = frozenset({"transpose", "inverse", "power"})
_LAWS = frozenset({"normal", "law"})
_CONSTANTS = frozenset({"number", "pi", "zero", "const", "list", "unnamed"})
_SCALARS = frozenset({"frac", "det", "tr", "log", "exp", "bars", "norm", "prob", "KL"}) | _LAWS


def source(node: Node) -> str:
    return f"\0{node.start}:{node.end}\0"


def _before(node: Node, text: str) -> Callable[[], list[Splice]]:
    return [(node.start, node.start, text)].copy


def _squared(node: Node) -> Node:
    return node.over("power", node, node.over("number", text="2"))


def _stands_as_term(parent: Node | None) -> bool:
    kinds = {"sum", "group", "grid", "bigsum"} | _LAWS
    return parent is None or (parent.kind in kinds and not _is_signed(parent))


def _is_signed(node: Node | None) -> bool:
    return node is not None and (node.kind == "neg" or (node.kind == "group" and node.text == "+"))


class Editor:
    """The edits of one formula. `spell` gives a name, and `mark` a transpose, as the author types them."""

    def __init__(self, text: str, spell: Callable[[str], str], mark: str) -> None:
        self.text, self.spell, self.mark = text, spell, mark

    def shown(self, node: Node) -> str:
        text = self.text[node.start : node.end]
        is_whole = text.count("{") == text.count("}") and "&" not in text
        return f"${text}$" if len(text) < 80 and is_whole else "this part"

    def signs(self, node: Node, parent: Node | None) -> Iterator[Edit]:
        is_first = parent is None or parent.kind != "sum" or parent.args[0] is node
        if _is_signed(node):
            term, is_minus = node.args[0], node.kind == "neg"
            splice = (node.start, node.start + 1, "-" if not is_minus else "" if is_first else "+")
            flipped = term if is_minus else node.over("neg", term)
            yield Edit(flipped, "sign", f"flip the sign of {self.shown(term)}", [splice].copy)
        elif node.kind not in {"sum", "prob", "list", "zero", "const"} | _LAWS and _stands_as_term(parent):
            message = f"flip the sign of {self.shown(node)}"
            yield Edit(node.over("neg", node), "sign", message, _before(node, "-"))

    def scripts(self, node: Node, parent: Node | None) -> Iterator[Edit]:
        """Add, drop or change a transpose, an inverse, a square or a root."""
        if node.kind in _RAISED:
            if parent is None or parent.kind not in _RAISED or parent.end != node.end:
                yield from self._other_scripts(node)
        elif parent is None or parent.kind not in _RAISED:
            yield from self._new_scripts(node, parent is None or parent.kind in {"grid"} | _LAWS)

    def _other_scripts(self, node: Node) -> Iterator[Edit]:
        base = node.args[0]
        is_both = base.kind == "inverse" and base.end == node.end
        is_inverse, base = is_both or node.kind == "inverse", base.args[0] if is_both else base
        inverse = base.over("inverse", base)
        forms = {"": base, self.mark: base.over("transpose", base), "^{-1}": inverse, "^2": _squared(base)}
        if self.mark.startswith("^"):
            inner = self.mark[2:-1] if self.mark.startswith("^{") else self.mark[1:]
            forms[f"^{{-{inner}}}"] = base.over("transpose", inverse)
        if node.kind == "power":
            forms[f"^{{-{source(node.args[1])}}}"] = node.with_args([base, base.over("neg", node.args[1])])
        for script, tree in forms.items():
            if tree.key != node.key:
                keeps_inverse = (inverse in (tree, *tree.args)) == is_inverse
                kind = "transpose" if keeps_inverse and "power" not in (node.kind, tree.kind) else "script"
                message = f"{'change' if script else 'drop'} the superscript of {self.shown(node)}"
                yield Edit(tree, kind, message, partial(self._rescripted, node, script))

    def _rescripted(self, node: Node, script: str) -> list[Splice]:
        found = list(_SUPERSCRIPT.finditer(self.text, node.start, node.end))
        return [(*(found[-1].span() if found else (node.args[0].end, node.end)), script)]

    def _new_scripts(self, node: Node, is_whole: bool) -> Iterator[Edit]:
        shown = self.shown(node)
        if node.kind == "sqrt":
            inner = node.args[0]
            text = f"({source(inner)})" if inner.kind == "sum" else source(inner)
            yield Edit(inner, "script", f"drop the root in {shown}", [(node.start, node.end, text)].copy)
        if node.kind in _CONSTANTS | {"identity"} or _is_signed(node):
            return
        if node.kind in ("sum", "product") and not is_whole:
            return
        if node.kind not in _SCALARS:
            transposed = node.over("transpose", node)
            yield Edit(transposed, "transpose", f"transpose {shown}", partial(self._raised, node, self.mark))
        if node.kind not in {"prob", "exp", "log", "KL"} | _LAWS:
            inverse = node.over("inverse", node)
            yield Edit(inverse, "script", f"invert {shown}", partial(self._raised, node, "^{-1}"))
        if node.kind in ("name", "group", "norm", "bars"):
            yield Edit(_squared(node), "script", f"square {shown}", partial(self._raised, node, "^2"))
        if node.kind in ("norm", "bars") or (
            node.kind in ("name", "group") and not any(map(names.is_capital, node.names))
        ):
            root = [(node.start, node.start, r"\sqrt{"), (node.end, node.end, "}")]
            yield Edit(node.over("sqrt", node), "script", f"take the root of {shown}", root.copy)

    def _raised(self, node: Node, script: str) -> list[Splice]:
        if node.kind in _ATOMS and "^" not in node.text:
            return [(node.end, node.end, script)]
        return [(node.start, node.start, "("), (node.end, node.end, ")" + script)]

    def orders(self, node: Node, parent: Node | None) -> Iterator[Edit]:
        if node.kind not in ("product", "frac", "kron") or node.text == "/":
            return
        for i, first in enumerate(node.args):
            for j, second in enumerate(node.args[i + 1 : i + 3], i + 1):
                if first.key != second.key and (node.kind == "frac" or (first.names and second.names)):
                    args = list(node.args)
                    args[i], args[j] = second, first
                    splices = [(a.start, a.end, source(b)) for a, b in ((first, second), (second, first))]
                    message = f"swap {self.shown(first)} and {self.shown(second)}"
                    yield Edit(node.with_args(args), "order", message, splices.copy)

    def numbers(self, node: Node, parent: Node | None) -> Iterator[Edit]:
        if node.kind == "number" and node.text.isdigit():
            for text in sorted({"1", "2", "4", str(int(node.text) + 1)} - {node.text}):
                message = f"write ${text}$ for ${node.text}$"
                yield Edit(node.renamed(text), "number", message, [(node.start, node.end, text)].copy)
        if parent and parent.kind == "power" and parent.args[1] is node and node.names:
            for sign, kind in (("-", "neg"), ("+", "group")):
                moved = node.over("sum", node, node.over(kind, node.over("number", text="1")))
                text = source(node) + sign + "1"
                splice = (node.start, node.end, text if self.text[node.start - 1] == "{" else f"{{{text}}}")
                yield Edit(
                    moved, "number", f"put ${sign}1$ after the exponent {self.shown(node)}", [splice].copy
                )
        is_term = parent is None or parent.kind in {"sum"} | _LAWS or _is_signed(parent)
        is_scaled = node.kind == "product" and not node.args[0].names
        if is_term and node.names and not (is_scaled or _is_signed(node) or node.kind in {"sum"} | _LAWS):
            two = node.over("number", text="2")
            for factor, text in ((two, "2"), (node.over("frac", two.renamed("1"), two), r"\frac{1}{2}")):
                message = f"put ${text}$ before {self.shown(node)}"
                yield Edit(node.over("product", factor, node), "number", message, _before(node, text + " "))

    def drops(self, node: Node, parent: Node | None) -> Iterator[Edit]:
        for at, factor in enumerate(node.args if node.kind == "product" else ()):
            rest = [*node.args[:at], *node.args[at + 1 :]]
            if (
                len(factor.names) <= 1
                and len(factor.nodes) <= 4
                and not factor.kinds & {"sum", "log", "exp", "call"}
            ):
                span = (factor.start, rest[at].start) if at < len(rest) else (rest[-1].end, factor.end)
                tree = node.with_args(rest) if len(rest) > 1 else rest[0]
                message = f"drop the factor {self.shown(factor)}"
                yield Edit(tree, "drop", message, [(*span, "")].copy, old="".join(factor.names))

    def gaps(self, node: Node, parent: Node | None) -> Iterator[Edit]:
        """A sign lost at the end of a row turns a sum into a product."""
        term = node.args[0] if _is_signed(node) else node
        for at in range(1, len(term.args) if term.kind == "product" and not _is_signed(parent) else 0):
            before, after = term.args[:at], term.args[at:]
            if "\\\\" in self.text[before[-1].end : after[0].start]:
                first, second = (term.with_args(part) if part[1:] else part[0] for part in (before, after))
                first = first if term is node else node.with_args([first])
                for sign, summand in (("+", second), ("-", second.over("neg", second))):
                    message = f"put ${sign}$ where the row breaks"
                    yield Edit(
                        node.over("sum", first, summand), "sign", message, _before(after[0], sign + " ")
                    )

    def brackets(self, node: Node, parent: Node | None) -> Iterator[Edit]:
        """Brackets lost round two terms of a sum, so that a factor reaches only one of them."""
        for at, (first, second) in enumerate(pairwise(node.args) if node.kind == "sum" else ()):
            left, right = (term.args[0] if _is_signed(term) else term for term in (first, second))
            found = []
            if left.kind == "product":
                inner = node.over("sum", left.args[-1], second)
                found.append((left.with_args([*left.args[:-1], inner]), left.args[-1].start, second.end))
            if right.kind == "product":
                inner = node.over("sum", left, second.with_args(right.args[:1]))
                found.append((right.with_args([inner, *right.args[1:]]), left.start, right.args[0].end))
            for term, start, end in found:
                signed = term if left is first else first.with_args([term])
                tree = node.with_args([*node.args[:at], signed, *node.args[at + 2 :]])
                message = f"put brackets round {self.shown(Node('sum', [], start, end))}"
                yield Edit(tree, "brackets", message, [(start, start, "("), (end, end, ")")].copy)

    def centrings(self, node: Node, parent: Node | None) -> Iterator[Edit]:
        """A second moment where a covariance belongs."""
        body = node.args[0].bare if node.kind == "E" else node
        if (
            body is not node
            and body.kind == "product"
            and [arg.kind for arg in body.args][1:] == ["transpose"]
        ):
            columns = body.args[0], body.args[1].args[0]
            centred, splices = [], list[Splice]()
            for column in columns:
                inner = column.bare
                centred.append(
                    inner.over("sum", inner, inner.over("neg", node.with_args([inner, node.args[1]])))
                )
                mean = rf" - \operatorname{{E}}[{source(inner)}]"
                text = source(inner) + mean
                splices.append((inner.start, inner.end, text if inner is not column else f"({text})"))
            tree = node.with_args(
                [body.with_args([centred[0], body.over("transpose", centred[1])]), node.args[1]]
            )
            yield Edit(tree, "centre", "subtract the means", splices.copy)

    def renames(self, pool: Callable[[str], Sequence[str]]) -> Rule:
        def rule(node: Node, parent: Node | None) -> Iterator[Edit]:
            for name in pool(node.text) if node.kind == "name" else ():
                if name != node.text:
                    message, splices = (
                        f"write ${name}$ for ${node.text}$",
                        partial(self._renamed, node, parent, name),
                    )
                    yield Edit(node.renamed(name), "rename", message, splices, node.text, name)

            if node.kind == "power" and node.args[0].kind == "name" and parent and parent.kind in _LAWS:
                old = node.args[0].text  # a variance written for a covariance
                for name in (
                    name
                    for name in pool(old)
                    if names.letter(name).lower() == names.letter(old) and name != old
                ):
                    splices = partial(self._renamed, node, None, name)
                    yield Edit(
                        node.over("name", text=name),
                        "variance",
                        f"write ${name}$ for {self.shown(node)}",
                        splices,
                    )

        return rule

    def _renamed(self, node: Node, parent: Node | None, name: str) -> list[Splice]:
        # In `\Sigma^{-1}_a` the name is in two pieces, with a superscript that is not its own between.
        is_split = (
            parent is not None
            and parent.kind in _RAISED
            and parent.end == node.end
            and parent.args[0] is node
        )
        scripts = list(_SUPERSCRIPT.finditer(self.text, node.start, node.end)) if is_split else []
        return [(node.start, node.end, self.spell(name) + (scripts[-1][0] if scripts else ""))]

    def insertions(self, name: str, script: str) -> Rule:
        """A lost factor, with no script, or with `^{-1}`, `^T` or `^2`."""

        def rule(node: Node, parent: Node | None) -> Iterator[Edit]:
            if node.kind in {"sum", "product"} | _LAWS | _CONSTANTS or _is_signed(node):
                return
            if parent and parent.kind in _RAISED:
                return
            is_last = parent is None or parent.kind != "product" or parent.args[-1] is node
            factor = node.over("name", text=name)
            if script == "^2":
                factor = _squared(factor)
            elif script:
                factor = factor.over("transpose" if script == "^T" else "inverse", factor)
            typed = self.mark if script == "^T" else script
            for where in ("before", "after")[: 1 + is_last]:
                tree = node.over("product", *((node, factor) if where == "after" else (factor, node)))
                message = f"put ${name}{script}$ {where} {self.shown(node)}"
                yield Edit(
                    tree, "insert", message, partial(self._inserted, node, name, typed, where), new=name
                )

        return rule

    def _inserted(self, node: Node, name: str, script: str, where: str) -> list[Splice]:
        text = self.spell(name)
        text = f"({text}){script}" if script and "^" in text else text + script
        return (
            [(node.end, node.end, " " + text)] if where == "after" else [(node.start, node.start, text + " ")]
        )

    def conditionings(self, pool: Sequence[str]) -> Rule:
        def rule(node: Node, parent: Node | None) -> Iterator[Edit]:
            for name in pool if node.kind == "prob" and node.text else ():
                if name not in node.names:
                    *targets, given = node.args
                    end = (given.args or targets)[-1].end
                    tree = node.with_args(
                        [*targets, given.with_args([*given.args, node.over("name", text=name)])]
                    )
                    splice = (end, end, (", " if given.args else "|") + self.spell(name))
                    yield Edit(
                        tree,
                        "condition",
                        f"condition {self.shown(node)} on ${name}$",
                        [splice].copy,
                        new=name,
                    )

        return rule
