"""The choices that make up one reading of a step."""

from dataclasses import dataclass, field

from gaussderive.meaning.records import Definition, Mended


@dataclass(frozen=True)
class Lens:
    """One way to read a step. The defaults take only what the document has established."""

    unfold: bool = True  # use definitions
    calls: bool = True  # and those of functions
    special_cases: bool = True  # and those that only give a letter a number
    reach: int = 0  # how many more time steps back the definitions may go
    as_written: bool = False  # use no definition at another time than the one that it is written for
    late: tuple[Definition, ...] = ()  # those of a later "where"
    premises: int = 0  # how many of the latest premises on these symbols to assume
    doubts: bool = False  # also use what was claimed and not shown
    customs: bool = False
    wide: bool = False  # operators reach as far as they can
    layout: str = "denominator"
    few_random: bool = False  # only what is said to be random is
    centred: bool = False  # what has no stated law is an independent noise
    moment_names: bool = False  # x̄ is the mean of x
    any_density: bool = False  # densities are unknown functions
    local: bool = False  # what was said far from here does not count
    unguided: bool = False  # nor do stated shapes, or the use of a letter elsewhere
    size_letters: bool = False  # an unexplained n or d is the one size that has no name
    entries: frozenset[str] = frozenset()  # the arrays whose entries or rows the indexed letters are
    by_columns: bool = False  # x_i is a column of X, not a row
    mended: Mended = field(default_factory=dict)
