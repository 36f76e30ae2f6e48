"""One fit for each window of consecutive rows."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._inputs.arguments import integer_in
from eigenpca._inputs.labels import detached
from eigenpca._inputs.table import as_table
from eigenpca._many.fit import fit_stack
from eigenpca._many.state import Layout
from eigenpca._model.faults import too_few_rows
from eigenpca._native import core

if TYPE_CHECKING:
    from eigenpca._many.stack import Stack


def prcomp_rolling(
    x: Any,
    window: int,
    *,
    step: int = 1,
    center: Any = True,
    scale: Any = False,
    rank: int | None = None,
    retx: bool = True,
    errors: str = "raise",
    threads: int | None = None,
) -> Stack:
    """Run `prcomp` on each full window of rows, with no look-ahead and no drift.

    Each axis takes the sign that agrees with the same axis of the good window before.

    Parameters
    ----------
    x : table
        Rows in time order.
    window : int
        The number of rows in each fit.
    step : int
        The number of rows from one window to the next. The first starts at the first row.
    center, scale : bool, vector or None
        As in `prcomp`. A flag uses each window's own statistics; a vector serves every window.
    rank : int, optional
        Keep this many components of each fit.
    retx : bool
        Whether to score each window's last row, which `x` and `ind` need.
    errors : {"raise", "skip"}
        With "skip", a window that cannot be fitted holds NaN, and `ok` marks the others.
    threads : int, optional
        The most threads to use. The result does not depend on it.

    Returns
    -------
    Stack
        Its `index` labels each window by its last row, and `x` holds that row's scores.

    Examples
    --------
    >>> prcomp_rolling([[1, 2], [2, 1], [3, 4], [4, 3]], 3).index
    array([2, 3])
    """
    table = as_table(x)
    n = table.shape[0]
    if n < 2:
        raise too_few_rows(n)
    window, step = integer_in(window, "window", 2, n), min(integer_in(step, "step", 1), n)
    starts = np.arange(0, n - window + 1, step)
    index = (
        starts + (window - 1) if table.index is None else detached(table.index[window - 1 :: step])
    )
    sizes = np.full(len(starts), window)
    layout = Layout("window", index, starts, sizes, table.index, table.columns)
    native = partial(core.fit_rolling, table.cells, window, step)
    return fit_stack(native, layout, lambda _: table, center, scale, rank, retx, errors, threads)
