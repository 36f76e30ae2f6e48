"""All that a fit needs to know of the rows seen so far, as an immutable value.

The core's summary takes O(p^3) to extend, however few the rows. So small chunks wait, as copies,
until there are enough of them to be worth that.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from eigenpca._inputs.labels import detached
from eigenpca._inputs.matching import as_matched
from eigenpca._inputs.sparse import as_csr, csr_cells
from eigenpca._inputs.table import Table, as_table
from eigenpca._model.faults import PLAIN_CURE, explain, require_finite
from eigenpca._native import CoreError, core

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray

    from eigenpca._native._core import _Summary

_FACTOR = 0  # the form of a summary whose matrix is a factor, not the scatter's lower triangle
_SQUARES = 16  # about the most p x p matrices alive at once, for a very wide table
# A lighter row counts as having no weight: decaying weights would otherwise end in underflow.
_LIGHTEST, _HEAVIEST = 1e-200, 1e200


class Rows(NamedTuple):
    """Finite rows of our own: a C-ordered array, or CSR."""

    values: Any
    weights: NDArray[np.float64] | None


class Tally(NamedTuple):
    """A summary, and the rows that wait to join it. `width` is 0 until a row has come."""

    width: int = 0
    columns: pd.Index | None = None
    height: int = 0  # rows of positive weight
    weight: float = 0.0
    summary: _Summary | None = None
    waiting: tuple[Rows, ...] = ()
    waiting_height: int = 0

    @property
    def n_obs(self) -> int:
        """Count the rows, each as often as its weight says."""
        return max(self.height, math.ceil(self.weight - 1e-9))

    @property
    def header(self) -> Table:
        """Give a table with these columns and no rows."""
        return Table(np.empty((0, self.width)), None, self.columns)

    def read(self, chunk: Any) -> Table:
        """Read a chunk, with its columns in this tally's order."""
        if is_blank(chunk):
            return self.header
        if self.width:
            return as_matched(chunk, self.columns, self.width, "chunk")
        return as_table(chunk, "chunk", vector="row")

    def added(
        self,
        table: Table,
        weights: NDArray[np.float64] | None,
        threads: int,
        cure: str = PLAIN_CURE,
    ) -> Tally:
        """Add a table from `read`. The weights are checked, and become the tally's own."""
        n, p = table.shape
        if not n:
            return self
        if not self.width:
            require_room(p)
        if weights is not None and weights.min() < _LIGHTEST:
            require_finite(table, cure)
            counted = weights >= _LIGHTEST
            table, weights = table.take_rows(counted), weights[counted]
            n = len(weights)
        # Clipping keeps the sum finite, and still too heavy to pass.
        weight = n if weights is None else float(np.minimum(weights, 2 * _HEAVIEST).sum())
        tally = self._counted(p, table.columns, n, weight)
        if n < _worth_absorbing(p):
            require_finite(table, cure)
            return tally._queued(Rows(_copy(table), weights), threads) if n else tally
        try:
            return tally._replace(summary=core.absorb(self.summary, table.cells, weights, threads))
        except CoreError as fault:
            raise explain(fault, table, cure) from None

    def merged(self, other: Tally, threads: int) -> Tally:
        """Add another tally's rows."""
        if not self.width or not other.width:
            return self if self.width else other
        other = other._in_order_of(self)
        tally = self._counted(other.width, other.columns, other.height, other.weight)
        if self.summary and other.summary:
            tally = tally._replace(summary=core.merge(self.summary, other.summary, threads))
        elif other.summary:
            tally = tally._replace(summary=other.summary)
        return tally._queued(_stacked(other.waiting), threads) if other.waiting else tally

    def settled(self, threads: int) -> Tally:
        """Move the waiting rows into the summary."""
        if not self.waiting:
            return self
        values, weights = _stacked(self.waiting)
        cells = values if isinstance(values, np.ndarray) else csr_cells(values)
        summary = core.absorb(self.summary, cells, weights, threads)
        return self._replace(summary=summary, waiting=(), waiting_height=0)

    def _counted(self, width: int, columns: pd.Index | None, count: int, weight: float) -> Tally:
        total = self.weight + weight
        if total > _HEAVIEST:
            raise ValueError(f"The weights must add up to less than {_HEAVIEST:g}.")
        columns = detached(columns) if self.columns is None else self.columns
        return Tally(width, columns, self.height + count, total, *self[4:])

    def _queued(self, rows: Rows, threads: int) -> Tally:
        # Stacked with float64, float32 would lose the mark of its coarser rounding.
        alike = not self.waiting or _kind(self.waiting[0]) == _kind(rows)
        tally = self if alike else self.settled(threads)
        count = tally.waiting_height + rows.values.shape[0]
        tally = tally._replace(waiting=(*tally.waiting, rows), waiting_height=count)
        return tally if count < _worth_absorbing(self.width) else tally.settled(threads)

    def _in_order_of(self, first: Tally) -> Tally:
        places = np.arange(self.width)[None]
        if self.columns is not None:
            import pandas as pd

            places = pd.DataFrame(places, columns=self.columns)  # type: ignore[assignment]
        order = as_matched(places, first.columns, first.width, "other").to_numpy()[0].astype(int)
        if self.width != first.width:
            raise ValueError(f"other has {self.width} columns; expected {first.width}.")
        if (np.diff(order) == 1).all():
            return self
        summary = self.summary
        if summary:
            weight, count, single, form, statistics, matrix = summary
            if form != _FACTOR:
                matrix = np.tril((matrix + np.tril(matrix, -1).T)[np.ix_(order, order)])
            else:
                matrix = matrix.take(order, axis=1)
            summary = (weight, count, single, form, statistics.take(order, axis=1), matrix)
        waiting = tuple(Rows(values[:, order], weights) for values, weights in self.waiting)
        return self._replace(columns=first.columns, summary=summary, waiting=waiting)


def is_blank(chunk: Any) -> bool:
    """Tell a chunk that has not even columns."""
    return getattr(chunk, "shape", None) == (0, 0) or (type(chunk) is list and not chunk)


def require_room(width: int) -> None:
    """Refuse a table whose p x p summary cannot fit in memory."""
    core.require_memory(
        8.0 * _SQUARES * width * width,
        f"a fit in chunks keeps {width:,} x {width:,} matrices. For so many columns, pass the "
        "whole table to prcomp with rank=, as a sparse matrix or a memmap",
    )


def _worth_absorbing(width: int) -> int:
    """Give a number of rows: four times the width, or less where that would pass 256 MB."""
    return max(256, width, min(4 * width, 2**25 // width))


def _kind(rows: Rows) -> tuple[type, int]:
    return type(rows.values), rows.values.dtype.itemsize


def _copy(table: Table) -> Any:
    if type(table.cells) is tuple:
        return as_csr(table.cells).astype(table.dtype, copy=True)
    return np.array(table.to_numpy(), table.dtype, order="C")


def _stacked(parts: tuple[Rows, ...]) -> Rows:
    if len(parts) == 1:
        return parts[0]
    weights = None
    if any(part.weights is not None for part in parts):
        weights = np.concatenate(
            [np.ones(rows.shape[0]) if given is None else given for rows, given in parts]
        )
    if isinstance(parts[0].values, np.ndarray):
        return Rows(np.concatenate([part.values for part in parts]), weights)
    from scipy.sparse import vstack

    return Rows(vstack([part.values for part in parts], format="csr"), weights)
