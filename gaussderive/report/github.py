"""Findings as the workflow commands that GitHub Actions shows beside the lines of a pull request."""

from pathlib import PurePath

from gaussderive.report.diagnostic import PLAIN_WIDTH, diagnostic
from gaussderive.report.findings import Finding, Texts, findings, summary, texts_of
from gaussderive.report.maths.characters import printable
from gaussderive.report.styled import plain
from gaussderive.results import Report

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render(report: Report, *, strict: bool = False) -> str:
    texts = texts_of(report)
    lines = []
    for file in report.files:
        if file.error is not None:
            lines.append(_command("error", file.path, {"title": "gaussderive"}, printable(file.error)))
        lines += [_annotation(finding, texts) for finding in findings(file.steps, strict=strict)]
    return "\n".join([*lines, summary(report), ""])


def _annotation(finding: Finding, texts: Texts) -> str:
    place = finding.step.place
    # A line of a notebook's cell is no line of the file, so there the message alone gives the place.
    position = {"line": place.line, "col": place.column} if place.cell is None else {}
    headline, *details = diagnostic(finding, texts, PLAIN_WIDTH)
    message = "\n".join([plain(headline[1:]).removeprefix(": "), *map(plain, details)])
    properties = {**position, "title": f"gaussderive: {finding.code}"}
    return _command(_COMMANDS[finding.severity], place.path, properties, message)


def _command(name: str, path: str, properties: dict[str, object], message: str) -> str:
    properties = {"file": printable(PurePath(path).as_posix()), **properties}
    listed = ",".join(f"{key}={str(value).translate(_IN_PROPERTY)}" for key, value in properties.items())
    return f"::{name} {listed}::{message.translate(_IN_MESSAGE)}"
