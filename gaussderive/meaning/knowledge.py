"""What a document has said so far. Nothing is erased, so any step's context can be looked up again."""

import re
from bisect import bisect_right, insort
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Generic, TypeVar

from gaussderive.meaning.declarations import Trait
from gaussderive.meaning.dialect import Dialect
from gaussderive.meaning.extents import Extent
from gaussderive.meaning.habits import Habit, Habits
from gaussderive.meaning.spoken import Independence
from gaussderive.meaning.statements import Side, Statement, Where
from gaussderive.results import Place
from gaussderive.syntax import names
from gaussderive.syntax.tree import Node

MEMORY = 24  # how many of the things said of one name are looked at, so that a long book takes linear time
NEAR = 10  # paragraphs
TRAILING = 6  # positions within which words after a formula still describe it
Change = Mapping[str, names.Index]  # of index letters
Mended = Mapping[Side, Node]
"""Sides read as if they had been repaired."""


@dataclass(eq=False, kw_only=True)
class Entry:
    statement: Statement
    sign: int  # which of the statement's signs said it
    since: int  # the first position at which it holds
    side: Side  # the text that a repair would edit
    written: Node  # that side's meaning
    tex: str  # how to state it again
    doubt: Place | None = None  # it was claimed there, and not shown
    passing: bool = False  # a special case or a constraint, which ends with its section

    def meant(self, mended: Mended) -> Node:
        return mended.get(self.side, self.written)


@dataclass(eq=False, kw_only=True)
class Definition(Entry):
    name: str  # of a symbol, a function or a density
    parameters: tuple[str, ...] = ()
    solve: Callable[[Node], Node] = lambda written: written  # from the side to the name's value
    opaque: bool = False  # its formula is not understood, so only the names in it are known
    adopted: bool = False  # it replaced a definition from which it could not be derived

    @property
    def is_special_case(self) -> bool:
        """Whether it only gives a letter a plain value, as `μ = 0` does."""
        return self.written.bare.kind != "grid" and not self.written.names and not self.parameters

    @property
    def is_restriction(self) -> bool:
        """Whether a reader may not take it to hold still, so that a proof must say that it used it."""
        is_bare = self.written.bare.kind == "name" or self.is_special_case
        return self.adopted or self.passing or is_bare or "goal" in self.statement.cues

    def body(self, mended: Mended) -> Node:
        return self.solve(self.meant(mended))


@dataclass(eq=False, kw_only=True)
class Premise(Entry):
    other: Node  # the left side

    def sides(self, mended: Mended) -> tuple[Node, Node]:
        return self.other, self.meant(mended)


@dataclass(eq=False, kw_only=True)
class StatedLaw(Entry):
    """A variable's normal law or one of its moments. The variable of a cross-moment is a list of two."""

    variable: Node
    part: str  # "law", "E", "cov", or "raw" for a second moment about zero
    given: tuple[Node, ...] = ()
    family: str = ""  # the q of q(x)

    def moments(self, mended: Mended) -> dict[str, Node]:
        meant = self.meant(mended)
        if self.part != "law":
            return {self.part: meant}
        return dict(zip(("E", "cov"), meant.bare.args[-2:], strict=True))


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


@dataclass(frozen=True)
class Description:
    """All that is declared of one symbol."""

    said: frozenset[str] = frozenset()
    extent: Extent | None = None
    source: Trait | None = None  # where the extent is stated
    said_near: frozenset[str] = frozenset()  # in this section
    is_near: bool = False  # the extent is stated of this very name, in this section


class Knowledge:
    def __init__(self, dialect: Dialect, habits: Habits, independences: Iterable[Independence]) -> None:
        self.dialect, self.habits = dialect, habits
        self.definitions = Shelf[Definition](dialect.indices)
        self.wholes = Shelf[Definition](dialect.indices)  # the partitions that a name is a part of
        self.entries = Shelf[Definition](set())  # by the array whose entries they define
        self.laws = Shelf[StatedLaw](dialect.indices)
        self.spreads = Shelf[StatedLaw](dialect.indices)  # the laws whose covariance a name is part of
        self.premises = Shelf[Premise](set())
        self.traits = Shelf[Trait](dialect.indices)
        self.rebindings = Shelf[int](set())
        self.independences: dict[int, list[Independence]] = defaultdict(list)
        for independence in independences:
            self.independences[independence.statement.where.epoch].append(independence)

    def declare(self, trait: Trait) -> None:
        where = trait.statement.where
        earlier = next((t.extent for t in self.traits.exact(trait.name, where.position) if t.extent), None)
        if (
            trait.extent
            and earlier
            and any(a and b and a != b for a, b in zip(trait.extent, earlier, strict=True))
        ):
            # A letter with a new shape is a new letter, from the formula that the words describe.
            self.rebind(trait.name, where.position - TRAILING * bool(trait.statement.cues & {"where"}))
        self.traits.add(trait.name, where.position, trait)

    def rebind(self, name: str, position: int) -> None:
        self.rebindings.add(name, position, position)

    def define(self, definition: Definition) -> None:
        self.definitions.add(definition.name, definition.since, definition)
        if re.fullmatch(r"[ijn](,?[jk])?", names.subscript(definition.name)):
            self.entries.add(names.stem(definition.name), definition.since, definition)
        if (body := definition.written.bare).kind == "grid":
            for part in body.args:
                if part.kind == "name":
                    self.wholes.add(part.text, definition.since, definition)

    def state(self, law: StatedLaw) -> None:
        for name in law.variable.names:
            self.laws.add(name, law.since, law)
        covariance = law.moments({}).get("cov")
        if covariance and law.variable.kind != "list" and not covariance.kinds & {"sum", "E", "cov"}:
            for name in covariance.names:
                self.spreads.add(name, law.since, law)

    def assume(self, premise: Premise) -> None:
        for name in dict.fromkeys(premise.other.names + premise.written.names):
            self.premises.add(name, premise.since, premise)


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
        if said.epoch != self.where.epoch or (entry.doubt and not doubts):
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
        before = [
            t for t in before if t.statement.where.epoch == here.epoch and t.statement.where.position >= since
        ]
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
        return is_close and not statement.cues & {"suppose", "hence"} and (
            "where" in statement.cues or statement.where.position <= self.where.position + TRAILING
        )  # fmt: skip

    def _lasts(self, trait: Trait) -> bool:
        """ "If A is symmetric" ends with its paragraph. A shape outlasts it."""
        is_passing = "suppose" in trait.statement.cues and not trait.extent
        return not is_passing or trait.statement.where.paragraph == self.where.paragraph

    def _carries(self, trait: Trait, change: Mapping[str, names.Index]) -> bool:
        letters = {letter for size in trait.extent or () if size for letter in size.letters}
        varies = any(index.letter in change for letter in letters for index in names.indices(letter))
        return trait.statement.where.epoch == self.where.epoch and not varies and self._lasts(trait)

    def has_habit(self, name: str, habit: Habit, loosely: bool = False) -> bool:
        return self.knowledge.habits.has(None, name, habit, loosely)

    def independences(self, first: str, second: str) -> Iterator[Independence]:
        """What has been said of these two, or of all noises."""
        indices = self.knowledge.dialect.indices
        pair = {names.family(name, indices)[0] for name in (first, second)}
        for said in self.knowledge.independences[self.where.epoch]:
            if said.statement.where.position <= self.where.position or self._trails(said.statement):
                if not said.names or pair <= {names.family(name, indices)[0] for name in said.names}:
                    yield said
