"""scikit-learn's conventions for input, fitted state and tags. It enters only here."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from eigenpca._estimator.fitting import fitted_attributes
from eigenpca._estimator.transforming import Projection
from eigenpca._inputs.extras import require
from eigenpca._inputs.labels import detached
from eigenpca._inputs.sparse import is_sparse
from eigenpca._inputs.table import Table, as_frame, as_table

if TYPE_CHECKING:
    from eigenpca._model.state import Model

_base, _exceptions, _meta, _validation = (
    require(f"sklearn.{name}", "sklearn")
    for name in ("base", "exceptions", "utils.metaestimators", "utils.validation")
)

Method = TypeVar("Method")


class Stream(NamedTuple):
    """The rows that `partial_fit` has seen, and the parameters as they were at its last call."""

    accumulator: Any
    n_components: object
    scale: bool

    def fit(self, **cut: Any) -> Model:
        """Solve for the rows so far."""
        model: Model = self.accumulator.prcomp(scale=self.scale, **cut)._model
        return model


def read(X: Any) -> Table:
    """Read a table. A bad array gets scikit-learn's wording, which tools built on it look for."""
    try:
        return as_table(X, "X")
    except ValueError:
        if as_frame(X) is None and not is_sparse(X):
            _validation.check_array(X, dtype=np.float64, ensure_all_finite=False, input_name="X")
        raise


def feature_names(table: Table) -> Any:
    """Give the columns if scikit-learn takes them for names: all text, and not text in part."""
    columns = table.columns
    if columns is None or columns.inferred_type == "integer":
        return None
    if columns.inferred_type == "string":
        return columns
    import pandas as pd

    witness = _base.BaseEstimator()
    _validation.validate_data(witness, pd.DataFrame(columns=columns), skip_check_array=True)
    return columns if hasattr(witness, "feature_names_in_") else None


def unless_after_fit(method: Method) -> Method:
    """Withdraw a method after `fit`. scikit-learn's checks would call one that merely raised."""

    def check(estimator: Transformer) -> bool:
        if estimator._stream is None and hasattr(estimator, "n_features_in_"):
            raise ValueError(
                "partial_fit cannot follow fit, which keeps no summary of its rows. Give every "
                "chunk, the first one too, to partial_fit of a new estimator."
            )
        return True

    guarded: Method = _meta.available_if(check)(method)
    return guarded


class _Fitted:
    """Stands in for a fitted attribute until it is set.

    So a stream is solved when its model is first wanted, and not after every chunk.
    """

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, estimator: Transformer | None, owner: type) -> Any:
        if estimator is None:
            return self
        estimator._solve()
        return estimator.__dict__[self.name]


class Transformer(
    _base.ClassNamePrefixFeaturesOutMixin,  # type: ignore[misc, name-defined]
    _base.TransformerMixin,  # type: ignore[misc, name-defined]
    _base.BaseEstimator,  # type: ignore[misc, name-defined]
):
    """The state of a PCA estimator."""

    components_ = _Fitted()
    explained_variance_ = _Fitted()
    explained_variance_ratio_ = _Fitted()
    mean_ = _Fitted()
    n_components_ = _Fitted()
    noise_variance_ = _Fitted()
    result_ = _Fitted()
    scale_ = _Fitted()
    singular_values_ = _Fitted()

    _stream: Stream | None = None
    _projection: Projection | None = None
    _columns: Any = None  # The feature names as an Index, which compares quickly.

    def _reset(self, columns: Any, shape: tuple[int, int], stream: Stream | None) -> None:
        """Forget the model, and note what the next one is fitted on."""
        for name in (*_FITTED, "feature_names_in_"):
            self.__dict__.pop(name, None)
        self.n_samples_, self.n_features_in_ = shape
        self._stream, self._projection, self._columns = stream, Projection(), detached(columns)
        if columns is not None:
            self.feature_names_in_ = np.array(columns, object)

    def _read_new(self, X: Any, width: int) -> Table:
        """Read rows for a fitted model, with scikit-learn's checks of their columns."""
        table, columns = read(X), self._columns
        if not (feature_names(table) is None if columns is None else columns.equals(table.columns)):
            named = X if table.columns is None else as_frame(X)
            _validation.validate_data(self, named, reset=False, skip_check_array=True)
        if table.shape[1] != width:
            raise ValueError(
                f"X has {table.shape[1]} features, but {type(self).__name__} is expecting "
                f"{width} features as input."
            )
        return table

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def _solve(self) -> None:
        if self._stream is None:
            raise _exceptions.NotFittedError(
                f"This {type(self).__name__} instance is not fitted yet. Call 'fit' first."
            )
        shape = (self.n_samples_, self.n_features_in_)
        try:
            attributes = fitted_attributes(self._stream.fit, self._stream.n_components, shape)
        except ValueError as error:
            raise _exceptions.NotFittedError(f"The rows so far give no model. {error}") from error
        self.__dict__.update(attributes | self.__dict__)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        tags.input_tags.sparse = True
        return tags


_FITTED = [name for name, value in vars(Transformer).items() if isinstance(value, _Fitted)]
