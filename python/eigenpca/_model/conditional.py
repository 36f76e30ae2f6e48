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


def expected_cells(
    rows: Floats, missing: Mask, center: Floats, scale: Floats, factors: Floats, noise: float
) -> Floats:
    """Give the values for `rows[missing]`, whose present contents are ignored but must be finite.

    The model is `(row - center) / scale = factors @ t + e`, where `e` has variance `noise`.
    """
    p, k = factors.shape
    variances = np.einsum("ij,ij->i", factors, factors) + noise
    real = variances > _LEAST_VARIANCE * variances.max()
    spread = np.sqrt(np.maximum(noise, LEAST_NOISE * variances)) * real
    inverse = np.divide(1.0, spread, out=np.zeros(p), where=real)
    whitened = factors * inverse[:, None]
    passes = 2 if np.vdot(whitened, whitened) > _REFINE_ABOVE else 1
    root = _precision_root(whitened) if 2 * k > p else None

    def block_cells(block: slice) -> Floats:
        gaps = missing[block]
        observed = (~gaps).astype(float)
        z = rows[block] - center
        z *= inverse / scale
        z *= observed
        if root is None:
            z = _by_scores(z, observed, whitened, passes)
        else:
            _by_precision(z, gaps, root, passes)
        places = np.flatnonzero(gaps)
        columns = places % p
        cells: Floats = z.take(places) * (spread * scale).take(columns) + center.take(columns)
        return cells

    return np.concatenate([block_cells(block) for block in _blocks(len(rows), p + k * k // 8)])


def _blocks(count: int, cells_each: int) -> Iterator[slice]:
    step = max(1, _BLOCK_CELLS // cells_each)
    return (slice(start, start + step) for start in range(0, count, step))


def _by_scores(z: Floats, observed: Floats, whitened: Floats, passes: int) -> Floats:
    """Give the fitted rows. A second pass removes the first one's rounding error."""
    upper = _cholesky(observed, whitened)
    scores = _solve(upper, whitened.T @ z.T)
    for _ in range(1, passes):
        residual = (z - scores.T @ whitened.T) * observed
        scores += _solve(upper, whitened.T @ residual.T - scores)
    return scores.T @ whitened.T


def _cholesky(observed: Floats, whitened: Floats) -> Floats:
    """Factorise every row's I + A_o'A_o at once, as k x k x rows: LAPACK would take one by one."""
    k = whitened.shape[1]
    upper = np.empty((k, k, len(observed)))
    for j in range(k):
        line = (whitened[:, j:] * whitened[:, j, None]).T @ observed.T
        line -= np.einsum("ir,ijr->jr", upper[:j, j], upper[:j, j:])
        line[0] += 1
        upper[j, j:] = line / np.sqrt(line[0])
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


def _by_precision(z: Floats, missing: Mask, root: Floats, passes: int) -> None:
    """Fill `z`, taking together the rows that have equally many gaps."""
    counts = missing.sum(axis=1)
    for count in np.unique(counts[counts > 0]).tolist():
        alike = np.flatnonzero(counts == count)
        for block in _blocks(len(alike), count * len(root)):
            rows = alike[block]
            columns = missing[rows].nonzero()[1].reshape(-1, count)
            part = root[columns]
            precision = part @ part.transpose(0, 2, 1)
            for _ in range(passes):
                slope = part @ (z[rows] @ root)[:, :, None]
                z[rows[:, None], columns] -= np.linalg.solve(precision, slope)[:, :, 0]
