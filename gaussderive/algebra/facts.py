"""Choosing the facts that bear on a claim, and putting them in their plainest form."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from gaussderive.algebra import terms as t
from gaussderive.algebra.claims import AtLeast, Equal, Fact, Has, Property
from gaussderive.algebra.sizes import Size
from gaussderive.algebra.terms import Op, Term, unnamed

_KEPT_BY_TRANSPOSING = frozenset(Property) - {
    Property.LOWER_TRIANGULAR,
    Property.UPPER_TRIANGULAR,
    Property.ORTHOGONAL,
}
SYMMETRIC_KINDS = (Property.SYMMETRIC, Property.POSITIVE_SEMIDEFINITE, Property.POSITIVE_DEFINITE)


class Premises(NamedTuple):
    kinds: tuple[Has, ...] = ()  # of symbols, each standing for its whole family
    others: tuple[Fact, ...] = ()

    @staticmethod
    def of(facts: Iterable[Fact]) -> "Premises":
        kinds: dict[Has, None] = {}
        others: dict[Fact, None] = {}
        for fact in facts:
            for part in plain(fact):
                if is_kind(part):
                    assert isinstance(part, Has)
                    kinds[Has(t.family(part.term), part.property)] = None
                else:
                    others[part] = None
        return Premises(tuple(kinds), tuple(others))

    def by_family(self) -> dict[Term, frozenset[Property]]:
        found: dict[Term, frozenset[Property]] = {}
        for family, kind in self.kinds:
            found[family] = found.get(family, frozenset()) | {kind}
        return found


def is_kind(fact: Fact) -> bool:
    return isinstance(fact, Has) and fact.term.op in (Op.SYMBOL, Op.APPLY)


def terms_of(fact: Fact) -> tuple[Term, ...]:
    if isinstance(fact, AtLeast):
        return t.size_value(fact.larger), t.size_value(fact.smaller)
    return fact[:1] if isinstance(fact, Has) else fact


def connected(facts: Sequence[Fact], terms: Sequence[Term]) -> list[Fact]:
    """The facts that reach the terms through shared unknowns or, having none, through size letters."""
    if not facts:
        return []
    reached: set[Term | str] = {t.family(unknown) for term in terms for unknown in term.symbols}
    reached.update(letter for term in terms for size in term.sizes for letter in size.letters)
    links = {fact: _links(fact) for fact in facts}
    chosen: set[Fact] = set()
    while found := [
        x for x, (hooks, _) in links.items() if not reached.isdisjoint(hooks) and x not in chosen
    ]:
        chosen.update(found)
        before = len(reached)
        reached.update(*(links[fact][1] for fact in found))
        if len(reached) == before:
            break
    return [fact for fact in links if fact in chosen]


@lru_cache(maxsize=8192)
def _links(fact: Fact) -> tuple[frozenset[Term | str], frozenset[Term | str]]:
    """What draws a fact in, and what it then brings along."""
    if isinstance(fact, Has) and is_kind(fact):
        return frozenset([t.family(fact.term)]), frozenset()
    terms = terms_of(fact)
    unknowns = frozenset[Term | str](t.family(unknown) for term in terms for unknown in term.symbols)
    letters = frozenset[Term | str](x for term in terms for size in term.sizes for x in size.letters)
    return unknowns or letters, unknowns | letters


@lru_cache(maxsize=8192)
def plain(fact: Fact) -> tuple[Fact, ...]:
    """Facts that together say the same, about the smallest terms."""
    if isinstance(fact, Has):
        return tuple(_plain_property(unnamed(fact.term), fact.property))
    if isinstance(fact, Equal):
        return tuple(_plain_equation(unnamed(fact.lhs), unnamed(fact.rhs)))
    return (fact,)


def _plain_property(term: Term, kind: Property) -> Iterator[Fact]:
    inner = unnamed(term.args[0]) if term.args else term
    if term.is_scalar and kind in (Property.SYMMETRIC, Property.DIAGONAL):
        return
    if term.op is Op.MUL and kind in SYMMETRIC_KINDS and _is_multiple_of_identity(term):
        yield from plain(Has(t.mul(*term.args[:-1]), kind))
    elif term.op is Op.INVERSE:
        yield from plain(Has(inner, kind))
        if kind not in (Property.POSITIVE_DEFINITE, Property.INVERTIBLE):
            yield from plain(Has(inner, Property.INVERTIBLE))
    elif (term.op is Op.TRANSPOSE and kind in _KEPT_BY_TRANSPOSING) or (
        term.op is Op.TRANSPOSE and kind is Property.ORTHOGONAL and term.rows == term.cols
    ):
        yield from plain(Has(inner, kind))
    else:
        if kind in SYMMETRIC_KINDS and is_evenly_split(term):
            # A principal block of a symmetric or definite matrix is so too.
            for i, row in enumerate(term.grid):
                yield from plain(Has(row[i], kind))
                for j in range(i):
                    yield from plain(Equal(row[j], transposed(term.grid[j][i])))
        if not (kind is Property.SYMMETRIC and is_evenly_split(term)):
            yield Has(term, kind)


def _is_multiple_of_identity(product: Term) -> bool:
    return product.args[-1].op is Op.IDENTITY and all(factor.is_scalar for factor in product.args[:-1])


def _plain_equation(lhs: Term, rhs: Term) -> Iterator[Fact]:
    if lhs is rhs:
        return
    if stated := _as_property(lhs, rhs) or _as_property(rhs, lhs):
        yield from plain(stated)
    elif lhs.op is Op.BLOCK is rhs.op and _partition(lhs) == _partition(rhs):
        for left, right in zip(lhs.args, rhs.args, strict=True):
            yield from plain(Equal(left, right))
    else:
        yield Equal(lhs, rhs)
        left_size, right_size = t.as_size(lhs), t.as_size(rhs)
        if left_size is not None and right_size is not None:
            yield from (AtLeast(left_size, right_size), AtLeast(right_size, left_size))


def _as_property(lhs: Term, rhs: Term) -> Has | None:
    """`A^T = A`, `Q^T = Q^{-1}`, `U^T U = I` and `P P = P` each name a property."""
    args = [unnamed(arg) for arg in lhs.args]
    found = None
    if lhs.op is Op.TRANSPOSE and args[0] is rhs:
        found = Has(rhs, Property.SYMMETRIC)
    elif lhs.op is Op.TRANSPOSE and rhs.op is Op.INVERSE and unnamed(rhs.args[0]) is args[0]:
        found = Has(args[0], Property.ORTHOGONAL)
    elif (
        lhs.op is Op.MUL and len(args) == 2 and args[0] is transposed(args[1]) and rhs is t.identity(lhs.rows)
    ):
        found = Has(args[1], Property.ORTHOGONAL)
    elif (lhs.op, args) in ((Op.MUL, [rhs, rhs]), (Op.POWER, [rhs, t.number(2)])):
        found = Has(rhs, Property.IDEMPOTENT)
    # A property of one value of an unknown function would be read as a property of all of them.
    if found is None or found.term.op is Op.BLOCK or found.term.ops & t.mask(Op.APPLY):
        return None
    return found


def transposed(term: Term) -> Term:
    term = unnamed(term)
    if term.is_scalar or term.op is Op.IDENTITY:
        return term
    if term.op is Op.ZERO:
        return t.zero(term.cols, term.rows)
    return unnamed(term.args[0]) if term.op is Op.TRANSPOSE else t.transpose(term)


def is_evenly_split(term: Term) -> bool:
    """Whether it is a block matrix whose rows and columns are split alike."""
    return term.op is Op.BLOCK and len(set(_partition(term))) == 1


def _partition(block: Term) -> tuple[tuple[Size, ...], tuple[Size, ...]]:
    return tuple(row[0].rows for row in block.grid), tuple(entry.cols for entry in block.grid[0])
