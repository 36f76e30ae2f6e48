"""Free places for labels, found by textalloc. Every length is in typographic points."""

from __future__ import annotations

import contextlib
import io
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from eigenpca._inputs.extras import require
from eigenpca._plots.canvas import PLAIN, library

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.font_manager import FontProperties
    from numpy.typing import NDArray

GAP = 4.0

_MARGIN = 2.4
_REACH = 90.0
_DPI = 288
_COMPASS = ("east", "northeast", "north", "northwest", "west", "southwest", "south", "southeast")
_AROUND_A_POINT = [_COMPASS[side] for side in (2, 6, 0, 4, 1, 3, 7, 5)]

textalloc = require("textalloc", "plot")


class Request(NamedTuple):
    """A label for the point `at`. An arrow's label has a heading, and goes beyond the tip."""

    text: str
    font: FontProperties
    at: NDArray[np.float64]
    heading: NDArray[np.float64]


class Spot(NamedTuple):
    """The corners of a label and, if it is far from its point, the line that joins them."""

    box: NDArray[np.float64]
    leader: NDArray[np.float64] | None


def place(
    requests: list[Request],
    size: NDArray[np.float64],
    discs: NDArray[np.float64],
    lines: list[NDArray[np.float64]],
) -> dict[int, Spot]:
    """Return, by position in `requests`, a spot within `size` for each label that finds room.

    No two labels overlap. They also avoid the lines and the discs (x, y, radius) where they can.
    """
    spots: dict[int, Spot] = {}
    if not requests:
        return spots
    sheet = _sheet(size)
    for sides, members in _turns(requests):
        leaders = [spot.leader for spot in spots.values() if spot.leader is not None]
        # A label without room tries again from farther off: across lines, then over points too.
        for strict, avoided in ((True, discs), (False, discs), (False, discs[:0])):
            if waiting := {index: requests[index] for index in members if index not in spots}:
                taken = [_crossed_out(spot.box) for spot in spots.values()]
                taken += lines + leaders if strict else []
                spots |= _search(sheet, waiting, sides if strict else None, avoided, taken)
    return spots


def _turns(requests: list[Request]) -> list[tuple[list[str], list[int]]]:
    """Order the greedy search: arrows by heading, then points from the most crowded."""
    at = np.array([request.at for request in requests])
    headings = np.array([request.heading for request in requests])
    crowding = (np.abs(at[:, None] - at) < (50, 20)).all(axis=2).sum(axis=1)
    order = np.argsort(-crowding, kind="stable")
    octants = np.rint(np.arctan2(headings[:, 1], headings[:, 0]) * 4 / np.pi) % 8
    octants[~headings.any(axis=1)] = 8
    outward = [[_COMPASS[(ahead + turn) % 8] for turn in (0, 1, -1, 2, -2)] for ahead in range(8)]
    return [
        (sides, order[octants[order] == octant].tolist())
        for octant, sides in enumerate([*outward, _AROUND_A_POINT])
    ]


def _search(
    sheet: Axes,
    requests: dict[int, Request],
    sides: list[str] | None,
    discs: NDArray[np.float64],
    lines: list[NDArray[np.float64]],
) -> dict[int, Spot]:
    """Search nearby on the given sides, or without them far around and heedless of leaders."""
    strict = sides is not None
    names, fonts, anchors, _ = zip(*requests.values(), strict=True)
    width = sheet.get_xlim()[1]
    with contextlib.redirect_stdout(io.StringIO()):  # textalloc prints when nothing fits.
        _, _, placed, _ = textalloc.allocate(
            sheet,
            *np.transpose(anchors),
            list(names),
            x_scatter=discs[:, 0],
            y_scatter=discs[:, 1],
            scatter_sizes=discs[:, 2] * _DPI / 72,
            x_lines=[line[:, 0] for line in lines] or None,
            y_lines=[line[:, 1] for line in lines] or None,
            textsize=[font.get_size() for font in fonts],
            fontweight=[font.get_weight() for font in fonts],
            fontfamily=fonts[0].get_family(),
            margin=_MARGIN / width,
            min_distance=GAP / width,
            max_distance=_REACH / width * (1 if strict else 1.7),
            direction=sides,
            nbr_candidates=400 if strict else 1000,
            avoid_label_lines_overlap=strict,
            draw_all=False,
            va="center",
            **PLAIN,
        )
    return {
        index: _spot(at, text.get_window_extent().get_points() * 72 / _DPI)
        for index, at, text in zip(requests, anchors, placed, strict=True)
        if text is not None
    }


def _sheet(size: NDArray[np.float64]) -> Axes:
    """Return scratch Axes, so that the search never draws on the user's figure."""
    figure = library("figure").Figure(figsize=size / 72, dpi=_DPI, layout="none")
    library("backends.backend_agg").FigureCanvasAgg(figure)
    sheet: Axes = figure.add_axes((0, 0, 1, 1), xlim=(0, size[0]), ylim=(0, size[1]))
    sheet.set_visible(False)
    return sheet


def _spot(at: NDArray[np.float64], box: NDArray[np.float64]) -> Spot:
    nearest = np.clip(at, box[0], box[1])
    return Spot(box, np.array([at, nearest]) if np.hypot(*(nearest - at)) > 1.5 * GAP else None)


def _crossed_out(box: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return a box as a line, round its edge and across it, which textalloc can avoid."""
    return np.column_stack([box[[0, 1, 1, 0, 0, 1], 0], box[[0, 0, 1, 1, 0, 1], 1]])
