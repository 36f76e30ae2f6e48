"""What each eigenvalue must exceed under each rule, as a share of the total variance."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from eigenpca._many import prcomp_batch
from eigenpca._native import core

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Floats = NDArray[np.float64]

_BATCH_CELLS = 1 << 21


def broken_stick(pieces: int) -> Floats:
    """Give the expected lengths, longest first, of a unit stick broken at random."""
    lengths: Floats = np.cumsum(1 / np.arange(pieces, 0, -1))[::-1] / pieces
    return lengths


def gavish_donoho(shares: Floats, p: int, freedom: float) -> float:
    """Give the optimal hard threshold for white noise of unknown level (Gavish and Donoho, 2014).

    The median eigenvalue, against that of the Marchenko-Pastur law, gives the noise level.
    """
    aspect = min(p, freedom) / max(p, freedom)
    known = 2 * (aspect + 1) + 8 * aspect / (aspect + 1 + math.sqrt(aspect**2 + 14 * aspect + 1))
    return known / _marchenko_pastur_median(aspect) * float(np.median(np.sqrt(shares))) ** 2


def _marchenko_pastur_median(aspect: float) -> float:
    # With x = 1 + aspect - 2 sqrt(aspect) cos(angle), the density is sin(angle)^2 / x.
    edges = np.linspace(0, np.pi, 4097)
    middles = (edges[1:] + edges[:-1]) / 2
    density = np.sin(middles) ** 2 / (1 + aspect - 2 * math.sqrt(aspect) * np.cos(middles))
    mass = np.concatenate([[0], density.cumsum()])
    return 1 + aspect - 2 * math.sqrt(aspect) * math.cos(np.interp(mass[-1] / 2, mass, edges))


def simulated_shares(
    spreads: Floats, freedom: int, count: int, iterations: int, seed: int, threads: int | None
) -> Floats:
    """Give `count` eigenvalues of each of `iterations` tables of independent normal columns.

    Every table's columns have exactly the standard deviations `spreads`. Only its triangular QR
    factor is drawn: chi on the diagonal and normal above it (Bartlett, 1933). That has the same
    eigenvalues, at a cost that does not grow with the number of rows.
    """
    p, random = len(spreads), np.random.default_rng(seed)
    diagonal = np.arange(min(freedom, p))
    height = max(len(diagonal), 2)  # A fit needs two rows, and a row of zeros changes nothing.
    core.require_memory(
        24.0 * height * p,
        f"parallel analysis simulates dense {height:,} x {p:,} tables. Use another method",
    )
    above = np.triu(np.ones((height, p), bool), 1)
    above[freedom:] = False
    places = np.flatnonzero(above)
    shares, step = np.empty((iterations, count)), max(1, _BATCH_CELLS // above.size)
    for start in range(0, iterations, step):
        size = min(step, iterations - start)
        stack = np.zeros((size, height, p))
        stack.reshape(size, -1)[:, places] = random.standard_normal((size, len(places)))
        squares = random.chisquare(freedom - diagonal, (size, len(diagonal)))
        stack[:, diagonal, diagonal] = np.sqrt(squares)
        stack *= (spreads / np.sqrt(np.einsum("tij,tij->tj", stack, stack)))[:, None]
        fits = prcomp_batch(stack, center=False, rank=count, retx=False, threads=threads)
        shares[start : start + size] = np.square(fits.sdev) * (height - 1)
    return shares
