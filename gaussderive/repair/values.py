"""The edit that puts in the value that the model gives."""

from collections.abc import Callable, Iterator

from gaussderive.algebra import terms
from gaussderive.algebra.claims import Claim
from gaussderive.algebra.latex import latex
from gaussderive.algebra.screening import Screen
from gaussderive.algebra.terms import Op, Term
from gaussderive.gaussian.simplify import simplify
from gaussderive.gaussian.tidy import unnamed
from gaussderive.judge.attempts import Attempt
from gaussderive.meaning.resolve import resolved
from gaussderive.repair.edits import Edit, Splice
from gaussderive.syntax.parser import parse_text
from gaussderive.syntax.tree import Node, Unreadable

MOMENTS = frozenset({"E", "cov", "prob", "KL", "integral"})
MAX_LENGTH = 400  # characters of LaTeX


def is_fixed_by_model(attempt: Attempt, side: Node) -> bool:
    """Whether a side is a moment or a density that stated laws determine, with nothing left unknown."""
    reading = attempt.reading
    if reading is None or not side.kinds & MOMENTS or not reading.randomness.stated:
        return False
    unknowns = (
        symbol
        for symbol in reading.term(side).symbols
        if symbol.data.startswith((r"\mathrm{E}", r"\mathrm{Cov}", r"\mathrm{const}"))
    )
    return reading.builder.probability.is_evaluated and not any(unknowns)


def model_value(model: Attempt, wrong: Node, spell: Callable[[str], str], mark: str) -> Iterator[Edit]:
    """`model` is a reading of the one side that the model fixes."""
    assert model.reading
    reading, value = model.reading, model.reading.terms[0]
    facts = reading.facts(customs=True)
    slots: list[tuple[Node, Term]] = [(wrong, value)]
    if wrong.bare.kind in ("law", "normal") and unnamed(value).op is Op.DENSITY:
        slots = [
            pair
            for pair in zip(wrong.bare.args[-2:], unnamed(value).args[1:], strict=True)
            if not _agrees(model, *pair)
        ]
    trees: dict[Node, Node] = {}
    splices: list[Splice] = []
    for slot, term in slots:
        short = simplify(term, facts)
        if len(latex(short)) > MAX_LENGTH:
            return
        try:
            trees[slot] = resolved(parse_text(latex(short)), reading.builder.dialect)
        except Unreadable:
            return
        typed = latex(terms.rewrite(short, lambda part: _respelled(part, spell)))
        splices.append((slot.start, slot.end, typed.replace("^{T}", mark)))
    if trees:
        yield Edit(wrong.rewritten(trees.get), "value", "put in the value that the model gives", splices.copy)


def _agrees(model: Attempt, slot: Node, term: Term) -> bool:
    assert model.reading
    try:
        written = model.reading.term(slot)
    except (KeyError, terms.ShapeError, Unreadable):
        return False
    return written.shape == term.shape and bool(
        Screen(model.reading.facts(customs=True)).agrees(Claim(written, term))
    )


def _respelled(term: Term, spell: Callable[[str], str]) -> Term:
    return terms.symbol(spell(term.data), *term.shape) if term.op in (Op.SYMBOL, Op.NAMED) else term
