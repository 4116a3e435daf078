"""Source lines with labels under them, or before and after a fix, cut down to what is near the place."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from rich.cells import cell_len

from gaussderive.report.maths.characters import printable
from gaussderive.report.styled import MARGIN, Line, wrapped
from gaussderive.results import Edit

_MIN_CONTEXT = 6  # characters on each side of a place
_MAX_LINES = 4  # of one label


class Mark(NamedTuple):
    """A stretch of a text or of one line, with what is to be said of it."""

    start: int
    end: int
    label: str = ""
    main: bool = False
    underlined: bool = True  # if not, it is only kept in view


def labelled(
    text: str, marks: Sequence[tuple[int, Mark]], gutter: int, width: int, style: str
) -> Iterator[Line]:
    """The lines of `text` under the marks, each of which comes with the number of its first line."""
    by_line: dict[int, tuple[str, list[Mark]]] = {}
    for first, mark in marks:
        lines = [*_by_line(text, [mark], first)]
        for number, line, local in lines if len(lines) <= _MAX_LINES else [*lines[:2], lines[-1]]:
            if mark.underlined or number in by_line:
                by_line.setdefault(number, (line, []))[1].extend(local)
    room = width - gutter - 3
    for number, (line, local) in sorted(by_line.items()):
        if number - 1 not in by_line and number != min(by_line):
            yield [("...", MARGIN)]
        # A mark too long for the room keeps only its two ends.
        ends = [Mark(at, at) for mark in local for at in (mark.start, mark.end)]
        kept = local if _fits(line, local, _MIN_CONTEXT, room) else ends
        shown, columns = _cut(line, kept, _context(line, kept, room), [m for m in local if m.underlined])
        yield [(f"{number:>{gutter}} | ", MARGIN), (shown, "")]
        for row in _underlines(shown, columns, room, style):
            yield [(f"{'':{gutter}} | ", MARGIN), *row]


def changed(text: str, edits: Sequence[Edit], gutter: int, width: int) -> Iterator[Line]:
    """The lines that the edits touch, as they are and as they would be."""
    hunks: list[list[Edit]] = []
    for edit in sorted(edits, key=lambda edit: edit.place.start):
        if not hunks or "\n" in text[hunks[-1][-1].place.end : edit.place.start]:
            hunks.append([])
        hunks[-1].append(edit)
    for hunk in hunks:
        before = [Mark(edit.place.start, edit.place.end) for edit in hunk]
        mended, after, done = "", [], 0
        for edit in hunk:
            mended += text[done : edit.place.start] + edit.new
            after.append(Mark(len(mended) - len(edit.new), len(mended)))
            done = edit.place.end
        first = hunk[0].place.line
        rows = [
            *(("-", "red", *row) for row in _by_line(text, before, first)),
            *(("+", "green", *row) for row in _by_line(mended + text[done:], after, first)),
        ]
        context = min(_context(line, local, width - gutter - 3) for *_, line, local in rows)
        if all(_fits(line, local, len(line), width - gutter - 3) for *_, line, local in rows):
            context = width
        for sign, colour, number, line, local in rows:
            shown, moved = _cut(line, local, context, local)
            row, done = [(f"{number:>{gutter}} ", MARGIN), (sign + " ", colour)], 0
            for mark in moved:
                row += [(shown[done : mark.start], ""), (shown[mark.start : mark.end], f"bold {colour}")]
                done = mark.end
            yield [*row, (shown[done:], "")]


def _by_line(text: str, marks: Sequence[Mark], first: int) -> Iterator[tuple[int, str, list[Mark]]]:
    """Each line from the first mark to the last, with the marks counted within it. A label ends its mark."""
    start = text.rfind("\n", 0, marks[0].start) + 1
    end = text.find("\n", max(marks[-1].start, marks[-1].end - 1))
    for number, raw in enumerate(text[start : len(text) if end < 0 else end].split("\n"), first):
        line, after = raw.rstrip("\r"), start + len(raw) + 1
        indent = len(line) - len(line.lstrip())
        local = [
            mark._replace(
                start=min(mark.start - start, len(line)) if mark.start >= start else indent,
                end=min(mark.end - start, len(line)),
                label=mark.label if mark.end <= after else "",
            )
            for mark in marks
            if mark.start < after and mark.end >= start
        ]
        yield number, line, local
        start = after


def _context(line: str, kept: Sequence[Mark], room: int) -> int:
    """The most characters round each mark for which there is room."""
    options = range(_MIN_CONTEXT + 1, room + 1)
    return _MIN_CONTEXT + bisect_left(options, True, key=lambda context: not _fits(line, kept, context, room))


def _fits(line: str, kept: Sequence[Mark], context: int, room: int) -> bool:
    return cell_len(_cut(line, kept, context, ())[0]) <= room


def _cut(line: str, kept: Sequence[Mark], context: int, marks: Sequence[Mark]) -> tuple[str, list[Mark]]:
    """The line with "…" for all that is far from the kept stretches, and where the marks now lie."""
    shown, done = "", 0
    moved: dict[int, int] = {}
    for stretch in sorted(kept):
        start, end = max(done, stretch.start - context), min(len(line), max(done, stretch.end + context))
        shown += "…" if start > done else ""
        for at in {at for mark in marks for at in (mark.start, mark.end) if start <= at <= end}:
            moved[at] = len(shown + printable(line[start:at]))
        shown += printable(line[start:end])
        done = end
    shown += "…" if done < len(line) else ""
    return shown, [mark._replace(start=moved[mark.start], end=moved[mark.end]) for mark in marks]


def _underlines(shown: str, marks: Sequence[Mark], room: int, style: str) -> Iterator[Line]:
    """Carets under the main mark and dashes under the others, then their labels from right to left."""
    spans = sorted(
        mark._replace(start=cell_len(shown[: mark.start]), end=cell_len(shown[: mark.end])) for mark in marks
    )
    spans = [span._replace(end=max(span.end, span.start + 1)) for span in spans]
    cells = [" "] * max((span.end for span in spans), default=0)
    for span in sorted(spans, key=lambda span: (span.start - span.end, span.main)):  # inner ones show on top
        cells[span.start : span.end] = ("^" if span.main else "-") * (span.end - span.start)
    row = [("".join(run), style if sign == "^" else MARGIN) for sign, run in groupby(cells)]
    waiting = [(span, style if span.main else MARGIN) for span in spans if span.label]
    if waiting and waiting[-1][0].end == len(cells) and len(cells) + cell_len(waiting[-1][0].label) < room:
        span, colour = waiting.pop()
        row.append((" " + span.label, colour))
    yield row
    if waiting:
        yield _stems(waiting)[0]
    while waiting:
        span, colour = waiting.pop()
        stems, used = _stems([other for other in waiting if other[0].start < span.start])
        column = min(span.start, max(used + bool(used), room - cell_len(span.label)))
        for text in wrapped(span.label, max(room - column, room // 2)):
            yield [*stems, (" " * (column - used) + text, colour)]


def _stems(waiting: Sequence[tuple[Mark, str]]) -> tuple[Line, int]:
    row: Line = []
    used = 0
    for span, colour in waiting:
        if span.start >= used:
            row.append((" " * (span.start - used) + "|", colour))
            used = span.start + 1
    return row, used
