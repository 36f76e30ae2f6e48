"""Checks of the options that several fitting functions share, in the form the core takes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._inputs.arguments import integer_in, number_in
from eigenpca._inputs.matching import as_column_vector

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from eigenpca._inputs.table import Table


def as_statistic(value: Any, table: Table, argument: str) -> bool | NDArray[Any]:
    """Read `center` or `scale`: a flag, None, or one number for each column."""
    if value is None or isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, str | int | float):
        raise TypeError(
            f"{argument} must be True, False or one number for each column; got {value!r}."
        )
    vector = as_column_vector(value, table, argument)
    if argument == "scale" and (vector <= 0).any():
        column = int(np.argmax(vector <= 0))
        raise ValueError(
            f"scale must be positive; got {vector[column]} for column {table.column_name(column)}."
        )
    return vector


def as_cut(rank: object, tol: object, variance: object, most: int) -> tuple[int, float, float]:
    """Read the limits on how many of `most` components are kept."""
    if variance is not None and (rank is not None or tol is not None):
        other = "tol" if rank is None else "rank"
        raise ValueError(f"Give either variance or {other}, not both.")
    count = 0 if rank is None else integer_in(rank, "rank", 1, most)
    least = -1.0 if tol is None else number_in(tol, "tol", 0, 1, closed=(True, False))
    share = 0.0 if variance is None else number_in(variance, "variance", 0, 1, closed=(False, True))
    # All of the variance lies on the axes that are not null, however small their shares.
    return (count, 0.0, 0.0) if share == 1 else (count, least, share)


def as_threads(threads: object) -> int:
    """Read `threads`. The core takes 0 for its default, and never starts more than it can use."""
    return 0 if threads is None else min(integer_in(threads, "threads", 1), 1 << 16)
