"""The commands that we can show. Those in `SYMBOLS`, `FUNCTIONS`, `SPACES`, `FONTS` and `ACCENTS` exist in
LaTeX with amsmath and amssymb, and they are the only ones of the author's that are ever handed to TeX.
"""

from typing import Literal

Kind = Literal[
    "ordinary", "binary", "relation", "open", "close", "bar", "comma", "large", "function", "space", "unknown"
]

_BY_KIND: dict[Kind, str] = {
    "ordinary": r"""
        \alpha α \beta β \gamma γ \delta δ \epsilon ϵ \varepsilon ε \zeta ζ \eta η \theta θ \vartheta ϑ
        \iota ι \kappa κ \varkappa ϰ \lambda λ \mu μ \nu ν \xi ξ \pi π \varpi ϖ \rho ρ \varrho ϱ \sigma σ
        \varsigma ς \tau τ \upsilon υ \phi ϕ \varphi φ \chi χ \psi ψ \omega ω \Gamma Γ \Delta Δ \Theta Θ
        \Lambda Λ \Xi Ξ \Pi Π \Sigma Σ \Upsilon Υ \Phi Φ \Psi Ψ \Omega Ω \varGamma Γ \varDelta Δ \varTheta Θ
        \varLambda Λ \varXi Ξ \varPi Π \varSigma Σ \varUpsilon Υ \varPhi Φ \varPsi Ψ \varOmega Ω
        \ell ℓ \hbar ℏ \imath ı \jmath ȷ \Re ℜ \Im ℑ \aleph ℵ \partial ∂ \nabla ∇ \infty ∞ \top ⊤ \bot ⊥
        \intercal ⊺ \dagger † \ddagger ‡ \prime ′ \ldots … \dots … \dotsc … \cdots ⋯ \dotsb ⋯ \dotsm ⋯
        \vdots ⋮ \ddots ⋱ \forall ∀ \exists ∃ \neg ¬ \emptyset ∅ \varnothing ∅ \angle ∠ \triangle △
        \square □ \Box □ \blacksquare ■ \sharp ♯ \checkmark ✓ \backslash \ \% % \# # \& & \_ _ \$ $
        . . / / ! ! ? ? @ @""",
    "binary": r"""
        + + - − * * \pm ± \mp ∓ \times × \div ÷ \cdot · \ast ∗ \star ⋆ \circ ∘ \bullet • \otimes ⊗ \oplus ⊕
        \ominus ⊖ \odot ⊙ \oslash ⊘ \cup ∪ \cap ∩ \setminus ∖ \land ∧ \wedge ∧ \lor ∨ \vee ∨ \diamond ⋄
        \boxplus ⊞ \boxminus ⊟""",
    "relation": r"""
        = = < < > > : : \neq ≠ \ne ≠ \leq ≤ \le ≤ \geq ≥ \ge ≥ \leqslant ⩽ \geqslant ⩾ \ll ≪ \gg ≫ \sim ∼
        \simeq ≃ \approx ≈ \cong ≅ \equiv ≡ \propto ∝ \triangleq ≜ \doteq ≐ \asymp ≍ \lesssim ≲ \gtrsim ≳
        \prec ≺ \succ ≻ \preceq ⪯ \succeq ⪰ \preccurlyeq ≼ \succcurlyeq ≽ \in ∈ \notin ∉ \ni ∋ \subset ⊂
        \subseteq ⊆ \supset ⊃ \supseteq ⊇ \perp ⟂ \parallel ∥ \mid ∣ \to → \rightarrow → \leftarrow ←
        \gets ← \leftrightarrow ↔ \Rightarrow ⇒ \Leftarrow ⇐ \Leftrightarrow ⇔ \longrightarrow ⟶
        \longleftarrow ⟵ \Longrightarrow ⟹ \implies ⟹ \Longleftarrow ⟸ \impliedby ⟸ \Longleftrightarrow ⟺
        \iff ⟺ \mapsto ↦ \uparrow ↑ \downarrow ↓ \therefore ∴ \because ∵ \colon :
        := := =: =:""",
    "open": r"( ( [ [ \{ { \lbrace { \lbrack [ \langle ⟨ \lfloor ⌊ \lceil ⌈",
    "close": r") ) ] ] \} } \rbrace } \rbrack ] \rangle ⟩ \rfloor ⌋ \rceil ⌉",
    "bar": r"| | \vert | \lvert | \rvert | \| ‖ \Vert ‖ \lVert ‖ \rVert ‖",
    "comma": ", , ; ;",
    "large": r"""
        \sum ∑ \prod ∏ \int ∫ \iint ∬ \iiint ∭ \oint ∮ \bigcup ⋃ \bigcap ⋂ \bigoplus ⨁ \bigotimes ⨂""",
}

SYMBOLS: dict[str, tuple[str, Kind]] = {
    tex: (character, kind)
    for kind, table in _BY_KIND.items()
    for words in [table.split()]
    for tex, character in zip(words[::2], words[1::2], strict=True)
}

# How to type a character; the first spelling in the tables wins.
SPELLINGS = {character: tex for tex, (character, _) in reversed(SYMBOLS.items())} | {
    "⋅": r"\cdot",
    "∆": r"\Delta",
    "–": "-",
    "—": "-",
    "、": ",",
    "。": ".",
}

FUNCTIONS = {
    "\\" + name
    for name in """arccos arcsin arctan arg cos cosh cot csc deg det dim exp gcd inf ker lg lim liminf limsup
    ln log max min Pr sec sin sinh sup tan tanh""".split()  # noqa: SIM905
}

SPACES = {r"\,": 0.17, r"\:": 0.22, r"\;": 0.28, "\\ ": 0.33, "~": 0.33, r"\quad": 1.0, r"\qquad": 2.0}  # em

# Each font's alphabet, as Unicode names it.
FONTS = {
    r"\mathbf": "BOLD",
    r"\boldsymbol": "BOLD ITALIC",
    r"\mathbb": "DOUBLE-STRUCK",
    r"\mathcal": "SCRIPT",
    r"\mathfrak": "FRAKTUR",
    r"\mathsf": "SANS-SERIF",
    r"\mathtt": "MONOSPACE",
    r"\mathit": "ITALIC",
    r"\mathrm": "",
    r"\operatorname": "",
}

# Each accent as a combining character, and standing alone.
ACCENTS = {
    r"\hat": ("\u0302", "ˆ"),
    r"\widehat": ("\u0302", "ˆ"),
    r"\tilde": ("\u0303", "˜"),
    r"\widetilde": ("\u0303", "˜"),
    r"\bar": ("\u0304", "¯"),
    r"\overline": ("\u0305", "‾"),
    r"\underline": ("\u0332", "_"),
    r"\vec": ("\u20d7", "→"),
    r"\overrightarrow": ("\u20d7", "→"),
    r"\overleftarrow": ("\u20d6", "←"),
    r"\dot": ("\u0307", "˙"),
    r"\ddot": ("\u0308", "¨"),
    r"\check": ("\u030c", "ˇ"),
    r"\breve": ("\u0306", "˘"),
    r"\acute": ("\u0301", "´"),
    r"\grave": ("\u0300", "`"),
    r"\mathring": ("\u030a", "˚"),
    r"\underbrace": ("", "⏟"),
    r"\overbrace": ("", "⏞"),
}

MATRIX_BRACKETS = {
    "matrix": ("", ""),
    "pmatrix": ("(", ")"),
    "bmatrix": ("[", "]"),
    "Bmatrix": (r"\{", r"\}"),
    "vmatrix": ("|", "|"),
    "Vmatrix": (r"\|", r"\|"),
}


def _commands(names: str) -> set[str]:
    return {"\\" + name for name in names.split()}


# Commands of other packages, of MathJax and of common custom, by what they stand for.
SYNONYMS = {
    **dict.fromkeys(_commands("bm pmb bs symbf symbfit mathbfit"), r"\boldsymbol"),
    **dict.fromkeys(_commands("mathbbm mathds Bbb"), r"\mathbb"),
    **dict.fromkeys(_commands("dfrac tfrac cfrac nicefrac sfrac"), r"\frac"),
    **dict.fromkeys(_commands("dbinom tbinom"), r"\binom"),
    **dict.fromkeys(_commands("newline cr"), "\\\\"),
    **dict.fromkeys(_commands("thinspace enspace space >"), r"\,"),
    **{rf"\up{name}": rf"\{name}" for name in ("alpha", "beta", "mu", "pi", "sigma", "theta", "lambda")},
    **dict.fromkeys([r"\coloneqq", r"\coloneq", r"\defeq", "≔"], ":="),
    **dict.fromkeys([r"\eqqcolon", "≕"], "=:"),
    r"\bold": r"\mathbf",
    r"\mathscr": r"\mathcal",
    r"\mathnormal": r"\mathit",
    r"\stackrel": r"\overset",
    r"\widebar": r"\overline",
    r"\widecheck": r"\check",
    r"\hdots": r"\dots",
    r"\lt": "<",
    r"\gt": ">",
    r"\lparen": "(",
    r"\rparen": ")",
    r"\textminus": "-",
    r"\mleft": r"\left",
    r"\mright": r"\right",
}
PHRASES = {
    **{
        name: rf"\operatorname{{{name[1:]}}}"
        for name in _commands("tr Tr trace diag rank Var var Cov cov KL")
    },
    **{name: rf"\mathbb{{{name[1]}}}" for name in _commands("R E")},
    r"\argmax": r"\arg\max",
    r"\argmin": r"\arg\min",
    r"\bmod": r"\;\mathrm{mod}\;",
}
PAIRED = {r"\norm": r"\|", r"\abs": "|"}
SWITCHES = {
    r"\bf": r"\mathbf",
    r"\rm": r"\mathrm",
    r"\it": r"\mathit",
    r"\sf": r"\mathsf",
    r"\tt": r"\mathtt",
    r"\cal": r"\mathcal",
}
TEXTS = _commands("text textrm textnormal textup textit textbf textsf texttt textsc emph mbox hbox")
SIZES = {rf"\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")}

# Decoration, by the number of arguments that vanish with it. Any further argument stays, as a plain group.
UNSEEN = {
    **dict.fromkeys(
        _commands(
            """displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag ! / - hline
            hdashline hfill allowbreak nobreak displaybreak mathstrut strut relax protect tiny scriptsize
            footnotesize small normalsize large Large LARGE huge Huge boxed smash mathop mathbin mathrel
            mathopen mathclose mathinner mathclap mathllap mathrlap ensuremath cancel bcancel xcancel lefteqn
            mathord shoveleft shoveright qedhere xspace negthinspace"""
        ),
        0,
    ),
    **dict.fromkeys(
        _commands(
            """tag label color textcolor colorbox phantom hphantom vphantom hspace vspace mspace cline require
            raisebox scalebox cancelto footnote index class cssId style href"""
        ),
        1,
    ),
    **dict.fromkeys(_commands("resizebox multicolumn setlength rule"), 2),
}
