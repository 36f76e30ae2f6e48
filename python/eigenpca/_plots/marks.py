"""Labelled points and arrows, of which all the maps are made."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._plots.canvas import library, texts

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from numpy.typing import NDArray

    from eigenpca._plots.colours import Colouring

MOST_AUTOMATIC_LABELS = 60
MOST_VECTOR_MARKS = 5000

_MARKERS = "o^sDvPX*"


@dataclass(frozen=True)
class Marks:
    """Points, or arrows from the origin, checked and ready to draw.

    `name` becomes the gid of their artists. `labelled=None` labels them if they are few.
    """

    name: str
    xy: NDArray[np.float64]
    labels: pd.Index
    colouring: Colouring
    arrows: bool = False
    labelled: bool | None = None
    marker: str = "o"
    dashed: bool = False


def group_marker(code: int) -> str:
    """Return the marker of a group."""
    return _MARKERS[code % len(_MARKERS)] if code >= 0 else "."


def draw_marks(ax: Axes, *layers: Marks, repel: bool) -> None:
    """Draw the layers and their labels. Repelled labels find their places at each draw."""
    from eigenpca._plots.labels import Labels

    labels = Labels.of(ax)
    for marks in layers:
        (_draw_arrows if marks.arrows else _draw_points)(ax, marks)
        labels.avoid(marks.xy, arrows=marks.arrows)
        few = len(marks.xy) <= MOST_AUTOMATIC_LABELS
        if marks.labelled or (marks.labelled is None and few):
            colours = marks.colouring.of(np.arange(len(marks.xy)))
            labels.add(marks.xy, texts(marks.labels), colours, arrows=marks.arrows, repel=repel)


def _draw_points(ax: Axes, marks: Marks) -> None:
    count, colouring = len(marks.xy), marks.colouring
    large = count > MOST_VECTOR_MARKS
    style: dict[str, Any] = {"linewidths": 0, "zorder": 2, "gid": marks.name, "rasterized": large}
    style["s"] = np.clip(300 / np.sqrt(count), 1, 26)
    # Squares fill faster than discs, and at this size they look the same.
    marker = "s" if style["s"] < 2 else marks.marker
    rows = np.arange(count)
    parts = [(rows, marker, colouring.palette)]
    if colouring.gradient is not None:
        parts = [(rows, marker, colouring.of(rows))]
    elif colouring.values is not None and large:
        # Shuffled, so that the last group does not bury the others.
        rows = np.random.default_rng(0).permutation(count)
        parts = [(rows, marker, colouring.of(rows))]
    elif (codes := colouring.values) is not None:
        parts = [
            (rows[codes == code], group_marker(code), colouring.palette[[code]])
            for code in np.unique(codes)
        ]
    for members, shape, colours in parts:
        x, y = marks.xy[members].T
        ax.scatter(x, y, c=colours, marker=shape, **style).set_in_layout(False)


def _draw_arrows(ax: Axes, marks: Marks) -> None:
    tips, colours = marks.xy, marks.colouring.of(np.arange(len(marks.xy)))
    style: dict[str, Any] = {"zorder": 2.5, "rasterized": len(tips) > MOST_VECTOR_MARKS}
    shafts = library("collections").LineCollection(
        np.stack([np.zeros_like(tips), tips], axis=1),
        colors=colours,
        linewidths=1.1 if len(tips) <= MOST_AUTOMATIC_LABELS else 0.4,
        linestyles="--" if marks.dashed else "-",
        gid=marks.name,
        **style,
    )
    ax.add_collection(shafts)
    # A quiver cannot be dashed, so it draws only the heads: each as long as the whole arrow.
    lengths = np.hypot(*tips.T)
    ends, directions = tips[lengths > 0], tips[lengths > 0] / lengths[lengths > 0, None]
    if len(ends):
        ax.quiver(
            *ends.T,
            *directions.T,
            color=colours[lengths > 0],
            pivot="tip",
            units="inches",
            scale_units="inches",
            scale=11,
            width=0.015,
            headwidth=4.5,
            headlength=6,
            headaxislength=5,
            **style,
        )
