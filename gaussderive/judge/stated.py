"""The model that a document states, for deriving from. Its claims are no part of it."""

from collections.abc import Iterator

from gaussderive.algebra.claims import Fact
from gaussderive.algebra.terms import Op, ShapeError, Term
from gaussderive.errors import InputError
from gaussderive.gaussian.model import Model
from gaussderive.judge.judging import Judgement, judge
from gaussderive.meaning.fitting import Clash
from gaussderive.meaning.gather import Problem
from gaussderive.meaning.lens import Lens
from gaussderive.meaning.reading import Reading
from gaussderive.meaning.records import Definition
from gaussderive.meaning.resolve import resolved
from gaussderive.meaning.scope import Scope
from gaussderive.meaning.survey import survey
from gaussderive.read.document import Document
from gaussderive.results import Place, Verdict
from gaussderive.syntax.parser import parse_text
from gaussderive.syntax.tree import Node, Unreadable


class StatedModel:
    """The laws and definitions that hold at the end of a document's first model, as written."""

    def __init__(self, document: Document) -> None:
        for part in document.parts():
            self._survey = survey(part)
            judgements = judge(self._survey, strict=False)
            laws = self._survey.knowledge.laws.all()
            if variables := [law.variable for law in laws if law.variable.kind != "list"]:
                break
        else:
            raise InputError(f"{document.path}: no Gaussian law is stated")
        last = judgements[-1].link.statement.where
        self._scope = Scope(self._survey.knowledge, last._replace(position=last.position + 1))
        self._lens = Lens(customs=True, as_written=True)
        self.names = set(self._survey.uses) | self._survey.knowledge.dialect.size_letters
        roots = [variables[0].over("E", variables[0], variables[0].over("list")), *variables]
        self._reading = self._read(roots, judgements, document.path)
        for name in self._defined_names():
            try:
                self._reading = self._read([*roots, name], judgements, document.path)
                roots.append(name)
            except InputError:
                if self._is_model_equation(name, variables):
                    raise
        builder = self._reading.builder
        # What stands behind the bar of a stated law is a variable, even if it has no law of its own.
        self.conditions = {node.text for law in laws for node in law.given if node.kind == "name"}
        self.conditions |= {
            name
            for name in self._reading.problem.primitives
            if self._scope.describe(name).said & {"random", "noise"}
        }
        self.model: Model = self._reading.randomness.whole_model()
        self.facts: list[Fact] = self._reading.facts(customs=True)
        named = (builder.name(name) for name in self._reading.problem.definitions)
        self.definitions: list[Term] = [term for term in named if term.op is Op.NAMED]

    def _defined_names(self) -> Iterator[Node]:
        for name, uses in self._survey.uses.items():
            found = next(iter(self._scope.latest(self._survey.knowledge.definitions, name)), None)
            if found and not found[1] and isinstance(found[0], Definition):
                yield uses[0].node

    def _is_model_equation(self, name: Node, variables: list[Node]) -> bool:
        """Whether it adds a noise that nothing else uses, so that the model is incomplete without it."""
        definition = self._scope.latest(self._survey.knowledge.definitions, name.text)[0][0]
        return definition.written.bare.kind == "sum" and any(
            v.text in definition.written.names for v in variables if v.kind == "name"
        )

    def _read(self, roots: list[Node], judgements: list[Judgement], path: str) -> Reading:
        try:
            return Reading(Problem(roots, self._scope, self._lens), equated=False)
        except Clash as clash:
            given = (j for j in judgements if j.answer.verdict is Verdict.GIVEN and j.answer.clash)
            culprit = next(given, None)
            where = f"{path}:{culprit.link.place.line}:{culprit.link.place.column}" if culprit else path
            shown = f" in ${culprit.link.tex}$" if culprit else ""
            sizes = " against ".join(f"${shape}$" for _, shape in clash.parts if shape)
            raise InputError(f"{where}: the shapes do not fit{shown}: {sizes}") from None
        except Unreadable as problem:
            raise InputError(f"{path}: {problem}") from None

    def term(self, tex: str) -> Term:
        try:
            tree = resolved(parse_text(tex), self._survey.knowledge.dialect)
            return self._reading.term(tree)
        except KeyError:
            unknown = next((name for name in tree.names if name not in self._reading.problem.names), tex)
            raise InputError(f"the model has no variable ${unknown}$") from None
        except (Unreadable, ShapeError) as problem:
            raise InputError(f"cannot read ${tex}$: {problem}") from None

    def spelling(self, name: str) -> str:
        """A name as the author writes it, fonts included, with macros expanded."""
        return self._survey.spelling(name, 0)[1]

    def place_of(self, term: Term) -> Place | None:
        """Where a term's first symbol is first written."""
        for name in (
            part.data for part in (term, *sorted(term.symbols, key=repr)) if isinstance(part.data, str)
        ):
            for statement, node in self._survey.uses.get(name, [])[:1]:
                return statement.formula.place(node.start, node.end)
        return None


def read_model(document: Document) -> StatedModel:
    return StatedModel(document)
