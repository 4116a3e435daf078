import itertools

import pytest
from brute_force import Simulation, evaluate
from numpy.testing import assert_allclose

from gaussderive.algebra import terms as t
from gaussderive.algebra.sizes import Size
from gaussderive.algebra.terms import add, mul, named, sub, symbol
from gaussderive.algebra.terms import transpose as tr
from gaussderive.gaussian.model import Law, Model, NotGaussian
from gaussderive.gaussian.moments import covariance, distribution, expectation

n, m = Size.of("n"), Size.of("m")
x, w, mu, a = (symbol(name, n) for name in ("x", "w", "mu", "a"))
y, v, b = (symbol(name, m) for name in "yvb")
P, Q, A = (symbol(name, n, n) for name in "PQA")
R, H, C, s, c = symbol("R", m, m), symbol("H", m, n), symbol("C", n, m), symbol("s"), symbol("c")
PRIOR, LIKELIHOOD = Law((x,), mu, P), Law((y,), add(mul(H, x), b), R)
BAYES = Model([PRIOR, LIKELIHOOD])


def correlated(first, second):
    return {((x,), (v,)): C, ((v,), (x,)): tr(C)}.get((first.variables, second.variables))


JOINT = t.block([[P, C], [tr(C), R]])
MODELS = {
    "independent": Model([PRIOR, Law((v,), b, R)]),
    "correlated": Model([PRIOR, Law((v,), b, R)], correlated),
    "blocks": Model([Law((x, v), t.stack([mu, b]), named("S", JOINT))]),
    "precision": Model([Law((x, v), symbol("g", n.plus(m)), t.inverse(JOINT))]),
    "child": Model([PRIOR, Law((v,), mul(H, x), t.inverse(R))]),
}
z = named("z", add(mul(H, x), v))
POLYNOMIALS = [
    mul(x, tr(z)),
    mul(tr(sub(x, a)), A, x),
    t.trace(mul(A, x, tr(z), H)),
    mul(tr(a), x, z),
    mul(tr(a), x, tr(b), z, A),
    mul(tr(mul(x, tr(a))), A, mul(x, tr(v))),
    t.block([[mul(x, tr(x)), x], [tr(x), c]]),
    mul(t.block([[x, a]]), tr(t.block([[z, v]]))),
    t.power(mul(tr(x), A, x), t.number(2)),
    mul(x, tr(x), A, x, tr(z)),
    mul(x, tr(z), v),
    t.log(mul(t.density(z, mul(H, x), R), t.inverse(t.density(x, a, Q)))),
]


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("given", [(), (x,), (v,), (z,), (z, x), (named("u", mul(tr(a), x)), v)], ids=str)
def test_distribution_agrees_with_brute_force(name, given):
    target = t.stack([x, z, mul(tr(v), b)])
    world, *expected = Simulation(MODELS[name]).distribution(target, given)

    for found, value in zip(distribution(target, MODELS[name], given), expected, strict=True):
        assert_allclose(evaluate(found, world), value, atol=1e-9)


@pytest.mark.parametrize(("term", "given"), list(itertools.product(POLYNOMIALS, [(), (z,)])))
def test_expectation_agrees_with_quadrature(term, given):
    model = MODELS["correlated"]
    world, expected = Simulation(model).expectation(term, given)

    assert_allclose(evaluate(expectation(term, model, given), world), expected, atol=1e-9)


def test_variance_of_a_quadratic_form():
    form, centred = mul(tr(x), P, x), Model([Law((x,), t.zero(n), Q)])

    expected = 2 * evaluate(t.trace(mul(P, Q, P, Q)))
    assert_allclose(evaluate(covariance(form, form, centred)), expected)


def test_scalar_variable_scales_a_vector():
    model = Model([Law((s,), c, symbol("q")), Law((x,), mul(s, a), P)])
    world, *expected = Simulation(model).distribution(s, [x])

    assert_allclose([evaluate(found, world) for found in distribution(s, model, [x])], expected)


@pytest.mark.parametrize("model", [BAYES, Model([LIKELIHOOD])])
def test_conditioning_on_the_parents_gives_back_the_law(model):
    assert distribution(y, model, [x]) == (LIKELIHOOD.mean, R)


def test_a_law_may_be_nonlinear_in_what_is_given():
    mean = t.apply("f(#1)", [x], m)
    model = Model([PRIOR, Law((y,), mean, R)])

    assert distribution(y, model, [x]) == (mean, R)
    with pytest.raises(NotGaussian) as raised:
        expectation(y, model)
    assert raised.value.term is mean


def test_independence_is_asked_about_only_where_it_matters():
    asked = []
    model = Model([PRIOR, Law((v,), b, R), Law((w,), a, Q)], lambda *pair: asked.append(pair))

    expectation(z, model)
    assert not asked
    covariance(z, x, model)
    assert [(first.variables, second.variables) for first, second in asked] == [((v,), (x,))]


def test_two_moments_need_no_normality_but_the_rest_does():
    model = Model([PRIOR._replace(gaussian=False), LIKELIHOOD])

    assert covariance(y, y, model) is covariance(y, y, BAYES)
    assert distribution(y, model, [x]) == (LIKELIHOOD.mean, R)
    for refused in (
        lambda: distribution(y, model),
        lambda: expectation(x, model, [y]),
        lambda: expectation(mul(x, tr(x), x), model),
    ):
        with pytest.raises(NotGaussian, match="not said to be normal"):
            refused()


def test_uncorrelated_is_not_independent_unless_normal():
    laws = [PRIOR._replace(gaussian=False), Law((w,), a, Q)]

    with pytest.raises(NotGaussian):
        expectation(x, Model(laws, lambda *pair: t.zero(n, n)), [w])


@pytest.mark.parametrize("given", [(), (w,)])
def test_a_cycle_is_refused(given):
    with pytest.raises(NotGaussian, match="cyclic"):
        expectation(x, Model([Law((x,), w, P), Law((w,), x, Q)]), given)


def test_a_family_member_with_no_law_is_not_taken_for_a_constant():
    i, j, one = symbol("i"), symbol("j"), t.number(1)
    x_i, x_j = (t.apply("x_{#1}", [index], n) for index in (i, j))
    model = Model([Law((x_i,), mu, P)])

    assert expectation(t.sum_over(x_i, i, one, c), model) is t.sum_over(mu, i, one, c)
    with pytest.raises(NotGaussian, match="no law"):
        expectation(x_j, model)
