"""Cells of text arranged in lines, wrapped as R's console wraps them."""

from collections.abc import Iterator, Sequence

from .cells import display_width, escape_controls


def vector_lines(cells: list[str], names: list[str] | None, width: int) -> list[str]:
    """Lay out a vector under its names, or after the position of each line's first entry."""
    if not cells:
        return ["numeric(0)" if names is None else "named numeric(0)"]
    if names is None:
        cells, size = _aligned(cells)
        margin = len(str(len(cells))) + 2
        count = max(1, (width - margin) // (size + 1))
        return [
            " ".join([f"[{start + 1}]".rjust(margin), *cells[start : start + count]])
            for start in range(0, len(cells), count)
        ]
    both, size = _aligned(names + cells)
    names, cells = both[: len(names)], both[len(names) :]
    count = max(1, width // (size + 1))
    return [
        " ".join(row[start : start + count]) + " "
        for start in range(0, len(cells), count)
        for row in (names, cells)
    ]


def matrix_lines(
    cells: Sequence[list[str]],
    rows: list[str],
    columns: list[str],
    width: int,
    *,
    left: bool = False,
) -> list[str]:
    """Lay out columns of cells; those that do not fit continue below, with the row labels again."""
    if not rows and not columns:
        return ["<0 x 0 matrix>"]
    margin, margin_size = _aligned(["", *rows] if rows else [" " * len("[1,]")], left=True)
    aligned = [
        _aligned([name, *column], left=left) for name, column in zip(columns, cells, strict=True)
    ]
    return [
        " ".join(line)
        for panel in _panels(aligned, width - margin_size)
        for line in zip(margin, *panel, strict=True)
    ]


def row_positions(count: int) -> list[str]:
    """Give R's labels for the rows of an unlabelled matrix."""
    size = len(str(count + 1)) + 3
    return [f"[{row + 1},]".rjust(size) for row in range(count)]


def column_positions(count: int) -> list[str]:
    """Give R's labels for the columns of an unlabelled matrix."""
    return [f"[,{column + 1}]" for column in range(count)]


def _panels(columns: list[tuple[list[str], int]], room: int) -> Iterator[list[list[str]]]:
    panel: list[list[str]] = []
    used = 0
    for column, size in columns:
        if panel and used + size + 1 >= room:
            yield panel
            panel, used = [], 0
        panel.append(column)
        used += size + 1
    yield panel


def _aligned(texts: list[str], *, left: bool = False) -> tuple[list[str], int]:
    """Pad the texts to the widest of them, and give that width."""
    pad = str.ljust if left else str.rjust
    joined = "".join(texts)
    if escape_controls(joined) != joined:
        texts = list(map(escape_controls, texts))
    if joined.isascii():
        size = max(map(len, texts))
        return [pad(text, size) for text in texts], size
    size = max(map(display_width, texts))
    return [pad(text, size + len(text) - display_width(text)) for text in texts], size
