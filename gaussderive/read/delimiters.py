"""Where a formula ends, found in time linear in the document however many are left open."""

import re
from functools import lru_cache

DISPLAYS = (
    r"(?:equation|align|alignat|flalign|xalignat|gather|multline|eqnarray|IEEEeqnarray|displaymath|math|dmath"
    r"|empheq|aligned|alignedat|gathered|split|cases|array|[pbvBV]?matrix)\*?"
)
"""The environments that hold maths. The inner ones stand alone only where MathJax reads the page."""

BLANK_LINE = re.compile(r"\n[ \t>]*+\n")
INLINE_BODY = re.compile(
    r"(?:\\(?:text[a-z]{0,6}|[mh]box|tag)\s?\{(?:[^{}]|\{[^{}]{0,80}+\}){0,300}+\}"
    r"|[^$\\\n]++|\\.?|\n(?![ \t>]*+\n))*+"
)
"""What follows a single dollar, up to the next one that is not inside `\\text`, or the paragraph's end."""

_WRAPPERS = re.compile(r"\\(?:begin|end)\{(?:math|displaymath)\}")


class Lookahead:
    """Searches one text from left to right, and never the same stretch twice for one pattern."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._last: dict[re.Pattern[str], tuple[int, re.Match[str] | None]] = {}

    def find(self, pattern: re.Pattern[str], at: int) -> re.Match[str] | None:
        since, found = self._last.get(pattern, (at + 1, None))
        if at < since or (found and found.start() < at):
            found = pattern.search(self._text, at)
            self._last[pattern] = at, found
        return found

    def index(self, pattern: re.Pattern[str], at: int) -> int:
        """Where the pattern next matches, or else the end of the text."""
        found = self.find(pattern, at)
        return found.start() if found else len(self._text)


def closer_of(opener: str) -> str:
    return opener.replace("\\begin", "\\end").replace("[", "]").replace("(", ")")


def keeps_delimiters(opener: str) -> bool:
    """Whether the opener is an environment that gives the rows inside it their meaning."""
    return "\\begin" in opener and not _WRAPPERS.fullmatch(opener)


def is_display(opener: str) -> bool:
    return not opener.endswith(("(", "{math}"))


@lru_cache(maxsize=256)
def closing_pattern(*closers: str) -> re.Pattern[str]:
    """Matches any of the closers, except as the tail of an escape or the head of a longer command."""
    patterns = []
    for closer in closers:
        pattern = re.escape(closer).replace(r"end\{", r"end[ \t]*\{")
        if closer[-1].isalpha():
            pattern += "(?![A-Za-z])"
        elif closer == "$$":
            pattern += r"(?<![^\\]\\\$\$)"
        patterns.append(pattern)
    return re.compile("|".join(patterns))
