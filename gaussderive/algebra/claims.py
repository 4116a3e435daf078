"""What is asked of the algebra, what it may assume, and what it answers."""

from enum import Enum, StrEnum, auto
from typing import NamedTuple

from gaussderive.algebra.sizes import Size
from gaussderive.algebra.terms import Term


class Property(StrEnum):
    """For a scalar, the definite ones mean `> 0` and `>= 0`, and invertible means `!= 0`."""

    SYMMETRIC = "symmetric"
    POSITIVE_DEFINITE = "symmetric positive definite"
    POSITIVE_SEMIDEFINITE = "symmetric positive semidefinite"
    INVERTIBLE = "invertible"
    FULL_RANK = "of full rank"
    ORTHOGONAL = "orthogonal"  # its columns are orthonormal; it need not be square
    IDEMPOTENT = "idempotent"
    DIAGONAL = "diagonal"
    LOWER_TRIANGULAR = "lower triangular"
    UPPER_TRIANGULAR = "upper triangular"

    __hash__ = str.__hash__  # Enum's own is written in Python


class Has(NamedTuple):
    """Any term has a property. Said of an unknown function's value, it holds for all its arguments."""

    term: Term
    property: Property


class Equal(NamedTuple):
    lhs: Term
    rhs: Term


class AtLeast(NamedTuple):
    larger: Size
    smaller: Size


Fact = Has | Equal | AtLeast


class Relation(Enum):
    EQUAL = auto()
    UP_TO_CONSTANT = auto()  # the difference is free of the variables
    PROPORTIONAL = auto()  # the ratio is free of the variables, and is not zero


class Claim(NamedTuple):
    lhs: Term
    rhs: Term
    relation: Relation = Relation.EQUAL
    variables: tuple[Term, ...] = ()  # symbols


class Outcome(Enum):
    PROVED = auto()  # the prover says so, and the evaluator agrees at a witness
    TESTED = auto()  # exact trials at several sizes agree, but there is no proof
    REFUTED = auto()  # the sides differ at a point where every fact holds
    NO_WITNESS = auto()  # no point was found where every fact holds and every inverse exists
    GAVE_UP = auto()  # out of scope or over budget, even for the evaluator


class Decision(NamedTuple):
    outcome: Outcome
    conditions: tuple[Fact, ...] = ()  # the facts that a proof used, and what it needs besides
    reason: str = ""  # why there is no proof
