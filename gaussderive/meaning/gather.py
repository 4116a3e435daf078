"""The definitions, laws and premises that one step depends on."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from gaussderive.meaning.entries import as_piece, whole_of
from gaussderive.meaning.lens import Lens
from gaussderive.meaning.letters import (
    bound_by,
    density_name,
    index_window,
    letters_of,
    reindexed,
    residuals,
    variable_of,
)
from gaussderive.meaning.moment_names import moment_named
from gaussderive.meaning.records import Definition, Entry, Premise, StatedLaw
from gaussderive.meaning.scope import NEAR, Scope
from gaussderive.meaning.shelf import Change
from gaussderive.syntax import names
from gaussderive.syntax.tree import Node, Unreadable

MAX_DEFINITIONS = 300
MAX_PREMISES = 4
RECENT = 12  # positions within which one equation may be a step towards solving another
PROBABILISTIC = frozenset({"E", "cov", "prob", "KL", "law"})


class Moments(NamedTuple):
    """A stated law, for the indices in use."""

    variable: Node
    parts: dict[str, Node]  # by `StatedLaw.part`
    given: tuple[Node, ...]
    gaussian: bool
    family: str


class Problem:
    """Some expressions with all that they mention, directly or not."""

    def __init__(self, roots: Sequence[Node], scope: Scope, lens: Lens) -> None:
        self.scope, self.lens = scope, lens
        self.definitions: dict[str, Node] = {}  # each after those that it uses
        self.laws: list[Moments] = []
        self.premises: list[tuple[Node, Node]] = []
        self.used: dict[Entry, None] = {}
        self.names: dict[str, None] = {}
        self.binders: dict[str, tuple[Node, Node]] = {}  # each index of a sum, with its range
        self.is_probabilistic = False
        self.folded: dict[str, tuple[str, ...]] = {}  # beyond the reach in time, with the names behind each
        self.hidden: dict[str, tuple[str, ...]] = {}  # defined in a way that is not understood, likewise
        self.glosses: dict[str, None] = {}  # how letters were read, where nothing says
        self._expansions: dict[Node, Node] = {}
        self._calling: set[str] = set()
        self._law_seen: set[str] = set()
        self._window = index_window(name for root in roots for name in root.names)
        self._written = roots
        self._residuals: set[tuple[str, str]] = set()
        self.roots = [self.expand(root) for root in roots]
        # Differentiating by a defined name treats it as the variable, not as its formula.
        self._frozen = {name for root in self.roots for node in root.nodes for name in variable_of(node)}
        for root in self.roots:
            self._visit(root)
        self._add_premises()
        for name in list(self.names) if lens.unfold and not self.is_probabilistic else ():
            # A covariance has its variable's shape, and is positive definite by its place in a law.
            for law, change in islice(scope.latest(scope.knowledge.spreads, name), 1):
                if scope.is_near(law.statement) or not lens.local:
                    self._add_law(names.reindexed(law.variable.names[0], change))
        while self.is_probabilistic and (
            waiting := [name for name in self.names if name not in self._law_seen]
        ):
            for name in waiting:
                self._add_law(name)
        if lens.moment_names:
            named = self.named_moments()
            self.definitions = named | self.definitions
            self.glosses.update(
                dict.fromkeys(f"${name}$ is the moment that its name suggests" for name in named)
            )

    @property
    def expressions(self) -> list[Node]:
        laws = [node for law in self.laws for node in (law.variable, *law.parts.values())]
        return [*self.roots, *self.definitions.values(), *laws, *(n for pair in self.premises for n in pair)]

    @property
    def primitives(self) -> list[str]:
        return [name for name in self.names if name not in self.definitions]

    def named_moments(self) -> dict[str, Node]:
        """The undefined names that are spelled as moments of the variables in this problem."""
        nodes = [node for tree in self.expressions for node in tree.nodes]
        random = self.beneath(*(node for node in nodes if node.kind in ("E", "cov")))
        in_laws = {name for law in self.laws for node in law.parts.values() for name in node.names}
        free = {
            node.text: node for node in nodes if node.kind == "name" and node.text not in self.definitions
        }
        return {
            name: found
            for name, node in free.items()
            if name not in in_laws and (found := moment_named(node, random))
        }

    def said(self, name: str) -> frozenset[str]:
        described = self.scope.describe(name)
        return described.said_near if self.lens.local else described.said

    def beneath(self, *expressions: Node) -> dict[str, None]:
        """The names that expressions mention, directly or through definitions."""
        found = dict.fromkeys(name for expression in expressions for name in expression.names)
        pending = list(found)
        for name in pending:
            fresh = (
                [n for n in self.definitions[name].names if n not in found]
                if name in self.definitions
                else []
            )
            found.update(dict.fromkeys(fresh))
            pending += fresh
        return found

    def expand(self, expression: Node) -> Node:
        """With the formula of each defined function, and of each stated density, in place of its call."""
        if self.lens.unfold and self.lens.calls and expression.kinds & {"call", "prob"}:
            expression = expression.rewritten(self._called)
        return expression.rewritten(self._piece) if self.lens.entries else expression

    def _piece(self, node: Node) -> Node | None:
        name = node.args[1] if node.kind == "gradient" else node
        found = (
            whole_of(name.text, self.lens.entries, self.scope.knowledge.dialect.indices)
            if name.kind == "name"
            else None
        )
        if found is None or any(self.scope.latest(self.scope.knowledge.definitions, name.text)):
            return None
        if node not in self._expansions:
            (whole, letters), by_columns = found, self.lens.by_columns and names.is_capital(found[0])
            array = name.renamed(whole)
            if node.kind == "gradient":
                array = node.with_args([node.args[0].rewritten(self._piece), array])
            self._expansions[node] = as_piece(array, letters, by_columns)
            piece = (
                "an entry"
                if letters[1:] or not names.is_capital(whole)
                else "a column"
                if by_columns
                else "a row"
            )
            self.glosses[f"${name.text}$ is {piece} of ${whole}$"] = None
        return self._expansions[node]

    def _called(self, node: Node) -> Node | None:
        if node.kind not in ("call", "prob") or (node.kind == "prob" and self.lens.any_density):
            return None
        if node not in self._expansions:
            self._expansions[node] = self._expansion(node)
        return self._expansions[node]

    def _expansion(self, node: Node) -> Node:
        name = node.text if node.kind == "call" else density_name(node)
        found = None if name in self._calling else self._definition(name)
        args = [self.expand(arg) for arg in node.args] if node.kind == "call" else []
        if found is None or len(self._expansions) > MAX_DEFINITIONS:
            return node.with_args(args or node.args)
        definition, change = found
        body = reindexed(definition.body(self.lens.mended), change)
        values = {p: arg for p, arg in zip(definition.parameters, args, strict=False) if arg.bare.text != p}
        if values and self._hides(body, values):
            return node.with_args(args)
        self.used[definition] = None
        self._calling.add(name)
        body = self.expand(body).rewritten(
            lambda part: values.get(part.text) if part.kind == "name" else None
        )
        self._calling.remove(name)
        if len(body.nodes) > 20_000:
            raise Unreadable("the functions expand to too long a formula")
        return node.over("group", body)

    def _hides(self, body: Node, parameters: Mapping[str, Node]) -> bool:
        """Whether a parameter also acts through a defined name, an index or an entry, out of reach."""
        inner = Problem(
            [body.over("list", *(n for n in body.nodes if n.kind == "name"))], self.scope, Lens(calls=False)
        )
        bound = {name for node in body.nodes for name in bound_by(node)} - parameters.keys()
        if any(not bound.isdisjoint(letters_of(argument)) for argument in parameters.values()):
            return True  # or an argument would be captured by a sum, an integral or a derivative
        behind = inner.beneath(*inner.definitions.values())
        stems = {names.stem(name) for name in inner.names if name not in parameters and names.indices(name)}
        indices = {index.letter for name in inner.names for index in names.indices(name)}
        return any(p in behind or p in indices or (p in stems and p not in body.names) for p in parameters)

    def _definition(self, name: str) -> tuple[Definition, Change] | None:
        for definition in self.lens.late:
            if definition.name == name:
                return definition, {}
        for definition, change in self.scope.latest(self.scope.knowledge.definitions, name, self.lens.doubts):
            if (change and self.lens.as_written) or (
                self.lens.local and not self.scope.is_near(definition.statement, 3 * NEAR)
            ):
                continue
            if definition.is_special_case and not self.lens.special_cases:
                return None
            if definition.opaque and not change:
                self.hidden[name] = definition.written.names
                return None
            if not definition.opaque and self._generalises(name, definition.body(self.lens.mended), change):
                return definition, change
        return None

    def _generalises(self, name: str, body: Node, change: Change) -> bool:
        """Whether what was said at one index is to be used at another."""
        if not change:
            return True
        mentioned = {index.letter for inner in body.names for index in names.indices(inner)}
        for letter, index in change.items():
            if index.letter != letter and (index.letter not in self.binders or letter not in mentioned):
                return False
        behind = reindexed(body, change).names
        for letter, (low, high) in index_window(behind).items():
            floor, ceiling = self._window.get(letter, (0, 0))
            if letter in {index.letter for index in change.values()} and (
                low < floor - self.lens.reach or high > ceiling + self.lens.reach
            ):
                self.folded[name] = behind
                return False
        return True

    def _visit(self, expression: Node) -> None:
        if expression.kinds & {"bigsum", "bigprod"}:
            for node in expression.nodes:
                if node.kind in ("bigsum", "bigprod"):
                    known = self.binders.get(node.args[1].text)
                    if known is None or known[0].kind == "unnamed":
                        self.binders[node.args[1].text] = node.args[2], node.args[3]
        self.is_probabilistic |= bool(expression.kinds & PROBABILISTIC)
        if self.lens.unfold and not any(root.kind == "zero" for root in self._written):
            self._residuals.update(residuals(expression))
        for name in expression.names:
            self._mention(name)

    def _mention(self, name: str) -> None:
        if name in self.names:
            return
        self.names[name] = None
        if len(self.used) > MAX_DEFINITIONS:
            raise Unreadable(f"the step depends on more than {MAX_DEFINITIONS} definitions")
        if not self.lens.unfold or name in self._frozen:
            return
        if name not in self.binders and (found := self._definition(name)) and self._unfolds(found[0]):
            definition, change = found
            self.used[definition] = None
            body = self.expand(reindexed(definition.body(self.lens.mended), change))
            self._visit(body)
            self.definitions[name] = body
        for whole, change in islice(self.scope.latest(self.scope.knowledge.wholes, name), 2):
            whole_name = names.reindexed(whole.name, change)
            if (current := self._definition(whole_name)) and current[0] is whole:
                self._mention(whole_name)

    def _unfolds(self, definition: Definition) -> bool:
        """Nobody squares `y - Xw` while holding that `y = Xw`: that equation is only to be fitted."""
        is_fitted = (definition.name, definition.written.key) in self._residuals
        return not is_fitted and not self._has_own_law(definition)

    def _has_own_law(self, definition: Definition) -> bool:
        """A law that is assumed of a defined name makes it a primitive of the model."""
        if not self.is_probabilistic or definition.written.bare.kind == "grid":
            return False
        laws = self.scope.latest(self.scope.knowledge.laws, definition.name)
        return any(law.part == "law" and law.since >= definition.since for law, _ in laws)

    def relevant_premises(self, doubts: bool) -> list[Premise]:
        """The equations that are mostly in this problem's symbols, the latest last."""
        scope, found = self.scope, dict[Premise, None]()
        for name in self.names:
            for premise in islice(scope.knowledge.premises.exact(name, scope.where.position), MAX_PREMISES):
                mentioned = {*premise.other.names, *premise.written.names}
                is_about_these = 2 * len(mentioned & self.names.keys()) > len(mentioned)
                is_recent = not premise.doubt or scope.where.position - premise.since < RECENT
                if is_about_these and is_recent and scope.holds(premise, mentioned, doubts):
                    found[premise] = None
        return sorted(found, key=lambda premise: premise.since)

    def has_doubted_definition(self) -> bool:
        heads = [n for root in self._written for n in root.nodes if n.kind in ("call", "prob")]
        mentioned = [*self.names, *(n.text if n.kind == "call" else density_name(n) for n in heads)]
        shelf = self.scope.knowledge.definitions
        return any(entry.doubt for name in mentioned for entry, _ in self.scope.latest(shelf, name, True)[:1])

    def _add_premises(self) -> None:
        for premise in (
            self.relevant_premises(self.lens.doubts)[-self.lens.premises :] if self.lens.premises else ()
        ):
            self.used[premise] = None
            left, right = map(self.expand, premise.sides(self.lens.mended))
            self.premises.append((left, right))
            self._visit(left)
            self._visit(right)

    def _laws_of(self, name: str) -> list[tuple[StatedLaw, Change]]:
        """Those stated of this very name come first. A noise's law is often stated without its time index."""
        scope, shelf = self.scope, self.scope.knowledge.laws
        found = sorted(scope.latest(shelf, name), key=lambda pair: bool(pair[1]))
        is_timed = any(index.letter in scope.knowledge.dialect.indices for index in names.indices(name))
        if not found and is_timed and "noise" in scope.describe(names.stem(name)).said:
            return [pair for pair in scope.latest(shelf, names.stem(name)) if pair[0].variable.kind == "name"]
        return found

    def _add_law(self, name: str) -> None:
        self._law_seen.add(name)
        stated: dict[str, list[tuple[StatedLaw, Node, dict[str, Node]]]] = {}
        for law, change in self._laws_of(name):
            parts = law.moments(self.lens.mended)
            is_pair = law.variable.kind == "list"
            if self._generalises(name, law.variable.over("list", *parts.values()), change):
                variable = reindexed(law.variable, change)
                variable = variable.renamed(name) if variable.kind == "name" else variable
                moved = {part: reindexed(node, change) for part, node in parts.items()}
                moved["given"] = reindexed(variable.over("list", *law.given), change)
                stated.setdefault(variable.key if is_pair else law.family, []).append((law, variable, moved))
        for laws in stated.values():
            latest, variable, _ = laws[0]
            if any(
                known.variable.key == variable.key and known.family == latest.family for known in self.laws
            ):
                continue
            same = [(law, parts) for law, other, parts in laws if other.key == variable.key]
            same = same[:1] if latest.part == "law" else same
            parts = {part: self.expand(node) for _, moved in reversed(same) for part, node in moved.items()}
            self.used.update(dict.fromkeys(law for law, _ in same))
            gaussian = (
                any(law.part == "law" for law, _ in same) or "gaussian" in self.scope.describe(name).said
            )
            self.laws.append(Moments(variable, parts, parts.pop("given").args, gaussian, latest.family))
            for node in (variable, *parts.values()):
                self._visit(node)
