"""From what users pass as `by` to sorted groups of rows."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from pandas.api.types import is_hashable, is_list_like

from eigenpca._inputs.arguments import shown
from eigenpca._inputs.matching import match_rows
from eigenpca._inputs.table import Table, as_frame, as_table, frame_table

if TYPE_CHECKING:
    from numpy.typing import NDArray


def split_keys(x: Any, by: Any) -> tuple[Table, list[pd.Index]]:
    """Give the table to analyse, and each key with one entry for each of its rows."""
    frame = as_frame(x)
    if frame is None:
        table = as_table(x, "frame")
        return table, _keys(by, None, table.shape[0])
    keys = _keys(by, frame, len(frame))
    # A column leaves if it is a key, whether given as by="a" or as by=frame["a"].
    active = [
        not any(_is_column(key, label, frame, position) for key in keys)
        for position, label in enumerate(frame.columns.tolist())
    ]
    return frame_table(frame, "frame", None if all(active) else np.array(active)), keys


def sort_into_groups(keys: list[pd.Index]) -> tuple[pd.Index, NDArray[Any], NDArray[Any] | None]:
    """Give the groups' labels and bounds, and the rows' stable order, or None if sorted."""
    codes = [_ranks(key) for key in keys]
    order = np.lexsort(codes[::-1])
    edges = np.zeros(len(order) + 1, bool)
    edges[[0, -1]] = True
    for ranks in codes:
        edges[1:-1] |= np.diff(ranks.take(order)) != 0
    bounds = np.flatnonzero(edges).astype(np.int64, copy=False)
    labels = [key[order[bounds[:-1]]] for key in keys]
    index = labels[0] if len(keys) == 1 else pd.MultiIndex.from_arrays(labels)
    return index, bounds, None if (order[:-1] < order[1:]).all() else order


def _ranks(key: pd.Index) -> NDArray[Any]:
    """Give numbers that sort as the keys do, in a small type, since NumPy sorts those by radix."""
    if isinstance(key.dtype, np.dtype) and key.dtype.kind in "iu":
        values = key.to_numpy()
        least = values.min()
        if (width := int(values.max()) - int(least)) < 1 << 16:
            ranks: NDArray[Any] = (values - least).astype(np.min_scalar_type(width))
            return ranks
    try:
        codes, levels = key.factorize(sort=True)
    except TypeError as error:
        raise TypeError(f"by holds values that cannot be sorted into groups: {error}.") from None
    # An unsigned type puts the missing key, -1, last.
    return codes.astype(np.min_scalar_type(len(levels)))


def _keys(by: Any, frame: pd.DataFrame | None, n_rows: int) -> list[pd.Index]:
    index = None if frame is None else frame.index
    keys: list[pd.Index] = []
    for part in _parts(by, frame, n_rows):
        keys += [_named(part, frame)] if _is_name(part) else _vectors(part, index, n_rows)
    if not keys:
        raise ValueError("by is empty; give at least one column or vector of groups.")
    return keys


def _is_column(key: pd.Index, label: Any, frame: pd.DataFrame, position: int) -> bool:
    if label not in {key.name}:
        return False
    column = _as_key(frame.iloc[:, position])
    if key.dtype != column.dtype:  # pandas would call the bins of pd.cut equal to their numbers.
        key, column = key.astype(object), column.astype(object)
    return key.equals(column)


def _as_key(values: Any) -> pd.Index:
    dtype = getattr(values, "dtype", None)
    if isinstance(dtype, np.dtype) and (dtype == np.float16 or not dtype.isnative):
        # An Index holds neither.
        values = values.astype(np.float32 if dtype.char == "e" else dtype.newbyteorder("="))
    key: pd.Index = pd.Index(values, tupleize_cols=False)
    return key


def _is_name(value: Any) -> bool:
    return not is_list_like(value) or (isinstance(value, tuple) and is_hashable(value))


def _parts(by: Any, frame: pd.DataFrame | None, n_rows: int) -> list[Any]:
    """Tell a list of keys from one key that is given as a list."""
    if isinstance(by, pd.Index) and len(by) != n_rows:
        by = by.tolist()  # As in by=frame.columns[:2].
    if not isinstance(by, list | tuple) or (isinstance(by, tuple) and _is_known(by, frame)):
        return [by]
    if len(by) == n_rows:
        several = all(_is_known(part, frame) for part in by) and len(set(by)) == len(by)
    else:
        most_names = 0 if frame is None else frame.shape[1] + frame.index.nlevels
        several = len(by) <= most_names or not all(map(_is_name, by))
    return list(by) if several else [list(by)]


def _is_known(name: Any, frame: pd.DataFrame | None) -> bool:
    if frame is None or name is None or not is_hashable(name):
        return False
    return name in frame.columns or name in list(frame.index.names)


def _named(name: Any, frame: pd.DataFrame | None) -> pd.Index:
    if frame is None:
        raise ValueError(
            f"by names {shown(name)}, but frame has no column names. Give each row's group instead."
        )
    if not _is_known(name, frame):
        raise ValueError(
            f"by names {shown(name)}, which is neither a column nor an index level of frame. "
            f"A vector of groups needs {len(frame)} entries, one for each row."
        )
    if name not in frame.columns:
        return frame.index.get_level_values(name)
    column = frame[name]
    if column.ndim != 1:
        raise ValueError(f"by is ambiguous, because more than one column is named {shown(name)}.")
    return _as_key(column)


def _vectors(values: Any, index: pd.Index | None, n_rows: int) -> list[pd.Index]:
    matched = match_rows(values, index, n_rows, "by")
    if isinstance(matched, pd.MultiIndex):
        return [matched.get_level_values(level) for level in range(matched.nlevels)]
    if isinstance(matched, pd.DataFrame):
        return [_as_key(column) for _, column in matched.items()]
    if getattr(matched, "ndim", 1) != 1:
        raise ValueError(f"by must be 1-D; got shape {matched.shape}. Give several keys as a list.")
    if isinstance(matched, np.ndarray):
        matched = pd.Series(matched)  # Unlike an Index, this reads a mask as missing keys.
    return [_as_key(matched)]
