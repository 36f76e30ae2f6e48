"""One column, or a plain array, as numbers that the core reads; or an error that says why not."""

from __future__ import annotations

import re
import sys
from numbers import Complex, Number, Real
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._inputs.arguments import shown
from eigenpca._inputs.labels import label_name

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray

SINGLE, DOUBLE = np.dtype(np.float32), np.dtype(np.float64)

# Each dtype that the core reads in place, with the dtype of its results.
RESULT_DTYPES: dict[Any, np.dtype[Any]] = {
    np.dtype(code): SINGLE if code in "ef" else DOUBLE for code in "?bBhHiIlLqQefd"
}

_SUPPLEMENTARY = "Drop it, or pass it to pca() as quali_sup."
_REFUSED_KINDS = {
    "M": "holds dates. Drop it, move it to the index, or convert it to numbers.",
    "m": "holds durations. Drop it, or convert it to numbers in a unit of your choice.",
    "c": "holds complex numbers. Only real numbers can be analysed.",
}
_LIKE_A_NUMBER = r"\s*[-+<>$€£]?\s*[.,]?\d[\d\s.,']*([eE][-+]?\d+)?\s*[%€]?\s*"


class NotNumbers(Exception):
    """Says what a column holds instead of numbers. The caller knows its name, and adds it."""

    def named(self, subject: str) -> ValueError:
        """Give the error that users see."""
        return ValueError(f"{subject} {self}")


def real_array(values: NDArray[Any]) -> NDArray[Any]:
    """Put an array of a real dtype in a form that the core reads, copying only if need be."""
    if values.dtype in RESULT_DTYPES:
        return values
    with np.errstate(over="ignore"):  # The core reports the infinity, with its row and column.
        return values.astype(DOUBLE if values.itemsize > 8 else values.dtype.newbyteorder("="))


def as_numbers(values: Any, index: pd.Index | None) -> NDArray[Any]:
    """Convert a 1-D NumPy or pandas array, with NaN for its missing cells."""
    kind = values.dtype.kind
    if kind in _REFUSED_KINDS:
        raise NotNumbers(_REFUSED_KINDS[kind])
    if isinstance(values, np.ndarray):
        return real_array(values) if kind in "biuf" else _from_objects(values.astype("O"), index)
    if values.dtype.name.startswith(("category", "dictionary")):
        raise NotNumbers(f"is categorical. {_SUPPLEMENTARY}")
    if kind not in "biuf" or not hasattr(values.dtype, "numpy_dtype"):
        return as_numbers(np.asarray(values), index)
    stored = values.dtype.numpy_dtype
    if values.isna().any():
        return real_array(values.to_numpy(RESULT_DTYPES[stored], na_value=np.nan))
    return real_array(values.to_numpy(stored))


def _is_real(kind: type) -> bool:
    if issubclass(kind, np.timedelta64):  # NumPy counts it among the integers.
        return False
    is_decimal = issubclass(kind, Number) and not issubclass(kind, Complex)
    return is_decimal or issubclass(kind, Real | np.bool_)


def _from_objects(values: NDArray[Any], index: pd.Index | None) -> NDArray[Any]:
    pandas = sys.modules.get("pandas")
    blanks = {type(None), type(pandas.NA), type(pandas.NaT)} if pandas else {type(None)}
    kinds = set(map(type, values))
    if kinds & blanks:
        values[[type(value) in blanks for value in values]] = np.nan
    refused = {kind for kind in kinds - blanks if not _is_real(kind)}
    if refused:
        rows = [row for row, value in enumerate(values) if type(value) in refused]
        raise NotNumbers(_describe(values, rows, index))
    try:
        return values.astype(DOUBLE)
    except (OverflowError, ValueError):
        row = next(row for row, value in enumerate(values) if not _converts(value))
        raise NotNumbers(f"holds {_cell(values, row, index)}, which is no float64.") from None


def _describe(values: NDArray[Any], rows: list[int], index: pd.Index | None) -> str:
    """Say what the refused `rows` hold: numbers read as text, plain text, or other objects."""
    first = values[rows[0]]
    if not isinstance(first, str | bytes):
        return (
            f"holds a {type(first).__name__}, not a real number: {_cell(values, rows[0], index)}."
        )
    if not any(map(_like_a_number, values[:10_000])):
        return f"holds text, such as {_cell(values, rows[0], index)}. {_SUPPLEMENTARY}"
    culprit = next((row for row in rows if not _converts(values[row])), rows[0])
    return (
        f"holds numbers read as text, such as {_cell(values, culprit, index)}. Read the file with "
        "decimal= or na_values=, or convert with pandas.to_numeric. If these are categories, "
        "pass them to pca() as quali_sup."
    )


def _cell(values: NDArray[Any], row: int, index: pd.Index | None) -> str:
    return f"{shown(values[row])} in row {label_name(index, row)}"


def _like_a_number(value: Any) -> bool:
    if isinstance(value, str):
        return re.fullmatch(_LIKE_A_NUMBER, value[:40]) is not None
    return _is_real(type(value)) and _converts(value) and value == value


def _converts(value: Any) -> bool:
    try:
        float(value)
    except (OverflowError, TypeError, ValueError):
        return False
    return True
