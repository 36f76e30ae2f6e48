"""How much each fitted row counts, and the arithmetic that the supplementary tables share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._model.tables import require_scores

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from eigenpca._model.state import Model

# A table is read in blocks of about this size, so that it is never copied whole.
BLOCK_CELLS = 1 << 16


def total_weight(model: Model) -> float:
    """Count the individuals, as tests of significance do: a row of weight 2 stands for two."""
    return model.divisor + (model.front == "prcomp")


def row_shares(model: Model) -> NDArray[Any]:
    """Give the fitted rows' weights, divided by their sum."""
    count = len(require_scores(model))
    weights = np.ones(count) if model.row_weights is None else model.row_weights
    shares: NDArray[Any] = weights / weights.sum()
    return shares


def ratio(part: ArrayLike, whole: NDArray[Any]) -> NDArray[Any]:
    """Divide, with 0 for a share of nothing: of a null axis, a constant, or the centre."""
    zeros = np.zeros(np.broadcast(part, whole).shape)
    quotient: NDArray[Any] = np.divide(part, whole, out=zeros, where=whole != 0)
    return quotient
