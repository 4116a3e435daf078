"""Orthogonal matrices, projections and roots, written in letters that are free.

Each formula reaches a dense part of what it stands for, which is enough for a continuous identity.
"""

from fractions import Fraction

from gaussderive.algebra import terms as t
from gaussderive.algebra.claims import Equal, Has, Property
from gaussderive.algebra.domain import needs_positive_base
from gaussderive.algebra.facts import transposed
from gaussderive.algebra.prover.goals import Goal
from gaussderive.algebra.sizes import ONE, Size
from gaussderive.algebra.structure import DIAGONAL, SEMIDEFINITE, SYMMETRIC, Structure
from gaussderive.algebra.terms import Op, Term, transpose


def parametrised(goal: Goal) -> list[Goal]:
    """The cases of one orthogonal or idempotent letter, all to be proved. Empty if there is none."""
    for fact in goal.premises.kinds:
        letter = fact.term
        if letter in goal.symbols and fact.property in (Property.ORTHOGONAL, Property.IDEMPOTENT):
            if fact.property is Property.ORTHOGONAL:
                values = _orthogonal(letter)
            else:
                values = _idempotent(letter, Structure(goal.premises).shows(letter, SYMMETRIC))
            return [goal.without(fact).substituted({letter: value}) for value in values]
    return []


def _fresh(role: str, letter: Term, rows: Size, cols: Size) -> Term:
    return t.symbol(f"#{role} {letter.data} {letter.rows} {letter.cols}", rows, cols)


def _orthogonal(letter: Term) -> list[Term]:
    """The Cayley transform gives only rotations, so a reflection of it is a second case."""
    size = letter.rows
    if letter.is_scalar:
        return [t.number(1), t.MINUS_ONE]
    axis = _fresh("axis", letter, size, ONE)
    length = t.mul(transpose(axis), axis)
    if letter.cols == ONE:
        return [t.mul(t.power(length, t.neg(t.HALF)), axis)]
    unit, general = t.identity(size), _fresh("angle", letter, size, size)
    rotation = t.sub(t.mul(t.number(2), t.inverse(t.add(unit, t.sub(general, transpose(general))))), unit)
    reflection = t.sub(unit, t.mul(t.number(2), t.inverse(length), axis, transpose(axis)))
    if letter.cols != size:
        first = t.stack([t.identity(letter.cols), t.zero(size.plus(letter.cols, -1), letter.cols)])
        rotation = t.mul(rotation, first)
    return [rotation, t.mul(reflection, rotation)]


def _idempotent(letter: Term, symmetric: bool) -> list[Term]:
    """A projection of any rank, onto the columns of `[I; Z]`."""
    if letter.is_scalar:
        return [t.number(1), t.number(0)]
    rank = Size.of(f"#rank {letter.data}")
    onto, along = (
        t.stack([t.identity(rank), _fresh(x, letter, letter.rows.plus(rank, -1), rank)])
        for x in ("onto", "along")
    )
    along = transpose(onto if symmetric else along)
    return [t.mul(onto, t.inverse(t.mul(along, onto)), along)]


def with_roots_named(goal: Goal) -> Goal:
    """Each root of a matrix becomes a symmetric letter, with the premise that defines it."""
    roots: dict[tuple[Term, int], Term] = {}

    def rule(term: Term) -> Term:
        if term.op is not Op.POWER or term.is_scalar or not needs_positive_base(term):
            return term
        base, exponent = term.args[0], t.as_number(term.args[1])
        assert exponent is not None
        if base.op is Op.INVERSE:
            base, exponent = base.args[0], -exponent
        letter, times = _as_power(base, structure)
        if structure.shows(letter, SEMIDEFINITE):  # such a matrix is the only root of its powers
            base, exponent = letter, exponent * times
            if exponent.denominator == 1:
                return t.power(base, t.number(exponent))
        root = roots.setdefault((base, exponent.denominator), t.symbol(f"#root {len(roots)}", *base.shape))
        return t.power(root, t.number(exponent.numerator))

    structure = Structure(goal.premises)
    goal = goal.mapped(lambda term: t.rewrite(term, rule, t.mask(Op.POWER)))
    for (base, degree), root in roots.items():
        goal = goal.declaring(root, Property.POSITIVE_SEMIDEFINITE)
        if structure.shows(base, DIAGONAL):
            goal = goal.declaring(root, Property.DIAGONAL)
        goal = goal.given(Equal(base, t.power(root, t.number(degree))))
    return goal


def _as_power(term: Term, structure: Structure) -> tuple[Term, Fraction]:
    """A base and an exponent, for `S^2`, `S S` and, of a symmetric matrix, `S^T S`."""
    if term.op is Op.POWER and (times := t.as_number(term.args[1])):
        return term.args[0], times
    if term.op is Op.MUL:
        base, *others = {transposed(x) if x.op is Op.TRANSPOSE else x for x in term.args}
        if not others and structure.shows(base, SYMMETRIC):
            return base, Fraction(len(term.args))
    return term, Fraction(1)


def equation_of(fact: Has, structure: Structure) -> Equal | None:
    """The equation that a property implies, unless the term's form already shows it."""
    term = fact.term
    if fact.property is Property.ORTHOGONAL:
        return Equal(t.mul(transpose(term), term), t.identity(term.cols))
    if fact.property is Property.IDEMPOTENT:
        return Equal(t.mul(term, term), term)
    is_symmetric = fact.property.startswith("symmetric") and term.op is not Op.BLOCK
    return Equal(transpose(term), term) if is_symmetric and not structure.shows(term, SYMMETRIC) else None
