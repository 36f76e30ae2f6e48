"""How many components stand out from noise."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from eigenpca._analysis.rank_choice import RankChoice
from eigenpca._analysis.sample import resolution, sample_size
from eigenpca._analysis.thresholds import broken_stick, gavish_donoho, simulated_shares
from eigenpca._inputs.arguments import integer_in, number_in, one_of
from eigenpca._model.result import as_result
from eigenpca._model.state import SPREAD, frozen
from eigenpca._model.summary import squared, variance_shares

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from eigenpca._model.result import Result
    from eigenpca._model.state import Model

_METHODS = ("parallel", "kaiser", "broken_stick", "gavish_donoho")


def choose_rank(
    res: Result,
    method: str = "parallel",
    *,
    iterations: int = 200,
    quantile: float = 0.95,
    seed: int = 0,
    threads: int | None = None,
) -> RankChoice:
    """Count the leading components whose eigenvalues exceed what noise would give.

    Parameters
    ----------
    res : Result
        A fit. Its whole spectrum is used, however many components it kept.
    method : {"parallel", "kaiser", "broken_stick", "gavish_donoho"}
        Compare each eigenvalue with: that of independent columns with the same variances (Horn);
        the mean column variance; the matching piece of a stick broken at random; or the optimal
        hard threshold for white noise.
    iterations, quantile, seed, threads
        For "parallel": the number of simulated tables, the quantile of their eigenvalues to beat,
        the seed that draws them, and the most threads to use.

    Returns
    -------
    RankChoice
        ``rank``, and the eigenvalues and thresholds in ``curve``. A tie does not count.
    """
    import pandas as pd

    model, method = as_result(res)._model, one_of(method, "method", _METHODS)
    iterations, seed = integer_in(iterations, "iterations", 1), integer_in(seed, "seed", 0)
    quantile = number_in(quantile, "quantile", 0, 1)
    p = len(model.rotation)
    freedom = p if model.n_obs is None else max(round(sample_size(model)[1]), 1)
    possible = min(p, freedom)
    shares = variance_shares(model, possible)
    _require_evidence(model, method)

    if method == "parallel":
        spreads = model.statistics[SPREAD] / (model.total_sdev or 1)
        simulated = simulated_shares(spreads, freedom, len(shares), iterations, seed, threads)
        bars = np.quantile(simulated, quantile, axis=0)
    elif method == "broken_stick":
        bars = broken_stick(possible)[: len(shares)]
    else:
        bar = 1 / p if method == "kaiser" else gavish_donoho(shares, p, freedom)
        bars = np.full(len(shares), bar)

    rank = _leading_above(model, shares, bars)
    if rank == len(shares) < possible:
        raise ValueError(
            f"All {rank} components of this fit pass, and it skipped the rest of the spectrum. "
            "Fit again with a higher rank."
        )
    threshold = frozen(squared(np.sqrt(bars) * model.total_sdev))
    curve = pd.DataFrame(
        {"eigenvalue": squared(model.all_sdev[: len(shares)]), "threshold": threshold},
        pd.RangeIndex(1, len(shares) + 1, name="rank"),
    )
    return RankChoice(rank, method, threshold, curve)


def _require_evidence(model: Model, method: str) -> None:
    if model.n_obs is None and method in ("parallel", "gavish_donoho"):
        raise ValueError(
            f"method={method!r} needs the number of rows, which a fit from covmat lacks. "
            "Fit the table itself, or use 'kaiser' or 'broken_stick'."
        )
    if method == "gavish_donoho" and not model.has_spectrum:
        raise ValueError(
            "method='gavish_donoho' needs the whole spectrum, which this cut fit skipped. "
            "Fit again without rank, or with method='eigen'."
        )


def _leading_above(model: Model, shares: NDArray[np.float64], bars: NDArray[np.float64]) -> int:
    """Count the shares that beat their bars by more than their own error, up to a failure."""
    error = resolution(model)
    margins = 100 * error * shares
    margins[len(model.sdev) :] += error * shares[0]
    return int(np.logical_and.accumulate(shares - margins > bars).sum())
