"""Prose as the few kinds of word that bear on the maths. Each language is a file in `languages/`."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple


class Phrase(NamedTuple):
    """What a stretch of prose does, by the tables and keys of the language files."""

    grammar: str = ""
    descriptions: str = ""
    cues: str = ""
    layouts: str = ""
    notation: str = ""


OTHER_WORD, COMMA, STOP, BREAK = (Phrase(grammar) for grammar in ("word", "comma", "stop", "break"))
_PUNCTUATION = (
    r"(?P<break>\n\s*\n)|(?P<stop>(?<!\.[a-z])[.?!](?![\w,])|[。？！&|])|(?P<comma>[,;:，；：()（）])"
)


class _Entry(NamedTuple):
    pattern: re.Pattern[str]
    table: str
    key: str


@cache
def _patterns() -> tuple[list[tuple[str, str, str]], re.Pattern[str]]:
    found = []
    for file in sorted(Path(__file__).with_name("languages").glob("*.toml")):
        language = tomllib.loads(file.read_text("utf-8"))
        edge = "(?![a-z])" if language.pop("whole_words") else ""
        for table, keys in language.items():
            found += [(f"(?:{phrase}){edge}", table, key) for key in keys for phrase in keys[key]]
    return found, re.compile(rf"{_PUNCTUATION}|-?[a-z]+|[^\W\d_]")


@cache
def _starting_with(word: str) -> list[_Entry]:
    """The phrases that could start with this word, so that few are compiled and fewer tried."""
    entries = []
    for pattern, table, key in _patterns()[0]:
        head = re.match(r"\(\?:([^\W\d]*)([?*]?)", pattern)
        literal = head[1][: len(head[1]) - len(head[2])] if head else ""
        if word.startswith(literal) or literal.startswith(word):
            entries.append(_Entry(re.compile(pattern), table, key))
    return entries


def phrases(prose: str) -> Iterator[Phrase]:
    text = re.sub(r"[^\S\n]+|(?<!\n)\n(?!\s*\n)", " ", prose.lower())
    covered = 0
    for word in _patterns()[1].finditer(text):
        if word.start() < covered:
            continue
        if word.lastgroup:
            yield Phrase(word.lastgroup)
            continue
        start = word.start()
        if word[0][0] == "-" and start and text[start - 1].isalpha():
            start += 1
        matches = [
            (match.end(), entry)
            for entry in _starting_with(text[start : word.end()])
            if (match := entry.pattern.match(text, start))
        ]
        covered = max((end for end, _ in matches), default=0)
        meanings = {entry.table: entry.key for end, entry in matches if end == covered}
        yield Phrase(**meanings) if meanings else OTHER_WORD
