"""Base R's biplot, with the scaling of Gabriel (1971)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from eigenpca._inputs.arguments import flag, number_in
from eigenpca._model.result import Result, as_result
from eigenpca._plots.canvas import FONT_SIZE, INK, VERMILION, checked_plane
from eigenpca._plots.layers import Map

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def biplot(
    res: Result,
    *,
    choices: Sequence[int] = (1, 2),
    scale: float = 1,
    pc_biplot: bool = False,
    label: str = "auto",
    repel: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw the scores and the loadings, scaled as R's `biplot` scales them.

    With ``lam = (sdev * sqrt(n)) ** scale``, the points are ``x / lam``, read on the bottom and
    left scales, and the arrows are ``rotation * lam``, read on the top and right ones.

    Parameters
    ----------
    res : Result
        A fitted PCA with scores.
    choices : pair of int
        The horizontal and vertical axes, counted from 1.
    scale : float
        From 0, which keeps the distances between rows, to 1, which keeps the covariances.
    pc_biplot : bool
        Divide `lam` by ``sqrt(n)``, so that with ``scale=1`` the points have unit variance.
    label, repel, ax
        As in `fviz_pca_ind`.

    Returns
    -------
    Axes
    """
    plane = checked_plane(choices, len(as_result(res).sdev), "choices")
    power, pc_biplot = number_in(scale, "scale", 0, 1), flag(pc_biplot, "pc_biplot")
    plot = Map(res, plane, label, invisible=("ind_sup", "quali_sup", "quanti_sup"))
    plot.add_individuals(INK, None)
    plot.add_variables(VERMILION, None)
    rows, variables = plot.layers

    columns, root = np.subtract(plane, 1), np.sqrt(res.n_obs or 1)
    lengths = (res.sdev[columns].astype(float) * root) ** power / (root if pc_biplot else 1)
    points = rows.xy / np.where(lengths > 0, lengths, 1)
    arrows = res._model.rotation[:, columns] * lengths
    ratio = np.abs(arrows).max() / (0.8 * np.abs(points).max()) if points.any() else 1.0
    plot.layers = [replace(rows, xy=points), replace(variables, xy=arrows / ratio)]

    ax = plot.draw(ax, "", repel=repel)
    functions = (partial(np.multiply, ratio), partial(np.multiply, 1 / ratio))
    top = ax.secondary_xaxis("top", functions=functions)
    for ruler in (top, ax.secondary_yaxis("right", functions=functions)):
        ruler.tick_params(colors=VERMILION, labelsize=FONT_SIZE)
        ruler.spines[:].set_visible(False)
    return ax
