"""One fit for each of many tables of the same shape."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence, ValuesView
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._inputs.arrays import as_array
from eigenpca._inputs.columns import real_array
from eigenpca._inputs.matching import as_matched
from eigenpca._inputs.table import Table, as_table
from eigenpca._many.fit import fit_stack
from eigenpca._many.state import Layout
from eigenpca._native import core

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from eigenpca._many.stack import Stack


def prcomp_batch(
    stack: Any,
    *,
    center: Any = True,
    scale: Any = False,
    rank: int | None = None,
    retx: bool = True,
    errors: str = "raise",
    threads: int | None = None,
) -> Stack:
    """Run `prcomp` on many tables of one shape, in one native call.

    Parameters
    ----------
    stack : 3-D array, or list or iterator of tables
        Of shape (tables, rows, columns). DataFrames' columns are matched by name.
    center, scale : bool, vector or None
        As in `prcomp`. A flag uses each table's own statistics; a vector serves every table.
    rank : int, optional
        Keep this many components of each fit.
    retx : bool
        Whether to compute the scores, which `x` and `ind` need.
    errors : {"raise", "skip"}
        With "skip", a table that cannot be fitted holds NaN, and `ok` marks the others.
    threads : int, optional
        The most threads to use. The result does not depend on it.

    Returns
    -------
    Stack
        Its `x` has shape (tables, rows, rank).

    Examples
    --------
    >>> tables = [[[1, 2], [2, 1], [3, 4], [4, 3]], [[1, 1], [2, 2], [3, 3], [4, 4]]]
    >>> prcomp_batch(tables, scale=True).sdev ** 2
    array([[1.6, 0.4],
           [2. , 0. ]])
    """
    cells, rows, variables = _read(stack)
    count, n, _ = cells.shape
    positions = np.arange(count)
    layout = Layout("table", positions, positions * n, np.full(count, n), rows, variables)

    def source(fit: int) -> Table:
        return Table(cells[fit], layout.row_labels(fit), variables)

    native = partial(core.fit_batch, cells)
    return fit_stack(native, layout, source, center, scale, rank, retx, errors, threads)


def _read(stack: Any) -> tuple[NDArray[Any], Any, Any]:
    if isinstance(stack, Mapping):
        raise TypeError("stack must be a 3-D array or a list of tables; pass the dict's values().")
    if isinstance(stack, Iterator | ValuesView):
        stack = list(stack)
    if isinstance(stack, list | tuple) and stack:
        return _join(stack)
    array = as_array(stack, "stack")
    if array.ndim != 3 or not array.shape[0] or not array.shape[2]:
        raise ValueError(
            "stack must have shape (tables, rows, columns), with at least 1 table and 1 column; "
            f"got shape {array.shape}. For one table use prcomp, and for its groups prcomp_by."
        )
    return (real_array(array), None, None) if array.dtype.kind in "biuf" else _join(list(array))


def _join(parts: Sequence[Any]) -> tuple[NDArray[Any], Any, Any]:
    tables = [as_table(part, f"stack[{position}]") for position, part in enumerate(parts)]
    shape = tables[0].shape
    names = next((table.columns for table in tables if table.columns is not None), None)
    for position, table in enumerate(tables):
        if table.shape != shape:
            raise ValueError(
                f"The tables differ in shape: stack[0] is {shape} and stack[{position}] is "
                f"{table.shape}. For groups of unequal size, use prcomp_by."
            )
        if table.columns is not None and not table.columns.equals(names):
            tables[position] = as_matched(parts[position], names, shape[1], f"stack[{position}]")
    dtype = np.result_type(*{table.dtype for table in tables})
    cells = np.stack([table.to_numpy() for table in tables], dtype=dtype)
    if names is None:
        return cells, None, None
    import pandas as pd

    labels = [pd.RangeIndex(shape[0]) if table.index is None else table.index for table in tables]
    return cells, labels[0].append(labels[1:]), names
