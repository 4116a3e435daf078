"""Where a formula's statements, relation signs and sides begin and end."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from gaussderive.syntax import vocabulary as tex
from gaussderive.syntax.tokens import Token, tokenize

ROW_END = "\\\\"
_GAPS = ("&", r"\quad")
_PUNCTUATION = (",", ";", ".", ":")
_CLOSERS = frozenset(tex.BRACKETS.values())
_REMARKS = (r"\forall", r"\because", r"\square", r"\blacksquare", r"\qed", r"\Box", r"\checkmark")


@dataclass(slots=True)
class Chain:
    """Sides with a relation sign between each two. An empty first side continues the chain before."""

    sides: list[list[Token]] = field(default_factory=lambda: [[]])
    signs: list[Token] = field(default_factory=list)
    # The text, with any maths in it, and the arrows that stand between this and the chain before.
    words: list["str | Chain"] = field(default_factory=list)

    @property
    def is_waiting(self) -> bool:
        """Whether it cannot end here."""
        return not self.sides[-1] or self.sides[-1][-1].text in tex.BINARY


def split_chains(text: str) -> list[Chain]:
    return _chains(list(_flattened(tokenize(text))))


def _words(prose: Token) -> Iterator[str | Chain]:
    for piece in prose.children or [prose]:
        yield from _chains(piece.children) if piece.kind == "maths" else [f" {piece.text} "]


def _chains(tokens: Sequence[Token]) -> list[Chain]:
    enclosed = _enclosed(tokens)
    chains = [Chain()]

    def begin(*words: str | Chain) -> None:
        if chains[-1].signs or chains[-1].sides[0]:
            chains.append(Chain())
        chains[-1].words += words

    for at, token in enumerate(tokens):
        chain = chains[-1]
        if token.text in (ROW_END, *_GAPS) and token.kind == "mark":
            if not enclosed[at] and not chain.is_waiting and _starts_anew(tokens, enclosed, at, chain):
                begin()
        elif enclosed[at]:
            chain.sides[-1].append(token)
        elif token.kind == "prose" and not (chain.signs and chain.is_waiting):
            begin(*_words(token))
        elif token.kind == "prose" and not chain.sides[-1] and token.text.strip().startswith("("):
            continue  # a reason, given between the sign and the side
        elif token.text in (r"\implies", *_PUNCTUATION, *_REMARKS):
            begin(token.text)
        elif token.text in tex.RELATIONS:
            if chain.sides[-1] or not chain.signs:  # a sign may end one row and start the next
                chain.sides.append([])
                chain.signs.append(token)
            else:
                chain.signs[-1] = token
        elif token.text == "+" and len(chains) > 1 and not chain.signs and not chain.sides[0]:
            chains.pop()  # a reason or a comma interrupted the sum
            chains[-1].sides[-1].append(token)
        else:
            chain.sides[-1].append(token)
    return [chain for chain in chains if chain.signs or chain.sides[0] or chain.words]


def _holds_statements(token: Token) -> bool:
    if token.kind != "environment":
        return False
    inner = any(child.text in tex.RELATIONS or _holds_statements(child) for child in token.children)
    return inner or token.text not in (*tex.MATRICES, "cases")


def _flattened(tokens: Sequence[Token]) -> Iterator[Token]:
    """Alignments laid out in line, without the braces that gather a system of equations."""
    kept = list(tokens)
    for at, token in enumerate(tokens):
        before = tokens[at - 1].text if at else ""
        if not _holds_statements(token):
            continue
        is_system = any(child.text in tex.RELATIONS or _holds_statements(child) for child in token.children)
        is_value = before in tex.RELATIONS or (
            at > 1 and before == r"\{" and tokens[at - 2].text in tex.RELATIONS
        )
        if (is_value and is_system and (token.text == "cases" or before == r"\{")) or (
            before in tex.BRACKETS and not is_system
        ):
            continue  # a function given by cases, or a matrix typed as an alignment
        kept[at] = replace(token, kind="alignment")
        for side, brace in ((at - 1, r"\{"), (at + 1, r"\}")):
            if is_system and 0 <= side < len(tokens) and tokens[side].text == brace:
                kept[side] = replace(tokens[side], text=ROW_END)
    for token in kept:
        if token.kind == "alignment":
            yield from _flattened(token.children)
            yield Token("mark", ROW_END, token.end - 1, token.end)
        else:
            yield token


def _enclosed(tokens: Sequence[Token]) -> list[bool]:
    """Whether each token is within brackets. One left open does not swallow the rows after it."""
    changes = [0] * (len(tokens) + 1)
    opened: list[int] = []
    for at, token in enumerate(tokens):
        if token.text in tex.BRACKETS:
            opened.append(at)
        elif token.text in _CLOSERS and opened:
            changes[opened.pop()] += 1
            changes[at + 1] -= 1
        elif token.text in tex.CLAIMS and at and tokens[at - 1].text in ("&", ROW_END):
            opened.clear()
    depth = 0
    return [(depth := depth + change) > 0 for change in changes[:-1]]


def _row(tokens: Sequence[Token], start: int) -> range:
    """The positions from the first visible token at or after `start` to the end of its row."""
    while start < len(tokens) and tokens[start].text in (ROW_END, *_GAPS):
        start += 1
    end = next((at for at in range(start, len(tokens)) if tokens[at].text == ROW_END), len(tokens))
    return range(start, end)


def _starts_anew(tokens: Sequence[Token], enclosed: Sequence[bool], at: int, chain: Chain) -> bool:
    """Whether what follows a gap or a row's end is another statement, not more of this side."""
    row = _row(tokens, at + 1)
    if not row or tokens[row[0]].text in tex.RELATIONS:
        return False
    between = [token.text for token in tokens[at : row[0]]]
    texts = [tokens[position].text for position in row]
    has_sign = any(tokens[position].text in tex.RELATIONS and not enclosed[position] for position in row)
    is_aligned = any("&" in pair and set(pair) & tex.RELATIONS for pair in pairwise(texts))
    if texts[0] in tex.BINARY:
        is_indented = any(gap in between for gap in _GAPS)
        return texts[0] == "-" and ROW_END in between and has_sign and (is_aligned or not is_indented)
    if ROW_END not in between:
        is_label = len(texts) == 3 and texts[0] == "(" and tokens[row[1]].kind == "number"
        is_remark = any(tokens[p].kind in ("prose", "word") or tokens[p].text in tex.RELATIONS for p in row)
        return (bool(chain.signs) or between != ["&"]) and (is_label or is_remark)
    following = _row(tokens, row.stop)
    heads_a_chain = bool(following) and tokens[following[0]].text in tex.RELATIONS
    if has_sign:
        return bool(chain.signs) or is_aligned or "&" not in between
    return "&" not in between and (heads_a_chain or not chain.signs)
