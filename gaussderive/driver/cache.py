"""Keeps each document's result, for as long as everything that it was read from stays the same.

The cache lies in the user's own folder and never in a project, so a repository cannot bring verdicts with it.
A stale, damaged or unwritable entry is only a miss.
"""

import os
import pickle
import sys
import time
from contextlib import suppress

from gaussderive.driver.checking import Checked, Options
from gaussderive.driver.writing import replace_file
from gaussderive.read.files import Files, digest

FOLDER_VARIABLE = "GAUSSDERIVE_CACHE"
_KEPT_SECONDS = 30 * 24 * 3600
_DIGEST_LENGTH = len(digest(b""))
_SUFFIX = ".gaussderive"


class Cache:
    def __init__(self, files: Files, options: Options) -> None:
        home = (
            os.environ.get("XDG_CACHE_HOME")
            or os.environ.get("LOCALAPPDATA")
            or os.path.expanduser("~/.cache")
        )
        self._folder = os.environ.get(FOLDER_VARIABLE) or os.path.join(home, "gaussderive")
        self._files = files
        self._run = ascii((options, files.folders))
        self._program = _program_digest().encode()

    def get(self, path: str) -> Checked | None:
        try:
            with open(self._entry(path), "rb") as entry:
                seal, body = entry.read(_DIGEST_LENGTH), entry.read()
        except OSError:
            return None
        if seal != self._seal(body):
            return None
        checked: Checked = pickle.loads(body)
        unchanged = all(
            self._files.answer(probe) == answer for probe, answer in (checked.consulted or {}).items()
        )
        named_alike = all(self._files.name(file.path) == file.path for file in checked.files[1:])
        return checked if unchanged and named_alike else None

    def put(self, path: str, checked: Checked) -> None:
        if checked.consulted is not None:
            body = pickle.dumps(checked, pickle.HIGHEST_PROTOCOL)
            with suppress(OSError):
                os.makedirs(self._folder, mode=0o700, exist_ok=True)
                replace_file(self._entry(path), self._seal(body) + body, durable=False)

    def prune(self) -> None:
        """Remove the entries that have not been written for a month."""
        with suppress(OSError):
            for entry in os.scandir(self._folder):
                if entry.name.endswith(_SUFFIX) and time.time() - entry.stat().st_mtime > _KEPT_SECONDS:
                    os.remove(entry)

    def _seal(self, body: bytes) -> bytes:
        """Shows that an entry is whole, and was written by this very program."""
        return digest(self._program + body).encode()

    def _entry(self, path: str) -> str:
        key = ascii((self._run, path, os.path.realpath(path)))
        return os.path.join(self._folder, digest(key.encode()) + _SUFFIX)


def _program_digest() -> str:
    """Changes with any file of the package, since a version number misses an edited checkout."""
    marks = [sys.version]
    for folder, below, names in os.walk(os.path.dirname(os.path.dirname(__file__))):
        below[:] = sorted(name for name in below if name != "__pycache__")
        for name in sorted(names):
            with suppress(OSError):
                status = os.stat(os.path.join(folder, name))
                marks.append(f"{name} {status.st_size} {status.st_mtime_ns}")
    return digest(ascii(marks).encode())
