"""The expected value of a row's missing cells, given its observed ones.

Rows follow z = W t + e, with W of shape p x k, t standard normal and e independent noise. Dividing
each variable by its noise gives A, and with o for the observed cells and m for the missing ones,

    z_m = A_m (I + A_o'A_o)^-1 A_o' z_o      a k x k system for each row, or
    z_m = -P_mm^-1 P_mo z_o                  an m x m system, where P = (I + AA')^-1.

The second form serves models that keep most of their components.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from collections.abc import Iterator

    from numpy.typing import NDArray

    Floats = NDArray[np.float64]
    Mask = NDArray[np.bool_]

# Noise of at least this share of each variable's variance keeps every system solvable.
LEAST_NOISE = 1e-10
_LEAST_VARIANCE = 1e-28  # Of the largest. Below it, a variable's loadings are rounding error.
_REFINE_ABOVE = 1e5  # A bound on the condition number.
_BLOCK_CELLS = 1 << 17


class IncompleteRows:
    """Rows with gaps, laid out once so that many models can fill them.

    `known` holds 0 in the gaps. Its columns should be nearly centred, or digits are lost.
    """

    def __init__(self, known: Floats, missing: Mask, rank: int) -> None:
        p = known.shape[1]
        self._parts = [
            (known[block], (~missing[block]).astype(float), np.flatnonzero(missing[block]))
            for block in _blocks(len(known), p + rank * rank // 4)
        ]
        self._columns = np.concatenate([places for *_, places in self._parts]) % p

    def expected(self, center: Floats, scale: Floats, factors: Floats, noise: float) -> Floats:
        """Give the gaps, row by row, if (row - center) / scale = factors @ t + noise."""
        p, k = factors.shape
        variances = np.einsum("ij,ij->i", factors, factors) + noise
        real = variances > _LEAST_VARIANCE * variances.max()
        spread = np.sqrt(np.maximum(noise, LEAST_NOISE * variances)) * real
        inverse = np.divide(1.0, spread, out=np.zeros(p), where=real)
        whitened, gain = factors * inverse[:, None], inverse / scale
        refine = bool(np.vdot(whitened, whitened) > _REFINE_ABOVE)
        root = _precision_root(whitened) if 2 * k > p else None
        found = []
        for known, observed, places in self._parts:
            if root is None:
                z = _by_scores(known, observed, center, gain, whitened, refine)
            else:
                z = (known - center) * gain * observed
                _by_precision(z, observed == 0, root, refine)
            found.append(z.take(places))
        cells = np.concatenate(found)
        cells *= (spread * scale).take(self._columns)
        cells += center.take(self._columns)
        return cells


def _blocks(count: int, cells_each: int) -> Iterator[slice]:
    step = max(1, _BLOCK_CELLS // cells_each)
    return (slice(start, start + step) for start in range(0, count, step))


def _by_scores(
    known: Floats, observed: Floats, center: Floats, gain: Floats, whitened: Floats, refine: bool
) -> Floats:
    """Give the fitted z = (known - center) * gain. Refining removes the rounding error."""
    weights = whitened.T * gain
    upper = _cholesky(observed, whitened)
    scores = _solve(upper, weights @ known.T - (weights * center) @ observed.T)
    if refine:
        residual = ((known - center) * gain - scores.T @ whitened.T) * observed
        scores += _solve(upper, whitened.T @ residual.T - scores)
    return scores.T @ whitened.T


def _cholesky(observed: Floats, whitened: Floats) -> Floats:
    """Factorise every row's I + A_o'A_o at once, as k x k x rows: LAPACK would take one by one."""
    p, k = whitened.shape
    first, second = np.triu_indices(k)
    packed = np.empty((len(first), len(observed)))
    for pairs in _blocks(len(first), p):
        products = whitened[:, first[pairs]] * whitened[:, second[pairs]]
        np.matmul(products.T, observed.T, out=packed[pairs])
    upper, start = np.empty((k, k, len(observed))), 0
    for j in range(k):
        line, start = packed[start : start + k - j], start + k - j
        line -= np.einsum("ir,ijr->jr", upper[:j, j], upper[:j, j:])
        line[0] += 1
        np.multiply(line, 1 / np.sqrt(line[0]), out=upper[j, j:])
    return upper


def _solve(upper: Floats, right: Floats) -> Floats:
    for j in range(len(right)):
        right[j] -= np.einsum("ir,ir->r", upper[:j, j], right[:j])
        right[j] /= upper[j, j]
    for j in reversed(range(len(right))):
        right[j] -= np.einsum("ir,ir->r", upper[j, j + 1 :], right[j + 1 :])
        right[j] /= upper[j, j]
    return right


def _precision_root(whitened: Floats) -> Floats:
    """Give R with RR' = (I + AA')^-1."""
    root, values, _ = np.linalg.svd(whitened)
    root[:, : len(values)] /= np.hypot(1, values)
    return root


def _by_precision(z: Floats, missing: Mask, root: Floats, refine: bool) -> None:
    """Fill `z`, taking together the rows that have equally many gaps."""
    counts = missing.sum(axis=1)
    for count in np.unique(counts[counts > 0]).tolist():
        alike = np.flatnonzero(counts == count)
        for block in _blocks(len(alike), count * len(root)):
            rows = alike[block]
            columns = missing[rows].nonzero()[1].reshape(-1, count)
            part = root[columns]
            precision = part @ part.transpose(0, 2, 1)
            for _ in range(1 + refine):
                slope = part @ (z[rows] @ root)[:, :, None]
                z[rows[:, None], columns] -= np.linalg.solve(precision, slope)[:, :, 0]
