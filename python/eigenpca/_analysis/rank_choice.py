"""The answer to "how many components?", with its evidence."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from eigenpca._printing.blocks import Block, Line, Matrix, Printed

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import NDArray

_ROWS_PAST_RANK = 10


@dataclass(frozen=True, repr=False, eq=False)
class RankChoice(Printed):
    """What `choose_rank` and `estim_ncp` return.

    Attributes
    ----------
    rank : int
        The number of components to keep. 0 means that none stands out.
    method : str
        The rule that chose it.
    threshold : ndarray or None
        The value that each eigenvalue had to exceed. None for `estim_ncp`.
    curve : DataFrame
        By rank: ``eigenvalue`` and ``threshold``, or for `estim_ncp` the ``criterion``.
    """

    rank: int
    method: str
    threshold: NDArray[np.float64] | None
    curve: pd.DataFrame

    def _blocks(self) -> list[Block]:
        shown = self.curve.loc[: self.rank + _ROWS_PAST_RANK]
        hidden = len(self.curve) - len(shown)
        return [
            Line(f"Components to keep ({self.method}): {self.rank}"),
            Line(),
            Matrix(shown.to_numpy(), shown.index, shown.columns, digits=4),
            *([Line(f" [ {hidden:,} more in curve ]")] if hidden else []),
        ]
