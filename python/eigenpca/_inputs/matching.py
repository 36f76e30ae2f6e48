"""Line up new rows, groups, weights and vectors with a table: by label, or else by position."""

from __future__ import annotations

from collections.abc import Mapping, Sized
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from eigenpca._inputs.frames import as_pandas, holds_scalars, is_pandas
from eigenpca._inputs.labels import label_name
from eigenpca._inputs.sparse import is_sparse
from eigenpca._inputs.table import Table, as_table, frame_table

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray


def as_matched(
    x: Any, columns: pd.Index | None, n_columns: int, argument: str = "newdata"
) -> Table:
    """Read new rows, in the order of a model's columns. 1-D input is one row."""
    named = None if columns is None else as_pandas(x)
    if columns is None or named is None or (named.ndim == 1 and not has_labels(x)):
        table = as_table(x, argument, vector="row")
        if table.shape[1] != n_columns:
            raise ValueError(f"{argument} has {table.shape[1]} columns; expected {n_columns}.")
        return table
    if named.ndim == 2:
        return frame_table(named, argument, _locate(columns, named.columns, "column", argument))
    positions = _locate(columns, named.index, "column", argument)
    return as_table(named if positions is None else named.iloc[positions], argument, vector="row")


def match_rows(
    values: Any, labels: pd.Index | None, count: int, argument: str, noun: str = "row"
) -> Any:
    """Give `values` with one entry for each active row (or other `noun`), in their order.

    Polars and Arrow objects have no row labels. They match by position, and come back as pandas.
    """
    named = as_pandas(values)
    if labels is not None and has_labels(values):
        positions = _locate(labels, named.index, noun, argument)
        return named if positions is None else named.iloc[positions]
    if labels is None and named is not None and isinstance(values, Mapping) and named.ndim == 1:
        import pandas as pd

        return match_rows(named, pd.RangeIndex(count), count, argument, noun)
    values = values if named is None else named
    shape = getattr(values, "shape", None)
    if shape is None and isinstance(values, Sized) and not isinstance(values, str | bytes | set):
        shape = (len(values),)
    if not shape:
        raise TypeError(
            f"{argument} must have one entry for each {noun}; got {type(values).__name__}."
        )
    if shape[0] != count:
        one, many = ("entry", "entries") if len(shape) == 1 else ("row", "rows")
        raise ValueError(
            f"{argument} has {shape[0]} {one if shape[0] == 1 else many}; expected {count}, "
            f"one for each {noun}."
        )
    return values if named is None or labels is None else named.set_axis(labels)


def as_weights(
    values: Any, index: pd.Index | None, n_rows: int, argument: str
) -> NDArray[np.float64]:
    """Give a finite, non-negative weight for each row."""
    weights = _as_vector(values, index, n_rows, "row", argument)
    if (weights < 0).any():
        row = int(np.argmax(weights < 0))
        raise ValueError(
            f"{argument} must not be negative; got {weights[row]} for row {label_name(index, row)}."
        )
    return weights


def as_column_vector(values: Any, table: Table, argument: str) -> NDArray[np.float64]:
    """Give a finite number for each column of `table`."""
    return _as_vector(values, table.columns, table.shape[1], "column", argument)


def _as_vector(
    values: Any, labels: pd.Index | None, count: int, noun: str, argument: str
) -> NDArray[np.float64]:
    table = as_table(match_rows(values, labels, count, argument, noun), argument, vector="column")
    if table.shape[1] != 1:
        raise ValueError(f"{argument} must hold one number for each {noun}; got {table.shape[1]}.")
    vector = np.array(table.to_numpy()[:, 0], np.float64)  # A copy, since results may keep it.
    finite = np.isfinite(vector)
    if not finite.all():
        bad = int(np.argmin(finite))
        raise ValueError(
            f"{argument} must be finite; got {vector[bad]} for {noun} {label_name(labels, bad)}."
        )
    return vector


def has_labels(values: Any) -> bool:
    """Tell labels that the user chose from the positions that `as_pandas` fills in."""
    if isinstance(values, Mapping) and not is_sparse(values):
        nested = any(is_pandas(part) or isinstance(part, dict) for part in values.values())
        return nested or holds_scalars(values)
    return is_pandas(values) or isinstance(values, np.void)


def _locate(
    wanted: pd.Index, offered: pd.Index, noun: str, argument: str
) -> NDArray[np.intp] | None:
    """Find each wanted label among those offered. None means that they already line up."""
    if wanted.nlevels > 1 and _has_levels_in_another_order(offered, wanted):
        offered = cast("pd.MultiIndex", offered).reorder_levels(wanted.names)
    if offered.equals(wanted):
        return None
    if offered.dtype.name.startswith("interval"):  # pandas would look inside the intervals.
        offered = offered.astype(object)
    if offered.nlevels != wanted.nlevels:
        offered, wanted = offered.to_flat_index(), wanted.to_flat_index()
    if offered.is_unique and (noun == "row" or wanted.is_unique):
        positions = offered.get_indexer(wanted)
    else:
        relevant = np.flatnonzero(offered.isin(wanted))
        offered = offered[relevant]
        if offered.equals(wanted):
            return relevant
        for labels in (offered,) if noun == "row" else (offered, wanted):
            if not labels.is_unique:
                name = label_name(labels, int(np.argmax(labels.duplicated())))
                raise ValueError(
                    f"{argument} cannot be matched by label, because more than one {noun} is "
                    f"named {name}. Make the labels unique, or give them in the same order."
                )
        positions = np.append(relevant, -1)[offered.get_indexer(wanted)]
    absent = np.flatnonzero(positions < 0)
    if len(absent):
        names = ", ".join(label_name(wanted, position) for position in absent[:5].tolist())
        more = f" and {len(absent) - 5:,} more" if len(absent) > 5 else ""
        raise ValueError(
            f"{argument} is missing {noun}{'s' if len(absent) > 1 else ''} {names}{more}. "
            f"Labelled input is matched by label; pass a plain array to match by position."
        )
    return positions


def _has_levels_in_another_order(offered: pd.Index, wanted: pd.Index) -> bool:
    given, names = offered.names, set(wanted.names)
    distinct = len(given) == len(names) == wanted.nlevels and None not in names
    return distinct and set(given) == names and given != wanted.names
