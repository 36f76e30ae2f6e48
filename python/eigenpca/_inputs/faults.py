"""Errors for the faults that the core finds during its pass over a table."""

import numpy as np

from eigenpca._inputs.table import Table


def nonfinite_error(table: Table, row: int, column: int, count: int, cure: str) -> ValueError:
    """Describe the first of `count` cells that are missing or infinite."""
    value = table.take_rows(slice(row, row + 1)).to_numpy()[0, column]
    kind = "an infinite" if np.isinf(value) else "a missing"
    total = "1 cell is" if count == 1 else f"{count:,} cells are"
    return ValueError(
        f"Row {table.row_name(row)}, column {table.column_name(column)} holds {kind} value "
        f"({value}); in all, {total} missing or infinite. {cure}".rstrip()
    )


def constant_error(table: Table, column: int) -> ValueError:
    """Describe a column that has no spread to divide by."""
    return ValueError(
        f"Column {table.column_name(column)} is constant, so it cannot be scaled to unit "
        "variance. Drop it, or do not scale."
    )
