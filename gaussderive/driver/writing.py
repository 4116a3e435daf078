"""Writes a file wholly or not at all."""

import errno
import os
import stat
from contextlib import suppress

from gaussderive.errors import InputError


def write_file(path: str, data: bytes) -> None:
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device cannot be replaced
            with open(path, "wb") as stream:
                stream.write(data)
        else:
            replace_file(path, data, durable=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {(error.strerror or str(error)).lower()}") from None


def replace_file(path: str, data: bytes, *, durable: bool) -> None:
    """Write beside the file and rename, keeping its permissions, its owner and any symbolic link to it."""
    target = os.path.realpath(path)
    old = os.stat(target) if os.path.exists(target) else None
    if old and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    draft = os.path.join(os.path.dirname(target), f".gaussderive-{os.urandom(6).hex()}")
    try:
        with open(draft, "xb") as file:
            if old:
                with suppress(
                    OSError, AttributeError
                ):  # only some users, on some systems, may give a file away
                    os.chown(draft, old.st_uid, old.st_gid)
                os.chmod(draft, stat.S_IMODE(old.st_mode))
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        os.replace(draft, target)
    finally:
        with suppress(OSError):
            os.remove(draft)
