"""The rank with the most evidence under probabilistic PCA.

T. Minka, "Automatic choice of dimensionality for PCA", NIPS 2000: the Laplace approximation.
Its sums over pairs of eigenvalues grow by one row for each rank, so all ranks cost O(p^2).
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray


def likeliest_rank(sdev: NDArray[Any], n_rows: int) -> int:
    """Choose a rank below the number of columns, given the deviation of every component."""
    size, live = len(sdev), int(np.count_nonzero(sdev))
    if live < size:  # With no noise left over, the likelihood has no bound.
        return live
    if size == 1:
        return 0
    values = (sdev / sdev[0]) ** 2  # Units shift every rank alike.
    tails = np.cumsum(values[::-1])[::-1]
    evidence, settled = [], 0.0
    for rank in range(1, size):
        kept, newest, spare = values[:rank], values[rank - 1], size - rank
        # The terms that the newest component brings, and that higher ranks keep.
        settled += math.lgamma((spare + 1) / 2) - (spare + 1) / 2 * math.log(math.pi) - math.log(2)
        settled += (spare + 1) / 2 * math.log(2 * math.pi / n_rows) - n_rows / 2 * math.log(newest)
        settled -= (_log_gaps(newest, values[rank:]) + _log_gaps(1 / newest, 1 / kept[:-1])) / 2
        noise = tails[rank] / spare
        evidence.append(
            settled - spare / 2 * (n_rows * math.log(noise) + _log_gaps(1 / noise, 1 / kept))
        )
    return int(np.argmax(evidence)) + 1


def _log_gaps(larger: float, smaller: NDArray[Any]) -> float:
    """Sum the logs of the differences. A tie counts as the smallest gap that floats can show."""
    return float(np.log(np.maximum(larger - smaller, larger * np.finfo(np.float64).eps)).sum())
