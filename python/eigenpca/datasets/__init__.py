"""The tables that the classic PCA tutorials use. CREDITS.md, beside them, gives their sources."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["banknote", "decathlon2", "iris"]


def decathlon2() -> pd.DataFrame:
    """Results of 27 decathletes at the 2004 Decastar and Olympic Games.

    Returns
    -------
    DataFrame
        27 x 13, indexed by athlete: ten events, ``Rank``, ``Points`` and the categorical
        ``Competition``. Tutorials fit the first 23 rows and 10 columns.

    Notes
    -----
    From the R package factoextra, a subset of FactoMineR's ``decathlon``. Credit: Department of
    statistics and computer science, Agrocampus Rennes.
    """
    return _read("decathlon2", factor="Competition", index_column=0)


def banknote() -> pd.DataFrame:
    """Six measurements of 100 genuine and 100 counterfeit Swiss 1000-franc notes.

    Returns
    -------
    DataFrame
        200 x 7: the categorical ``Status``, then six lengths in millimetres.

    Notes
    -----
    From the R package mclust. Credit: Flury and Riedwyl (1988), *Multivariate Statistics: A
    Practical Approach*, Tables 1.1 and 1.2.
    """
    return _read("banknote", factor="Status")


def iris() -> pd.DataFrame:
    """Sepal and petal sizes of 50 flowers from each of three iris species.

    Returns
    -------
    DataFrame
        150 x 5: four lengths in centimetres, then the categorical ``Species``.

    Notes
    -----
    From R's ``datasets``. Credit: Anderson (1935); Fisher (1936), *Annals of Eugenics* 7, 179-188.
    """
    return _read("iris", factor="Species")


def _read(name: str, *, factor: str, index_column: int | None = None) -> pd.DataFrame:
    from importlib.resources import files

    import pandas as pd

    with files(__name__).joinpath(f"{name}.csv").open("rb") as file:
        return pd.read_csv(file, index_col=index_column, dtype={factor: "category"})
