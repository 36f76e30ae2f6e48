"""Arrays, Series and DataFrames taken apart into cells and labels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .cells import format_cells, format_labels
from .layout import column_positions, matrix_lines, row_positions, vector_lines


def pandas_lines(table: Any, digits: int, width: int) -> list[str]:
    """Give every line of a Series or DataFrame as R prints it."""
    rows = format_labels(table.index.tolist())
    if table.ndim == 1:
        return vector_lines(format_cells(_values(table), digits), rows, width)
    columns = format_labels(table.columns.tolist())
    if not columns:
        return [f"data frame with 0 columns and {len(rows)} rows"]
    if not rows:
        return [*vector_lines(columns, None, width), "<0 rows> (or 0-length row.names)"]
    cells = [format_cells(_values(column), digits) for _, column in table.items()]
    return matrix_lines(cells, rows, columns, width)


def array_lines(array: NDArray[Any], digits: int, width: int) -> list[str]:
    """Give every line of a number, vector or matrix as R prints it."""
    if array.ndim < 2:
        return vector_lines(format_cells(array.reshape(-1), digits), None, width)
    n, p = array.shape
    cells = [format_cells(column, digits) for column in array.T]
    return matrix_lines(cells, row_positions(n), column_positions(p), width)


def _values(column: Any) -> NDArray[Any]:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        return np.asarray(column.to_numpy())
    is_text = column.dtype.name in ("category", "str", "string")
    missing = np.array("<NA>" if is_text else None, dtype=object)
    return np.where(column.isna(), missing, column.to_numpy(dtype=object))
