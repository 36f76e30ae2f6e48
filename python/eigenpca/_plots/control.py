"""The control chart of a monitor."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._analysis.monitor import Monitor
from eigenpca._analysis.summarize import row_names
from eigenpca._plots.canvas import BLUE, GREY, VERMILION, start
from eigenpca._plots.colours import one_colour
from eigenpca._plots.keys import legend
from eigenpca._plots.marks import Marks, draw_marks

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def fviz_monitor(monitor: Monitor, rows: Any = None, *, ax: Axes | None = None) -> Axes:
    """Draw each row's Hotelling T2 against its SPE, with the limits, and name the outliers.

    Parameters
    ----------
    monitor : Monitor
        From `monitor`.
    rows : table, optional
        New rows. By default, the rows of the fit.
    ax : Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes
    """
    if not isinstance(monitor, Monitor):
        raise TypeError(f"monitor must come from monitor(res, rank); got {type(monitor).__name__}")
    scores = monitor.score(rows)
    xy = np.column_stack([scores.t2, scores.spe]).astype(float)
    outlier = np.atleast_1d(scores.outlier)
    names = row_names(scores.t2 if np.ndim(scores.t2) else xy)
    calm, alarm = one_colour(BLUE, "color"), one_colour(VERMILION, "color")
    layers = [
        Marks("ind", xy[~outlier], names[~outlier], calm, labelled=False),
        Marks("outlier", xy[outlier], names[outlier], alarm, marker="^"),
    ]
    title = f"Outliers: {outlier.sum():,} of {len(xy):,} rows"
    ax = start(ax, title, "Hotelling's T2 (within the model)", "SPE (away from the model)")
    draw_marks(ax, *(marks for marks in layers if len(marks.xy)), repel=True)
    limits = [
        ax.axvline(scores.t2_limit, color=GREY, linewidth=1.2, linestyle="--", gid="t2_limit"),
        ax.axhline(scores.spe_limit, color=GREY, linewidth=1.2, linestyle=":", gid="spe_limit"),
    ]
    captions = [f"T2 {scores.t2_limit:.3g}", f"SPE {scores.spe_limit:.3g}"]
    legend(ax, limits, captions, f"{100 * (1 - monitor.alpha):g}% limits")
    ax.update_datalim([(0, 0)])
    ax.margins(0.06)
    return ax
