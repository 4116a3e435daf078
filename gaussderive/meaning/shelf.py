"""Things said of names, found again by position and by index."""

from bisect import bisect_right, insort
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Generic, TypeVar

from gaussderive.syntax import names

Change = Mapping[str, names.Index]  # of index letters
T = TypeVar("T")


class Shelf(Generic[T]):
    """Things said of names, in order of position. What is said of `x_k` is found for `x_{k+1}` too."""

    def __init__(self, indices: set[str]) -> None:
        self._indices = indices
        self._exact: dict[str, list[tuple[int, T]]] = defaultdict(list)
        self._generic: dict[str, list[tuple[int, tuple[str, T]]]] = defaultdict(list)

    def add(self, name: str, position: int, thing: T) -> None:
        insort(self._exact[name], (position, thing), key=_position)
        template, found = names.family(name, self._indices)
        if any(index.letter for index in found):
            insort(self._generic[template], (position, (name, thing)), key=_position)

    def all(self) -> list[T]:
        found = sorted((entry for entries in self._exact.values() for entry in entries), key=_position)
        return [thing for _, thing in found]

    def exact(self, name: str, position: int) -> Iterator[T]:
        """The latest first."""
        return _until(self._exact.get(name, ()), position)

    def later(self, name: str, position: int) -> Iterator[T]:
        entries = self._exact.get(name, [])
        return (entries[at][1] for at in range(bisect_right(entries, position, key=_position), len(entries)))

    def kin(self, name: str, position: int) -> Iterator[tuple[T, dict[str, names.Index]]]:
        """The latest first, each with the change of indices that makes it speak of this name."""
        if not self._generic or not names.indices(name):
            return
        template, wanted = names.family(name, self._indices)
        for said, thing in _until(self._generic.get(template, ()), position):
            pairs = zip(names.family(said, self._indices)[1], wanted, strict=True)
            change = {a.letter: names.Index(b.letter, b.offset - a.offset) for a, b in pairs if a.letter}
            if said != name and names.reindexed(said, change) == name:
                yield thing, change


def _position(entry: tuple[int, object]) -> int:
    return entry[0]


def _until(entries: Sequence[tuple[int, T]], position: int) -> Iterator[T]:
    return (entries[at][1] for at in reversed(range(bisect_right(entries, position, key=_position))))
