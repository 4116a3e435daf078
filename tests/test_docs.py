"""The examples of the README and of the docs print what they show, and their links lead somewhere."""

import doctest
import re
import shlex
from pathlib import Path

import pytest
from checking import verdicts
from running import run

ROOT = Path(__file__).parent.parent
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def fenced(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[name].read_text("utf-8"), re.MULTILINE | re.DOTALL)


def commands():
    for name in PAGES:
        for session in fenced(name, "console"):
            for example in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
                command, _, shown = example.partition("\n")
                yield pytest.param(command, shown, id=f"{name}: {command}")


def understood_formulas():
    section = PAGES["notation.md"].read_text("utf-8").split("\n## ")[1]
    examples = "".join(re.findall(r"^\|.*?\|(.*)", section, re.MULTILINE))
    return re.findall("`(.*?)`", examples)


@pytest.fixture(autouse=True)
def _at_the_root(monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("COLUMNS", "80")


@pytest.mark.parametrize(("command", "shown"), list(commands()))
def test_a_command_prints_what_is_shown(command, shown):
    program, *arguments = shlex.split(command)
    result = run(*arguments)

    assert program == "gaussderive"
    assert result.exit_code < 2, result.stderr
    if not doctest.OutputChecker().check_output(shown, result.stdout, doctest.ELLIPSIS):
        assert result.stdout == shown


@pytest.mark.parametrize("name", [name for name in PAGES if fenced(name, "pycon")])
def test_a_pages_python_prints_what_is_shown(name):
    session = doctest.DocTestParser().get_doctest("\n".join(fenced(name, "pycon")), {}, name, None, None)
    failed, attempted = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(session)

    assert attempted and not failed


@pytest.mark.parametrize("formula", understood_formulas())
def test_what_the_notation_page_calls_understood_is_proved(formula):
    assert verdicts(f"$${formula}$$") == "proved"


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_to_a_file_and_its_heading(name):
    page = PAGES[name]
    for path, anchor in re.findall(r"\[[^\[\]`]+\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        target = page.parent / path if path else page

        assert target.exists()
        if anchor:
            assert f"# {anchor.replace('-', ' ')}\n" in target.read_text("utf-8").lower()
