"""One table split into its active part and its supplementary rows, variables and factors."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from eigenpca._inputs.arguments import integer_in, shown
from eigenpca._inputs.arrays import as_array
from eigenpca._inputs.frames import as_frame, is_pandas
from eigenpca._inputs.labels import label_name
from eigenpca._inputs.matching import match_rows
from eigenpca._inputs.sparse import is_sparse
from eigenpca._inputs.table import Table, as_table, frame_table
from eigenpca._model.factors import as_factor

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray

    from eigenpca._model.factors import Factor


class Roles(NamedTuple):
    """The parts of a table. Those of an array are labelled by their positions in it."""

    active: Table
    rows: Table | None
    variables: Table | None
    factors: list[Factor] | None
    active_rows: NDArray[np.intp]
    active_columns: NDArray[np.intp]
    labelled: bool


def split(x: Any, ind_sup: Any, quanti_sup: Any, quali_sup: Any) -> Roles:
    """Split `x`. The active part is a view, unless it is scattered."""
    frame = as_frame(x)
    source = _numbered(x) if frame is None else frame
    by_label = frame is not None
    extra = _positions(ind_sup, source.index, by_label, "ind_sup", "row")
    quanti = _positions(quanti_sup, source.columns, by_label, "quanti_sup", "column")
    quali = _positions(quali_sup, source.columns, by_label, "quali_sup", "column")
    both = set(quanti.tolist()) & set(quali.tolist())
    if both:
        name = label_name(source.columns, min(both))
        raise ValueError(f"Column {name} is in both quanti_sup and quali_sup. Give it one role.")
    n, p = source.shape
    rows, columns = np.delete(np.arange(n), extra), np.delete(np.arange(p), [*quanti, *quali])
    if len(extra) and len(rows) < 2:
        raise ValueError(f"ind_sup leaves {len(rows)} of {n} rows active; at least 2 are needed.")
    if p and not len(columns):
        raise ValueError(
            f"quanti_sup and quali_sup leave 0 of {p} columns active; at least 1 is needed."
        )
    contiguous = len(rows) and rows[-1] - rows[0] + 1 == len(rows)
    kept = slice(rows[0], rows[-1] + 1) if contiguous else rows
    numbers = _numbers(source, columns)
    active = numbers.take_rows(kept) if len(extra) else numbers
    variables = _numbers(source, quanti) if len(quanti) else None
    if variables is not None:
        cells = Table(variables.cells).take_rows(kept).cells
        variables = Table(cells, active.index, variables.columns)
    factors = [_factor(source, position) for position in quali.tolist()]
    return Roles(
        active,
        numbers.take_rows(extra) if len(extra) else None,
        variables,
        [factor._replace(codes=factor.codes[kept]) for factor in factors] or None,
        rows,
        columns,
        by_label,
    )


def _numbered(x: Any) -> Any:
    """Label an array by position, so that errors point into it and not into one of its parts."""
    import pandas as pd

    if not is_sparse(x) and (array := as_array(x, "x")).ndim == 2:
        if array.dtype.kind not in "biuf":
            return pd.DataFrame(array, dtype=object, copy=False)
        x = array
    table = as_table(x)
    return Table(table.cells, *map(pd.RangeIndex, table.shape))


def _numbers(source: Any, positions: NDArray[np.intp]) -> Table:
    every = np.array_equal(positions, np.arange(source.shape[1]))
    if isinstance(source, Table):
        return source if every else source.take_columns(positions)
    return frame_table(source, "x", None if every else positions)


def _factor(source: Any, position: int) -> Factor:
    if isinstance(source, Table):
        return as_factor(source.take_columns([position]).to_numpy()[:, 0], position)
    return as_factor(source.iloc[:, position], source.columns[position])


def _positions(
    chosen: Any, labels: pd.Index, by_label: bool, argument: str, noun: str
) -> NDArray[np.intp]:
    """Find one label or position, several, or those that a mask marks."""
    if chosen is None:
        return np.empty(0, np.intp)
    wanted: Any = [chosen] if _is_one_label(chosen, labels) else chosen
    # tolist() is quicker, but would turn NumPy's dates into integers.
    plain = isinstance(wanted, np.ndarray) and wanted.dtype.kind in "biu"
    wanted = wanted.tolist() if plain else list(wanted)
    if wanted and set(map(type, wanted)) <= {bool, np.bool_}:
        if is_pandas(chosen) and by_label:
            wanted = match_rows(chosen, labels, len(labels), argument)
        if len(wanted) != len(labels):
            raise ValueError(
                f"The mask {argument} has {len(wanted)} entries; expected {len(labels)}, "
                f"one for each {noun}."
            )
        return np.flatnonzero(wanted)
    if by_label:
        positions = _find(wanted, labels, argument, noun)
    else:
        count, what = len(labels), f"x has no labels, so each {noun} in {argument}"
        positions = [integer_in(entry, what, -count, count - 1) % count for entry in wanted]
    found = np.array(positions, np.intp)
    if len(found) > 1 and (uses := np.bincount(found)).max() > 1:
        name = label_name(labels, int(uses.argmax()))
        raise ValueError(f"{argument} names {noun} {name} more than once. List it once.")
    return found


def _is_one_label(chosen: Any, labels: pd.Index) -> bool:
    if isinstance(chosen, tuple) and chosen:
        return labels.nlevels > 1 and not isinstance(chosen[0], tuple)
    return isinstance(chosen, str | bytes) or not np.iterable(chosen)


def _find(wanted: list[Any], labels: pd.Index, argument: str, noun: str) -> list[int]:
    import pandas as pd

    positions = []
    for label in wanted:
        try:
            place = labels.get_loc(label)
        except (KeyError, TypeError, pd.errors.InvalidIndexError):
            axis = "index" if noun == "row" else "columns"
            raise ValueError(
                f"{argument} names {shown(label)}, which is no {noun} of x. Use labels such as "
                f"{shown(labels[-3:].tolist())}; to select by position, pass x.{axis}[positions]."
            ) from None
        if not isinstance(place, int | np.integer):
            places = np.arange(len(labels))[place]
            if len(places) != 1:
                raise ValueError(
                    f"{argument} names {shown(label)}, which matches {len(places)} {noun}s of x. "
                    "Make the labels unique, or pass a boolean mask."
                )
            place = places[0]
        positions.append(int(place))
    return positions
