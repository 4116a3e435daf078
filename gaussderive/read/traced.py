"""Text that remembers where each of its characters came from."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence

from gaussderive.results import Edit

_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_COMMAND_AT_END = re.compile(r"(?<!\\)(?:\\\\)*\\[A-Za-z]+\Z")
_LONGEST_COMMAND = 64


class Traced:
    """Character `i` of `text` came from the source's characters `starts[i]` to `ends[i]`."""

    __slots__ = ("_closers", "ends", "starts", "text")

    def __init__(self, text: str, starts: Sequence[int], ends: Sequence[int]) -> None:
        self.text = text
        self.starts = starts
        self.ends = ends
        self._closers: dict[int, int] | None = None

    @staticmethod
    def verbatim(text: str) -> "Traced":
        return Traced(text, range(len(text)), range(1, len(text) + 1))

    @staticmethod
    def standing_for(text: str, start: int, end: int) -> "Traced":
        """Text that as a whole replaces one stretch of the source."""
        return Traced(text, [start] * len(text), [end] * len(text))

    def cut(self, start: int, end: int | None = None) -> "Traced":
        return Traced(self.text[start:end], self.starts[start:end], self.ends[start:end])

    def closer(self, opening: int) -> int | None:
        """The index of the brace that closes the one at `opening`."""
        if self._closers is None:
            self._closers, unclosed = {}, []
            for brace in _BRACE.finditer(self.text):
                if brace[0] == "{":
                    unclosed.append(brace.start())
                elif brace[0] == "}" and unclosed:
                    self._closers[unclosed.pop()] = brace.start()
        return self._closers.get(opening)

    def replaced(self, pattern: re.Pattern[str], replacement: Callable[[str], str]) -> "Traced":
        """As `re.sub`, for a pattern that never matches the empty string."""
        pieces, done = [], 0
        for match in pattern.finditer(self.text):
            if (new := replacement(match[0])) != match[0]:
                start, end = match.span()
                pieces += [
                    self.cut(done, start),
                    self.standing_for(new, self.starts[start], self.ends[end - 1]),
                ]
                done = end
        return joined([*pieces, self.cut(done)]) if pieces else self

    def edited(self, edits: Iterable[Edit]) -> "Traced":
        """The text after those of the edits that fall inside it. Commands may fuse, as they would on disk."""
        text, starts, ends = self.text, list(self.starts), list(self.ends)
        for edit in sorted(edits, key=lambda edit: (edit.place.start, edit.place.end), reverse=True):
            start, end = edit.place.start, edit.place.end
            if not self.text or start < self.starts[0] or end > self.ends[-1]:
                continue
            first, last = self._stretch(start, end)
            text = text[:first] + edit.new + text[last:]
            starts[first:last] = [start] * len(edit.new)
            ends[first:last] = [end] * len(edit.new)
        return Traced(text, starts, ends)

    def _stretch(self, start: int, end: int) -> tuple[int, int]:
        """The characters that came from a stretch of the source, or else the gap where they would stand."""
        if isinstance(self.starts, range):
            return start - self.starts[0], end - self.starts[0]
        inside = [i for i, first in enumerate(self.starts) if start <= first < end and self.ends[i] <= end]
        gap = bisect_right(self.ends, start)
        return (inside[0], inside[-1] + 1) if inside else (gap, gap)


def joined(pieces: Iterable[Traced]) -> Traced:
    """The pieces in a row, with a space wherever a command would otherwise swallow the next letter."""
    texts: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    for piece in pieces:
        if not piece.text:
            continue
        if texts and piece.text[0].isalpha() and _COMMAND_AT_END.search(texts[-1][-_LONGEST_COMMAND:]):
            texts.append(" ")
            starts.append(ends[-1])
            ends.append(ends[-1])
        texts.append(piece.text)
        starts += piece.starts
        ends += piece.ends
    return Traced("".join(texts), starts, ends)
