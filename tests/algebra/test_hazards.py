"""False statements that a careless method would prove, and work that must be refused."""

import pytest

from gaussderive.algebra import terms as t
from gaussderive.algebra.claims import AtLeast, Claim, Has, Outcome, Property, Relation
from gaussderive.algebra.counterexamples import find_counterexample
from gaussderive.algebra.decide import decide
from gaussderive.algebra.facts import Premises
from gaussderive.algebra.prover.failures import NoProofError
from gaussderive.algebra.prover.strategy import prove_equal
from gaussderive.algebra.screening import Screen
from gaussderive.algebra.sizes import Size


@pytest.mark.parametrize(
    "text",
    [
        "sqrt(det(A)**2) == det(A)",  # true near the base point only
        "sqrt(det(A*A.T)) == det(A)",
        "abs(det(A + u*v.T)) == det(A + u*v.T)",
        "sqrt(a**2) == a",
        "orthogonal(Q); det(Q) == 1",
        "A*u == a*u; u == O(n,1)",
        "P*P == P; P == I(n)",
        "A*B == A*C; B == C",
        "A*u == O(n,1); inv(V*X*(X.T*A*X))*X.T*u == O(k,1)",
        "(A + B)*u == O(n,1); u == O(n,1)",
        "idempotent(P); det(P) == 0",
        "det(X*inv(X.T*X)*X.T) == 0",
        "a*c == a*d; c == d",
        "a**2 == c**2; a == c",
        "U.T*U == I(k); U*U.T == I(n)",
        "X*inv(X.T*X)*X.T == I(n)",
        "tr(I(n) + U*V) == tr(I(k) + V*U)",
        "a[i] == c; Sum(a[i], i, 1, L) == L*c",  # the free i is not the bound one
        "Sum(a[i]*c[i], i, 1, L)*L == Sum(a[i], i, 1, L)*Sum(c[i], i, 1, L)",
        "Sum(a[i], i, 1, L) == Sum(a[i], i, 1, m)",
        "Prod(a[i], i, 1, L) == Prod(abs(a[i]), i, 1, L)",
        "log(a[1]) + abs(a[2]) == log(a[1]) + a[2]",
        "grad(f(x), x) == O(n,1)",
        "a == c; grad(a, a) == grad(c, a)",
    ],
)
def test_false_statement_is_beyond_the_prover_alone(stated, text):
    claim, facts = stated(text)

    assert decide(claim, facts).outcome is not Outcome.PROVED
    with pytest.raises(NoProofError):
        prove_equal(claim.lhs, claim.rhs, Premises.of(facts), {"n": 4, "m": 3, "k": 2})


@pytest.mark.parametrize(
    "text",
    ["inv(x*x.T - x*x.T) == A", "a == 1; a == 2; a == 3", "pd(a); pd(-a); a == 0", "log(-exp(a)) == a"],
)
def test_nothing_is_settled_without_a_witness(stated, text):
    assert decide(*stated(text)).outcome is Outcome.NO_WITNESS


def test_gradient_by_one_member_of_a_summed_family_is_not_judged(stated):
    assert decide(*stated("grad(Sum(a[i]**2, i, 1, L), a[i]) == 2*a[i]")).outcome is Outcome.GAVE_UP


def test_law_of_small_numbers_is_refuted(stated):
    assert decide(*stated("abs(a - 1000) == 1000 - a")).outcome is Outcome.REFUTED


def test_identity_with_no_base_point_is_only_tested(stated):
    assert decide(*stated("inv(A*B - B*A) == -inv(B*A - A*B)")).outcome is Outcome.TESTED


def test_conditions_name_the_sizes_inverses_and_signs_but_no_unrelated_fact(stated, term):
    decision = decide(*stated("pd(S); inv(X.T*X)*X.T*X*exp(log(a)) == a*I(k)"))

    assert set(decision.conditions) == {
        Has(term("X.T*X"), Property.INVERTIBLE),
        Has(term("a"), Property.POSITIVE_DEFINITE),
        AtLeast(Size.of("n"), Size.of("k")),
    }


@pytest.mark.parametrize(
    ("relation", "lhs", "rhs", "miss"),
    [
        (Relation.UP_TO_CONSTANT, "log(N(x, u, S))", "u.T*inv(S)*x - x.T*inv(S)*x/2", "-x.T*inv(S)*x/2"),
        (Relation.PROPORTIONAL, "N(x, u, S)*f(u)", "exp(-(x-u).T*inv(S)*(x-u)/2)", "exp(-x.T*inv(S)*x/2)"),
        (Relation.PROPORTIONAL, "a*A*x", "A*x/c", "A.T*x"),
    ],
)
def test_constants_are_free_of_the_variable(term, relation, lhs, rhs, miss):
    true, false = (Claim(term(lhs), term(side), relation, (term("x"),)) for side in (rhs, miss))

    assert (decide(true, []).outcome, decide(false, []).outcome) == (Outcome.PROVED, Outcome.REFUTED)
    assert (Screen([]).agrees(true), Screen([]).agrees(false)) == (True, False)


@pytest.mark.parametrize(
    "text",
    ["(A+B)**1000000000 == A", "9**9**9**9 == 1", "Sum(a[i], i, 1, 10**12) == 1", "I(100000) == 2*I(100000)"],
)
def test_huge_work_is_refused_with_a_reason(stated, text):
    decision = decide(*stated(text))

    assert decision.outcome is Outcome.GAVE_UP
    assert decision.reason


def test_definitions_that_double_are_proved_and_those_that_square_are_refused(term):
    doubled = squared = term("A")
    for at in range(200):
        doubled, squared = (
            t.named(f"D{at}", t.add(doubled, doubled)),
            t.named(f"S{at}", t.mul(squared, squared)),
        )

    assert decide(Claim(doubled, t.mul(t.number(2**200), term("A"))), []).outcome is Outcome.PROVED
    assert decide(Claim(squared, term("A")), []).outcome is Outcome.GAVE_UP


def test_long_chain_of_rank_one_updates_is_proved(term):
    inverse, total = term("inv(A)"), term("A")
    for at in range(12):
        u, v = (t.symbol(f"{name}{at}", Size.of("n")) for name in "uv")
        scale = t.inverse(t.add(t.number(1), t.mul(t.transpose(v), inverse, u)))
        inverse = t.named(f"P{at}", t.sub(inverse, t.mul(scale, inverse, u, t.transpose(v), inverse)))
        total = t.add(total, t.mul(u, t.transpose(v)))

    assert decide(Claim(inverse, t.inverse(total)), []).outcome is Outcome.PROVED
    with pytest.raises(NoProofError):
        prove_equal(t.transpose(inverse), t.inverse(total), Premises(), {})


def test_deep_nesting_does_not_exhaust_the_stack(term):
    nested = term("A")
    for _ in range(3000):
        nested = t.transpose(nested)

    assert decide(Claim(nested, term("A")), []).outcome is Outcome.PROVED


@pytest.mark.parametrize(
    "text",
    [
        "psd(a); psd(a*c); abs(c) == c",
        "psd(a**2*c); abs(c) == c",
        "psd(a**2*c); sqrt(a**2*c) + abs(c) == sqrt(a**2*c) + c",
        "psd(a*c); psd(a*d); abs(c*d) == c*d",
        "idempotent(P); psd(tr(P)*c); abs(c) + tr(P) == c + tr(P)",
    ],
)
def test_factor_that_may_be_zero_is_not_cancelled_from_a_sign(stated, text):
    claim, facts = stated(text)

    with pytest.raises(NoProofError):
        prove_equal(claim.lhs, claim.rhs, Premises.of(facts), {"n": 3})


@pytest.mark.parametrize("text", ["pd(a); psd(a*c); abs(c) == c", "psd(a - c); abs(c - a) == a - c"])
def test_weak_sign_of_one_factor_is_used(stated, text):
    assert decide(*stated(text)).outcome is Outcome.PROVED


@pytest.mark.parametrize(
    "text",
    ["psd(a); c*a == d*a; c == d", "idempotent(P); det(I(n) - P) == 0", "psd(a); psd(a*c); abs(c) == c"],
)
def test_zero_is_tried_where_the_premises_allow_it_by_name(stated, text):
    claim, facts = stated(text)

    assert decide(claim, facts).outcome is Outcome.REFUTED
    found = find_counterexample(claim, facts)
    assert found.lhs != found.rhs


def test_claim_defined_only_at_size_one_is_not_tested(stated):
    assert decide(*stated("pd(A); pd(B); sqrt(A*B) == sqrt(A)*sqrt(B)")).outcome is Outcome.NO_WITNESS


def test_false_law_does_not_pass_the_screen_by_coincidence(stated):
    claim, facts = stated("sym(A); sym(B); det(A + B) == det(A) + det(B)")

    assert Screen(facts).agrees(claim) is False
