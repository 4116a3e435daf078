import random

import pytest
from brute_force import Simulation, evaluate
from numpy.testing import assert_allclose
from random_models import random_problem, random_query

from gaussderive import check_text
from gaussderive.algebra import terms
from gaussderive.derivation.answers import Answers, Event
from gaussderive.errors import InputError
from gaussderive.report.derivation_formats import render


@pytest.mark.parametrize("method", [None, "substitution", "precision", "joseph"])
@pytest.mark.parametrize("seed", range(25))
def test_a_random_network_agrees_with_brute_force(seed, method):
    rng = random.Random(seed)
    problem, variables = random_problem(rng, rng.randint(2, 5))
    targets, given = random_query(rng, variables)
    world, *expected = Simulation(problem.model).distribution(terms.stack(targets), given)
    answers = Answers(problem, method)

    try:
        answers.distribution(Event(targets, given))
    except InputError as error:
        assert method == "precision" and "precision method needs" in str(error)
        return

    [section] = answers.finish().sections
    for found, value in zip(section.results.values(), expected, strict=True):
        assert_allclose(evaluate(found, world), value, atol=1e-8)


@pytest.mark.parametrize("seed", [*range(20), 50, 57])
def test_every_step_for_a_random_network_passes_the_strict_check(seed):
    """The checker works each cited law out afresh from the model, conditions included."""
    rng = random.Random(seed)
    problem, variables = random_problem(rng, rng.randint(2, 4))
    answers = Answers(problem, None)
    answers.distribution(Event(*random_query(rng, variables)))

    steps = check_text(render(answers.finish(), "markdown"), strict=True).steps
    assert {step.verdict for step in steps} <= {"proved", "given"}
