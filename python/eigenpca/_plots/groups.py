"""The mean and the outline of each group of individuals."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING

import numpy as np

from eigenpca._analysis.ellipses import FEWEST_POINTS, outline
from eigenpca._plots.canvas import INK, library
from eigenpca._plots.marks import MOST_VECTOR_MARKS, Marks, group_marker

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import NDArray

    Group = tuple[str, int, NDArray[np.float64]]


def draw_means(ax: Axes, marks: Marks) -> None:
    """Mark each group's mean with a larger copy of its marker."""
    from eigenpca._plots.labels import Labels

    for _, code, members in _groups(marks):
        mean = members.mean(axis=0, keepdims=True)
        ax.scatter(
            mean[:, 0],
            mean[:, 1],
            s=110,
            c=marks.colouring.palette[[code]],
            marker=group_marker(code),
            edgecolors=INK,
            linewidths=0.8,
            zorder=2.8,
            gid="mean",
        )
        Labels.of(ax).avoid(mean, arrows=False, radius=5)


def draw_outlines(ax: Axes, marks: Marks, kind: str, level: float) -> None:
    """Outline each group, or the whole cloud if it has no groups."""
    too_small = []
    large = len(marks.xy) > MOST_VECTOR_MARKS  # A solid cloud would hide a line of its own colour.
    for name, code, members in _groups(marks) or [("all", -1, marks.xy)]:
        if len(members) < FEWEST_POINTS:
            too_small.append(name)
            continue
        colour = INK if marks.colouring.gradient is not None else marks.colouring.palette[code]
        polygon = library("patches").Polygon(
            outline(members, kind, level),
            facecolor=(colour, 0.1),
            edgecolor=INK if large else colour,
            zorder=2.2 if large else 1,
            gid="ellipse",
        )
        ax.add_patch(polygon)
    if too_small:
        warnings.warn(
            f"No ellipse is drawn for a group of fewer than {FEWEST_POINTS} individuals: "
            + ", ".join(map(repr, too_small)),
            stacklevel=4,
        )


def _groups(marks: Marks) -> list[Group]:
    names, codes = marks.colouring.groups, marks.colouring.values
    if codes is None or not names:
        return []
    return [(names[code], code, marks.xy[codes == code]) for code in np.unique(codes[codes >= 0])]
