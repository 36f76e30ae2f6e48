"""FactoMineR's `estim_ncp`: leave-one-cell-out prediction error from a single fit.

Both approximations are from Josse and Husson (2012). They inflate each residual by the weight
that its own cell had in the fit: by the mean weight for "GCV", and cell by cell for "Smooth".
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._analysis.rank_choice import RankChoice
from eigenpca._inputs.arguments import flag, integer_in, one_of
from eigenpca._inputs.labels import labelled, lone_label
from eigenpca._inputs.table import as_table
from eigenpca._model.fit import fit_table
from eigenpca._model.result import Result
from eigenpca._model.summary import squared, variance_shares
from eigenpca._model.tables import require_scores
from eigenpca._model.weighting import BLOCK_CELLS

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from eigenpca._model.state import Model

_LEAST_SLACK = 1e-12  # For a row or column that the components fit entirely.


def estim_ncp(
    x: Any,
    *,
    ncp_min: int = 0,
    ncp_max: int | None = None,
    scale: bool = True,
    method: str = "GCV",
) -> RankChoice:
    """Estimate the number of components that best predicts a left-out cell.

    Parameters
    ----------
    x : table
        Numbers, with no missing cells.
    ncp_min, ncp_max : int
        The range to try. It ends at min(n - 2, p - 1) at the latest.
    scale : bool
        Whether to scale the columns to unit variance.
    method : {"GCV", "Smooth"}
        The approximation to cross-validation.

    Returns
    -------
    RankChoice
        ``rank`` is the first local minimum of the ``criterion`` in ``curve``.
    """
    import pandas as pd

    if isinstance(x, Result):
        raise TypeError("x must be the table itself; for a fitted result, use choose_rank(res).")
    table, scale = as_table(x), flag(scale, "scale")
    smooth = one_of(method, "method", ("GCV", "Smooth")) == "Smooth"
    n, p = table.shape
    most = max(min(n - 2, p - 1), 0)
    if ncp_max is not None:
        most = min(most, integer_in(ncp_max, "ncp_max", 0))
    least = integer_in(ncp_min, "ncp_min", 0, most)
    cure = "Fill missing values with impute_pca first, or drop their rows."
    model = fit_table(table, scale=scale, scores=smooth, cure=cure)

    errors = _smoothed(model, most) if smooth else _generalised(model, n, most)
    errors[0] = variance_shares(model).sum() / p  # With no component, the mean column variance.
    errors = errors[least:]
    rank = least + int(np.logical_and.accumulate(np.diff(errors) < 0).sum())
    criterion = squared(np.sqrt(errors) * model.total_sdev)
    ranks = pd.RangeIndex(least, most + 1, name="rank")
    return RankChoice(
        rank, method, None, labelled(criterion[:, None], ranks, lone_label("criterion"))
    )


def _generalised(model: Model, n: int, most: int) -> NDArray[np.float64]:
    """Give the criterion for ranks 0 to `most`, as a share of the total variance."""
    p, ranks = len(model.rotation), np.arange(most + 1.0)
    left = variance_shares(model)[::-1].cumsum()[::-1][: most + 1]
    errors: NDArray[np.float64] = left * (n - 1.0) * n * p / ((n - 1 - ranks) * (p - ranks)) ** 2
    return errors


def _smoothed(model: Model, most: int) -> NDArray[np.float64]:
    """Give the criterion for ranks 1 to `most`, after an unused entry, in the same unit."""
    scores, axes = require_scores(model), model.rotation.astype(float).T
    n, p = len(scores), axes.shape[1]
    sdev = np.where(model.sdev > 0, model.all_sdev, np.inf)[:most]
    column_weights = (1 - np.square(axes[:most]).cumsum(axis=0)).clip(_LEAST_SLACK) ** -2
    errors, step = np.zeros(most + 1), max(1, BLOCK_CELLS // p)
    for start in range(0, n, step):
        block = scores[start : start + step].astype(float)
        leverages = np.square(block[:, :most] / sdev).cumsum(axis=1) / (n - 1)
        row_weights = (1 - 1 / n - leverages.T).clip(_LEAST_SLACK) ** -2
        block /= model.total_sdev or 1
        # Residuals grow from the last component backwards, so that nothing cancels.
        residuals = block[:, most:] @ axes[most:]
        for axis in reversed(range(most)):
            errors[axis + 1] += row_weights[axis] @ np.square(residuals) @ column_weights[axis]
            residuals += block[:, axis, None] * axes[axis]
    errors /= n * p
    return errors
