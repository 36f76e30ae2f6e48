"""What a fit can support: its size as a sample, and the eigenvalues that can be trusted."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from eigenpca._inputs.arguments import integer_in

if TYPE_CHECKING:
    from eigenpca._model.state import Model


def sample_size(model: Model) -> tuple[float, float]:
    """Give the number of rows and the degrees of freedom of a fit that knows its rows.

    Weighted rows count as the number of equal rows that would be as informative (Kish, 1965).
    """
    n = float(model.n_obs or 0)
    if model.row_weights is not None:
        weights = model.row_weights / model.row_weights.max()
        n = round(float(weights.sum() ** 2 / (weights @ weights)), 9)
    return n, n - model.centered


def resolution(model: Model) -> float:
    """Give the error of an eigenvalue beyond the kept ones, as a share of the largest."""
    return 1e-6 if model.sdev.dtype == np.float32 else 1e-13


def leading_rank(model: Model, rank: object) -> int:
    """Check a number of leading components, which must be kept and must have some variance."""
    count, real = integer_in(rank, "rank", 1), int(np.count_nonzero(model.sdev))
    if count > real:
        reason = "kept" if real == len(model.sdev) else "has with any variance"
        raise ValueError(
            f"rank must be at most {real}, the number of components that this fit {reason}; "
            f"got {count}."
        )
    return count
