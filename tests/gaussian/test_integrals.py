import itertools

import numpy as np
import pytest
from brute_force import Simulation, evaluate
from numpy.testing import assert_allclose

from gaussderive.algebra import terms as t
from gaussderive.algebra.sizes import Size
from gaussderive.algebra.terms import density, mul, sub, symbol
from gaussderive.algebra.terms import transpose as tr
from gaussderive.gaussian.information import entropy, kl_divergence
from gaussderive.gaussian.integrals import gaussian_integral
from gaussderive.gaussian.model import Law, Model, NotGaussian

n, m = Size.of("n"), Size.of("m")
x, mu, a, y = symbol("x", n), symbol("mu", n), symbol("a", n), symbol("y", m)
P, Q, A, R, H = *(symbol(name, n, n) for name in "PQA"), symbol("R", m, m), symbol("H", m, n)
STEP = 0.4
GRID = np.arange(-10, 10, STEP)


@pytest.mark.parametrize(
    "integrand",
    [
        mul(x, tr(x), density(mu, x, P)),
        mul(symbol("c"), density(y, mul(H, x), R), density(x, mu, P), tr(sub(x, a)), A, x),
        t.exp(sub(mul(tr(a), x), t.add(mul(tr(x), t.add(P, A), x), mul(tr(a), x, tr(x), a)))),
    ],
)
def test_integral_agrees_with_a_grid_sum(integrand):
    points = (np.array(point)[:, None] for point in itertools.product(GRID, repeat=2))
    expected = sum(evaluate(integrand, {x: point}) for point in points) * STEP**2

    assert_allclose(evaluate(gaussian_integral(integrand, x).value), expected, rtol=1e-6)


def test_integral_over_a_stack():
    joint = mul(y, density(y, mul(H, x), R), density(x, mu, P))

    assert_allclose(evaluate(gaussian_integral(joint, t.stack([x, y])).value), evaluate(mul(H, mu)))


@pytest.mark.parametrize(
    "integrand",
    [
        t.exp(mul(tr(a), x)),
        t.exp(t.power(mul(tr(x), x), t.number(2))),
        density(a, mu, mul(tr(x), x, P)),
        mul(t.inverse(mul(tr(x), x)), density(x, mu, P)),
    ],
)
def test_other_integrands_are_refused(integrand):
    with pytest.raises(NotGaussian):
        gaussian_integral(integrand, x)


def test_entropy_and_divergence_are_expected_logarithms():
    first = Simulation(Model([Law((x,), mu, P)]))
    own, other = (first.expectation(t.log(density(x, *law)))[1] for law in [(mu, P), (a, Q)])

    assert_allclose(evaluate(entropy(P)), -own)
    assert_allclose(evaluate(kl_divergence(mu, P, a, Q)), own - other)
