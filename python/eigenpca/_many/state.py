"""Everything that a stack of fits knows, and which of the user's rows each fit saw."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from eigenpca._inputs.labels import label_name
from eigenpca._model.state import METHODS, Model, frozen

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray


class Layout(NamedTuple):
    """Fit i takes `sizes[i]` rows from `starts[i]`, counted after the rows are put in `order`."""

    kind: Literal["table", "group", "window"]
    index: Any  # the fits' labels: a pandas Index, or an array of positions
    starts: NDArray[Any]
    sizes: NDArray[Any]
    rows: pd.Index | None
    variables: pd.Index | None
    order: NDArray[Any] | None = None
    places: NDArray[Any] | None = None  # of the given rows among the ordered ones

    def span(self, fit: int) -> slice:
        """Give the place of a fit's rows among the ordered ones."""
        start = int(self.starts[fit])
        return slice(start, start + int(self.sizes[fit]))

    def row_labels(self, fit: int) -> pd.Index | None:
        """Give the labels of a fit's rows."""
        if self.rows is None:
            return None
        return self.rows[self.span(fit) if self.order is None else self.order[self.span(fit)]]

    def user_row(self, fit: int, row: int) -> int:
        """Turn a row of one fit into a position in the table as it was given."""
        place = int(self.starts[fit]) + row
        return place if self.order is None else int(self.order[place])

    def name(self, fit: int) -> str:
        """Name a fit at the start of a sentence."""
        subject = "The window that ends at row" if self.kind == "window" else self.kind.title()
        return f"{subject} {label_name(self.index, fit)}"


class Models(NamedTuple):
    """The fields of `Model`, with one slot for each fit. The core returns those up to `faults`."""

    sdev: NDArray[Any]
    all_sdev: NDArray[Any]
    rotation: NDArray[Any]
    statistics: NDArray[Any]
    scores: NDArray[Any] | None  # of the ordered rows, or of each window's last row
    dist: NDArray[Any] | None
    total_sdev: NDArray[Any]
    methods: NDArray[Any]
    faults: NDArray[Any]  # CoreError's arguments, or zeros
    centered: bool
    scaled: bool
    layout: Layout

    @property
    def divisors(self) -> NDArray[Any]:
        """Give each fit's n - 1."""
        return self.layout.sizes.astype(np.float64) - 1

    def model(self, fit: int) -> Model:
        """Take out one good fit, without the null axes that pad a small group."""
        layout, method = self.layout, int(self.methods[fit])
        n = int(layout.sizes[fit])
        kept = min(n, self.sdev.shape[1])
        scores = dist = None
        if self.scores is not None and self.dist is not None and layout.kind != "window":
            scores, dist = (
                _leading(self.scores[layout.span(fit)], kept),
                self.dist[layout.span(fit)],
            )
        return Model(
            sdev=self.sdev[fit, :kept],
            all_sdev=self.all_sdev[fit, : kept if METHODS[method] == "krylov" else n],
            rotation=_leading(self.rotation[fit], kept),
            statistics=self.statistics[fit],
            scores=scores,
            dist=dist,
            total_sdev=float(self.total_sdev[fit]),
            divisor=n - 1.0,
            method=method,
            n_obs=n,
            front="prcomp",
            centered=self.centered,
            scaled=self.scaled,
            index=layout.row_labels(fit),
            variables=layout.variables,
        )


def _leading(table: NDArray[Any], count: int) -> NDArray[Any]:
    return frozen(np.ascontiguousarray(table[:, :count]))
