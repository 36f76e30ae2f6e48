"""Paths and file objects. A path is replaced in one step, or not at all."""

import errno
import io
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from .container import damaged

Location = str | os.PathLike[str] | IO[bytes]


@contextmanager
def writing(path: Location) -> Iterator[IO[bytes]]:
    """Give a binary file whose content appears at `path` only once it is complete."""
    if not isinstance(path, str | os.PathLike):
        yield _binary(path, "write")
        return
    if os.path.exists(path) and not os.path.isfile(path):  # A pipe or device must not be replaced.
        with open(path, "wb") as file:
            yield file
        return
    target = Path(os.path.realpath(path))
    if target.exists() and not os.access(target, os.W_OK):  # Renaming would ignore its protection.
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), os.fspath(path))
    draft = target.with_name(f".eigenpca-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
        draft.replace(target)
    except OSError as error:
        if error.filename is not None:  # The user has never heard of the draft.
            error.filename = os.fspath(path)
        raise
    finally:
        if draft.exists():
            draft.unlink()


@contextmanager
def reading(path: Location) -> Iterator[IO[bytes]]:
    """Give a binary file. One opened from a path must be read to its very end."""
    if not isinstance(path, str | os.PathLike):
        yield _binary(path, "read")
        return
    with open(path, "rb") as file:
        yield file
        if file.read(1):
            raise damaged("other data follows it")


def _binary(file: IO[bytes], method: str) -> IO[bytes]:
    if isinstance(file, io.TextIOBase) or not hasattr(file, method):
        cure = " Wrap a file's content in io.BytesIO." if isinstance(file, bytes) else ""
        raise TypeError(
            f"path must be a path or a file opened in binary mode; got {type(file).__name__}.{cure}"
        )
    return file
