"""TeX's commands and their arguments."""

import re

from gaussderive.read.traced import Traced

COMMAND = r"\\(?:(?:begin|end)[ \t]*\{[^{}\\\n]{1,60}\}|[A-Za-z]+|[^A-Za-z])"
"""A command. `\\begin{name}` and `\\end{name}` each count as one, so an environment is a pair of macros."""

_TOKEN = re.compile(r"\s*+(\\[A-Za-z@]+|\\.|[^}])", re.DOTALL)
_OPTION = re.compile(r"[ \t]*+\n?[ \t]*+\[((?:[^\[\]{}]|\{(?:[^{}]|\{[^{}]{0,200}+\}){0,200}+\}){0,500}+)\]")


def command_name(command: str) -> str:
    return command.replace(" ", "").replace("\t", "") if command[-1] == "}" else command


def argument(text: Traced, at: int) -> tuple[Traced, int] | None:
    """The next token, or the inside of the next group, and the index after it."""
    token = _TOKEN.match(text.text, at)
    if token is None:
        return None
    if token[1] != "{":
        return text.cut(*token.span(1)), token.end()
    closer = text.closer(token.start(1))
    return None if closer is None else (text.cut(token.end(), closer), closer + 1)


def option(text: Traced, at: int) -> tuple[Traced | None, int]:
    """The inside of the square brackets that come next, if any do, and the index after them."""
    found = _OPTION.match(text.text, at)
    return (text.cut(*found.span(1)), found.end()) if found else (None, at)


def after_star(text: Traced, at: int) -> int:
    return at + text.text.startswith("*", at)


def arguments(text: Traced, at: int, count: int) -> tuple[list[Traced], int]:
    """Up to `count` arguments, passing over a star and any options, and the index after them."""
    found: list[Traced] = []
    at = after_star(text, at)
    while len(found) < count:
        skipped, at = option(text, at)
        if skipped is None:
            if (taken := argument(text, at)) is None:
                break
            found.append(taken[0])
            at = taken[1]
    return found, at
