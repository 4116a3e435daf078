import pytest
from reading import formulas, outline

from gaussderive.read.document import Directive, Formula, Heading
from gaussderive.read.documents import read_text
from gaussderive.results import Edit


def only_formula(text, path="a.tex"):
    [formula] = [item for item in read_text(text, path).items if isinstance(item, Formula)]
    return formula


@pytest.mark.parametrize(
    "text",
    [
        "$a = b$",
        "$$a = b$$",
        r"\(a = b\)",
        r"\[a = b\]",
        r"\ensuremath{a = b}",
        r"\begin{displaymath}a = b\end{displaymath}",
        "\\[a = % or \\] c\n b\\]",
        r"line\\[2mm] 5\% \$ $a = b$",
        r"\verb|$| \url{x%y} $a = b$",
        r"\begin{verbatim}$c = d$ %\end{verbatim} $a = b$",
        r"\iffalse \ifx$c = d$\fi $c$ \else $a = b$ \fi",
        r"\let\ifdraft\iffalse $a = b$ \fi",
        r"\begin{tikzpicture}\node{$c = d$};\end{tikzpicture} $a = b$",
        r"\documentclass{article}\title{$c$}\begin{document}$a = b$\end{document}$c = d$",
        r"\newcommand{\eq}[1]{\[#1\]} \eq{a = b}",
        r"\newcommand{\unused}{$c = d$} $a = b$",
    ],
)
def test_only_what_is_typeset_as_maths_is_a_formula(text):
    formula = only_formula(text)

    assert formula.text.split() == ["a", "=", "b"]
    sign = formula.text.index("=")
    assert formula.place(sign, sign + 1).start == text.index("a =") + 2


@pytest.mark.parametrize("path", ["a.tex", "a.md"])
@pytest.mark.parametrize(
    ("definitions", "use", "expanded"),
    [
        (r"\newcommand{\T}{^\top}", r"A\T B", r"A^\top B"),
        (r"\newcommand\f[1]{\alpha#1}", r"\f x \f{\beta}y", r"\alpha x \alpha\beta y"),
        (r"\newcommand*{\N}[2][0]{N(#1,#2)}", r"\N{S} \N[m]{S}", "N(0,S) N(m,S)"),
        (r"\def\f#1#2{#2#1}", r"\f a{bc}", "bca"),
        (r"\def\1{\mathbf{1}}", r"\1", r"\mathbf{1}"),
        (r"\def\f(#1){#1}", r"\f(a)", r"\f(a)"),
        (r"\DeclareMathOperator*{\tr}{tr}", r"\tr A \trace", r"\operatorname{tr} A \trace"),
        (r"\DeclarePairedDelimiter\abs{\lvert}{\rvert}", r"\abs*{x}", r"\left\lvert x \right\rvert"),
        (r"\NewDocumentCommand{\f}{O{a} m}{#1#2}", r"\f{b}", "ab"),
        (r"\newcommand{\x}{a}\providecommand{\x}{b}", r"\x", "a"),
        (r"\newcommand{\x}{\ensuremath{\mu}\xspace}", r"\x", r"\mu"),
        (
            r"\newcommand{\x}{\mathbf{x}}",
            r"\hat\x \frac\x\x",
            r"\hat{\mathbf{x}} \frac{\mathbf{x}}{\mathbf{x}}",
        ),
        (r"\newcommand{\b}[1]{(#1)}\newcommand{\v}{\b}", r"\v{x}", "(x)"),
        (r"\let\old\vec\renewcommand{\vec}[1]{\old{\bm #1}}", r"\vec x", r"\vec{\bm x}"),
        (r"\newcommand{\indep}{\mathpalette\x\perp}", r"a \indep b", r"a \indep b"),
        (
            r"\newenvironment{m}{\begin{pmatrix}}{\end{pmatrix}}",
            r"\begin{m}\end{m}",
            r"\begin{pmatrix}\end{pmatrix}",
        ),
    ],
)
def test_macros_expand_as_in_tex(definitions, use, expanded, path):
    assert formulas(f"{definitions}\n${use}$", path) == [expanded]


def test_a_definition_inside_maths_holds_from_there_on():
    assert formulas(r"$\x$ $\def\x{a}$ $\x$ $\def\x{b} \x$") == [r"\x", "a", "b"]


@pytest.mark.parametrize(
    "text",
    [
        r"\def\be{\begin{align}}\def\ee{\end{align}} \be a \ee $b$",
        r"\def\ba#1\ea{\begin{align}#1\end{align}} \ba a \ea $b$",
        r"\newenvironment{eq}{\begin{align}}{\end{align}} \begin{eq} a \end{eq} $b$",
    ],
)
def test_a_macro_may_open_or_close_a_formula(text):
    assert formulas(text, "a.tex") == [r"\begin{align} a \end{align}", "b"]


def test_a_body_maps_to_its_call_and_an_argument_to_itself():
    text = "\\newcommand{\\inv}[1]{(#1)^{-1}}\n$A \\inv{B}$"
    formula = only_formula(text)

    def typed(character):
        place = formula.place(formula.text.index(character), formula.text.index(character) + 1)
        return text[place.start : place.end], place.line, place.column

    assert typed("B") == ("B", 2, 9)
    assert typed("^") == (r"\inv{B}", 2, 4)


def test_an_edited_formula_is_read_with_the_macros_of_its_own_place():
    text = r"\def\T{^T} $x\_1 = A B$ \def\T{?}"
    formula = only_formula(text, "a.md")
    a, b = text.index("A"), text.index("B")
    place = formula.source.place

    once = formula.edited([Edit(place(a + 1, a + 1), "", r"\T"), Edit(place(0, 1), "\\", "elsewhere")])
    twice = once.edited([Edit(place(b, b + 1), "B", r"C\_2")])

    assert (once.text, twice.text) == ("x_1 = A^T B", "x_1 = A^T C_2")
    assert twice.place(len(twice.text) - 1, len(twice.text)) == place(b, b + 1)


def test_prose_keeps_its_words_and_loses_its_markup():
    text = (
        "\\newcommand{\\R}{\\ensuremath{\\mathbb{R}}}An \\emph{$n$-vector}~in \\R, by \\eqref{a}\\label{b}\n"
        "% a comment\n\\textcolor{red}{and} \\gls{gain}\\footnote{Or $m$.}\n\n\\item Next"
    )

    assert outline(text, "a.tex") == "An ⟦n⟧-vector in ⟦\\mathbb{R}⟧, by (ref) and gain (Or ⟦m⟧.)\n\nNext"


def test_sections_and_statements_start_sections():
    text = r"\newtheorem{L}{Lemma}\def\S#1{\section*{#1}}\chapter[x]{A}\S{B}\begin{L}\end{L}\begin{proof}"

    headings = [item for item in read_text(text, "a.tex").items if isinstance(item, Heading)]
    assert headings == [Heading(1, "A"), Heading(2, "B"), Heading(9, "lemma")]


def test_directives_count_in_the_preamble_and_inside_a_formula():
    text = (
        "\\documentclass{article}\n% gaussderive: Let $A$ be symmetric.\n\\begin{document}\n"
        "\\[ % gaussderive: ignore\n a = b \\]\\end{document}"
    )

    items = [item for item in read_text(text, "a.tex").items if isinstance(item, Formula | Directive)]
    assert [getattr(item, "word", None) or item.text.strip() for item in items] == ["A", "ignore", "a = b"]


def test_an_unclosed_environment_spoils_only_its_paragraph():
    text = "\\begin{equation} a = b\n\nText \\begin{equation}c = d\\end{equation}"

    found = [item for item in read_text(text, "a.tex").items if isinstance(item, Formula)]
    assert [formula.problem for formula in found] == ["the formula is never closed", None]
