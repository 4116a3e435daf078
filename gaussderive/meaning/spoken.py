"""What prose says of random variables: their moments ("its covariance is S") and their independence."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gaussderive.meaning.outline import Outline
from gaussderive.meaning.phrases import Phrase
from gaussderive.meaning.statements import Side, Sign, Statement
from gaussderive.syntax.tree import Node

_VALUE = r"(?P<value>[NX])(?!p(?!k))"
_MOMENT = r"(?P<moment>[mv])k?"
_SUBJECT = r"(?P<subject>N)"
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        rf"(?<![wkv]){_MOMENT}o[ae]*k*{_SUBJECT}j{_VALUE}",  # the mean of x is m
        rf"(?<![oi|&]){_SUBJECT}p{_MOMENT}c?{_VALUE}",  # x's mean is m
        rf"(?<![oi|])(?<!N&){_VALUE}[jc]a*S?{_MOMENT}o[ae]*k*{_SUBJECT}(?![&|hq])",  # m is the mean of x
    )
]
# "x is normal with mean m and covariance S": the subject holds until other maths comes.
_BEARER = re.compile(r"(?<![oi|&])N(?:a*h|a*[jc][ae]*S?w?k|p(?=[mv]))")
_FURTHER = re.compile(rf"(?<=[hp&,k])[ae]*{_MOMENT}[jc]?(?:{_VALUE}|(?=w))")
_CONDITION = re.compile(r"[q|][kae]*N(?![jchaS&])")  # "given y, x has mean m"
_PARTNERS = re.compile(r"[o|][aewk]*(?P<names>N(?:,?&?a*N)*)")
_INDEPENDENCES = ("independent", "uncorrelated", "markov", "dependent")


class Independence(NamedTuple):
    """Of these variables from each other or, if none is named, of the model's noises."""

    kind: str
    names: frozenset[str]
    statement: Statement


def _moment(subject: Statement, code: str, value: Statement) -> Statement | None:
    variable, side = subject.sides[0].tree, value.sides[0]
    if variable is None or side.tree is None or value.continues:
        return None
    operator = "E" if code == "m" else "Cov"
    head = Node("operator", [variable.over("script")] * 2, side.start, side.end, operator.replace("C", "c"))
    tree = side.tree.over("product", head, variable.over("bracket", variable, text="["))
    spoken = rf"\operatorname{{{operator}}}[{subject.sides[0].tex}]"
    sides = [Side(value.formula, side.start, side.end, tree, spoken=spoken), side]
    where = value.where._replace(position=value.where.position + len(value.signs))
    return Statement(value.formula, where, sides, [Sign("=", side.place)], value.cues, spoken=True)


def _moments(codes: str) -> Iterator[tuple[int, str, int]]:
    """The subject, the moment and the value, by position. A value of -1 is given by reference."""
    taken = set()
    for pattern in _PATTERNS:
        for match in pattern.finditer(codes):
            taken.add(match.start("value"))
            yield match.start("subject"), match["moment"], match.start("value")
    for bearer in _BEARER.finditer(codes):
        reached = bearer.end()
        for match in _FURTHER.finditer(codes, bearer.start() + 1):
            if re.search(r"[NX!|]", codes[reached : match.start()]):
                break
            reached = match.end()
            if match.start("value") not in taken:
                yield bearer.start(), match["moment"], match.start("value")


def spoken_moments(outline: Outline, following: list[Statement]) -> Iterator[Statement]:
    conditions = [match.end() - 1 for match in _CONDITION.finditer(outline.codes)]
    for subject, code, at in _moments(outline.codes):
        if any(0 < subject - given < 8 and not outline.statement(given).signs for given in conditions):
            continue
        value = outline.statement(at) if at >= 0 else _displayed_matrix(following) if code == "v" else None
        if value and (moment := _moment(outline.statement(subject), code, value)):
            yield moment


def _displayed_matrix(following: list[Statement]) -> Statement | None:
    """What "the covariance in (1)" refers to: the named matrix that is displayed next."""
    for statement in following:
        tree = statement.sides[-1].tree
        if statement.name and tree and "grid" in tree.kinds and tree.kind != "product":
            return statement
    return None


def independences(outline: Outline, nearby: Statement) -> Iterator[Independence]:
    for at, word in enumerate(outline.items):
        if (
            isinstance(word, Phrase)
            and word.descriptions in _INDEPENDENCES
            and "!" not in outline.codes[max(at - 2, 0) : at]
        ):
            named = [name for name, features in outline.attachments() if at in features]
            named += [at - 1] if outline.codes[:at].endswith("N") else []
            if partners := _PARTNERS.match(outline.codes, at + 1):
                named += [k for k in range(*partners.span("names")) if outline.codes[k] == "N"]
            statements = [outline.statement(k) for k in named]
            found = frozenset(s.name for s in statements if s.name and word.descriptions != "markov")
            yield Independence(word.descriptions, found, statements[0] if statements else nearby)
    for item in (item for item in outline.sentence if isinstance(item, Statement)):
        if any(sign.text == r"\perp" for sign in item.signs) and all(side.name for side in item.sides):
            yield Independence("independent", frozenset(side.name or "" for side in item.sides), item)
