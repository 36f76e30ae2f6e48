"""Flipping axes, whose signs are arbitrary."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._inputs.matching import match_rows
from eigenpca._inputs.table import as_table
from eigenpca._model.faults import require_finite
from eigenpca._model.state import PREFIXES, Labelled, frozen

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray

    from eigenpca._model.state import Model

_SIGNED_TABLES = ("coord", "cor", "v_test")
_AXIS_NAME = rf"(?:{'|'.join(map(re.escape, PREFIXES.values()))})([1-9][0-9]*)"


def agreeing_signs(model: Model, loadings: Any) -> NDArray[Any]:
    """Give -1 for each axis that points away from its column of `loadings`, else 1."""
    matched = match_rows(loadings, model.variables, len(model.rotation), "reference", "variable")
    table = as_table(matched, "reference", vector="column")
    require_finite(table, "The reference must be complete.")
    axes = _named_axes(table.columns) or range(table.shape[1])
    shared = [column for column, axis in enumerate(axes) if axis < len(model.sdev)]
    own = np.array([axes[column] for column in shared], np.intp)
    agreement = np.einsum("ij,ij->j", model.rotation[:, own], table.to_numpy()[:, shared])
    signs = np.ones_like(model.sdev)
    signs[own[agreement < 0]] = -1
    return signs


def _named_axes(columns: pd.Index | None) -> list[int] | None:
    """Give the axes that the columns stand for, if all have names such as PC2 or Dim.2."""
    names = [] if columns is None else columns.tolist()
    found = [match for name in names if (match := re.fullmatch(_AXIS_NAME, str(name)))]
    return [int(match[1]) - 1 for match in found] if len(found) == len(names) else None


def with_signs(model: Model, signs: NDArray[Any]) -> Model:
    """Multiply each axis by its sign, wherever it shows."""

    def flip(values: NDArray[Any]) -> NDArray[Any]:
        flipped = values * signs.astype(values.dtype)
        flipped += 0  # turns -0 into 0
        return frozen(flipped)

    supplementary = model.supplementary and {
        kind: {
            name: Labelled(flip(table.values), table.index) if name in _SIGNED_TABLES else table
            for name, table in tables.items()
        }
        for kind, tables in model.supplementary.items()
    }
    return model._replace(
        rotation=flip(model.rotation),
        scores=None if model.scores is None else flip(model.scores),
        supplementary=supplementary,
    )
