from gaussderive.algebra import terms as t
from gaussderive.algebra.prover.failures import Budget, NoProofError
from gaussderive.algebra.prover.kernel import prove_free


def prove_equal(lhs, rhs, premises, sizes):
    if lhs is not rhs and (lhs.ops | rhs.ops) & t.mask(*t.BINDERS):
        raise NoProofError("no method applies")
    return prove_free(lhs, rhs, premises, sizes, Budget(1_500_000))
