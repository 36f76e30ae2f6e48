"""`prcomp` of a Dask collection: a tally for each partition, merged in a fixed tree."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from eigenpca._inputs.formula import select
from eigenpca._inputs.table import as_table
from eigenpca._model.incomplete import record_dropped
from eigenpca._model.lazy import is_frame, no_rows, reduce_rows, whole_rows, worker_threads
from eigenpca._model.options import as_threads
from eigenpca._model.result import Result
from eigenpca._streaming.lazy_result import LazyResult, Source
from eigenpca._streaming.reading import add_table
from eigenpca._streaming.tally import Tally, require_room

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from eigenpca._streaming.request import Request


class _Span(NamedTuple):
    """Neighbouring partitions: their tally, and each one's height and dropped rows."""

    tally: Tally
    heights: list[int]
    dropped: list[NDArray[Any]]


def fit_partitions(
    collection: Any,
    formula: str | None,
    request: Request,
    drop: bool,
    threads: int | None,
    progress: bool,
    retx: bool,
) -> Result:
    """Fit in one pass on the active scheduler. The scores are left for a second, lazy one."""
    each = worker_threads(threads)
    rows = whole_rows(collection, "x" if formula is None else "data")
    if formula is not None:
        names: Any = select(formula, no_rows(rows, 1)).columns
        rows = rows[list(names)]  # Dask then reads these columns alone.
    if is_frame(rows) or not np.isnan(rows.shape[1]):
        header = as_table(no_rows(rows, 1))
        require_room(header.shape[1])
        request.checked(header)

    span = reduce_rows(rows, partial(_measure, drop, each), partial(_join, each), progress)
    starts = np.cumsum([0, *span.heights[:-1]])
    dropped = [start + lost for start, lost in zip(starts, span.dropped, strict=True)]
    gaps = record_dropped(dropped, span.tally.height)
    model = request.fit(span.tally, as_threads(threads))._replace(gaps=gaps)
    if not retx:
        return Result(model)
    kept = tuple(height - len(lost) for height, lost in zip(*span[1:], strict=True))
    return LazyResult(model, Source(rows, kept, each))


def _measure(drop: bool, threads: int, block: Any) -> _Span:
    table = Tally().read(block)
    tally, dropped = add_table(Tally(), table, drop, threads)
    return _Span(tally, [table.shape[0]], [dropped])


def _join(threads: int, *spans: _Span) -> _Span:
    tally, heights, dropped = Tally(), [], []
    for span in spans:
        tally = tally.merged(span.tally, threads)
        heights += span.heights
        dropped += span.dropped
    return _Span(tally, heights, dropped)
