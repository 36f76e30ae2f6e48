"""Whether the parts of a loaded model fit together. The core relies on it."""

from collections.abc import Sized
from typing import Any

import numpy as np

from eigenpca._model.categories import OWNERS
from eigenpca._model.state import PREFIXES, Gaps, Labelled, Model

_DOUBLE, _REAL, _INTEGER = ("float64",), ("float32", "float64"), ("int32", "int64")
_CATEGORY_TABLES = {"coord", "v_test", "eta2", OWNERS}
_SUPPLEMENTARY_TABLES = {
    "ind_sup": [{"coord", "cos2", "dist"}],
    "quanti_sup": [{"coord", "cor", "cos2"}],
    "quali_sup": [_CATEGORY_TABLES, _CATEGORY_TABLES | {"cos2", "dist"}],
}


def check_model(model: Model) -> None:
    """Raise a ValueError that names the first part of the wrong type, shape or range."""
    _check_settings(model)
    _check_axes(model)
    _check_rows(model)
    if model.gaps is not None:
        _check_gaps(model.gaps, model)
    for kind, tables in (model.supplementary or {}).items():
        _check_supplementary(kind, tables, len(model.sdev))


def _check_settings(model: Model) -> None:
    n = model.n_obs
    _require(model.front in PREFIXES, "front")
    _require(model.method > 0, "method")
    _require(type(model.centered) is bool and type(model.scaled) is bool, "centered or scaled")
    _require(model.front == "princomp" if n is None else _is_count(n), "n_obs")
    _require(type(model.total_sdev) is float and model.total_sdev >= 0, "total_sdev")
    _require(type(model.divisor) is float and 0 < model.divisor < np.inf, "divisor")


def _check_axes(model: Model) -> None:
    p, k = _shape(model.rotation, "rotation", _REAL, None, None)
    _shape(model.sdev, "sdev", (model.rotation.dtype.name,), k)
    (count,) = _shape(model.all_sdev, "all_sdev", _DOUBLE, None)
    _shape(model.statistics, "statistics", _DOUBLE, 5, p)
    _require(1 <= k <= count <= p, "the number of components")
    _require(np.isfinite(model.rotation).all(), "rotation")
    _require(not np.isnan(model.statistics).any(), "statistics")
    _require((model.all_sdev >= 0).all(), "all_sdev")
    # Null axes come last.
    _require((model.sdev >= 0).all() and model.sdev[: np.count_nonzero(model.sdev)].all(), "sdev")
    _check_labels(model.variables, "variables", p)
    _check_weights(model.column_weights, "column_weights", p)


def _check_rows(model: Model) -> None:
    n, dtype = model.n_obs or 0, (model.rotation.dtype.name,)
    if model.scores is not None or model.dist is not None:
        _require(n > 0, "n_obs")
        _shape(model.scores, "scores", dtype, n, len(model.sdev))
        _shape(model.dist, "dist", dtype, n)
    _check_labels(model.index, "index", n)
    _check_weights(model.row_weights, "row_weights", n)


def _check_gaps(gaps: Gaps, model: Model) -> None:
    (dropped,) = _shape(gaps.dropped, "gaps", _INTEGER, None)
    (filled,) = _shape(gaps.filled_rows, "gaps", _INTEGER, None)
    _shape(gaps.filled_columns, "gaps", _INTEGER, filled)
    _require(model.n_obs is not None and (gaps.rank in (None, 0) or _is_count(gaps.rank)), "gaps")
    _require(all((positions >= 0).all() for positions in gaps[:3]), "gaps")
    if model.front != "pca":  # Its positions count supplementary rows and columns too.
        rows, columns = (model.n_obs or 0) + dropped, len(model.rotation)
        for positions, end in zip(gaps[:3], (rows, rows, columns), strict=True):
            _require((positions < end).all(), "gaps")


def _check_supplementary(kind: str, tables: dict[str, Labelled], k: int) -> None:
    _require(set(tables) in _SUPPLEMENTARY_TABLES.get(kind, []), "the list of supplementary tables")
    count, _ = _shape(tables["coord"].values, f"{kind}.coord", _REAL, None, k)
    for name, (values, index) in tables.items():
        # eta2 has a row for each factor, not for each category.
        shape = {"dist": (count,), OWNERS: (count,), "eta2": (None, k)}.get(name, (count, k))
        _shape(values, f"{kind}.{name}", _REAL, *shape)
        _check_labels(index, f"the index of {kind}.{name}", len(values))
    if kind == "quali_sup":
        owners, factors = tables[OWNERS].values, np.arange(len(tables["eta2"].values))
        _require(
            all(table.index is not None for table in tables.values()), "the index of quali_sup"
        )
        in_order = (owners[:-1] <= owners[1:]).all()
        _require(in_order and np.array_equal(np.unique(owners), factors), "the list of factors")


def _check_labels(labels: Sized | None, name: str, count: int) -> None:
    _require(labels is None or len(labels) == count, name)


def _check_weights(weights: Any, name: str, count: int) -> None:
    if weights is not None:
        _shape(weights, name, _DOUBLE, count)
        _require(np.isfinite(weights).all() and (weights >= 0).all() and weights.any(), name)


def _shape(array: Any, name: str, dtypes: tuple[str, ...], *sides: int | None) -> tuple[int, ...]:
    """Check an array's type and its sides, of which None allows any length, and give its shape."""
    _require(isinstance(array, np.ndarray) and array.dtype.name in dtypes, name)
    shape: tuple[int, ...] = array.shape
    _require(len(shape) == len(sides), name)
    _require(all(side in (None, length) for side, length in zip(sides, shape, strict=True)), name)
    return shape


def _is_count(value: object) -> bool:
    return type(value) is int and 0 < value < 1 << 63


def _require(condition: object, name: str) -> None:
    if not condition:
        raise ValueError(f"{name} does not fit the rest of the model")
