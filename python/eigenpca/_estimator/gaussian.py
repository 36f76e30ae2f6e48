"""The normal distribution of probabilistic PCA (Tipping and Bishop, 1999).

In standardised units its variance is an eigenvalue along each of the k axes, and the noise in
every other direction. That gives the inverse and the determinant with no p x p factorisation,
and a row's density in O(pk).
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigenpca._inputs.table import Table
from eigenpca._model.weighting import BLOCK_CELLS

_FEWEST_ROWS = 64  # in a block, or each product would be spent on reading the axes


@dataclass(frozen=True)
class Gaussian:
    """`axes` is k x p with orthonormal rows; `scale` turns standardised units into the user's."""

    mean: NDArray[Any]
    remainder: NDArray[Any]  # of the mean, beyond its last digit
    scale: NDArray[Any]
    axes: NDArray[Any]
    variances: NDArray[Any]
    noise: float

    def covariance(self) -> NDArray[Any]:
        """Give the p x p covariance."""
        return self._matrix(self.variances, self.noise, self.scale)

    def precision(self) -> NDArray[Any]:
        """Give the inverse of the covariance."""
        if self._is_singular():
            raise np.linalg.LinAlgError(
                "The model's covariance is singular, because its components leave no variance in "
                "some direction. Set n_components below the rank of the data."
            )
        elsewhere = 1 / self.noise if self._spare() else 0.0
        return self._matrix(1 / self.variances, elsewhere, 1 / self.scale)

    def log_density(self, table: Table) -> NDArray[Any]:
        """Give each row's log density. A singular model has none, and gives minus infinity."""
        if self._is_singular():
            return np.full(table.shape[0], -np.inf)
        n_rows, n_columns = table.shape
        constant = n_columns * np.log(2 * np.pi) + 2 * np.log(self.scale).sum()
        constant += np.log(self.variances).sum()
        if self._spare():
            constant += self._spare() * np.log(self.noise)
        distances, step = np.empty(n_rows), max(_FEWEST_ROWS, BLOCK_CELLS // n_columns)
        for start in range(0, n_rows, step):
            rows = slice(start, start + step)
            distances[rows] = self._squared_distances(table.take_rows(rows).to_numpy())
        density: NDArray[Any] = -(distances + constant) / 2
        return density

    def _spare(self) -> int:
        return int(self.axes.shape[1] - self.axes.shape[0])

    def _is_singular(self) -> bool:
        return not self.variances.all() or (self._spare() > 0 and self.noise == 0)

    def _matrix(self, along: NDArray[Any], elsewhere: float, units: NDArray[Any]) -> NDArray[Any]:
        matrix: NDArray[Any] = (self.axes.T * (along - elsewhere)) @ self.axes
        matrix.flat[:: len(matrix) + 1] += elsewhere
        matrix *= units
        matrix *= units[:, None]
        return matrix

    def _squared_distances(self, rows: NDArray[Any]) -> Any:
        standardised = rows - self.mean
        standardised -= self.remainder
        standardised /= self.scale
        scores = standardised @ self.axes.T
        distances = scores**2 @ (1 / self.variances)
        if self._spare():
            # The residual itself: a difference of squared lengths would cancel.
            standardised -= np.matmul(scores, self.axes, out=np.empty_like(standardised))
            distances += np.einsum("ij,ij->i", standardised, standardised) / self.noise
        return distances
