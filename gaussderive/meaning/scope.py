"""What still holds of each name at one place in a document."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, TypeVar

from gaussderive.meaning.declarations import Trait
from gaussderive.meaning.extents import Extent
from gaussderive.meaning.habits import Habit
from gaussderive.meaning.knowledge import TRAILING, Knowledge
from gaussderive.meaning.records import Definition, Entry
from gaussderive.meaning.shelf import Change, Shelf
from gaussderive.meaning.spoken import Independence
from gaussderive.meaning.statements import Statement, Where
from gaussderive.syntax import names

MEMORY = 24  # how many of the things said of one name are looked at, so that a long book takes linear time
NEAR = 10  # paragraphs


@dataclass(frozen=True)
class Description:
    """All that is declared of one symbol."""

    said: frozenset[str] = frozenset()
    extent: Extent | None = None
    source: Trait | None = None  # where the extent is stated
    said_near: frozenset[str] = frozenset()  # in this section
    is_near: bool = False  # the extent is stated of this very name, in this section


E = TypeVar("E", bound=Entry)


@dataclass(eq=False)
class Scope:
    """The knowledge as it stood at one statement."""

    knowledge: Knowledge
    where: Where
    _found: dict[tuple[object, str, bool], list[Any]] = field(default_factory=dict)
    _descriptions: dict[str, Description] = field(default_factory=dict)

    def holds(self, entry: Entry, mentioned: Iterable[str], doubts: bool) -> bool:
        said = entry.statement.where
        if entry.doubt and not doubts:
            return False
        if (entry.passing or entry.doubt) and said.section != self.where.section:
            return False
        return not any(
            self.rebound_at(name) > max(entry.since, said.position + entry.sign + 1) for name in mentioned
        )

    def is_near(self, statement: Statement, paragraphs: int = NEAR) -> bool:
        """Whether a reader would still have it in mind."""
        said = statement.where
        return said.section == self.where.section and self.where.paragraph - said.paragraph <= paragraphs

    def rebound_at(self, name: str) -> int:
        return next(self.knowledge.rebindings.exact(name, self.where.position), -1)

    def latest(self, shelf: Shelf[E], name: str, doubts: bool = False) -> list[tuple[E, Change]]:
        """What still holds of a name or of its kin, the latest first."""
        key = shelf, name, doubts
        if key not in self._found:
            position = self.where.position
            found = [
                (entry, dict[str, names.Index]()) for entry in islice(shelf.exact(name, position), MEMORY)
            ]
            if not (shelf in (self.knowledge.laws, self.knowledge.definitions) and self.is_modelled(name)):
                found += islice(shelf.kin(name, position), MEMORY)
            found.sort(key=lambda pair: -pair[0].since)
            self._found[key] = [
                pair for pair in found if self.holds(pair[0], (name, *pair[0].written.names), doubts)
            ]
        return self._found[key]

    def entries_of(self, name: str) -> list[Definition]:
        """The definitions of an array's entries, such as that of `K_{ij}` for `K`."""
        return [definition for definition, _ in self.latest(self.knowledge.entries, name)]

    def is_modelled(self, name: str) -> bool:
        """A name with a law or an equation of its own takes none from another time."""
        position = self.where.position
        laws = (law for law in self.knowledge.laws.exact(name, position) if law.part == "law")
        own = (*islice(laws, MEMORY), *islice(self.knowledge.definitions.exact(name, position), MEMORY))
        return any(self.holds(entry, (name, *entry.written.names), False) for entry in own)

    def describe(self, name: str) -> Description:
        if name not in self._descriptions:
            self._descriptions[name] = self._describe(name)
        return self._descriptions[name]

    def _describe(self, name: str) -> Description:
        here, shelf = self.where, self.knowledge.traits
        since = self.rebound_at(name)
        before = list(islice(shelf.exact(name, here.position), MEMORY))
        before = [t for t in before if t.statement.where.position >= since]
        after = list(islice(shelf.later(name, here.position), MEMORY))
        after = [t for t in after if t.statement.where.section == here.section]
        # A "where" clause describes the formula before it, and overrules what was said long ago.
        trailing = [t for t in after if self._trails(t.statement)]
        traits = [t for t in trailing + before if self._lasts(t)]
        stated = next((t for t in traits + after if t.extent), None)
        if stated and stated.statement.where.section == here.section:
            far = [t for t in traits if t.statement.where.section != here.section]
            traits = [t for t in traits if t not in far or not self._starts_afresh(stated, far)]
        is_near = bool(stated and stated in traits and self.is_near(stated.statement))
        # A quoted lemma may borrow a letter, and nothing says where it gives it back.
        is_near = (
            is_near
            and stated is not None
            and (
                stated.statement.where.paragraph >= here.paragraph - 1
                or since < 0
                or not any(
                    t.extent
                    and t.statement.where.section == here.section
                    and t.statement.where.position < since
                    for t in islice(shelf.exact(name, here.position), MEMORY)
                )
            )
        )
        kin = [t for t, change in islice(shelf.kin(name, here.position), MEMORY) if self._carries(t, change)]
        stated = stated or next((t for t in kin if t.extent), None)
        said = frozenset(t.what for t in traits + kin)
        near = frozenset(t.what for t in traits + kin if t.statement.where.section == here.section)
        return Description(said, stated.extent if stated else None, stated, near, is_near)

    def _starts_afresh(self, stated: Trait, far: Sequence[Trait]) -> bool:
        """Whether a shape given in this section introduces the letter anew, as "Let A be n × n" does."""
        return bool(stated.statement.cues & {"define", "assume"}) and any(t.extent for t in far)

    def _trails(self, statement: Statement) -> bool:
        is_close = statement.where.paragraph == self.where.paragraph
        is_soon = "where" in statement.cues or statement.where.position <= self.where.position + TRAILING
        return is_close and is_soon and not statement.cues & {"suppose", "hence"}

    def _lasts(self, trait: Trait) -> bool:
        """ "If A is symmetric" ends with its paragraph. A shape outlasts it."""
        is_passing = "suppose" in trait.statement.cues and not trait.extent
        return not is_passing or trait.statement.where.paragraph == self.where.paragraph

    def _carries(self, trait: Trait, change: Mapping[str, names.Index]) -> bool:
        letters = {letter for size in trait.extent or () if size for letter in size.letters}
        varies = any(index.letter in change for letter in letters for index in names.indices(letter))
        return not varies and self._lasts(trait)

    def has_habit(self, name: str, habit: Habit, loosely: bool = False) -> bool:
        return self.knowledge.habits.has(None, name, habit, loosely)

    def independences(self, first: str, second: str) -> Iterator[Independence]:
        """What has been said of these two, or of all noises."""
        indices = self.knowledge.dialect.indices
        pair = {names.family(name, indices)[0] for name in (first, second)}
        for said in self.knowledge.independences:
            is_known = said.statement.where.position <= self.where.position or self._trails(said.statement)
            covered = {names.family(name, indices)[0] for name in said.names}
            if is_known and (not covered or pair <= covered):
                yield said
