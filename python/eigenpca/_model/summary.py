"""The importance of each component, and the text of a result and of its summary."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._inputs.labels import component_names, labelled
from eigenpca._model.cached import Frozen, cached
from eigenpca._model.state import PREFIXES, frozen
from eigenpca._printing import reports
from eigenpca._printing.blocks import Line

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray

    from eigenpca._model.state import Model
    from eigenpca._printing.blocks import Block

EIGENVALUE_COLUMNS = ("eigenvalue", "variance.percent", "cumulative.variance.percent")


def variance_shares(model: Model, count: int | None = None) -> NDArray[Any]:
    """Give the share of the total variance on each of the first `count` (or the kept) axes."""
    sdev = model.all_sdev[: len(model.sdev) if count is None else count]
    shares: NDArray[Any] = np.square(sdev / (model.total_sdev or 1))
    return shares


def squared(sdev: NDArray[Any]) -> NDArray[Any]:
    """Turn standard deviations into variances, which alone can overflow."""
    with np.errstate(over="ignore", under="ignore"):
        variances: NDArray[Any] = np.square(sdev)
    return variances


def eigenvalue_table(model: Model) -> pd.DataFrame:
    """Give the eigenvalues of the kept components, and their percentages."""
    count = len(model.sdev)
    values = np.empty((count, 3))
    values[:, 0] = squared(model.all_sdev[:count])
    values[:, 1] = 100 * variance_shares(model)
    values[:, 2] = values[:, 1].cumsum()
    table: pd.DataFrame = labelled(
        frozen(values), component_names("Dim.", count), _as_index(EIGENVALUE_COLUMNS)
    )
    return table


@cache
def _as_index(labels: tuple[str, ...]) -> pd.Index:
    import pandas as pd

    return pd.Index(labels)


class _Names:
    """Component names made as they are asked for, so that printing needs no pandas."""

    def __init__(self, model: Model) -> None:
        self.prefix = PREFIXES[model.front]

    def __getitem__(self, position: int) -> str:
        return f"{self.prefix}{position + 1}"


def result_blocks(model: Model) -> list[Block]:
    """Describe a result as R prints that of the function that made it."""
    if model.front == "prcomp":
        return reports.prcomp_report(model.all_sdev, model.rotation, model.variables, _Names(model))
    if model.front == "princomp":
        return reports.princomp_report(model.sdev, _Names(model), len(model.rotation), model.n_obs)
    from eigenpca._model.pca_text import contents_blocks

    return contents_blocks(model)


class Summary(Frozen):
    """The summary of a result, which prints as R's does."""

    _model: Model

    def __init__(self, model: Model) -> None:
        self.__dict__["_model"] = model

    @cached
    def importance(self) -> pd.DataFrame:
        """Standard deviation, proportion and cumulative proportion of each kept component.

        For `prcomp` the proportions are rounded to five decimals, as in R.
        """
        values = self._importance()
        names = component_names(PREFIXES[self._model.front], values.shape[1])
        table: pd.DataFrame = labelled(values, _as_index(reports.IMPORTANCE_ROWS), names)
        return table

    def _importance(self) -> NDArray[Any]:
        model = self._model
        shares = variance_shares(model)
        values = np.array([model.all_sdev[: len(shares)], shares, shares.cumsum()])
        if model.front == "prcomp":
            values[1:] = values[1:].round(5)
        return frozen(values)

    def _blocks(self) -> list[Block]:
        model = self._model
        if model.front == "prcomp":
            blocks = reports.prcomp_summary_report(
                self._importance(), _Names(model), model.n_components
            )
        elif model.front == "princomp":
            blocks = reports.princomp_summary_report(self._importance(), _Names(model))
        else:
            from eigenpca._model.pca_text import summary_blocks

            blocks = summary_blocks(model)
        return [*blocks, *_gap_notes(model)]


def _gap_notes(model: Model) -> list[Block]:
    gaps = model.gaps
    if gaps is None:
        return []
    if len(gaps.dropped):
        total = len(gaps.dropped) + (model.n_obs or 0)
        note = f"dropped {len(gaps.dropped):,} of {total:,} rows"
    else:
        cells, rows = len(gaps.filled_rows), len(np.unique(gaps.filled_rows))
        note = f"imputed {cells:,} in {rows:,} of {model.n_obs:,} rows, with rank {gaps.rank}"
    return [Line(), Line(f"Missing values: {note}.")]
