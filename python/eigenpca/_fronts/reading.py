"""What every fitting function does with its table before the fit."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from eigenpca._inputs.table import as_table

if TYPE_CHECKING:
    from eigenpca._inputs.table import Table


def read_table(x: Any, data: Any) -> Table:
    """Read a table, or the columns of `data` that a formula selects."""
    if isinstance(x, str):
        from eigenpca._inputs.formula import select

        return select(x, data)
    if data is not None:
        raise TypeError(f"data goes with a formula such as '~ a + b'; x is a {type(x).__name__}.")
    return as_table(x)
