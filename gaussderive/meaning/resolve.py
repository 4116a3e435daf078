"""A parsed tree as the expression that it means in one document's dialect.

The kinds of an expression's nodes, with their operands:

    name, number, pi, identity, zero, const, dots
    sum, neg, product, frac, group, kron, grid       as written; a grid's text is its width
    transpose, inverse, power, sqrt, entry           an entry's indices are nodes of kind unit
    bars, norm, det, tr, log, exp, vec
    call                                             an unknown function; its text has #1, #2 for the operands
    normal (point, mean, covariance), law (mean, covariance), matrix normal (point, mean, two covariances)
    remainder                                        O(h), with its operand
    prob, E, cov (operands, then a list of what is given), KL
    gradient (function, variable), bigsum and bigprod (body, index, first, last), integral (body, variable)
"""

import re

from gaussderive.meaning.dialect import Dialect, core
from gaussderive.meaning.entries import ONES
from gaussderive.meaning.operators import Products
from gaussderive.meaning.statements import Side
from gaussderive.syntax import names
from gaussderive.syntax.tree import Node, Unreadable, product, spanning

_IDENTITIES = ("I", r"\mathbb{I}", r"\mathrm{Id}", r"\mathbb{1}")
_ZEROS = (r"\mathbb{O}", r"\mathbb{0}")


def expression(side: Side, dialect: Dialect, wide: bool = False) -> Node:
    """What a side means. If `wide`, operators reach as far as they can and tuples are rows."""
    if wide not in side.readings:
        if side.tree is None:
            raise side.problem or Unreadable("a side is empty")
        side.readings[wide] = _Resolver(dialect, wide).resolve(side.tree)
    return side.readings[wide]


def resolved(tree: Node, dialect: Dialect) -> Node:
    return _Resolver(dialect, False).resolve(tree)


class _Resolver(Products):
    def resolve(self, tree: Node) -> Node:
        match tree.kind:
            case "resolved":
                return tree.args[0]
            case "name":
                return self.name(tree)
            case "number":
                return self.number(tree, "")
            case "plus":
                inner = self.resolve(tree.args[0])
                return tree.over("group", inner, text="+")
            case "sum":
                return self.sum(tree)
            case "product" | "operator":
                return self.product(tree.args if tree.kind == "product" else [tree])
            case "frac":
                return self.product([tree]) if self.is_derivative(tree) else self.operands(tree)
            case "bracket":
                return self.bracket(tree)
            case "transpose" | "prime":
                return self.transposed(tree)
            case "inverse transpose":
                return self.inverse_transpose(tree)
            case "power":
                return self.power(tree)
            case "subscript":
                return self.subscripted(tree)
            case "infix":
                raise Unreadable(f"${tree.text}$ lacks an operand", (tree.start, tree.end))
        return self.operands(tree)

    def operands(self, tree: Node) -> Node:
        return tree.with_args([self.resolve(arg) for arg in tree.args])

    def name(self, tree: Node) -> Node:
        name, stem, dialect = tree.text, names.stem(tree.text), self.dialect
        said = dialect.declared.get(dialect.in_font(name, tree.bold), ())
        is_plain_identity = (
            stem in _IDENTITIES and "^" not in name and (tree.bold or not dialect.is_function(name))
        )
        if "identity" in said or (is_plain_identity and not ("scalar" in said or "vector" in said)):
            return Node("identity", [], tree.start, tree.end, names.subscript(name))
        if stem in _ZEROS or (stem == "O" and tree.bold and not dialect.is_variable(name)):
            return Node("zero", [], tree.start, tree.end, names.subscript(name), bold=True)
        if name == r"\pi" and not tree.bold and name not in dialect.declared:
            return tree.over("pi")
        if stem == r"\wedge" and not dialect.has_wedge_letter:
            raise Unreadable(r"cannot read `\wedge`", (tree.start, tree.end))
        return tree.renamed(dialect.in_font(name, tree.bold))

    def number(self, tree: Node, below: str) -> Node:
        if tree.text == "0":
            return Node("zero", [], tree.start, tree.end, below, tree.bold)
        if tree.text == "1" and (tree.bold or below):
            return Node("name", [], tree.start, tree.end, ONES + (below and f"_{{{below}}}"), True)
        if below:
            raise Unreadable("a number has a subscript", (tree.start, tree.end))
        return tree

    def sum(self, tree: Node) -> Node:
        return _with_reach(tree.with_args([self.resolve(term) for term in tree.args]))

    def bracket(self, tree: Node) -> Node:
        opener, *separators = tree.text.split()
        items = [self.resolve(arg) for arg in tree.args]
        if opener in ("|", r"\|") and not separators:
            return tree.over("bars" if opener == "|" else "norm", *items)
        if opener == r"\langle" and separators == [","]:
            return tree.over("tr", product([items[0].over("transpose", items[0]), items[1]]))
        if opener == r"\langle" and not separators:
            return tree.over("E", items[0], tree.over("list"))
        if not separators:
            return tree.over("group", *items)
        if opener == "{" and "|" in separators:
            return self.probability(tree, "", tree)
        if opener in "([" and set(separators) in ({","}, {";"}):
            is_row = separators[0] == "," and not all(map(_is_column_name, items))
            return tree.over("grid", *items, text=str(len(items)) if is_row else "1")
        raise Unreadable("cannot read a set or a list", (tree.start, tree.end))

    def transposed(self, tree: Node) -> Node:
        base = tree.args[0]
        inner = self.resolve(base)
        if tree.kind == "prime" and inner.kind == "name" and not self.primes_transpose(inner):
            return Node("name", [], tree.start, tree.end, inner.text + "'", inner.bold)
        if base.kind == "bracket" and inner.kind == "grid" and ";" not in base.text:
            # (a, b)ᵀ is how a stack is typed in running text; the strict reading transposes a and b too.
            is_strict = self.wide or any(item.kind == "transpose" for item in inner.args)
            inner = inner.renamed(str(len(inner.args)) if is_strict else "1")
            if not is_strict:
                return tree.over("grid", *inner.args, text="1")
        return tree.over("transpose", inner)

    def primes_transpose(self, name: Node) -> bool:
        is_shaped = name.bold or self.dialect.has_matrix_primes
        return is_shaped and self.dialect.has_transposes == self.wide

    def inverse_transpose(self, tree: Node) -> Node:
        base = self.resolve(tree.args[0])
        prior = f"{base.text}^{{-}}"
        if base.kind == "name" and prior in self.dialect.names and not self.wide:
            return tree.over("transpose", base.renamed(prior))
        return tree.over("transpose", tree.over("inverse", base))

    def power(self, tree: Node) -> Node:
        base, script = self.resolve(tree.args[0]), tree.args[1]
        if script.text == "t" and self.dialect.t_transposes:
            return tree.over("transpose", base)
        if base.kind == "name" and (label := self.label(base, script.text)):
            return Node("name", [], tree.start, tree.end, label, base.bold)
        if not script.args or len(script.args[0].args) != 1:
            raise Unreadable(f"cannot read the superscript ${script.text}$", (script.start, script.end))
        exponent = self.resolve(script.args[0].args[0])
        if (
            base.text in ("e", r"\mathrm{e}")
            and exponent.kind != "number"
            and "e" not in self.dialect.declared
        ):
            return tree.over("exp", exponent)
        return tree.over("power", base, exponent)

    def label(self, base: Node, script: str) -> str | None:
        """The name that a superscript makes, if it is a label and not a power."""
        if (bracketed := f"{base.text}^{{({script})}}") in self.dialect.names and not script.isdigit():
            return bracketed
        if names.stem(base.text) in self.dialect.bracketed_labels.get(script, ()) and script.isalpha():
            return bracketed
        is_block = bool(re.fullmatch(r"[12][12]|[ab][ab]|[u-z][u-z]", script)) and names.is_capital(base.text)
        is_method = (
            bool(re.fullmatch(r"[A-Z][A-Za-z]{2,}|LS|ML", script)) and base.text != "e"
        )  # as in β^{OLS}
        is_word = bool(re.fullmatch(r"[a-zA-Z](?:[+-]\d)?|0", script)) and self.dialect.is_labelled(
            base, script
        )
        return f"{base.text}^{{{script}}}" if is_block or is_word or is_method else None

    def subscripted(self, tree: Node) -> Node:
        base, script = tree.args
        if base.kind == "number":
            return self.number(Node("number", [], tree.start, tree.end, base.text, base.bold), script.text)
        inner = self.resolve(base)
        if inner.kind in ("norm", "bars"):
            if script.text in ("F", "2", r"\mathrm{Fro}"):
                return tree.over("norm", *inner.args, text=script.text)
            if script.args and names.is_capital(core(script.args[0].args[0]).text or "x"):
                weight, vector = self.resolve(script.args[0].args[0]), inner.args[0]
                return tree.over(
                    "sqrt", tree.over("product", vector.over("transpose", vector), weight, vector)
                )
            return tree.over("call", *inner.args, text=rf"\|#1\|_{{{script.text}}}")
        if inner.kind == "E" and base.kind == "bracket":
            return tree.over("E", *inner.args, text=script.text)
        if re.fullmatch(r"[a-z0-9](,?[a-z0-9])?", script.text):
            letters = script.text.replace(",", "")
            units = [script.over("unit", text=index) for index in letters]
            return tree.over("entry", inner, *units)
        raise Unreadable(f"cannot read the subscript ${script.text}$ here", (script.start, script.end))


def _is_column_name(item: Node) -> bool:
    return item.kind == "dots" or (item.kind == "name" and not names.is_capital(item.text) and not item.bold)


def _with_reach(total: Node) -> Node:
    """An index cannot occur outside its sum, so a sum reaches over the later terms that use it."""
    terms = list(total.args)
    for at, term in enumerate(terms):
        last = _last_factor(term)
        if last.kind == "bigsum":
            reach = max(
                (k for k in range(at, len(terms)) if uses_freely(terms[k], last.args[1].text)), default=at
            )
            if reach > at:
                body = _with_reach(spanning("sum", [last.args[0], *terms[at + 1 : reach + 1]]))
                longer = Node("bigsum", [body, *last.args[1:]], last.start, body.end)
                terms[at : reach + 1] = [term.rewritten({last: longer}.get)]
    return total.with_args(terms) if len(terms) > 1 else terms[0]


def _last_factor(term: Node) -> Node:
    is_open = term.kind in ("neg", "product") or (term.kind == "group" and term.text == "+")
    return _last_factor(term.args[-1]) if is_open else term


def uses_freely(expression: Node, index: str) -> bool:
    if expression.kind == "unit":
        return expression.text == index
    if expression.kind == "name":
        return any(found.letter == index for found in names.indices(expression.text))
    if expression.kind in ("bigsum", "bigprod") and expression.args[1].text == index:
        return False
    return any(uses_freely(arg, index) for arg in expression.args)
