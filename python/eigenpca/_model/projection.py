"""From rows to scores and back."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._inputs.arguments import integer_in, one_of
from eigenpca._inputs.arrays import as_array
from eigenpca._inputs.frames import as_pandas, holds_scalars
from eigenpca._inputs.labels import component_names, labelled, labelled_vector
from eigenpca._inputs.matching import as_matched
from eigenpca._inputs.table import Table, as_table
from eigenpca._model.faults import explain
from eigenpca._model.options import as_threads
from eigenpca._model.state import PREFIXES
from eigenpca._model.tables import on_axes, require_scores
from eigenpca._native import CoreError, core

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from eigenpca._model.state import Model

_PREDICT_CURE = 'To score incomplete rows from their observed cells, pass missing="impute".'


def require_center(model: Model) -> None:
    """Refuse a model that does not know where its data lay."""
    if model.n_obs is None:
        raise ValueError(
            "A fit from covmat does not know the data's centre, so it cannot place rows. "
            "Fit the table itself, or multiply centred rows by `rotation`."
        )


def make_projector(model: Model, rank: int | None = None, *, residuals: bool = False) -> object:
    """Pack the first `rank` (or all) axes for the core's `predict`, `project` and `t2_and_spe`."""
    require_center(model)
    rotation, sdev = model.rotation[:, :rank], model.sdev[:rank]
    return core.projector(model.statistics, rotation, sdev, model.divisor, residuals)


def predict_rows(
    model: Model, projector: object, newdata: Any, out: Any, missing: str, threads: int | None
) -> Any:
    """Score anything but a plain array, or explain why a plain array could not be scored."""
    one_of(missing, "missing", ("raise", "impute"))
    table = as_matched(newdata, model.variables, len(model.rotation))
    if missing == "impute":
        from eigenpca._model.incomplete import fill_rows

        table = fill_rows(model, table)
    flat = is_flat(newdata)
    shape = model.sdev.shape if flat else (table.shape[0], len(model.sdev))
    target = None if out is None else _checked_out(out, shape, model, table)
    try:
        scores = core.predict(projector, table.cells, target, as_threads(threads), True)
    except CoreError as fault:
        raise explain(fault, table, _PREDICT_CURE) from None
    if out is not None:
        return out
    prefix = PREFIXES[model.front]
    if not flat:
        return on_axes(scores, table.index, prefix)
    if table.index is None:
        return scores[0]
    return labelled_vector(scores[0], component_names(prefix, shape[0]), table.index[0])


def reconstruct_rows(model: Model, scores: Any, rank: int | None) -> Any:
    """Map scores on the leading axes back to the original units."""
    require_center(model)
    if scores is None:
        table = Table(require_scores(model), model.index)
    else:
        table = _as_scores(scores, model)
    count = table.shape[1] if rank is None else integer_in(rank, "rank", 1, table.shape[1])
    if count < table.shape[1]:
        table = table.take_columns(np.arange(count))
    try:
        rows = core.reconstruct(table.cells, model.rotation[:, :count], model.statistics, 0)
    except CoreError as fault:
        raise explain(fault, table) from None
    flat = scores is not None and is_flat(scores)
    if table.index is None or model.variables is None:
        return rows[0] if flat else rows
    if flat:
        return labelled_vector(rows[0], model.variables, table.index[0])
    return labelled(rows, table.index, model.variables)


def _as_scores(scores: Any, model: Model) -> Table:
    table = as_table(scores, "scores", vector="row")
    given, kept = table.shape[1], len(model.sdev)
    if given > kept:
        raise ValueError(f"scores has {given} columns; expected 1 to {kept}.")
    # Columns that bear this result's component names are matched by them.
    for prefix in (PREFIXES[model.front], "Dim.") if table.columns is not None else ():
        names = component_names(prefix, kept)
        if table.columns is not None and table.columns.isin(names).any():
            return as_matched(scores, names[:given], given, "scores")
    return table


def is_flat(rows: Any) -> bool:
    """Tell whether input that has been read as a table was given as a vector."""
    if isinstance(rows, list | tuple):
        return len(rows) > 0 and not isinstance(rows[0], dict) and np.ndim(rows[0]) == 0
    if isinstance(rows, np.ndarray | np.void):  # A record is itself a row.
        return rows.ndim + bool(rows.dtype.names) == 1
    if hasattr(rows, "shape"):
        return len(rows.shape) == 1
    if isinstance(rows, Mapping):
        return holds_scalars(rows)
    named = as_pandas(rows)
    return (as_array(rows, "rows") if named is None else named).ndim == 1


def _checked_out(out: Any, shape: tuple[int, ...], model: Model, table: Table) -> NDArray[Any]:
    dtype = model.rotation.dtype
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out must be a NumPy array; got {type(out).__name__}.")
    if out.shape != shape or out.dtype != dtype:
        raise ValueError(
            f"out must have shape {shape} and dtype {dtype}; got {out.shape} and {out.dtype}."
        )
    if not (out.flags.c_contiguous and out.flags.writeable and out.flags.aligned):
        raise ValueError("out must be writable, aligned and C-contiguous.")
    cells = table.cells if isinstance(table.cells, list | tuple) else [table.cells]
    if any(np.may_share_memory(out, part) for part in cells):
        raise ValueError("out must not share memory with newdata.")
    return np.asarray(out).reshape(table.shape[0], shape[-1])
