"""The variables, factors and categories that are significantly linked to each axis."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._analysis.summarize import checked_axes
from eigenpca._inputs.arguments import number_in
from eigenpca._model.cached import Frozen
from eigenpca._model.categories import OWNERS, printed_levels
from eigenpca._model.result import as_result, unedited
from eigenpca._model.state import ROUNDING
from eigenpca._model.weighting import row_shares, total_weight
from eigenpca._printing.blocks import Line, Matrix

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    import pandas as pd
    from numpy.typing import NDArray

    from eigenpca._model.result import Result
    from eigenpca._model.state import Model
    from eigenpca._printing.blocks import Block

    _Test = tuple[Any, NDArray[Any], NDArray[Any]]

# Each table's first column, and the heading and rule that FactoMineR prints above it.
_TABLES = {
    "quanti": ("correlation", "the variable and the continuous variables (R-square)", 81),
    "quali": ("R2", "the variable and the categorical variable (1-way anova)", 45),
    "category": ("Estimate", "variable and the categories of the categorical variables", 64),
}


class _Entries(Frozen, Mapping[str, Any]):
    """A read-only mapping that prints as a report."""

    _entries: dict[str, Any]

    def __init__(self, entries: dict[str, Any]) -> None:
        self.__dict__["_entries"] = entries

    def __getitem__(self, name: str) -> Any:
        return self._entries[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)


class AxisDescription(_Entries):
    """One axis's tables, by key or attribute. A table with no rows has no key, and is None."""

    @property
    def quanti(self) -> pd.DataFrame | None:
        """Numeric variables: `correlation` and `p.value`."""
        return self.get("quanti")

    @property
    def quali(self) -> pd.DataFrame | None:
        """Factors: `R2` and `p.value`."""
        return self.get("quali")

    @property
    def category(self) -> pd.DataFrame | None:
        """Categories: `Estimate` and `p.value`."""
        return self.get("category")

    def _blocks(self) -> list[Block]:
        blocks: list[Block] = []
        for name, table in self.items():
            _, heading, rule = _TABLES[name]
            blocks += [Line(), Line(f"Link between {heading}"), Line("=" * rule)]
            blocks.append(Matrix(table.to_numpy(), table.index, table.columns))
        return blocks or [Line(), Line("Nothing is significantly linked to this axis.")]


class Description(_Entries):
    """Maps "Dim.1", "Dim.2", ... to an `AxisDescription`."""

    def _blocks(self) -> list[Block]:
        parts = [[Line(f"${name}"), *axis._blocks(), Line()] for name, axis in self.items()]
        return [block for part in parts for block in part]


def dimdesc(
    res: Result, *, axes: int | Sequence[int] | None = None, proba: float = 0.05
) -> Description:
    """Describe each axis by what is significantly linked to it, as FactoMineR does.

    Parameters
    ----------
    res : Result
        A fit about the column means. Its supplementary variables and factors are tested too.
    axes : int or sequence of int, optional
        The axes, counted from 1. By default the first three, or all if there are fewer.
    proba : float
        List what has a p-value of at most this.

    Returns
    -------
    Description
        Maps "Dim.1", ... to up to three DataFrames. `quanti` has each variable's correlation.
        `quali` has each factor's R2 in a one-way analysis of variance. `category` has each
        category's mean less the plain average of its factor's means.
    """
    import pandas as pd

    model = as_result(res)._model
    kept = len(model.sdev)
    chosen = checked_axes(range(1, min(kept, 3) + 1) if axes is None else axes, kept)
    proba = number_in(proba, "proba", 0, 1)
    _require_testable(model)
    tests = _tests(res, np.subtract(chosen, 1))
    described = {}
    for column, axis in enumerate(chosen):
        tables = {}
        for name, (labels, all_values, all_p) in tests.items():
            values, p = all_values[:, column], all_p[:, column]
            order = _order(name, values, p)
            rows = order[p[order] <= proba]
            if len(rows):
                columns = {_TABLES[name][0]: values[rows], "p.value": p[rows]}
                tables[name] = pd.DataFrame(columns, labels[rows])
        described[f"Dim.{axis}"] = AxisDescription(tables)
    return Description(described)


def _require_testable(model: Model) -> None:
    if model.n_obs is None:
        raise ValueError("dimdesc needs the number of rows, which covmat lacks. Fit the table.")
    if total_weight(model) <= 2:
        raise ValueError(f"dimdesc needs at least 3 individuals; got {total_weight(model):g}.")
    centered = model.centered
    if centered and model.scores is not None:
        rounding = np.hypot.reduce(model.statistics[ROUNDING]) + 1e-6 * model.total_sdev
        centered = np.abs(row_shares(model) @ model.scores).max() <= rounding
    if not centered:
        raise ValueError(
            "dimdesc tests correlations, so it needs a fit about the column means. "
            "Fit with center=True."
        )


def _tests(res: Result, axes: NDArray[Any]) -> dict[str, _Test]:
    """Give each table's labels, and its figures and p-values with a column for each axis."""
    import pandas as pd

    model = res._model
    count, extra = total_weight(model), model.supplementary or {}
    labels = pd.RangeIndex(len(model.rotation)) if model.variables is None else model.variables
    cor = np.asarray(unedited(res).var.cor, float)
    if "quanti_sup" in extra:
        values, index = extra["quanti_sup"]["cor"]
        unnamed = pd.Index([f"quanti_sup[{row}]" for row in range(len(values))])
        labels = labels.append(unnamed if index is None else index)
        cor = np.vstack([cor, values])
    cor = cor[:, axes].clip(-1, 1)
    tests: dict[str, _Test] = {"quanti": (labels, cor, _p_values(cor**2, 2, count))}
    if "quali_sup" in extra:
        tables = extra["quali_sup"]
        coord, v_test, eta2 = (
            tables[name].values[:, axes].astype(float) for name in ("coord", "v_test", "eta2")
        )
        owners = tables[OWNERS].values.astype(np.intp)
        sizes = np.bincount(owners)
        averages = np.add.reduceat(coord, sizes.cumsum() - sizes) / sizes[:, None]
        names = pd.Index(
            [f"{name}={level}" for name, level in printed_levels(model, answers=False)]
        )
        tests["quali"] = (tables["eta2"].index, eta2, _p_values(eta2, sizes[:, None], count))
        # v_test is sqrt(N - 1) times the axis's correlation with being in the category.
        p = _p_values(v_test**2 / (count - 1), 2, count)
        tests["category"] = (names, coord - averages[owners], p)
    return tests


def _p_values(r2: NDArray[Any], parameters: Any, count: float) -> NDArray[Any]:
    """Give the F test of a linear model's R2. It is NaN if no degree of freedom is left."""
    from scipy.special import betaincc

    testable = (parameters > 1) & (count > parameters)
    used = np.where(testable, parameters, np.nan)
    p: NDArray[Any] = betaincc((used - 1) / 2, (count - used) / 2, r2.clip(0, 1))
    return p


def _order(name: str, values: NDArray[Any], p: NDArray[Any]) -> NDArray[np.intp]:
    if name == "quanti":
        return np.argsort(-values, kind="stable")
    if name == "quali":
        return np.argsort(p, kind="stable")
    # From the most significantly positive category to the most significantly negative.
    return np.lexsort((-values, np.sign(values) * p, -np.sign(values)))
