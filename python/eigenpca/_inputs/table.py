"""The one form that every input takes: cells that the core reads in place, and their labels."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from eigenpca._inputs.arrays import array_cells, as_array
from eigenpca._inputs.columns import DOUBLE, RESULT_DTYPES, SINGLE
from eigenpca._inputs.frames import as_frame, as_pandas, frame_cells, series_cells
from eigenpca._inputs.labels import label_name, lone_label
from eigenpca._inputs.sparse import as_csr, csr_cells, is_sparse, sparse_cells

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import ArrayLike, NDArray

__all__ = ["Table", "as_frame", "as_table", "frame_table"]

Vector = Literal["row", "column"] | None


class Table:
    """Real numbers in rows and columns. Missing cells are NaN, which the core finds.

    `cells` is a 2-D array, a list of 1-D columns, or canonical CSR as the tuple
    `(data, indices, indptr, n_columns)`. It may be the caller's memory: never write to it.
    `index` and `columns` are both None for unlabelled input. `dtype` is that of the results.
    """

    __slots__ = ("cells", "columns", "dtype", "index", "shape")

    shape: tuple[int, int]
    dtype: np.dtype[Any]

    def __init__(
        self, cells: Any, index: pd.Index | None = None, columns: pd.Index | None = None
    ) -> None:
        self.cells = cells
        self.index = index
        self.columns = columns
        if type(cells) is list:
            self.shape = (len(cells[0]), len(cells))
            single = all(RESULT_DTYPES[column.dtype] is SINGLE for column in cells)
            self.dtype = SINGLE if single else DOUBLE
        elif type(cells) is tuple:
            self.shape = (len(cells[2]) - 1, cells[3])
            self.dtype = RESULT_DTYPES[cells[0].dtype]
        else:
            self.shape = cells.shape
            self.dtype = RESULT_DTYPES[cells.dtype]

    def to_numpy(self) -> NDArray[Any]:
        """Give a dense 2-D array: the cells themselves if they are one, else a copy in `dtype`."""
        cells = self.cells
        if type(cells) is list:
            return np.array(cells, self.dtype).T
        dense: NDArray[Any] = cells
        if type(cells) is tuple:
            dense = as_csr(cells).astype(self.dtype).toarray()
        return dense

    def take_rows(self, positions: ArrayLike | slice) -> Table:
        """Select rows. A slice of dense cells is a view."""
        rows = positions if isinstance(positions, slice) else _as_positions(positions)
        if type(self.cells) is list:
            cells: Any = [column[rows] for column in self.cells]
        elif type(self.cells) is tuple:
            cells = csr_cells(as_csr(self.cells)[rows])
        else:
            cells = self.cells[rows]
        return Table(cells, None if self.index is None else self.index[rows], self.columns)

    def take_columns(self, positions: ArrayLike) -> Table:
        """Select columns, as views unless their cells are scattered."""
        chosen = _as_positions(positions)
        if not len(chosen):
            cells: Any = np.empty((self.shape[0], 0), self.dtype)
        elif type(self.cells) is tuple:
            cells = csr_cells(as_csr(self.cells)[:, chosen])
        elif type(self.cells) is list:
            cells = [self.cells[position] for position in chosen.tolist()]
        elif chosen[0] >= 0 and chosen[-1] < self.shape[1] and (np.diff(chosen) == 1).all():
            cells = self.cells[:, chosen[0] : chosen[-1] + 1]
        elif self.cells.strides[0] == self.cells.itemsize:
            cells = [self.cells[:, position] for position in chosen.tolist()]
        else:
            cells = self.cells.take(chosen, axis=1)
        return Table(cells, self.index, None if self.columns is None else self.columns[chosen])

    def row_name(self, position: int) -> str:
        """Name a row in a message."""
        return label_name(self.index, position)

    def column_name(self, position: int) -> str:
        """Name a column in a message."""
        return label_name(self.columns, position)


def as_table(x: Any, argument: str = "x", *, vector: Vector = None) -> Table:
    """Read any supported table. 1-D input is refused unless `vector` says how to lay it."""
    if type(x) is np.ndarray and x.ndim == 2 and x.dtype in RESULT_DTYPES and x.size:
        return Table(x)
    if type(x) is Table:
        return x
    named = as_pandas(x)
    if named is not None:
        if named.ndim == 2:
            return frame_table(named, argument)
        _check_shape(named.shape, argument, vector)
        return _series_table(named, argument, vector)
    if is_sparse(x):
        _check_shape(x.shape, argument, vector)
        cells = sparse_cells(x, argument)
        upright = x.ndim == 1 and vector == "column"
        return Table(csr_cells(as_csr(cells).T.tocsr()) if upright else cells)
    if isinstance(x, list | tuple) and x and len(getattr(x[0], "shape", ())) == 2:
        raise ValueError(
            f"{argument} must be one table; got a {type(x).__name__} of tables. Join them, or "
            "pass iter(tables) to prcomp to read them as chunks, or fit each with prcomp_batch."
        )
    array = as_array(x, argument)
    _check_shape(array.shape, argument, vector)
    if array.ndim == 1:
        array = array[None] if vector == "row" else array[:, None]
    return Table(array_cells(array, argument))


def frame_table(frame: pd.DataFrame, argument: str, positions: ArrayLike | None = None) -> Table:
    """Read a DataFrame, or only its columns at `positions`, whatever the others hold."""
    index, columns, chosen = frame.index, frame.columns, None
    if positions is not None:
        chosen = _as_positions(positions).tolist()
        columns = columns.take(chosen)
    _check_shape((len(index), len(columns)), argument, None)
    # Views, so that renaming the caller's axes later does not reach a result.
    return Table(frame_cells(frame, argument, chosen), index.view(), columns.view())


def _series_table(series: Any, argument: str, vector: Vector) -> Table:
    if vector == "row" and series.dtype.kind == "O":  # Each entry is a column, of its own type.
        return frame_table(series.to_frame().T, argument)
    values = series_cells(series, argument)
    name = lone_label(0 if series.name is None else series.name)
    if vector == "row":
        return Table(values[None], name, series.index.view())
    return Table(values[:, None], series.index.view(), name)


def _check_shape(shape: tuple[int, ...], argument: str, vector: Vector) -> None:
    if len(shape) != 2 and (len(shape) != 1 or vector is None):
        cure = " Make it one column or one row." if len(shape) == 1 else ""
        raise ValueError(
            f"{argument} must be a table of rows and columns (2-D); got {len(shape)}-D input "
            f"of shape {shape}.{cure}"
        )
    if shape[-1] == 0 and (len(shape) == 2 or vector == "row"):
        raise ValueError(f"{argument} has 0 columns; at least 1 is needed.")


def _as_positions(positions: ArrayLike) -> NDArray[np.intp]:
    array = np.asarray(positions)
    return np.flatnonzero(array) if array.dtype == np.bool_ else array.astype(np.intp, copy=False)
