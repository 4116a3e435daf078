"""Edits that make a false step's right side plainly more like its left, though it may still be false."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from gaussderive.judge.attempts import Attempt, read
from gaussderive.judge.question import Question
from gaussderive.meaning.fitting import Clash
from gaussderive.repair.candidates import Candidates
from gaussderive.repair.edits import Edit, Editor
from gaussderive.syntax import names

MAX_TRIED = 30


def plain_improvements(question: Question, attempt: Attempt, editor: Editor) -> Iterator[Edit]:
    if attempt.problem is None:
        return
    left, right = attempt.sides
    candidates = Candidates(question.meaning(question.right, attempt.lens), editor)
    known = attempt.problem.beneath(left)
    strays = {
        name: [o for o in left.names if names.letter(o) == names.letter(name)]
        for name in right.names
        if name not in known
    }
    if 0 < len(strays) <= 2 and all(len(kin) == 1 and kin[0] not in right.names for kin in strays.values()):
        changes = list(candidates.local(editor.renames(lambda name: strays.get(name, []))))
        if changes:
            yield candidates.together(
                changes, " and ".join(dict.fromkeys(edit.message for _, edit in changes))
            )
    if not strays:
        yield from _reshapings(question, attempt, candidates)


def _free_sizes(attempt: Attempt, shared: tuple[str, ...]) -> int:
    if attempt.reading is None:
        return 0
    return len({size for name in shared for size in attempt.reading.builder.symbol(name).shape})


def _reshapings(question: Question, attempt: Attempt, candidates: Candidates) -> Iterator[Edit]:
    """A superscript after which the right side no longer forces sizes equal that the left keeps apart."""
    left = attempt.sides[0]
    shared = tuple(name for name in left.names if attempt.problem and name in attempt.problem.names)
    alone = _free_sizes(read(question, attempt.lens, (left,)), shared)
    if _free_sizes(attempt, shared) >= alone:
        return
    if isinstance(attempt.failure, Clash):
        candidates.focus([node for node, _ in attempt.failure.parts])
    turns = (
        candidates.single(node, edit)
        for node, edit in candidates.local(candidates.editor.scripts)
        if len(node.names) == 1
        and (edit.kind == "transpose" or (node.kind, edit.tree.kind) == ("power", "transpose"))
    )
    for edit in islice(turns, MAX_TRIED):
        lens = replace(attempt.lens, mended={**attempt.lens.mended, question.right: edit.tree})
        if _free_sizes(read(question, lens), shared) >= alone:
            yield edit
