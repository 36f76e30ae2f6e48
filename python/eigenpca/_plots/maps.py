"""factoextra's maps of the individuals, of the variables, and of both."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._analysis.summarize import Selection, View
from eigenpca._inputs.arguments import flag
from eigenpca._plots.canvas import BLUE, INK
from eigenpca._plots.layers import Map

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from eigenpca._model.result import Result


def fviz_pca_ind(
    res: Result,
    *,
    axes: Sequence[int] = (1, 2),
    col_ind: Any = INK,
    gradient_cols: Any = None,
    palette: Any = None,
    legend_title: str | None = None,
    add_ellipses: bool = False,
    ellipse_type: str = "norm",
    ellipse_level: float = 0.95,
    select_ind: Selection | None = None,
    label: str = "auto",
    invisible: str | Sequence[str] = (),
    repel: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Map the individuals, with any supplementary individuals and categories.

    Parameters
    ----------
    res : Result
        A fitted PCA with scores.
    axes : pair of int
        The horizontal and vertical axes, counted from 1.
    col_ind : colour, {"cos2", "contrib", "coord"} or array-like
        One colour, a measure on these axes, or a value for each row. Numbers give a gradient;
        anything else gives groups, each with its marker and mean. A Series is matched by index.
    gradient_cols : sequence of colours or str, optional
        The gradient from low to high, or a colormap or its name.
    palette : sequence of colours, dict or str, optional
        The groups' colours: in order, by group, or as a colormap or its name.
    legend_title : str, optional
        By default, the name of `col_ind`.
    add_ellipses : bool
        Outline each group of three or more rows; without groups, the whole cloud.
    ellipse_type : {"norm", "confidence", "t", "convex"}
        A normal population, the confidence region of the mean, a t population, or the hull.
    ellipse_level : float
        The probability within the ellipse.
    select_ind : dict, optional
        The rows to draw, as `select` in `facto_summarize`.
    label : {"auto", "all", "none", "ind", "var"}
        What to label. "auto" labels each kind of element that has at most 60 members.
    invisible : str or sequence of str
        Elements to leave out: "ind", "ind_sup", "quali_sup", "var" or "quanti_sup".
    repel : bool
        Keep the labels off one another and off the points.
    ax : Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes
    """
    plot = Map(res, axes, label, invisible, gradient_cols, palette, legend_title)
    plot.add_individuals(col_ind, select_ind)
    plot.add_outlines(add_ellipses, ellipse_type, ellipse_level)
    return plot.draw(ax, "Individuals - PCA", repel=repel)


def fviz_pca_var(
    res: Result,
    *,
    axes: Sequence[int] = (1, 2),
    col_var: Any = INK,
    gradient_cols: Any = None,
    palette: Any = None,
    legend_title: str | None = None,
    select_var: Selection | None = None,
    correlation: bool = False,
    label: str = "auto",
    invisible: str | Sequence[str] = (),
    repel: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw the variables as arrows, and any supplementary variables as dashed ones.

    Parameters
    ----------
    res : Result
        A fitted PCA.
    col_var, select_var
        As `col_ind` and `select_ind` in `fviz_pca_ind`, for the variables.
    correlation : bool
        A scaled fit is always drawn in the unit circle. An unscaled one is drawn in the units of
        its data, unless this asks for its correlations with the axes.
    axes, gradient_cols, palette, legend_title, label, invisible, repel, ax
        As in `fviz_pca_ind`.

    Returns
    -------
    Axes
    """
    plot = Map(res, axes, label, invisible, gradient_cols, palette, legend_title)
    view = View(res, "var", plot.axes)
    # `res.scale` cannot tell: scaling by a vector gives coordinates that are not correlations.
    circle = flag(correlation, "correlation") or np.allclose(
        view.columns("coord"), view.columns("cor"), atol=1e-4
    )
    plot.add_variables(col_var, select_var, "cor" if circle else "coord")
    return plot.draw(ax, "Variables - PCA", repel=repel, circle=circle)


def fviz_pca_biplot(
    res: Result,
    *,
    axes: Sequence[int] = (1, 2),
    col_ind: Any = INK,
    col_var: Any = None,
    gradient_cols: Any = None,
    palette: Any = None,
    legend_title: str | None = None,
    add_ellipses: bool = False,
    ellipse_type: str = "norm",
    ellipse_level: float = 0.95,
    select_ind: Selection | None = None,
    select_var: Selection | None = None,
    label: str = "auto",
    invisible: str | Sequence[str] = (),
    repel: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Map the individuals and the variables together.

    The arrows are the variables' coordinates, all stretched by one factor to span 70% of the
    cloud. Read their directions and relative lengths, not their positions.

    Parameters
    ----------
    res : Result
        A fitted PCA with scores.
    col_var, select_var
        As in `fviz_pca_var`. By default the arrows are blue, or black beside coloured rows.
    axes, col_ind, gradient_cols, palette, legend_title, add_ellipses, ellipse_type
        As in `fviz_pca_ind`.
    ellipse_level, select_ind, label, invisible, repel, ax
        As in `fviz_pca_ind`.

    Returns
    -------
    Axes
    """
    plot = Map(res, axes, label, invisible, gradient_cols, palette, legend_title)
    plot.add_individuals(col_ind, select_ind)
    if col_var is None:
        col_var = INK if plot.has_key() else BLUE
    plot.add_variables(col_var, select_var)
    plot.add_outlines(add_ellipses, ellipse_type, ellipse_level)
    cloud, arrows = (
        np.ptp(np.vstack([plot.views[element].columns("coord"), (0, 0)]), axis=0)
        for element in ("ind", "var")
    )
    plot.stretch_arrows(0.7 * min(cloud[arrows > 0] / arrows[arrows > 0], default=1))
    return plot.draw(ax, "PCA - Biplot", repel=repel)
