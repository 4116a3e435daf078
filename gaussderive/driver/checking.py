"""Checks one document, from its text to a report for each of its files."""

import os
from collections.abc import Callable
from dataclasses import dataclass

from gaussderive.errors import InputError
from gaussderive.read.document import Document
from gaussderive.read.files import Files, Probe
from gaussderive.results import FileReport, Report, Step, Verdict

DEBUG_VARIABLE = "GAUSSDERIVE_DEBUG"


@dataclass(frozen=True, slots=True)
class Options:
    """All that decides a verdict besides the files."""

    strict: bool = False
    with_premises: bool = False


@dataclass(frozen=True, slots=True)
class Checked:
    files: tuple[FileReport, ...]  # the document's own comes first
    consulted: dict[Probe, str] | None  # what the result depends on, or None if it is not to be kept


def check_document(document: Document, options: Options) -> tuple[FileReport, ...]:
    from gaussderive.repair.review import review  # a cached run loads no mathematics

    texts: dict[str, dict[int | None, str]] = {document.path: {}}
    for source in document.sources:
        texts.setdefault(source.path, {})[source.cell] = source.text
    steps: dict[str, list[Step]] = {}
    for step in review(document, strict=options.strict, with_premises=options.with_premises):
        steps.setdefault(step.place.path, []).append(step)
    return tuple(
        FileReport(
            path,
            tuple(sorted(steps.get(path, ()), key=lambda step: (step.place.cell or 0, step.place.start))),
            notices=document.notices if path == document.path else (),
            texts=cells,
        )
        for path, cells in texts.items()
    )


def check_text(text: str, path: str, options: Options) -> Report:
    from gaussderive.read.documents import read_text

    return Report(check_document(read_text(text, path), options))


def holds_strictly(tex: str) -> bool:
    """Whether a LaTeX text would pass a strict check, found without the search for repairs."""
    from gaussderive.judge.judging import judge
    from gaussderive.meaning.survey import survey
    from gaussderive.read.documents import read_text

    return all(
        (judgement.answer.verdict in (Verdict.PROVED, Verdict.GIVEN) and not judgement.answer.clash)
        # What prose claims is a step only if it is proved or wrong.
        or (judgement.link.statement.spoken and judgement.answer.verdict is not Verdict.WRONG)
        for part in read_text(tex, "<export>.tex").parts()
        for judgement in judge(survey(part), True)
    )


def check_file(path: str, files: Files, options: Options, load: Callable[[], str] | None = None) -> Checked:
    """Never raises: what goes wrong in one file is that file's error. `load` stands for reading the file."""
    from gaussderive.read.documents import read_file

    files.consulted = {}
    try:
        reports = check_document(read_file(path, files, load() if load else None), options)
    except InputError as error:
        return Checked((FileReport(path, error=str(error)),), None)
    except Exception as error:
        return Checked((FileReport(path, error=f"was not checked: {internal_error(error)}"),), None)
    return Checked(reports, files.consulted if os.path.isfile(path) and not load else None)


def internal_error(error: Exception) -> str:
    """One line about a fault of this program's, which is raised again instead for whoever is debugging it."""
    if os.environ.get(DEBUG_VARIABLE):
        raise error
    detail = " ".join(f"{type(error).__name__} {error}".split())[:200]
    return f"internal error ({detail}); set {DEBUG_VARIABLE}=1 to see where"
