import random

import pytest
from brute_force import evaluate
from numpy.testing import assert_allclose

from gaussderive.algebra import terms as t
from gaussderive.algebra.claims import Has, Property
from gaussderive.algebra.latex import latex
from gaussderive.algebra.sizes import ONE, Size
from gaussderive.algebra.terms import add, inverse, mul, sub, symbol
from gaussderive.algebra.terms import transpose as tr
from gaussderive.gaussian.simplify import simplify
from gaussderive.gaussian.tidy import selection

n, m = Size.of("n"), Size.of("m")
A, P, Q = (symbol(name, n, n) for name in "APQ")
x, y, s = symbol("x", n), symbol("y", n), symbol("s")
JOINT = t.named("S", t.block([[P, symbol("B", n, m)], [symbol("C", m, n), symbol("R", m, m)]]))
FACTS = [Has(JOINT, Property.SYMMETRIC)]


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (mul(A, inverse(P), P, x), "A x"),
        (mul(inverse(P), A, P, x), "P^{-1} A P x"),
        (add(mul(A, x), mul(A, y)), "A (x + y)"),
        (add(mul(A, P), mul(Q, A)), "A P + Q A"),
        (mul(inverse(add(P, Q)), add(mul(Q, x), mul(P, x))), "x"),
        (sub(tr(mul(A, P)), mul(P, tr(A))), r"0_{n \times n}"),
        (tr(Q), "Q^{T}"),
        (tr(symbol("B", n, m)), "C"),
        (mul(selection([n, m], 1), JOINT, tr(selection([n, m], 0))), "C"),
        (mul(inverse(mul(s, t.identity(n))), s, x), "x"),
    ],
)
def test_simplest_form(term, expected):
    assert latex(simplify(term, FACTS)) == expected


def random_term(rng, rows, cols, depth):
    kind = rng.randrange(6) if depth else 0
    if kind == 0:
        return symbol(f"{rng.choice('PQ')}_{rows}{cols}", rows, cols)
    if kind == 1:
        return tr(random_term(rng, cols, rows, depth - 1))
    if kind == 2:
        return rng.choice([add, sub])(*(random_term(rng, rows, cols, depth - 1) for _ in "ab"))
    if kind == 3:
        return mul(random_term(rng, ONE, ONE, depth - 1), random_term(rng, rows, cols, depth - 1))
    if kind == 4:
        return mul(inverse(random_term(rng, rows, rows, 0)), random_term(rng, rows, cols, depth - 1))
    inner = rng.choice([n, m, ONE])
    return mul(random_term(rng, rows, inner, depth - 1), random_term(rng, inner, cols, depth - 1))


@pytest.mark.parametrize("seed", range(100))
def test_simplifying_keeps_the_value(seed):
    rng = random.Random(seed)
    term = random_term(rng, rng.choice([n, ONE]), rng.choice([n, m, ONE]), 5)

    assert_allclose(evaluate(simplify(term)), evaluate(term), atol=1e-9)
