"""Where a claim is defined: the inverses that must exist, and the signs under its logarithms and roots."""

from collections.abc import Iterator, Sequence

from gaussderive.algebra import terms as t
from gaussderive.algebra.claims import AtLeast, Fact, Has, Property
from gaussderive.algebra.facts import Premises
from gaussderive.algebra.sizes import ONE
from gaussderive.algebra.structure import DEFINITE, INVERTIBLE, SEMIDEFINITE, Structure, factors
from gaussderive.algebra.terms import BINDERS, Op, Term, unnamed

_SIGNED = t.mask(Op.POWER, Op.LOG, Op.DENSITY)
_RANGED = t.mask(*BINDERS)
_PARTIAL = _SIGNED | _RANGED | t.mask(Op.INVERSE)


def conditions_for(terms: Sequence[Term], premises: Premises) -> list[Fact]:
    """What must hold for the terms to be defined, unless the premises plainly imply it."""
    needs = _needs_of(terms, premises, _PARTIAL)
    if not needs:
        return needs
    structure = Structure(with_implied(terms, premises))
    definite = {unnamed(term) for term in _definite(needs)}
    return [
        need
        for need in needs
        if not (isinstance(need, Has) and need.property is Property.INVERTIBLE)
        or not (unnamed(need.term) in definite or structure.shows(need.term, INVERTIBLE))
    ]


def with_implied(terms: Sequence[Term], premises: Premises) -> Premises:
    """The premises, with each letter that is a covariance or under a root taken as positive definite."""
    letters = [_core(term) for term in _definite(_needs_of(terms, premises, _SIGNED))]
    families = [x for x in letters if x.op is Op.SYMBOL or (x.op is Op.APPLY and not x.is_scalar)]
    return _with_definite(premises, families) if families else premises


def guide_for(terms: Sequence[Term], premises: Premises) -> Premises:
    """Narrower premises, such that the terms are likely to be defined at a point that satisfies them."""
    needs = _needs_of(terms, premises, _SIGNED | _RANGED)
    if not needs:
        return premises
    indices = {part.args[1] for part in t.parts_with(terms, _RANGED)}
    others: list[Fact] = [need for need in needs if isinstance(need, AtLeast)]
    letters: list[Term] = []
    for term in map(_core, _definite(needs)):
        if term.is_scalar and term.op is not Op.SYMBOL and indices.isdisjoint(term.symbols):
            others.append(Has(term, Property.POSITIVE_DEFINITE))
        else:
            letters += _summands(term)
    return _with_definite(Premises(premises.kinds, (*premises.others, *others)), letters)


def _with_definite(premises: Premises, letters: list[Term]) -> Premises:
    kinds = (Has(t.family(letter), Property.POSITIVE_DEFINITE) for letter in letters)
    return Premises(tuple(dict.fromkeys((*premises.kinds, *kinds))), premises.others)


def _needs_of(terms: Sequence[Term], premises: Premises, ops: int) -> list[Fact]:
    if not any(term.ops & ops for term in terms):
        return []
    structure = Structure(premises)
    return list(dict.fromkeys(need for part in t.parts_with(terms, ops) for need in _needs(part, structure)))


def _definite(needs: list[Fact]) -> list[Term]:
    return [x.term for x in needs if isinstance(x, Has) and x.property is Property.POSITIVE_DEFINITE]


def _core(term: Term) -> Term:
    """A term that is positive definite exactly if this one is."""
    while term.op in (Op.NAMED, Op.INVERSE, Op.TRANSPOSE):
        term = term.args[0]
    return term


def is_whole(exponent: Term) -> bool:
    """Whether an exponent is a whole number for all sizes."""
    value = t.as_number(exponent)
    return value.denominator == 1 if value is not None else t.as_size(exponent) is not None


def needs_positive_base(power: Term) -> bool:
    """Any other power is defined only where its exponent is whole, as `A^k` and `(-1)^k` are."""
    base, exponent = power.args
    if not base.is_scalar:
        return not is_whole(exponent) and t.as_number(exponent) is not None
    return not is_whole(exponent) and (t.as_number(base) or 0) >= 0


def _needs(term: Term, structure: Structure) -> Iterator[Fact]:
    if term.op is Op.INVERSE:
        yield Has(term.args[0], Property.INVERTIBLE)
    elif term.op in (Op.LOG, Op.DENSITY):
        if not structure.shows(term.args[-1], DEFINITE):
            yield Has(term.args[-1], Property.POSITIVE_DEFINITE)
    elif term.op is Op.POWER:
        base, exponent = term.args
        if needs_positive_base(term) and not structure.shows(base, SEMIDEFINITE):
            yield Has(base, Property.POSITIVE_DEFINITE)
        elif (t.as_number(exponent) or 0) < 0 or not (
            exponent.symbols or structure.shows(exponent, SEMIDEFINITE)
        ):
            yield Has(base, Property.INVERTIBLE)
    elif term.op in BINDERS:
        first, last = t.as_size(term.args[2]), t.as_size(term.args[3])
        if first is not None and last is not None:
            count = last.plus(first, -1).plus(ONE)
            shrinks = any(times < 0 for letters, times in count.terms if letters)
            if shrinks or count.at(dict.fromkeys(count.letters, 1)) < 0:
                yield AtLeast(last, first.plus(ONE, -1))


def _summands(covariance: Term) -> Iterator[Term]:
    """The letters that a covariance such as `H P H^T + s R` is built on: here `P`, `s` and `R`."""
    pending, seen = [covariance], set()
    while pending:
        term = unnamed(pending.pop())
        if term in seen:
            continue
        seen.add(term)
        if term.op in (Op.SYMBOL, Op.APPLY):
            yield t.family(term)
        elif term.op in (Op.ADD, Op.INVERSE, Op.TRANSPOSE):
            pending.extend(term.args)
        elif term.op is Op.BLOCK:
            pending.extend(x for x in term.args[:: term.data + 1] if x.rows == x.cols)
        elif term.op is Op.MUL:
            scalars, matrices = factors(term)
            middle = matrices[len(matrices) // 2 :][: len(matrices) % 2]
            pending.extend(x for x in scalars + middle if x.rows == x.cols)
