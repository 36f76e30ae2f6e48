"""Flipping axes, whose signs are arbitrary."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._inputs.matching import match_rows
from eigenpca._inputs.table import as_table
from eigenpca._model.faults import require_finite
from eigenpca._model.state import Labelled, frozen

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from eigenpca._model.state import Model

_SIGNED_TABLES = ("coord", "cor", "v_test")


def agreeing_signs(model: Model, loadings: Any) -> NDArray[Any]:
    """Give -1 for each axis that points away from the same column of `loadings`, else 1."""
    matched = match_rows(loadings, model.variables, len(model.rotation), "reference", "variable")
    table = as_table(matched, "reference", vector="column")
    require_finite(table, "The reference must be complete.")
    shared = min(table.shape[1], len(model.sdev))
    agreement = np.einsum("ij,ij->j", model.rotation[:, :shared], table.to_numpy()[:, :shared])
    signs = np.ones_like(model.sdev)
    signs[:shared][agreement < 0] = -1
    return signs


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
