"""The tables of variables and individuals for a whole stack, computed on first use."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._inputs.labels import labelled_vector
from eigenpca._model import tables
from eigenpca._model.cached import Frozen, cached
from eigenpca._model.state import SPREAD, frozen
from eigenpca._native import core

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from eigenpca._many.state import Layout, Models
    from eigenpca._printing.blocks import Block


def by_row(values: NDArray[Any], layout: Layout, name: str) -> Any:
    """Lay out the core's flat scores, or a table or vector like them, as the input was.

    `name` is the prefix of a table's columns, or the name of a vector.
    """
    if layout.kind == "table":
        return values.reshape(len(layout.sizes), -1, *values.shape[1:])
    if layout.places is not None:
        values = frozen(values.take(layout.places, axis=0))
    labels = layout.index if layout.kind == "window" and layout.rows is not None else layout.rows
    label = labelled_vector if values.ndim == 1 else tables.on_axes
    return label(values, labels, name)


class StackedVariables(Frozen):
    """How the variables lie on each fit's axes, as arrays of shape (fits, variables, rank)."""

    _models: Models

    def __init__(self, models: Models) -> None:
        self.__dict__["_models"] = models

    @cached
    def coord(self) -> NDArray[Any]:
        """Loadings times standard deviations."""
        return self._table(tables.VAR_COORD)

    @cached
    def cor(self) -> NDArray[Any]:
        """Correlations with the components."""
        return self._table(tables.VAR_COR, self._models.statistics[:, SPREAD].copy())

    @cached
    def cos2(self) -> NDArray[Any]:
        """Share of each variable's variance that lies on each axis."""
        return self._table(tables.VAR_COS2, self._models.statistics[:, SPREAD].copy())

    @cached
    def contrib(self) -> NDArray[Any]:
        """Percentage of each axis that is due to each variable."""
        return self._table(tables.VAR_CONTRIB)

    def _table(self, kind: int, lengths: NDArray[Any] | None = None) -> NDArray[Any]:
        fits = self._models
        return core.diagnostic(kind, fits.rotation, lengths, fits.sdev, fits.divisors, None, 0)

    def _blocks(self) -> list[Block]:
        title = f"Variables of each {self._models.layout.kind}"
        return tables.listing(title, ("coord", "cor", "cos2", "contrib"))


class StackedIndividuals(Frozen):
    """How each scored row lies on its own fit's axes, laid out as the stack's `x` is."""

    _models: Any  # Models that have scores

    def __init__(self, models: Models) -> None:
        if models.scores is None:
            raise ValueError("These fits have no scores. Fit them with retx=True.")
        self.__dict__["_models"] = models

    @cached
    def coord(self) -> Any:
        """The scores."""
        return by_row(self._models.scores, self._models.layout, "Dim.")

    @cached
    def cos2(self) -> Any:
        """Share of each row's squared distance from its fit's centre that lies on each axis."""
        return self._table(tables.IND_COS2, self._models.dist)

    @cached
    def contrib(self) -> Any:
        """Percentage of each axis's variance that is due to each row."""
        return self._table(tables.IND_CONTRIB, None)

    @cached
    def dist(self) -> Any:
        """Each row's distance from its fit's centre, over all components, kept or not."""
        return by_row(self._models.dist, self._models.layout, "dist")

    def _table(self, kind: int, lengths: NDArray[Any] | None) -> Any:
        fits, layout = self._models, self._models.layout
        bounds = np.append(layout.starts, len(fits.scores)) if layout.kind == "group" else None
        values = core.diagnostic(kind, fits.scores, lengths, fits.sdev, fits.divisors, bounds, 0)
        return by_row(values, layout, "Dim.")

    def _blocks(self) -> list[Block]:
        title = f"Individuals of each {self._models.layout.kind}"
        return tables.listing(title, ("coord", "cos2", "contrib", "dist"))
