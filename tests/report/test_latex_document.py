import random
import re

import pytest
from report.samples import typeset

from gaussderive.report import latex_document
from gaussderive.report.latex_document import document, equation, inline, prose
from gaussderive.report.maths import symbols

LONG = " + ".join(rf"\mathbf{{H}}_{i} P_{i}^{{-1}} H^T" for i in range(14))


@pytest.mark.parametrize(
    ("tex", "written"),
    [
        (r"\bm{\Sigma}_{k-1}^\top \dfrac12", r"\boldsymbol{\Sigma}_{k-1}^{\top}\frac{1}{2}"),
        (r"& \color{red} a \tag{1} \label{x} \\ & + b \quad \text{由引理}", "a + b"),
        (r"Σ₁⁻¹ 𝐱 − ℝ", r"\Sigma_{1}^{-1}\mathbf{x} - \mathbb{R}"),
        (r"x_{\text{先}} + \wedge", r"x_{\text{u5148}} + \Lambda"),
        (r"a:=b=:c \coloneqq d ≕ e", "a := b =: c := d =: e"),
        (r"P^-^T", "P^{-}{}^{T}"),
        (r"\input{secret}", r"\mathrm{input}{secret}"),
        (r"\text{\input{a}~50\%}", r"\text{\textbackslash{}inputa 50\%}"),
    ],
)
def test_maths_is_rewritten_for_a_basic_tex(tex, written):
    assert inline(f"${tex}$") == f"${written}$"


def test_a_short_chain_is_one_line_and_a_long_one_is_aligned():
    assert (
        equation(["a", "b"], ["="], "eq:a", ".")
        == "\\begin{equation}\n  a = b. \\label{eq:a}\n\\end{equation}"
    )
    rows = equation(["a", LONG, "b"], ["=", "="]).split("\n")[1:-1]

    assert len(rows) > 3
    assert [re.match(r"  (a )?&(\\quad )?(.)", row)[3] for row in rows] == ["=", *"+" * (len(rows) - 2), "="]


def test_a_tall_formula_in_prose_is_displayed_with_its_punctuation():
    assert prose(r"Let $z = \begin{bmatrix} x \\ y \end{bmatrix}$. Then $a$.").split("\n") == [
        "Let",
        r"\begin{equation*}",
        r"  z = \begin{bmatrix} x \\ y \end{bmatrix}.",
        r"\end{equation*}",
        "Then $a$.",
    ]


def test_long_formulas_stay_inside_the_margins_of_a_narrow_page(tmp_path):
    wide = r"\begin{bmatrix}" + " & ".join(["A^T B A + C"] * 12) + r"\end{bmatrix}"
    members = [
        LONG,
        rf"\exp\left({LONG}\right)^2",
        rf"\frac{{{LONG}}}{{2}}",
        wide,
        "(A+B)" * 30,
        f"{{{LONG}}}",
    ]
    body = "\n\n".join(
        [*(equation([member, member], ["="]) for member in members), prose(f"Let $x = {LONG}$.")]
    )
    preamble = rf"\documentclass[12pt]{{report}}\usepackage{{{latex_document.PACKAGES}}}\allowdisplaybreaks"

    typeset(f"{preamble}\\begin{{document}}\n{body}\n\\end{{document}}", tmp_path)


def test_no_command_of_the_authors_runs(tmp_path):
    commands = [
        r"\input{missing}",
        r"\immediate\openout5=written \write5{x}",
        "^^5cinput{missing}",
        r"\csname input\endcsname{missing}",
        r"}\end{equation}\def\a{\a}\a %",
        r"\begin{filecontents}{written}x\end{filecontents}",
    ]
    parts = [
        part
        for tex in commands
        for part in (prose(f"{tex} ${tex}$"), equation([tex, rf"\text{{{tex}}}"], ["="], label=tex[:9]))
    ]

    typeset(document(commands[0], "\n\n".join(parts)), tmp_path)
    assert not [*tmp_path.glob("written*")]


def test_any_text_compiles(tmp_path):
    rng = random.Random(1)
    known = [
        *symbols.SYMBOLS,
        *sorted(symbols.FUNCTIONS),
        *symbols.SPACES,
        *symbols.SYNONYMS,
        *symbols.PHRASES,
    ]
    structure = [
        *"{}{}^_'&[]*$x1%#~中é²\u0302",
        *symbols.ACCENTS,
        *symbols.FONTS,
        *(
            "\\\\",
            r"\left",
            r"\right",
            r"\frac",
            r"\sqrt",
            r"\text",
            r"\not",
            r"\over",
            r"\substack",
            r"\big",
        ),
        *(r"\begin{bmatrix}", r"\end{bmatrix}", r"\begin{cases}", "\n\n"),
    ]
    soups = [
        " ".join(rng.choice(rng.choice([known, structure, structure])) for _ in range(15)) for _ in range(400)
    ]
    nests = [
        r"\hat{\bm{\bar{x}}}",
        r"\dot{\overleftarrow{\hat x}}",
        r"{\hat{x}^a}^b",
        "x^T'",
        r"\begin{array}{c} a \\ [b] \end{array}",
    ]
    body = "\n\n".join(equation([tex], []) for tex in [*known, *soups, *nests])

    typeset(document("Ünï 中文 & <x>", body), tmp_path)
