"""R's `prcomp`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from eigenpca._fronts.reading import read_table
from eigenpca._inputs.arguments import flag
from eigenpca._model.fit import fit_table
from eigenpca._model.lazy import is_dask
from eigenpca._model.result import Result

if TYPE_CHECKING:
    from collections.abc import Callable

    from eigenpca._inputs.table import Table
    from eigenpca._model.state import Model

# The types met so far that do not come in chunks. Asking again would slow a small fit.
_WHOLE_TABLES: set[type] = set()


def prcomp(
    x: Any,
    *,
    data: Any = None,
    center: Any = True,
    scale: Any = False,
    rank: int | None = None,
    tol: float | None = None,
    variance: float | None = None,
    retx: bool = True,
    method: str = "auto",
    missing: str = "raise",
    threads: int | None = None,
    progress: bool = False,
) -> Result:
    """Find the principal components of a table, with the divisor n - 1.

    Parameters
    ----------
    x : table, iterator of tables, Dask collection or str
        An array, DataFrame or sparse matrix with one row for each individual, or a one-sided
        formula such as `"~ a + b"`. An iterator of chunks is read once and gives no scores.
        A Dask array or DataFrame is fitted on the active scheduler and gives lazy scores.
    data : DataFrame, iterator of DataFrames or Dask DataFrame, optional
        The table from which a formula selects.
    center, scale : bool, vector or None
        Whether to subtract each column's mean and to divide by its standard deviation, or the
        numbers to subtract and divide by.
    rank : int, optional
        Keep this many components.
    tol : float, optional
        Keep the components whose standard deviation exceeds `tol` times the first.
    variance : float, optional
        Keep the fewest components that reach this share of the total variance.
    retx : bool
        Whether to compute the scores, which `x` and `ind` need.
    method : {"auto", "eigen", "svd", "krylov"}
        The route to start on. All give the same accuracy; "auto" picks the fastest.
        A fit in chunks has only "eigen".
    missing : {"raise", "drop", "impute"}
        What to do about missing values. "impute" needs `rank`, and the whole table at once.
    threads : int, optional
        The most threads to use; on Dask, in each task (default 1). The result does not depend
        on it.
    progress : bool
        Whether to show a progress bar. A table that is not in chunks takes a single step.

    Returns
    -------
    Result

    Examples
    --------
    >>> prcomp([[1, 2], [2, 1], [3, 4], [4, 3]], scale=True).sdev ** 2
    array([1.6, 0.4])
    """
    if retx is not True:
        retx = flag(retx, "retx")
    kind = type(x if data is None else data)
    if (
        kind not in _WHOLE_TABLES
        and _comes_in_chunks(kind)
        and (data is None or isinstance(x, str))
    ):
        from eigenpca._streaming.routes import Request, fit_in_chunks

        request = Request(center, scale, rank, tol, variance)
        return fit_in_chunks(x, data, request, retx, method, missing, threads, progress)
    table, gaps = read_table(x, data), None
    if missing != "raise":
        from eigenpca._missing.policy import handle_missing

        table, gaps = handle_missing(
            table, missing, rank=rank, center=center, scale=scale, weights=None, threads=threads
        )
    fit = fit_table if progress is False else _fit_with_bar(progress)
    return Result(
        fit(table, "prcomp", center, scale, rank, tol, variance, retx, method, threads, gaps)
    )


def _comes_in_chunks(kind: type) -> bool:
    """Tell Dask collections, iterators, and iterables such as data loaders, from tables."""
    if is_dask(kind) or hasattr(kind, "__next__"):
        return True
    indexed = hasattr(kind, "__getitem__") or hasattr(kind, "shape")
    if hasattr(kind, "__iter__") and not indexed and not issubclass(kind, set | frozenset):
        return True
    _WHOLE_TABLES.add(kind)
    return False


def _fit_with_bar(progress: bool) -> Callable[..., Model]:
    from eigenpca._streaming.progress import row_counter

    def fit(table: Table, *options: Any) -> Model:
        with row_counter(flag(progress, "progress"), table.shape[0]) as advance:
            model = fit_table(table, *options)
            advance(table.shape[0])
        return model

    return fit
