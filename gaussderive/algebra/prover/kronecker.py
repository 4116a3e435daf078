"""The laws of the Kronecker product and of `vec`, each turned to remove or merge them."""

from gaussderive.algebra import terms as t
from gaussderive.algebra.sizes import ONE
from gaussderive.algebra.terms import Op, Term


def adjacent_law(left: Term, right: Term) -> Term | None:
    """The product of two neighbouring factors."""
    if left.op is Op.KRON and right.op is Op.KRON:
        (a, b), (c, d) = left.args, right.args
        if a.cols == c.rows and b.cols == d.rows:
            return t.kron(t.mul(a, c), t.mul(b, d))
    if left.op is Op.KRON and right.op is Op.VEC:
        (a, b), x = left.args, right.args[0]
        if b.cols == x.rows and a.cols == x.cols:
            return t.vec(t.mul(b, x, t.transpose(a)))
    if left.op is Op.TRANSPOSE and left.args[0].op is Op.VEC:
        x = left.args[0].args[0]
        if right.op is Op.VEC and right.args[0].shape == x.shape:
            return t.trace(t.mul(t.transpose(x), right.args[0]))
        if right.op is Op.KRON and (right.args[1].rows, right.args[0].rows) == x.shape:
            return t.transpose(t.vec(t.mul(t.transpose(right.args[1]), x, right.args[0])))
    return None


def operand_law(term: Term) -> Term | None:
    """One operation, on operands that have been multiplied out."""
    if term.op is Op.KRON:
        return _of_factors(*term.args)
    if term.op is Op.VEC and ONE in term.args[0].shape:
        return term.args[0] if term.args[0].cols == ONE else t.transpose(term.args[0])
    if term.op in (Op.INVERSE, Op.DET) and term.args[0].op is Op.ADD:
        gathered = _gathered(term.args[0].args)
        return gathered and t.with_args(term, [gathered])
    if not term.args or term.args[0].op is not Op.KRON or any(x.rows != x.cols for x in term.args[0].args):
        return _of_product(term)
    a, b = term.args[0].args
    match term.op:
        case Op.INVERSE:
            return t.kron(t.inverse(a), t.inverse(b))
        case Op.TRACE:
            return t.mul(t.trace(a), t.trace(b))
        case Op.DET:
            return t.mul(t.power(t.det(a), t.size_value(b.rows)), t.power(t.det(b), t.size_value(a.rows)))
    return None


def _gathered(summands: tuple[Term, ...]) -> Term | None:
    """A sum of Kronecker products that share a factor, as one."""
    split = [x.args if x.op is Op.MUL else (x,) for x in summands]
    if all(last.op is Op.KRON and all(x.is_scalar for x in scalars) for *scalars, last in split):
        for side in (0, 1):
            shared = split[0][-1].args[side]
            if shared.rows == shared.cols and all(x[-1].args[side] is shared for x in split):
                others = [t.mul(*x[:-1], x[-1].args[1 - side]) for x in split]
                if len({x.shape for x in others}) == 1 and others[0].rows == others[0].cols:
                    return t.kron(t.add(*others), shared) if side else t.kron(shared, t.add(*others))
    return None


def _of_product(term: Term) -> Term | None:
    """A scalar leaves a determinant, which may then meet a Kronecker product."""
    if term.op is Op.DET and (product := term.args[0]).op is Op.MUL and product.args[-1].op is Op.KRON:
        *scalars, last = product.args
        if all(x.is_scalar for x in scalars):
            return t.mul(t.power(t.mul(*scalars), t.size_value(last.rows)), t.det(last))
    return None


def _of_factors(a: Term, b: Term) -> Term | None:
    if a.is_scalar or b.is_scalar:
        return t.mul(a, b)
    if a.op is Op.IDENTITY is b.op:
        return t.identity(a.rows.times(b.rows))
    if a.op is Op.KRON:
        return t.kron(a.args[0], t.kron(a.args[1], b))
    if a.op is Op.BLOCK:
        return t.block([[t.kron(entry, b) for entry in row] for row in a.grid])
    if a.cols == ONE == b.cols:
        return t.vec(t.mul(b, t.transpose(a)))
    if a.rows == ONE == b.rows:
        return t.transpose(t.vec(t.mul(t.transpose(b), a)))
    if a.cols == ONE == b.rows:
        return t.mul(a, b)
    return t.mul(b, a) if a.rows == ONE == b.cols else None
