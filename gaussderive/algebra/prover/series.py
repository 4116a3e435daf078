"""Power series in letters that do not commute, held in one shared minimal automaton.

State 0 is the series 1. Every other state has no constant term, and is defined by its row:
`state = Σ coefficient · letter · state`. The states are linearly independent, so a series is one
sparse vector of states, and is zero exactly when that vector is empty. Nothing here knows a
matrix's size, so one answer covers all sizes.
"""

from heapq import heappop, heappush
from operator import itemgetter

from gaussderive.algebra.prover.failures import Budget
from gaussderive.algebra.prover.field import UNIT, Scalar, cost, reciprocal
from gaussderive.algebra.prover.spans import Vector, add_to, plus, scaled

Series = Vector  # by state
Row = Vector  # by (letter, state); while equations are solved, state ~i is the unknown i
Move = tuple[int, Scalar, Vector]  # a letter, then a constant plus a combination of quotients

_BY_STATE = itemgetter(1, 0)


class Automaton:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.rows: list[Row] = [{}]
        self.pivots: dict[tuple[int, int], int] = {}  # a row is 1 at its own, and 0 at all earlier ones
        self._transposes: list[int] = []  # by letter
        self._letters: dict[int, int] = {}  # by the state that is that single letter
        self._expansions: dict[tuple[int, ...], tuple[Series, list[Series], list[list[Move]]]] = {}
        self._flips = {0: 0}  # the transposes of the states that are 1 or a single letter

    def letter(self, *, symmetric: bool) -> Series:
        letter = len(self._transposes)
        self._transposes += [letter] if symmetric else [letter + 1, letter]
        state = len(self.rows)
        for each in range(letter, len(self._transposes)):
            self.pivots[each, 0], self._letters[len(self.rows)] = len(self.rows), each
            self._flips[len(self.rows)] = state + self._transposes[each] - letter
            self.rows.append({(each, 0): UNIT})
        return {state: UNIT}

    def times(self, left: Series, right: Series) -> Series:
        if not left or not right:
            return {}
        if len(left) == 1 and 0 in left:
            return scaled(right, left[0])
        if len(right) == 1 and 0 in right:
            return scaled(left, right[0])
        if left.keys() <= self._flips.keys():  # of degree 1, so the product's row can be written down
            self.budget.spend(4 + len(left) * len(right))
            letters = [(self._letters[state], weight) for state, weight in left.items() if state]
            product = self._interned(
                {(x, state): weight * factor for x, weight in letters for state, factor in right.items()}
            )
        else:
            product = self._products(left, right)
        if 0 in left:
            add_to(product, right, left[0])
        return product

    def inverse(self, series: Series) -> Series:
        """With `series = c + rest`, the inverse is the one solution of `x = (1 - rest · x) / c`."""
        factor = reciprocal(series[0])
        if len(series) == 1:
            return {0: factor}
        return {0: factor} | scaled(self._products(series, {0: factor, ~0: -factor}), -factor)

    def transposed(self, series: Series) -> Series:
        constant = {0: series[0]} if 0 in series else {}
        if len(series) == len(constant):
            return series
        if series.keys() <= self._flips.keys():
            return {self._flips[state]: factor for state, factor in series.items()}
        return constant | self._reversals(self._quotients(series)[1])[-1]

    def rotations(self, series: Series, middle: Series) -> Series:
        """`suffix · middle · prefix` summed over each cut before a letter, plus the transpose of that."""
        suffixes, moves = self._quotients(series)
        total: Series = {}
        for at, (suffix, reversal) in enumerate(zip(suffixes, self._reversals(moves), strict=False)):
            prefix = self.transposed(reversal) | ({} if at else {0: UNIT})
            add_to(total, self.times(suffix, self.times(middle, prefix)), UNIT)
        return plus(total, self.transposed(total))

    def _products(self, left: Series, right: Series) -> Series:
        """`(left - its constant) · right`. Unknown i is the product of quotient i with `right`."""
        equations = []
        for moves in self._quotients(left)[1]:
            equation: Row = {}
            for letter, constant, onward in moves:
                after = {~at: factor for at, factor in onward.items()}
                if constant:
                    add_to(after, right, constant)
                for state, factor in after.items():
                    equation[letter, state] = factor
            equations.append(equation)
        if len(equations) == 1 and all(state >= 0 for _, state in equations[0]):
            return self._interned(equations[0])
        return _Solver(self, equations).solve()[0]

    def _interned(self, row: Row) -> Series:
        """The series with this row, which refers to no unknown."""
        found: Series = {}
        while taken := [(self.pivots[key], key) for key in row if key in self.pivots]:
            state, pivot = min(taken)
            found[state] = row[pivot]
            self.budget.spend((2 + len(row)) * cost(found[state]))
            add_to(row, self.rows[state], -found[state])
        if row:
            pivot = min(row, key=_BY_STATE)
            factor = found[len(self.rows)] = row[pivot]
            self.pivots[pivot] = len(self.rows)
            self.rows.append(row if factor == UNIT else scaled(row, reciprocal(factor)))
        return found

    def _reversals(self, moves: list[list[Move]]) -> list[Series]:
        """The transposes of the non-empty words that lead to each quotient, and last of the whole series."""
        equations: list[Row] = [{} for _ in range(len(moves) + 1)]
        for source, out in enumerate(moves):
            for letter, constant, onward in out:
                flipped = self._transposes[letter]
                for target, factor in [*onward.items(), (-1, constant)] if constant else onward.items():
                    equations[target][flipped, ~source] = factor
                    if not source:
                        equations[target][flipped, 0] = factor
        return _Solver(self, equations).solve()

    def _quotients(self, series: Series) -> tuple[list[Series], list[list[Move]]]:
        """A basis of what remains of the series after any prefix, without constants, and the moves in it."""
        known = self._expansions.get(key := tuple(series))
        if known is None or known[0] != series:
            known = self._expansions[key] = dict(series), *self._expanded(series)
        return known[1:]

    def _expanded(self, series: Series) -> tuple[list[Series], list[list[Move]]]:
        basis = [{state: factor for state, factor in series.items() if state}]
        if not basis[0]:
            return [], []
        leaders, moves, work = {max(basis[0]): 0}, [], 0
        for quotient in basis:
            by_letter: dict[int, Series] = {}
            for state, weight in quotient.items():
                row = self.rows[state]
                work += len(row) * cost(weight)
                for (letter, target), factor in row.items():
                    after = by_letter.setdefault(letter, {})
                    if target not in after:
                        after[target] = weight * factor
                    elif total := after[target] + weight * factor:
                        after[target] = total
                    else:
                        del after[target]
            out = []
            for letter, after in by_letter.items():
                constant, onward = after.pop(0, None), {}
                while after:
                    leader = max(after)
                    at = leaders.setdefault(leader, len(basis))
                    if at == len(basis):
                        onward[at] = after[leader]
                        basis.append(self._cleared(after, leader, basis, leaders, onward))
                        break
                    onward[at] = after[leader] * reciprocal(basis[at][leader])
                    add_to(after, basis[at], -onward[at])
                    work += len(basis[at]) * cost(onward[at])
                out.append((letter, constant, onward))
            moves.append(out)
            self.budget.spend(work + 4)
            work = 0
        return basis, moves

    def _cleared(
        self, new: Series, leader: int, basis: list[Series], leaders: dict[int, int], taken: Vector
    ) -> Series:
        """With 1 at its leader and 0 at the others'. Without that, coefficients grow at each nesting."""
        if len(new) > 1:
            for state in sorted(leaders, reverse=True):
                if state < leader and state in new:
                    at = leaders[state]
                    taken[at] = new[state] * reciprocal(basis[at][state])
                    add_to(new, basis[at], -taken[at])
                    self.budget.spend(len(basis[at]) * cost(taken[at]))
        return new if new[leader] == UNIT else scaled(new, reciprocal(new[leader]))


class _Solver:
    """Writes the solutions of `unknown = Σ coefficient · letter · (state or unknown)` in states.

    Whatever an equation has at a state's pivot is taken out as a multiple of that state. An unknown
    that still starts with known states is then new, and becomes a state. Those left at the end refer
    only to one another, so they have no shortest word: they are zero.
    """

    def __init__(self, automaton: Automaton, equations: list[Row]) -> None:
        self._automaton, self._unknowns = automaton, len(equations)
        self._holders = equations  # then the rows of new states, which may still refer to unknowns
        self._solutions: list[Series] = [{} for _ in equations]
        self._users: list[dict[tuple[int, int], None]] = [{} for _ in equations]  # holder and letter
        self._reducible: list[tuple[int, int, tuple[int, int]]] = []  # state, equation, pivot
        self._touched: list[int] = []  # equations, as negatives: the deepest unknown comes first
        for at, equation in enumerate(equations):
            for key in equation:
                self._note(at, key)

    def solve(self) -> list[Series]:
        rows, holders = self._automaton.rows, self._holders
        while self._touched or self._reducible:
            while self._reducible:
                state, at, pivot = heappop(self._reducible)
                if factor := holders[at].get(pivot):
                    self._automaton.budget.spend((2 + len(rows[state]) + len(self._users[at])) * cost(factor))
                    opposite = -factor
                    for key, entry in rows[state].items():
                        self._add(at, key, opposite * entry)
                    self._take_out(at, state, factor)
            if self._touched:
                self._settle(-heappop(self._touched))
        for row in holders[self._unknowns :]:
            for key in [key for key in row if key[1] < 0]:
                del row[key]
        return self._solutions

    def _settle(self, at: int) -> None:
        automaton, equation = self._automaton, self._holders[at]
        known = [(state, letter) for letter, state in equation if state >= 0]
        if not known:
            return
        pivot, state = min(known)[::-1], len(automaton.rows)  # short words keep coefficients short
        factor = equation[pivot]
        row = equation if factor == UNIT else scaled(equation, reciprocal(factor))
        automaton.budget.spend((4 + len(row)) * cost(factor) + self._unknowns // 8)
        automaton.pivots[pivot] = state
        automaton.rows.append(row)
        self._holders[at] = {}
        self._holders.append(row)
        for letter, target in row:
            if target < 0:
                self._users[~target][len(self._holders) - 1, letter] = None
        self._take_out(at, state, factor)
        for holder, letter in self._users[at]:  # nothing of this unknown is left
            self._holders[holder].pop((letter, ~at), None)
        for other in range(self._unknowns):
            if pivot in self._holders[other]:
                heappush(self._reducible, (state, other, pivot))

    def _take_out(self, at: int, state: int, factor: Scalar) -> None:
        """From now on, the unknown stands for what it was less `factor · state`."""
        solution = self._solutions[at]
        if state in solution:
            add_to(solution, {state: factor}, UNIT)
        else:
            solution[state] = factor
        for holder, letter in self._users[at]:
            if weight := self._holders[holder].get((letter, ~at)):
                self._add(holder, (letter, state), weight * factor)

    def _add(self, holder: int, key: tuple[int, int], entry: Scalar) -> None:
        row = self._holders[holder]
        if key not in row:
            row[key] = entry
            self._note(holder, key)
        elif total := row[key] + entry:
            row[key] = total
        else:
            del row[key]

    def _note(self, holder: int, key: tuple[int, int]) -> None:
        if key[1] < 0:
            self._users[~key[1]][holder, key[0]] = None
        elif holder < self._unknowns:
            if state := self._automaton.pivots.get(key):
                heappush(self._reducible, (state, holder, key))
            elif not self._touched or self._touched[0] != -holder:
                heappush(self._touched, -holder)
