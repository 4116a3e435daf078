"""Whether a value has a property."""

from flint import fmpq

from gaussderive.algebra.claims import Property
from gaussderive.algebra.evaluator import values as v
from gaussderive.algebra.evaluator.values import Value


def has(value: Value, kind: Property) -> bool:
    value = v.as_matrix(value)
    rows, cols = value.nrows(), value.ncols()
    match kind:
        case Property.ORTHOGONAL:
            return v.agree(value.transpose() * value, v.identity(cols))
        case Property.FULL_RANK:
            gram = value.transpose() * value if rows > cols else value * value.transpose()
            return bool(gram.det() != 0)
        case Property.DIAGONAL | Property.LOWER_TRIANGULAR | Property.UPPER_TRIANGULAR:
            places = [(i, j) for i in range(rows) for j in range(cols) if not is_free(kind, i, j)]
            return all(v.agree(value[place], fmpq(0)) for place in places)
        case _ if rows != cols:
            return False
        case Property.INVERTIBLE:
            return bool(value.det() != 0)
        case Property.IDEMPOTENT:
            return v.agree(value * value, value)
    if not v.agree(value, value.transpose()):
        return False
    if kind is Property.SYMMETRIC:
        return True
    if rows == 1:
        return bool(value[0, 0] > 0 if kind is Property.POSITIVE_DEFINITE else value[0, 0] >= 0)
    # The eigenvalues are real, so they are all positive exactly if these coefficients all are.
    coefficients = (-value).charpoly().coeffs()
    return all(x > 0 if kind is Property.POSITIVE_DEFINITE else x >= 0 for x in coefficients)


def is_free(kind: Property, row: int, col: int) -> bool:
    """Whether a matrix of this kind may have an entry other than zero here."""
    if kind is Property.DIAGONAL:
        return row == col
    if kind is Property.LOWER_TRIANGULAR:
        return row >= col
    return row <= col or kind is not Property.UPPER_TRIANGULAR
