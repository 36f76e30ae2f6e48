"""What a result shows, said once for both the console and the notebook.

Every result imports this module, so the formatters are imported only when something is shown.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from numpy.typing import NDArray

    class Labels(Protocol):
        """Anything that gives a label for a position: a list, a range, a pandas Index."""

        def __getitem__(self, position: int, /) -> object: ...


WIDTH = 80
# A table within both limits is shown whole; of a larger one, only the top left corner.
MOST_ENTRIES, LONGEST_SIDE = 10_000, 500
CORNER_ROWS, CORNER_COLUMNS, VECTOR_HEAD = 20, 10, 50


class Printed:
    """A result that shows itself through its blocks."""

    __slots__ = ()

    def _blocks(self) -> list[Block]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n".join(line for block in self._blocks() for line in block.lines())

    def _repr_html_(self) -> str:
        from .markup import document

        return document([block.html() for block in self._blocks()])


class Line:
    """A line of text, blank by default."""

    def __init__(self, text: str = "") -> None:
        self.text = text

    def lines(self) -> list[str]:
        """Give the console text."""
        return [self.text]

    def html(self) -> str:
        """Give the notebook view."""
        from .markup import paragraph

        return paragraph(self.text)


class Vector:
    """A 1-D array, with or without names."""

    def __init__(
        self, values: NDArray[Any], names: Labels | None = None, *, digits: int = 7
    ) -> None:
        self.values, self.names, self.digits = values, names, digits

    def lines(self) -> list[str]:
        """Give the console text."""
        from .layout import vector_lines

        cells, names, notes = self._shown()
        return vector_lines(cells, names, WIDTH) + notes

    def html(self) -> str:
        """Give the notebook view."""
        from .markup import paragraph, table

        cells, names, notes = self._shown()
        names = names or [f"[{position + 1}]" for position in range(len(cells))]
        return table([[cell] for cell in cells], None, names) + "".join(map(paragraph, notes))

    def _shown(self) -> tuple[list[str], list[str] | None, list[str]]:
        from .cells import format_cells

        total = len(self.values)
        count = total if total <= LONGEST_SIDE else VECTOR_HEAD
        cells = format_cells(self.values[:count], self.digits)
        return cells, _first(self.names, count), _omitted(entries=total - count)


class Matrix:
    """A 2-D array of numbers, or of ready-made text, with or without labels.

    `left` aligns cells and column labels to the left, as R does for a matrix of text.
    """

    def __init__(
        self,
        values: NDArray[Any],
        rows: Labels | None = None,
        columns: Labels | None = None,
        *,
        digits: int = 7,
        left: bool = False,
    ) -> None:
        self.values, self.rows, self.columns = values, rows, columns
        self.digits, self.left = digits, left

    def lines(self) -> list[str]:
        """Give the console text."""
        from .layout import matrix_lines

        cells, rows, columns, notes = self._shown()
        return matrix_lines(cells, rows, columns, WIDTH, left=self.left) + notes

    def html(self) -> str:
        """Give the notebook view."""
        from .markup import paragraph, table

        cells, rows, columns, notes = self._shown()
        return table(cells, rows, columns, left=self.left) + "".join(map(paragraph, notes))

    def cells(self, shown: NDArray[Any]) -> list[list[str]]:
        """Format the part that is shown, column by column."""
        from .cells import format_cells

        return [format_cells(column, self.digits) for column in shown.T]

    def _shown(self) -> tuple[list[list[str]], list[str], list[str], list[str]]:
        from .layout import column_positions, row_positions

        shown = self.values
        if shown.size > MOST_ENTRIES or max(shown.shape) > LONGEST_SIDE:
            shown = shown[:CORNER_ROWS, :CORNER_COLUMNS]
        (n, p), (all_rows, all_columns) = shown.shape, self.values.shape
        rows = _first(self.rows, n) or row_positions(n)
        columns = _first(self.columns, p) or column_positions(p)
        notes = _omitted(rows=all_rows - n, columns=all_columns - p)
        return self.cells(shown), rows, columns, notes


Block = Line | Vector | Matrix


def _first(labels: Labels | None, count: int) -> list[str] | None:
    from .cells import format_labels

    return None if labels is None else format_labels([labels[i] for i in range(count)])


def _omitted(**counts: int) -> list[str]:
    parts = [
        f"{count:,} more {noun if count > 1 else noun.removesuffix('s')}"
        for noun, count in counts.items()
        if count
    ]
    return [f" [ {' and '.join(parts)} not shown ]"] if parts else []
