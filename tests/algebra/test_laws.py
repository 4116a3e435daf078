"""Each law is proved, and its near miss is refuted and is beyond the prover alone."""

import pytest

from gaussderive.algebra.claims import Outcome
from gaussderive.algebra.counterexamples import find_counterexample
from gaussderive.algebra.decide import decide
from gaussderive.algebra.facts import Premises
from gaussderive.algebra.prover.failures import NoProofError
from gaussderive.algebra.prover.strategy import prove_equal

# ruff: noqa: E501
# A claim, then a piece of it and what spoils it.
LAWS = [
    ("(A+B)**2 == A*A + A*B + B*A + B*B", "B*A", "A*B"),
    ("inv(A + U*V) == inv(A) - inv(A)*U*inv(I(k) + V*inv(A)*U)*V*inv(A)", "I(k) +", "I(k) -"),
    ("inv(A + u*v.T)*u == inv(A)*u/(1 + v.T*inv(A)*u)", "v.T*inv(A)*u", "u.T*inv(A)*v"),
    ("sym(A); x.T*A*u == u.T*A*x", "sym(A);", ""),
    ("tr(A*B*C) == tr(B.T*A.T*C.T)", "B.T*A.T", "A.T*B.T"),
    ("tr(inv(I(n) + U*V)) == tr(inv(I(k) + V*U)) + n - k", "+ n - k", ""),
    ("det([[A, U], [V, I(k)]]) == det(A - U*V)", "A - U", "A + U"),
    ("det([[A, u], [v.T, a]]) == det(A)*(a - v.T*inv(A)*u)", "inv(A)", "inv(A.T)"),
    ("det(A*A) + det(-A) == det(A)*(det(A) + (-1)**n)", "(-1)**n", "1"),
    ("det([[A, B], [B, A]]) == det(A + B)*det(A - B)", "det(A + B)*det(A - B)", "det(A*A - B*B)"),
    ("inv([[a, c], [d, e]]) == [[e, -c], [-d, a]]/(a*e - c*d)", "[e, -c], [-d", "[e, -d], [-c"),
    ("[[O(m,n), I(m)], [I(n), O(n,m)]].T*[[O(m,n), I(m)], [I(n), O(n,m)]] == I(m+n)", "== ", "== 2*"),
    ("sqrt(a**2*x.T*x) == abs(a)*sqrt(x.T*x)", "abs(a)", "a"),
    ("sqrt(1 - a)*sqrt(1 + a) == sqrt(1 - a**2)", "1 + a", "1 - a"),
    ("log(a**2*exp(c)) == 2*log(abs(a)) + c", "2*log", "log"),
    ("exp(a/3)**3*exp(c) == exp(a + c)", "**3", "**2"),
    ("pd(S); det(2*pi*S)**(-1/2) == (2*pi)**(-n/2)/sqrt(det(S))", "-n/2", "-1/2"),
    ("N(x, u, A)*N(x, v, B) == N(u, v, A+B)*N(x, u + A*inv(A+B)*(v-u), A*inv(A+B)*B)", "(v-u)", "(u-v)"),
    ("N(a, c, s**2) == exp(-(a-c)**2/(2*s**2))/(sqrt(2*pi)*abs(s))", "abs(s)", "s"),
    ("f(a + c, A*inv(A)*x) == f(c + a, x)", "c + a", "c - a"),
    ("tr(X*inv(X.T*X)*X.T) == k", "== k", "== n"),
    ("det(V*A*V.T)*det(inv(V*A*V.T)*V*V.T) == det(V*V.T)", "== ", "== 2*"),
    ("grad(log(det(A)) + tr(B*inv(A)), A) == (inv(A) - inv(A)*B*inv(A)).T", ").T", ")"),
    ("pd(S); grad(log(N(x, u, S)), S) == (inv(S)*(x-u)*(x-u).T*inv(S) - inv(S))/2", "/2", ""),
    ("grad(inv(A + a*B), a) == -inv(A + a*B)*B*inv(A + a*B)", "== -", "== "),
    ("grad(grad(x.T*A*x + (u.T*x)**2, x), x) == A + A.T + 2*u*u.T", "A + A.T", "2*A"),
    ("grad(log(f(a)), a) == grad(f(a), a)/f(a)", "grad(f(a), a)/f(a)", "0"),
    ("grad([[x], [y]].T*[[A*x], [H*x]], x) == (A + A.T)*x + H.T*y", "+ H.T", "- H.T"),
    ("sym(A); sym(B); A*B == B*A; (A*B).T == A*B", "A*B == B*A;", ""),
    ("sym(inv(A + B*C)*D); (inv(A + B*C)*D).T == inv(A + B*C)*D", "== inv(A + B*C)*D", "== D*inv(A + B*C)"),
    ("Prod(a[i], i, 1, j) == a[j]*Prod(a[i], i, 1, j - 1)", "a[j]*", "a[1]*"),
    ("inv(kron(A, R) + kron(B, R)) == kron(inv(A + B), inv(R))", "inv(R)", "R"),
    ("grad(vec(A).T*vec(B), A) == B", "== B", "== B.T"),
    ("det([[O(m,n), R], [A, H.T]]) == (-1)**(m*n)*det(A)*det(R)", "m*n", "m + n"),
    ("inv([[O(m,n), R], [A, O(n,m)]]) == [[O(n,m), inv(A)], [inv(R), O(m,n)]]", "inv(A)", "inv(A.T)"),
    ("det(I(n) - X*inv(X.T*X)*X.T) == 0", "I(n) -", "I(n) +"),
    ("A*A**L*A**m == A**(L + m + 1)", " + 1", ""),
    ("Sum(a[i] - a[i-1], i, 1, L) == a[L] - a[0]", "a[0]", "a[1]"),
    ("Sum(a[i], i, 1, m) + Sum(a[i], i, m + 1, L) == Sum(a[i], i, 1, L)", "m + 1", "m"),
    ("H.T*R - (I(n) - H.T*G)*P*G.T == O(n,m); H.T == P*G.T*inv(G*P*G.T + R)", "+ R", "- R"),
    ("(a + c)*d == a - c; d == (a - c)/(a + c)", "d == (a - c)", "d == (c - a)"),
    ("sqrt(Prod(1 - a[i], i, 1, j))**2 == (1 - a[j])*Prod(1 - a[i], i, 1, j - 1)", "(1 - a[j])", "a[j]"),
    ("orthogonal(Q); det(Q*A*Q.T)*det(Q)**2 == det(A)", "**2", ""),
    ("U.T*U == I(k); (U*w).T*U*b == w.T*b", "U.T*U == I(k);", ""),
    ("u.T*u == 1; (I(n) - 2*u*u.T)**2 == I(n)", "2*u", "u"),
    ("idempotent(P); inv(I(n) + P) == I(n) - P/2", "P/2", "I(n)/2"),
    ("idempotent(P); idempotent(Q); P*P*Q*Q == P*Q", "== P*Q", "== Q*P"),
    ("diagonal(A); diagonal(B); A*inv(B)*C == inv(B)*A*C", "diagonal(B);", ""),
    ("pd(S); inv(sqrt(S))*S*S**(-1/2) == I(n)", "-1/2", "1/2"),
    ("A*A.T == S; pd(S); (inv(A)*x).T*inv(A)*x == x.T*inv(S)*x", "A*A.T", "A.T*A"),
    ("A*u == a*u; u.T*A*A*u == a**2*u.T*u", "u.T*A*A", "u.T*A*A.T"),
    ("X.T*(x - X*w) == O(k,1); w == inv(X.T*X)*X.T*x", "== inv", "== -inv"),
    ("s**2 == a**2 + c**2; (s**2 - a**2)/s**2 == c**2/(a**2 + c**2)", "== c**2/", "== a**2/"),
    ("A*B*A.T == I(n); inv(B) == A.T*A", "== A.T*A", "== A*A.T"),
    ("pd([[A, U], [V, I(k)]]); (V*inv(A)).T == inv(A)*U", "== inv(A)", "== A"),
    ("inv([[A, B], [C, D]]) == [[P, Q], [S, A[1]]]; P == inv(A - B*inv(D)*C)", "A - B", "A + B"),
    ("inv(kron(A, R))*vec(H) == vec(inv(R)*H*inv(A).T)", "(A).T", "(A)"),
    ("vec(H).T*kron(A, R)*vec(G) == tr(H.T*R*G*A.T)", "A.T", "A"),
    ("tr(kron(A + B, R).T)*det(kron(A, R)) == tr(A + B)*tr(R)*det(A)**m*det(R)**n", "**m", "**n"),
    ("Sum((a[i] - c)**2, i, 1, L) == Sum(a[j]**2, j, 1, L) - 2*c*Sum(a[i], i, 1, L) + L*c**2", "L*c", "c"),
    ("Sum(x[i], i, 1, L) == L*u; Sum((x[i]-u)*(x[i]-u).T, i, 1, L) == Sum(x[i]*x[i].T, i, 1, L) - L*u*u.T", "- L", "+ L"),
    ("Sum(x[i].T*A*u[i], i, 1, L) == tr(A*Sum(u[i]*x[i].T, i, 1, L))", "tr(A", "tr(A.T"),
    ("grad(Sum((a[i] - u.T*x[i])**2, i, 1, L), u) == 2*Sum(x[i]*x[i].T, i, 1, L)*u - 2*Sum(a[i]*x[i], i, 1, L)", "- 2", "+ 2"),
    ("log(Prod(N(x[i], u, S), i, 1, L)) == -L*log(det(2*pi*S))/2 - tr(inv(S)*Sum((x[i]-u)*(x[i]-u).T, i, 1, L))/2", "-L*", "-"),
    ("Prod(c*a[i], i, 1, L) == c**L*a[L]*Prod(a[i], i, 1, L-1)", "c**L", "c"),
    ("Sum(Sum(a[i,j]*c[i], j, 1, m), i, 1, L) == Sum(Sum(c[j]*a[j,i], j, 1, L), i, 1, m)", "a[j,i]", "a[i,j]"),
    ("Sum(a[i]/Sum(a[j], j, 1, L), i, 1, L) == 1", "== 1", "== L"),
    ("Sum(abs(2*a[i]), i, 0, L) == 2*Sum(abs(a[i]), i, 0, L)", "Sum(abs(a[i]), i, 0, L)", "abs(Sum(a[i], i, 0, L))"),
    ("orthogonal(U); orthogonal(K); diagonal(W); X == U*W*K.T; inv(X.T*X + a*I(k)) == K*inv(W**2 + a*I(k))*K.T", "orthogonal(U);", ""),
    ("orthogonal(U); inv(U*W*U.T + a*I(n))*U == U*inv(W + a*I(k))", "inv(W", "inv(W.T"),
    ("pd(S); sqrt(S**2) == S", "pd(S)", "sym(S)"),
    ("pd(S); sqrt(S.T*S)*(S*S)**(-1/2) == I(n)", "-1/2", "1/2"),
    ("[[A, B], [C, D]]*[[P], [S]] == [[I(n)], [O(n,n)]]; A*P + B*S == I(n)", "B*S", "C*S"),
    ("[[A, B], [C, D]]*[[P, Q], [S, A[1]]] == I(2*n); S == -inv(D)*C*P", "C*P", "B*P"),
]  # fmt: skip


@pytest.mark.parametrize("law", [law for law, _, _ in LAWS])
def test_law_is_proved(stated, law):
    decision = decide(*stated(law))

    assert decision.outcome is Outcome.PROVED, decision.reason


@pytest.mark.parametrize("miss", [law.replace(old, new) for law, old, new in LAWS])
def test_near_miss_is_refuted(stated, miss):
    claim, facts = stated(miss)

    assert decide(claim, facts).outcome is Outcome.REFUTED
    found = find_counterexample(claim, facts)
    assert found.lhs != found.rhs
    with pytest.raises(NoProofError):
        prove_equal(claim.lhs, claim.rhs, Premises.of(facts), {"n": 5, "m": 3, "k": 2})
