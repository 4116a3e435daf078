"""The prover alone, against a floating-point oracle that shares no code with it.

True identities are grown by sound rewrites, and each is then spoiled by one edit. For a longer run:
`GAUSSDERIVE_CASES=20000 pytest tests/algebra/test_random_identities.py -s`.
"""

import os
from contextlib import suppress
from functools import partial
from random import Random

import numpy as np

from gaussderive.algebra.facts import Premises
from gaussderive.algebra.prover.failures import NoProofError
from gaussderive.algebra.prover.strategy import prove_equal
from gaussderive.algebra.terms import ShapeError

CASES = int(os.environ.get("GAUSSDERIVE_CASES", "300"))
LEAVES = {"nn": "ABSP", "nk": "U", "kn": "V", "n1": "xu", "k1": "w", "11": "ac"}
FACTS = ("sym(S)", "pd(P)")
# For each shape, pairs of equal forms. A field such as {nk0} is a random term of that shape.
REWRITES = {
    "nn": [
        ("({nn0}*{nn1}).T", "{nn1}.T*{nn0}.T"),
        ("inv({nn0}*{nn1})", "inv({nn1})*inv({nn0})"),
        ("inv({nn0}) - inv({nn1})", "inv({nn0})*({nn1} - {nn0})*inv({nn1})"),
        ("inv(I(n) + {nk0}*{kn0})", "I(n) - {nk0}*inv(I(k) + {kn0}*{nk0})*{kn0}"),
        ("inv(A + {n10}*u.T)", "inv(A) - inv(A)*{n10}*u.T*inv(A)/(1 + u.T*inv(A)*{n10})"),
        ("[[I(n), O(n,k)]]*inv([[{nn0}, U], [V, I(k)]])*[[I(n)], [O(k,n)]]", "inv({nn0} - U*V)"),
        ("{nn0}*({nn1} + S)", "{nn0}*{nn1} + {nn0}*S.T"),
    ],
    "n1": [("{n10}*{n11}.T*x", "(x.T*{n11})*{n10}"), ("({nn0} + {s0}*B)*u", "{nn0}*u + B*u*{s0}")],
    "11": [
        ("tr({nk0}*{kn0})", "tr({kn0}*{nk0})"),
        ("tr({nn0}*{n10}*u.T + I(n))", "{n10}.T*{nn0}.T*u + n"),
        ("det({nn0}*{nn1})", "det({nn1}.T)*det({nn0})"),
        ("det(I(n) + {nk0}*{kn0})", "det(I(k) + {kn0}*{nk0})"),
        ("det(-{s0}*{nn0})", "(-1)**n*{s0}**n*det({nn0})"),
        ("sqrt({s0}**2*det(P))", "abs({s0})*sqrt(det(P))"),
        ("log(abs(det({nn0}*B)))", "log(abs(det({nn0}))) + log(det(B)**2)/2"),
        ("exp(a + c/2)*{s0}", "{s0}*sqrt(exp(c))/exp(-a)"),
    ],
}
EDITS = [
    (".T", ""),
    ("inv(", "("),
    ("abs(", "("),
    (" + ", " - "),
    (" - ", " + "),
    ("A", "B"),
    ("S", "A"),
    ("P", "S"),
]
EDITS += [
    ("B", "B.T"),
    ("x", "u"),
    ("U", "V.T"),
    ("**n", "**k"),
    ("**2", ""),
    ("(-1)**n", "1"),
    ("tr(", "det("),
]


def twins(shape, depth, rng):
    """Two texts with the same value."""
    if not depth or rng.random() < 0.25:
        return (rng.choice(LEAVES[shape]),) * 2
    forms = rng.choice(REWRITES.get(shape, [("{nn0}*U",) * 2 if shape == "nk" else ("V*{nn0}",) * 2]))
    fields = {"nn0": "nn", "nn1": "nn", "nk0": "nk", "kn0": "kn", "n10": "n1", "n11": "n1", "s0": "11"}
    parts = {name: twins(of, depth - 1, rng) for name, of in fields.items() if name in forms[0]}
    texts = [
        f"({form.format(**{name: x[at] for name, x in parts.items()})})" for at, form in enumerate(forms)
    ]
    return tuple(rng.sample(texts, 2))


def spoiled(text, rng):
    places = [(at, old, new) for old, new in EDITS for at in range(len(text)) if text.startswith(old, at)]
    places = [x for x in places if x[1] != "x" or text[x[0] - 1] != "e"]  # not the x of exp
    at, old, new = rng.choice([*places, (0, "", "2*")])
    return text[:at] + new + text[at + len(old) :]


class Number:
    """A NumPy matrix with the operators of the texts."""

    def __init__(self, value):
        self.a = (
            np.block([[x.a for x in row] for row in value])
            if isinstance(value, list)
            else np.atleast_2d(value)
        )

    T = property(lambda self: Number(self.a.T))
    __add__ = __radd__ = lambda self, other: Number(self.a + array(other))
    __sub__ = lambda self, other: Number(self.a - array(other))  # noqa: E731
    __rsub__ = lambda self, other: Number(other - self.a)  # noqa: E731
    __neg__ = lambda self: Number(-self.a)  # noqa: E731
    __truediv__ = lambda self, other: Number(self.a / array(other))  # noqa: E731
    __pow__ = lambda self, other: Number(self.a ** array(other))  # noqa: E731
    __rpow__ = lambda self, other: Number(float(other) ** self.a)  # noqa: E731
    __rmul__ = lambda self, other: Number(other) * self  # noqa: E731

    def __mul__(self, other):
        a, b = self.a, array(other)
        return Number(a * b if 1 in (a.size, b.size) else a @ b)


def array(value):
    return value.a if isinstance(value, Number) else Number(value).a


def oracle_refutes(lhs, rhs, seed):
    """Whether the sides are far apart at several points, since one may be ill-conditioned."""
    rng = np.random.default_rng(seed)
    functions = {"inv": np.linalg.inv, "tr": np.trace, "det": np.linalg.det}
    functions |= {"abs": np.abs, "sqrt": np.sqrt, "log": np.log, "exp": np.exp}
    apart = 0
    for n, k in [(3, 2), (2, 3), (4, 3)] * 4:
        sizes = {"n": n, "k": k, "1": 1}
        values = {x: rng.normal(size=[sizes[s] for s in shape]) for shape, xs in LEAVES.items() for x in xs}
        values |= {
            "S": values["S"] + values["S"].T,
            "P": values["P"] @ values["P"].T + np.eye(n),
            "n": n,
            "k": k,
        }
        names = {name: Number(value) for name, value in values.items()}
        names |= {name: lambda x, f=f: Number(f(array(x))) for name, f in functions.items()}
        names |= {
            "I": lambda x: Number(np.eye(x.a.item())),
            "O": lambda *x: Number(np.zeros([s.a.item() for s in x])),
        }
        with suppress(np.linalg.LinAlgError), np.errstate(all="ignore"):
            left, right = (
                array(eval(side.replace("[[", "Block([[").replace("]]", "]])"), names | {"Block": Number}))
                for side in (lhs, rhs)
            )
            apart += 1e-4 * (1 + np.abs(left).max()) < np.abs(left - right).max() < 1e7
    return apart >= 3


def test_prover_proves_most_true_identities_and_no_false_one(term):
    premises = Premises.of(map(term, FACTS))

    def proves(lhs, rhs):
        with suppress(NoProofError):
            return prove_equal(term(lhs), term(rhs), premises, {}) == []
        return False

    def fits(lhs, rhs):
        with suppress(ShapeError):
            return term(lhs).shape == term(rhs).shape
        return False

    proved = false = 0
    for seed in range(CASES):
        rng = Random(seed)
        lhs, rhs = twins(rng.choice(list(REWRITES)), 1 + (seed % 3 == 0), rng)
        proved += proves(lhs, rhs)
        miss = next(x for x in iter(partial(spoiled, rhs, rng), None) if fits(lhs, x))
        if oracle_refutes(lhs, miss, seed):
            false += 1
            assert not proves(lhs, miss), (lhs, miss)
    print(f"proved {proved} of {CASES} true identities, and none of {false} false ones")
    assert proved > 0.9 * CASES
    assert false > 0.7 * CASES
