"""From a chunk to a tally, under `prcomp`'s rules for missing values."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._model.incomplete import find_gaps
from eigenpca._model.state import Gaps, frozen

if TYPE_CHECKING:
    from collections.abc import Sequence

    from numpy.typing import NDArray

    from eigenpca._inputs.table import Table
    from eigenpca._streaming.tally import Tally

_CURE = 'For missing values, pass missing="drop".'
_NONE = frozen(np.empty(0, np.intp))


def drop_incomplete(table: Table) -> tuple[Table, NDArray[np.intp]]:
    """Give the rows that have no missing cell, and the positions of the others."""
    gaps = find_gaps(table)
    if gaps is None:
        return table, _NONE
    counts = np.bincount(gaps[0], minlength=table.shape[0])
    return table.take_rows(counts == 0), np.flatnonzero(counts)


def add_table(tally: Tally, table: Table, drop: bool, threads: int) -> tuple[Tally, NDArray[Any]]:
    """Give the tally with a table's rows added, and the positions of those that were dropped."""
    table, dropped = drop_incomplete(table) if drop else (table, _NONE)
    return tally.added(table, None, threads, _CURE), dropped


def as_gaps(dropped: Sequence[NDArray[Any]], kept: int) -> Gaps | None:
    """Record the positions of the dropped rows, if there are any."""
    positions = frozen(np.concatenate([_NONE, *dropped]))
    if len(positions) and kept < 2:
        raise ValueError(
            f"Dropping the incomplete rows leaves {kept} of {kept + len(positions):,}; at least 2 "
            "are needed. Drop the emptiest columns first."
        )
    return Gaps(positions, _NONE, _NONE, None) if len(positions) else None
