"""Polars and Arrow objects as pandas ones that share their numbers. narwhals enters only here."""

import sys
from typing import Any

import narwhals.stable.v2 as nw
import pandas as pd

# With fewer rows than this, copying a column is quicker than wrapping it.
_SHORT = 2000


def to_pandas(x: Any) -> Any:
    """Give a DataFrame for a table, a Series for a column, and None for anything else."""
    names = None
    arrow = sys.modules.get("pyarrow")
    if arrow and isinstance(x, arrow.Table | arrow.RecordBatch):
        # Arrow allows repeated names, which narwhals refuses.
        names = x.schema.names
        x = arrow.table(x).rename_columns([str(position) for position in range(len(names))])
    elif arrow and isinstance(x, arrow.Array):
        x = arrow.chunked_array([x])
    wrapped = nw.from_native(x, allow_series=True, pass_through=True)
    if isinstance(wrapped, nw.LazyFrame):
        raise TypeError("A LazyFrame holds no data yet. Call its collect() first.")
    if isinstance(wrapped, nw.Series):
        return pd.Series(_values(wrapped), name=wrapped.name or None, copy=False)
    if not isinstance(wrapped, nw.DataFrame):
        return None
    if len(wrapped) < _SHORT and set(wrapped.schema.dtypes()) in ({nw.Float64()}, {nw.Float32()}):
        frame = pd.DataFrame(wrapped.to_numpy(), copy=False)
    else:
        frame = pd.DataFrame(dict(enumerate(map(_values, wrapped.iter_columns()))), copy=False)
    frame.columns = pd.Index(names or wrapped.columns)
    return frame


def _values(column: Any) -> Any:
    dtype = column.dtype
    if isinstance(dtype, nw.Enum):
        return pd.Categorical(column.to_list(), categories=list(dtype.categories))
    if isinstance(dtype, nw.Categorical):
        return pd.Categorical(column.to_list())
    if dtype.is_nested():
        return pd.Series(column.to_list(), dtype=object)
    if isinstance(dtype, nw.Decimal | nw.Int128 | nw.UInt128):
        column = column.cast(nw.Float64)
    values = column.to_numpy()
    if dtype.is_integer() and values.dtype.kind == "f":
        # Polars makes float32 of small integers that have nulls.
        return values.astype("float64", copy=False)
    return values
