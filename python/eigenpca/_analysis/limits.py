"""Control limits for T2 and SPE, each passed by a share `alpha` of normal, in-control rows.

`n` counts the training rows and `freedom` is n - 1, or n for a fit that was not centred. It
exceeds `rank`.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np
from scipy import special

if TYPE_CHECKING:
    from numpy.typing import NDArray


def t2_limits(rank: int, n: float, freedom: float, alpha: float) -> tuple[float, float]:
    """Give the limits for new rows (F) and for training rows (beta)."""
    # F(a, b) * a / b is B / (1 - B), and 1 - B is Beta(b / 2, a / 2): exact for tiny alpha too.
    rest = float(special.betaincinv((freedom - rank + 1) / 2, rank / 2, alpha))
    new = (2 - freedom / n) * freedom * (1 - rest) / rest
    share = float(special.betainccinv(rank / 2, (freedom - rank) / 2, alpha))
    return new, freedom**2 / n * share


def jackson_mudholkar(discarded: NDArray[np.float64], alpha: float) -> float:
    """Give the SPE limit from the discarded eigenvalues, of which at least one is positive."""
    total, second, third = _moments(discarded)
    return total * _relative_limit(second, third, alpha)


def new_row_limit(
    discarded: NDArray[np.float64], p: int, rank: int, n: float, freedom: float, alpha: float
) -> float:
    """Give the same limit for new rows, allowing for eigenvalues and axes that are estimates.

    Sample eigenvalues with m degrees of freedom spread too widely: the sum of their squares is
    too large by about total^2 / m. The error of their total and the row's leverage add variance.
    """
    total, second, third = _moments(discarded)
    m = freedom - rank
    unbiased = (second * m - 1) * m / ((m - 1) * (m + 2)) if m > 1 else second
    wider = max(unbiased, 1 / (p - rank)) * (1 + 2 / m) + rank / m**2
    limit = _relative_limit(wider, third * (wider / second) ** 2, alpha)
    return total * new_row_inflation(rank, n, freedom) * limit


def _moments(values: NDArray[np.float64]) -> tuple[float, float, float]:
    """Give the total, and the sums of the squares and cubes of the shares of it."""
    total = float(values.sum())
    return total, float(np.sum((values / total) ** 2)), float(np.sum((values / total) ** 3))


def _relative_limit(second: float, third: float, alpha: float) -> float:
    power = 1 - 2 * third / (3 * second**2)
    shift = power * (-float(special.ndtri(alpha)) * math.sqrt(2 * second) + second * (power - 1))
    if power > 0 and shift > -1:
        return math.exp(math.log1p(shift) / power)
    # No power of SPE is near normal. Take the chi-square with the same three moments (Pearson).
    freedom = second**3 / third**2
    return 1 + (float(special.chdtri(freedom, alpha)) - freedom) * third / second


def box(mean: float, relative_variance: float, alpha: float) -> float:
    """Give the SPE limit from a scaled chi-square with this mean and variance / mean^2."""
    freedom = 2 / max(relative_variance, 1e-12)
    return mean * float(special.chdtri(freedom, alpha)) / freedom


def new_row_inflation(rank: int, n: float, freedom: float) -> float:
    """Give the ratio of a new row's mean SPE to that of the rows to which the axes were fitted.

    As in a regression on `rank` scores, residuals fall short of the noise by the share
    rank / freedom, and prediction errors exceed it by about as much.
    """
    return (2 * n - freedom) / freedom * (freedom / (freedom - rank)) ** 2
