"""Contributions and cos2, as sorted bars or as a heat map."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from eigenpca._analysis.summarize import ACTIVE, View
from eigenpca._inputs.arguments import integer_in, one_of
from eigenpca._plots.canvas import BLUE, FONT_SIZE, INK, PLAIN, VERMILION, start, texts
from eigenpca._plots.keys import colour_bar
from eigenpca._plots.marks import MOST_AUTOMATIC_LABELS

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from numpy.typing import NDArray

    from eigenpca._model.result import Result

_NOUNS = {"var": "variables", "ind": "individuals"}
_HEADINGS = {"contrib": ("Contribution", "Contributions (%)"), "cos2": ("Cos2", "Cos2")}
_MOST_PRINTED_CELLS = (30, 12)


def fviz_contrib(
    res: Result,
    choice: str = "var",
    *,
    axes: int | Sequence[int] = 1,
    geom: str = "bar",
    top: int = 500,
    sort_val: str = "desc",
    ax: Axes | None = None,
) -> Axes:
    """Draw the contributions to some axes, with a line at an equal share.

    Parameters
    ----------
    res : Result
        A fitted PCA.
    choice : {"var", "ind"}
        Variables or individuals.
    axes : int or sequence of int
        The axes, counted from 1.
    geom : {"bar", "heatmap"}
        One bar for all the axes together, as in `facto_summarize`, or one cell for each axis.
    top : int
        Draw only this many, the largest. More than 60 are drawn without their names.
    sort_val : {"desc", "asc", "none"}
        The order to draw them in.
    ax : Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes
    """
    return _draw(res, "contrib", choice, axes, geom, top, sort_val, ax)


def fviz_cos2(
    res: Result,
    choice: str = "var",
    *,
    axes: int | Sequence[int] = 1,
    geom: str = "bar",
    top: int = 500,
    sort_val: str = "desc",
    ax: Axes | None = None,
) -> Axes:
    """Draw how well some axes represent each variable or individual, with a line at the mean.

    Parameters
    ----------
    res, choice, axes, geom, top, sort_val, ax
        As in `fviz_contrib`.

    Returns
    -------
    Axes
    """
    return _draw(res, "cos2", choice, axes, geom, top, sort_val, ax)


def _draw(
    res: Result,
    measure: str,
    choice: str,
    axes: int | Sequence[int],
    geom: str,
    top: int,
    order: str,
    ax: Axes | None,
) -> Axes:
    view = View(res, one_of(choice, "choice", ACTIVE), axes)
    one_of(geom, "geom", ("bar", "heatmap"))
    totals = view.total(measure)
    rows = np.argsort(-totals, kind="stable")[: integer_in(top, "top", 1)]
    if one_of(order, "sort_val", ("desc", "asc", "none")) != "desc":
        rows = rows[::-1] if order == "asc" else np.sort(rows)

    heading, unit = _HEADINGS[measure]
    title = f"{heading} of {_NOUNS[choice]}"
    note = "" if len(rows) == len(totals) else f"The {len(rows):,} largest of {len(totals):,}"
    names = texts(view.names[rows]) if len(rows) <= MOST_AUTOMATIC_LABELS else []
    if geom == "bar":
        ax = start(ax, f"{title} to Dim-{'-'.join(map(str, view.axes))}", note, unit)
        ax.bar(np.arange(len(rows)), totals[rows], width=0.8 if names else 1, color=BLUE)
        ax.xaxis.grid(False)
        _name_ticks(ax.xaxis, names, rotation=45 if len(names) <= 30 else 90)
        ruler, mean = ax, totals.mean()
    else:
        ax = start(ax, title, "", note)
        cells = view.columns(measure)
        ruler, mean = _heat_map(ax, cells[rows], unit), cells.mean()
        _name_ticks(ax.xaxis, [f"Dim.{axis}" for axis in view.axes], 90 * (len(view.axes) > 10))
        _name_ticks(ax.yaxis, names, rotation=0)
    ruler.axhline(mean, color=VERMILION, linestyle="--", linewidth=1.2, gid="reference")
    return ax


def _heat_map(ax: Axes, cells: NDArray[np.float64], unit: str) -> Axes:
    """Draw the cells, and return the Axes of their colour bar."""
    image = ax.imshow(cells, cmap="Blues", vmin=0, aspect="auto", interpolation="nearest")
    ax.grid(False)
    if np.less_equal(cells.shape, _MOST_PRINTED_CELLS).all():
        for (row, column), value in np.ndenumerate(cells):
            colour = "white" if value > 0.6 * cells.max() else INK
            text = f"{value:.1f}" if cells.max() > 1.5 else f"{value:.2f}"
            ax.text(column, row, text, ha="center", va="center", color=colour, size=FONT_SIZE - 1)
    return colour_bar(ax, image, unit).ax


def _name_ticks(axis: Axis, names: list[str], rotation: int) -> None:
    axis.set_ticks(np.arange(len(names)), names, **PLAIN)
    for label in axis.get_ticklabels():
        label.set(fontsize=min(FONT_SIZE, 300 / len(names)), rotation=rotation)
        if rotation:
            label.set(ha="right", va="center", rotation_mode="anchor")
