"""Values and labels as text, and the room that text takes in a terminal."""

from collections.abc import Sequence
from datetime import datetime
from numbers import Integral, Real
from typing import Any
from unicodedata import category, east_asian_width

import numpy as np
from numpy.typing import NDArray

from .decimals import format_reals

_ESCAPES = {c: f"\\{letter}" for c, letter in zip("\a\b\f\n\r\t\v", "abfnrtv", strict=True)}


def format_cells(column: NDArray[Any], digits: int) -> list[str]:
    """Format a 1-D array of any type. None and masked entries are R's NA."""
    # tolist() would turn dates in nanoseconds into integers.
    values = (column.astype(str) if column.dtype.kind in "mM" else column).tolist()
    types = set(map(type, values)) - {type(None)}
    if blanks := {kind for kind in types if kind.__name__ == "NAType"}:  # pandas' NA
        values, types = [None if type(v) in blanks else v for v in values], types - blanks
    if types == {float}:
        return format_reals(values, digits)
    if types <= {bool, np.bool_}:
        return ["NA" if value is None else str(value).upper() for value in values]
    if all(issubclass(kind, Integral) for kind in types):
        return ["NA" if value is None else str(value) for value in values]
    if all(issubclass(kind, Real) for kind in types):
        return format_reals([None if value is None else float(value) for value in values], digits)
    return format_labels(values)


def format_labels(labels: Sequence[object]) -> list[str]:
    """Turn labels into text. Dates lose their time if all are at midnight."""
    texts = [_label(label) for label in labels]
    dates = [text for text, label in zip(texts, labels, strict=True) if isinstance(label, datetime)]
    if dates and all(text.endswith(" 00:00:00") for text in dates):
        return [text.removesuffix(" 00:00:00") for text in texts]
    return texts


def escape_controls(text: str) -> str:
    """Spell out control characters as R does, so that none breaks a line or steers the terminal."""
    return text if text.isprintable() and "\\" not in text else "".join(map(_escaped, text))


def display_width(text: str) -> int:
    """Count terminal columns: two for an East Asian character, none for a combining mark."""
    if text.isascii():
        return len(text)
    return sum(
        2 if east_asian_width(character) in "WF" else 1
        for character in text
        if category(character) not in ("Mn", "Me", "Cf") or character == "\N{SOFT HYPHEN}"
    )


def _label(label: object) -> str:
    if label is None:
        return "<NA>"
    if isinstance(label, tuple):
        return ".".join(map(_label, label))
    return str(label)


def _escaped(character: str) -> str:
    if character == "\\":
        return character * 2
    if category(character) not in ("Cc", "Cs", "Zl", "Zp"):
        return character
    code = ord(character)
    return _ESCAPES.get(character, f"\\{code:03o}" if code < 128 else f"\\u{code:04x}")
