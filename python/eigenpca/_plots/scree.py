"""Scree plots."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from eigenpca._analysis.rank_choice import RankChoice
from eigenpca._analysis.summarize import some_of
from eigenpca._inputs.arguments import flag, integer_in, one_of
from eigenpca._model.result import Result, as_result
from eigenpca._model.summary import squared, variance_shares
from eigenpca._plots.canvas import BLUE, FONT_SIZE, INK, VERMILION, library, start

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import NDArray


def fviz_eig(
    res: Result,
    *,
    choice: str = "variance",
    geom: str | Sequence[str] = ("bar", "line"),
    ncp: int = 10,
    addlabels: bool = False,
    curve: RankChoice | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the variance of each component, as factoextra does.

    Parameters
    ----------
    res : Result
        A fitted PCA. Components beyond a cut are drawn too, if it has their eigenvalues.
    choice : {"variance", "eigenvalue"}
        Percentages of the total variance, or eigenvalues.
    geom : str or sequence of str
        "bar", "line" or both.
    ncp : int
        The most components to draw.
    addlabels : bool
        Write each value above its bar.
    curve : RankChoice, optional
        From `choose_rank` or `estim_ncp`. Draws its thresholds, or its criterion on a scale of
        its own, and a line after the last component to keep.
    ax : Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes
    """
    model = as_result(res)._model
    percent = one_of(choice, "choice", ("variance", "eigenvalue")) == "variance"
    shapes = some_of(geom or "", "geom", ("bar", "line"))
    count, addlabels = integer_in(ncp, "ncp", 1), flag(addlabels, "addlabels")
    if curve is not None:
        if not isinstance(curve, RankChoice):
            kind = type(curve).__name__
            raise TypeError(f"curve must be a result of choose_rank or estim_ncp; got {kind}")
        count = max(count, curve.rank + 1)
    heights = 100 * variance_shares(model, count) if percent else squared(model.all_sdev[:count])
    ylabel = "Percentage of explained variances" if percent else "Eigenvalue"
    ax = _draw(start(ax, "Scree plot", "Dimensions", ylabel), heights, shapes)
    if addlabels:
        for position, height in enumerate(heights, 1):
            ax.annotate(
                f"{height:.1f}%" if percent else f"{height:.3g}",
                (position, height),
                (0, 4),
                textcoords="offset points",
                ha="left" if "line" in shapes else "center",
                fontsize=FONT_SIZE,
            )
    if curve is not None:
        _draw_choice(ax, curve, 100 / (res.total_variance or 1) if percent else 1, count)
    return ax


def screeplot(
    res: Result, *, npcs: int = 10, type: str = "barplot", ax: Axes | None = None
) -> Axes:
    """Draw the eigenvalues, as R's `screeplot` does.

    Parameters
    ----------
    res : Result
        A fitted PCA.
    npcs : int
        The most components to draw.
    type : {"barplot", "lines"}
        Bars, or points joined by a line.
    ax : Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes
    """
    geom = "bar" if one_of(type, "type", ("barplot", "lines")) == "barplot" else "line"
    count = integer_in(npcs, "npcs", 1)
    ax = fviz_eig(res, choice="eigenvalue", geom=geom, ncp=count, ax=ax)
    ax.set_ylabel("Variances")
    return ax


def _draw(ax: Axes, heights: NDArray[np.float64], shapes: list[str]) -> Axes:
    positions = np.arange(1, len(heights) + 1)
    if "bar" in shapes:
        ax.bar(positions, heights, color=BLUE)
    if "line" in shapes:
        ax.plot(positions, heights, "o-", color=INK, linewidth=1, markersize=4, gid="scree")
    ticks = library("ticker").MaxNLocator(20, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)
    ax.xaxis.set_major_locator(ticks)
    ax.set_xlim(0.4, len(heights) + 0.6)
    ax.update_datalim([(1, 0)])
    ax.margins(y=0.08)
    ax.xaxis.grid(False)
    return ax


def _draw_choice(ax: Axes, choice: RankChoice, unit: float, count: int) -> None:
    if choice.threshold is None:
        criterion = choice.curve["criterion"].loc[:count]
        host, ranks, values = ax.twinx(), criterion.index.to_numpy(), criterion.to_numpy()
        host.set_ylabel("Criterion", color=VERMILION)
        host.tick_params(length=0, labelsize=FONT_SIZE, labelcolor=VERMILION)
        host.spines[:].set_visible(False)
        host.grid(False)
    else:
        values = unit * choice.threshold[:count]
        host, ranks = ax, np.arange(1, len(values) + 1)
    name = f"{'Criterion' if choice.threshold is None else 'Threshold'} ({choice.method})"
    (line,) = host.plot(ranks, values, "s--", color=VERMILION, ms=4, label=name, gid="curve")
    cut = ax.axvline(choice.rank + 0.5, color=INK, ls=":", label=f"Keep {choice.rank}", gid="rank")
    ax.set_xlim(min(ranks[0], 1) - 0.6, max(ranks[-1] + 0.6, ax.get_xlim()[1]))
    host.legend(handles=[line, cut], loc="upper center", frameon=False, fontsize=FONT_SIZE)
