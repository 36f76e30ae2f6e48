"""Unlabelled dense input: nested lists, NumPy arrays of every kind, and whatever NumPy can view."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._inputs.columns import DOUBLE, RESULT_DTYPES, NotNumbers, as_numbers, real_array

if TYPE_CHECKING:
    from numpy.typing import NDArray


def as_array(x: Any, argument: str) -> NDArray[Any]:
    """View `x` as a plain array of any shape and dtype, with NaN for masked entries."""
    if isinstance(x, np.ndarray):
        return _unmasked(x) if hasattr(x, "mask") else np.asarray(x)
    if isinstance(x, list | tuple):
        return _from_lists(x, argument)
    try:
        only_dlpack = hasattr(x, "__dlpack__") and not hasattr(x, "__array__")
        array = np.from_dlpack(x) if only_dlpack else np.asarray(x)
    except (BufferError, RuntimeError, TypeError, ValueError) as error:
        raise TypeError(f"NumPy cannot read {argument} ({type(x).__name__}): {error}") from error
    if array.ndim == 0:
        raise TypeError(
            f"{argument} must be an array, a DataFrame or a list of numbers; "
            f"got {type(x).__name__}."
        )
    return array


def array_cells(array: NDArray[Any], argument: str) -> NDArray[Any]:
    """Convert a 2-D array to a dtype that the core reads."""
    if array.dtype.kind in "biuf":
        return real_array(array)
    cells = np.empty(array.shape, DOUBLE, order="F")
    for position, column in enumerate(array.T):
        try:
            cells[:, position] = as_numbers(column, None)
        except NotNumbers as fault:
            raise fault.named(f"Column {position} of {argument}") from None
    return cells


def _unmasked(x: Any) -> NDArray[Any]:
    data = np.asarray(x)
    if not np.ma.is_masked(x) or data.dtype.kind not in "biufO":
        return data
    native = data.dtype.newbyteorder("=")
    filled = data.astype(RESULT_DTYPES.get(native, native))
    filled[x.mask] = np.nan
    return filled


def _from_lists(rows: Any, argument: str) -> NDArray[Any]:
    if any(hasattr(kind, "mask") and issubclass(kind, np.ndarray) for kind in set(map(type, rows))):
        # NumPy would drop the rows' masks.
        rows = [_unmasked(row) if np.ma.isMaskedArray(row) else row for row in rows]
    try:
        array = np.asarray(rows)
    except ValueError:
        lengths = [len(row) if hasattr(row, "__len__") else 1 for row in rows]
        odd = next((row for row, length in enumerate(lengths) if length != lengths[0]), None)
        if odd is None:
            raise ValueError(f"Each cell of {argument} must be a single number.") from None
        raise ValueError(
            f"The rows of {argument} differ in length: row 0 has {lengths[0]} entries "
            f"and row {odd} has {lengths[odd]}."
        ) from None
    # One text or complex cell converts all the others, which would hide the culprit.
    return np.array(rows, dtype=object) if array.dtype.kind in "SUc" else array
