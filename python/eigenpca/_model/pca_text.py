"""The text of a `pca` result, and its summary as FactoMineR prints it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from eigenpca._model.categories import printed_levels
from eigenpca._model.summary import squared, variance_shares
from eigenpca._model.tables import Individuals, Variables
from eigenpca._printing.blocks import LONGEST_SIDE, Line, Matrix
from eigenpca._printing.cells import display_width, format_cells, format_labels
from eigenpca._printing.reports import listing_report

if TYPE_CHECKING:
    from collections.abc import Iterator

    from numpy.typing import NDArray

    from eigenpca._model.state import Model
    from eigenpca._printing.blocks import Block

_ROWS, _AXES, _DECIMALS = 10, 3, 3
_HEADINGS = {"contrib": "ctr", "cos2": "cos2", "v_test": "v.test"}
_CONTENTS = {
    "eig": "eigenvalues and their percentages",
    "var": "variables: coord, cor, cos2, contrib",
    "ind": "individuals: coord, cos2, contrib, dist",
    "ind_sup": "supplementary individuals: coord, cos2, dist",
    "quanti_sup": "supplementary variables: coord, cor, cos2",
    "quali_sup": "supplementary categories: coord, cos2, dist, v_test, eta2",
}


class _Section(NamedTuple):
    title: str
    size: int
    names: list[str]  # of the rows that are shown
    tables: dict[str, NDArray[Any]]


def contents_blocks(model: Model) -> list[Block]:
    """Say what was analysed, and list the tables."""
    (p, k), extra = model.rotation.shape, model.supplementary or {}
    held = {"eig", "var", *extra} | (set() if model.scores is None else {"ind"})
    title = f"PCA of {model.n_obs:,} x {p:,} (individuals x variables), with ncp = {k}"
    return listing_report(
        title, [(f".{name}", _CONTENTS[name]) for name in _CONTENTS if name in held]
    )


def summary_blocks(model: Model) -> list[Block]:
    """Give the eigenvalues, then the first rows of each element on the first axes."""
    count = min(len(model.all_sdev), (model.n_obs or 0) - 1)
    percent = 100 * variance_shares(model, count)
    eigenvalues = np.array([squared(model.all_sdev[:count]), percent, percent.cumsum()])
    rows = ("Variance", "% of var.", "Cumulative % of var.")
    axes = [f"Dim.{axis + 1}" for axis in range(count)]
    blocks: list[Block] = [Line("Eigenvalues"), _Rounded(eigenvalues, rows, axes)]
    sections = list(_sections(model))
    # FactoMineR leaves room for the names of the variables that it does not show, too.
    names = _names(model.variables, len(model.rotation), "V", LONGEST_SIDE)
    width = max(map(display_width, names + [name for part in sections for name in part.names]))
    for section in sections:
        first = f" (the {_ROWS} first)" if section.size > _ROWS else ""
        blocks += [Line(), Line(section.title + first), _table(section, width)]
    return blocks


def _sections(model: Model) -> Iterator[_Section]:
    extra = model.supplementary or {}

    def supplementary(kind: str, one: str, many: str, names: Any = None) -> Iterator[_Section]:
        coord, index = extra[kind]["coord"]
        tables = {name: table.values for name, table in extra[kind].items()}
        names = names or _names(index, len(coord), "V" if kind == "quanti_sup" else "")
        if len(coord):
            title = f"Supplementary {one if len(coord) == 1 else many}"
            yield _Section(title, len(coord), names[:_ROWS], tables)

    if model.scores is not None and model.dist is not None:
        weights = None if model.row_weights is None else model.row_weights[:_ROWS]
        head = model._replace(
            scores=model.scores[:_ROWS], dist=model.dist[:_ROWS], row_weights=weights, index=None
        )
        tables = _tables(Individuals(head), "dist", "coord", "contrib", "cos2")
        yield _Section("Individuals", len(model.dist), _names(model.index, len(model.dist)), tables)
    if "ind_sup" in extra:
        yield from supplementary("ind_sup", "individual", "individuals")
    count = len(model.rotation)
    tables = _tables(Variables(model._replace(variables=None)), "coord", "contrib", "cos2")
    yield _Section("Variables", count, _names(model.variables, count, "V"), tables)
    if "quanti_sup" in extra:
        yield from supplementary("quanti_sup", "continuous variable", "continuous variables")
    if "quali_sup" in extra:
        names = [name for _, name in printed_levels(model, answers=True)]
        yield from supplementary("quali_sup", "categories", "categories", names)


def _tables(element: object, *names: str) -> dict[str, NDArray[Any]]:
    return {name: getattr(element, name) for name in names}


def _names(index: Any, count: int, prefix: str = "", most: int = _ROWS) -> list[str]:
    if index is None:
        return [f"{prefix}{row + 1}" for row in range(min(count, most))]
    return format_labels(index[:most].tolist())


def _table(section: _Section, width: int) -> Matrix:
    """Lay out the distance and each axis's figures, with a bar around each group."""
    tables = {name: values[:_ROWS] for name, values in section.tables.items()}
    groups = [{"Dist": tables["dist"]}] if "dist" in tables else []
    for axis in range(min(_AXES, tables["coord"].shape[1])):
        figures = {
            title: tables[name][:, axis] for name, title in _HEADINGS.items() if name in tables
        }
        groups.append({f"Dim.{axis + 1}": tables["coord"][:, axis], **figures})
    texts = iter(_rounded(np.array([column for group in groups for column in group.values()])))
    headings = ["", *(heading for group in groups for heading in (*group, ""))]
    columns = [next(texts) if heading else ["|"] * len(section.names) for heading in headings]
    names = [name + " " * (width - display_width(name)) for name in section.names]
    return Matrix(np.array(columns).T, names, headings)


def _rounded(values: NDArray[Any]) -> list[list[str]]:
    """Round a table, and give all of it one format."""
    numbers = np.array([round(value, _DECIMALS) for value in values.ravel().tolist()])
    rows: list[list[str]] = np.reshape(format_cells(numbers, 7), values.shape).tolist()
    return rows


class _Rounded(Matrix):
    def cells(self, shown: NDArray[Any]) -> list[list[str]]:
        return _rounded(shown.T)
