"""Labels on results: arrays in, arrays out; DataFrames in, DataFrames out."""

from __future__ import annotations

import importlib
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._inputs.arguments import shown

if TYPE_CHECKING:
    from collections.abc import Callable, Hashable

    import pandas as pd
    from numpy.typing import NDArray


def label_name(labels: pd.Index | None, position: int) -> str:
    """Name a row or column in a message: by its label, or else its position."""
    return str(position) if labels is None else shown(labels[position])


def component_names(prefix: str, count: int) -> pd.Index:
    """Give `PC1`, `PC2`, ... as a view of a cached index, so that renaming it is harmless."""
    return _component_names(prefix, count).view()


def lone_label(label: Hashable) -> pd.Index:
    """Give an index of one label. Making one costs more than a small fit, so names are cached."""
    if isinstance(label, str):
        return _lone_name(label).view()
    return _lone_name.__wrapped__(label)


def detached(labels: pd.Index | None) -> pd.Index | None:
    """Give labels for a result to keep: pandas builds an index on the caller's own array."""
    if labels is None:
        return None
    import pandas as pd

    # These hold no array, or only one that pandas made or that cannot change.
    safe = isinstance(labels, (pd.RangeIndex, pd.MultiIndex))
    if safe or getattr(labels.dtype, "storage", None) == "pyarrow":
        return labels
    # copy() costs as much as a small fit. repeat() is slower for each label, and drops a frequency.
    return (
        labels.repeat(1)
        if len(labels) < 1000 and labels.dtype.kind not in "mM"
        else labels.copy(deep=True)
    )


def labelled(values: NDArray[Any], index: pd.Index | None, columns: pd.Index | None) -> Any:
    """Wrap a 2-D array in a DataFrame without a copy, or return it as it is if `index` is None."""
    if index is None:
        return values
    if columns is None or values.shape != (len(index), len(columns)):
        raise ValueError(f"The labels do not fit a table of shape {values.shape}.")
    return _frame_maker()(values, index.view(), columns.view())


def labelled_vector(values: NDArray[Any], index: pd.Index | None, name: Hashable = None) -> Any:
    """Wrap a 1-D array in a Series without a copy, or return it as it is if `index` is None."""
    if index is None:
        return values
    import pandas as pd

    return pd.Series(values, index.view(), name=name, copy=False)


@lru_cache(maxsize=128)
def _component_names(prefix: str, count: int) -> pd.Index:
    import pandas as pd

    return pd.Index([f"{prefix}{axis}" for axis in range(1, count + 1)])


@lru_cache(maxsize=128)
def _lone_name(label: Hashable) -> pd.Index:
    import pandas as pd

    return pd.Index([label])


@cache
def _frame_maker() -> Callable[[NDArray[Any], pd.Index, pd.Index], Any]:
    import pandas as pd

    if pd.__version__.startswith("2."):
        return lambda values, index, columns: pd.DataFrame(values, index, columns, copy=False)
    # This skips the constructor's inference, which costs more than a small fit.
    from_blocks = importlib.import_module("pandas.api.internals").create_dataframe_from_blocks
    places = lru_cache(maxsize=128)(np.arange)
    return lambda values, index, columns: from_blocks(
        [(values.T, places(values.shape[1]))], index, columns
    )
