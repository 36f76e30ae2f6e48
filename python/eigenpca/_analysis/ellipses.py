"""Outlines around a group of points in a plane."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

ELLIPSE_TYPES = ("norm", "confidence", "t", "convex")
FEWEST_POINTS = 3

_T_FREEDOM = 5


def outline(points: NDArray[np.float64], kind: str, level: float) -> NDArray[np.float64]:
    """Return the vertices, as R draws them, of an outline around n x 2 points.

    "norm" and "t" hold the share `level` of a normal or t population, "confidence" is the
    confidence region of the mean, and "convex" is the hull.
    """
    if kind == "convex":
        return _hull(points)
    count = len(points)
    center, scatter = points.mean(axis=0), np.cov(points.T)
    # With two degrees of freedom the chi-squared and F quantiles have closed forms.
    chi_squared = -2 * np.log1p(-level)
    if kind == "confidence":
        return _ellipse(center, scatter * chi_squared / count, vertices=100, phase=0.5)
    if kind == "t":
        center, scatter = _fit_t(points)
    twice_f = (count - 1) * np.expm1(chi_squared / (count - 1))
    return _ellipse(center, scatter * twice_f, vertices=52, phase=0.0)


def _ellipse(
    center: NDArray[np.float64], shape: NDArray[np.float64], *, vertices: int, phase: float
) -> NDArray[np.float64]:
    """Trace two cosines that lag by arccos(correlation), which also serves a flat ellipse."""
    spread = np.sqrt(np.diag(shape))
    correlation = shape[0, 1] / spread.prod() if spread.all() else 0.0
    lag = np.arccos(np.clip(correlation, -1, 1))
    angles = np.linspace(0, 2 * np.pi, vertices) + phase * lag
    return np.asarray(center + spread * np.cos(np.column_stack([angles, angles - lag])))


def _fit_t(points: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Fit a bivariate t by the reweighting of Kent, Tyler and Vardi (1994)."""
    weights = np.ones(len(points))
    spread = points.std(axis=0)
    spread[spread == 0] = 1
    columns = np.ascontiguousarray((points / spread).T)
    for _ in range(500):
        center = columns @ weights / weights.sum()
        offsets = columns - center[:, None]
        scatter = (offsets * weights) @ offsets.T / weights.sum()
        distances = (np.linalg.pinv(scatter, hermitian=True) @ offsets * offsets).sum(axis=0)
        previous, weights = weights, (_T_FREEDOM + 2) / (_T_FREEDOM + distances)
        if np.abs(weights - previous).max() < 1e-8:
            break
    return center * spread, scatter * np.outer(spread, spread)


def _hull(points: NDArray[np.float64]) -> NDArray[np.float64]:
    from scipy.spatial import ConvexHull, QhullError

    try:
        return points[ConvexHull(points).vertices[::-1]]
    except QhullError:  # The points lie on one line, whose two ends are the hull.
        along = points[:, np.ptp(points, axis=0).argmax()]
        return points[[along.argmin(), along.argmax()]]
