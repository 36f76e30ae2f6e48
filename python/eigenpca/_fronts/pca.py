"""FactoMineR's `PCA`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._fronts.roles import Roles, split
from eigenpca._inputs.arguments import flag, integer_in
from eigenpca._inputs.matching import as_column_vector, as_weights
from eigenpca._inputs.table import Table, as_table
from eigenpca._model.faults import FIT_CURE
from eigenpca._model.fit import fit_table
from eigenpca._model.incomplete import dense_copy, fill_rows, find_gaps, require_observed
from eigenpca._model.options import as_threads
from eigenpca._model.result import Result
from eigenpca._model.state import Labelled, frozen
from eigenpca._model.supplementary import place

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from eigenpca._model.state import Model

# Row weights are counts of individuals if their sum could be the size of a sample.
_FEWEST_INDIVIDUALS, _MOST_INDIVIDUALS = 3, 1e15


def pca(
    x: Any,
    *,
    scale: bool = True,
    ncp: int = 5,
    ind_sup: Any = None,
    quanti_sup: Any = None,
    quali_sup: Any = None,
    row_w: Any = None,
    col_w: Any = None,
    missing: str = "raise",
    threads: int | None = None,
) -> Result:
    """Find the principal components as FactoMineR does, with the divisor n.

    Parameters
    ----------
    x : table
        An array, DataFrame or sparse matrix with one row for each individual.
    scale : bool
        Whether to scale each variable to unit variance.
    ncp : int
        Keep at most this many components. A table has min(n - 1, p).
    ind_sup, quanti_sup, quali_sup : label, list of labels or boolean mask, optional
        Rows, numeric columns and factors that take no part in the fit, and are placed on its
        axes. An array's are given by position, from 0.
    row_w : vector, optional
        A weight of 0 or more for each active row. `v_test` and `dimdesc` count a row of weight 2
        as two individuals, unless the weights are shares (their sum is under 3).
    col_w : vector, optional
        A positive weight for each active column.
    missing : {"raise", "drop", "impute"}
        What to do about missing values. "drop" drops incomplete rows, and "impute" fills their
        gaps from `ncp` components. With either, a gap in `quanti_sup` counts as the mean.
    threads : int, optional
        The most threads to use. The result does not depend on it.

    Returns
    -------
    Result

    Examples
    --------
    >>> pca([[1, 2], [2, 1], [3, 4], [4, 3]]).sdev ** 2
    array([1.6, 0.4])
    """
    scale, ncp = flag(scale, "scale"), integer_in(ncp, "ncp", 1)
    plain = ind_sup is None and quanti_sup is None and quali_sup is None
    roles = None if plain else split(x, ind_sup, quanti_sup, quali_sup)
    table = as_table(x) if roles is None else roles.active
    named = table if roles is None or roles.labelled else Table(table.cells)
    weights = None if row_w is None else as_weights(row_w, named.index, table.shape[0], "row_w")
    column_weights = None if col_w is None else _column_weights(col_w, named)
    weights, gaps = _as_counts(weights), None
    if missing != "raise":
        from eigenpca._missing.policy import handle_missing

        table, gaps = handle_missing(
            table, missing, rank=ncp, center=True, scale=scale, weights=weights, threads=threads
        )
        if gaps is not None and weights is not None:
            weights = _as_counts(np.delete(weights, gaps.dropped))
    model = fit_table(
        table,
        "pca",
        scale=scale,
        rank=min(ncp, table.shape[0] - 1, table.shape[1]),
        threads=threads,
        gaps=gaps,
        row_weights=weights,
        column_weights=column_weights,
    )
    if roles is None:
        return Result(model)
    if missing != "raise":
        model, roles = _without_gaps(model, roles, missing)
    parts = roles.rows, roles.variables, roles.factors
    model = place(model, *parts, fitted=table, cure=FIT_CURE, threads=as_threads(threads))
    return Result(model if roles.labelled else _unlabelled(model))


def _as_counts(weights: NDArray[Any] | None) -> NDArray[Any] | None:
    """Keep weights that count individuals, and give others a mean of 1 over the rows that count."""
    if weights is None:
        return None
    count = np.count_nonzero(weights)
    if count < 2:
        raise ValueError(f"row_w must be positive for at least 2 fitted rows; got {count}.")
    largest = weights.max()
    if largest > _MOST_INDIVIDUALS or weights.sum() < _FEWEST_INDIVIDUALS:
        with np.errstate(over="ignore"):  # NumPy 1.26 flags a subnormal divisor, wrongly.
            weights = weights / largest
        weights *= count / weights.sum()
    return frozen(weights)


def _column_weights(values: Any, table: Table) -> NDArray[Any]:
    weights = as_column_vector(values, table, "col_w")
    if (weights <= 0).any():
        column = int(np.argmax(weights <= 0))
        raise ValueError(
            f"col_w must be positive; got {weights[column]} for column "
            f"{table.column_name(column)}. To leave a column out of the fit, put it in quanti_sup."
        )
    return frozen(weights)


def _without_gaps(model: Model, roles: Roles, missing: str) -> tuple[Model, Roles]:
    """Bring the supplementary parts into line with a fit that dropped rows or filled cells."""
    rows, variables, factors, gaps = roles.rows, roles.variables, roles.factors, model.gaps
    if gaps is not None:
        if len(gaps.dropped):
            kept = np.delete(np.arange(len(roles.active_rows)), gaps.dropped)
            variables = variables and variables.take_rows(kept)
            factors = factors and [factor._replace(codes=factor.codes[kept]) for factor in factors]
        in_x = gaps._replace(
            dropped=frozen(roles.active_rows[gaps.dropped]),
            filled_rows=frozen(roles.active_rows[gaps.filled_rows]),
            filled_columns=frozen(roles.active_columns[gaps.filled_columns]),
        )
        model = model._replace(gaps=in_x)
    if rows is not None and missing == "impute":
        rows = fill_rows(model, rows)
    elif rows is not None and (found := find_gaps(rows)) is not None:
        rows = rows.take_rows(np.delete(np.arange(rows.shape[0]), found[0]))
    variables = variables and _filled_with_means(variables, model.row_weights)
    return model, roles._replace(rows=rows, variables=variables, factors=factors)


def _filled_with_means(table: Table, weights: NDArray[Any] | None) -> Table:
    gaps = find_gaps(table)
    if gaps is None:
        return table
    require_observed(table, gaps[1], axis=1)
    cells = dense_copy(table)
    means = np.ma.average(np.ma.masked_invalid(cells).astype(float), axis=0, weights=weights)
    cells[gaps] = np.ma.filled(means, 0)[gaps[1]]
    return Table(cells, table.index, table.columns)


def _unlabelled(model: Model) -> Model:
    """Take off the positions that labelled the parts of an array. Categories keep their labels."""
    supplementary = model.supplementary and {
        kind: {
            name: table if kind == "quali_sup" else Labelled(table.values, None)
            for name, table in tables.items()
        }
        for kind, tables in model.supplementary.items()
    }
    return model._replace(index=None, variables=None, supplementary=supplementary)
