"""Regularised iterative PCA (Josse and Husson, 2016).

The completed table is a fixed point: each filled cell equals its reconstruction from the table's
own leading components, each shrunk by 1 - noise / eigenvalue. Repeating that reconstruction can
take millions of steps when units differ. Each step here instead solves every row's gaps exactly
for the current fit, which has the same fixed points and needs a few dozen.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._inputs.table import Table
from eigenpca._missing.acceleration import Accelerator
from eigenpca._model.conditional import LEAST_NOISE, IncompleteRows
from eigenpca._model.fit import fit_table
from eigenpca._model.incomplete import dense_copy, noise_share, require_observed, shrunk_factors
from eigenpca._model.options import as_statistic
from eigenpca._model.state import CENTER, SCALE, SPREAD

if TYPE_CHECKING:
    from collections.abc import Callable

    from numpy.typing import NDArray

    from eigenpca._model.incomplete import Positions
    from eigenpca._model.state import Model

MOST_STEPS = 1000
_TOLERANCE = 1e-8  # The largest last change of a cell, in standard deviations of its column.
_SMALLEST_UNIT = 1e-7  # Of the widest column, whose rounding errors reach the others.
# Were the noise to fall faster, spare components would settle on the first guesses' errors.
_COOLING = 0.7
_RESOLVED_NOISE = 1e-6  # A smaller share is lost in the error of the eigenvalues beyond a cut.


def supported_rank(table: Table, gap_count: int, centered: bool) -> int:
    """Give the highest rank that leaves a residual, with no more parameters than observed cells."""
    n, p = table.shape
    freedom = n - centered
    ranks = np.arange(1, min(freedom, p))
    return int(np.count_nonzero(ranks * (freedom + p - ranks) <= freedom * p - gap_count))


def require_fillable(table: Table, gaps: tuple[Positions, Positions]) -> None:
    """Refuse an empty column or row."""
    require_observed(table, gaps[1], axis=1)
    require_observed(table, gaps[0], axis=0)


def complete(
    table: Table,
    gaps: tuple[Positions, Positions],
    rank: int,
    *,
    center: Any = True,
    scale: Any = True,
    weights: NDArray[Any] | None = None,
    threads: int | None = None,
) -> NDArray[Any]:
    """Give a copy of `table` with its `gaps` filled, for a rank that it supports."""
    center, scale = as_statistic(center, table, "center"), as_statistic(scale, table, "scale")

    def fit(table: Table, center: Any, scale: Any, count: int | None) -> Model:
        return fit_table(
            table, "pca", center, scale, count, scores=False, threads=threads, row_weights=weights
        )

    cells, columns = dense_copy(table), gaps[1]
    cells[gaps] = _observed_means(cells, gaps)[columns]
    if rank == 0:
        return cells
    first = fit(Table(cells, table.index, table.columns), center, scale, 1)
    if first.total_sdev == 0:
        return cells

    # Iterate in float64 and in standard units, where no offset or dtype limits convergence.
    origin, unit = first.statistics[CENTER], first.statistics[SCALE] * first.total_sdev
    work = Table(cells - origin, table.index, table.columns)
    work.cells /= unit
    if not isinstance(center, bool):
        center = np.zeros_like(center)

    def refit() -> Model:
        model = fit(work, center, scale is True, rank + 1)
        if noise_share(model, rank) < _RESOLVED_NOISE and model.sdev[rank] > 0:
            return fit(work, center, scale is True, None)
        return model

    spreads = first.statistics[SPREAD] / first.total_sdev
    spreads = spreads.clip(_SMALLEST_UNIT * spreads.max())
    filled = _fixed_point(work.cells, gaps, rank, refit, spreads[columns])
    cells[gaps] = filled * unit[columns] + origin[columns]
    return cells


def _observed_means(cells: NDArray[Any], gaps: tuple[Positions, Positions]) -> NDArray[Any]:
    """Sum differences from an observed value, so that a constant column stays constant."""
    shift = cells[0].astype(float)
    shift[np.isnan(shift)] = np.fmax.reduce(cells[:, np.isnan(shift)], axis=0)
    differences = cells - shift
    differences[gaps] = 0
    counts = len(cells) - np.bincount(gaps[1], minlength=len(shift))
    means: NDArray[Any] = shift + differences.sum(axis=0) / counts
    return means


def _fixed_point(
    cells: NDArray[np.float64],
    gaps: tuple[Positions, Positions],
    rank: int,
    refit: Callable[[], Model],
    spreads: NDArray[np.float64],
) -> NDArray[np.float64]:
    """Move the gaps of `cells`, which `refit` reads, until they stop; `spreads` are their units."""
    missing = np.zeros(cells.shape, bool)
    missing[gaps] = True
    incomplete = missing.any(axis=1)
    places, flat = np.flatnonzero(missing), cells.reshape(-1)
    current, flat[places] = flat[places], 0
    rows = IncompleteRows(cells[incomplete], missing[incomplete], rank)
    flat[places] = current
    accelerator, noise = Accelerator(spreads), 0.0
    negligible = LEAST_NOISE * spreads.min() ** 2
    for _ in range(MOST_STEPS):
        model = refit()
        target = noise_share(model, rank)
        noise = max(target, _COOLING * noise)
        center, scale = model.statistics[CENTER], model.statistics[SCALE] * model.total_sdev
        expected = rows.expected(center, scale, shrunk_factors(model, rank, noise), noise)
        step = (expected - current) / spreads
        change = float(np.abs(step).max())
        if change < _TOLERANCE and (noise == target or noise < negligible):
            return expected
        flat[places] = current = accelerator.advance(expected, step)
    raise ValueError(
        f"Imputation did not converge: after {MOST_STEPS:,} steps a cell still moved by "
        f"{change:.2g} standard deviations. The observed cells do not determine a model of rank "
        f"{rank}. Use a lower rank, scale the columns, or drop the emptiest rows and columns."
    )
