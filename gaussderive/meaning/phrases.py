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
_ITEM = re.compile(rf"{_PUNCTUATION}|-?[a-z]+|[^\W\d_]")


class _Entry(NamedTuple):
    opening: str  # the letters that every match starts with
    pattern: str
    table: str
    key: str


def _opening(phrase: str) -> str:
    letters, optional = re.findall(r"^([^\W\d]*)([?*]?)", phrase)[0]
    return str(letters[: len(letters) - len(optional)])


@cache
def _entries() -> list[_Entry]:
    found = []
    for file in sorted(Path(__file__).with_name("languages").glob("*.toml")):
        language = tomllib.loads(file.read_text("utf-8"))
        edge = "(?![a-z])" if language.pop("whole_words") else ""
        for table, keys in language.items():
            found += [_Entry(_opening(p), f"(?:{p}){edge}", table, key) for key in keys for p in keys[key]]
    return found


@cache
def _with_initial(letter: str) -> list[_Entry]:
    return [entry for entry in _entries() if entry.opening[:1] in ("", letter)]


@cache
def _starting_with(word: str) -> list[tuple[re.Pattern[str], _Entry]]:
    """The phrases that could start with this word, so that few are compiled and fewer tried."""
    fitting = (e for e in _with_initial(word[0]) if word.startswith(e.opening) or e.opening.startswith(word))
    return [(re.compile(entry.pattern), entry) for entry in fitting]


def phrases(prose: str) -> Iterator[Phrase]:
    text = re.sub(r"[^\S\n]+|(?<!\n)\n(?!\s*\n)", " ", prose.lower())
    covered = 0
    for word in _ITEM.finditer(text):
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
            for pattern, entry in _starting_with(text[start : word.end()])
            if (match := pattern.match(text, start))
        ]
        covered = max((end for end, _ in matches), default=0)
        meanings = {entry.table: entry.key for end, entry in matches if end == covered}
        yield Phrase(**meanings) if meanings else OTHER_WORD
