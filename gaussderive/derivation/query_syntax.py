"""Queries such as `p(x | y)`, split into their kind and the LaTeX of their parts."""

import re
from enum import Enum, auto
from typing import NamedTuple

from gaussderive.errors import InputError


class Kind(Enum):
    DENSITY = auto()
    LOG_DENSITY = auto()
    MEAN = auto()
    COVARIANCE = auto()
    ENTROPY = auto()
    DIVERGENCE = auto()


class Written(NamedTuple):
    targets: list[str]
    given: list[str]


_HEADS = {
    "p": Kind.DENSITY,
    "q": Kind.DENSITY,
    "lnp": Kind.LOG_DENSITY,
    "logp": Kind.LOG_DENSITY,
    "e": Kind.MEAN,
    "cov": Kind.COVARIANCE,
    "var": Kind.COVARIANCE,
    "h": Kind.ENTROPY,
    "kl": Kind.DIVERGENCE,
    "d_kl": Kind.DIVERGENCE,
}
_MOST_TARGETS = {Kind.MEAN: 1, Kind.COVARIANCE: 2}
_CALL = re.compile(r"([^(\[]*)[(\[](.*)[)\]]", re.DOTALL)
_SIZING = re.compile(r"\\(?:left|right|middle|[bB]igg?[lrm]?)(?![a-zA-Z])|\\[,;!]|\$")
_FONT = re.compile(r"\\(?:math[a-z]+|operatorname|text)|[\\{}\s]")
_BAR = r"\\(?:mid|vert)(?![a-zA-Z])|[|∣｜]"
_DOUBLE_BAR = r"\|\||\\\||\\(?:Vert|parallel)(?![a-zA-Z])|[‖∥]"
_EXAMPLES = "p(x|y), p(x,y), ln p(y), E[x], Cov[x,y], H[x], KL[p(x|y) || p(x)] or p(x_k|y_{1:k})"


def parse_query(text: str) -> tuple[Kind, list[Written]]:
    call = _CALL.fullmatch(_SIZING.sub(" ", text).strip())
    kind = _HEADS.get(_FONT.sub("", call[1]).lower()) if call else None
    if not call or not kind:
        raise _unreadable(text)
    if kind is not Kind.DIVERGENCE:
        return kind, [_event(call[2], kind, text)]
    sides = _split(call[2], _DOUBLE_BAR)
    if len(sides) != 2:
        raise _unreadable(text)
    laws = [(law[1] if (law := re.fullmatch(r"[pq]\s*\((.*)\)", side)) else side) for side in sides]
    return kind, [_event(law, kind, text) for law in laws]


def _event(inside: str, kind: Kind, text: str) -> Written:
    targets, *rest = (_split(side, ",") for side in _split(inside, _BAR))
    given = rest[0] if rest else []
    if rest[1:] or not all([*targets, *given]) or len(targets) > _MOST_TARGETS.get(kind, len(targets)):
        raise _unreadable(text)
    return Written(targets, given)


def _split(text: str, separator: str) -> list[str]:
    """At the separators that are outside all brackets."""
    parts, depth, start = [], 0, 0
    for found in re.finditer(rf"(?P<cut>{separator})|(?P<open>[(\[{{])|[)\]}}]", text):
        if not found["cut"]:
            depth += 1 if found["open"] else -1
        elif not depth:
            parts.append(text[start : found.start()].strip())
            start = found.end()
    return [*parts, text[start:].strip()]


def _unreadable(text: str) -> InputError:
    return InputError(f"cannot read the query {text!r}; write it like {_EXAMPLES}")
