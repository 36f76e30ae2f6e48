"""R's `cov`, `cor` and `scale`."""

from __future__ import annotations

from typing import Any

from eigenpca._inputs.labels import labelled
from eigenpca._inputs.matching import match_rows
from eigenpca._inputs.table import as_table
from eigenpca._model.faults import explain, too_few_rows
from eigenpca._model.options import as_statistic
from eigenpca._model.projection import is_flat
from eigenpca._native import CoreError, core


def cov(x: Any, y: Any = None) -> Any:
    """Give the covariances between columns, with the divisor n - 1.

    Parameters
    ----------
    x : table or vector
    y : table or vector, optional
        By default `x`. Rows are matched by label if both have labels.

    Returns
    -------
    ndarray, DataFrame or float
        One row for each column of `x` and one column for each of `y`; a number for two vectors.
    """
    return _cross_moments(x, y, False)


def cor(x: Any, y: Any = None) -> Any:
    """Give Pearson's correlations between columns. A constant column is an error.

    Parameters
    ----------
    x : table or vector
    y : table or vector, optional
        By default `x`. Rows are matched by label if both have labels.

    Returns
    -------
    ndarray, DataFrame or float
        One row for each column of `x` and one column for each of `y`; a number for two vectors.
    """
    return _cross_moments(x, y, True)


def scale(x: Any, *, center: Any = True, scale: Any = True) -> Any:
    """Centre and scale the columns of a table.

    Parameters
    ----------
    x : table or vector
    center, scale : bool, vector or None
        As in `prcomp`. Without centring, True divides by each column's root mean square.

    Returns
    -------
    ndarray or DataFrame
        A new table; as in R, a vector gives one column.
    """
    table = as_table(x, vector="column")
    center, scale = as_statistic(center, table, "center"), as_statistic(scale, table, "scale")
    least = 2 if scale is True else 1
    if table.shape[0] < least:
        raise too_few_rows(table.shape[0], least)
    try:
        return labelled(core.scale(table.cells, center, scale, 0), table.index, table.columns)
    except CoreError as fault:
        raise explain(fault, table) from None


def _cross_moments(x: Any, y: Any, correlation: bool) -> Any:
    left = right = as_table(x, vector="column")
    n, p = left.shape
    if n < 2:
        raise too_few_rows(n)
    if y is not None:
        right = as_table(match_rows(y, left.index, n, "y"), "y", vector="column")
    try:
        if y is None:
            values = core.covariance(left.cells, None, correlation, None, 1.0, 0)
        elif p == right.shape[1] == 1:  # Two vectors side by side need only one pass.
            pair = [table.to_numpy()[:, 0] for table in (left, right)]
            values = core.covariance(pair, None, correlation, None, 1.0, 0)[:1, 1:]
        else:
            values = core.covariance(left.cells, right.cells, correlation, None, 1.0, 0)
    except CoreError as fault:
        kind, row, column, count = fault.args
        name, table, column = ("x", left, column) if column < p else ("y", right, column - p)
        if kind == CoreError.CONSTANT:
            raise ValueError(
                f"Column {table.column_name(column)} is constant in {name}, so it has no "
                "correlation. Drop it."
            ) from None
        error = explain(CoreError(kind, row, column, count), table)
        raise (error if name == "x" else ValueError(f"In y: {error}")) from None
    if values.size == 1 and all(v is None or is_flat(v) for v in (x, y)):
        return float(values[0, 0])
    if left.columns is None and right.columns is None:
        return values
    import pandas as pd

    rows, columns = (
        pd.RangeIndex(table.shape[1]) if table.columns is None else table.columns
        for table in (left, right)
    )
    return labelled(values, rows, columns)
