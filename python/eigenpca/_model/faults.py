"""Words and labels for the faults that the core finds."""

from eigenpca._inputs.faults import constant_error, nonfinite_error
from eigenpca._inputs.table import Table
from eigenpca._native import CoreError, core

FIT_CURE = 'For missing values, pass missing="drop" or missing="impute".'
PLAIN_CURE = "Drop or fill those cells first."


def explain(fault: CoreError, table: Table, cure: str = PLAIN_CURE) -> ValueError:
    """Give the error to raise for `fault`; `cure` says what to do about missing values."""
    kind, row, column, count = fault.args
    if kind == CoreError.NONFINITE:
        return nonfinite_error(table, row, column, count, cure)
    if kind == CoreError.CONSTANT:
        return constant_error(table, column)
    if kind == CoreError.TOO_FEW_ROWS:
        return too_few_rows(count)
    if kind == CoreError.ASYMMETRIC:
        return ValueError(
            f"The matrix must be symmetric, but its cell in row {table.row_name(row)}, column "
            f"{table.column_name(column)} differs from its mirror image."
        )
    return ValueError(
        f"The values are too large: the result would overflow {table.dtype}. "
        "Express the table in smaller units."
    )


def require_finite(table: Table, cure: str = PLAIN_CURE) -> None:
    """Raise an error that names the first missing or infinite cell, if there is one."""
    try:
        core.require_finite(table.cells)
    except CoreError as fault:
        raise explain(fault, table, cure) from None


def too_few_rows(count: int, least: int = 2) -> ValueError:
    """Give the error for a table that is too short."""
    rows = "1 row" if count == 1 else f"{count} rows"
    return ValueError(
        f"The table has {rows}; at least {least} {'is' if least == 1 else 'are'} needed."
    )
