"""How one document uses notation that differs between authors."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from gaussderive.algebra.sizes import ONE
from gaussderive.meaning.declarations import Trait
from gaussderive.meaning.statements import Statement
from gaussderive.syntax import names
from gaussderive.syntax.tree import Node

RAISED = ("transpose", "prime", "inverse", "inverse transpose", "power", "subscript")
_FUNCTION_LETTERS = ("f", "g", "h", r"\phi", r"\varphi", r"\psi", r"\Gamma")


def core(tree: Node) -> Node:
    """What the scripts are attached to."""
    return core(tree.args[0]) if tree.kind in RAISED else tree


def is_arguments(tree: Node) -> bool:
    """Whether these brackets hold only symbols, as a function's definition would."""
    plain = all(core(arg).kind in ("name", "dots") for arg in tree.args)
    return tree.kind == "bracket" and tree.text[0] == "(" and plain


class Dialect:
    def __init__(
        self, statements: Sequence[Statement], traits: Sequence[Trait], says_transpose: bool
    ) -> None:
        self.names: set[str] = set()
        self.lone_letters: set[str] = set()  # names that occur other than as a whole superscript
        self.size_letters: set[str] = set()
        self.functions: set[str] = set()
        self.defined_functions: set[str] = set()  # those that are given a formula with no moment in it
        self.variances: set[str] = set()  # letters used as Var is, such as the Σ of Σ(X)
        self.distributed: dict[str, set[int]] = {}  # the sections in which each name is given any law
        self._quotients: list[Sequence[Node]] = []
        self.indices: set[str] = set()
        self.clocks: set[str] = set()  # the k of x(k+1)
        self.two_fonts: set[str] = set()  # names whose bold and plain forms are two symbols
        self.declared: dict[str, set[str]] = defaultdict(set)
        self.bracketed_labels: dict[str, set[str]] = defaultdict(set)  # the stems that carry ^{(a)}, by a
        self.has_transposes = self.has_wedge_letter = self.has_matrix_primes = False
        self._raised_t: set[str] = set()
        self._arguments: dict[str, set[str]] = defaultdict(set)
        self._bold: set[str] = set()
        self._plain_scalars: set[str] = set()
        for trait in traits:
            if not trait.bold and (trait.what == "scalar" or trait.extent == (ONE, ONE)):
                self._plain_scalars.add(trait.name)
            self.size_letters.update(*(size.letters for size in trait.extent or () if size))
        self.lone_letters |= self.size_letters
        for statement in statements:
            trees = [side.tree for side in statement.sides if side.tree]
            for tree in trees:
                self._survey(tree)
            self._survey_variances(trees)
            if statement.name and statement.signs and statement.signs[0].text == r"\sim":
                self.distributed.setdefault(statement.name, set()).add(statement.where.section)
            if statement.signs and statement.sides[0].tree:
                self._survey_head(statement.sides[0].tree, trees[1:])
        self.signals = {name for name, letters in self._arguments.items() if letters & self.clocks}
        capitals = filter(names.is_capital, self._plain_scalars | self.size_letters)
        self.two_fonts |= self._bold.intersection(capitals)
        for trait in traits:
            self.declared[self.in_font(trait.name, trait.bold)].add(trait.what)
        # Names such as M/A, for a Schur complement.
        self.quotients = {"/".join(self.in_font(n.text, n.bold) for n in pair) for pair in self._quotients}
        # A lone t is a transpose if a matrix or the prose says so, and t or the transpose has no other use.
        is_shaped = any(map(names.is_capital, self._raised_t)) and "t" not in self.indices
        self.t_transposes = (
            (is_shaped and "t" not in self.names) if self.has_transposes else (says_transpose or is_shaped)
        )

    def _survey(self, tree: Node) -> None:
        fonts: dict[str, set[bool]] = defaultdict(set)
        exponents = {n.args[1].start for n in tree.nodes if n.kind == "power" and len(n.args[1].text) == 1}
        for node in tree.nodes:
            if node.kind == "name":
                self.names.add(node.text)
                if node.start not in exponents:
                    self.lone_letters.add(node.text)
                fonts[node.text].add(node.bold)
                self._bold.update([node.text] * node.bold)
                self.indices.update(i.letter for i in names.indices(node.text) if i.letter and i.offset)
                if label := re.search(r"\^\{\((\w+)\)\}", node.text):
                    self.bracketed_labels[label[1]].add(names.stem(node.text))
            elif node.kind == "prime":
                self.has_matrix_primes |= node.args[0].kind != "name" or _is_matrix_name(node.args[0])
            elif node.kind in ("transpose", "inverse transpose"):
                self.has_transposes = True
            elif node.kind == "power" and node.args[1].text == "t" and node.args[0].kind == "name":
                self._raised_t.add(node.args[0].text)
            elif node.kind == "operator" and node.text in (r"\sum", r"\prod"):
                self.indices.update(re.findall(r"^[a-zA-Z]\b|(?<=,)[a-zA-Z]\b", node.args[0].text))
                self._plain_scalars.update(node.args[1].names)
            elif node.kind == "product":
                self._survey_calls(node.args)
            if node.kind != "product" or r"\wedge" in (node.args[0].text, node.args[-1].text):
                self.has_wedge_letter |= any(arg.text == r"\wedge" for arg in node.args)
        self.two_fonts.update(
            name for name, seen in fonts.items() if len(seen) == 2 and _is_apart(tree, name)
        )

    def _survey_calls(self, factors: Sequence[Node]) -> None:
        for head, after in pairwise(factors):
            brackets = core(after)
            if head.kind != "name" or brackets.kind != "bracket" or brackets.text != "(":
                continue
            inner = brackets.args[0]
            if inner.kind == "sum" and len(inner.args) == 2 and inner.args[0].text in tuple("ijknt"):
                if inner.args[1].args and inner.args[1].args[0].text == "1" and _is_signal(head):
                    self.clocks.add(inner.args[0].text)
            elif inner.kind == "name" and after is brackets:
                self.functions.add(head.text)
            if inner.kind == "name":
                self._arguments[head.text].add(inner.text)
        self.indices |= self.clocks

    def _survey_head(self, head: Node, others: Sequence[Node]) -> None:
        if head.kind == "name" and any(
            node.text == head.text and node.bold != head.bold for other in others for node in other.nodes
        ):
            self.two_fonts.add(head.text)
        if head.kind != "product":
            return
        kinds = [(arg.kind, arg.text) for arg in head.args]
        if len(kinds) == 3 and kinds[1] == ("infix", "/") and all(map(_is_matrix_name, head.args[::2])):
            self._quotients.append(head.args[::2])
        if len(kinds) == 2 and kinds[0][0] == "name" and is_arguments(head.args[1]):
            name, arguments = head.args[0].text, head.args[1].names
            self.functions.add(name)
            is_moment = any(
                node.text in ("E", r"\mathbb{E}", "cov") for other in others for node in other.nodes
            )
            is_formula = bool(others) and all(argument in others[0].names for argument in arguments)
            if is_formula and not is_moment:
                self.defined_functions.add(name)

    def _survey_variances(self, trees: Sequence[Node]) -> None:
        """`\\Sigma(X)` or `V(X)` is a variance where it is set equal to a moment."""
        if any(node.text in ("E", r"\mathbb{E}", "cov") for tree in trees for node in tree.nodes):
            for tree in trees:
                is_call = tree.kind == "product" and len(tree.args) == 2 and tree.args[1].text in ("(", "[")
                if is_call and len(tree.args[1].names) <= 2 and tree.args[1].args[0].kind != "sum":
                    self.variances.add(tree.args[0].text)

    def in_font(self, name: str, bold: bool) -> str:
        """Bold and plain are one symbol, unless the document uses both apart."""
        stem = names.stem(name)
        return rf"\boldsymbol{{{stem}}}{name[len(stem) :]}" if bold and name in self.two_fonts else name

    def is_function(self, name: str, bold: bool = False) -> bool:
        return name in self.functions or (
            names.stem(name) in _FUNCTION_LETTERS and name not in self.declared and not bold
        )

    def is_labelled(self, base: Node, script: str) -> bool:
        """Whether a raised letter is a label: vectors have no powers, and nobody raises to the power f."""
        is_vector = "vector" in self.declared.get(base.text, ()) or (base.bold and not _is_matrix_name(base))
        is_unheard_of = script.isalpha() and script not in self.lone_letters and script not in self.indices
        return is_vector or is_unheard_of or script == "0"

    def is_variable(self, name: str) -> bool:
        """Whether the document gives a letter a shape, so that E or I is not the operator or the identity."""
        said = self.declared.get(name, set())
        return "extent" in said and "identity" not in said


def _is_signal(head: Node) -> bool:
    """Whether `x(k+1)` is x at a time, where `n(n+1)` and `\\sigma(n-1)` are products."""
    return head.bold or head.text == "P" or names.letter(head.text) in tuple("euvwxyz")


def _is_matrix_name(tree: Node) -> bool:
    return tree.kind == "name" and names.is_capital(tree.text)


def _is_apart(tree: Node, name: str) -> bool:
    """Whether the plain form is used as only a scalar can be, beside the bold one."""
    return any(node.kind == "name" and node.text == name and not node.bold for node in _scalar_places(tree))


def _scalar_places(tree: Node) -> Iterator[Node]:
    for node in tree.nodes:
        if node.kind in ("frac", "sqrt", "power"):
            yield core(node.args[-1 if node.kind == "frac" else 0])
        elif node.kind == "product":
            yield from (a for a, b in pairwise(node.args) if core(b).text == a.text and b.kind == "name")
