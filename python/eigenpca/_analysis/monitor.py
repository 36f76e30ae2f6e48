"""Outliers and process monitoring: distance within the model (T2) and from it (SPE)."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._analysis.limits import t2_limits
from eigenpca._analysis.residuals import spe_limits, training_spe, unbiasing
from eigenpca._analysis.sample import leading_rank, sample_size
from eigenpca._analysis.verdicts import Contributions, Verdicts
from eigenpca._inputs.arguments import number_in
from eigenpca._inputs.labels import labelled, labelled_vector
from eigenpca._inputs.matching import as_matched
from eigenpca._model.cached import Frozen
from eigenpca._model.faults import explain, require_finite
from eigenpca._model.projection import is_flat, make_projector, require_center
from eigenpca._model.result import as_result
from eigenpca._model.state import CENTER, REMAINDER, SCALE
from eigenpca._model.tables import require_scores
from eigenpca._native import CoreError, core
from eigenpca._printing.blocks import Block, Line, Matrix

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray

    from eigenpca._model.result import Result
    from eigenpca._model.state import Model

_measure = core.t2_and_spe
_FLOATS = (np.dtype(np.float64), np.dtype(np.float32))
_LARGEST_SPREAD = 1e140  # SPE is a square, which must neither overflow nor vanish.


def monitor(res: Result, rank: int, *, alpha: float = 0.05) -> Monitor:
    """Freeze control limits for Hotelling's T2 and the squared prediction error (SPE).

    Parameters
    ----------
    res : Result
        A fit to rows that are in control.
    rank : int
        The number of leading components that make up the model.
    alpha : float
        The share of in-control rows that each limit flags.

    Returns
    -------
    Monitor
    """
    model = as_result(res)._model
    require_center(model)
    rank, freedom = leading_rank(model, rank), sample_size(model)[1]
    if rank >= freedom:
        raise ValueError(
            f"rank must be below {freedom:g}, the degrees of freedom of the fitted rows, or "
            f"nothing is left to set limits by; got {rank}."
        )
    if not 1 / _LARGEST_SPREAD < model.total_sdev < _LARGEST_SPREAD:
        raise ValueError("SPE is out of range in these units. Fit with scaling, or change them.")
    return Monitor(model, rank, number_in(alpha, "alpha", 0, 1, closed=(False, False)))


class Monitor(Frozen):
    """A model and its control limits. A row's verdict depends on that row alone.

    Attributes
    ----------
    rank : int
    alpha : float
    t2_limit, spe_limit : float
        The limits for new rows.
    training_t2_limit, training_spe_limit : float
        The limits for the rows of the fit, which had a part in placing the axes.
    """

    rank: int
    alpha: float
    t2_limit: float
    spe_limit: float
    training_t2_limit: float
    training_spe_limit: float
    _model: Model
    _sdev: NDArray[np.float64]
    _projector: object
    _row_shape: tuple[int]

    def __init__(self, model: Model, rank: int, alpha: float) -> None:
        sdev = model.all_sdev[:rank] * np.sqrt(unbiasing(model))
        t2, spe = t2_limits(rank, *sample_size(model), alpha), spe_limits(model, rank, alpha)
        self.__dict__.update(
            rank=rank,
            alpha=alpha,
            t2_limit=t2[0],
            spe_limit=spe[0],
            training_t2_limit=t2[1],
            training_spe_limit=spe[1],
            _model=model,
            _sdev=sdev,
            _projector=make_projector(model._replace(sdev=sdev), rank, residuals=True),
            _row_shape=(len(model.rotation),),
        )

    def score(self, rows: Any = None) -> Verdicts:
        """Hold rows to the limits.

        Parameters
        ----------
        rows : table or one row, optional
            New rows, matched as in `Result.predict`. By default, the rows of the fit.

        Returns
        -------
        Verdicts
            `t2`, `spe` and `outlier`, which is true where either is above its limit.
        """
        if type(rows) is np.ndarray and rows.shape == self._row_shape and rows.dtype in _FLOATS:
            try:
                return self._one_verdict(*_measure(self._projector, rows, 0))
            except CoreError:
                pass  # Explained below.
        model = self._model
        if rows is None:
            t2 = np.square(require_scores(model)[:, : self.rank] / self._sdev).sum(axis=1)
            limits = self.training_t2_limit, self.training_spe_limit
            return _verdicts(t2, training_spe(model, self.rank), model.index, *limits)
        table = as_matched(rows, model.variables, len(model.rotation), "rows")
        try:
            t2, spe = _measure(self._projector, table.cells, 0)
        except CoreError as fault:
            raise explain(fault, table) from None
        if is_flat(rows):
            return self._one_verdict(t2, spe)
        return _verdicts(t2, spe, table.index, self.t2_limit, self.spe_limit)

    def contributions(self, rows: Any) -> Contributions:
        """Say which variables are to blame.

        Parameters
        ----------
        rows : table or one row
            Matched as in `Result.predict`.

        Returns
        -------
        Contributions
            `t2` and `spe`, each shaped like `rows`: never negative, and adding up to the row's
            value.
        """
        model = self._model
        table = as_matched(rows, model.variables, len(model.rotation), "rows")
        require_finite(table)
        z = np.subtract(table.to_numpy(), model.statistics[CENTER], order="C")
        z -= model.statistics[REMAINDER]
        z /= model.statistics[SCALE]
        axes = model.rotation[:, : self.rank].astype(float)
        scores = z @ axes
        fitted = scores @ axes.T
        z -= fitted
        np.matmul(scores / self._sdev, axes.T, out=fitted)
        parts = np.square(fitted, out=fitted), np.square(z, out=z)
        names = table.columns if model.variables is None else model.variables
        if is_flat(rows):
            names = None if table.index is None else names
            return Contributions(*(labelled_vector(part[0], names) for part in parts))
        return Contributions(*(labelled(part, table.index, names) for part in parts))

    def _one_verdict(self, t2s: NDArray[Any], spes: NDArray[Any]) -> Verdicts:
        t2, spe, t2_limit, spe_limit = t2s.item(), spes.item(), self.t2_limit, self.spe_limit
        return Verdicts(t2, spe, t2 > t2_limit or spe > spe_limit, t2_limit, spe_limit)

    def _blocks(self) -> list[Block]:
        limits = np.array(
            [[self.t2_limit, self.spe_limit], [self.training_t2_limit, self.training_spe_limit]]
        )
        return [
            Line(f"Control limits (rank {self.rank}, alpha {self.alpha:g}):"),
            Matrix(limits, ("new rows", "training rows"), ("t2", "spe"), digits=4),
        ]

    def __reduce__(self) -> tuple[Any, ...]:
        return Monitor, (self._model, self.rank, self.alpha)


def _verdicts(
    t2: NDArray[Any], spe: NDArray[Any], index: pd.Index | None, t2_limit: float, spe_limit: float
) -> Verdicts:
    outlier = (t2 > t2_limit) | (spe > spe_limit)
    return Verdicts(
        labelled_vector(t2, index, "t2"),
        labelled_vector(spe, index, "spe"),
        labelled_vector(outlier, index, "outlier"),
        t2_limit,
        spe_limit,
    )
