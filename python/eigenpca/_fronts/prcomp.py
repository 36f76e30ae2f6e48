"""R's `prcomp`."""

from __future__ import annotations

from typing import Any

from eigenpca._fronts.reading import read_table
from eigenpca._inputs.arguments import flag
from eigenpca._model.fit import fit_table
from eigenpca._model.result import Result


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
) -> Result:
    """Find the principal components of a table, with the divisor n - 1.

    Parameters
    ----------
    x : table or str
        An array, DataFrame or sparse matrix with one row for each individual, or a one-sided
        formula such as `"~ a + b"`.
    data : DataFrame, optional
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
    missing : {"raise", "drop", "impute"}
        What to do about missing values. "impute" needs `rank`.
    threads : int, optional
        The most threads to use. The result does not depend on it.

    Returns
    -------
    Result

    Examples
    --------
    >>> prcomp([[1, 2], [2, 1], [3, 4], [4, 3]], scale=True).sdev ** 2
    array([1.6, 0.4])
    """
    table, gaps = read_table(x, data), None
    if retx is not True:
        retx = flag(retx, "retx")
    if missing != "raise":
        from eigenpca._missing.policy import handle_missing

        table, gaps = handle_missing(
            table, missing, rank=rank, center=center, scale=scale, weights=None, threads=threads
        )
    return Result(
        fit_table(table, "prcomp", center, scale, rank, tol, variance, retx, method, threads, gaps)
    )
