"""A JSON document whose arrays follow it as raw bytes. docs/saving.md gives the layout.

Nothing is compressed or referred to twice, and no size is trusted until its bytes have arrived,
so reading takes memory in proportion to the file.
"""

import json
import struct
from collections.abc import Iterator
from io import RawIOBase
from math import prod
from typing import IO, Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from eigenpca._model.state import frozen

MAGIC = b"EIGENPCA"
VERSION = 1
LONGEST_HEADER = 1 << 20

_SIZES = struct.Struct("<II")  # version, header length
_CHECKSUM = struct.Struct("<I")
_CHUNK = 1 << 18  # Small enough to be still in cache for the checksum.
_DTYPES = (
    "|b1",
    "|i1",
    "<i2",
    "<i4",
    "<i8",
    "|u1",
    "<u2",
    "<u4",
    "<u8",
    "<f4",
    "<f8",
    "<c8",
    "<c16",
)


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
    stream = _CheckedStream(file)
    stream.write(MAGIC + _SIZES.pack(VERSION, len(header)) + header)
    stream.write_checksum()
    for array in arrays:
        stream.write(array.reshape(-1).view(np.uint8).data)
    stream.write_checksum()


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
    """A binary file with a running CRC-32 of its content. Short reads and writes are resumed."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.checksum = 0

    def write(self, data: bytes | memoryview) -> None:
        rest = memoryview(data)
        while rest:
            chunk = rest[:_CHUNK]
            written = self.file.write(chunk)
            if not written and isinstance(self.file, RawIOBase):
                raise BlockingIOError("Cannot save to a non-blocking file that is full.")
            count = written or len(chunk)  # Some file-like objects return nothing.
            self.checksum = crc32(chunk[:count], self.checksum)
            rest = rest[count:]

    def read(self, size: int) -> bytes:
        return b"".join(self._chunks(size))

    def read_buffer(self, size: int) -> NDArray[np.uint8]:
        """Read into one array, made only once a sixteenth of a large `size` has proved to exist."""
        head = self.read_buffer(size // 16) if size > _CHUNK else np.empty(0, np.uint8)
        buffer: NDArray[np.uint8] = np.empty(size, np.uint8)
        filled = len(head)
        buffer[:filled] = head
        for chunk in self._chunks(size - filled):
            buffer.data[filled : filled + len(chunk)] = chunk
            filled += len(chunk)
        return buffer

    def write_checksum(self) -> None:
        self.write(_CHECKSUM.pack(self.checksum))
        self.checksum = 0

    def verify_checksum(self) -> None:
        expected = _CHECKSUM.pack(self.checksum)
        if self.read(_CHECKSUM.size) != expected:
            raise damaged("its checksum does not match")
        self.checksum = 0

    def _chunks(self, size: int) -> Iterator[bytes]:
        while size:
            chunk = self.file.read(min(size, _CHUNK))
            if not chunk:
                raise ValueError("The saved result is empty or cut off.")
            self.checksum = crc32(chunk, self.checksum)
            size -= len(chunk)
            yield chunk
