"""Extra points or arrows on an existing map."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._analysis.summarize import row_names
from eigenpca._inputs.arguments import flag, one_of
from eigenpca._inputs.table import as_table
from eigenpca._model.faults import require_finite
from eigenpca._plots.canvas import BLUE, checked_ax, checked_plane
from eigenpca._plots.colours import one_colour
from eigenpca._plots.marks import Marks, draw_marks

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def fviz_add(
    ax: Axes,
    coord: Any,
    *,
    axes: Sequence[int] = (1, 2),
    geom: str = "point",
    color: Any = BLUE,
    addlabel: bool = True,
    repel: bool = True,
) -> Axes:
    """Add points or dashed arrows to a plot.

    Parameters
    ----------
    ax : Axes
        A map, or any other Axes.
    coord : DataFrame or array-like
        A row for each point, such as ``res.predict(new_rows)``.
    axes : pair of int
        The columns of `coord` to draw, by position and counted from 1.
    geom : {"point", "arrow"}
        What to draw.
    color : colour
        Of the marks and their labels.
    addlabel : bool
        Label the rows, if there are at most 60.
    repel : bool
        Keep all the labels of the plot, old and new, apart.

    Returns
    -------
    Axes
    """
    checked_ax(ax)
    arrows = one_of(geom, "geom", ("point", "arrow")) == "arrow"
    addlabel, repel = flag(addlabel, "addlabel"), flag(repel, "repel")
    table = as_table(coord, "coord", vector="row")
    if table.shape[1] < 2:
        raise ValueError("coord has one column; give at least two, one for each axis")
    table = table.take_columns(np.subtract(checked_plane(axes, table.shape[1]), 1))
    require_finite(table, "Drop them from coord.")
    xy = table.to_numpy().astype(float)
    names = row_names(xy) if table.index is None else table.index
    colours, labelled = one_colour(color, "color"), None if addlabel else False
    draw_marks(ax, Marks("added", xy, names, colours, arrows, labelled, dashed=True), repel=repel)
    ax.autoscale_view()
    return ax
