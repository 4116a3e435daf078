"""Floating-point answers about normal models, by routes that share nothing with the product's."""

import itertools
import zlib
from functools import reduce

import numpy as np

from gaussderive.algebra.terms import Op

SIZES = {"n": 2, "m": 3, "k": 4, "p": 5}


def multiply(left, right):
    return left * right if 1 in (left.size, right.size) else left @ right


def normal_density(point, mean, covariance):
    gap = point - mean
    return np.exp(-gap.T @ np.linalg.solve(covariance, gap) / 2) / np.sqrt(
        np.linalg.det(2 * np.pi * covariance)
    )


OPERATIONS = {
    Op.NAMED: lambda body: body,
    Op.PI: lambda: np.pi,
    Op.ADD: lambda *parts: sum(parts),
    Op.MUL: lambda *parts: reduce(multiply, parts),
    Op.TRANSPOSE: np.transpose,
    Op.INVERSE: np.linalg.inv,
    Op.POWER: lambda a, k: a**k if a.size == 1 else np.linalg.matrix_power(a, int(k.item())),
    Op.TRACE: np.trace,
    Op.DET: np.linalg.det,
    Op.LOG: np.log,
    Op.EXP: np.exp,
    Op.DENSITY: normal_density,
}


def draw(symbol):
    """A value fixed by the name. Square symbols are positive definite unless they start with A, B, F or H."""
    rng = np.random.default_rng(zlib.crc32(symbol.data.encode()))
    entries = rng.uniform(-1, 1, (symbol.rows.at(SIZES), symbol.cols.at(SIZES)))
    if symbol.rows == symbol.cols and symbol.data[0] not in "ABFH":
        return entries @ entries.T + np.eye(len(entries))
    return entries / 3


def evaluate(term, values=None):
    known = dict(values or {})

    def value(term):
        if term not in known:
            known[term] = np.atleast_2d(compute(term))
        return known[term]

    def compute(term):
        if term.op in (Op.SYMBOL, Op.APPLY):
            return draw(term)
        if term.op is Op.NUMBER:
            return float(term.data)
        if term.op is Op.SIZE:
            return float(term.data.at(SIZES))
        if term.op in (Op.IDENTITY, Op.ZERO):
            return np.eye(term.rows.at(SIZES), term.cols.at(SIZES)) * (term.op is Op.IDENTITY)
        if term.op is Op.BLOCK:
            return np.block([[value(entry) for entry in row] for row in term.grid])
        return OPERATIONS[term.op](*map(value, term.args))

    return value(term)


class Simulation:
    """A model as a function of standard normal draws. Its laws must come parents first."""

    def __init__(self, model):
        self.laws = model.laws

        def shared(a, b):
            cross = a.covariance if a is b else model.cross(a, b)
            shape = a.mean.rows.at(SIZES), b.mean.rows.at(SIZES)
            return np.zeros(shape) if cross is None else evaluate(cross)

        scales, axes = np.linalg.eigh(np.block([[shared(a, b) for b in self.laws] for a in self.laws]))
        assert scales.min() > -1e-12
        self.root = axes * np.sqrt(scales.clip(0))

    def run(self, draws):
        noise, state = self.root @ draws[:, None], {}
        for law in self.laws:
            mean = evaluate(law.mean, state)
            for variable in law.variables:
                size = variable.rows.at(SIZES)
                state[variable], mean, noise = mean[:size] + noise[:size], mean[size:], noise[size:]
        return state

    def linear(self, column):
        """The column's value with no noise, and its response to each draw."""
        centre = evaluate(column, self.run(np.zeros(len(self.root))))
        return centre, np.hstack(
            [evaluate(column, self.run(unit)) - centre for unit in np.eye(len(self.root))]
        )

    def posterior(self, given):
        """A possible world, and the draws' mean and covariance given what the terms equal in it."""
        count = len(self.root)
        actual = np.random.default_rng(0).normal(size=count)
        seen = np.vstack([np.zeros((0, count)), *(self.linear(term)[1] for term in given)])
        projection = np.linalg.pinv(seen) @ seen
        return self.run(actual), projection @ actual, np.eye(count) - projection

    def distribution(self, column, given=()):
        world, mean, covariance = self.posterior(given)
        centre, response = self.linear(column)
        return world, centre + response @ mean[:, None], response @ covariance @ response.T

    def expectation(self, term, given=()):
        """By Gauss–Hermite quadrature, which is exact up to degree 5."""
        world, mean, projection = self.posterior(given)
        scales, directions = np.linalg.eigh(projection)
        free = directions[:, scales > 0.5]
        nodes = [(0, 2 / 3), (3**0.5, 1 / 6), (-(3**0.5), 1 / 6)]
        return world, sum(
            np.prod([weight for _, weight in choice])
            * evaluate(term, self.run(mean + free @ [node for node, _ in choice]))
            for choice in itertools.product(nodes, repeat=free.shape[1])
        )
