import pytest
from reading import write

from gaussderive.driver.baseline import Baseline
from gaussderive.errors import InputError
from gaussderive.results import FileReport, Place, Report, Step, Verdict


def file_of(*steps, path="a.md", first_line=1):
    """Each step is "lhs = rhs: verdict condition..."."""
    made = []
    for line, step in enumerate(steps, first_line):
        formula, outcome = step.split(":")
        verdict, *conditions = outcome.split()
        lhs, sign, rhs = formula.partition("=")
        place = Place(path, None, line, 1, line, line)
        made.append(Step(place, lhs, rhs, (lhs, sign, rhs), Verdict(verdict), conditions=tuple(conditions)))
    return FileReport(path, tuple(made))


def reasons(before, after, strict=False):
    Baseline("b.json", may_be_new=True).update(Report((file_of(*before),)))
    failures = Baseline("b.json").failures(file_of(*after, first_line=50), strict=strict)
    return [failure.reason for failure in failures]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (["a = b+c: wrong", "d = e: proved"], ["d = e: proved", "a  =  b + c: wrong"]),
        (["a = b: wrong"], ["a = c: proved"]),
        (["a = b: proved p q"], ["a = b: proved p"]),
        (["a = b: proved p", "a = b: proved"], ["a = b: proved", "a = b: proved p"]),
        (["a = b: proved", "c = d: proved"], ["a = b: proved", "e = f: open"]),
    ],
)
def test_what_is_no_worse_passes(folder, before, after):
    assert reasons(before, after) == []


@pytest.mark.parametrize(
    ("before", "after", "reason"),
    [
        (["a = b: wrong"], ["a = c: wrong"], "is wrong, and not in the baseline"),
        (["a = b: wrong"], ["a = b: wrong"] * 2, "is wrong, and not in the baseline"),
        (["a = b: proved"], ["a = b: tested"], "was proved in the baseline, and is now tested"),
        (["a = b: proved"], ["a = b: given"], "was proved in the baseline, and is now given"),
        (["a = b: proved"], ["a = c: skipped"], "was proved in the baseline, and is now skipped"),
        (
            ["a = b: proved p"],
            ["a = b: proved p q"],
            "is proved only under a condition that the baseline lacks: q",
        ),
        (["a = b: given"], [], "yields no steps, where the baseline has 1"),
    ],
)
def test_what_got_worse_fails(folder, before, after, reason):
    assert reasons(before, after) == [reason]


def test_under_strict_only_a_new_open_step_fails(folder):
    assert reasons(["a = b: open"], ["a = b: open", "c = d: open"], True) == [
        "is open, and not in the baseline"
    ]


def test_an_update_is_sorted_and_keeps_the_files_that_were_not_checked(folder):
    write(folder, {"z.md": ""})
    Baseline("b.json", may_be_new=True).update(
        Report(tuple(file_of("z = 1: wrong", path=p) for p in ("z.md", "gone.md")))
    )

    Baseline("b.json").update(Report((file_of("b = 1: given", "a = 1: proved p"),)))

    assert (folder / "b.json").read_text().splitlines()[3:-2] == [
        '    "a.md": [',
        '      {"lhs": "a", "sign": "=", "rhs": "1", "verdict": "proved", "conditions": ["p"]},',
        '      {"lhs": "b", "sign": "=", "rhs": "1", "verdict": "given", "conditions": []}',
        "    ],",
        '    "z.md": [',
        '      {"lhs": "z", "sign": "=", "rhs": "1", "verdict": "wrong", "conditions": []}',
        "    ]",
    ]


@pytest.mark.parametrize(
    "content",
    ["", "<<<<<<< HEAD", "[]", '{"version": 2}', '{"version": 1, "files": {"a": [{"lhs": 1}]}}', b"\xff\xff"],
)
def test_a_damaged_baseline_is_refused_even_for_an_update(folder, content):
    write(folder, {"b.json": content})

    with pytest.raises(InputError, match="the baseline is damaged"):
        Baseline("b.json", may_be_new=True)
