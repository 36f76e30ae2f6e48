"""Columns of categories, as levels and the level of each row."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from eigenpca._inputs.arguments import shown
from eigenpca._inputs.frames import is_pandas
from eigenpca._inputs.sparse import is_sparse
from eigenpca._printing.cells import format_labels

if TYPE_CHECKING:
    from collections.abc import Hashable

    from numpy.typing import NDArray


class Factor(NamedTuple):
    """Row i has the level `levels[codes[i]]`. Rows without one share a last level, `<name>_NA`."""

    name: Hashable
    levels: list[Any]
    codes: NDArray[Any]

    def prefixed(self, separator: str) -> list[str]:
        """Give the levels with the factor's name in front."""
        prefix = format_labels([self.name])[0] + separator
        missing = _missing_level(self.name)
        return [text if text == missing else prefix + text for text in format_labels(self.levels)]


def as_factors(values: Any, argument: str) -> list[Factor]:
    """Read one factor, or a table with a column for each."""
    import pandas as pd

    if is_sparse(values):
        values = values.toarray()
    elif isinstance(values, pd.MultiIndex):
        values = values.to_frame(index=False, allow_duplicates=True)
    elif not hasattr(values, "ndim"):
        values = np.array(values, object)
    if values.ndim > 2 or 0 in values.shape[1:]:
        raise ValueError(
            f"{argument} must be a vector, or a table with a column for each factor; "
            f"got shape {values.shape}."
        )
    if values.ndim == 2:
        return [as_factor(column, name) for name, column in pd.DataFrame(values).items()]
    name = getattr(values, "name", None)
    return [as_factor(pd.Series(values), 0 if name is None else name)]


def as_factor(column: Any, name: Hashable) -> Factor:
    """Read a Series or 1-D array. Levels keep a categorical's order, and are otherwise sorted."""
    import pandas as pd

    values = column.array if is_pandas(column) else column
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iuf":
        # pandas can index neither float16 nor a foreign byte order.
        half = column.dtype.kind == "f" and column.dtype.itemsize == 2
        values = np.asarray(column, np.float32 if half else column.dtype.newbyteorder("="))
    try:
        factor = values if isinstance(values, pd.Categorical) else pd.Categorical(values)
    except TypeError as error:
        raise TypeError(f"Factor {shown(name)} must hold one label in each row: {error}.") from None
    levels, codes = factor.categories.tolist(), factor.codes.astype(np.intp)
    # Whole numbers become floats beside a gap, or in an array of measurements.
    if all(
        isinstance(level, float) and level.is_integer() and abs(level) < 1e15 for level in levels
    ):
        levels = list(map(int, levels))
    codes[codes < 0] = len(levels)
    return Factor(name, [*levels, _missing_level(name)], codes)


def distinct_levels(factors: list[Factor]) -> list[Any]:
    """List every level. Those of factors that share one become `<name>_<level>`."""
    if len(factors) == 1:
        return factors[0].levels
    # 1 and "1" print alike, and 1 and True are the same key.
    keys = [{*factor.levels, *format_labels(factor.levels)} for factor in factors]
    uses = Counter(key for own in keys for key in own)
    return [
        level
        for factor, own in zip(factors, keys, strict=True)
        for level in (factor.prefixed("_") if any(uses[k] > 1 for k in own) else factor.levels)
    ]


def _missing_level(name: Hashable) -> str:
    return f"{format_labels([name])[0]}_NA"
