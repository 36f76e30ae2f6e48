"""What `col_ind` and `col_var` mean: one colour, a gradient of numbers, or groups."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._analysis.summarize import MEASURES, View
from eigenpca._inputs.arguments import one_of
from eigenpca._inputs.extras import require
from eigenpca._inputs.matching import match_rows
from eigenpca._plots.canvas import GREY, PALETTE, library, texts

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import Colormap
    from numpy.typing import NDArray

_MOST_GROUPS = 250


@dataclass(frozen=True)
class Colouring:
    """The colours of some rows. With no `values`, all have the one colour in `palette`."""

    palette: NDArray[np.float64]
    title: str = ""
    values: NDArray[Any] | None = None  # Numbers on the gradient, or group codes.
    gradient: ScalarMappable | None = None
    groups: list[str] = field(default_factory=list)

    def of(self, rows: NDArray[np.intp]) -> NDArray[np.float64]:
        """Return an RGBA colour for each of these rows."""
        if self.values is None:
            return np.broadcast_to(self.palette, (len(rows), 4))
        if self.gradient is not None:
            return np.asarray(self.gradient.to_rgba(self.values[rows]))
        return np.asarray(self.palette[self.values[rows]])


def one_colour(colour: Any, argument: str, alternatives: str = "") -> Colouring:
    """Give every row the same colour."""
    return Colouring(_rgba([colour], argument, alternatives))


def colouring(
    view: View,
    rows: NDArray[np.intp],
    by: Any,
    argument: str,
    *,
    gradient_cols: Any,
    palette: Any,
    title: str | None,
) -> Colouring:
    """Colour the chosen rows of a view by a colour, a measure's name, or a value for each row."""
    import pandas as pd

    if isinstance(by, str) and by in MEASURES:
        by = pd.Series(view.total(one_of(by, argument, view.measures)), name=by)
    elif isinstance(by, str) or (isinstance(by, tuple) and library("colors").is_color_like(by)):
        return one_colour(by, argument, f", one of {MEASURES}, or one value for each row")
    else:
        by = _matched(by, view, argument)
    values = by.iloc[rows]
    if title is None:
        title = None if values.name is None else texts([values.name])[0]
    if values.dtype.kind not in "iuf":
        if (count := values.nunique()) > _MOST_GROUPS:
            raise ValueError(
                f"{argument} has {count:,} groups, and at most {_MOST_GROUPS} can be drawn; merge "
                "the rare ones, or give numbers for a gradient"
            )
        return _groups(values, palette, "Groups" if title is None else title)
    numbers = values.to_numpy(float, na_value=np.nan)
    norm = library("colors").Normalize()
    norm.autoscale_None(np.ma.masked_invalid(numbers))
    gradient = library("cm").ScalarMappable(norm, colour_map(gradient_cols))
    return Colouring(np.empty((0, 4)), title or "", numbers, gradient)


def colour_map(gradient_cols: Any) -> Colormap:
    """Return a colormap from its name or from colours, low to high. Gaps are grey."""
    colors = library("colors")
    if gradient_cols is None:
        # Plasma's pale end is left out, since labels take these colours too.
        gradient_cols = colour_map("plasma")(np.linspace(0, 0.73, 16))
    if not isinstance(gradient_cols, str | colors.Colormap):
        stops = _rgba(gradient_cols, "gradient_cols")
        if len(stops) < 2:
            raise ValueError("gradient_cols needs at least two colours, from low to high")
        gradient_cols = colors.LinearSegmentedColormap.from_list("gradient", stops)
    gradient: Colormap = _registered(gradient_cols, "gradient_cols").with_extremes(bad=GREY)
    return gradient


def _matched(values: Any, view: View, argument: str) -> pd.Series:
    import pandas as pd

    index = getattr(view.table("coord"), "index", None)
    matched = match_rows(values, index, len(view.names), argument)
    if np.ndim(matched) != 1:
        raise ValueError(f"{argument} must be one column, not of shape {np.shape(matched)}")
    return pd.Series(matched).infer_objects()


def _groups(values: pd.Series, palette: Any, title: str) -> Colouring:
    factor = values.astype("category").cat
    levels = factor.categories
    # A row without a group has the code -1, and so takes the last colour.
    colours = np.vstack([_palette(palette, levels, values), _rgba([GREY], "palette")])
    return Colouring(colours, title, factor.codes.to_numpy(), groups=texts(levels))


def _palette(palette: Any, levels: pd.Index, values: pd.Series) -> NDArray[np.float64]:
    """Return a colour for each level; only the levels in use need to have one."""
    used = levels.isin(values.unique())
    if isinstance(palette, Mapping):
        if missing := [level for level in levels[used] if level not in palette]:
            raise ValueError(f"palette has no colour for the group {missing[0]!r}; add one")
        return _rgba([palette.get(level, GREY) for level in levels], "palette")
    if palette is None:
        palette = _distinct_colours(used.sum())
    elif isinstance(palette, str | library("colors").Colormap):
        named = _registered(palette, "palette")
        palette = named(np.arange(named.N) if named.N <= 20 else np.linspace(0, 1, len(levels)))
    given = _rgba(palette, "palette")
    if len(given) < used.sum():
        raise ValueError(f"palette has {len(given)} colours for {used.sum()} groups; add more")
    return given[: len(levels)] if len(given) >= len(levels) else given[used.cumsum() - 1]


def _distinct_colours(count: int) -> Any:
    if count <= len(PALETTE):
        return PALETTE
    if count <= 18:  # Strong hues, then their tints, without the grey of missing values.
        return _registered("tab20", "palette")(np.r_[0:14:2, 16, 18, 1:14:2, 17, 19])
    return _registered("turbo", "palette").resampled(count)(np.arange(count))


def _registered(name: Any, argument: str) -> Any:
    try:
        return require("matplotlib", "plot").colormaps.get_cmap(name)
    except ValueError:
        raise ValueError(
            f"{argument}={name!r} is not a matplotlib colormap; name one, such as 'viridis' or "
            "'Dark2', or give a list of colours"
        ) from None


def _rgba(colours: Any, argument: str, alternatives: str = "") -> NDArray[np.float64]:
    colors = library("colors")
    for colour in colours:
        if not colors.is_color_like(colour):
            raise ValueError(
                f"{argument}: {colour!r} is not a colour; give a matplotlib colour such as "
                f"'steelblue' or '#0072B2'{alternatives}"
            )
    return np.array([colors.to_rgba(colour) for colour in colours]).reshape(-1, 4)
