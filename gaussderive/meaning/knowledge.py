"""What a document has said so far. Nothing is erased, so any step's context can be looked up again."""

import re
from collections.abc import Iterable

from gaussderive.meaning.declarations import Trait
from gaussderive.meaning.dialect import Dialect
from gaussderive.meaning.habits import Habits
from gaussderive.meaning.records import Definition, Premise, StatedLaw
from gaussderive.meaning.shelf import Shelf
from gaussderive.meaning.spoken import Independence
from gaussderive.syntax import names

TRAILING = 6  # positions within which words after a formula still describe it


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
        self.independences = list(independences)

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
