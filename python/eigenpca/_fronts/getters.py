"""factoextra's names for a result's tables."""

from __future__ import annotations

from typing import TYPE_CHECKING

from eigenpca._model.result import as_result

if TYPE_CHECKING:
    import pandas as pd

    from eigenpca._model.result import Result
    from eigenpca._model.tables import Individuals, Variables


def get_eigenvalue(res: Result) -> pd.DataFrame:
    """Give `res.eig`: each eigenvalue, its percentage of the variance and the running total."""
    return as_result(res).eig


def get_pca_var(res: Result) -> Variables:
    """Give `res.var`: the variables' `coord`, `cor`, `cos2` and `contrib`."""
    return as_result(res).var


def get_pca_ind(res: Result) -> Individuals:
    """Give `res.ind`: the rows' `coord`, `cos2`, `contrib` and `dist`."""
    return as_result(res).ind
