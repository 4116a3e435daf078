import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from gaussderive.report import unicode

PIECES = (
    r"{ } { } ^ _ ' & \\ ( ) [ ] | $ x 1 + = , 中 ² \left \right \frac \sqrt \hat \text \over \bf \not \ln "
    r"\overset \begin{bmatrix} \end{bmatrix} \begin{cases} \begin{array} \end \mathbb \substack \wedge \tag"
)


@pytest.mark.parametrize(
    ("tex", "shown"),
    [
        (r"\Sigma_{bb}-\Sigma_{ba}\Sigma_{aa}^{-1}\Sigma_{ab}", "Σ_{bb} − Σ_{ba} Σ_{aa}⁻¹ Σ_{ab}"),
        (r"-\frac12(x-\mu)^\mathrm{T}\wedge(x-\mu)", "−½(x − μ)ᵀΛ(x − μ)"),
        (r"{\wedge}^{-1} + A \wedge^{-1} + x^T \wedge \mu", "Λ⁻¹ + AΛ⁻¹ + xᵀΛμ"),
        (r"p(A \wedge B)", "p(A ∧ B)"),
        (r"\hat{\mathbf{x}}_{k|k-1} + \hat{\beta_1}", "x\u0302_{k|k−1} + β\u0302₁"),
        (r"A \in \mathbb{R}^{n \times m}, x \sim \mathcal N(0, I_n)", "A ∈ ℝ^{n×m}, x ∼ 𝒩(0, I_n)"),
        (r"\frac{a+b}{2c} x", "(a + b)/(2c)·x"),
        (r"\frac{a}{b}^2 + \ln\frac{a}{b}", "(a/b)² + ln(a/b)"),
        (r"\frac{\frac{a}{b}}{c}", "(a/b)/c"),
        (r"{a \over b+c} + \sqrt{2\pi}", "a/(b + c) + √(2π)"),
        (r"\log\det\left(A'\right)^\top", "log det(A′)ᵀ"),
        (r"\color{red} a &= b \tag{3} \label{x} \nonumber \\[2mm] &+ c", "a = b + c"),
        (r"a = b \\ c = d", "a = b; c = d"),
        (r"x \overset{def}{=} \underbrace{a+b}_{\text{a remark}} c", "x ≜ (a + b)c"),
        (r"\left\{\begin{matrix} a & b \\ c & d \\ \end{matrix}\right\}", "{a, b; c, d}"),
        (r"Σ₁₂⁻¹ 𝐱ᵀ ≠ \private", r"Σ₁₂⁻¹xᵀ ≠ \private"),
        (r"\text{if $x^2$ is \emph{small}}", "if x² is small"),
        (r"\left( a } \right] \end{x} \right)", "(a])"),
    ],
)
def test_maths_as_authors_write_it(tex, shown):
    assert unicode.line(tex) == shown


def test_only_the_maths_of_a_sentence_is_converted():
    assert unicode.sentence(r"$A^T$ is not A^T, costs $5") == "Aᵀ is not A^T, costs $5"


def test_blocks_are_grids_with_their_scripts_at_the_corner():
    tex = r"R=\begin{bmatrix}A+B & \text{中文} \\ 0 & \begin{pmatrix}x \\ y\end{pmatrix}\end{bmatrix}^{-1}"

    assert unicode.lines(tex) == [
        "    ⎡A + B  中文⎤⁻¹",
        "R = ⎢  0    ⎛x⎞ ⎥",
        "    ⎣       ⎝y⎠ ⎦",
    ]


def test_a_long_formula_breaks_at_a_relation_and_then_outside_brackets():
    assert unicode.lines("(a+b)(c+d) = (aa+bb)(c+d) + (ee+ff)(g+h)", 24) == [
        "(a + b)(c + d)",
        "  = (aa + bb)(c + d)",
        "  + (ee + ff)(g + h)",
    ]


def test_breaking_loses_nothing_and_keeps_to_the_width():
    tex = r"y = \exp\left(" + "+".join(f"A_{i} x^T" for i in range(60)) + r"\right)"
    lines = unicode.lines(tex, 30)

    assert max(map(cell_len, lines)) <= 30
    assert "".join(lines).replace(" ", "") == unicode.line(tex).replace(" ", "")


@pytest.mark.parametrize(
    "opener",
    [
        "{",
        r"\left(",
        "x^{",
        r"\hat",
        r"\frac{",
        r"\overset{",
        r"x^{\bf a\over&",
        r"\begin{bmatrix}",
        r"\text{$",
    ],
)
def test_any_depth_of_nesting_is_shown(opener):
    tex = "Q + " + opener * 3000

    assert unicode.line(tex).startswith("Q +")
    assert "Q" in "".join(unicode.lines(tex, 80))


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split()) | st.characters()).map(" ".join))
def test_any_text_gives_text_without_control_characters(tex):
    shown = "".join([unicode.line(tex), unicode.sentence(tex), *unicode.lines(tex, 20)])

    assert not [character for character in shown if unicodedata.category(character) in ("Cc", "Cs")]
