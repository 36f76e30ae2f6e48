"""The Axes that every plot starts from, and the frame that the maps share."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._analysis.summarize import checked_axes
from eigenpca._inputs.extras import require
from eigenpca._model.result import unedited

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from eigenpca._model.result import Result

# The palette of Okabe and Ito, without its yellow, which cannot be read as text on white.
BLUE, VERMILION, GREEN = "#0072B2", "#D55E00", "#009E73"
PALETTE = (BLUE, VERMILION, GREEN, "#CC79A7", "#E69F00", "#56B4E9", "#000000")
INK, GREY, GRID = "#262626", "#8C8C8C", "#EEEEEE"

FONT_SIZE = 9
PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False}


def library(module: str) -> Any:
    """Import a module of matplotlib, or say how to install it."""
    return require(f"matplotlib.{module}", "plot")


def start(ax: Axes | None, title: str, xlabel: str, ylabel: str) -> Axes:
    """Style and title the given Axes, or those of a new figure."""
    if ax is None:
        ax = library("pyplot").subplots(figsize=(8, 5.6), layout="constrained")[1]
    ax = checked_ax(ax)
    ax.set_title(title, fontsize=FONT_SIZE + 3)
    ax.set_xlabel(xlabel)
    ax.set_ylabel(ylabel)
    ax.set_axisbelow(True)
    ax.grid(True, color=GRID)
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0, labelsize=FONT_SIZE)
    return ax


def checked_ax(ax: Any) -> Axes:
    """Return `ax` if it is one matplotlib Axes."""
    if not isinstance(ax, library("axes").Axes):
        raise TypeError(f"ax must be one matplotlib Axes, not {type(ax).__name__}")
    checked: Axes = ax
    return checked


def checked_plane(axes: Any, count: int, argument: str = "axes") -> list[int]:
    """Return the two axes of a map."""
    if count < 2:
        raise ValueError("A map needs two components and there is one; fit with a larger rank")
    numbers = checked_axes(axes, count, argument)
    if len(numbers) != 2:
        raise ValueError(f"{argument}={axes!r} must be a pair of axes, such as (1, 2)")
    return numbers


def start_map(ax: Axes | None, res: Result, axes: list[int], title: str) -> Axes:
    """Start a map of two axes: equal aspect, and lines through the origin."""
    percent = unedited(res).eig["variance.percent"].to_numpy()
    ax = start(ax, title, *(f"Dim{axis} ({percent[axis - 1]:.1f}%)" for axis in axes))
    for draw in (ax.axhline, ax.axvline):
        draw(0, color="#BBBBBB", linewidth=0.8, linestyle="--", zorder=0.8)
    ax.set_aspect("equal")
    return ax


def fit_view(ax: Axes) -> None:
    """Show everything with room for labels, and keep a flat cloud from becoming a strip."""
    corners = ax.dataLim.get_points()
    width, height = corners[1] - corners[0]
    half = np.array([max(width, height), max(height, 0.65 * width)]) / 2
    ax.update_datalim(corners.mean(axis=0) + np.array([-half, half]))
    ax.margins(0.09, 0.07)
    ax.autoscale_view()


def texts(names: Iterable[Any]) -> list[str]:
    """Return labels as text, with the levels of a MultiIndex joined."""
    return [", ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in names]
