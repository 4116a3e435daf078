import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reading import write

from gaussderive.errors import InputError
from gaussderive.read.document import Formula
from gaussderive.read.documents import read_file, read_text
from gaussderive.read.files import MAX_TEXT_BYTES

DOUBLING = "".join(f"\\def\\{'m' * n}{{\\{'m' * (n + 1)}\\{'m' * (n + 1)}}}" for n in range(1, 60))


@pytest.mark.parametrize("path", ["a.md", "a.tex"])
@pytest.mark.parametrize(
    ("definitions", "cause"),
    [
        (r"\def\m{x\m}", "calls itself"),
        (r"\def\m{\n}\def\n{\m}", "calls itself"),
        (r"\def\m{\n{x}}\def\n#1{\n{#1#1}}", "past the limit"),
        (DOUBLING, "past the limit"),
        (r"\def\m#1{#1}", "lacks an argument"),
    ],
    ids=range(5),
)
def test_a_runaway_macro_spoils_only_its_formula(definitions, cause, path):
    document = read_text(definitions + r"\def\good{g} $a = \m$ $\good = b$", path)

    spoilt, sound = [item for item in document.items if isinstance(item, Formula)]
    assert cause in spoilt.problem
    assert (sound.text, sound.problem) == ("g = b", None)


@pytest.mark.parametrize("definitions", [r"\def\m{\m\m}", DOUBLING], ids=["recursive", "doubling"])
def test_a_runaway_macro_in_running_text_is_a_notice(definitions):
    document = read_text(definitions + r"\def\good{g} \m $\good = b$", "a.tex")

    assert "the macro \\m" in document.notices[0]
    assert [item.text for item in document.items if isinstance(item, Formula)] == ["g = b"]


@pytest.mark.parametrize("path", ["a.md", "a.tex"])
@pytest.mark.parametrize(
    "opening", ["\\begin{align} x\n\n", "\\footnote{", "{", "\\[ x\n\n", "<!--", "\\iffalse "]
)
def test_thousands_of_openings_leave_the_rest_readable(opening, path):
    document = read_text(opening * 5000 + "\n\n$a = b$", path)

    assert [item for item in document.items if isinstance(item, Formula)][-1].text == "a = b"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.md", bytes(range(256)) * 4, "not a text file"),
        ("a.md", b"a" * (MAX_TEXT_BYTES + 1), "larger than the limit of 10 MB"),
        ("a.ipynb", '{"cells": [{"cell_type": "mark', "not a whole notebook"),
        ("a.ipynb", "[" * 100_000, "nests too deeply"),
        ("a.ipynb", '{"worksheets": []}', "format 4"),
        ("a.ipynb", '{"cells": [7]}', "cell 0"),
    ],
    ids=range(6),
)
def test_an_unusable_file_is_refused_with_its_cause(tmp_path, name, content, cause):
    write(tmp_path, {name: content})

    with pytest.raises(InputError, match=cause):
        read_file(tmp_path / name)


MARKUP = r"""
    $ $$ \( \) \[ \] \\ \ { } [ ] # #1 % > ` `` ``` ::: <!-- --> | = x \a \b \_ &amp; --- math macros:
    \def\a \def\b#1 \newcommand \let \begin{align} \end{align} \footnote \section \input \iffalse \fi
    \ensuremath gaussderive:
"""
PIECES = [*MARKUP.split(), "{{< math >}}", "{{< /math >}}", " ", "\n", "\n\n", "\r", "    "]


@settings(max_examples=400, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.sampled_from(["a.md", "a.tex"]))
def test_every_character_of_any_text_is_traced_to_its_source(text, path):
    for formula in (item for item in read_text(text, path).items if isinstance(item, Formula)):
        assert len(formula.text) == len(formula.starts) == len(formula.ends)
        for character, start, end in zip(formula.text, formula.starts, formula.ends, strict=True):
            assert 0 <= start <= end <= len(text)
            assert character.isspace() or text[start:end] == character or text[start] in "\\&"
