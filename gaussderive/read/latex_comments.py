"""Blanks out what LaTeX does not typeset as text or maths, leaving every other character in its place."""

import re

from gaussderive.read.collector import plain_spaces
from gaussderive.read.delimiters import Lookahead, closing_pattern

DIRECTIVE_MARK = "\x01"

_HIDDEN = re.compile(
    r"(?P<comment>%++(?:[ \t]*+gaussderive[ \t]*+:(?P<directive>.*)|.*))"
    r"|\\(?:[\\%]"
    r"|(?P<inline>(?:verb\*?|lstinline)(?P<mark>[^A-Za-z\s{\[]).{0,999}?(?P=mark)"
    r"|(?:url|lstinline|path|mintinline\{\w++\})\{[^{}\n]{0,999}+\})"
    r"|href\{[^{}\n]{0,999}+\}"
    r"|begin\{(?P<block>[Vv]erbatim\*?|lstlisting|minted|comment|alltt|filecontents\*?|pycode|sageblock)\}"
    r"|(?P<false>iffalse|if0)(?![A-Za-z]))"
)
_CONDITIONAL = re.compile(
    r"%.*|\\(?:(?P<open>if(?!f\b|thenelse)[A-Za-z@]*+)|(?P<close>fi\b)|(?P<other>else\b)|.)"
)
_ASSIGNED = re.compile(r"\\let\s*\\[A-Za-z@]+\s*=?\s*\Z")


def without_comments(original: str) -> tuple[str, dict[int, tuple[int, int]]]:
    """The blanked text, with a mark for each directive, and by each mark's index the span of its words."""
    text = plain_spaces(original)
    ahead = Lookahead(text)
    pieces: list[str] = []
    directives: dict[int, tuple[int, int]] = {}
    done = at = 0
    conditionals_close = True
    while found := _HIDDEN.search(text, at):
        start, at = found.span()
        mark = ""
        if found["comment"]:
            if found["directive"] is not None:
                directives[start], mark = found.span("directive"), DIRECTIVE_MARK
            # A line that holds only a comment is not a blank line, so it takes its line end with it.
            if not text[text.rfind("\n", 0, start) + 1 : start].strip():
                at = min(at + 1, len(text))
        elif found["block"]:
            closer = ahead.find(closing_pattern(f"\\end{{{found['block']}}}"), at)
            at = closer.end() if closer else at
        elif found["false"] and conditionals_close and not _ASSIGNED.search(text, max(0, start - 60), start):
            end = _end_of_branch(text, at)
            conditionals_close, at = end is not None, end or at
        elif not found["inline"]:
            continue
        pieces += [text[done:start], mark.ljust(at - start)]
        done = at
    return "".join([*pieces, text[done:]]), directives


def _end_of_branch(text: str, at: int) -> int | None:
    depth = 0
    for token in _CONDITIONAL.finditer(text, at):
        if depth == 0 and token.lastgroup in ("close", "other"):
            return token.end()
        depth += (token.lastgroup == "open") - (token.lastgroup == "close")
    return None
