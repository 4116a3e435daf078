"""Undoes, inside a formula, what its author typed only to get it past Markdown."""

import html
import re
from dataclasses import dataclass

from gaussderive.read.traced import Traced

_SUSPECT = re.compile(r"\\[\\_*|<>`~]|\\newline|[%<]|&#?\w+;")
_ESCAPE = re.compile(
    r"\\{4}|\\{3}(?=[\s&]|\Z)|\\\\[,;!]|\\newline(?![A-Za-z])|\\[^A-Za-z]"
    r"|%.*|<br ?/?>|&(?:amp|lt|gt|nbsp|quot|#\d{1,6}|#x[0-9A-Fa-f]{1,5});"
)
_PAIR = re.compile(r"\\\\")
_DOUBLED_BRACE = re.compile(r"(?<!\\)\\\\[{}]")
_DOUBLED_BAR = re.compile(r"(?<!\\)\\\\\|")
_SINGLE_COMMAND = re.compile(r"(?<!\\)(?:\\\\)*+\\[A-Za-z]")
_DOUBLED_COMMAND = re.compile(
    r"\\\\(?:math[a-z]{2}|frac|begin|left|top|sum|hat|text|times|sim|cdot|bold"
    r"|[Ss]igma|[Ll]ambda|alpha|beta|theta|mu\b)"
)


@dataclass(frozen=True, slots=True)
class MarkdownEscapes:
    quote_depth: int  # how many `>` marks open each of the formula's lines
    in_table: bool  # where a bar must be written `\|`

    def __call__(self, text: Traced) -> Traced:
        if self.quote_depth:
            marks = re.compile(rf"(?<=\n)(?:[ \t]*+>){{1,{self.quote_depth}}}")
            text = text.replaced(marks, lambda _: "")
        if not _SUSPECT.search(text.text):
            return text
        if _DOUBLED_COMMAND.search(text.text) and not _SINGLE_COMMAND.search(text.text):
            text = text.replaced(_PAIR, lambda _: "\\")
        # No row starts with a closing brace, so `\\}` shows that `\\{` is no row end either.
        if "\\\\}" in text.text and "\\\\{" in text.text:
            text = text.replaced(_DOUBLED_BRACE, lambda escape: escape[1:])
        bars = len(_DOUBLED_BAR.findall(text.text))
        if bars % 2 == 0 and bars == text.text.count("|"):
            text = text.replaced(_DOUBLED_BAR, lambda escape: escape[1:])
        return text.replaced(_ESCAPE, self._meaning)

    def _meaning(self, escape: str) -> str:
        if escape[0] == "&":
            return html.unescape(escape).replace("\xa0", " ")
        if escape[0] in "%<":
            return " "
        if escape.startswith("\\\\\\") or escape == "\\newline":
            return "\\\\"
        if len(escape) == 3 or escape[1] in "_*<" or (escape[1] == "|" and self.in_table):
            return escape[1:]
        return escape
