"""The checks and the native call that the three stacked fits share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from eigenpca._inputs.arguments import flag, integer_in, one_of
from eigenpca._inputs.labels import detached
from eigenpca._many.faults import fit_error
from eigenpca._many.stack import Stack
from eigenpca._many.state import Models
from eigenpca._model.faults import too_few_rows
from eigenpca._model.options import as_statistic, as_threads

if TYPE_CHECKING:
    from collections.abc import Callable

    from eigenpca._inputs.table import Table
    from eigenpca._many.state import Layout


def fit_stack(
    native: Callable[..., Any],
    layout: Layout,
    source: Callable[[int], Table],
    center: Any,
    scale: Any,
    rank: int | None,
    retx: bool,
    errors: str,
    threads: int | None,
) -> Stack:
    """Check the options and pass them to `native`. `source(i)` is the input that holds fit i."""
    table = source(0)
    if table.shape[0] < 2:
        raise too_few_rows(table.shape[0])
    center, scale = as_statistic(center, table, "center"), as_statistic(scale, table, "scale")
    most = min(int(layout.sizes.max()), table.shape[1])
    count = most if rank is None else integer_in(rank, "rank", 1, most)
    skip = one_of(errors, "errors", ("raise", "skip")) == "skip"
    fitted = native(center, scale, count, flag(retx, "retx"), skip, as_threads(threads))
    if layout.rows is not None or layout.variables is not None:
        layout = layout._replace(rows=detached(layout.rows), variables=detached(layout.variables))
    models = Models._make((*fitted, center is not False, scale is not False, layout))
    if not skip and models.faults.any():
        first = int(models.faults[:, 0].nonzero()[0][0])
        raise fit_error(models, first, source(first))
    return Stack(models)
