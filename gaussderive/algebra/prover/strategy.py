from gaussderive.algebra.prover.failures import NoProofError


def prove_equal(lhs, rhs, premises, sizes):
    raise NoProofError("no method applies")
