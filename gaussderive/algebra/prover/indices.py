"""Bringing the sums and products of a claim to the same indices and the same limits."""

from collections.abc import Sequence
from itertools import count

from gaussderive.algebra import terms as t
from gaussderive.algebra.sizes import Size
from gaussderive.algebra.terms import BINDERS, Op, Term

RANGED = t.mask(*BINDERS)
_MOST_WRITTEN_OUT = 12


def at_index(body: Term, index: Term, value: Term) -> Term:
    """The body, with a value where the index is free."""
    done = {index: value}
    for term in t.subterms(body, within=lambda part: index in part.symbols):
        if term is not index and index in term.symbols:
            shadowed = 2 if term.op in BINDERS and term.args[1] is index else 0
            args = [*term.args[:shadowed], *(done.get(arg, arg) for arg in term.args[shadowed:])]
            done[term] = t.with_args(term, args)
    return done.get(body, body)


def renamed(terms: Sequence[Term]) -> list[Term]:
    """Each index is named for the depth of the sums within its own, by names not yet in use."""
    used = {part.data for part in t.subterms(*terms) if part.op is Op.SYMBOL}
    prefix = next(f"#{k}." for k in count() if not any(name.startswith(f"#{k}.") for name in used))

    def rule(term: Term) -> Term:
        if term.op not in BINDERS:
            return term
        body, index, first, last = term.args
        inner = [x.args[1].data for x in t.subterms(body, within=_is_ranged) if x.op in BINDERS]
        new = t.symbol(max(inner, key=len, default=prefix) + "i")
        return t.with_args(term, [at_index(body, index, new), new, first, last])

    return [t.rewrite(term, rule, RANGED) for term in terms]


def aligned(terms: Sequence[Term]) -> list[Term]:
    """Short sums are written out, and end terms peeled off until like limits agree."""
    limits = [_limits(x) for x in t.subterms(*terms, within=_is_ranged) if x.op in BINDERS]

    def rule(term: Term) -> Term:
        if term.op not in BINDERS:
            return term
        (low, start), (high, stop) = own = _limits(term)
        body, index = term.args[:2]
        core = []
        if low is high and -1 <= stop - start < _MOST_WRITTEN_OUT:
            ends = [_shifted(low, k) for k in range(start, stop + 1)]
        else:
            alike = [x for x in (own, *limits) if (x[0][0], x[1][0]) == (low, high)]
            first = max(x[0][1] for x in alike if x[0][1] - start < _MOST_WRITTEN_OUT)
            last = min(x[1][1] for x in alike if stop - x[1][1] < _MOST_WRITTEN_OUT)
            ends = [_shifted(low, k) for k in range(start, first)]
            ends += [_shifted(high, k + 1) for k in range(last, stop)]
            core = [t.with_args(term, [body, index, _shifted(low, first), _shifted(high, last)])]
        parts = core + [at_index(body, index, end) for end in ends]
        if term.op is Op.SUM:
            return t.add(*parts) if parts else t.zero(*term.shape)
        return t.mul(t.number(1), *parts)

    return [t.rewrite(term, rule, RANGED) for term in terms]


def rebased(terms: Sequence[Term]) -> list[Term]:
    """Each summand's index is shifted to be a plain subscript, and a range that follows another joins it."""
    sums = [x for x in t.subterms(*terms, within=_is_ranged) if x.op is Op.SUM]

    def shifted(body: Term, index: Term, first: Term, last: Term) -> Term:
        subscripts = [_offset(arg) for x in body.symbols if x.op is Op.APPLY for arg in x.args]
        by = max((offset for base, offset in subscripts if base is index), default=0)
        limits = (_shifted(base, offset + by) for base, offset in map(_offset, (first, last)))
        return t.sum_over(at_index(body, index, t.add(index, t.number(-by))), index, *limits)

    def rule(term: Term) -> Term:
        if term.op is not Op.SUM:
            return term
        body, index, first, last = term.args
        for other in sums:
            before = other.args[3]
            if _offset(first) == (_offset(before)[0], _offset(before)[1] + 1) and other.args[:2] == (
                body,
                index,
            ):
                return t.sub(t.sum_over(body, index, other.args[2], last), other)
        return t.add(*(shifted(x, index, first, last) for x in (body.args if body.op is Op.ADD else [body])))

    return [t.rewrite(term, rule, RANGED) for term in terms]


def exchanged(root: Term) -> Term:
    """With the order of each double sum over a rectangle reversed."""

    def rule(term: Term) -> Term:
        if term.op in BINDERS and (inner := term.args[0]).op is term.op:
            limits = [*term.args[2:], *inner.args[2:]]
            if all(x.symbols.isdisjoint((term.args[1], inner.args[1])) for x in limits):
                return t.with_args(
                    inner, [t.with_args(term, [inner.args[0], *term.args[1:]]), *inner.args[1:]]
                )
        return term

    return t.rewrite(root, rule, RANGED)


def _is_ranged(term: Term) -> bool:
    return bool(term.ops & RANGED)


def _limits(binder: Term) -> list[tuple[Term, int]]:
    return [_offset(limit) for limit in binder.args[2:]]


def _offset(limit: Term) -> tuple[Term, int]:
    """A limit as something symbolic plus a whole number."""
    if (size := t.as_size(limit)) is not None:
        offset = dict(size.terms).get((), 0)
        return t.size_value(size.plus(Size.of(-offset))), offset
    if limit.op is Op.ADD and (value := t.as_number(limit.args[-1])) is not None and value.denominator == 1:
        return t.add(*limit.args[:-1]), int(value)
    return limit, 0


def _shifted(base: Term, offset: int) -> Term:
    size = t.as_size(base)
    return t.add(base, t.number(offset)) if size is None else t.size_value(size.plus(Size.of(offset)))
