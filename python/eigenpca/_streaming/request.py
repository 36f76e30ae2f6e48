"""The options of a fit in chunks, which can be checked long before the last chunk comes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from eigenpca._inputs.arguments import integer_in
from eigenpca._inputs.columns import SINGLE
from eigenpca._model.faults import explain, too_few_rows
from eigenpca._model.options import as_cut, as_statistic
from eigenpca._model.state import Model
from eigenpca._native import CoreError, core

if TYPE_CHECKING:
    from eigenpca._inputs.table import Table
    from eigenpca._streaming.tally import Tally

# Rounded shares can add up to just over 1, which would leave rounding error for a divisor.
_LEAST_WEIGHT = 1.05


class Request(NamedTuple):
    """`prcomp`'s options as the caller gave them."""

    center: Any
    scale: Any
    rank: int | None
    tol: float | None
    variance: float | None

    def check_cut(self) -> None:
        """Check what can be checked before the columns are known."""
        most = 1 if self.rank is None else integer_in(self.rank, "rank", 1)
        as_cut(self.rank, self.tol, self.variance, most)

    def checked(self, header: Table, rows: int | None = None) -> tuple[Any, Any, int, float, float]:
        """Give the options as the core takes them, for a table with the columns of `header`."""
        most = header.shape[1] if rows is None else min(rows, header.shape[1])
        return (
            as_statistic(self.center, header, "center"),
            as_statistic(self.scale, header, "scale"),
            *as_cut(self.rank, self.tol, self.variance, most),
        )

    def fit(self, tally: Tally, threads: int) -> Model:
        """Fit the rows of a tally."""
        if tally.weight < _LEAST_WEIGHT:
            if tally.weight == tally.height:
                raise too_few_rows(tally.height)
            raise ValueError(
                "The weights are frequencies, so they must add up to more than 1; "
                f"got {tally.weight:.2g}. Multiply shares by the number of rows."
            )
        options = self.checked(tally.header, tally.n_obs)
        summary: Any = tally.settled(threads).summary
        try:
            fitted = core.fit_summary(summary, *options, threads)
        except CoreError as fault:
            header = tally.header
            header.dtype = SINGLE if summary[2] else header.dtype
            raise explain(fault, header) from None
        centered, scaled = (option is not False for option in options[:2])
        return Model(*fitted, tally.n_obs, "prcomp", centered, scaled, None, tally.columns)
