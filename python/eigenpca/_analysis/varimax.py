"""Varimax (Kaiser, 1958) and promax (Hendrickson and White, 1964) rotations of loadings."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._inputs.arguments import flag, number_in
from eigenpca._inputs.table import Table, as_table
from eigenpca._model.faults import require_finite
from eigenpca._model.loadings import Loadings
from eigenpca._model.result import Result
from eigenpca._model.state import frozen
from eigenpca._printing.blocks import Block, Line, Matrix, Printed

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Floats = NDArray[np.float64]


@dataclass(frozen=True, repr=False, eq=False)
class RotatedLoadings(Printed):
    """What `varimax` and `promax` return: `loadings` is the input times `rotmat`."""

    loadings: Loadings
    rotmat: NDArray[Any]

    def _blocks(self) -> list[Block]:
        rotmat: list[Block] = [Line(), Line("$rotmat"), Matrix(self.rotmat), Line()]
        return [Line("$loadings"), *self.loadings._blocks(), *rotmat]


def varimax(x: Any, *, normalize: bool = True, eps: float = 1e-5) -> RotatedLoadings:
    """Rotate loadings, keeping the axes at right angles, so that each is large or near zero.

    Parameters
    ----------
    x : table
        Variables in rows and components in columns, such as ``res.var.coord``.
    normalize : bool
        Give every variable the same weight, by scaling its row to length 1 while rotating.
    eps : float
        Stop once a step improves the criterion by less than this share.

    Returns
    -------
    RotatedLoadings
        ``loadings`` and the orthogonal ``rotmat``, as in R.
    """
    normalize, eps = flag(normalize, "normalize"), number_in(eps, "eps", 0, math.inf)
    table, values = _read(x)
    return _rotated(table, values, varimax_matrix(values, normalize=normalize, eps=eps))


def promax(x: Any, *, m: float = 4) -> RotatedLoadings:
    """Sharpen a varimax rotation by letting the axes correlate.

    Parameters
    ----------
    x : table
        Variables in rows and components in columns, such as ``res.var.coord``.
    m : float
        The power to which the varimax loadings are raised to form the target, usually 2 to 4.

    Returns
    -------
    RotatedLoadings
        The pattern ``loadings`` and the oblique ``rotmat``, as in R.
    """
    m = number_in(m, "m", 1, math.inf)
    table, values = _read(x)
    return _rotated(table, values, promax_matrix(values, power=m))


def varimax_matrix(loadings: Floats, *, normalize: bool = True, eps: float = 1e-5) -> Floats:
    """Climb from the identity, each time to the rotation nearest the criterion's gradient."""
    start = _unit_peak(loadings, axis=1 if normalize else None)
    if normalize:
        start /= np.maximum(np.linalg.norm(start, axis=1, keepdims=True), 1)
    rotmat, height = np.eye(loadings.shape[1]), 0.0
    while len(rotmat) > 1:
        rotated = start @ rotmat
        squares = rotated * rotated
        left, values, right = np.linalg.svd(start.T @ (rotated * (squares - squares.mean(axis=0))))
        rotmat, previous, height = left @ right, height, values.sum()
        if height <= previous * (1 + eps):
            break
    return rotmat


def promax_matrix(loadings: Floats, *, power: float = 4) -> Floats:
    """Regress a power of the varimax loadings on them, then give each axis unit variance."""
    orthogonal = varimax_matrix(loadings)
    start = _unit_peak(loadings @ orthogonal, axis=None)
    # Scaling a column of the target changes nothing, and keeps its powers in range.
    peaked = _unit_peak(start, axis=0)
    oblique = np.linalg.lstsq(start, peaked * np.abs(peaked) ** (power - 1), rcond=None)[0]
    oblique = _unit_peak(oblique, axis=0)
    if np.linalg.matrix_rank(oblique) < len(oblique):
        raise ValueError(
            f"promax needs {len(oblique)} independent axes, and these loadings do not give them. "
            "Rotate fewer components."
        )
    rotmat: Floats = orthogonal @ oblique * np.linalg.norm(np.linalg.inv(oblique), axis=1)
    return rotmat


def _unit_peak(values: NDArray[Any], axis: int | None) -> Floats:
    peak = np.abs(values).max(axis=axis, keepdims=True)
    scaled: Floats = values / np.where(peak > 0, peak, 1)
    return scaled


def _read(x: Any) -> tuple[Table, Floats]:
    if isinstance(x, Result):
        raise TypeError(
            "x must be a table of loadings, such as the leading columns of res.var.coord; got a "
            'fitted result. To rotate a fit, use rotate(res, "varimax" or "promax", rank=).'
        )
    table = as_table(x.table if isinstance(x, Loadings) else x, vector="column")
    if not table.shape[0]:
        raise ValueError("x has 0 rows; at least 1 is needed.")
    require_finite(table)
    return table, table.to_numpy().astype(float)


def _rotated(table: Table, values: Floats, rotmat: Floats) -> RotatedLoadings:
    rotated, rotmat = (values @ rotmat).astype(table.dtype), rotmat.astype(table.dtype)
    return RotatedLoadings(Loadings(frozen(rotated), table.index, table.columns), frozen(rotmat))
