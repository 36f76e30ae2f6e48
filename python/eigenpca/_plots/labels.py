"""The artist that keeps the labels of one Axes apart, at any size and zoom."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import LineCollection
from matplotlib.transforms import Affine2D

from eigenpca._plots.canvas import FONT_SIZE, PLAIN
from eigenpca._plots.placement import GAP, Request, place

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.backend_bases import RendererBase
    from matplotlib.text import Annotation
    from numpy.typing import NDArray

_MOST_OBSTACLES = 500
_SMALLEST_FONT = 6


class Labels(Artist):
    """Moves its labels just before they are drawn, and joins the far ones to their points.

    Layout engines resize the Axes while drawing, so no earlier placement would hold.
    """

    zorder = 1.5

    def __init__(self, ax: Axes) -> None:
        super().__init__()
        self._ax = ax
        self._labels: list[tuple[Annotation, bool]] = []
        self._tips = np.empty((0, 2))
        self._discs = np.empty((0, 3))  # The x, y and radius of each point.
        self._leaders = LineCollection([], linewidths=0.5, alpha=0.6, transform=ax.transData)
        self._placed_for: object = None
        self._font_size: float = FONT_SIZE
        self.set_in_layout(False)
        ax.add_artist(self)
        self._leaders.set_figure(ax.figure)

    @classmethod
    def of(cls, ax: Axes) -> Labels:
        """Return the one such artist of these Axes."""
        return next((artist for artist in ax.artists if isinstance(artist, cls)), None) or cls(ax)

    def avoid(self, xy: NDArray[np.float64], *, arrows: bool, radius: float = 1.5) -> None:
        """Keep labels off these points, or off the arrows that end at them."""
        sample = xy[:: 1 + len(xy) // _MOST_OBSTACLES]
        if arrows:
            self._tips = np.vstack([self._tips, sample])
        else:
            self._discs = np.vstack([self._discs, np.insert(sample, 2, radius, axis=1)])
        self._placed_for = None

    def add(
        self,
        xy: NDArray[np.float64],
        names: list[str],
        colours: NDArray[np.float64],
        *,
        arrows: bool,
        repel: bool,
    ) -> None:
        """Label points or the tips of arrows."""
        backdrop = {"facecolor": "white", "alpha": 0.75, "linewidth": 0, "pad": 0.5}
        for (x, y), name, colour in zip(xy, names, colours, strict=True):
            label = self._ax.annotate(
                name,
                (x, y),
                (0, (GAP + FONT_SIZE / 2) * (-1 if arrows and y < 0 else 1)),
                textcoords="offset points",
                ha="center",
                va="center",
                color=tuple(colour),
                fontsize=self._font_size,
                bbox=backdrop if arrows else None,
                in_layout=False,
                **PLAIN,
            )
            if repel and name.strip():
                self._labels.append((label, arrows))

    def draw(self, renderer: RendererBase) -> None:
        """Place the labels anew if the view has changed, and draw their leader lines."""
        ax = self._ax
        self._labels = [entry for entry in self._labels if entry[0].axes is ax]
        size = np.array(ax.bbox.size) * 72 / ax.figure.dpi
        self._fit_font(size.prod())
        fonts = [(text.get_text(), hash(text.get_fontproperties())) for text, _ in self._labels]
        view = (size.round().tolist(), ax.viewLim.bounds, ax.get_xscale(), ax.get_yscale(), fonts)
        if view != self._placed_for:
            self._placed_for = view
            self._place(size)
        self._leaders.draw(renderer)

    def _fit_font(self, area: float) -> None:
        """Shrink the labels that the user has not resized, until they cover about a sixth."""
        letters = sum(len(label.get_text()) + 1 for label, _ in self._labels)
        fitting = np.floor(np.sqrt(area / 5 / max(letters, 1)))
        earlier, self._font_size = self._font_size, np.clip(fitting, _SMALLEST_FONT, FONT_SIZE)
        for label, _ in self._labels:
            if label.get_fontsize() == earlier:
                label.set_fontsize(self._font_size)

    def _place(self, size: NDArray[np.float64]) -> None:
        ax = self._ax
        to_points = ax.transData + ax.transAxes.inverted() + Affine2D().scale(*size)
        origin = to_points.transform((0, 0)) if len(self._tips) else np.zeros(2)
        labels, requests = [], []
        for label, arrow in self._labels:
            at = to_points.transform(label.xy)
            if ((at >= 0) & (at <= size)).all():
                labels.append(label)
                heading = at - origin if arrow else np.zeros(2)
                requests.append(Request(label.get_text(), label.get_fontproperties(), at, heading))
        arrows = [np.array([origin, tip]) for tip in to_points.transform(self._tips)]
        discs = np.column_stack([to_points.transform(self._discs[:, :2]), self._discs[:, 2]])
        spots = place(requests, size, discs, arrows)
        leaders, colours = [], []
        for index, label in enumerate(labels):
            label.set_visible(index in spots)
            if spot := spots.get(index):
                label.xyann = tuple(spot.box.mean(axis=0) - requests[index].at)
                if spot.leader is not None:
                    leaders.append(to_points.inverted().transform(spot.leader))
                    colours.append(label.get_color())
        self._leaders.set(segments=leaders, color=colours)
        if left_out := len(labels) - len(spots):
            warnings.warn(
                f"{left_out} of {len(labels)} labels found no free place and are left out; enlarge "
                "the figure, zoom in, select fewer rows, or pass repel=False",
                stacklevel=2,
            )
