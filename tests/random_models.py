"""Random linear-Gaussian networks, with every way of stating a law that derivations accept."""

import random

from gaussderive.algebra import terms as t
from gaussderive.algebra.sizes import ONE, Size
from gaussderive.derivation.notation import Names
from gaussderive.derivation.problem import Problem, equation
from gaussderive.gaussian.model import Law

SIZES = [Size.of("n"), Size.of("n"), Size.of("m"), Size.of("k"), ONE]


def random_mean(rng, label, size, earlier):
    parts = [
        parent
        if parent.rows == size and rng.random() < 0.3
        else t.mul(t.symbol(f"A_{{{label}{'abc'[at]}}}", size, parent.rows), parent)
        for at, parent in enumerate(rng.sample(earlier, min(len(earlier), rng.choice([0, 1, 1, 1, 2, 2]))))
    ]
    parts += [t.symbol(f"b_{{{label}}}", size)] * (rng.random() < 0.5)
    return t.add(*parts) if parts else t.zero(size)


def random_covariance(rng, label, size):
    letter = t.symbol(f"Q_{{{label}}}", size, size)
    scaled = t.mul(t.power(t.symbol(f"q_{{{label}}}"), t.number(2)), t.identity(size))
    return rng.choice([letter, letter, t.inverse(letter), scaled])


def random_problem(rng: random.Random, count: int):
    """A problem, and its variables that have noises of their own or are sums of fresh ones."""
    laws, crosses, variables = [], {}, []
    for label in map(str, range(1, count + 1)):
        size, kind = rng.choice(SIZES), rng.random()
        variable = t.symbol(f"x_{{{label}}}", size)
        law = Law((variable,), random_mean(rng, label, size, variables), random_covariance(rng, label, size))
        if kind < 0.2:
            noise = t.symbol(f"v_{{{label}}}", size)
            laws += [Law((noise,), t.zero(size), law.covariance), equation(variable, t.add(law.mean, noise))]
        elif kind < 0.4:
            twin = t.symbol(f"y_{{{label}}}", rng.choice(SIZES))
            mean = random_mean(rng, label + "0", twin.rows, variables)
            own, other = (
                t.symbol(f"Q_{{{label}}}", size, size),
                t.symbol(f"R_{{{label}}}", twin.rows, twin.rows),
            )
            shared = t.symbol(f"B_{{{label}}}", size, twin.rows)
            if kind < 0.27:
                laws += [law._replace(covariance=own), Law((twin,), mean, other)]
                crosses[variable, twin] = shared
            else:
                joint = t.block([[own, shared], [t.transpose(shared), other]])
                covariance = joint if kind < 0.34 else t.inverse(joint)
                laws.append(Law((variable, twin), t.stack([law.mean, mean]), covariance))
            variables.append(twin)
        else:
            laws.append(law)
        variables.append(variable)
    in_use = {
        x.data for law in laws for part in (*law.variables, law.mean, law.covariance) for x in part.symbols
    }
    return Problem(laws, crosses, [], Names(in_use | {x.data for x in crosses.values()})), variables


def random_query(rng, variables):
    order = rng.sample(variables, len(variables))
    count = rng.choice([1, 1, 2])
    return tuple(order[:count]), tuple(order[count : count + rng.randint(0, 3)])
