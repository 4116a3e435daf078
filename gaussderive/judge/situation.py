"""A sign in its context, with the answer to its question, which is asked only if it is needed."""

from collections.abc import Callable

from gaussderive.judge.answer import Answer
from gaussderive.judge.ledger import Link
from gaussderive.judge.question import Question
from gaussderive.meaning.gather import Problem
from gaussderive.meaning.lens import Lens
from gaussderive.meaning.records import Definition, Entry
from gaussderive.meaning.survey import Survey
from gaussderive.results import Verdict
from gaussderive.syntax.tree import Node

STIPULATING = frozenset({"define", "assume", "suppose", "where"})


def as_given(message: str, suspicion: Answer | None = None) -> Answer:
    """A step that is taken as given, though it may yet turn out to be a slip."""
    if suspicion and not suspicion.proof:
        return Answer(Verdict.GIVEN, message, attempts=suspicion.attempts, is_suspect=True)
    return Answer(Verdict.GIVEN, message)


class Situation:
    def __init__(
        self, link: Link, question: Question, survey: Survey, ask: Callable[[Question], Answer]
    ) -> None:
        self.link, self.question, self.survey, self._ask = link, question, survey, ask
        self.scope, self.knowledge = question.scope, survey.knowledge
        self.is_marked = link.sign in (":=", "=:")
        self.is_stipulated = self.is_marked or bool(link.cues & STIPULATING)
        self._answer: Answer | None = None

    @property
    def answer(self) -> Answer:
        self._answer = self._answer or self._ask(self.question)
        return self._answer

    def definition_of(self, name: str) -> Definition | None:
        for definition, change in self.scope.latest(self.knowledge.definitions, name):
            if all(letter == index.letter for letter, index in change.items()):
                return definition
        return None

    def is_fresh(self, name: str) -> bool:
        """Whether no earlier equation of this section has it."""
        where = self.scope.where
        earlier = (use.statement for use in self.survey.uses_before(name, self.link.statement.where.position))
        signs = (statement.signs[:1] for statement in earlier if statement.where.section == where.section)
        return all(sign.text == r"\in" for first in signs for sign in first) and not self.definition_of(name)

    def is_far(self, entry: Entry) -> bool:
        return not self.scope.is_near(entry.statement)

    def beneath(self, side: Node) -> Problem:
        return Problem([side], self.scope, Lens())
