"""`prcomp` of an iterator of chunks."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from eigenpca._inputs.formula import select
from eigenpca._model.incomplete import record_dropped
from eigenpca._model.lazy import naming
from eigenpca._model.options import as_threads
from eigenpca._model.result import Result
from eigenpca._streaming.progress import row_counter
from eigenpca._streaming.reading import add_table
from eigenpca._streaming.tally import Tally, is_blank

if TYPE_CHECKING:
    from collections.abc import Iterable

    from eigenpca._streaming.request import Request


def fit_chunks(
    chunks: Iterable[Any],
    formula: str | None,
    request: Request,
    drop: bool,
    threads: int | None,
    progress: bool,
) -> Result:
    """Read each chunk once, and keep none."""
    thread_count = as_threads(threads)
    tally, dropped, start = Tally(), [], 0
    with row_counter(progress) as advance:
        for number, chunk in enumerate(chunks):
            if is_blank(chunk):
                continue
            first = not tally.width
            with naming(f"chunk {number}, which starts at row {start:,}"):
                table = (
                    select(formula, chunk) if formula is not None and first else tally.read(chunk)
                )
                tally, positions = add_table(tally, table, drop, thread_count)
            if first and tally.width:
                request.checked(tally.header)
            if len(positions):
                dropped.append(start + positions)
            start += table.shape[0]
            advance(table.shape[0])
    gaps = record_dropped(dropped, tally.height)
    return Result(request.fit(tally, thread_count)._replace(gaps=gaps))
