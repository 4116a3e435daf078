import pytest
import sympy as sp
from brute_force import Simulation, evaluate
from numpy.testing import assert_allclose
from sympy import MatrixSymbol

from gaussderive import InputError, Normal, derive, prove
from gaussderive.algebra.claims import Decision, Outcome
from gaussderive.algebra.decide import decide
from gaussderive.algebra.symbolic import from_sympy
from gaussderive.gaussian.model import Law, Model

n, m = sp.symbols("n m", integer=True, positive=True)
x, w, mu = (MatrixSymbol(name, n, 1) for name in ("x", "w", "mu"))
y, z, v = (MatrixSymbol(name, m, 1) for name in "yzv")
P, Q, F = (MatrixSymbol(name, n, n) for name in "PQF")
R, H, B = MatrixSymbol("R", m, m), MatrixSymbol("H", m, n), MatrixSymbol("B", n, m)
BAYES = {x: Normal(mu, P), y: Normal(H * x, R)}
SYMMETRIC = [sp.Q.positive_definite(matrix) for matrix in (P, R)]


def test_the_posterior_is_in_the_models_own_symbols():
    posterior = derive(BAYES, x, given=[y])

    assert posterior.covariance.doit() == (P.I + H.T * R.I * H).I
    assert posterior.mean.atoms(MatrixSymbol) == {P, H, R, mu, y}


def test_the_steps_are_sympy_and_name_the_gain():
    steps = derive(BAYES, x, given=y, method="substitution").steps

    assert all(isinstance(side, sp.Basic) for step in steps for side in (step.lhs, step.rhs))
    [gain] = [step for step in steps if step.lhs == MatrixSymbol("K", n, m)]
    assert gain.rhs.doit() == P * H.T * MatrixSymbol("S", m, m).I


@pytest.mark.parametrize("method", ["substitution", "joseph", "all"])
def test_the_forms_agree(method):
    first, second = (derive(BAYES, x, [y], method=chosen) for chosen in ("precision", method))

    assert first.covariance != second.covariance
    assert prove(first.covariance, second.covariance, SYMMETRIC).verdict == "proved"
    assert prove(first.mean, second.mean, SYMMETRIC).verdict == "proved"


def test_a_joint_is_a_block_matrix():
    joint = derive(BAYES, [x, y], method="precision")

    assert joint.covariance.blocks.applyfunc(lambda block: block.doit()).tolist() == [
        [P, P * H.T],
        [H * P, R + H * P * H.T],
    ]


def test_what_is_independent_is_dropped():
    model = BAYES | {z: Normal(y, R), w: Normal(0, Q)}

    assert derive(model, x, [y, z, w]).mean == derive(BAYES, x, [y]).mean


def test_a_tuple_of_variables_has_correlated_noises():
    joint = Normal([mu, 0], [[P, B], [B.T, R]])
    posterior = derive({(x, v): joint, y: Normal(H * x + v, 0)}, x, [y])

    mean, covariance = sp.BlockMatrix([[mu], [sp.ZeroMatrix(m, 1)]]), sp.BlockMatrix(joint.covariance)
    law = Law((from_sympy(x), from_sympy(v)), from_sympy(mean), from_sympy(covariance))
    world, *expected = Simulation(Model([law])).distribution(from_sympy(x), [from_sympy(H * x + v)])
    world[from_sympy(y)] = evaluate(from_sympy(H * x + v), world)
    for found, value in zip((posterior.mean, posterior.covariance), expected, strict=True):
        assert_allclose(evaluate(from_sympy(found), world), value)


def test_scalar_variables():
    a, b, c = sp.symbols("a b c", real=True)
    s, t = sp.symbols("s t", positive=True)
    posterior = derive({a: Normal(c, t**2), b: Normal(a, s**2)}, a, b)

    assert sp.simplify(posterior.mean - (c * s**2 + b * t**2) / (s**2 + t**2)) == 0


def test_an_affine_target():
    assert derive(BAYES, H * x).covariance.doit() == H * P * H.T


def test_a_singular_noise_rules_out_the_precision_form():
    model = {x: Normal(mu, B * R * B.T), y: Normal(H * x, R)}

    assert not derive(model, x, [y]).covariance.has(sp.Inverse(B * R * B.T))
    with pytest.raises(InputError, match="precision method needs"):
        derive(model, x, [y], method="precision")


def test_new_names_avoid_the_users_letters():
    K, S = MatrixSymbol("K", n, n), MatrixSymbol("S", m, m)
    steps = derive({x: Normal(mu, K), y: Normal(H * x, S)}, x, y, method="substitution").steps

    defined = [step.lhs if step.sign == ":=" else step.rhs for step in steps if ":" in step.sign]
    assert {name.name for name in defined} == {"V", "G", "e", "r"}


def test_a_result_that_cannot_be_proved_gives_way_to_the_next_shortest(monkeypatch):
    def weaker(claim, facts):
        return Decision(Outcome.TESTED, reason="too long") if claim.variables else decide(claim, facts)

    monkeypatch.setattr("gaussderive.derivation.proving.decide", weaker)

    assert derive(BAYES, x, y).mean == derive(BAYES, x, y, method="substitution").mean
    with pytest.raises(InputError, match="not proved: too long"):
        derive(BAYES, x, y, method="precision")


def test_jupyter_shows_the_derivation():
    assert r"\mathrm{Cov}[x \mid y]" in derive(BAYES, x, [y])._repr_markdown_()


@pytest.mark.parametrize(
    ("model", "target", "given", "message"),
    [
        ({x: Normal(w, P), w: Normal(F * x, Q)}, x, [], "cyclic"),
        ({x: Normal(mu, P), w: Normal(x * x.T * x, Q)}, w, [], "not an affine function"),
        ({x: Normal(mu, P), w: Normal(mu, x * x.T + Q)}, w, [], "is random"),
        ({y: Normal(H * x, R)}, x, [y], r"\$x\$ has no law"),
        ({x: Normal(mu, R)}, x, [], "covariance of x must be n×n"),
        ({x: Normal(y, P)}, x, [], "mean of x must be n×1"),
        ({(x, y): Normal([mu], P)}, x, [], "needs 2×1 blocks"),
        ({x: (mu, P)}, x, [], "to a Normal"),
        (BAYES, x, [z], "not in the model"),
        (BAYES, x, [x], "both asked about and given"),
        (BAYES, "x", [], "SymPy expression is needed"),
        (BAYES, [], [], "no target"),
    ],
)
def test_a_faulty_model_or_query_is_named(model, target, given, message):
    with pytest.raises(InputError, match=message):
        derive(model, target, given)
