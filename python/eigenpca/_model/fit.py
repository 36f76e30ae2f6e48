"""The one fit behind `prcomp`, `princomp`, `pca` and the estimator."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from eigenpca._inputs.arguments import one_of
from eigenpca._inputs.labels import detached
from eigenpca._model.faults import FIT_CURE, explain, too_few_rows
from eigenpca._model.options import as_cut, as_statistic, as_threads
from eigenpca._model.state import METHODS, Model
from eigenpca._native import CoreError, core

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from eigenpca._inputs.table import Table
    from eigenpca._model.state import Gaps


def fit_table(
    table: Table,
    front: str = "prcomp",
    center: Any = True,
    scale: Any = False,
    rank: int | None = None,
    tol: float | None = None,
    variance: float | None = None,
    scores: bool = True,
    method: str = "auto",
    threads: int | None = None,
    gaps: Gaps | None = None,
    row_weights: NDArray[Any] | None = None,
    column_weights: NDArray[Any] | None = None,
    cure: str = FIT_CURE,
) -> Model:
    """Check the options and fit. The weights are already checked, and become the model's own.

    `front` decides the divisor (n - 1 for "prcomp", else n) and the rule for signs.
    """
    n, p = table.shape
    if n < 2:
        raise too_few_rows(n)
    # Defaults skip their checks, which would cost a tenth of a small fit.
    if center is not True:
        center = as_statistic(center, table, "center")
    if scale is not True and scale is not False:
        scale = as_statistic(scale, table, "scale")
    count, least, share = 0, -1.0, 0.0
    if rank is not None or tol is not None or variance is not None:
        count, least, share = as_cut(rank, tol, variance, min(n, p))
    try:
        fitted = core.fit(
            table.cells,
            center,
            scale,
            count,
            least,
            share,
            0 if method == "auto" else METHODS.index(one_of(method, "method", METHODS)),
            scores,
            0 if threads is None else as_threads(threads),
            1.0 if front == "prcomp" else 0.0,
            front == "princomp",
            row_weights,
            column_weights,
        )
    except CoreError as fault:
        raise explain(fault, table, cure) from None
    index, columns = table.index, table.columns
    if index is not None:
        index, columns = detached(index), detached(columns)
    described = (n, front, center is not False, scale is not False, index, columns)
    return tuple.__new__(Model, (*fitted, *described, row_weights, column_weights, gaps, None))
