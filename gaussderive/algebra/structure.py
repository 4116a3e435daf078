"""What the form of a term shows: that it is symmetric, definite, invertible or diagonal.

Every rule holds wherever the term is defined. Finding nothing says nothing.
"""

from gaussderive.algebra import terms as t
from gaussderive.algebra.claims import Has, Property
from gaussderive.algebra.facts import Premises
from gaussderive.algebra.sizes import ONE
from gaussderive.algebra.terms import Op, Term, unnamed

SYMMETRIC, SEMIDEFINITE, INVERTIBLE, DIAGONAL = 1, 2, 4, 8
DEFINITE = SYMMETRIC | SEMIDEFINITE | INVERTIBLE
_ALL = DEFINITE | DIAGONAL
_STATED = {
    Property.SYMMETRIC: SYMMETRIC,
    Property.POSITIVE_SEMIDEFINITE: SYMMETRIC | SEMIDEFINITE,
    Property.POSITIVE_DEFINITE: DEFINITE,
    Property.INVERTIBLE: INVERTIBLE,
    Property.FULL_RANK: INVERTIBLE,
    Property.ORTHOGONAL: INVERTIBLE,
    Property.DIAGONAL: SYMMETRIC | DIAGONAL,
}


class Structure:
    def __init__(self, premises: Premises) -> None:
        self._of_families: dict[Term, int] = {}
        self._of_terms: dict[Term, int] = {}
        self._found: dict[Term, int] = {}
        for facts, table in ((premises.kinds, self._of_families), (premises.others, self._of_terms)):
            for fact in facts:
                if isinstance(fact, Has) and fact.term.rows == fact.term.cols:
                    table[fact.term] = table.get(fact.term, 0) | _STATED.get(fact.property, 0)

    def shows(self, term: Term, traits: int) -> bool:
        found = self._found
        if term not in found and term.rows != term.cols:
            return not traits
        if term not in found:
            for part in t.subterms(term, within=lambda part: part not in found):
                if part not in found:
                    own = self._traits(part) | self._of_terms.get(part, 0) if part.rows == part.cols else 0
                    found[part] = own | SYMMETRIC | DIAGONAL if part.is_scalar else own
        return found[term] & traits == traits

    def _traits(self, term: Term) -> int:
        args = [self._found[arg] for arg in term.args]
        match term.op:
            case Op.SYMBOL | Op.APPLY:
                return self._of_families.get(t.family(term), 0)
            case Op.NAMED | Op.TRANSPOSE | Op.PRODUCT:
                return args[0]
            case Op.NUMBER:
                return (SEMIDEFINITE if term.data >= 0 else 0) | (INVERTIBLE if term.data else 0)
            case Op.PI | Op.IDENTITY | Op.EXP | Op.DENSITY:
                return _ALL
            case Op.SIZE:
                return _ALL if all(count > 0 for _, count in term.data.terms) else 0
            case Op.ZERO:
                return _ALL & ~INVERTIBLE
            case Op.ADD:
                shared = _shared(args) & ~INVERTIBLE
                definite = shared & SEMIDEFINITE and any(arg & INVERTIBLE for arg in args)
                return shared | INVERTIBLE if definite else shared
            case Op.MUL:
                return self._product(term)
            case Op.INVERSE:
                return args[0] | INVERTIBLE
            case Op.POWER:
                exponent = t.as_number(term.args[1])
                even = exponent is not None and exponent % 2 == 0 and args[0] & SYMMETRIC
                root = exponent is not None and exponent.denominator > 1
                return args[0] | SYMMETRIC | SEMIDEFINITE if even or root else args[0]
            case Op.DET:
                return args[0] & DEFINITE
            case Op.TRACE:
                return args[0] & DEFINITE if args[0] & SEMIDEFINITE else 0
            case Op.ABS:
                return args[0] | SEMIDEFINITE
            case Op.KRON:
                return _shared(args)
            case Op.SUM:
                return args[0] & ~INVERTIBLE
        return 0

    def _product(self, term: Term) -> int:
        scalars, matrices = factors(term)
        square = all(matrix.rows == matrix.cols for matrix in matrices)
        shared = _shared([self._found[matrix] for matrix in matrices])
        traits = shared if shared & DIAGONAL else shared & INVERTIBLE
        while len(matrices) > 1 and self._are_transposes(matrices[0], matrices[-1]):
            matrices = matrices[1:-1]  # B^T C B is symmetric or semidefinite if C is
        if len(matrices) < 2:
            traits |= _shared([self._found[matrix] for matrix in matrices]) & (SYMMETRIC | SEMIDEFINITE)
        unpaired = [scalar for scalar in scalars if scalars.count(scalar) % 2]
        traits &= _shared([self._found[scalar] for scalar in unpaired]) | INVERTIBLE
        traits &= _shared([self._found[scalar] for scalar in scalars]) | SEMIDEFINITE
        return traits if square else traits & ~INVERTIBLE

    def _are_transposes(self, left: Term, right: Term) -> bool:
        left, right = unnamed(left), unnamed(right)
        if left is right:
            return bool(self._found[left] & SYMMETRIC)
        return any(
            a.op is Op.TRANSPOSE and unnamed(a.args[0]) is b for a, b in ((left, right), (right, left))
        )


def factors(product: Term) -> tuple[list[Term], list[Term]]:
    """Its scalar factors, and the matrices that are multiplied in order."""
    scalars: list[Term] = []
    matrices: list[Term] = []
    pending = list(reversed(product.args))
    while pending:
        factor = pending.pop()
        if factor.is_scalar:
            scalars.append(factor)
        elif factor.op is Op.MUL and factor.weight < 100 and ONE not in factor.shape:
            pending.extend(reversed(factor.args))
        else:
            matrices.append(factor)
    return scalars, matrices


def _shared(traits: list[int]) -> int:
    shared = _ALL
    for each in traits:
        shared &= each
    return shared
