"""Polars and Arrow objects as pandas ones that share their numbers. narwhals enters only here."""

import sys
from typing import Any

import narwhals.stable.v2 as nw
import pandas as pd

# With fewer rows than this, copying a column is quicker than wrapping it.
_SHORT = 2000
# How pandas names its row labels in an Arrow table or a Parquet file. They are no variable.
_STORED_INDEX = "__index_level_"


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
    names = names or wrapped.columns
    frame.columns = pd.Index(names)
    for name in names:
        if name.startswith(_STORED_INDEX):
            del frame[name]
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
        return column.cast(nw.Float64).to_numpy()
    values = column.to_numpy()
    if dtype.is_integer() and values.dtype.kind == "f":  # Floats would merge long identifiers.
        return pd.arrays.IntegerArray(column.fill_null(0).to_numpy(), column.is_null().to_numpy())
    return values
