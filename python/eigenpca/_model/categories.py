"""The categories of supplementary factors, each at the weighted mean of its rows.

A category with a share f of N individuals, whose mean lies d standard deviations along an axis,
has v_test = d * sqrt((N - 1) * f / (1 - f)). A factor has eta2 = the sum of f * d^2.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._inputs.table import Table
from eigenpca._model.factors import Factor, distinct_levels
from eigenpca._model.groups import Groups
from eigenpca._model.state import CENTER, SCALE, Labelled
from eigenpca._model.tables import require_scores
from eigenpca._model.weighting import ratio, row_shares, total_weight
from eigenpca._printing.cells import format_labels

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from eigenpca._model.state import Model

# The hidden table that gives each category's factor, as a row of eta2.
OWNERS = "_factor"


def category_tables(
    model: Model, factors: list[Factor], fitted: Table | None
) -> dict[str, Labelled]:
    """Give the tables of `quali_sup`.

    A cut model has cos2 and dist only given `fitted`, the table on whose means it is centred.
    """
    import pandas as pd

    groups = Groups(factors, row_shares(model))
    scores = require_scores(model)
    mean, spread = _score_moments(model, groups.row_shares)
    shifts = groups.shifts(Table(scores), mean)
    coord, distances = shifts + mean, ratio(shifts, spread)

    dist = None
    if model.has_spectrum and not model.all_sdev[len(model.sdev) :].any():
        dist = np.hypot.reduce(coord, axis=1, initial=0)
    elif fitted is not None:
        means = groups.shifts(fitted, model.statistics[CENTER]) / model.statistics[SCALE]
        dist = np.hypot.reduce(means, axis=1, initial=0)

    owners, shares = groups.owners, groups.shares
    others = np.bincount(owners, shares)[owners] - shares
    distances[others == 0] = 0
    v_test = distances * np.sqrt((total_weight(model) - 1) * ratio(shares, others))[:, None]
    eta2 = np.add.reduceat(shares[:, None] * distances**2, groups.starts).clip(0, 1)

    tables = {"coord": coord}
    if dist is not None:
        # A mean that only rounding keeps from the centre has no direction.
        central = dist <= 8 * np.finfo(scores.dtype).eps * model.total_sdev
        coord[central] = dist[central] = 0
        tables.update(cos2=ratio(coord, dist[:, None]).clip(-1, 1) ** 2, dist=dist)
    tables.update({"v_test": v_test, OWNERS: owners})
    levels = pd.Index(distinct_levels(groups.factors), tupleize_cols=False)
    names = pd.Index([factor.name for factor in factors], tupleize_cols=False)
    labelled = {name: Labelled(values, levels) for name, values in tables.items()}
    return {**labelled, "eta2": Labelled(eta2, names)}


def printed_levels(model: Model, *, answers: bool) -> list[tuple[str, str]]:
    """Give each category's factor and level as FactoMineR's reports spell them.

    Levels that could be taken for row numbers get their factor's name in front, and with
    `answers` so do y and n.
    """
    tables: Any = (model.supplementary or {})["quali_sup"]
    levels, owners = tables[OWNERS].index.tolist(), tables[OWNERS].values
    names = tables["eta2"].index.tolist()
    bounds = np.searchsorted(owners, np.arange(len(names) + 1)).tolist()
    pairs = []
    for name, start, stop in zip(format_labels(names), bounds, bounds[1:], strict=False):
        factor = Factor(name, format_labels(levels[start:stop]), owners)
        texts = factor.levels
        numbers = (int(text) for text in texts if re.fullmatch("[1-9][0-9]{0,17}", text))
        if any(number <= (model.n_obs or 0) for number in numbers):
            texts = factor.prefixed("_")
        elif answers and {"y", "n", "Y", "N"}.intersection(texts):
            texts = factor.prefixed(".")
        pairs += [(name, text) for text in texts]
    return pairs


def _score_moments(model: Model, shares: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Give each axis's mean, which is 0 unless the fit had another centre, and spread about it."""
    scores = require_scores(model)
    mean = shares @ scores
    size = model.sdev.astype(np.float64) * np.sqrt(model.divisor / total_weight(model))
    variance = 1 - ratio(mean, size) ** 2
    if variance.min() < 0.5:  # The subtraction cancelled digits.
        variance = shares @ ratio(scores - mean, size) ** 2
        variance[variance < (4 * np.finfo(scores.dtype).eps) ** 2] = 0
    return mean, size * np.sqrt(variance)
