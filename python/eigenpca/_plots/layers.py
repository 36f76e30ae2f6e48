"""The layers of a map: a result's active and supplementary elements as marks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from eigenpca._analysis.ellipses import ELLIPSE_TYPES
from eigenpca._analysis.summarize import ACTIVE, SUPPLEMENTARY, Selection, View, some_of
from eigenpca._inputs.arguments import flag, number_in, one_of
from eigenpca._model.result import Result, as_result
from eigenpca._plots.canvas import (
    GREEN,
    GREY,
    INK,
    VERMILION,
    checked_plane,
    fit_view,
    library,
    start_map,
)
from eigenpca._plots.colours import colouring, one_colour
from eigenpca._plots.groups import draw_means, draw_outlines
from eigenpca._plots.keys import draw_keys
from eigenpca._plots.marks import Marks, draw_marks

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_REPELLED_LABELS = 250
_MOST_LABELS = 5000
_SUPPLEMENTARY_STYLES: dict[str, tuple[str, dict[str, Any]]] = {
    "ind_sup": (GREEN, {"marker": "D"}),
    "quali_sup": (VERMILION, {"marker": "s"}),
    "quanti_sup": (GREEN, {"arrows": True, "dashed": True}),
}


@dataclass
class Map:
    """Gathers and checks a map's layers, so that bad input leaves no half-drawn figure."""

    res: Result
    axes: Sequence[int]
    label: str = "auto"
    invisible: str | Sequence[str] = ()
    gradient_cols: Any = None
    palette: Any = None
    legend_title: str | None = None

    def __post_init__(self) -> None:
        self.axes = checked_plane(self.axes, len(as_result(self.res).sdev))
        one_of(self.label, "label", ("auto", "all", "none", *ACTIVE))
        self.invisible = some_of(self.invisible, "invisible", ACTIVE + SUPPLEMENTARY)
        self.layers: list[Marks] = []
        self.views: dict[str, View] = {}
        self._outlines: tuple[str, float] | None = None

    def add_individuals(self, by: Any, selection: Selection | None) -> None:
        """Add the individuals, and the supplementary individuals and categories."""
        # A fit in chunks has no rows of its own, so those placed on it stand in for them.
        placed = self.res.ind_sup is not None and self.res.x is None
        self.views["ind"] = View(self.res, "ind_sup" if placed else "ind", self.axes)
        self._add("ind", "coord", by, selection, [] if placed else ["ind_sup", "quali_sup"])

    def add_variables(self, by: Any, selection: Selection | None, measure: str = "coord") -> None:
        """Add the active and supplementary variables, at their "coord" or "cor"."""
        self.views["var"] = View(self.res, "var", self.axes)
        self._add("var", measure, by, selection, ["quanti_sup"])

    def add_outlines(self, wanted: bool, kind: str, level: float) -> None:
        """Ask for an outline around each group of individuals."""
        one_of(kind, "ellipse_type", ELLIPSE_TYPES)
        level = number_in(level, "ellipse_level", 0, 1, closed=(False, False))
        self._outlines = (kind, level) if flag(wanted, "add_ellipses") else None

    def stretch_arrows(self, factor: float) -> None:
        """Multiply the length of every arrow."""
        self.layers = [
            replace(marks, xy=marks.xy * factor) if marks.arrows else marks for marks in self.layers
        ]

    def draw(self, ax: Axes | None, title: str, *, repel: bool, circle: bool = False) -> Axes:
        """Draw all that was added."""
        shown = [marks for marks in self.layers if marks.name not in self.invisible]
        count = sum(len(marks.xy) for marks in shown if marks.labelled)
        if count > (_MOST_REPELLED_LABELS if flag(repel, "repel") else _MOST_LABELS):
            raise ValueError(
                f"label={self.label!r} asks for {count:,} labels, and the most is "
                f"{_MOST_REPELLED_LABELS}, or {_MOST_LABELS:,} with repel=False; use label='auto', "
                "or choose rows with select_ind or select_var"
            )
        ax = start_map(ax, self.res, list(self.axes), title)
        draw_marks(ax, *shown, repel=repel)
        for marks in self.layers:
            if marks.name == "ind":
                draw_means(ax, marks)
                if self._outlines:
                    draw_outlines(ax, marks, *self._outlines)
        if circle:
            ax.add_patch(library("patches").Circle((0, 0), 1, fill=False, color=GREY, gid="circle"))
            ax.update_datalim([(-1.15, 0), (1.15, 0)])  # Long arrows need room for their names.
        fit_view(ax)
        draw_keys(ax, *self.layers)
        return ax

    def _add(
        self, element: str, measure: str, by: Any, selection: Selection | None, extras: list[str]
    ) -> None:
        view = self.views[element]
        rows = view.select(selection, f"select_{element}")
        colours = colouring(
            view,
            rows,
            by,
            f"col_{element}",
            gradient_cols=self.gradient_cols,
            palette=self.palette,
            title=None if self.has_key() else self.legend_title,
        )
        labelled = None if self.label == "auto" else self.label in ("all", element)
        xy, names = view.columns(measure)[rows], view.names[rows]
        self.layers.append(Marks(element, xy, names, colours, element == "var", labelled))
        for name in extras:
            if getattr(self.res, name) is not None and name not in self.invisible:
                view = View(self.res, name, self.axes)
                colour, style = _SUPPLEMENTARY_STYLES[name]
                # Beside coloured rows, one more hue would read as a group or a value.
                plain = one_colour(colour if colours.values is None else INK, name)
                xy = view.columns(measure)
                self.layers.append(Marks(name, xy, view.names, plain, labelled=labelled, **style))

    def has_key(self) -> bool:
        """Tell whether any layer so far has more than one colour."""
        return any(marks.colouring.values is not None for marks in self.layers)
