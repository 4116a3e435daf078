import json

import pytest
from reading import write
from running import RIGHT, SHAPES, SLIP, run, verdicts

from gaussderive.cli.main import program
from gaussderive.derivation.steps import METHODS
from gaussderive.driver.checking import holds_strictly

MODEL = r"Let $x \sim \mathcal{N}(\mu, P)$ and $p(y \mid x) = \mathcal{N}(y \mid H x, R)$."


@pytest.mark.parametrize(
    ("formula", "givens", "verdict"),
    [
        ("(AB)^T = B^T A^T", [], "proved"),
        ("$(AB)^T = B^T A^T$", [], "proved"),
        ("-(A - B) = B - A", [], "proved"),
        ("(AB)^T = BA", [], "wrong"),
        ("(AB)^T = BA", ["A and B are symmetric"], "proved"),
        ("(AB)^T = BA", ["Let $A$ be symmetric.", "B^T = B"], "proved"),
        ("(AB)^T = AB", ["A and B are symmetric"], "wrong"),
        ("(AB)^T = AB", ["A and B are symmetric", "AB = BA"], "proved"),
    ],
)
def test_prove_assumes_the_givens_and_nothing_else(formula, givens, verdict):
    result = run("prove", formula, *(f"--given={given}" for given in givens), "--format", "json")

    [step] = json.loads(result.stdout)["files"][0]["steps"]
    assert (step["verdict"], result.exit_code) == (verdict, int(verdict != "proved"))


def test_prove_offers_its_counterexample_as_numpy():
    assert "import numpy" in run("prove", "(AB)^T = AB", "--given", "A and B are symmetric").stdout


def test_prove_needs_a_relation():
    result = run("prove", "A + B")

    assert (result.exit_code, "LHS = RHS" in result.stderr) == (2, True)


def test_a_derivation_from_a_file_passes_a_strict_check(folder):
    write(folder, {"model.md": MODEL})

    assert run("derive", "model.md", "p(x|y)", "--format", "markdown", "-o", "out.md").exit_code == 0
    assert set(verdicts("out.md", "--strict")["out.md"]) == {"given", "proved"}


def test_derive_reads_standard_input_and_the_library():
    assert "HPHᵀ" in run("derive", "-", "p(y)", input=MODEL).stdout.replace(" ", "")
    assert run("derive", "bayes-for-gaussians", "p(y)").exit_code == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["derive", "kalman", "p(x)"], "did you mean kalman-filter?"),
        (["derive", "model.md", "p(q)"], "no variable q"),
        (["show", "kalmn"], "did you mean kalman-filter?"),
        (["derive", "model.md", "p(y)", "-o", "model.md"], "not overwritten"),
        (["show", "zzz"], "no such bundled derivation"),
        (["export", "gone.md"], "cannot be read"),
    ],
)
def test_an_unusable_call_gets_one_line(folder, arguments, cause):
    write(folder, {"model.md": MODEL})

    result = run(*arguments)

    [line] = result.stderr.splitlines()
    assert (result.exit_code, result.stdout, cause in line) == (2, "", True)


def test_the_command_line_offers_every_method():
    [method] = [option for option in program.commands["derive"].params if option.name == "method"]

    assert set(method.type.choices) == set(METHODS)


def test_show_lists_the_derivations_and_checks_one():
    name = run("show").stdout.split()[0]

    result = run("show", name)

    assert (result.exit_code, "0 wrong" in result.stdout) == (0, True)


def test_an_export_of_documents_with_clashing_notations_passes_a_strict_check(folder):
    documents = {
        "a.md": r"Let $z \sim N(0, I)$ and $x = L z + m$. Then $$E[x] + m = 2m$$",
        "b.md": r"Let $E \in \mathbb{R}^{n \times p}$ and $m \sim N(0, 1)$. Then $$(E^T E)^T = E^T E$$",
    }
    write(folder, documents)

    run("export", *documents, "-o", "out.tex")

    assert verdicts("out.tex", "--strict")["out.tex"].count("proved") == 2
    assert run("check", "--strict", "out.tex").exit_code == 0


def test_an_ill_shaped_definition_is_not_fit_for_export():
    shapes = r"Let $A \in \mathbb{R}^{m \times n}$. "

    assert holds_strictly(shapes + "Define $B := A^T A$.")
    assert not holds_strictly(shapes + "Define $B := A A$.")


def test_export_writes_what_is_proved_and_counts_the_rest(folder):
    write(folder, {"a.md": SHAPES + RIGHT + "\n" + SLIP})

    result = run("export", "a.md", "-o", "out.tex")

    assert (result.exit_code, "left out 1 " in result.stderr) == (0, True)
    assert verdicts("out.tex", "--strict") == {"out.tex": ["proved"]}
