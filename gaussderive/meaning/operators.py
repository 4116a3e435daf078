"""Juxtaposition: which neighbours are factors, which are calls, and how far each operator reaches."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from gaussderive.meaning.dialect import RAISED, Dialect, core
from gaussderive.syntax import names
from gaussderive.syntax.tree import Node, Unreadable, product, spanning

_NORMALS = ("N", r"\mathcal{N}", r"\mathrm{Normal}", r"\mathrm{Gauss}", r"\mathbb{N}", r"\mathrm{MVN}")
_MATRIX_NORMALS = (r"\mathcal{MN}", r"\mathrm{MN}")
_REMAINDERS = ("O", r"\mathcal{O}", "o")
_EVERYWHERE = re.compile(r"|-\\infty\+?\\infty|\\mathbb\{R\}(\^\{?[A-Za-z\d]+\}?)?")
_DENSITIES = ("p", "q", "P", r"\mathbb{P}", r"\mathrm{Pr}", r"\Pr")
_EXPECTATIONS = ("E", r"\mathbb{E}")
_VARIANCES = (r"\mathbb{V}", r"\mathbb{C}", r"\Sigma", "V", "D")
_FUNCTIONS = ("log", "exp", "det", "tr", "vec", r"\sqrt")
_DIFFERENTIALS = (r"\partial", "d")
Factors = list[Node]


def _unreadable(message: str, node: Node) -> Unreadable:
    return Unreadable(message, (node.start, node.end))


def _parts(tree: Node) -> Factors:
    return list(tree.args) if tree.kind == "product" else [tree]


def _is_round(tree: Node) -> bool:
    return tree.kind == "bracket" and tree.text.split()[0] in ("(", "[", r"\{")


def _only(script: Node) -> Node | None:
    return script.args[0].args[0] if script.args and len(script.args[0].args) == 1 else None


class Products(ABC):
    """Reads a run of juxtaposed factors. Each rule takes what it needs from the front of the run."""

    def __init__(self, dialect: Dialect, wide: bool) -> None:
        self.dialect, self.wide = dialect, wide

    @abstractmethod
    def resolve(self, tree: Node) -> Node: ...

    def product(self, trees: Sequence[Node]) -> Node:
        for at, tree in enumerate(trees):
            if tree.kind == "infix" and tree.text == r"\otimes" and 0 < at < len(trees) - 1:
                return spanning("kron", [self.product(trees[:at]), self.product(trees[at + 1 :])])
        rest, factors = list(trees), list[Node]()
        while rest:
            if rest[0].kind != "infix":
                factors.append(self.factor(rest))
                continue
            sign = rest.pop(0)
            if not factors or not rest or rest[0].kind == "infix":
                raise _unreadable(f"${sign.text}$ lacks an operand", sign)
            self.infix(sign, factors, rest)
        return product(factors)

    def infix(self, sign: Node, factors: Factors, rest: Factors) -> None:
        if sign.text == "/":
            divisor = self.take(rest, _until_infix(rest)) if self.wide else self.factor(rest)
            quotient = f"{factors[-1].text}/{divisor.text}"
            if quotient in self.dialect.quotients:
                factors[-1] = Node("name", [], factors[-1].start, divisor.end, quotient, divisor.bold)
            else:
                factors[:] = [spanning("frac", [product(factors), divisor], "/")]
        elif sign.text in (r"\odot", r"\circ"):
            operands = [product(factors), self.take(rest, len(rest))]
            factors[:] = [spanning("call", operands, f"#1 {sign.text} #2")]
        elif sign.text == r"\times" and all(map(self.is_sized_small_letter, (factors[-1], rest[0]))):
            raise _unreadable("cannot read a cross product", sign)
        elif self.is_vector(factors[-1]) and self.is_vector(rest[0]):
            if sign.text != r"\cdot":
                raise _unreadable(f"cannot read ${sign.text}$ between vectors", sign)
            factors[-1] = factors[-1].over("transpose", factors[-1])

    def is_vector(self, tree: Node) -> bool:
        if tree.kind in ("bracket", "group", "sum", "neg", "plus") and not tree.text.startswith(("|", "\\")):
            return self.is_vector(tree.args[0])
        is_bold = tree.bold and not names.is_capital(tree.text)
        return tree.kind == "name" and (is_bold or "vector" in self.dialect.declared.get(tree.text, ()))

    def is_sized_small_letter(self, tree: Node) -> bool:
        return "extent" in self.dialect.declared.get(tree.text, ()) and not names.is_capital(tree.text)

    def take(self, rest: Factors, count: int) -> Node:
        taken = rest[:count]
        del rest[:count]
        if not taken:
            raise Unreadable("an operator has no operand")
        return self.product(taken)

    def factor(self, rest: Factors) -> Node:
        head = rest.pop(0)
        if head.kind == "operator":
            return self.operator(head, rest)
        if head.kind == "frac" and self.is_derivative(head):
            return self.derivative(head, rest)
        if rest and core(head).kind == "name" and (call := self.named_call(head, rest)):
            return call
        meaning = self.resolve(head)
        is_tuple = head.kind == "bracket" and meaning.kind == "grid" and ";" not in head.text
        return meaning.renamed(str(len(meaning.args))) if is_tuple and rest else meaning

    def scripted(self, tree: Node, meaning: Callable[[Node], Node]) -> Node:
        """Apply a function to brackets, and then the scripts that follow them: `f(x)^T`."""

        def replaced(node: Node) -> Node:
            if node.kind not in RAISED:
                inner = meaning(node)
                return inner.over("resolved", inner)
            base = replaced(node.args[0])
            return Node(node.kind, [base, *node.args[1:]], base.start, node.end)

        return self.resolve(replaced(tree))

    def named_call(self, head: Node, rest: Factors) -> Node | None:
        brackets, name, stem = core(rest[0]), core(head).text, names.stem(core(head).text)
        if head.kind == "name" and stem in _EXPECTATIONS and self.is_expectation(head, brackets):
            return self.moment("E", head, rest)
        if rest[0].kind == "subscript" and head.kind == "name" and _is_round(rest[0].args[0]):
            arguments, script = rest[0].args
            if re.fullmatch(r"[A-Za-z]{3,}|\\mathrm\{\w+\}", script.text):  # as in RSS(β)_{ridge}
                rest.pop(0)
                return self.call(head, f"{name}_{{{script.text}}}", arguments)
        if not _is_round(brackets):
            return None
        is_list, is_round = " " in brackets.text, brackets.text[0] == "("
        # Nobody brackets one symbol to multiply by it, unless a script follows: `e (e^-)^T`.
        is_lone = brackets.args[0].kind in ("name", "number", "relation") and rest[0] is brackets
        if head.kind != "name":
            if not (is_round and (is_list or name in self.dialect.functions)):
                return None
            if head.kind == "transpose" and not (is_lone or is_list):
                return None
            if head.kind == "prime":
                return self.scripted(rest.pop(0), lambda found: self.call(head, name + "'", found))
            call = self.named_call(core(head), rest)  # f^2(x) and K^{-1}(x) are of f(x) and K(x)
            if call is None or (head.kind == "inverse" and not names.is_capital(name)):
                raise _unreadable("cannot read an inverse function", head)
            return self.scripted(head, lambda _: call)
        if stem in _NORMALS and is_list and len(brackets.args) in (2, 3):
            return self.scripted(rest.pop(0), lambda found: self.normal(head, found))
        if stem in _MATRIX_NORMALS and len(brackets.args) == 4:
            return self.scripted(rest.pop(0), lambda found: self.normal(head, found))
        if name in _REMAINDERS and is_round and not head.bold and not self.dialect.is_variable(name):
            return self.scripted(
                rest.pop(0), lambda found: Node("remainder", [self.resolve(found)], head.start, found.end)
            )
        if self.is_time(name, brackets):
            timed = f"{name}({_spelled_time(brackets.args[0])})"
            return self.scripted(
                rest.pop(0), lambda found: Node("name", [], head.start, found.end, timed, head.bold)
            )
        is_free = not self.dialect.is_variable(name) and not head.bold
        is_applied = (
            is_list or is_lone or (stem != "P" and (name in self.dialect.functions or rest[0] is brackets))
        )
        if stem in _DENSITIES and is_free and is_round and is_applied:
            return self.scripted(rest.pop(0), lambda found: self.probability(head, name, found))
        if name in ("KL", "D", r"D_{\mathrm{KL}}") and r"\|" in brackets.text:
            return self.scripted(rest.pop(0), lambda found: self.divergence(head, found))
        if name in _VARIANCES and (name.startswith(r"\mathbb") or name in self.dialect.variances):
            return self.moment("cov", head, rest)
        is_word = stem.startswith((r"\mathrm", r"\mathcal"))
        if (
            (is_round and (is_lone or self.dialect.is_function(name, head.bold)))
            or (is_list and is_round)
            or is_word
        ):
            if (
                is_lone
                and not is_word
                and brackets.args[0].kind == "number"
                and name not in self.dialect.functions
            ):
                return None
            return self.scripted(rest.pop(0), lambda found: self.call(head, name, found))
        return None

    def is_time(self, name: str, brackets: Node) -> bool:
        found = brackets.text == "(" and re.fullmatch(r"([a-z])([+-]\d+)?", _spelled_time(brackets.args[0]))
        is_signal = name in self.dialect.signals
        return bool(found and found[1] in (self.dialect.indices if is_signal else self.dialect.clocks))

    def is_expectation(self, head: Node, brackets: Node) -> bool:
        if names.stem(head.text) != "E":
            return True
        if self.dialect.is_variable(head.text) or (head.bold and brackets.text != "["):
            return False
        is_defined = head.text in self.dialect.defined_functions
        return not is_defined and (_is_round(brackets) or (brackets.kind == "grid" and brackets.text == "1"))

    def call(self, head: Node, name: str, brackets: Node) -> Node:
        separators = [*brackets.text.split()[1:], ""]
        slots = "".join(f"#{at}{mark}" for at, mark in enumerate(separators, 1))
        args = [self.resolve(arg) for arg in brackets.args]
        return Node("call", args, head.start, brackets.end, f"{name}({slots})", head.bold)

    def normal(self, head: Node, brackets: Node) -> Node:
        args = [self.resolve(arg) for arg in brackets.args]
        return Node({2: "law", 3: "normal", 4: "matrix normal"}[len(args)], args, head.start, brackets.end)

    def conditioned(self, brackets: Node) -> tuple[list[Node], Node]:
        """The items before a bar, and a list of those after it."""
        separators = brackets.text.split()[1:]
        cut = next((at for at, mark in enumerate(separators, 1) if mark != ","), len(brackets.args))
        items = [self.resolve(arg) for arg in brackets.args]
        return items[:cut], Node("list", items[cut:], brackets.end - 1, brackets.end)

    def probability(self, head: Node, family: str, brackets: Node) -> Node:
        targets, given = self.conditioned(brackets)
        return Node("prob", [*targets, given], head.start, brackets.end, family)

    def divergence(self, head: Node, brackets: Node) -> Node:
        if len(brackets.args) != 2:
            raise _unreadable("a divergence needs two distributions", brackets)
        return Node("KL", [self.resolve(arg) for arg in brackets.args], head.start, brackets.end)

    def moment(self, kind: str, head: Node, rest: Factors) -> Node:
        label = names.subscript(head.text) if head.kind == "name" else head.args[0].text

        def of(brackets: Node) -> Node:
            if _is_round(brackets):
                operands, given = self.conditioned(brackets)
            else:
                operands, given = [self.resolve(brackets)], Node("list", [], brackets.end - 1, brackets.end)
            if len(operands) > (2 if kind == "cov" else 1):
                raise _unreadable("a moment has too many arguments", brackets)
            return Node(kind, [*operands, given], head.start, brackets.end, label)

        if not rest:
            raise _unreadable("a moment has no operand", head)
        is_enclosed = _is_round(core(rest[0])) or core(rest[0]).kind == "grid"
        if is_enclosed and not (self.wide and core(rest[0]).text == "("):
            return self.scripted(rest.pop(0), of)
        body = self.take(rest, _until(rest, lambda tree: tree.text == head.text or tree.kind == "infix"))
        return Node(kind, [body, Node("list", [], body.end - 1, body.end)], head.start, body.end, label)

    def operator(self, head: Node, rest: Factors) -> Node:
        name, (below, above) = head.text, head.args
        if name == "const":
            return head.over("const")
        if name in ("E", "cov"):
            return self.moment(name, head, rest)
        if name in (r"\sum", r"\prod"):
            return self.series(head, self.take(rest, len(rest)))
        if name == r"\int":
            return self.integral(head, rest)
        if name in (r"\nabla", r"\partial"):
            variable = _only(below)
            if above.text or (name == r"\partial" and not variable):
                raise _unreadable("cannot read this derivative", head)
            return self.gradient(head, rest, self.resolve(variable) if variable else head.over("unnamed"))
        if name == "KL" and rest and _is_round(core(rest[0])):
            return self.scripted(rest.pop(0), lambda found: self.divergence(head, found))
        if name in ("min", "max", "arg", "argmin", "argmax", "lim", "sup", "inf"):
            return self.wrapped(head, self.take(rest, len(rest)))
        if above.text or (below.text and name != "log") or (name == "log" and below.text not in ("", "e")):
            name = f"{name}_{{{below.text}}}^{{{above.text}}}".replace("_{}", "").replace("^{}", "")

        def of(operand: Node) -> Node:
            if name not in _FUNCTIONS:
                is_list = _is_round(operand) and " " in operand.text
                word = re.sub(r"^[a-z]+", r"\\mathrm{\g<0>}", name)
                return self.call(
                    head, word, operand if is_list else operand.over("bracket", operand, text="(")
                )
            return Node(name.lstrip("\\"), [self.resolve(operand)], head.start, operand.end)

        if rest and _is_round(core(rest[0])) and not self.swallows_scripts(name, rest):
            return self.scripted(rest.pop(0), of)
        operand = self.take(rest, self.reach(head, rest))
        return of(operand.over("resolved", operand))

    def swallows_scripts(self, name: str, rest: Factors) -> bool:
        """`\\log(2\\pi)^n` is the logarithm of a power, where `\\det(A)^2` is the power of a determinant."""
        if name == "log" and rest[0].kind in ("power", "inverse"):
            return not self.wide
        return name in ("tr", "det", "log") and self.wide and len(rest) > 1

    def reach(self, head: Node, rest: Factors) -> int:
        """How many factors an operator with no brackets takes."""
        if head.text == r"\sqrt":
            return 1
        stops = (head.text, r"\cdot", r"\times") if not self.wide else (head.text,)
        return _until(rest, lambda tree: tree.text in stops or (tree.text == "/" and head.text != "log"))

    def wrapped(self, head: Node, body: Node, *variable: Node) -> Node:
        """An operator whose laws are not known here is an unknown function of its body and its limits."""
        if any(script.text and not script.args for script in head.args):
            raise _unreadable("cannot read the limits of this operator", head)
        limits = [node for script in head.args for node in script.nodes if node.kind == "name"]
        scripts = "".join(f"{mark}{{{s.text}}}" for mark, s in zip("_^", head.args, strict=True) if s.text)
        name = head.text if head.text.startswith("\\") else rf"\operatorname{{{head.text}}}"
        template = f"{name}{scripts} (#1)" + (r" \, d#2" if variable else "")
        return Node("call", [body, *variable, *limits], head.start, body.end, template)

    def series(self, head: Node, body: Node) -> Node:
        below, above = head.args
        start, kind = _only(below), "bigsum" if head.text == r"\sum" else "bigprod"
        if start is not None and start.kind == "name" and not above.text:
            limits = [head.over("unnamed"), head.over("unnamed")]
        elif (
            start is not None
            and start.text == "="
            and start.args[0].kind == "name"
            and (last := _only(above))
            and r"\infty" not in below.text + above.text
        ):
            start, limits = start.args[0], [self.resolve(start.args[1]), self.resolve(last)]
        else:
            return self.wrapped(head, body)
        return Node(kind, [body, start, *limits], head.start, body.end)

    def integral(self, head: Node, rest: Factors) -> Node:
        marks = [at for at, tree in enumerate(rest[:-1]) if tree.kind == "name" and tree.text == "d"]
        if not marks:
            raise _unreadable("an integral has no differential", head)
        inner = sum(tree.text == r"\int" for tree in rest[: marks[0]])
        at = marks[min(inner, len(marks) - 1)]
        variable = self.resolve(rest[at + 1])
        end = rest[at + 1].end
        del rest[at : at + 2]
        body = self.take(rest, at or len(rest))
        limits = "".join(script.text for script in head.args)
        is_everywhere = _EVERYWHERE.fullmatch(limits)
        if variable.kind != "name" or not (is_everywhere or limits == variable.text):
            return self.wrapped(head, body, variable)
        return Node("integral", [body, variable], head.start, max(end, body.end))

    def is_derivative(self, fraction: Node) -> bool:
        top, bottom = (_parts(arg) for arg in fraction.args)
        return len(bottom) > 1 and all(core(part[0]).text in _DIFFERENTIALS for part in (top, bottom))

    def derivative(self, fraction: Node, rest: Factors) -> Node:
        (mark, *function), (_, *below) = (_parts(arg) for arg in fraction.args)
        if mark.kind in RAISED or (mark.args and mark.args[1].text):
            raise _unreadable("a second derivative is out of scope", fraction)
        variable = self.product(below)
        if function:
            return fraction.over("gradient", self.product(function), variable)
        return self.gradient(fraction, rest, variable)

    def gradient(self, head: Node, rest: Factors, variable: Node) -> Node:
        is_call = len(rest) > 1 and rest[0].kind == "name" and self.dialect.is_function(rest[0].text)
        if is_call and _is_round(core(rest[1])) and not self.wide:

            def of(brackets: Node) -> Node:
                return Node("gradient", [self.product([name, brackets]), variable], head.start, brackets.end)

            name = rest.pop(0)
            return self.scripted(rest.pop(0), of)
        function = self.take(rest, len(rest))
        return Node("gradient", [function, variable], head.start, function.end)


def _until(rest: Factors, stop: Callable[[Node], bool]) -> int:
    return next((at for at, tree in enumerate(rest) if at and stop(tree)), len(rest))


def _until_infix(rest: Factors) -> int:
    return _until(rest, lambda tree: tree.kind in ("infix", "operator"))


def _spelled_time(tree: Node) -> str:
    signs = {"plus": "+", "neg": "-", "sum": "", "name": tree.text, "number": tree.text}
    return signs.get(tree.kind, "?") + "".join(map(_spelled_time, tree.args))
