"""Legends and colour bars, to the right of the Axes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._inputs.extras import require
from eigenpca._plots.canvas import FONT_SIZE, PLAIN, library
from eigenpca._plots.marks import group_marker

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.cm import ScalarMappable
    from matplotlib.colorbar import Colorbar

    from eigenpca._plots.marks import Marks

_LONGEST_LEGEND = 40
_GROUPS_IN_A_COLUMN = 20


def draw_keys(ax: Axes, *layers: Marks) -> None:
    """Explain the colours of each layer that needs it, one key above the other."""
    keyed = [marks for marks in layers if marks.colouring.values is not None]
    for marks, height in zip(keyed, (0.5,) if len(keyed) == 1 else (0.75, 0.22), strict=False):
        colouring = marks.colouring
        if colouring.gradient is not None:
            colour_bar(ax, colouring.gradient, colouring.title, height)
            continue
        codes = np.unique(np.asarray(colouring.values))
        if len(codes) <= _LONGEST_LEGEND:
            codes = np.roll(codes, -int(codes[0] < 0))
            names = [colouring.groups[code] if code >= 0 else "NA" for code in codes]
            legend(ax, [_handle(marks, code) for code in codes], names, colouring.title, height)


def colour_bar(ax: Axes, gradient: ScalarMappable, title: str, height: float = 0.5) -> Colorbar:
    """Draw a slim colour bar centred at this share of the height."""
    inset = ax.inset_axes((1.04, height - 0.18, 0.03, 0.36))
    bar = ax.figure.colorbar(gradient, cax=inset)
    bar.outline.set_visible(False)
    inset.tick_params(length=0, labelsize=FONT_SIZE)
    inset.set_title(title, loc="left", fontsize=FONT_SIZE + 1, **PLAIN)
    _make_room(ax)
    return bar


def legend(
    ax: Axes, handles: Sequence[Artist], names: Sequence[str], title: str, height: float = 0.5
) -> None:
    """Draw a legend centred at this share of the height, and keep any earlier one."""
    if (earlier := ax.get_legend()) is not None:
        ax.add_artist(earlier).set_clip_on(False)
    key = ax.legend(
        handles,
        ["name"] * len(names),  # Set below, since matplotlib may skip a name that starts with "_".
        loc="center left",
        bbox_to_anchor=(1.01, height),
        ncols=-(-len(names) // _GROUPS_IN_A_COLUMN),
        frameon=False,
        fontsize=FONT_SIZE,
        alignment="left",
        title=title,
    )
    for text, name in zip([key.get_title(), *key.get_texts()], [title, *names], strict=True):
        text.set(text=name, **PLAIN)
    _make_room(ax)


def _handle(marks: Marks, code: int) -> Any:
    style = {} if marks.arrows else {"marker": group_marker(code), "linestyle": "none"}
    return library("lines").Line2D([], [], color=marks.colouring.palette[code], **style)


def _make_room(ax: Axes) -> None:
    """Keep a margin for the keys inside the Axes' own slot, where no layout engine will."""
    if ax.figure.get_layout_engine() is None and (extent := ax.get_tightbbox()) is not None:
        grid = require("mpl_toolkits.axes_grid1", "plot")
        margin = grid.Size.Fixed((extent.x1 - ax.bbox.x1) / ax.figure.dpi)
        divider = grid.make_axes_locatable(ax)
        divider.set_horizontal([grid.Size.AxesX(ax), margin])
        ax.set_axes_locator(divider.new_locator(0, 0))
