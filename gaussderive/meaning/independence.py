"""Which random variables may be taken as independent, because the text says so or by custom."""

from typing import TYPE_CHECKING

from gaussderive.algebra import terms
from gaussderive.algebra.latex import latex
from gaussderive.algebra.sizes import ONE
from gaussderive.algebra.terms import Op, Term
from gaussderive.gaussian.model import Law, Model
from gaussderive.gaussian.tidy import is_zero, times, unnamed
from gaussderive.syntax import names

if TYPE_CHECKING:
    from gaussderive.meaning.randomness import Randomness


def said_of(random: "Randomness", *laws: Law) -> str:
    """Whether the text calls two laws' noises "independent" or "uncorrelated"."""
    first, second = (random.name_of.get(law.variables[0], "") for law in laws)
    if _may_contain(random, first, second) or _may_contain(random, second, first):
        return ""
    has_structure = bool(random.problem.definitions) or any(law.given for law in random.problem.laws)
    for said in random.scope.independences(first, second):
        # In a Markov model it is the noises that are independent, and only stated laws have noises.
        is_covered = said.kind != "markov" or (
            all(law in random.stated for law in laws)
            and (has_structure or random.has_parents(*random.stated))
        )
        if said.kind != "dependent" and is_covered and (said.names or is_customary(random, *laws)):
            return "uncorrelated" if said.kind == "uncorrelated" else "independent"
    return ""


def is_customary(random: "Randomness", *laws: Law) -> bool:
    """Primitive noises with no stated cross-covariance are independent of all the rest."""
    first, second = (random.name_of.get(law.variables[0], "") for law in laws)
    if _may_contain(random, first, second) or _may_contain(random, second, first):
        return False
    if any(said.kind == "dependent" and said.names for said in random.scope.independences(first, second)):
        return False
    is_noise = any(random.is_noise(law.variables[0]) or is_zero(law.mean) for law in laws) or any(
        "raw" in random.stated[law].parts for law in laws if law in random.stated
    )
    return is_noise or all(law in random.stated and law.gaussian for law in laws)


def _may_contain(random: "Randomness", whole: str, part: str) -> bool:
    """Whether a name whose definition is not in use could depend on another that is no later."""
    if whole in random.problem.hidden:
        return True
    times_behind = [index for name in random.problem.folded.get(whole, ()) for index in names.indices(name)]
    return any(
        a.letter == b.letter and a.offset <= b.offset
        for a in names.indices(part)
        for b in times_behind
        if a.letter
    )


def independent_sum(random: "Randomness", term: Term, model: Model) -> tuple[Term, Term] | None:
    """A fixed weight and a sum of independent draws, whose covariance is the sum of theirs."""
    weight, total = terms.number(1), unnamed(term)
    while total.op is Op.MUL:
        weight, total = times(weight, *total.args[:-1]), unnamed(total.args[-1])
    if total.op is not Op.SUM or total.cols != ONE or not model.law_of.keys().isdisjoint(weight.symbols):
        return None
    body, counter, *limits = total.args
    behind = [body, *(law.mean for variable, law in model.law_of.items() if variable in body.symbols)]
    draws = sorted({v for part in (*behind, *limits) for v in part.symbols if v in model.law_of}, key=latex)
    has_other_random = any(v.cols != ONE and v in term.symbols for v in random.lawless)
    if not draws or has_other_random or any(draw.args != (counter,) for draw in draws):
        return None
    drawn = [random.name_of.get(draw, "") for draw in draws]
    # What is said of x_i and another variable says nothing of x_i and x_j.
    alone = ({s.kind for s in random.scope.independences(name, name) if len(s.names) == 1} for name in drawn)
    if not all("independent" in kinds for kinds in alone):
        return None
    random.assumptions[f"${', '.join(drawn)}$ are independent for different ${latex(counter)}$"] = None
    return weight, total
