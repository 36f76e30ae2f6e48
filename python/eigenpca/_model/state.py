"""Everything that a fit knows, as plain read-only arrays and labels."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray

METHODS = ("auto", "eigen", "svd", "krylov")
PREFIXES = {"prcomp": "PC", "princomp": "Comp.", "pca": "Dim."}

# The rows of Model.statistics. A cell x is standardised as (x - CENTER - REMAINDER) / SCALE. SPREAD
# is the column's root mean square after that, and ROUNDING the storage error of one such cell.
CENTER, REMAINDER, SCALE, SPREAD, ROUNDING = range(5)


class Gaps(NamedTuple):
    """What was done about missing values. Positions count in the table as it was given."""

    dropped: NDArray[Any]
    filled_rows: NDArray[Any]
    filled_columns: NDArray[Any]
    rank: int | None


class Labelled(NamedTuple):
    """A vector, or a table with one column for each kept component, and its row labels."""

    values: NDArray[Any]
    index: pd.Index | None  # type: ignore[assignment]  # hides tuple.index


class Model(NamedTuple):
    """The state behind a result. The core returns the fields up to `method`."""

    sdev: NDArray[Any]
    all_sdev: NDArray[Any]  # float64; of every component, or only the kept ones after Krylov
    rotation: NDArray[Any]
    statistics: NDArray[Any]  # float64, 5 x p; SCALE includes the column weights
    scores: NDArray[Any] | None
    dist: NDArray[Any] | None
    total_sdev: float  # the root of the total variance, which could itself overflow
    divisor: float  # of sums of squares: n - 1, n, or the like for weights
    method: int  # a place in METHODS
    n_obs: int | None
    front: str  # a key of PREFIXES
    centered: bool
    scaled: bool
    index: pd.Index | None = None  # type: ignore[assignment]  # hides tuple.index
    variables: pd.Index | None = None
    row_weights: NDArray[Any] | None = None
    column_weights: NDArray[Any] | None = None
    gaps: Gaps | None = None
    # "ind_sup", "quanti_sup" or "quali_sup", then a table's name.
    supplementary: dict[str, dict[str, Labelled]] | None = None

    @property
    def n_components(self) -> int:
        """Count the components that the table has, kept or not."""
        if METHODS[self.method] != "krylov" or self.n_obs is None:
            return len(self.all_sdev)
        return min(self.n_obs, len(self.rotation))

    @property
    def has_spectrum(self) -> bool:
        """Tell whether `all_sdev` covers every component."""
        return len(self.all_sdev) == self.n_components


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    """Make an array of our own read-only."""
    array.flags.writeable = False
    return array


def freeze_all(value: object) -> None:
    """Make every array in a model read-only again, as after unpickling."""
    if isinstance(value, tuple | dict):
        for part in value.values() if isinstance(value, dict) else value:
            freeze_all(part)
    elif hasattr(value, "setflags"):
        value.setflags(write=False)
