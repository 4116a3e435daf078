"""The macros of a document, as they stood at each point of it."""

import re
from bisect import bisect_right
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Macro:
    body: str
    parameters: int = 0
    default: str | None = None  # of the first parameter, which is then optional
    sized: bool = False  # a paired delimiter, which may be followed by a star or a size
    primitive: bool = False  # the body is a command as it was before any redefinition


_BUILT_IN = {
    r"\ensuremath": Macro("#1", 1),
    r"\xspace": Macro(""),
    r"\protect": Macro(""),
    r"\relax": Macro(""),
}

# Style files redefine these for their looks, and the document means by them what it always did.
_STRUCTURAL = re.compile(
    r"\\(?:[][()\\{}]|left|right|label|tag|(?:eq)?ref|cite|item|input|include|par|footnote|caption|emph|text"
    r"|ensuremath|chapter|(?:sub)*(?:section|paragraph)"
    r"|(?:begin|end)\{(?:document|equation|align|gather|eqnarray|proof|cases|array|[pbvBV]?matrix)\*?\})"
)
# A body that programs TeX says less about the maths than the macro's name does.
_PROGRAMMING = re.compile(
    r"\\(?:[A-Za-z]*@[A-Za-z]|if(?!f\b)|If[A-Z]|expandafter|csname"
    r"|mathpalette|mathchoice|halign|ooalign|setbox|sbox)"
)
_LAST_CLOSER = re.compile(r"(\\end\{[^{}]*\}|\\[])]|\$\$)(?:\s|\\noindent|\\ignorespaces[a-z]*)*\Z")


class Macros:
    """Every definition is kept with its version, so that a formula can be read again later."""

    def __init__(self) -> None:
        self.version = 0
        self.history: dict[str, list[tuple[int, Macro | None]]] = {
            name: [(0, macro)] for name, macro in _BUILT_IN.items()
        }
        self._closing: dict[str, list[str]] = {}

    def get(self, name: str, version: int | None = None) -> Macro | None:
        if (history := self.history.get(name)) is None:
            return None
        if version is None:
            return history[-1][1]
        known = bisect_right(history, version, key=lambda entry: entry[0])
        return history[known - 1][1] if known else None

    def define(self, name: str, macro: Macro | None) -> None:
        """None stands for a definition that we cannot follow: the name is then left as it is written."""
        if _STRUCTURAL.fullmatch(name):
            return
        if macro and _PROGRAMMING.search(macro.body):
            macro = None
        self.version += 1
        self.history.setdefault(name, []).append((self.version, macro))
        if macro and not macro.parameters and (closer := _LAST_CLOSER.search(macro.body[-100:])):
            opener = closer[1].replace("\\end", "\\begin").replace("]", "[").replace(")", "(")
            if opener not in macro.body[: len(macro.body.rstrip()) - len(closer[1])]:
                self._closing.setdefault(closer[1], []).append(name)

    def closing(self, closer: str) -> tuple[str, ...]:
        """The macros that end a formula with `closer`, as `\\ee` often stands for `\\end{equation}`."""
        return tuple(self._closing.get(closer, ())[-8:])
