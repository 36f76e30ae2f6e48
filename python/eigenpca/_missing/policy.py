"""The `missing=` option of the fitting functions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from eigenpca._inputs.arguments import integer_in, one_of
from eigenpca._inputs.table import Table
from eigenpca._missing.iteration import complete, require_fillable, supported_rank
from eigenpca._model.incomplete import (
    NOWHERE,
    drop_incomplete,
    find_gaps,
    record_dropped,
    require_observed,
)
from eigenpca._model.options import as_statistic
from eigenpca._model.state import Gaps, frozen

if TYPE_CHECKING:
    from numpy.typing import NDArray


def handle_missing(
    table: Table,
    missing: str,
    *,
    rank: int | None,
    center: Any,
    scale: Any,
    weights: NDArray[Any] | None,
    threads: int | None,
) -> tuple[Table, Gaps | None]:
    """Give a table without gaps, and what was done to it, or None if nothing was.

    Imputation uses `rank`, or the highest rank that the observed cells support if that is lower.
    """
    if one_of(missing, "missing", ("raise", "drop", "impute")) == "raise":
        return table, None
    if missing == "drop":
        return _drop(table)
    if rank is None:
        raise ValueError(
            'missing="impute" needs rank=, the number of components that predict the gaps.'
        )
    rank, gaps = integer_in(rank, "rank", 1), find_gaps(table)
    if gaps is None:
        return table, None
    require_fillable(table, gaps)
    centered = as_statistic(center, table, "center") is not False
    rank = min(rank, supported_rank(table, len(gaps[0]), centered))
    cells = complete(
        table, gaps, rank, center=center, scale=scale, weights=weights, threads=threads
    )
    record = Gaps(NOWHERE, frozen(gaps[0]), frozen(gaps[1]), rank)
    return Table(cells, table.index, table.columns), record


def _drop(table: Table) -> tuple[Table, Gaps | None]:
    gaps = find_gaps(table)
    if gaps is None:
        return table, None
    require_observed(table, gaps[1], axis=1)
    table, dropped = drop_incomplete(table, gaps)
    return table, record_dropped([dropped], table.shape[0])
