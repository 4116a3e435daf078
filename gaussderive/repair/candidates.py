"""The edits of one side that are worth trying, the likeliest slips first."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, combinations, islice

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
        # Under a minimum or an integral with limits, constants may be dropped and variables changed.
        self.enclosed: set[Node] = set()
        pending: list[tuple[Node, Node | None]] = [(tree, None)]
        while pending:
            node, parent = pending.pop()
            self.parents[node] = parent
            is_limited = node.text.startswith((r"\operatorname", r"\int"))
            if is_limited or parent in self.enclosed:
                self.enclosed.add(node)
            only_body = is_limited or node.kind in _ONLY_BODY
            editable = () if node.kind == "prob" else node.args[:1] if only_body else node.args
            pending += [(arg, node) for arg in reversed(editable)]
        self.sites = list(self.parents)
        self.must_reshape = False

    def focus(self, parts: Sequence[Node]) -> bool:
        """Where shapes clash, only an edit in the parts that clash, or of what joins them, can help."""
        inner = {node for part in parts for node in part.nodes if node in self.parents}
        if inner:
            near = inner | {self.parents[node] for node in inner}
            self.sites = [node for node in self.sites if node in near]
        self.must_reshape = True
        return bool(inner)

    def local(self, rule: Rule, anywhere: bool = False) -> Iterator[Local]:
        for node in self.parents if anywhere else self.sites:
            for edit in rule(node, self.parents[node]):
                is_open = self.parents[node] not in self.enclosed or edit.kind in ("transpose", "order")
                if is_open and not (self.must_reshape and _keeps_shape(node, edit)):
                    yield node, edit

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
        for node, edit in (local for rule in rules for local in self.local(rule, anywhere=True)):
            groups[node.key, edit.tree.key].append((node, edit))
        for changes in groups.values():
            if len(changes) > 1:
                yield self.together(changes, f"{changes[0][1].message}, in {len(changes)} places")

    def swaps(self, relatives: Callable[[str], Sequence[str]], transposes: bool) -> Iterator[Edit]:
        """A transpose or an accent that sits on the wrong one of two letters."""
        scripts = self.local(self.editor.scripts, anywhere=True) if transposes else ()
        turns = [(node, edit) for node, edit in scripts if edit.kind == "transpose" and len(node.names) == 1]
        accents = [
            (n, e) for n, e in self.local(self.editor.renames(relatives)) if _differ_by_accent(e.old, e.new)
        ]
        related = chain(
            ((a, b) for a, b in combinations(turns, 2) if a[0].names == b[0].names),
            ((a, b) for a, b in combinations(accents, 2) if self.parents[a[0]] is self.parents[b[0]]),
        )
        pairs = (pair for pair in related if pair[0][0] is not pair[1][0])
        for first, second in islice(pairs, MAX_PAIRS):
            yield self.together([first, second], f"{first[1].message} and {second[1].message}")._replace(
                old="", new=""
            )


def _differ_by_accent(first: str, second: str) -> bool:
    return first[len(names.stem(first)) :] == second[len(names.stem(second)) :]


def _keeps_shape(node: Node, edit: Edit) -> bool:
    is_flip = edit.kind == "sign" and edit.tree.kind != "sum"
    is_added_script = edit.kind == "script" and node in edit.tree.args
    return is_flip or is_added_script or edit.kind == "number"
