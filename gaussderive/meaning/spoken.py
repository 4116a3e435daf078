"""What prose says of random variables: their moments ("its covariance is S") and their independence."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gaussderive.meaning.declarations import outline
from gaussderive.meaning.phrases import Phrase
from gaussderive.meaning.statements import Sentence, Side, Sign, Statement
from gaussderive.syntax.tree import Node

_VALUE = r"(?P<value>[NX])(?![dbp])"
_MOMENT = r"(?P<moment>[mv])k?"
_SUBJECT = r"(?P<subject>N)"
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        rf"(?<![wkv]){_MOMENT}oa*k*{_SUBJECT}c{_VALUE}",  # the mean of x is m
        rf"(?<![oi|&]){_SUBJECT}p{_MOMENT}c?{_VALUE}",  # x's mean is m
        rf"(?<![oi|&,]){_VALUE}ca*(?:Sa*)?{_MOMENT}oa*k*{_SUBJECT}(?![&|h])",  # m is the mean of x
    )
]
# "x is normal with mean m and covariance S": the subject holds until another name comes.
_BEARER = re.compile(r"(?<![oi|&])N(?:a*h|a*ca*(?:[NX]d|S)?w?k|p(?=[mv]))")
_FURTHER = re.compile(rf"(?<=[hp&,k])a*{_MOMENT}c?(?:{_VALUE}|(?=w))")


class Independence(NamedTuple):
    """These variables are independent of each other or, if there are none, all the model's noises are."""

    names: frozenset[str]
    statement: Statement


def _statement(sentence: Sentence, at: int) -> Statement:
    item = sentence[at]
    assert isinstance(item, Statement)
    return item


def _moment(subject: Statement, code: str, value: Statement) -> Statement | None:
    variable, side = subject.sides[0].tree, value.sides[0]
    if variable is None or side.tree is None or value.continues:
        return None
    operator = Node(
        "operator", [variable.over("script")] * 2, side.start, side.end, "E" if code == "m" else "cov"
    )
    tree = side.tree.over("product", operator, variable.over("bracket", variable, text="["))
    spoken = (r"\operatorname{E}" if code == "m" else r"\operatorname{Cov}") + f"[{subject.sides[0].tex}]"
    words = Side(value.formula, side.start, side.end, tree, spoken=spoken)
    signs = [Sign("=", side.place)]
    return Statement(value.formula, value.where, [words, side], signs, value.cues, spoken=True)


def _moments(sentence: Sentence, codes: str) -> Iterator[tuple[int, str, int]]:
    """The subject, the moment and the value, by position. A value of -1 is given by reference."""
    taken = set()
    for pattern in _PATTERNS:
        for match in pattern.finditer(codes):
            taken.add(match.start("value"))
            yield match.start("subject"), match["moment"], match.start("value")
    for bearer in _BEARER.finditer(codes):
        reached = bearer.end()
        for match in _FURTHER.finditer(codes, bearer.start() + 1):
            if re.search(r"N(?!d)|X(?!d)|[!|]", codes[reached : match.start()]):
                break
            reached = match.end()
            if match.start("value") not in taken:
                yield bearer.start(), match["moment"], match.start("value")


def spoken_moments(sentence: Sentence, following: list[Statement]) -> Iterator[Statement]:
    codes = outline(sentence)
    if "|N" in codes and _mentions_condition(sentence):
        return
    for subject, code, at in _moments(sentence, codes):
        value = _statement(sentence, at) if at >= 0 else _displayed_matrix(following) if code == "v" else None
        if value and (moment := _moment(_statement(sentence, subject), code, value)):
            yield moment


def _mentions_condition(sentence: Sentence) -> bool:
    """Whether it may speak of conditional moments, as in "given y, x has mean m"."""
    return any(
        isinstance(word, Phrase) and word.cues == "assume" and isinstance(item, Statement) and not item.signs
        and isinstance(after, Phrase) and after.grammar not in ("is", "has", "dimensional", "filler", "and")
        for word, item, after in zip(sentence, sentence[1:], sentence[2:], strict=False)
    )  # fmt: skip


def _displayed_matrix(following: list[Statement]) -> Statement | None:
    """What "the covariance in (1)" refers to: the named matrix that is displayed next."""
    for statement in following:
        if "grid" in (statement.sides[-1].tree or Node("", [], 0, 0)).kinds and statement.name:
            return statement
    return None


def independences(sentence: Sentence, nearby: Statement) -> Iterator[Independence]:
    words = [item for item in sentence if isinstance(item, Phrase)]
    said = [at for at, word in enumerate(words) if word.descriptions == "independent"]
    statements = [item for item in sentence if isinstance(item, Statement)]
    if said and not any(word.grammar == "not" for word in words[max(said[0] - 2, 0) : said[0]]):
        named = frozenset(statement.name for statement in statements if statement.name)
        yield Independence(named, statements[0] if statements else nearby)
    for statement in statements:
        if any(sign.text == r"\perp" for sign in statement.signs):
            yield Independence(frozenset(side.name for side in statement.sides if side.name), statement)
