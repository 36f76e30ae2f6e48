"""The weighted mean of a table's rows at each level of some factors."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._inputs.sparse import as_csr
from eigenpca._inputs.table import Table
from eigenpca._model.factors import Factor
from eigenpca._model.weighting import BLOCK_CELLS

if TYPE_CHECKING:
    from numpy.typing import NDArray

# A dense product is quicker to set up, but its time grows with the number of levels.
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

    def shifts(self, table: Table, near: NDArray[Any]) -> NDArray[Any]:
        """Give each level's mean less that of all the rows, which `near` approximates."""
        (n, p), count = table.shape, len(self.shares)
        if isinstance(table.cells, tuple):
            product = self._sparse_indicator(slice(None)) @ as_csr(table.cells)
            sums = product.toarray() - np.outer(self.shares, near)
        else:
            indicator = self._dense_indicator if count <= _FEW_LEVELS else self._sparse_indicator
            sums, height = np.zeros((count, p)), max(count, BLOCK_CELLS // p, _FEWEST_ROWS)
            for top in range(0, n, height):
                rows = slice(top, top + height)
                sums += indicator(rows) @ (Table(table.cells).take_rows(rows).to_numpy() - near)
        return np.asarray(sums / self.shares[:, None] - sums[self.owners == 0].sum(axis=0))

    def _dense_indicator(self, rows: slice) -> Any:
        """Give the levels-by-rows matrix that holds a row's share at each of its levels."""
        members = self._members[rows].T
        indicator = np.zeros((len(self.shares), members.shape[1]))
        indicator[members, np.arange(members.shape[1])] = self.row_shares[rows]
        return indicator

    def _sparse_indicator(self, rows: slice) -> Any:
        members = self._members[rows]
        factors = members.shape[1]
        starts = np.arange(0, members.size + 1, factors)
        shares = self.row_shares[rows].repeat(factors)
        return as_csr((shares, members.ravel(), starts, len(self.shares))).T
