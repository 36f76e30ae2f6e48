"""From a chunk to a tally, under `prcomp`'s rules for missing values."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from eigenpca._model.incomplete import drop_incomplete, find_gaps

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from eigenpca._inputs.table import Table
    from eigenpca._streaming.tally import Tally

_CURE = 'For missing values, pass missing="drop".'


def add_table(tally: Tally, table: Table, drop: bool, threads: int) -> tuple[Tally, NDArray[Any]]:
    """Give the tally with a table's rows added, and the positions of those that were dropped."""
    table, dropped = drop_incomplete(table, find_gaps(table) if drop else None)
    return tally.added(table, None, threads, _CURE), dropped
