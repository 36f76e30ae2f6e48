"""Finding the gaps in a table, and dropping their rows or filling them from a fitted model."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._inputs.table import Table
from eigenpca._model.conditional import IncompleteRows
from eigenpca._model.state import CENTER, REMAINDER, SCALE, Gaps, frozen
from eigenpca._model.summary import variance_shares
from eigenpca._native import CoreError, core

if TYPE_CHECKING:
    from collections.abc import Sequence

    from numpy.typing import NDArray

    from eigenpca._model.state import Model

    Positions = NDArray[np.intp]
    Cells = tuple[Positions, Positions]

NOWHERE = frozen(np.empty(0, np.intp))


def find_gaps(table: Table) -> Cells | None:
    """Give the rows and columns of the missing cells, row by row. Infinity is an error."""
    try:
        core.require_finite(table.cells)
    except CoreError:
        pass
    else:
        return None
    if type(table.cells) is tuple:
        values, indices, starts, _ = table.cells
        places = np.flatnonzero(~np.isfinite(values))
        rows, columns = np.searchsorted(starts, places, "right") - 1, indices[places]
        found = values[places]
    else:
        values = table.to_numpy()
        rows, columns = np.divmod(np.flatnonzero(~np.isfinite(values)), table.shape[1])
        found = values[rows, columns]
    if np.isinf(found).any():
        first = int(np.argmax(np.isinf(found)))
        raise ValueError(
            f"Row {table.row_name(int(rows[first]))}, column "
            f"{table.column_name(int(columns[first]))} holds an infinite value ({found[first]}). "
            "Infinity is never treated as missing: correct it, or replace it with NaN."
        )
    return rows, columns.astype(np.intp, copy=False)


def require_observed(table: Table, positions: Positions, axis: int) -> None:
    """Refuse a row (`axis` 0) or column (1) that has nothing but the gaps at `positions`."""
    empty = np.flatnonzero(np.bincount(positions) == table.shape[1 - axis]).tolist()
    if empty:
        name = (
            f"Column {table.column_name(empty[0])}" if axis else f"Row {table.row_name(empty[0])}"
        )
        others = f" (nor {'has' if len(empty) == 2 else 'have'} {len(empty) - 1:,} more)"
        raise ValueError(
            f"{name} is empty: it has no observed value{others if empty[1:] else ''}. Drop it."
        )


def drop_incomplete(table: Table, gaps: Cells | None) -> tuple[Table, Positions]:
    """Give the rows that have none of these gaps, and the positions of the others."""
    if gaps is None:
        return table, NOWHERE
    counts = np.bincount(gaps[0], minlength=table.shape[0])
    return table.take_rows(counts == 0), np.flatnonzero(counts)


def record_dropped(dropped: Sequence[Positions], kept: int) -> Gaps | None:
    """Record the positions of the dropped rows, if there are any."""
    positions = frozen(np.concatenate([NOWHERE, *dropped]))
    if len(positions) and kept < 2:
        raise ValueError(
            f"Dropping the incomplete rows leaves {kept} of {kept + len(positions):,}; at least 2 "
            "are needed. Drop the emptiest columns first, or impute."
        )
    return Gaps(positions, NOWHERE, NOWHERE, None) if len(positions) else None


def dense_copy(table: Table) -> NDArray[Any]:
    """Give the cells as a new array that can be filled."""
    n, p = table.shape
    core.require_memory(16.0 * n * p, "Filling gaps takes a dense copy; pass fewer rows.")
    return np.array(table.to_numpy(), table.dtype, order="C")


def noise_share(model: Model, rank: int) -> float:
    """Estimate the noise variance beside `rank` components, as a share of the total variance.

    This is the residual sum of squares over its degrees of freedom (Josse and Husson, 2016), and
    at most the next eigenvalue.
    """
    p, weights = len(model.rotation), model.row_weights
    n = (model.n_obs or 0) if weights is None else int(np.count_nonzero(weights))
    freedom = n - model.centered
    if rank >= min(p, freedom):
        return 0.0
    shares = variance_shares(model, len(model.all_sdev))
    rest = shares[rank:].sum() if model.has_spectrum else max(1 - shares[:rank].sum(), 0)
    estimate = n * p / min(p, freedom) * rest / ((freedom - rank) * (p - rank))
    return float(min(estimate, shares[min(rank, len(shares) - 1)]))


def shrunk_factors(model: Model, rank: int, noise: float) -> NDArray[np.float64]:
    """Scale each leading axis by what its share of the variance has beyond the `noise` share."""
    signal = (variance_shares(model, rank) - noise).clip(0)
    return np.asarray(model.rotation[:, :rank] * np.sqrt(signal))


def fill_rows(model: Model, table: Table) -> Table:
    """Replace each missing cell by its expected value, given the rest of its own row."""
    gaps = find_gaps(table)
    if gaps is None:
        return table
    require_observed(table, gaps[0], axis=0)
    cells = dense_copy(table).astype(float, copy=False)
    center, remainder, scale = model.statistics[[CENTER, REMAINDER, SCALE]]
    unit = scale * (model.total_sdev or 1)
    known = (cells[np.unique(gaps[0])] - center - remainder) / unit
    missing = np.isnan(known)
    known[missing] = 0
    p, rank = model.rotation.shape
    noise = noise_share(model, rank)
    factors = shrunk_factors(model, rank, noise)
    z = IncompleteRows(known, missing, rank).expected(np.zeros(p), np.ones(p), factors, noise)
    cells[gaps] = z * unit[gaps[1]] + center[gaps[1]]
    return Table(cells, table.index, table.columns)
