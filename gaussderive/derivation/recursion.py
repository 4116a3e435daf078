"""Filters and smoothers, by induction over one step of a state-space model."""

from collections.abc import Sequence
from itertools import combinations_with_replacement

from gaussderive.algebra import terms
from gaussderive.algebra.latex import latex
from gaussderive.algebra.terms import Op, Term
from gaussderive.derivation import notation
from gaussderive.derivation.answers import Answers, Event, Query
from gaussderive.derivation.methods import find_moments, stacked
from gaussderive.derivation.notation import Role, density_of, in_words, joined, listed
from gaussderive.derivation.problem import Problem
from gaussderive.derivation.query_syntax import Kind
from gaussderive.derivation.statement import declarations
from gaussderive.derivation.steps import Basis, Derivation
from gaussderive.derivation.timeline import Clock, Timeline
from gaussderive.derivation.workbook import Moments
from gaussderive.errors import InputError
from gaussderive.gaussian.affine import Expansion
from gaussderive.gaussian.model import Law, Model
from gaussderive.gaussian.tidy import is_zero, minus, plus, transposed
from gaussderive.syntax import names


class Recursion:
    """The hypothesis is the prior of a one-step model, in which all is given the earlier observations."""

    def __init__(
        self,
        whole: Problem,
        clock: Clock,
        observed: Sequence[Term],
        wanted: Sequence[Term],
        method: str | None,
    ) -> None:
        self.clock, self.observed = clock, list(observed)
        self.step = step = Timeline(whole, clock, observed).cut(wanted)
        self.names = whole.names
        self.names.index = clock.letter
        priors = [
            law for law in whole.laws if list(law.variables) == step.incoming and len(step.incoming) == 1
        ]
        # The user's own names for the hypothesis, if they state one.
        self._theirs = [
            x
            for law in priors
            for x in (law.mean, law.covariance)
            if x.op is Op.SYMBOL and clock.offset(x) is not None
        ]
        laws = list(step.laws)
        if step.incoming:
            laws.insert(
                0, Law(tuple(step.incoming), *stacked(self._supposed(step.incoming, -1), step.incoming))
            )
        problem = Problem(laws, step.crosses, step.facts, self.names)
        problem.spare_definitions = whole.spare_definitions
        # Unless another form is asked for, a filter has a gain, and so inverts nothing of the state's size.
        self.answers = Answers(problem, method or "substitution")
        self.book = self.answers.book
        for given, upto in (([], -1), (self.observed, 0)):
            for state in (step.outgoing, step.incoming):
                for key in [*((x,) for x in state), *combinations_with_replacement(state, 2)]:
                    self.book.customary[key, frozenset(given)] = self._name(key, clock.time(upto))
        self._has_filter = False

    def finish(self) -> Derivation:
        step, past = self.step, self._history(self.clock.time(-1))
        fresh = [law.variables for law in step.laws if not is_zero(law.covariance)]
        introduction = (
            f"This is one step of an induction over ${self.clock.letter}$. Every law below is conditional on "
            f"${past}$, which is left out of the notation. "
        )
        if step.incoming:
            introduction += f"The law of {in_words(step.incoming)} is the induction hypothesis. "
        introduction += (
            f"The other laws are unchanged by ${past}$, since the noise in "
            f"{in_words(x for group in fresh for x in group)} plays no part in any earlier step."
        )
        return self.answers.finish(introduction)

    def filter(self, query: Query | None = None) -> None:
        """The induction step, once, and then any other query about the same step."""
        outgoing = self.step.outgoing
        induction = Query(Kind.DENSITY, (Event(tuple(outgoing), tuple(self.observed)),))
        if outgoing and not self._has_filter:
            self._has_filter = True
            self._induction_step()
        if query and query != induction:
            self.answers.ask(query)

    def _induction_step(self) -> None:
        book, now = self.book, self.clock.time(0)
        state, given = self.answers.variables(Event(tuple(self.step.outgoing), tuple(self.observed)))
        means, covariances = find_moments(book, state, given, self.answers.method)
        found = Moments({x: book.moment(means[x], [x], given) for x in state}, {})
        for a, b in combinations_with_replacement(state, 2):
            value = book.moment(covariances[a, b], [a, b], given)
            found.covariances[b, a], found.covariances[a, b] = book.algebra.transposed(value), value
        mean, covariance = stacked(found, state)
        reason = "Two moments give the whole law."
        book.conclude(
            density_of(state, given),
            terms.density(terms.stack(state), mean, covariance),
            Basis.AFFINE,
            reason,
        )
        title = rf"p({listed(state)} \mid {self._history(now)})"
        closing = (
            f"With the earlier observations written in, this is ${title}$. It is the hypothesis one "
            "step on, so the recursion holds at every time if it starts from a normal law."
        )
        results = {"mean": mean, "covariance": covariance}
        self.answers.close(title, "filter step", results, [mean, covariance], closing=closing)

    def smoother(self, wanted: Sequence[Term], end: str) -> None:
        """From the state after the step back to the state before it, given all the observations."""
        if not self.step.incoming:
            raise InputError("no hidden variable links one time to the next, so there is nothing to smooth")
        self.filter()
        book, incoming, outgoing = self.book, self.step.incoming, self.step.outgoing
        families = set(map(self.clock.family, incoming))
        others = (
            x
            for law in self.step.laws
            for x in law.variables
            if self.clock.family(x) in set(wanted) - families
        )
        targets = [*incoming, *others]
        hidden = [variable for variable in targets if variable not in outgoing]
        book.gain = notation.SMOOTHER_GAIN
        given = self.answers.variables(Event(tuple(hidden), (*self.observed, *outgoing)))[1]
        kernel = find_moments(book, hidden, given, self.answers.method) if hidden else Moments({}, {})
        later = self._supposed(outgoing, end)
        found = self._averaged(kernel, later, targets, end)
        supposed = [
            *later.means.values(),
            *(later.covariances[pair] for pair in combinations_with_replacement(outgoing, 2)),
        ]
        history = self._history(end)
        opening = (
            f"Later observations depend on this step only through {in_words(given)}, so "
            f"once these are given, the rest of ${history}$ can be dropped. Going backwards, let "
            f"{joined(list(declarations(supposed)))} be the smoothed moments that the next step left."
        )
        closing = f"The recursion starts at ${end}$, where the smoothed moments are the filter's."
        mean, covariance = stacked(found, targets)
        results = {"mean": mean, "covariance": covariance}
        title = rf"p({listed(targets)} \mid {history})"
        self.answers.close(title, "smoother step", results, [], opening, closing)

    def _averaged(self, kernel: Moments, later: Moments, targets: list[Term], end: str) -> Moments:
        """The targets' moments, from their law given the later state and that state's own moments."""
        book, state = self.book, list(later.means)
        linear = Expansion(Model(Law((x,), terms.zero(x.rows), terms.identity(x.rows)) for x in state))
        means = {x: kernel.means.get(x, x) for x in targets}
        gains = {
            x: {s: self._gain(weight) for s, weight in linear.affine(mean).weights.items()}
            for x, mean in means.items()
        }
        found = Moments({}, {})
        for variable, mean in means.items():
            reason = f"Average the mean of ${latex(variable)}$ over the smoothed law of {in_words(state)}."
            value = terms.substitute(mean, later.means)
            found.means[variable] = self._settle(
                (variable,), value, value, end, Basis.TOTAL_EXPECTATION, reason
            )
        for a, b in combinations_with_replacement(targets, 2):
            own = kernel.covariances.get((a, b), terms.zero(a.rows, b.rows))
            passed = (
                book.sandwich(u, later.covariances[s, r], v)
                for s, u in gains[a].items()
                for r, v in gains[b].items()
            )
            value = short = plus(own, *passed)
            if a is b and len(state) == 1 and own in book.reductions:
                prior, gain, spread = book.reductions[own]
                if gains[a] == {state[0]: gain}:
                    short = plus(
                        prior, book.sandwich(gain, minus(later.covariances[state[0], state[0]], spread), gain)
                    )
            reason = "Add the covariance of that mean to the covariance about it."
            named = self._settle((a, b), value, short, end, Basis.TOTAL_COVARIANCE, reason)
            found.covariances[b, a], found.covariances[a, b] = transposed(named), named
        return found

    def _gain(self, weight: Term) -> Term:
        return self.book.abbreviate(self.book.simplified(weight), notation.SMOOTHER_GAIN, longer_than=1)

    def _settle(
        self, key: tuple[Term, ...], value: Term, short: Term, end: str, basis: Basis, reason: str
    ) -> Term:
        if self.book.algebra.length(short) < 2:
            return short
        named = self.book.named[short] = terms.named(self.book.names.claim([self._name(key, end)]), short)
        self.book.cite(named, value, basis, reason, ":=")
        self.book.rewrite(value, short)
        return named

    def _supposed(self, state: list[Term], upto: int | str) -> Moments:
        """New symbols for the moments of a state."""
        time = self.clock.time(upto) if isinstance(upto, int) else upto
        means = {x: terms.symbol(self._name((x,), time), x.rows) for x in state}
        found = Moments(means, {})
        for a, b in combinations_with_replacement(state, 2):
            value = terms.symbol(self._name((a, b), time), a.rows, b.rows)
            found.covariances[b, a], found.covariances[a, b] = transposed(value), value
        return found

    def _name(self, key: tuple[Term, ...], upto: str) -> str:
        """The customary name of a mean or a covariance, given the observations up to some time."""
        if len(self._theirs) == 2:
            for by in (0, 1):
                if key[0] is self.clock.shifted(self.step.incoming[0], by) and upto == self.clock.time(
                    by - 1
                ):
                    return names.shifted(self._theirs[len(key) - 1].data, self.clock.letter, by)
        name = key[0].data
        stem, subscript = names.stem(name), names.subscript(name)
        if len(key) == 1:
            letter = self.names.letter(
                Role(tuple(rf"\{accent}{{{stem}}}" for accent in ("hat", "bar", "tilde")))
            )
            rest = name.removeprefix(stem).removeprefix(f"_{{{subscript}}}")
        else:
            letter, rest = self.names.letter(notation.STATE_COVARIANCE), ""
            subscript = subscript if len(self.step.incoming) == 1 else listed(key)
        return rf"{letter}_{{{subscript} \mid {upto}}}{rest}" if subscript else f"{letter}_{{{upto}}}{rest}"

    def _history(self, end: str) -> str:
        now = self.clock.letter
        return ", ".join(f"1:{end}".join(seen.data.rsplit(now, 1)) for seen in self.observed)
