"""Read what a plot drew from its artists."""

from itertools import combinations

import numpy as np


def drawn(ax, gid):
    return [artist for artist in ax.get_children() if artist.get_gid() == gid]


def points(ax, gid="ind"):
    return np.vstack([scatter.get_offsets() for scatter in drawn(ax, gid)])


def tips(ax, gid="var"):
    segments = np.array(drawn(ax, gid)[0].get_segments())
    assert not segments[:, 0].any()
    return segments[:, 1]


def names(ax):
    return [text.get_text() for text in ax.texts if text.get_visible()]


def heights(ax):
    return [bar.get_height() for bar in ax.patches]


def legend_names(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def label_boxes(ax):
    """Each visible label's name and box in pixels, as the figure is now drawn."""
    ax.figure.canvas.draw()
    return [(text.get_text(), text.get_window_extent()) for text in ax.texts if text.get_visible()]


def overlaps(boxes):
    return [(a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)]
