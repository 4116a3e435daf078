"""A claim about vectors, as the case of width 1 of a claim about matrices.

Inner products then stay in the series instead of becoming atoms, which keeps a long chain of
rank-one updates cheap. The wider claim may be false where the narrow one is true.
"""

from collections.abc import Callable
from itertools import pairwise

from gaussderive.algebra import terms as t
from gaussderive.algebra.prover.failures import NoProofError
from gaussderive.algebra.sizes import ONE, Size
from gaussderive.algebra.terms import Op, Term

RATIONAL = t.mask(Op.SYMBOL, Op.NAMED, Op.NUMBER, Op.IDENTITY, Op.ADD, Op.MUL, Op.TRANSPOSE, Op.INVERSE)
_WIDTH = Size.of("#width")


def widened(root: Term) -> Term:
    """Of a term with only RATIONAL operations."""
    done: dict[Term, Term] = {}
    for term in t.subterms(root):
        args = [done[arg] for arg in term.args]
        match term.op:
            case Op.SYMBOL if not term.is_scalar and ONE in term.shape:
                done[term] = t.symbol(term.data, *(_WIDTH if size == ONE else size for size in term.shape))
            case Op.ADD if not all(arg.is_scalar for arg in args):
                done[term] = t.add(*(t.mul(x, t.identity(_WIDTH)) if x.is_scalar else x for x in args))
            case Op.ADD | Op.TRANSPOSE | Op.INVERSE | Op.NAMED:
                done[term] = _BUILD[term.op](*args)
            case Op.MUL:
                done[term] = _product(args)
            case _:
                done[term] = term
    return done[root]


def _product(factors: list[Term]) -> Term:
    """What was a scalar factor may stand wherever the product is of width 1."""
    loops = [x for x in factors if x.shape == (_WIDTH, _WIDTH)]
    chain = [x for x in factors if not x.is_scalar and x not in loops]
    joints = [*(x.rows for x in chain), chain[-1].cols if chain else _WIDTH]
    fits = all(left.cols == right.rows for left, right in pairwise(chain))
    if not fits or (loops and _WIDTH not in joints):
        raise NoProofError("an inner product scales a matrix")
    at = joints.index(_WIDTH) if loops else 0
    return t.mul(*(x for x in factors if x.is_scalar), *chain[:at], *loops, *chain[at:])


_BUILD: dict[Op, Callable[..., Term]] = {
    Op.ADD: t.add,
    Op.TRANSPOSE: t.transpose,
    Op.INVERSE: t.inverse,
    Op.NAMED: t.unnamed,
}
