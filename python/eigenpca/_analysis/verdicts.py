"""What a monitor says about rows."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from eigenpca._printing.blocks import Block, Line, Matrix, Printed


@dataclass(repr=False, eq=False, slots=True)
class Verdicts(Printed):
    """Each row's `t2`, `spe` and `outlier`, and the two limits that they were held to.

    The three are Series for labelled rows, arrays for others, and plain numbers for a 1-D row.
    """

    t2: Any
    spe: Any
    outlier: Any
    t2_limit: float
    spe_limit: float

    def _blocks(self) -> list[Block]:
        flagged, total = np.flatnonzero(self.outlier), np.size(self.outlier)
        blocks: list[Block] = [
            Line(
                f"Outliers: {len(flagged):,} of {total:,} row{'' if total == 1 else 's'} "
                f"(t2 > {self.t2_limit:.4g} or spe > {self.spe_limit:.4g})"
            )
        ]
        shown = np.zeros(1, int) if total == 1 else flagged
        if len(shown):
            names = self.t2.index[shown] if hasattr(self.t2, "index") else shown
            values = np.column_stack([self.t2, self.spe])[shown]
            blocks += [Line(), Matrix(values, names, ("t2", "spe"), digits=4)]
        return blocks


@dataclass(frozen=True, repr=False, eq=False)
class Contributions(Printed):
    """Each variable's part of each row's `t2` and `spe`. The parts of a row add up to its value."""

    t2: Any
    spe: Any

    def _blocks(self) -> list[Block]:
        if self.t2.ndim == 1:
            values = np.column_stack([self.t2, self.spe])
            return [Matrix(values, getattr(self.t2, "index", None), ("t2", "spe"), digits=4)]
        labels = getattr(self.t2, "axes", (None, None))
        t2, spe = (Matrix(np.asarray(part), *labels, digits=4) for part in (self.t2, self.spe))
        return [Line("$t2"), t2, Line(), Line("$spe"), spe]
