"""The ways in which a proof is not found, and the count of work that ends a long search."""

from gaussderive.algebra.sizes import Size


class NoProofError(Exception):
    """This way gives no proof. The message says why, and says nothing about the claim's truth."""


class SingularError(NoProofError):
    """An inverse does not exist at the base point, because of the blocks of one size."""

    def __init__(self, part: Size) -> None:
        super().__init__("an inverse has no power series at any point that was tried")
        self.part = part
        self.inner: list[Size] = []  # the sizes that meet it inside that inverse


class SpentError(NoProofError):
    """No other way should be tried."""

    def __init__(self) -> None:
        super().__init__("the proof would take more work than is allowed for one step")


class Budget:
    """Work is counted in operations on coefficients, so that results are the same on every machine."""

    def __init__(self, units: int) -> None:
        self.left = units

    def spend(self, units: int) -> None:
        self.left -= units
        if self.left < 0:
            raise SpentError


class RestartError(Exception):
    """The run's settings have been widened, and it must start again."""


class InfeasibleError(Exception):
    """The signs chosen for this case contradict the conditions, so there is nothing to prove in it."""
