"""Which words of a sentence describe which of its symbols.

A sentence is reduced to one character for each item, and its grammar is regular expressions over those:

    N  a formula that starts with a name      X  other maths           S  a shape, or "n-dimensional"
    k  a description ("symmetric")            m  "mean"                v  "covariance"
    j  "is"         c  "are", "be"            h  "has", "with"         &  "and"          ,  a comma
    e  "a"          a  a word to pass over    w  any other word        q  a cue ("let")  !  "not"
    o  "of"         i  "in"                   p  a possessive          |  another preposition
"""

import re
from collections.abc import Iterator

from gaussderive.algebra.sizes import Size
from gaussderive.meaning.extents import Extent, shape_of, size_of
from gaussderive.meaning.phrases import Phrase
from gaussderive.meaning.statements import Sentence, Statement

MAX_ITEMS = 400  # of one sentence; the rest of a longer one is not read as prose
_GRAMMAR = {
    "is": "j",
    "are": "c",
    "has": "h",
    "and": "&",
    "comma": ",",
    "one": "e",
    "filler": "a",
    "not": "!",
}
_GRAMMAR |= {"of": "o", "in": "i", "possessive": "p", "apart": "|"}
_DESCRIPTIONS = {"mean": "m", "covariance": "v", "other": "w"}
_FEATURES = "kmvS"
# "the known n × p design matrix X", "the covariance is S"
_ATTRIBUTIVE = re.compile(r"(?P<features>[kmvS](?:[ap]*w?[kmvS])*)(?:a*w?|[jc])(?P<name>N)")
_FURTHER_NAMES = re.compile(r"(?:,a*N)*,?&a*N(?!j)")
_VERB = re.compile(r"N(?:,?a*w?a*(?P<verb>[jch])|(?=a*k+(?:[,&q]|$))|(?=oa+S)|,(?=S,))")
_EARLIER_SUBJECT = re.compile(r"N(?P<joint>,?&|,)[aewkmvS]*$")
_PREDICATE = re.compile(
    r"(?:[aekmvS]|w{1,2}(?!w)|p(?=[kvS])|[io]a*(?=S)|(?:,?&|,|h)[jch]?[ae]*(?=[kS][kSaw]*+(?![jcN])))*"
)


class Outline:
    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self.items: Sentence = []
        self.extents: dict[int, Extent] = {}
        codes: list[str] = []
        for item in sentence[:MAX_ITEMS]:
            last = len(codes) - 1
            if (
                isinstance(item, Phrase)
                and item.grammar in ("dimensional", "by")
                and (size := self._size(last))
            ):
                codes[last], self.extents[last] = "S" if item.grammar == "dimensional" else "b", (size, None)
                continue
            self.items.append(item)
            codes.append(self._code(item))
            if codes[-2:-1] == ["b"] and (size := self._size(last + 1)):
                self.items.pop()
                codes[-2:], self.extents[last] = ["S"], (self.extents[last][0], size)
        self.codes = "".join(codes)

    def _size(self, at: int) -> Size | None:
        item = self.items[at] if at >= 0 else None
        tree = item.sides[0].tree if isinstance(item, Statement) and not item.signs else None
        return size_of(tree) if tree else None

    def _code(self, item: Phrase | Statement) -> str:
        if isinstance(item, Phrase):
            if item.descriptions:
                return _DESCRIPTIONS.get(item.descriptions, "k")
            return _GRAMMAR.get(item.grammar, "q" if item.cues else "w")
        tree = item.sides[0].tree
        if tree and not item.signs and (extent := shape_of(tree)):
            self.extents[len(self.items) - 1] = extent
            return "S"
        return "N" if item.name else "X"

    def statement(self, at: int) -> Statement:
        item = self.items[at]
        assert isinstance(item, Statement)
        return item

    def _features(self, start: int, end: int) -> list[int]:
        return [at for at in range(start, end) if self.codes[at] in _FEATURES]

    def _is_one_formula(self, first: int, second: int) -> bool:
        return self.statement(first).formula is self.statement(second).formula

    def attachments(self) -> Iterator[tuple[int, list[int]]]:
        """Each name, with the features that are said of it, all by position."""
        if "N" not in self.codes:
            return
        taken: set[int] = set()
        for match in _ATTRIBUTIVE.finditer(self.codes):
            features, name = self._features(*match.span("features")), match.start("name")
            before = self.codes[max(match.start() - 2, 0) : match.start()]
            is_predicate = self.codes[name - 1] in "jc" and bool(re.search(r"[jc]e?$", before))
            if "!" not in before and not is_predicate:
                taken.update(features)
                yield from ((at, features) for at in self._listed(name, is_single=before.endswith("e")))
        for match in _VERB.finditer(self.codes):
            yield from (
                (at, self._predicate(match, taken)) for at in self.subjects(match.start(), match["verb"])
            )

    def _listed(self, first: int, is_single: bool) -> list[int]:
        found = [first]
        while self.codes[found[-1] + 1 : found[-1] + 3] == ",N" and self._is_one_formula(
            first, found[-1] + 2
        ):
            found.append(found[-1] + 2)
        further = None if is_single else _FURTHER_NAMES.match(self.codes, found[-1] + 1)
        return found + [at for at in range(*further.span()) if self.codes[at] == "N"] if further else found

    def subjects(self, last: int, verb: str | None) -> list[int]:
        found, has_and = [last], False
        while earlier := _EARLIER_SUBJECT.search(self.codes, max(found[-1] - 12, 0), found[-1]):
            has_and |= "&" in earlier["joint"]
            is_joined = has_and and verb != "j" and not self._is_object(earlier.start())
            if not (is_joined or self._is_one_formula(earlier.start(), found[-1])):
                break
            found.append(earlier.start())
        return [] if self._is_object(found[-1]) and verb != "h" else found

    def _is_object(self, at: int) -> bool:
        return bool(re.search(r"[oi|jch][aekmvS]*w?[kmvS]*$", self.codes[max(at - 6, 0) : at]))

    def _predicate(self, verb: re.Match[str], taken: set[int]) -> list[int]:
        match = _PREDICATE.match(self.codes, verb.end())
        assert match
        features = self._features(*match.span())
        if self.codes[match.end() : match.end() + 1] == "!":
            features = features[:-1]  # "symmetric or not"
        # In "x has covariance S", x is not a covariance.
        stop = next(
            (at for at in features if at in taken or (verb["verb"] == "h" and self.codes[at] in "mv")),
            match.end(),
        )
        # In "U is n × n with columns that span R^n", the second shape is not U's.
        shapes = [at for at in features if self.codes[at] == "S"]
        return [at for at in features if at < min([stop, *shapes[1:]])]
