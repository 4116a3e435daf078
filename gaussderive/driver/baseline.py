"""A record of each step's verdict by its content, against which only what got worse fails."""

import json
import os
from collections.abc import Iterator
from typing import NamedTuple

from gaussderive.driver.outcome import Failure, failures
from gaussderive.driver.writing import write_file
from gaussderive.errors import InputError
from gaussderive.results import FileReport, Report, Step, Verdict

VERSION = 1


class Entry(NamedTuple):
    lhs: str
    sign: str
    rhs: str
    verdict: Verdict
    conditions: tuple[str, ...]

    @staticmethod
    def of(step: Step) -> "Entry":
        lhs, sign, rhs = (" ".join(part.split()) for part in step.tex)
        return Entry(lhs, sign, rhs, step.verdict, tuple(sorted(step.conditions)))

    @property
    def content(self) -> tuple[str, str, str]:
        """What identifies the step, however it is spaced and wherever it stands."""
        return self.lhs.replace(" ", ""), self.sign, self.rhs.replace(" ", "")


class Baseline:
    def __init__(self, path: str, *, may_be_new: bool = False) -> None:
        self._path = path
        self._folder = os.path.dirname(os.path.abspath(path))
        self._files = {} if may_be_new and not os.path.exists(path) else _load(path)

    def failures(self, file: FileReport, *, strict: bool) -> Iterator[Failure]:
        recorded = self._files.get(self._key(file.path), [])
        if recorded and not file.steps and not file.error:
            yield Failure(file.path, None, f"yields no steps, where the baseline has {len(recorded)}")
        changed, unmatched = _unmatched(file.steps, recorded)
        failing = {id(failure.step): failure for failure in failures(file, strict=strict)}
        yield from (failure for failure in failing.values() if failure.step and failure.step.expected_wrong)
        lost = [entry for entry in unmatched if entry.verdict is Verdict.PROVED]
        for step in changed:
            if not step.expected_wrong and (reason := _worsening(Entry.of(step), lost, id(step) in failing)):
                yield Failure(file.path, step, reason)

    def update(self, report: Report) -> None:
        """Record the report's files, keep the others that still exist, and write the baseline."""
        files = {
            key: old for key, old in self._files.items() if os.path.exists(os.path.join(self._folder, key))
        }
        for file in report.files:
            if not file.error:
                files[self._key(file.path)] = sorted(map(Entry.of, file.steps))
        blocks = [
            f"    {_json(key)}: [\n" + ",\n".join(f"      {_json(e._asdict())}" for e in entries) + "\n    ]"
            for key, entries in sorted(files.items())
            if entries
        ]
        text = f'{{\n  "version": {VERSION},\n  "files": {{\n' + ",\n".join(blocks) + "\n  }\n}\n"
        write_file(self._path, text.encode(errors="backslashreplace"))
        self._files = files

    def _key(self, path: str) -> str:
        return os.path.relpath(path, self._folder).replace(os.sep, "/")


def _unmatched(steps: tuple[Step, ...], recorded: list[Entry]) -> tuple[list[Step], list[Entry]]:
    """The steps that no entry vouches for, and the entries left over. An entry vouches for one step only."""
    entries: dict[tuple[tuple[str, str, str], Verdict], list[Entry]] = {}
    for entry in sorted(recorded, key=lambda entry: len(entry.conditions)):
        entries.setdefault((entry.content, entry.verdict), []).append(entry)
    changed = []
    for step in steps:
        now = Entry.of(step)
        alike = entries.get((now.content, now.verdict), [])
        old = next(
            (e for e in alike if e.verdict is not Verdict.PROVED or {*now.conditions} <= {*e.conditions}),
            None,
        )
        if old:
            alike.remove(old)
        else:
            changed.append(step)
    return changed, [entry for alike in entries.values() for entry in alike]


def _worsening(now: Entry, lost: list[Entry], is_finding: bool) -> str | None:
    """How a step that the baseline does not vouch for is worse than before, if it is."""
    lhs, _, rhs = now.content
    old = next((entry for entry in lost if entry.content == now.content), None)
    if old is None and now.verdict not in (Verdict.PROVED, Verdict.GIVEN):
        # An edit of one side leaves the other to know the step by.
        old = next((entry for entry in lost if entry.content[0] == lhs or entry.content[2] == rhs), None)
    if old is None:
        return f"is {now.verdict}, and not in the baseline" if is_finding else None
    lost.remove(old)
    if now.verdict is not Verdict.PROVED:
        return f"was proved in the baseline, and is now {now.verdict}"
    gained = [condition for condition in now.conditions if condition not in old.conditions]
    return f"is proved only under a condition that the baseline lacks: {'; '.join(gained)}"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _load(path: str) -> dict[str, list[Entry]]:
    try:
        with open(path, "rb") as file:
            stored = json.load(file)
        if stored["version"] != VERSION:
            raise ValueError(f"it is of version {stored['version']}, not {VERSION}")
        return {key: [_entry(**entry) for entry in entries] for key, entries in stored["files"].items()}
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such baseline: write it with --update-baseline") from None
    except OSError as error:
        raise InputError(f"{path}: the baseline cannot be read: {str(error.strerror).lower()}") from None
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        cause = str(error) if isinstance(error, ValueError) else "it does not have a baseline's fields"
        raise InputError(f"{path}: the baseline is damaged ({cause}): restore it, or delete it") from None


def _entry(lhs: str, sign: str, rhs: str, verdict: str, conditions: list[str]) -> Entry:
    if not all(isinstance(text, str) for text in (lhs, sign, rhs, *conditions)):
        raise TypeError
    return Entry(lhs, sign, rhs, Verdict(verdict), tuple(conditions))
