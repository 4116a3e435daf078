"""Term constructors that leave out zero summands, unit factors and needless brackets."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from gaussderive.algebra import terms
from gaussderive.algebra.sizes import ONE, Size
from gaussderive.algebra.terms import Op, Term


class Factors(NamedTuple):
    """A product taken apart. The chain is an ordinary matrix product, of which no prefix is 1×1."""

    number: Fraction
    scalars: tuple[Term, ...]
    chain: tuple[Term, ...]


def is_zero(term: Term) -> bool:
    return term.op is Op.ZERO or (term.op is Op.NUMBER and not term.data)


def unnamed(term: Term) -> Term:
    while term.op is Op.NAMED:
        term = term.args[0]
    return term


def factors(*operands: Term) -> Factors:
    number, scalars, chain = Fraction(1), list[Term](), list[Term]()
    for operand in operands:
        if operand.op is Op.MUL:
            inner = factors(*operand.args)
            number *= inner.number
            scalars += inner.scalars
            matrices = inner.chain
        elif is_zero(operand):
            return Factors(Fraction(0), (), ())
        elif operand.op is Op.NUMBER:
            number *= operand.data
            continue
        elif operand.is_scalar:
            scalars.append(operand)
            continue
        else:
            matrices = () if operand.op is Op.IDENTITY else (operand,)
        for matrix in matrices:
            chain.append(matrix)
            if chain[0].rows == ONE == matrix.cols:
                scalars.append(terms.mul(*chain))
                chain = []
    return Factors(number, tuple(scalars), tuple(chain))


def assemble(product: Factors, rows: Size, cols: Size) -> Term:
    if not product.number:
        return terms.zero(rows, cols)
    chain = product.chain or (() if rows == ONE else (terms.identity(rows),))
    rest = (*product.scalars, *chain)
    if rest and rest[-1].op is Op.MUL:  # a last factor such as `x^T y` needs no brackets
        rest = (*rest[:-1], *rest[-1].args)
    return (
        terms.mul(*rest) if rest and product.number == 1 else terms.mul(terms.number(product.number), *rest)
    )


def times(*operands: Term) -> Term:
    return assemble(factors(*operands), *terms.mul(*operands).shape)


def summands(term: Term) -> tuple[Term, ...]:
    return term.args if term.op is Op.ADD else () if is_zero(term) else (term,)


def plus(first: Term, *rest: Term) -> Term:
    kept = [summand for term in (first, *rest) for summand in summands(term)]
    return terms.add(*kept) if kept else first


def negated(term: Term) -> Term:
    return plus(terms.zero(*term.shape), *(times(terms.MINUS_ONE, part) for part in summands(term)))


def minus(left: Term, right: Term) -> Term:
    return plus(left, negated(right))


def transposed(term: Term) -> Term:
    if term.is_scalar or term.op is Op.IDENTITY:
        return term
    if term.op is Op.ZERO:
        return terms.zero(term.cols, term.rows)
    if term.op is Op.TRANSPOSE:
        return term.args[0]
    if term.op is Op.MUL:
        number, scalars, chain = factors(term)
        return assemble(Factors(number, scalars, tuple(map(transposed, chain[::-1]))), term.cols, term.rows)
    return terms.transpose(term)


def inverted(term: Term) -> Term:
    if term is terms.identity(term.rows):
        return term
    return term.args[0] if term.op is Op.INVERSE else terms.inverse(term)


def traced(term: Term) -> Term:
    return terms.zero() if is_zero(term) else term if term.is_scalar else terms.trace(term)


def embedding(sizes: Sequence[Size], index: int) -> Term:
    """The matrix that puts a vector in one place of a stack, and zeros in the others."""
    width = sizes[index]
    return terms.stack(
        terms.identity(width) if at == index else terms.zero(size, width) for at, size in enumerate(sizes)
    )


def selection(sizes: Sequence[Size], index: int) -> Term:
    """The matrix that takes one part out of a stack."""
    height = sizes[index]
    return terms.block(
        [
            [
                terms.identity(height) if at == index else terms.zero(height, size)
                for at, size in enumerate(sizes)
            ]
        ]
    )


def partition(matrix: Term) -> tuple[list[Size], list[Size]]:
    """The heights and widths of a block matrix's blocks."""
    grid = matrix.grid
    return [row[0].rows for row in grid], [entry.cols for entry in grid[0]]


def part(matrix: Term, heights: Sequence[Size], row: int, widths: Sequence[Size], col: int) -> Term:
    """One block of a matrix that is cut into the given heights and widths."""
    body = unnamed(matrix)
    if body.op is Op.BLOCK and partition(body) == (list(heights), list(widths)):
        return body.grid[row][col]
    return times(selection(heights, row), matrix, embedding(widths, col))
