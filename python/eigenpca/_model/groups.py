"""The weighted mean of a table's rows at each level of some factors."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._inputs.sparse import as_csr
from eigenpca._inputs.table import Table
from eigenpca._model.factors import Factor
from eigenpca._model.weighting import BLOCK_CELLS
from eigenpca._native import core

if TYPE_CHECKING:
    from numpy.typing import NDArray

# The core's product takes time in proportion to the number of levels; SciPy's does not.
_FEW_LEVELS = 16
# A block of a wide frame costs a slice of every column.
_FEWEST_ROWS = 128


class Groups:
    """The levels that have some weight, numbered on through all the factors.

    `shares` holds each level's share of the weight, `owners` its factor, and `starts` each
    factor's first level.
    """

    def __init__(self, factors: list[Factor], row_shares: NDArray[Any]) -> None:
        self.row_shares, self.factors = row_shares, []
        shares = []
        for name, levels, codes in factors:
            sums = np.bincount(codes, row_shares, len(levels))
            used = np.flatnonzero(sums)
            renumbered = np.zeros(len(levels), np.intp)  # Rows of no weight may join any level.
            renumbered[used] = np.arange(len(used))
            self.factors.append(Factor(name, [levels[i] for i in used], renumbered[codes]))
            shares.append(sums[used])
        self.shares = np.concatenate(shares)
        self.owners = np.repeat(np.arange(len(factors)), list(map(len, shares)))
        self.starts = np.searchsorted(self.owners, np.arange(len(factors)))
        self._members = np.column_stack([factor.codes for factor in self.factors]) + self.starts

    def shifts(self, table: Table, near: NDArray[Any], threads: int) -> NDArray[Any]:
        """Give each level's mean less that of all the rows, which `near` approximates."""
        shares = self.shares[:, None]
        if len(shares) <= _FEW_LEVELS:
            indicator = self._indicator(slice(None), np.ones(table.shape[0]))
            # A column's covariance with being at a level is the level's share times its shift.
            products = core.covariance(table.cells, indicator, False, self.row_shares, 0.0, threads)
            return np.asarray(products.T / shares)
        sums = self._sums(table, near)
        return np.asarray(sums / shares - sums[self.owners == 0].sum(axis=0))

    def _sums(self, table: Table, center: NDArray[Any]) -> NDArray[Any]:
        n, p = table.shape
        if isinstance(table.cells, tuple):
            product = as_csr(self._indicator(slice(None), self.row_shares)).T @ as_csr(table.cells)
            return np.asarray(product.toarray() - np.outer(self.shares, center))
        sums = np.zeros((len(self.shares), p))
        height = max(len(sums), BLOCK_CELLS // p, _FEWEST_ROWS)
        for top in range(0, n, height):
            rows = slice(top, top + height)
            block = np.subtract(Table(table.cells).take_rows(rows).to_numpy(), center, order="C")
            sums += as_csr(self._indicator(rows, self.row_shares)).T @ block
        return sums

    def _indicator(self, rows: slice, values: NDArray[Any]) -> Any:
        """Give sparse cells, rows by levels, with a row's value at each of its levels."""
        members = self._members[rows]
        factors = members.shape[1]
        starts = np.arange(0, members.size + 1, factors)
        return values[rows].repeat(factors), members.ravel(), starts, len(self.shares)
