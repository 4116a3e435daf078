"""The premises of several identities, told once each and in as few sentences as a book would use."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from gaussderive.report.findings import listed

_DECLARATION = re.compile(r"\$([^$]+) \\in ([^$]+)\$")
_DECLARATIONS = re.compile(r"Let \$[^$]+\$(?:(?:, | and )\$[^$]+\$)*\.")
_BETWEEN_NAMES = re.compile(r", (?![^{(]*[})])")
_ONE_FORMULA = re.compile(r"(Suppose|Define) (\$[^$]+\$)\.")


def shapes(condition: str) -> set[tuple[str, str]]:
    """Each name with its space, if the condition does no more than give shapes."""
    declared = _DECLARATION.fullmatch(condition)
    return {(name, declared[2]) for name in _BETWEEN_NAMES.split(declared[1])} if declared else set()


def separately(premises: Iterable[str]) -> Iterator[str]:
    """The same premises with one sentence for each declared name, so that a repeat can be seen."""
    for premise in premises:
        declarations = _DECLARATION.findall(premise) if _DECLARATIONS.fullmatch(premise) else []
        if declarations and 2 * len(declarations) == premise.count("$"):
            for names, space in declarations:
                yield from (rf"Let ${name} \in {space}$." for name in _BETWEEN_NAMES.split(names))
        else:
            yield premise


def together(premises: Iterable[str]) -> str:
    """Separate premises as a paragraph: the declarations first, then each run of like sentences as one."""
    spaces: dict[str, list[str]] = {}
    others: list[tuple[str, str]] = []
    for premise in premises:
        if declared := re.fullmatch(rf"Let {_DECLARATION.pattern}\.", premise):
            spaces.setdefault(declared[2], []).append(declared[1])
        elif stated := _ONE_FORMULA.fullmatch(premise):
            others.append((stated[1], stated[2]))
        else:
            others.append(("", premise))
    parts = [*(("Let", rf"${', '.join(names)} \in {space}$") for space, names in spaces.items()), *others]
    sentences = []
    for verb, run in groupby(parts, key=lambda part: part[0]):
        clauses = [clause for _, clause in run]
        sentences.append(f"{verb} {listed(clauses)}." if verb else " ".join(clauses))
    return " ".join(sentences)
