"""A document as sentences, and its formulas as statements that know what the prose round them says."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gaussderive.meaning.phrases import BREAK, COMMA, STOP, Phrase, phrases
from gaussderive.read.document import Directive, Document, Formula, Heading, Prose
from gaussderive.results import Place
from gaussderive.syntax.chains import Chain, split_chains
from gaussderive.syntax.parser import parse
from gaussderive.syntax.tokens import Token, balanced
from gaussderive.syntax.tree import Node, Unreadable

MAX_FORMULA_LENGTH = 200_000
MAX_LISTED = 100
_ARROW = Phrase(cues="arrow")


@dataclass(eq=False)
class Side:
    """What stands on one side of a sign. It has a tree or a problem."""

    formula: Formula
    start: int
    end: int
    tree: Node | None = None
    problem: Unreadable | None = None
    spoken: str = ""  # its LaTeX, if it was said in words
    readings: dict[bool, Node] = field(default_factory=dict)  # by whether operators reach far

    @property
    def tex(self) -> str:
        return self.formula.text[self.start : self.end]

    @property
    def place(self) -> Place:
        return self.formula.place(self.start, self.end)

    @property
    def typed(self) -> str:
        place = self.place
        return self.formula.source.text[place.start : place.end]

    @property
    def name(self) -> str | None:
        return self.tree.text if self.tree and self.tree.kind == "name" else None


class Sign(NamedTuple):
    text: str
    place: Place


class Where(NamedTuple):
    """When in a document something is said."""

    position: int
    paragraph: int
    section: int


@dataclass(eq=False)
class Statement:
    """A chain of relations, or a lone expression."""

    formula: Formula
    where: Where
    sides: list[Side]
    signs: list[Sign]
    cues: set[str] = field(default_factory=set)
    directive: str = ""
    continues: bool = False  # its first side ends an earlier statement
    listed: list[Side] = field(default_factory=list)  # the x and y of "x, y, z ∈ R^n"
    spoken: bool = False  # said in words: "its covariance is S"

    @property
    def name(self) -> str | None:
        return None if self.continues else self.sides[0].name


Sentence = list[Phrase | Statement]


def sides_of(formula: Formula, chain: Chain) -> Iterator[Side]:
    for at, tokens in enumerate(chain.sides):
        extent: Sequence[Token] = tokens or chain.signs[max(at - 1, 0) :][:1]
        span = min(token.start for token in extent), max(token.end for token in extent)
        side = Side(formula, *balanced(formula.text, *span))
        try:
            side.tree = parse(tokens)
        except Unreadable as problem:
            side.problem = problem
        yield side


class _Reader:
    def __init__(self) -> None:
        self.sentences: list[Sentence] = [[]]
        self.where = Where(0, 0, 0)
        self.cues: set[str] = set()
        self.directive = ""
        self.last: Statement | None = None  # the latest chain, or displayed expression
        self.at_break = self.after_display = False

    def hear(self, phrase: Phrase) -> None:
        if phrase == BREAK:
            self.at_break = not self.after_display  # a display stands in the middle of its sentence
            return
        if self.at_break:
            self.end_sentence(new_paragraph=True)
        if self.after_display and phrase.grammar not in ("and", "comma"):
            self.cues, self.after_display = (
                set(),
                False,
            )  # a display often ends its sentence with no full stop
        if phrase == STOP:
            self.end_sentence()
            return
        self.sentences[-1].append(phrase)
        if phrase.cues in ("hence", "arrow"):
            self.cues = self.cues & {"denied", "approximate", "stationary"} | {"hence", phrase.cues}
        elif phrase.cues:
            self.cues = self.cues - {"hence", "arrow"} | {phrase.cues}
        if phrase.cues == "denied" and self.last and self.last.where.paragraph == self.where.paragraph:
            self.last.cues.add("denied")

    def end_sentence(self, new_paragraph: bool = False) -> None:
        if self.sentences[-1]:
            self.sentences.append([])
        self.cues, self.at_break = set(), False
        self.where = self.where._replace(paragraph=self.where.paragraph + new_paragraph)

    def begin_section(self) -> None:
        self.end_sentence(new_paragraph=True)
        self.where = self.where._replace(section=self.where.section + 1)
        self.last = None

    def read(self, formula: Formula) -> None:
        if self.at_break and not formula.display:
            self.end_sentence(new_paragraph=True)
        self.at_break = False
        directive, self.directive = self.directive, ""
        if directive == "ignore" or not formula.text.strip():
            return
        try:
            if formula.problem or len(formula.text) > MAX_FORMULA_LENGTH:
                raise Unreadable(formula.problem or f"the formula has over {MAX_FORMULA_LENGTH} characters")
            chains = split_chains(formula.text)
        except Unreadable as problem:
            at = max(formula.text.find("="), 0)
            spans = (
                (max(at - 40, 0), max(at, 1)),
                (min(at + 1, len(formula.text) - 1), min(at + 40, len(formula.text))),
            )
            self.state(
                formula,
                [Side(formula, *span, problem=problem) for span in spans],
                [Sign("=", formula.place(at, at + 1))],
                directive,
            )
            return
        for chain in chains:
            self.read_chain(formula, chain, directive)
        self.after_display = formula.display

    def read_chain(self, formula: Formula, chain: Chain, directive: str) -> None:
        for words in chain.words:
            if isinstance(words, Chain):
                last = self.last
                self.read_chain(formula, words, directive)
                self.last = last  # a remark does not interrupt a chain
            else:
                for phrase in [_ARROW] if words == r"\implies" else phrases(words):
                    self.hear(phrase)
        if chain.signs or chain.sides[0]:
            signs = [Sign(sign.text, formula.place(sign.start, sign.end)) for sign in chain.signs]
            self.state(formula, list(sides_of(formula, chain)), signs, directive, not chain.sides[0])

    def state(
        self, formula: Formula, sides: list[Side], signs: list[Sign], directive: str, continues: bool = False
    ) -> None:
        statement = Statement(formula, self.where, sides, signs, set(self.cues), directive)
        # Each sign has a position of its own, and so has what the prose says of the statement.
        self.where = self.where._replace(position=self.where.position + len(signs) + 1)
        if continues and self.last:
            statement.continues, sides[0] = True, self.last.sides[-1]
        earlier = self.sentences[-1][-2:]
        if (
            earlier[1:] == [COMMA]
            and isinstance(before := earlier[0], Statement)
            and before.formula is formula
        ):
            statement.listed = (
                [*before.listed[-MAX_LISTED:], before.sides[0]] if before.name and not before.signs else []
            )
        self.sentences[-1].append(statement)
        self.cues -= {"stationary"} if signs else set()  # the equations after the first follow from it
        is_remark = self.last is not None and self.last.formula is formula and not signs
        is_aside = self.last is not None and self.last.formula.display and not formula.display
        if (signs or formula.display) and not is_remark and not (is_aside and not signs):
            self.last = statement


def sentences_of(document: Document) -> list[Sentence]:
    reader = _Reader()
    for item in document.items:
        match item:
            case Prose(text):
                if (
                    reader.after_display
                    and text.lstrip()[:1].isupper()
                    and next(phrases(text.lstrip())).cues != "where"
                ):
                    reader.end_sentence(new_paragraph=True)
                for phrase in phrases(text):
                    reader.hear(phrase)
            case Heading():
                reader.begin_section()
            case Directive(word):
                reader.directive = word
            case Formula():
                reader.read(item)
    return reader.sentences
