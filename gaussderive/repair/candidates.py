"""The edits of one side that are worth trying, the likeliest slips first."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice

from gaussderive.repair.edits import Edit, Editor, Rule
from gaussderive.syntax import names
from gaussderive.syntax.tree import Node

MAX_PAIRS = 120
Local = tuple[Node, Edit]
_ONLY_BODY = ("bigsum", "bigprod", "entry", "gradient", "integral")


class Candidates:
    def __init__(self, tree: Node, editor: Editor) -> None:
        self.tree, self.editor = tree, editor
        self.parents: dict[Node, Node | None] = {}
        pending: list[tuple[Node, Node | None]] = [(tree, None)]
        while pending:
            node, parent = pending.pop()
            self.parents[node] = parent
            editable = () if node.kind == "prob" else node.args[:1] if node.kind in _ONLY_BODY else node.args
            pending += [(arg, node) for arg in reversed(editable)]

    def local(self, rule: Rule) -> Iterator[Local]:
        return ((node, edit) for node, parent in self.parents.items() for edit in rule(node, parent))

    def single(self, node: Node, edit: Edit) -> Edit:
        tree = edit.tree
        while (parent := self.parents[node]) is not None:
            node, tree = parent, parent.with_args([tree if arg is node else arg for arg in parent.args])
        return edit._replace(tree=tree)

    def together(self, changes: Sequence[Local], message: str) -> Edit:
        tree = self.tree.rewritten({node: edit.tree for node, edit in changes}.get)
        return changes[0][1]._replace(
            tree=tree, message=message, splices=lambda: [s for _, edit in changes for s in edit.splices()]
        )

    def singles(self, *rules: Rule) -> Iterator[Edit]:
        return (self.single(node, edit) for rule in rules for node, edit in self.local(rule))

    def repeated(self, *rules: Rule) -> Iterator[Edit]:
        """The same edit wherever the same thing is written."""
        groups: dict[tuple[str, str], list[Local]] = defaultdict(list)
        for node, edit in (local for rule in rules for local in self.local(rule)):
            groups[node.key, edit.tree.key].append((node, edit))
        for changes in groups.values():
            if len(changes) > 1:
                yield self.together(changes, f"{changes[0][1].message}, in {len(changes)} places")

    def swaps(self, relatives: Callable[[str], Sequence[str]]) -> Iterator[Edit]:
        """A transpose or an accent that sits on the wrong one of two letters."""
        transposes = [
            (n, e) for n, e in self.local(self.editor.scripts) if e.kind == "transpose" and len(n.names) == 1
        ]
        accents = [
            (n, e) for n, e in self.local(self.editor.renames(relatives)) if _differ_by_accent(e.old, e.new)
        ]
        pairs = (
            (a, b)
            for group in (transposes, accents)
            for a, b in combinations(group, 2)
            if a[0] is not b[0]
            and (
                a[0].names == b[0].names if group is transposes else self.parents[a[0]] is self.parents[b[0]]
            )
        )
        for first, second in islice(pairs, MAX_PAIRS):
            yield self.together([first, second], f"{first[1].message} and {second[1].message}")._replace(
                old="", new=""
            )


def _differ_by_accent(first: str, second: str) -> bool:
    return first[len(names.stem(first)) :] == second[len(names.stem(second)) :]
