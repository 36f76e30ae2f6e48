"""Rows, variables and factors that took no part in a fit, placed on its axes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._inputs.frames import as_pandas
from eigenpca._inputs.labels import detached
from eigenpca._inputs.matching import as_matched, has_labels, match_rows
from eigenpca._inputs.table import Table, as_table
from eigenpca._model.categories import category_tables
from eigenpca._model.factors import as_factors
from eigenpca._model.faults import PLAIN_CURE, explain, require_finite
from eigenpca._model.projection import make_projector
from eigenpca._model.state import Labelled, frozen
from eigenpca._model.tables import IND_COS2, require_scores
from eigenpca._model.weighting import BLOCK_CELLS, ratio, row_shares, total_weight
from eigenpca._native import CoreError, core

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from eigenpca._model.factors import Factor
    from eigenpca._model.state import Model


def supplement(model: Model, ind: Any, quanti: Any, quali: Any) -> Model:
    """Read the arguments of `Result.supplement`, and place them."""
    rows = variables = factors = None
    if ind is not None:
        rows = as_matched(ind, model.variables, len(model.rotation), "ind")
    if quanti is not None:
        variables = as_table(_of_fitted_rows(quanti, model, "quanti"), "quanti", vector="column")
    if quali is not None:
        factors = as_factors(_of_fitted_rows(quali, model, "quali"), "quali")
    return place(model, rows, variables, factors)


def place(
    model: Model,
    rows: Table | None,
    variables: Table | None,
    factors: list[Factor] | None,
    *,
    fitted: Table | None = None,
    cure: str = PLAIN_CURE,
    threads: int = 0,
) -> Model:
    """Add each kind that is given, and keep the others.

    With the `fitted` table, categories get their whole distances even from a cut model.
    """
    kinds = {}
    if rows is not None:
        kinds["ind_sup"] = _row_tables(model, rows, cure, threads)
    if variables is not None:
        kinds["quanti_sup"] = _variable_tables(model, variables, cure)
    if factors is not None:
        kinds["quali_sup"] = category_tables(model, factors, fitted)
    stored = {
        kind: {
            name: Labelled(frozen(np.ascontiguousarray(values, model.sdev.dtype)), index)
            for name, (values, index) in tables.items()
        }
        for kind, tables in kinds.items()
    }
    return model._replace(supplementary={**(model.supplementary or {}), **stored} or None)


def _of_fitted_rows(values: Any, model: Model, argument: str) -> Any:
    """Give one entry for each fitted row, leaving out any for the rows that the fit dropped."""
    count = len(require_scores(model))
    dropped = () if model.gaps is None else model.gaps.dropped
    # The positions that `pca` records count its supplementary rows too.
    shifted = model.front == "pca" and "ind_sup" in (model.supplementary or {})
    if len(dropped) and not shifted:
        kept = np.delete(np.arange(count + len(dropped)), dropped)
        values = _without_dropped(values, kept, count + len(dropped), model.index)
    return match_rows(values, model.index, count, argument)


def _without_dropped(values: Any, kept: NDArray[Any], total: int, index: Any) -> Any:
    """Select by position from `total` entries, unless their labels tell of another order."""
    named = as_pandas(values)
    if named is None:
        whole = np.array(values, object) if isinstance(values, list | tuple | range) else values
        return whole[kept] if getattr(whole, "shape", ())[:1] == (total,) else values
    if len(named) != total:
        return values
    part = named.iloc[kept]
    if index is None or part.index.equals(index):
        return part
    return values if has_labels(values) else part.set_axis(index)


def _row_tables(model: Model, rows: Table, cure: str, threads: int) -> dict[str, Labelled]:
    try:
        coord, dist = core.project(make_projector(model), rows.cells, threads)
    except CoreError as fault:
        raise explain(fault, rows, cure) from None
    cos2 = core.diagnostic(IND_COS2, coord, dist, model.sdev, 1.0, None, threads)
    tables = {"coord": coord, "cos2": cos2, "dist": dist}
    index = detached(rows.index)
    return {name: Labelled(values, index) for name, values in tables.items()}


def _variable_tables(model: Model, variables: Table, cure: str) -> dict[str, Labelled]:
    """Centre and scale each variable as the active ones were, and project it on the scores."""
    scores, shares = require_scores(model), row_shares(model)
    # From a root mean square to a standard deviation with the model's divisor.
    inflation = np.sqrt(total_weight(model) / model.divisor)
    n, count = variables.shape
    products, sizes = np.empty((count, len(model.sdev))), np.empty((count, 1))
    width = max(8, BLOCK_CELLS // n)
    for first in range(0, count, width):
        part = slice(first, min(first + width, count))
        block = Table(variables.cells).take_columns(np.arange(part.start, part.stop))
        values = np.array(block.to_numpy().T, np.float64, order="C")
        if not np.isfinite(values).all():
            require_finite(variables, cure)
        sizes[part] = _normalise(values, shares, model.centered, block.dtype)
        products[part] = (values * shares) @ scores
    cor = ratio(products * inflation, model.sdev).clip(-1, 1)
    tables = {"coord": cor if model.scaled else cor * sizes * inflation, "cor": cor, "cos2": cor**2}
    index = detached(variables.columns)
    return {name: Labelled(values, index) for name, values in tables.items()}


def _normalise(
    values: NDArray[Any], shares: NDArray[Any], centered: bool, stored: np.dtype[Any]
) -> NDArray[Any]:
    """Bring each row to a root mean square of 1, and give what it was. A constant becomes 0."""
    # Powers of two keep the squares in range, and change no digit.
    exponents = np.frexp(np.abs(values).max(axis=1, keepdims=True))[1].clip(-1000, 1000)
    values *= np.ldexp(1.0, -exponents)
    mean = 0.0
    # The second round takes out what rounding left of a large offset.
    for _ in range(2 if centered else 0):
        shift = np.einsum("ij,j->i", values, shares)[:, None]
        values -= shift
        mean = mean + shift
    sizes = np.sqrt(np.einsum("ij,ij,j->i", values, values, shares))[:, None]
    sizes[sizes <= 4 * np.finfo(stored).eps * np.abs(mean)] = 0
    values *= ratio(1.0, sizes)
    return np.asarray(np.ldexp(sizes, exponents))
