"""R's `eigen` and `svd`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from eigenpca._inputs.table import as_table
from eigenpca._model.cached import Frozen
from eigenpca._model.faults import explain, too_few_rows
from eigenpca._native import CoreError, core
from eigenpca._printing.reports import eigen_report, svd_report

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from eigenpca._inputs.table import Table
    from eigenpca._printing.blocks import Block


class Eigen(Frozen):
    """Eigenvalues, largest first, in `values`, and eigenvectors as the columns of `vectors`."""

    values: NDArray[Any]
    vectors: NDArray[Any]

    def __init__(self, values: NDArray[Any], vectors: NDArray[Any]) -> None:
        self.__dict__.update(values=values, vectors=vectors)

    def _blocks(self) -> list[Block]:
        return eigen_report(self.values, self.vectors)


class Svd(Frozen):
    """A thin singular value decomposition: the table is `(u * d) @ v.T`."""

    d: NDArray[Any]
    u: NDArray[Any]
    v: NDArray[Any]

    def __init__(self, d: NDArray[Any], u: NDArray[Any], v: NDArray[Any]) -> None:
        self.__dict__.update(d=d, u=u, v=v)

    def _blocks(self) -> list[Block]:
        return svd_report(self.d, self.u, self.v)


def eigen(s: Any) -> Eigen:
    """Decompose a symmetric matrix.

    Parameters
    ----------
    s : square table

    Returns
    -------
    Eigen
        Plain arrays. The largest entry of each vector is positive.
    """
    return Eigen(*decompose_symmetric(square_table(s, "s"), False, 0))


def svd(x: Any) -> Svd:
    """Find the thin singular value decomposition of a table.

    Parameters
    ----------
    x : table

    Returns
    -------
    Svd
        Plain arrays. The largest entry of each column of `v` is positive.
    """
    table = as_table(x, vector="column")
    if not table.shape[0]:
        raise too_few_rows(0, 1)
    try:
        return Svd(*core.svd(table.cells, 0))
    except CoreError as fault:
        raise explain(fault, table) from None


def square_table(matrix: Any, argument: str) -> Table:
    """Read a matrix that must be square."""
    table = as_table(matrix, argument)
    if table.shape[0] != table.shape[1]:
        raise ValueError(f"{argument} must be square and symmetric; got shape {table.shape}.")
    return table


def decompose_symmetric(
    table: Table, first_sign: bool, threads: int
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Give the eigenvalues and eigenvectors, signed by the first entry or else by the largest."""
    try:
        return core.eigen(table.cells, first_sign, threads)
    except CoreError as fault:
        raise explain(fault, table) from None
