"""An estimator's map between rows and scores, packed for the core.

scikit-learn's users flip, cut and assign fitted attributes, and expect `transform` to follow.
So the map is built from the attributes, and kept only while their bytes stay the same.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._estimator.gaussian import Gaussian
from eigenpca._inputs.table import Table, as_table
from eigenpca._model.faults import explain
from eigenpca._model.state import CENTER, REMAINDER, SCALE, SPREAD
from eigenpca._model.summary import squared
from eigenpca._native import CoreError, core

if TYPE_CHECKING:
    from numpy.typing import NDArray

CURE = "PCA does not accept NaN or infinity: drop those rows, or put an imputer before it."


class Projection:
    """Holds the packed map. It is made afresh after pickling."""

    _packed: tuple[Any, ...] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Projection, ()

    def scores(self, pca: Any, rows: Any) -> Any:
        """Project a Table of the right width, or a 2-D array; None if that needs reading first."""
        components = np.asarray(pca.components_)
        memory = components.ravel("K")
        small = (
            components.shape,
            components.strides,
            np.asarray(pca.mean_).tobytes(),
            getattr(pca, "scale_", None) is not None and np.asarray(pca.scale_).tobytes(),
            pca.whiten and np.asarray(pca.explained_variance_).tobytes(),
        )
        packed = self._packed
        # A bytearray compares with a contiguous array's memory, and copies nothing.
        if packed is None or packed[0] != small or packed[1] != memory:
            packed = self._packed = (small, bytearray(memory), _pack(pca))
        checked = type(rows) is Table
        try:
            scores = core.predict(packed[2], rows.cells if checked else rows, None, 0, checked)
        except CoreError as fault:
            raise explain(fault, as_table(rows), CURE) from None
        return scores if len(components) or scores is None else scores[:, :0]


def rows_from(pca: Any, scores: Table) -> NDArray[Any]:
    """Map scores back to the original units."""
    axes = _axes(pca)
    if pca.whiten:
        axes = axes * _deviations(pca).astype(axes.dtype)
    try:
        return core.reconstruct(scores.cells, axes, _statistics(pca), 0)
    except CoreError as fault:
        raise explain(fault, scores, CURE) from None


def as_gaussian(pca: Any) -> Gaussian:
    """Give the estimator's probabilistic model, in float64."""
    statistics = _statistics(pca)
    return Gaussian(
        statistics[CENTER],
        statistics[REMAINDER],
        statistics[SCALE],
        np.asarray(pca.components_, np.float64),
        np.asarray(pca.explained_variance_, np.float64),
        float(pca.noise_variance_),
    )


def _pack(pca: Any) -> object:
    axes, model = _axes(pca), _fitted_model(pca)
    sdev = np.ones(axes.shape[1])  # The core needs only to know which axes are null.
    if not len(sdev):
        axes, sdev = np.zeros((len(axes), 1), axes.dtype), np.ones(1)
    elif pca.whiten:
        deviations = _deviations(pca)
        axes = np.divide(axes, deviations, out=np.zeros_like(axes), where=deviations > 0)
    elif model is not None and len(sdev) <= len(model.sdev):
        sdev = model.sdev[: len(sdev)]
    return core.projector(_statistics(pca), axes, sdev, model.divisor if model else 1.0, False)


def _fitted_model(pca: Any) -> Any:
    """Give the fit behind the attributes, unless they were assigned from elsewhere."""
    model = pca.result_._model if hasattr(pca, "result_") else None
    return model if model and len(model.rotation) == len(pca.mean_) else None


def _axes(pca: Any) -> NDArray[Any]:
    axes = np.asarray(pca.components_).T
    return axes if axes.dtype == np.float32 else axes.astype(np.float64, copy=False)


def _deviations(pca: Any) -> NDArray[Any]:
    variances, model = np.asarray(pca.explained_variance_), _fitted_model(pca)
    if model is not None and np.array_equal(variances, squared(model.sdev)):
        return np.asarray(model.sdev)  # Its square may have overflowed.
    return np.asarray(np.sqrt(variances))


def _statistics(pca: Any) -> NDArray[Any]:
    """Give the core's column statistics, with the digits that `mean_` and `scale_` cannot hold."""
    model, mean, scale = _fitted_model(pca), np.asarray(pca.mean_), getattr(pca, "scale_", None)
    if model is None:
        statistics = np.zeros((5, len(mean)))
        statistics[SPREAD] = 1
    else:
        statistics = model.statistics.copy()
    if mean.tobytes() != statistics[CENTER].astype(mean.dtype).tobytes():
        statistics[CENTER], statistics[REMAINDER] = mean, 0
    if scale is None or (scale != statistics[SCALE].astype(mean.dtype)).any():
        statistics[SCALE] = 1 if scale is None else scale
    return statistics
