"""A JSON document whose arrays follow it as raw bytes. docs/saving.md gives the layout.

Nothing is compressed or referred to twice, and no size is trusted until its bytes have arrived,
so reading takes memory in proportion to the file.
"""

import json
import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from io import BufferedIOBase, RawIOBase
from math import prod
from typing import IO, Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from eigenpca._model.state import frozen
from eigenpca._native import core

MAGIC = b"EIGENPCA"
VERSION = 1
LONGEST_HEADER = 1 << 20

_SIZES = struct.Struct("<II")  # version, header length
_CHECKSUM = struct.Struct("<I")
_CHUNK = 1 << 18  # Small enough to be still in cache for the checksum.
_WORTH_A_THREAD = 1 << 22
_DTYPES = [np.dtype(code).newbyteorder("<").str for code in "?bhiqBHIQfdFD"]


def damaged(reason: object) -> ValueError:
    """Make the error for a file that breaks the format."""
    return ValueError(f"The saved result is corrupt: {reason}.")


def write_document(file: IO[bytes], document: object) -> None:
    """Write a tree of JSON values and arrays."""
    arrays: list[NDArray[Any]] = []

    def describe(array: NDArray[Any]) -> dict[str, object]:
        arrays.append(np.ascontiguousarray(array, array.dtype.newbyteorder("<")))
        if arrays[-1].dtype.str not in _DTYPES:
            raise TypeError(f"Cannot save values of type {array.dtype}.")
        return {"array": arrays[-1].dtype.str, "shape": array.shape}

    header = json.dumps(document, default=describe, separators=(",", ":")).encode()
    if len(header) > LONGEST_HEADER:
        raise ValueError("Cannot save this result: its index names take more than 1 MiB.")
    opening = MAGIC + _SIZES.pack(VERSION, len(header)) + header
    _write(file, opening + _checksum([opening]))
    parts = [array.reshape(-1).view(np.uint8).data for array in arrays]
    with _checksum_meanwhile(parts) as checksum:
        for part in parts:
            _write(file, part)
        _write(file, checksum())


def _write(file: IO[bytes], data: bytes | memoryview) -> None:
    """Write in pieces, resuming after a short write."""
    rest = memoryview(data)
    while rest:
        chunk = rest[:_CHUNK]
        written = file.write(chunk)
        if not written and isinstance(file, RawIOBase):
            raise BlockingIOError("Cannot save to a non-blocking file that is full.")
        rest = rest[written or len(chunk) :]  # Some file-like objects return nothing.


def _checksum(parts: Sequence[bytes | memoryview]) -> bytes:
    value = 0
    for part in parts:
        value = crc32(part, value)
    return _CHECKSUM.pack(value)


@contextmanager
def _checksum_meanwhile(parts: Sequence[memoryview]) -> Iterator[Callable[[], bytes]]:
    """Give a call for the checksum. It takes as long as the writing, so a large one starts now."""
    checksum: Callable[[], bytes] = partial(_checksum, parts)
    with ExitStack() as stack:
        if sum(map(len, parts)) >= _WORTH_A_THREAD and core.default_threads() > 1:
            with suppress(RuntimeError):  # No thread can start while the interpreter exits.
                from concurrent.futures import ThreadPoolExecutor

                checksum = stack.enter_context(ThreadPoolExecutor(1)).submit(checksum).result
        yield checksum


def read_document(file: IO[bytes]) -> Any:
    """Read a tree back, with read-only arrays, and leave the file just after it."""
    stream = _CheckedStream(file)
    for expected in MAGIC:  # Byte by byte, to tell a short foreign file from a cut-off one.
        if stream.read(1)[0] != expected:
            raise ValueError("This is not a saved eigenpca result.")
    version, length = _SIZES.unpack(stream.read(_SIZES.size))
    if version > VERSION:
        raise ValueError(
            f"The saved result has format version {version}, and this eigenpca reads up to "
            f"{VERSION}. Upgrade eigenpca."
        )
    if version < 1 or length > LONGEST_HEADER:
        raise damaged(f"format version {version} with a header of {length} bytes is impossible")
    header = stream.read(length)
    stream.verify_checksum()
    try:
        document = json.loads(
            header,
            object_hook=lambda node: _read_array(stream, node) if "array" in node else node,
            parse_int=_integer,
        )
    except (json.JSONDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise damaged("its header is not valid JSON") from error
    stream.verify_checksum()
    return document


def _integer(digits: str) -> int:
    try:
        return int(digits)
    except ValueError:  # Python refuses thousands of digits.
        raise damaged("its header holds an endless number") from None


def _read_array(stream: "_CheckedStream", node: dict[str, Any]) -> NDArray[Any]:
    dtype, shape = node["array"], node.get("shape")
    if dtype not in _DTYPES:
        raise damaged("an array has an unknown type")
    if not isinstance(shape, list) or len(shape) not in (1, 2):
        raise damaged("an array has neither one dimension nor two")
    if not all(type(side) is int and 0 <= side < 1 << 48 for side in shape):
        raise damaged("an array has an impossible shape")
    buffer = frozen(stream.read_buffer(prod(shape) * np.dtype(dtype).itemsize))
    return np.reshape(buffer.view(dtype), shape)


class _CheckedStream:
    """A binary file with a running CRC-32 of what was read. Short reads are resumed."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.checksum = 0

    def read(self, size: int) -> bytes:
        buffer = bytearray(size)
        self._fill(memoryview(buffer))
        return bytes(buffer)

    def read_buffer(self, size: int) -> NDArray[np.uint8]:
        """Read into one array, made only once a sixteenth of a large `size` has proved to exist."""
        head = self.read_buffer(size // 16) if size > _CHUNK else np.empty(0, np.uint8)
        buffer: NDArray[np.uint8] = np.empty(size, np.uint8)
        buffer[: len(head)] = head
        self._fill(buffer.data[len(head) :])
        return buffer

    def verify_checksum(self) -> None:
        expected = _CHECKSUM.pack(self.checksum)
        if self.read(_CHECKSUM.size) != expected:
            raise damaged("its checksum does not match")
        self.checksum = 0

    def _fill(self, rest: memoryview) -> None:
        while rest:
            if isinstance(self.file, BufferedIOBase):  # Other file-like objects may lack readinto.
                count = self.file.readinto(rest[:_CHUNK])
            else:
                chunk = self.file.read(min(len(rest), _CHUNK)) or b""
                count = len(chunk)
                rest[:count] = chunk
            if not count:
                raise ValueError("The saved result is empty or cut off.")
            self.checksum = crc32(rest[:count], self.checksum)
            rest = rest[count:]
