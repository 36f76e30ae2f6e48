"""Coordinates, cos2 and contributions of rows or variables over several axes at once."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._inputs.arguments import integer_in, number_in, one_of
from eigenpca._inputs.frames import as_frame, is_pandas
from eigenpca._model.result import Result, as_result, unedited

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray

MEASURES = ("coord", "cos2", "contrib")
ACTIVE = ("var", "ind")
SUPPLEMENTARY = ("ind_sup", "quanti_sup", "quali_sup")

Selection = Mapping[str, Any]


def facto_summarize(
    res: Result,
    element: str,
    *,
    result: str | Sequence[str] | None = None,
    axes: int | Sequence[int] = (1, 2),
    select: Selection | None = None,
) -> pd.DataFrame:
    """Summarise the variables or individuals over several axes, as factoextra does.

    Parameters
    ----------
    res : Result
        A fitted PCA.
    element : {"var", "ind", "ind_sup", "quanti_sup", "quali_sup"}
        What the rows of the table are.
    result : str or sequence of str, optional
        Which of "coord", "cos2" and "contrib" to give. By default, all that the element has.
    axes : int or sequence of int
        The axes, counted from 1.
    select : dict, optional
        Keeps some rows: ``{"name": [...]}``, ``{"cos2": 0.6}`` (at least 0.6), ``{"cos2": 5}``
        or ``{"contrib": 5}`` (the five largest). Several keys apply in that order.

    Returns
    -------
    DataFrame
        ``name``; a ``Dim.i`` for each axis and ``coord``, the sum of their squares; ``cos2``,
        summed over the axes; and ``contrib``, averaged with the eigenvalues as weights.
    """
    import pandas as pd

    view = View(res, one_of(element, "element", ACTIVE + SUPPLEMENTARY), axes)
    table: dict[str, Any] = {"name": view.names.to_flat_index()}
    for name in view.measures if result is None else some_of(result, "result", view.measures):
        if name == "coord":
            headings = [f"Dim.{axis}" for axis in view.axes]
            table.update(zip(headings, view.columns("coord").T, strict=True))
        table[name] = view.total(name)
    return pd.DataFrame(table, index=view.names).iloc[view.select(select, "select")]


def checked_axes(axes: Any, count: int, argument: str = "axes") -> list[int]:
    """Return distinct axis numbers between 1 and `count`."""
    numbers = [integer_in(axis, argument, 1, count) for axis in _listed(axes)]
    if not numbers or len(set(numbers)) < len(numbers):
        raise ValueError(f"{argument}={axes!r} must list different axes, from 1 to {count}")
    return numbers


def some_of(values: Any, argument: str, choices: Sequence[str]) -> list[str]:
    """Check one of `choices`, or several."""
    return [one_of(value, argument, choices) for value in _listed(values)]


def _listed(values: Any) -> list[Any]:
    return list(values) if np.iterable(values) and not isinstance(values, str) else [values]


def row_names(table: Any) -> pd.Index:
    """Return the row labels of a table; an array's are its positions."""
    import pandas as pd

    return table.index if is_pandas(table) else pd.RangeIndex(len(table))


class View:
    """One element of a result, such as its variables, on some of its axes."""

    def __init__(self, res: Result, element: str, axes: int | Sequence[int]) -> None:
        self.axes = checked_axes(axes, len(as_result(res).sdev))
        self._source = getattr(unedited(res), element)
        self._tables: dict[str, Any] = {}
        if self._source is None:
            raise ValueError(f"This result has no {element}; add it with res.supplement(...)")
        self.measures = MEASURES if element in ACTIVE else MEASURES[:2]
        self.names = row_names(self.table("coord"))
        self._positions = np.subtract(self.axes, 1)
        self._sdev = res.sdev[self._positions].astype(float)

    def table(self, measure: str) -> Any:
        """Return one table over every axis, in memory: a Dask fit's is computed, once."""
        if measure not in self._tables:
            table = getattr(self._source, measure)
            frame = as_frame(table)
            self._tables[measure] = np.asarray(table) if frame is None else frame
        return self._tables[measure]

    def columns(self, measure: str) -> NDArray[np.float64]:
        """Return one table, with a column for each axis."""
        return np.asarray(self.table(measure))[:, self._positions].astype(float)

    def total(self, measure: str) -> NDArray[np.float64]:
        """Return "coord", "cos2" or "contrib" over all the axes together."""
        columns = self.columns(measure)
        if measure == "contrib":
            weights = (self._sdev / self._sdev.max()) ** 2 if self._sdev.any() else None
            return np.asarray(np.average(columns, axis=1, weights=weights))
        return np.asarray((columns**2 if measure == "coord" else columns).sum(axis=1))

    def select(self, selection: Selection | None, argument: str) -> NDArray[np.intp]:
        """Return the positions of the rows that a selection keeps."""
        rows = np.arange(len(self.names))
        if selection is None:
            return rows
        if not isinstance(selection, Mapping):
            raise TypeError(
                f"{argument} must be a dict such as {{'name': [...]}}, {{'cos2': 0.5}} or "
                f"{{'contrib': 5}}, not {type(selection).__name__}"
            )
        asked = {
            one_of(key, f"a key of {argument}", ("name", *self.measures[1:])): value
            for key, value in selection.items()
            if value is not None
        }
        if "name" in asked:
            rows = self._named(asked["name"], argument)
        for measure in ("cos2", "contrib"):
            if measure in asked:
                rows = self._best(rows, measure, asked[measure], f"{argument}[{measure!r}]")
        return rows

    def _named(self, names: Any, argument: str) -> NDArray[np.intp]:
        wanted = _listed(names)
        known = self.names.to_flat_index()
        unknown = [name for name in wanted if name not in known]
        if unknown or not wanted:
            problem = f"{unknown[0]!r}, which is not in the fit" if unknown else "nothing"
            raise ValueError(f"{argument} names {problem}; use labels like {known[:3].tolist()}")
        return np.flatnonzero(known.isin(wanted))

    def _best(
        self, rows: NDArray[np.intp], measure: str, bar: Any, argument: str
    ) -> NDArray[np.intp]:
        values = self.total(measure)[rows]
        if measure == "cos2" and number_in(bar, argument, 0, np.inf) <= 1:
            if not (values >= bar).any():
                raise ValueError(f"{argument}={bar} keeps nothing; the largest is {values.max():g}")
            return np.compress(values >= bar, rows)
        return rows[np.argsort(-values, kind="stable")[: integer_in(bar, argument, 1)]]
