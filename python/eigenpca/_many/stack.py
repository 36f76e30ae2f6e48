"""The one result that batched, grouped and rolling fits return."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._inputs.arguments import shown
from eigenpca._inputs.frames import as_frame
from eigenpca._inputs.labels import labelled
from eigenpca._inputs.matching import as_matched, match_rows
from eigenpca._many.faults import skipped_error
from eigenpca._many.tables import StackedIndividuals, StackedVariables, by_row
from eigenpca._model.cached import Frozen, cached
from eigenpca._model.faults import explain
from eigenpca._model.options import as_threads
from eigenpca._model.result import Result
from eigenpca._model.state import CENTER, SCALE, freeze_all, frozen
from eigenpca._model.summary import squared
from eigenpca._model.tables import counted, on_axes
from eigenpca._native import CoreError, core
from eigenpca._printing.blocks import Line, Matrix

if TYPE_CHECKING:
    from collections.abc import Hashable, Iterator

    import pandas as pd
    from numpy.typing import NDArray

    from eigenpca._many.state import Models
    from eigenpca._printing.blocks import Block

_SHOWN = 6  # fits and components in the printed corner


class Stack(Frozen):
    """Many fits of the same variables. It is read-only, and holds none of the input.

    `stack[i]` is fit i as an ordinary result, and `stack.by_label(label)` finds one in `index`.
    Iteration gives None for a skipped fit. If the input had labels, 2-D tables other than `sdev`
    are DataFrames; 3-D ones are always arrays.
    """

    _models: Models

    def __init__(self, models: Models) -> None:
        freeze_all(models)
        self.__dict__["_models"] = models

    @cached
    def index(self) -> Any:
        """Each fit's label: a table's position, a group's key, or a window's last row."""
        return self._models.layout.index.view()

    @cached
    def variables(self) -> pd.Index | None:
        """The names of the columns, or None."""
        variables = self._models.layout.variables
        return None if variables is None else variables.view()

    @cached
    def ok(self) -> NDArray[np.bool_]:
        """Whether each fit was made. A skipped one holds NaN."""
        return frozen(self._models.faults[:, 0] == 0)

    @property
    def sdev(self) -> NDArray[Any]:
        """The standard deviations, of shape (fits, rank)."""
        return self._models.sdev

    @property
    def rotation(self) -> NDArray[Any]:
        """The axes, of shape (fits, variables, rank)."""
        return self._models.rotation

    @cached
    def x(self) -> Any:
        """The scores of each table, of each grouped row or of each window's last row; or None."""
        scores = self._models.scores
        return None if scores is None else by_row(scores, self._models.layout, "PC")

    @cached
    def center(self) -> Any:
        """What was subtracted from each column, of shape (fits, variables), or None."""
        return self._statistic(CENTER) if self._models.centered else None

    @cached
    def scale(self) -> Any:
        """What each column was divided by, of shape (fits, variables), or None."""
        return self._statistic(SCALE) if self._models.scaled else None

    @property
    def n_obs(self) -> NDArray[Any]:
        """The number of rows in each fit."""
        return self._models.layout.sizes

    @cached
    def total_variance(self) -> NDArray[Any]:
        """Each fit's variance over all components, kept or not."""
        return frozen(squared(self._models.total_sdev))

    @cached
    def var(self) -> StackedVariables:
        """The variables' `coord`, `cor`, `cos2` and `contrib`, shaped like `rotation`."""
        return StackedVariables(self._models)

    @cached
    def ind(self) -> StackedIndividuals:
        """The rows' `coord`, `cos2`, `contrib` and `dist`, laid out like `x`."""
        return StackedIndividuals(self._models)

    def __len__(self) -> int:
        return len(self._models.sdev)

    def __getitem__(self, position: int) -> Result:
        if isinstance(position, bool) or not isinstance(position, int | np.integer):
            raise TypeError(
                f"A fit's position must be an integer; got {shown(position)}. "
                "To find a fit by its label, use by_label(label)."
            )
        count = len(self)
        if not -count <= position < count:
            raise IndexError(
                f"A fit's position must be from {-count} to {count - 1}; got {position}."
            )
        if not self.ok[position]:
            raise skipped_error(self._models, position)
        return Result(self._models.model(position))

    def __iter__(self) -> Iterator[Result | None]:
        return (self[position] if ok else None for position, ok in enumerate(self.ok))

    def by_label(self, label: Hashable) -> Result:
        """Give the fit that has this label in `index`.

        Parameters
        ----------
        label : label
            A tuple if the groups have several keys.

        Returns
        -------
        Result
        """
        try:
            found = self._labels.get_loc(label)
        except KeyError:
            raise KeyError(
                f"No fit is labelled {shown(label)}; `index` holds the labels."
            ) from None
        positions = [found] if isinstance(found, int | np.integer) else np.arange(len(self))[found]
        if len(positions) != 1:
            raise KeyError(f"{len(positions)} fits match {shown(label)}; take one by its position.")
        return self[positions[0]]

    def predict(self, newdata: Any, *, threads: int | None = None) -> Any:
        """Score one new row on each fit.

        Parameters
        ----------
        newdata : table
            One row for each fit. If both sides have labels, rows are matched to `index` and
            columns to `variables`; else by position.
        threads : int, optional
            The most threads to use.

        Returns
        -------
        ndarray or DataFrame
            New, writable scores of shape (fits, rank), NaN for a skipped fit.
        """
        fits, layout = self._models, self._models.layout
        labels = None if isinstance(layout.index, np.ndarray) else layout.index
        if labels is not None and as_frame(newdata) is not None:
            newdata = match_rows(newdata, labels, len(self), "newdata")
        table = as_matched(newdata, layout.variables, fits.rotation.shape[1])
        if table.shape[0] != len(self):
            raise ValueError(
                f"newdata has {counted(table.shape[0], 'row')}; expected {len(self):,}, "
                f"one for each {layout.kind}."
            )
        arrays = (fits.statistics, fits.rotation, fits.sdev, fits.divisors)
        try:
            scores = core.predict_stack(*arrays, table.cells, as_threads(threads))
        except CoreError as fault:
            raise explain(fault, table) from None
        return on_axes(scores, table.index, "PC")

    @cached
    def _labels(self) -> pd.Index:
        import pandas as pd

        index = self._models.layout.index
        labels: pd.Index = pd.Index(index) if isinstance(index, np.ndarray) else index
        return labels

    def _statistic(self, row: int) -> Any:
        fits, variables = self._models, self._models.layout.variables
        values = frozen(fits.statistics[:, row].astype(fits.sdev.dtype, order="C"))
        return values if variables is None else labelled(values, self._labels, variables)

    def _blocks(self) -> list[Block]:
        count, p, rank = self.rotation.shape
        skipped = count - np.count_nonzero(self.ok)
        title = (
            f"PCA of {counted(count, self._models.layout.kind)}: {counted(p, 'variable')}, "
            f"{counted(rank, 'component')}{f', {skipped:,} skipped' if skipped else ''}"
        )
        corner = self.sdev[:_SHOWN, :_SHOWN]
        names = [f"PC{axis + 1}" for axis in range(corner.shape[1])]
        heading = (
            f"Standard deviations{'' if corner.size == self.sdev.size else ' (the first few)'}:"
        )
        return [Line(title), Line(), Line(heading), Matrix(corner, self.index, names)]

    def __getstate__(self) -> Models:
        return self._models

    __setstate__ = __init__
