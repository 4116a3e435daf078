"""What came of a question."""

from dataclasses import dataclass, field

from gaussderive.algebra.claims import Outcome
from gaussderive.judge.attempts import Attempt
from gaussderive.meaning.fitting import Clash
from gaussderive.results import Place, Verdict


@dataclass(eq=False)
class Answer:
    verdict: Verdict
    message: str = ""
    proof: Attempt | None = None  # the reading in which it holds, if any
    caused_by: Place | None = None
    attempts: list[Attempt] = field(default_factory=list)  # those in which it fails, the plainest first
    is_suspect: bool = False  # it is taken as given, but may have been meant as a claim

    @property
    def holds(self) -> bool:
        return self.verdict in (Verdict.PROVED, Verdict.TESTED)

    @property
    def refutations(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.outcome is Outcome.REFUTED]

    @property
    def clash(self) -> Clash | None:
        failure = self.attempts[0].failure if self.attempts else None
        return failure if isinstance(failure, Clash) else None

    @property
    def is_false(self) -> bool:
        """Whether it fails as written, with no reading that excuses it."""
        is_refuted = bool(self.attempts) and self.attempts[0].outcome is Outcome.REFUTED
        return self.proof is None and (is_refuted or self.clash is not None)
