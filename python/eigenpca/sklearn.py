"""A drop-in replacement for `sklearn.decomposition.PCA`."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from eigenpca._estimator.base import Stream, Transformer, feature_names, read, unless_after_fit
from eigenpca._estimator.fitting import as_request, fitted_attributes
from eigenpca._estimator.transforming import CURE, Projection, as_gaussian, rows_from
from eigenpca._inputs.arguments import flag, one_of
from eigenpca._model.faults import require_finite
from eigenpca._model.fit import fit_table

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from eigenpca._inputs.table import Table

__all__ = ["PCA"]

_SOLVERS = ("auto", "full", "covariance_eigh", "arpack", "randomized")


class PCA(Transformer):
    """Exact principal component analysis, with scikit-learn's parameters, attributes and signs.

    Parameters
    ----------
    n_components : int, float, "mle" or None
        A count, a fraction of the variance to reach, Minka's estimate, or all of them.
    whiten : bool
        Give the scores unit variance. Those on an axis with no variance are 0.
    scale : bool
        Divide each column by its standard deviation (divisor n - 1), sparse columns too.
    copy, svd_solver, tol, iterated_power, n_oversamples, power_iteration_normalizer, random_state
        Accepted, with no effect: the input is never changed, and the answer is always exact.

    Attributes
    ----------
    components_, explained_variance_, explained_variance_ratio_, singular_values_, mean_ : ndarray
    n_components_, n_samples_, n_features_in_, feature_names_in_, noise_variance_
        As in scikit-learn.
    scale_ : ndarray or None
        What each column was divided by.
    result_ : Result
        The same fit as `prcomp` gives it, with these signs and without scores.
    """

    def __init__(
        self,
        n_components: int | float | str | None = None,
        *,
        copy: bool = True,
        whiten: bool = False,
        svd_solver: str = "auto",
        tol: float = 0.0,
        iterated_power: int | str = "auto",
        n_oversamples: int = 10,
        power_iteration_normalizer: str = "auto",
        random_state: Any = None,
        scale: bool = False,
    ) -> None:
        self.n_components = n_components
        self.copy = copy
        self.whiten = whiten
        self.svd_solver = svd_solver
        self.tol = tol
        self.iterated_power = iterated_power
        self.n_oversamples = n_oversamples
        self.power_iteration_normalizer = power_iteration_normalizer
        self.random_state = random_state
        self.scale = scale

    def fit(self, X: Any, y: object = None) -> Self:
        """Fit an array, DataFrame or sparse matrix. `y` is ignored."""
        self._fit(X)
        return self

    def fit_transform(self, X: Any, y: object = None) -> Any:
        """Fit `X`, and give exactly what `transform(X)` would."""
        return Projection().scores(self, self._fit(X))

    @unless_after_fit
    def partial_fit(self, X: Any, y: object = None) -> Self:
        """Add rows, even one, for the exact model of all those added. It cannot follow `fit`."""
        from eigenpca._streaming.accumulator import Accumulator

        self._check_options()
        if self._stream is None:
            table, accumulator = read(X), Accumulator()
            columns = feature_names(table)
        else:
            table, accumulator = self._read_new(X, self.n_features_in_), self._stream.accumulator
            columns = self._columns
        as_request(self.n_components, table.shape[1])
        stream = Stream(accumulator.update(table), self.n_components, self.scale)
        self._reset(columns, (accumulator.n_obs, table.shape[1]), stream)
        return self

    def transform(self, X: Any) -> Any:
        """Give the scores of dense or sparse rows."""
        projection = self._projection or Projection()
        plain = type(X) is np.ndarray and X.ndim == 2 and self._columns is None
        if plain and (scores := projection.scores(self, X)) is not None:
            return scores
        return projection.scores(self, self._read_new(X, len(self.mean_)))

    def inverse_transform(self, X: Any) -> NDArray[Any]:
        """Map scores back to the original columns and units."""
        count = len(self.components_)
        if not count and np.shape(X)[1:] == (0,):
            return np.tile(self.mean_, (len(X), 1))
        scores = read(X)
        if scores.shape[1] != count:
            raise ValueError(
                f"X has {scores.shape[1]} columns; expected {count}, one for each component."
            )
        return rows_from(self, scores)

    def score_samples(self, X: Any) -> NDArray[Any]:
        """Give each row's log-likelihood under probabilistic PCA."""
        table = self._read_new(X, len(self.mean_))
        require_finite(table, CURE)
        return as_gaussian(self).log_density(table).astype(self.components_.dtype, copy=False)

    def score(self, X: Any, y: object = None) -> float:
        """Give the rows' mean log-likelihood under probabilistic PCA."""
        return float(self.score_samples(X).mean(dtype=np.float64))

    def get_covariance(self) -> NDArray[Any]:
        """Give the model's covariance, in the original units."""
        return as_gaussian(self).covariance().astype(self.components_.dtype, copy=False)

    def get_precision(self) -> NDArray[Any]:
        """Give the inverse of the model's covariance."""
        return as_gaussian(self).precision().astype(self.components_.dtype, copy=False)

    def _fit(self, X: Any) -> Table:
        self._check_options()
        table = read(X)
        if table.shape[0] < 2:
            raise ValueError(f"X has {table.shape[0]} sample(s); at least 2 are needed.")
        fit = partial(fit_table, table, scale=self.scale, scores=False, cure=CURE)
        attributes = fitted_attributes(fit, self.n_components, table.shape)
        self._reset(feature_names(table), table.shape, None)
        self.__dict__.update(attributes)
        return table

    def _check_options(self) -> None:
        flag(self.whiten, "whiten")
        flag(self.scale, "scale")
        one_of(self.svd_solver, "svd_solver", _SOLVERS)
