"""Errors that say which fit of a stack failed, in the user's own labels."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from eigenpca._inputs.table import Table
from eigenpca._model.faults import explain
from eigenpca._native import CoreError

if TYPE_CHECKING:
    from eigenpca._many.state import Models


def fit_error(models: Models, fit: int, table: Table) -> ValueError:
    """Give the error for a bad fit. `table` is the input, or that one table of a batch."""
    layout = models.layout
    return ValueError(
        f"{layout.name(fit)} cannot be fitted. {explain(_fault(models, fit), table, '')} "
        f'To fit the other {layout.kind}s, pass errors="skip".'
    )


def skipped_error(models: Models, fit: int) -> ValueError:
    """Say why a fit was skipped. The cells are gone by now, so only labels are used."""
    layout, fault = models.layout, _fault(models, fit)
    rows = layout.row_labels(fit) if layout.kind == "table" else layout.rows
    labels = Table(np.empty((0, 0), models.sdev.dtype), rows, layout.variables)
    kind, row, column, _ = fault.args
    reason = (
        f"Row {labels.row_name(row)}, column {labels.column_name(column)} is missing or infinite."
        if kind == CoreError.NONFINITE
        else explain(fault, labels)
    )
    return ValueError(f"{layout.name(fit)} was skipped. {reason} `ok` marks the good fits.")


def _fault(models: Models, fit: int) -> CoreError:
    kind, row, column, count = models.faults[fit].tolist()
    if kind == CoreError.NONFINITE and models.layout.kind != "table":
        row = models.layout.user_row(fit, row)
    return CoreError(kind, row, column, count)
