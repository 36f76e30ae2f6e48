"""Rotated components: the plane of the leading axes, described by axes that are easier to name."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._analysis.sample import leading_rank
from eigenpca._analysis.varimax import promax_matrix, varimax_matrix
from eigenpca._inputs.arguments import one_of
from eigenpca._inputs.labels import component_names
from eigenpca._model.cached import Frozen, cached
from eigenpca._model.loadings import Loadings
from eigenpca._model.options import as_threads
from eigenpca._model.projection import make_projector, predict_rows
from eigenpca._model.result import as_result
from eigenpca._model.state import frozen
from eigenpca._model.summary import squared, variance_shares
from eigenpca._model.tables import Variables, on_axes
from eigenpca._native import CoreError, core
from eigenpca._printing.blocks import Block, Line, Matrix
from eigenpca._printing.reports import loadings_report

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray

    from eigenpca._model.result import Result
    from eigenpca._model.state import Model

_PREFIX = "RC"
_METHODS = ("varimax", "promax")


def rotate(res: Result, method: str = "varimax", *, rank: int) -> Rotation:
    """Rotate the leading components of a fit, so that each variable loads on few of them.

    Parameters
    ----------
    res : Result
        A fit.
    method : {"varimax", "promax"}
        Keep the components uncorrelated, or let them correlate.
    rank : int
        The number of leading components to rotate.

    Returns
    -------
    Rotation
        Components `RC1`, `RC2`, ..., by falling variance, each with its largest loading positive.
    """
    model = as_result(res)._model
    return Rotation(model, one_of(method, "method", _METHODS), leading_rank(model, rank))


class Rotation(Frozen):
    """Rotated components. They span the leading principal axes, but are not principal themselves.

    Attributes
    ----------
    method : str
    rotmat : ndarray
        `loadings` is the fit's leading `var.coord` times this matrix.
    """

    method: str
    rotmat: NDArray[Any]
    _model: Model  # cut to the rotated components
    _values: NDArray[Any]
    _inverse: NDArray[np.float64]
    _shares: NDArray[np.float64]

    def __init__(self, model: Model, method: str, rank: int) -> None:
        model = model._replace(sdev=model.sdev[:rank], rotation=model.rotation[:, :rank].copy())
        coord = np.asarray(Variables(model).coord, float)
        rotmat = varimax_matrix(coord) if method == "varimax" else promax_matrix(coord)
        # Each component's covariance with the fitted values. These add up, correlated or not.
        shares = np.diag(np.linalg.solve(rotmat, variance_shares(model)[:, None] * rotmat))
        order = np.argsort(-shares.round(12), kind="stable")
        rotmat = (rotmat * _signs(coord @ rotmat))[:, order]
        self.__dict__.update(
            method=method,
            rotmat=frozen(rotmat.astype(model.sdev.dtype, order="C")),
            _model=model,
            _values=frozen((coord @ rotmat).astype(model.sdev.dtype)),
            _inverse=np.linalg.inv(rotmat),
            _shares=shares[order],
        )

    @cached
    def loadings(self) -> Loadings:
        """The weights that rebuild each standardised variable from the scores."""
        return Loadings(self._values, self._model.variables, self._names())

    @cached
    def scores(self) -> Any:
        """The fitted rows' scores, each column of variance 1, or None if the fit kept none."""
        scores = self._model.scores
        if scores is None:
            return None
        return on_axes(frozen(self._mix(scores[:, : len(self.rotmat)])), self._model.index, _PREFIX)

    @cached
    def correlation(self) -> Any:
        """The correlations between the rotated components."""
        index = None if self._model.variables is None else self._names()
        values = (self._inverse @ self._inverse.T).astype(self.rotmat.dtype)
        return on_axes(frozen(values), index, _PREFIX)

    @cached
    def variance(self) -> pd.DataFrame:
        """Each rotated component's variance, and its percentage of the total."""
        import pandas as pd

        variance = self._shares * squared(np.array(self._model.total_sdev))
        values = np.column_stack([variance, 100 * self._shares, 100 * self._shares.cumsum()])
        columns = ["variance", "variance.percent", "cumulative.variance.percent"]
        return pd.DataFrame(frozen(values), self._names(), columns, copy=False)

    def predict(self, newdata: Any, *, missing: str = "raise", threads: int | None = None) -> Any:
        """Give the rotated scores of new rows. The arguments are those of `Result.predict`."""
        if type(newdata) is np.ndarray and missing == "raise":
            try:
                scores = core.predict(self._projector, newdata, None, as_threads(threads), False)
            except CoreError:
                scores = None  # Explained below.
            if scores is not None:
                return scores
        scores = predict_rows(self._model, self._projector, newdata, None, missing, threads)
        if not isinstance(scores, np.ndarray):
            setattr(scores, "index" if scores.ndim == 1 else "columns", self._names())
        return scores

    @cached
    def _projector(self) -> object:
        return make_projector(self._model._replace(rotation=self._mix(self._model.rotation)))

    def _names(self) -> pd.Index:
        return component_names(_PREFIX, len(self.rotmat))

    def _mix(self, scores: NDArray[Any]) -> NDArray[Any]:
        mixed: NDArray[Any] = (scores / self._model.sdev) @ self._inverse.T
        return mixed.astype(scores.dtype, copy=False)

    def _blocks(self) -> list[Block]:
        names, variance = self._names(), self.variance
        # R's sums of squares assume scaled variables and uncorrelated axes; give true shares.
        *loadings, _ = loadings_report(self._values, self._model.variables, names)
        blocks = [
            Line(f"Rotated components ({self.method}, rank {len(names)})"),
            *loadings,
            Matrix(variance.to_numpy(), names, variance.columns, digits=4),
        ]
        if self.method == "promax":
            correlation = Matrix(np.asarray(self.correlation, float).round(3), names, names)
            blocks += [Line(), Line("Correlations:"), correlation]
        return blocks

    def __reduce__(self) -> tuple[Any, ...]:
        return Rotation, (self._model, self.method, len(self.rotmat))


def _signs(loadings: NDArray[np.float64]) -> NDArray[Any]:
    """Follow the fits' rule: the first loading within 0.1% of the largest is positive."""
    sizes = np.abs(loadings)
    leading = (sizes >= 0.999 * sizes.max(axis=0)).argmax(axis=0)
    return np.where(loadings[leading, np.arange(len(leading))] < 0, -1.0, 1.0)
