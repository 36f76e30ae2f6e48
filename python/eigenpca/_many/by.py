"""One fit for each group of rows."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._inputs.table import Table
from eigenpca._many.fit import fit_stack
from eigenpca._many.state import Layout
from eigenpca._model.faults import too_few_rows
from eigenpca._native import core

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from eigenpca._many.stack import Stack


def prcomp_by(
    frame: Any,
    by: Any,
    *,
    center: Any = True,
    scale: Any = False,
    rank: int | None = None,
    retx: bool = True,
    errors: str = "raise",
    threads: int | None = None,
) -> Stack:
    """Run `prcomp` on each group of rows, in one native call.

    Groups are sorted by their keys. Rows with a missing key form a group too, after the others.

    Parameters
    ----------
    frame : table
        Every column that is not a key is analysed.
    by : name, vector, or list of them
        The name of a column or index level, or a vector with each row's group. A Series is
        matched by index, and a DataFrame gives one key for each of its columns.
    center, scale : bool, vector or None
        As in `prcomp`. A flag uses each group's own statistics; a vector serves every group.
    rank : int, optional
        Keep this many components of each fit. A group with fewer is padded with null axes.
    retx : bool
        Whether to compute the scores, which `x` and `ind` need.
    errors : {"raise", "skip"}
        With "skip", a group that cannot be fitted holds NaN, and `ok` marks the others.
    threads : int, optional
        The most threads to use. The result does not depend on it.

    Returns
    -------
    Stack
        Its `x` lines up with the rows of `frame`: each is scored on its own group's axes.

    Examples
    --------
    >>> prcomp_by([[1, 2], [2, 1], [3, 4], [4, 3]], ["a", "a", "b", "b"]).sdev
    array([[1., 0.],
           [1., 0.]])
    """
    from eigenpca._many.groups import sort_into_groups, split_keys

    table, keys = split_keys(frame, by)
    if table.shape[0] < 2:
        raise too_few_rows(table.shape[0])
    index, bounds, order = sort_into_groups(keys)
    cells, places = table.cells, None
    if order is not None:
        places = np.empty_like(order)
        places[order] = np.arange(len(order))
        cells = _in_order(table, order, places)
    starts, sizes = bounds[:-1], np.diff(bounds)
    layout = Layout("group", index, starts, sizes, table.index, table.columns, order, places)
    native = partial(core.fit_groups, cells, bounds)
    return fit_stack(native, layout, lambda _: table, center, scale, rank, retx, errors, threads)


def _in_order(table: Table, order: NDArray[Any], places: NDArray[Any]) -> Any:
    """Copy the cells into group order, reading along whichever way they are stored."""
    cells = table.cells
    if type(cells) is tuple:
        return Table(cells).take_rows(order).cells
    if type(cells) is not list and cells.flags.c_contiguous:
        return cells.take(order, axis=0)
    # One block faults in as huge pages, where an array for each column would not.
    block = np.empty(table.shape[::-1], table.dtype)
    for target, column in zip(block, cells if type(cells) is list else cells.T, strict=True):
        target[places] = column  # Each group's place stays in cache, where a whole column may not.
    return block.T
