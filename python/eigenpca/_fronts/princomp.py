"""R's `princomp`."""

from __future__ import annotations

from typing import Any

import numpy as np

from eigenpca._fronts.matrices import decompose_symmetric, square_table
from eigenpca._fronts.reading import read_table
from eigenpca._inputs.arguments import flag
from eigenpca._inputs.faults import constant_error
from eigenpca._inputs.labels import detached
from eigenpca._inputs.table import Table
from eigenpca._model.fit import fit_table
from eigenpca._model.options import as_threads
from eigenpca._model.result import Result
from eigenpca._model.state import METHODS, SCALE, SPREAD, Model, frozen


def princomp(
    x: Any = None,
    *,
    data: Any = None,
    cor: bool = False,
    scores: bool = True,
    covmat: Any = None,
    missing: str = "raise",
    threads: int | None = None,
) -> Result:
    """Find the principal components of a table or a covariance matrix, with the divisor n.

    As in R, the first loading of each component is not negative.

    Parameters
    ----------
    x : table or str, optional
        A table with one row for each individual, or a one-sided formula.
    data : DataFrame, optional
        The table from which a formula selects.
    cor : bool
        Whether to use correlations instead of covariances.
    scores : bool
        Whether to compute the scores.
    covmat : square table, optional
        A covariance matrix to use instead of `x`. The result has no centre and no scores.
    missing : {"raise", "drop"}
        What to do about missing values.
    threads : int, optional
        The most threads to use. The result does not depend on it.

    Returns
    -------
    Result
    """
    cor, scores = flag(cor, "cor"), flag(scores, "scores")
    if (x is None) == (covmat is None) or (x is None and data is not None):
        raise TypeError("princomp needs either x or covmat, and not both.")
    if missing not in ("raise", "drop"):
        raise ValueError(
            f"missing must be 'raise' or 'drop'; got {missing!r}. "
            "Imputation needs a rank: use prcomp, or impute_pca first."
        )
    if covmat is not None:
        return Result(_fit_covariance(square_table(covmat, "covmat"), cor, as_threads(threads)))
    table, gaps = read_table(x, data), None
    if missing == "drop":
        from eigenpca._missing.policy import handle_missing

        table, gaps = handle_missing(
            table, missing, rank=None, center=True, scale=cor, weights=None, threads=threads
        )
    cure = 'For missing values, pass missing="drop", or use prcomp with missing="impute".'
    return Result(
        fit_table(
            table, "princomp", scale=cor, scores=scores, threads=threads, gaps=gaps, cure=cure
        )
    )


def _fit_covariance(table: Table, cor: bool, threads: int) -> Model:
    matrix = table.to_numpy().astype(np.float64)
    variances = matrix.diagonal()
    if (variances < 0).any():
        name = table.column_name(int(np.argmax(variances < 0)))
        raise ValueError(f"covmat is not a covariance matrix: column {name} has negative variance.")
    statistics = np.zeros((5, len(matrix)))
    statistics[[SCALE, SPREAD]] = 1
    statistics[SCALE if cor else SPREAD] = deviations = np.sqrt(variances)
    if cor and np.isfinite(matrix).all():
        if not deviations.all():
            raise constant_error(table, int(np.argmin(deviations)))
        matrix = matrix / deviations / deviations[:, None]
    standardised = Table(matrix.astype(table.dtype, copy=False), table.index, table.columns)
    values, vectors = decompose_symmetric(standardised, True, threads)
    if values[-1] < -1e4 * np.finfo(table.dtype).eps * values[0]:
        raise ValueError(
            f"covmat is not a covariance matrix: it has the negative eigenvalue {values[-1]:.6g}."
        )
    sdev = np.sqrt(values.clip(0), dtype=np.float64)
    return Model(
        sdev=frozen(sdev.astype(table.dtype)),
        all_sdev=frozen(sdev),
        rotation=vectors,
        statistics=frozen(statistics),
        scores=None,
        dist=None,
        total_sdev=float(np.hypot.reduce(statistics[SPREAD])),
        divisor=1.0,
        method=METHODS.index("eigen"),
        n_obs=None,
        front="princomp",
        centered=False,
        scaled=cor,
        variables=detached(table.columns),
    )
