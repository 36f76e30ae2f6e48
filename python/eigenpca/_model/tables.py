"""The tables of variables and individuals, computed on first use by the core's kernels."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._inputs.labels import component_names, labelled, labelled_vector
from eigenpca._model.cached import Frozen, cached
from eigenpca._model.state import SPREAD
from eigenpca._native import core

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray

    from eigenpca._model.state import Labelled, Model
    from eigenpca._printing.blocks import Block

# The kinds of `core.diagnostic`.
VAR_COORD, VAR_COR, VAR_COS2, VAR_CONTRIB, IND_COS2, IND_CONTRIB = range(6)

_DESCRIPTIONS = {
    "coord": "coordinates on each axis",
    "cor": "correlations with each axis",
    "cos2": "share of the whole squared length that lies on each axis",
    "contrib": "percentage of each axis's variance",
    "dist": "distances from the centre",
    "v_test": "standard errors between each category's mean and the centre",
    "eta2": "share of each axis's variance that each factor explains",
}
_TITLES = {
    "ind_sup": "Supplementary individuals",
    "quanti_sup": "Supplementary variables",
    "quali_sup": "Supplementary categories",
}


def on_axes(values: NDArray[Any], index: pd.Index | None, prefix: str = "Dim.") -> Any:
    """Label a table that has one column for each component, if its rows have labels."""
    if index is None:
        return values
    return labelled(values, index, component_names(prefix, values.shape[1]))


def listing(title: str, names: Any) -> list[Block]:
    """Describe the tables that an object holds."""
    from eigenpca._printing.reports import listing_report

    return listing_report(title, [(f".{name}", _DESCRIPTIONS[name]) for name in names])


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


class Variables(Frozen):
    """How the variables lie on the axes: one row for each variable, one column for each axis."""

    _model: Model

    def __init__(self, model: Model) -> None:
        self.__dict__["_model"] = model

    @cached
    def coord(self) -> Any:
        """Loadings times standard deviations."""
        weights = self._model.column_weights
        return self._table(VAR_COORD, None if weights is None else np.sqrt(weights))

    @cached
    def cor(self) -> Any:
        """Correlations with the components."""
        return self._table(VAR_COR, self._model.statistics[SPREAD])

    @cached
    def cos2(self) -> Any:
        """Share of each variable's variance that lies on each axis."""
        return self._table(VAR_COS2, self._model.statistics[SPREAD])

    @cached
    def contrib(self) -> Any:
        """Percentage of each axis that is due to each variable."""
        return self._table(VAR_CONTRIB, None)

    def _table(self, kind: int, lengths: NDArray[Any] | None) -> Any:
        model = self._model
        values = core.diagnostic(kind, model.rotation, lengths, model.sdev, 1.0, None, 0)
        return values if model.variables is None else on_axes(values, model.variables)

    def _blocks(self) -> list[Block]:
        p, k = self._model.rotation.shape
        title = f"{counted(p, 'variable')} on {counted(k, 'component')}"
        return listing(title, ("coord", "cor", "cos2", "contrib"))


class Individuals(Frozen):
    """How the rows lie on the axes: one row for each individual, one column for each axis."""

    _model: Any  # a Model that has scores

    def __init__(self, model: Model) -> None:
        require_scores(model)
        self.__dict__["_model"] = model

    @cached
    def coord(self) -> Any:
        """The scores."""
        return on_axes(self._model.scores, self._model.index)

    @cached
    def cos2(self) -> Any:
        """Share of each row's squared distance from the centre that lies on each axis."""
        return self._table(IND_COS2, self._model.dist)

    @cached
    def contrib(self) -> Any:
        """Percentage of each axis's variance that is due to each row."""
        return self._table(IND_CONTRIB, self._model.row_weights)

    @cached
    def dist(self) -> Any:
        """Each row's distance from the centre, over all components, kept or not."""
        return labelled_vector(self._model.dist, self._model.index, "dist")

    def _table(self, kind: int, lengths: NDArray[Any] | None) -> Any:
        model = self._model
        values = core.diagnostic(kind, model.scores, lengths, model.sdev, model.divisor, None, 0)
        return values if model.index is None else on_axes(values, model.index)

    def _blocks(self) -> list[Block]:
        n, k = self._model.scores.shape
        title = f"{counted(n, 'individual')} on {counted(k, 'component')}"
        return listing(title, ("coord", "cos2", "contrib", "dist"))


class Supplementary(Frozen):
    """Tables for elements that took no part in the fit."""

    def __init__(self, kind: str, tables: dict[str, Labelled]) -> None:
        names = tuple(name for name in _DESCRIPTIONS if name in tables)
        self.__dict__.update(_kind=kind, _names=names)
        for name in names:
            values, index = tables[name]
            vector = values.ndim == 1
            self.__dict__[name] = (
                labelled_vector(values, index, name) if vector else on_axes(values, index)
            )

    def __getattr__(self, name: str) -> Any:
        if name in ("cos2", "dist") and self._kind == "quali_sup":
            raise ValueError(
                f"The categories' {name} needs their distances over all components, and this "
                "result keeps only some. Supplement a fit that keeps them all, or pass the "
                "factors to pca() as quali_sup."
            )
        raise AttributeError(f"These supplementary tables have no attribute {name!r}.")

    def _blocks(self) -> list[Block]:
        return listing(_TITLES[self._kind], self._names)


def require_scores(model: Model) -> NDArray[Any]:
    """Give the scores, or say why there are none."""
    if model.scores is None:
        raise ValueError(
            "This result has no scores. Fit a table in memory with retx=True (scores=True in "
            "princomp), or place rows on its axes with predict() or supplement(ind=)."
        )
    return model.scores
