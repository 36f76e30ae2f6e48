"""Where `prcomp` sends a table that comes in chunks, once its options have been checked."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from eigenpca._inputs.arguments import flag, one_of
from eigenpca._model.lazy import is_dask
from eigenpca._model.state import METHODS
from eigenpca._streaming.chunks import fit_chunks
from eigenpca._streaming.partitions import fit_partitions
from eigenpca._streaming.request import Request

if TYPE_CHECKING:
    from eigenpca._model.result import Result

__all__ = ["Request", "fit_in_chunks"]


def fit_in_chunks(
    x: Any,
    data: Any,
    request: Request,
    retx: bool,
    method: str,
    missing: str,
    threads: int | None,
    progress: bool,
) -> Result:
    """Fit an iterator or a Dask collection, given as `x`, or as `data` with a formula."""
    if one_of(method, "method", METHODS) not in ("auto", "eigen"):
        raise ValueError(
            f'method="{method}" needs the whole table at once. A fit in chunks has one route, '
            'which is as accurate: leave method as "auto".'
        )
    if one_of(missing, "missing", ("raise", "drop", "impute")) == "impute":
        raise ValueError(
            'missing="impute" needs the whole table at once. For a fit in chunks, pass '
            'missing="drop"; predict(rows, missing="impute") can then score the incomplete rows.'
        )
    request.check_cut()
    source, formula = (x, None) if data is None else (data, x)
    options = (source, formula, request, missing == "drop", threads, flag(progress, "progress"))
    return fit_partitions(*options, retx) if is_dask(type(source)) else fit_chunks(*options)
