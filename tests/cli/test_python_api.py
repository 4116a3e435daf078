import pytest
from reading import write
from running import RIGHT, SHAPES, SLIP, UNREADABLE

import gaussderive
from gaussderive import InputError, Verdict, check, check_text


def test_every_public_name_can_be_loaded():
    assert [getattr(gaussderive, name).__name__ for name in gaussderive.__all__] == gaussderive.__all__
    assert not hasattr(gaussderive, "chek")


def test_check_takes_paths_and_says_whether_they_pass(folder):
    write(folder, {"a.md": SHAPES + RIGHT, "b.md": SHAPES + SLIP})

    assert [step.verdict for step in check(folder).steps] == [Verdict.PROVED, Verdict.WRONG]
    assert (check("a.md").ok, check("a.md", "b.md").ok, check("a.md", "gone.md").ok) == (True, False, False)
    assert repr(check(".")) == "<Report: 1 proved, 1 wrong>"


def test_check_raises_when_it_could_read_nothing(folder):
    with pytest.raises(InputError, match="no such file"):
        check("gone.md")


def test_check_text_knows_formats_and_strictness():
    assert check_text("% " + SLIP, format="latex").steps == []
    assert (check_text(SHAPES + UNREADABLE).ok, check_text(SHAPES + UNREADABLE, strict=True).ok) == (
        True,
        False,
    )


def test_a_report_shows_in_jupyter_within_a_frame():
    page = check_text(SHAPES + RIGHT)._repr_html_()

    assert ("<iframe" in page, "&lt;math" in page, "<style" in page) == (True, True, False)
