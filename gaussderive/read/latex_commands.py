"""What LaTeX's own commands and environments contribute to the running text."""

import re

from gaussderive.read.collector import REFERENCE


def _each(names: str, count: int, words: str = "") -> dict[str, tuple[int, str]]:
    return {f"\\{name}": (count, words) for name in names.split()}


REPLACED = {
    **_each(
        "ref eqref cref Cref autoref pageref nameref vref cite citep citet citealp citeauthor", 1, REFERENCE
    ),
    **_each("parencite textcite autocite footcite", 1, REFERENCE),
    **_each("label index vspace hspace includegraphics color pagestyle thispagestyle bibliography", 1),
    **_each("bibliographystyle refstepcounter stepcounter hypersetup graphicspath lstinputlisting", 1),
    **_each("textcolor colorbox href hyperlink hypertarget raisebox scalebox parbox glslink glsdisp", 1),
    **_each("tikzset lstset pgfplotsset newcounter includeonly sout", 1),
    **_each("setlength addtolength setcounter addtocounter rule resizebox multicolumn multirow markboth", 2),
    **_each("newglossaryentry addtocontents inputminted", 2),
    **_each("addcontentsline definecolor newacronym", 3),
    **_each("quad qquad newline linebreak hfill space , ; : enspace", 0, " "),
    **_each("dots ldots", 0, "…"),
    **_each("ie", 0, "i.e."),
    **_each("eg", 0, "e.g."),
    **_each("iid", 0, "i.i.d."),
    **{f"\\{sign}": (0, sign) for sign in "%&$#_ \n"},
    r"\begin{proof}": (0, "Proof. "),
    r"\begin{solution}": (0, "Solution. "),
    r"\begin{tabular}": (1, ""),
    r"\begin{minipage}": (1, ""),
    r"\begin{subfigure}": (1, ""),
    r"\begin{multicols}": (1, ""),
}
"""How many arguments a command takes out of the text, and the words that it leaves. Any other leaves none."""

HEADINGS = {
    r"\part": 1,
    r"\chapter": 1,
    r"\section": 2,
    r"\subsection": 3,
    r"\subsubsection": 4,
    r"\paragraph": 5,
    r"\subparagraph": 6,
}
EXERCISES = frozenset((r"\exercise", r"\problem", r"\question"))
PARAGRAPH_ENDS = frozenset((r"\par", r"\item", r"\caption", r"\frametitle", r"\bigskip", r"\medskip"))
INPUTS = frozenset((r"\input", r"\include", r"\subfile", r"\InputIfFileExists"))
IMPORTS = frozenset((r"\import", r"\subimport", r"\inputfrom", r"\subinputfrom", r"\includefrom"))
PACKAGES = {
    r"\usepackage": ".sty",
    r"\RequirePackage": ".sty",
    r"\documentclass": ".cls",
    r"\LoadClass": ".cls",
}

PICTURE = re.compile(r"\\begin\{(?:tikzpicture|tikzcd|picture|pspicture|circuitikz|thebibliography)\}")
INLINE_ENVIRONMENT = re.compile(
    r"\\(?:begin|end)\{(?:subequations|small|footnotesize|center|linenomath\*?)\}"
)
