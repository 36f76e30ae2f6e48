"""missMDA's `imputePCA`."""

from __future__ import annotations

from typing import Any

from eigenpca._inputs.arguments import flag, integer_in
from eigenpca._inputs.labels import labelled
from eigenpca._inputs.table import as_table
from eigenpca._missing.iteration import complete, require_fillable, supported_rank
from eigenpca._model.incomplete import dense_copy, find_gaps


def impute_pca(x: Any, ncp: int = 2, scale: bool = True) -> Any:
    """Fill the missing cells of a table by regularised iterative PCA.

    Parameters
    ----------
    x : table
        Numbers, with NaN, None, `pd.NA` or masked entries for the missing cells.
    ncp : int
        The number of components that predict them. 0 gives the column means.
    scale : bool
        Whether to give every column the same weight.

    Returns
    -------
    ndarray or DataFrame
        A new table with the labels and the observed cells of `x`.

    Raises
    ------
    ValueError
        For an empty row or column, an infinite cell, an `ncp` that the observed cells cannot
        support, or no convergence.
    """
    table, scale, ncp = as_table(x), flag(scale, "scale"), integer_in(ncp, "ncp", 0)
    gaps = find_gaps(table)
    if gaps is None:
        return labelled(dense_copy(table), table.index, table.columns)
    require_fillable(table, gaps)
    most = supported_rank(table, len(gaps[0]), centered=True)
    if ncp > most:
        n, p = table.shape
        raise ValueError(
            f"ncp must be an integer from 0 to {most}, the most that {n * p - len(gaps[0]):,} "
            f"observed cells of a {n:,} x {p:,} table can support; got {ncp}."
        )
    return labelled(complete(table, gaps, ncp, scale=scale), table.index, table.columns)
