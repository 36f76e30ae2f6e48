"""The reports that R prints for each kind of result, without its `Call:` block."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .blocks import Block, Line, Matrix, Vector

if TYPE_CHECKING:
    from collections.abc import Iterable

    from numpy.typing import NDArray

    from .blocks import Labels

IMPORTANCE_ROWS = ("Standard deviation", "Proportion of Variance", "Cumulative Proportion")
_SMALLEST_LOADING_SHOWN = 0.1


def prcomp_report(
    sdev: NDArray[Any], rotation: NDArray[Any], variables: Labels | None, components: Labels
) -> list[Block]:
    """Describe a `prcomp` fit. `sdev` covers the whole spectrum when that is known."""
    return [
        Line(f"Standard deviations (1, .., p={len(sdev)}):"),
        Vector(sdev),
        Line(),
        Line(f"Rotation (n x k) = ({rotation.shape[0]} x {rotation.shape[1]}):"),
        Matrix(rotation, variables, components),
    ]


def prcomp_summary_report(
    importance: NDArray[Any], components: Labels, total_count: int
) -> list[Block]:
    """Describe the rounded 3 x k importance of the first k out of `total_count` components."""
    kept = importance.shape[1]
    which = f"first k={kept} (out of {total_count}) " if kept < total_count else ""
    return [
        Line(f"Importance of {which}components:"),
        Matrix(importance, IMPORTANCE_ROWS, components, digits=4),
    ]


def princomp_report(
    sdev: NDArray[Any], components: Labels, n_variables: int, n_obs: int | None
) -> list[Block]:
    """Describe a `princomp` fit. `n_obs` is None for a fit from a covariance matrix."""
    return [
        Line("Standard deviations:"),
        Vector(sdev, components),
        Line(),
        Line(f" {n_variables}  variables and  {'NA' if n_obs is None else n_obs} observations."),
    ]


def princomp_summary_report(importance: NDArray[Any], components: Labels) -> list[Block]:
    """Describe the 3 x k importance of a `princomp` fit, unrounded."""
    return [Line("Importance of components:"), Matrix(importance, IMPORTANCE_ROWS, components)]


def loadings_report(
    loadings: NDArray[Any], variables: Labels | None, components: Labels | None
) -> list[Block]:
    """Describe loadings with the small ones left blank, then their sums of squares."""
    # Rounding error must not make equal shares, such as 1/16, print as both 0.062 and 0.063.
    squares = np.einsum("ij,ij->j", loadings, loadings, dtype=float).round(10)
    shares = squares / len(loadings)
    totals = [squares, shares, shares.cumsum()] if len(squares) > 1 else [squares, shares]
    names = ("SS loadings", "Proportion Var", "Cumulative Var")
    return [
        Line(),
        Line("Loadings:"),
        _BlankedMatrix(loadings, variables, components, left=True),
        Line(),
        Matrix(np.round(totals, 3), names, components),
    ]


def eigen_report(values: NDArray[Any], vectors: NDArray[Any]) -> list[Block]:
    """Describe a symmetric eigendecomposition."""
    return [Line("eigen() decomposition"), *_named(values=Vector(values), vectors=Matrix(vectors))]


def svd_report(d: NDArray[Any], u: NDArray[Any], v: NDArray[Any]) -> list[Block]:
    """Describe a singular value decomposition."""
    return _named(d=Vector(d), u=Matrix(u), v=Matrix(v))


def listing_report(title: str, entries: Iterable[tuple[str, str]]) -> list[Block]:
    """List the tables that an object holds, as (name, description) pairs."""
    names, descriptions = zip(*entries, strict=True)
    cells = np.array(descriptions)[:, np.newaxis]
    return [Line(title), Matrix(cells, [f"  {name} " for name in names], ["Holds"], left=True)]


def _named(**parts: Block) -> list[Block]:
    """Lay out the parts as R prints a list."""
    return [block for name, part in parts.items() for block in (Line(f"${name}"), part, Line())]


class _BlankedMatrix(Matrix):
    """Loadings to three decimals, in one format for the whole matrix."""

    def cells(self, shown: NDArray[Any]) -> list[list[str]]:
        from .cells import format_cells

        texts = format_cells(shown.astype(float).round(3).ravel(), self.digits)
        small = np.abs(shown) < _SMALLEST_LOADING_SHOWN
        blanked = np.where(small, " " * len(texts[0]), np.reshape(texts, shown.shape))
        return [column.tolist() for column in blanked.T]
