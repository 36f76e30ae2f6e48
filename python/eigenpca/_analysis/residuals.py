"""The squared prediction error (SPE) of a fit's own rows, and the limits that follow from it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from eigenpca._analysis.limits import box, jackson_mudholkar, new_row_inflation, new_row_limit
from eigenpca._analysis.sample import resolution, sample_size
from eigenpca._model.state import ROUNDING
from eigenpca._model.tables import require_scores

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from eigenpca._model.state import Model

# With fewer, Jackson-Mudholkar would flag new rows at over twice alpha.
_ROWS_PER_COLUMN = 10


def unbiasing(model: Model) -> float:
    """Give the factor that takes the fit's variances to the divisor that the limits assume."""
    n, freedom = sample_size(model)
    return (n - (model.front == "prcomp")) / freedom


def training_spe(model: Model, rank: int) -> NDArray[np.float64]:
    """Add up the squared scores after `rank`, and what lies beyond the kept components."""
    scores = require_scores(model)
    spe = np.einsum("ij,ij->i", scores[:, rank:], scores[:, rank:], dtype=float)
    if len(model.sdev) < model.n_components:
        whole = np.square(np.asarray(model.dist, float))
        beyond = whole - np.einsum("ij,ij->i", scores, scores, dtype=float)
        spe += np.where(beyond > 32 * np.finfo(scores.dtype).eps * whole, beyond, 0)
    return np.asarray(spe)


def spe_limits(model: Model, rank: int, alpha: float) -> tuple[float, float]:
    """Give the limits for new rows and for training rows."""
    n, freedom = sample_size(model)
    p, training = len(model.rotation), 0.0
    discarded = np.square(model.all_sdev[rank:]) * unbiasing(model)
    # With fewer rows than columns, the sample spectrum is far from that of the process.
    if model.has_spectrum and (freedom >= p or model.scores is None):
        if discarded.any():
            training = jackson_mudholkar(discarded, alpha)
    elif model.scores is None:
        raise ValueError(
            "The SPE limit needs the whole spectrum or the training scores, and this fit kept "
            "neither. Fit again with retx=True, or without rank."
        )
    elif (spe := training_spe(model, rank)).any():
        mean = float(np.average(spe, weights=model.row_weights))
        spread = float(np.average(np.square(spe / mean - 1), weights=model.row_weights))
        training = box(mean, spread * n / (n - 1), alpha)
    if model.has_spectrum and discarded.any():
        ample = freedom >= _ROWS_PER_COLUMN * p
        new = training if ample else new_row_limit(discarded, p, rank, n, freedom, alpha)
    else:
        new = training * new_row_inflation(rank, n, freedom)
    floor = _rounding_floor(model, exact=training == 0)
    return max(new, floor), max(training, floor)


def _rounding_floor(model: Model, exact: bool) -> float:
    """Give the SPE below which a residual cannot be told from rounding error."""
    skipped = model.n_components - len(model.sdev)
    floor = skipped * resolution(model) * float(model.all_sdev[0]) ** 2
    if exact:
        drift = max(1e-8, 100 * float(np.finfo(model.sdev.dtype).eps)) * model.total_sdev
        floor += drift**2 + float(np.square(8 * model.statistics[ROUNDING]).sum())
    return floor
