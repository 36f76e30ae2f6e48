"""Labelled input: pandas objects, and the other named tables that become them."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from operator import length_hint
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._inputs.arguments import shown
from eigenpca._inputs.columns import RESULT_DTYPES, NotNumbers, as_numbers
from eigenpca._inputs.labels import label_name
from eigenpca._inputs.sparse import is_sparse, sparse_cells

if TYPE_CHECKING:
    from collections.abc import Sequence

    import pandas as pd
    from numpy.typing import NDArray


def is_pandas(x: object) -> bool:
    """Tell a DataFrame or Series, without importing pandas."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(x, (pandas.DataFrame, pandas.Series))


def as_pandas(x: Any) -> Any:
    """Give a DataFrame or Series for anything that has names, and None for the rest."""
    if isinstance(x, np.ndarray):
        return _from_fields(x) if x.dtype.names else None
    if is_pandas(x):
        return x
    if isinstance(x, list | tuple):
        return _from_rows(x) if x and all(map(_is_named_row, x)) else None
    if isinstance(x, np.void) and x.dtype.names:
        return _from_fields(x)
    if is_pandas(getattr(x, "_meta", None)):  # A Dask frame, which NumPy would strip of its names.
        return x.compute()
    if isinstance(x, Mapping) and not is_sparse(x):  # SciPy's DOK format is a dict.
        return _from_mapping(x)
    if _is_columnar(x):
        from eigenpca._inputs.columnar import to_pandas

        return to_pandas(x)
    return None


def as_frame(x: Any) -> pd.DataFrame | None:
    """Give a table that has column names as a DataFrame, text columns included; else None."""
    frame = as_pandas(x)
    return frame if frame is not None and frame.ndim == 2 else None


def holds_scalars(x: Mapping[Any, Any]) -> bool:
    """Tell a dict that is one vector from a dict of columns."""
    import pandas as pd

    return not any(map(pd.api.types.is_list_like, x.values()))


def frame_cells(frame: Any, argument: str, positions: Sequence[int] | None = None) -> Any:
    """Give the cells of a frame, or of its columns at `positions`, in place where possible."""
    # No public call tells whether to_numpy() will copy. Asking for `dtypes` costs more than a small
    # fit, and a Series for each column more than a wide one. So read the blocks, as pyarrow does.
    blocks = frame._mgr.blocks
    if len(blocks) == 1 and positions is None:
        values = blocks[0].values
        if type(values) is np.ndarray and values.dtype in RESULT_DTYPES:
            return values.T
    stored: list[Any] = [None] * frame.shape[1]
    for block in blocks:
        parts = block.values if block.values.ndim == 2 else [block.values]
        for position, values in zip(block.mgr_locs.as_array.tolist(), parts, strict=True):
            stored[position] = values
    chosen = range(len(stored)) if positions is None else positions
    if all(_is_sparse_column(stored[position]) for position in chosen):
        return _from_sparse_columns([stored[position] for position in chosen], argument)
    cells, index = [], frame.index
    for position in chosen:
        try:
            cells.append(as_numbers(stored[position], index))
        except NotNumbers as fault:
            name = label_name(frame.columns, position)
            raise fault.named(f"Column {name} of {argument}") from None
    return cells


def series_cells(series: Any, argument: str) -> NDArray[Any]:
    """Give the values of a Series as a 1-D array that the core reads."""
    values = series.to_numpy() if isinstance(series.dtype, np.dtype) else series.array
    try:
        return as_numbers(values, series.index)
    except NotNumbers as fault:
        raise fault.named(argument) from None


def _is_columnar(x: object) -> bool:
    return any(
        kind.__module__.partition(".")[0] in ("polars", "pyarrow") for kind in type(x).__mro__
    )


def _is_named_row(x: Any) -> bool:
    return (isinstance(x, dict) and not is_sparse(x)) or (is_pandas(x) and x.ndim == 1)


def _from_rows(rows: Any) -> Any:
    import pandas as pd

    return pd.DataFrame(list(rows if all(map(is_pandas, rows)) else map(dict, rows)))


def _from_fields(x: Any) -> Any:
    return _from_mapping({name: x[name] for name in x.dtype.names})


def _from_mapping(x: Mapping[Any, Any]) -> Any:
    import pandas as pd

    if holds_scalars(x):
        return pd.Series(dict(x))
    try:
        return pd.DataFrame(dict(x), copy=False)
    except ValueError as error:
        shapes = {getattr(x[name], "shape", (length_hint(x[name]),)): name for name in x}
        found = ", ".join(f"{shown(name)} has shape {shape}" for shape, name in shapes.items())
        raise ValueError(f"The columns must be vectors of one length; {found}.") from error


def _is_sparse_column(values: Any) -> bool:
    if not hasattr(values, "sp_index") or values.dtype.kind not in "biuf":
        return False
    return np.isscalar(values.fill_value) and bool(values.fill_value == 0)


def _from_sparse_columns(columns: list[Any], argument: str) -> Any:
    from scipy.sparse import csc_array

    data = [column.sp_values for column in columns]
    rows = np.concatenate([column.sp_index.to_int_index().indices for column in columns])
    starts = np.cumsum([0, *map(len, data)])
    dtype = np.result_type(*{RESULT_DTYPES.get(part.dtype, np.float64) for part in data})
    shape = (len(columns[0]), len(columns))
    return sparse_cells(
        csc_array((np.concatenate(data, dtype=dtype), rows, starts), shape), argument
    )
