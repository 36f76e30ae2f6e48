"""A loadings table that prints as R's does, with the small entries left blank."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._inputs.labels import labelled
from eigenpca._model.cached import Frozen

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import DTypeLike, NDArray

    from eigenpca._printing.blocks import Block


class Loadings(Frozen):
    """Loadings to print. `np.asarray` gives the numbers, and `table` gives them with any labels."""

    _values: NDArray[Any]
    _variables: pd.Index | None
    _components: pd.Index | None

    def __init__(
        self, values: NDArray[Any], variables: pd.Index | None, components: pd.Index | None
    ) -> None:
        self.__dict__.update(_values=values, _variables=variables, _components=components)

    @property
    def table(self) -> Any:
        """The loadings as a DataFrame, or as an array if the variables have no names."""
        return labelled(self._values, self._variables, self._components)

    @property
    def shape(self) -> tuple[int, ...]:
        """The numbers of variables and components."""
        return self._values.shape

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is None:  # NumPy 1 has no copy=None.
            return np.asarray(self._values, dtype)
        return np.array(self._values, dtype, copy=copy)

    def _blocks(self) -> list[Block]:
        from eigenpca._printing.reports import loadings_report

        return loadings_report(self._values, self._variables, self._components)
