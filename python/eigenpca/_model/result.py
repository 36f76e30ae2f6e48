"""The one result that every fit returns."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._inputs.labels import component_names, labelled_vector
from eigenpca._model.cached import Frozen, cached
from eigenpca._model.loadings import Loadings
from eigenpca._model.projection import make_projector, predict_rows, reconstruct_rows
from eigenpca._model.signs import agreeing_signs, with_signs
from eigenpca._model.state import CENTER, METHODS, PREFIXES, SCALE, freeze_all, frozen
from eigenpca._model.summary import Summary, eigenvalue_table, result_blocks, squared
from eigenpca._model.tables import Individuals, Supplementary, Variables, on_axes
from eigenpca._native import CoreError, core

if TYPE_CHECKING:
    import os
    from typing import BinaryIO

    import pandas as pd
    from numpy.typing import NDArray

    from eigenpca._model.state import Gaps, Model
    from eigenpca._printing.blocks import Block

_predict = core.predict


class Result(Frozen):
    """A fitted principal component analysis. It is read-only, and holds none of the input.

    Tables are DataFrames if the input had labels, and arrays otherwise. They hold the kept
    components only. Each is made once and then shared, so copy one before adding columns to it.
    """

    _model: Model

    def __init__(self, model: Model) -> None:
        self.__dict__["_model"] = model

    @property
    def sdev(self) -> NDArray[Any]:
        """The standard deviation of each component."""
        return self._model.sdev

    @cached
    def rotation(self) -> Any:
        """The axes: one orthonormal column of loadings for each component."""
        model = self._model
        return on_axes(model.rotation, model.variables, PREFIXES[model.front])

    @cached
    def x(self) -> Any:
        """The scores of the fitted rows, or None if they were not kept."""
        model = self._model
        scores = model.scores
        return None if scores is None else on_axes(scores, model.index, PREFIXES[model.front])

    @cached
    def center(self) -> Any:
        """What was subtracted from each column, or None."""
        model = self._model
        return self._by_variable(model.statistics[CENTER]) if model.centered else None

    @cached
    def scale(self) -> Any:
        """What each column was divided by, or None."""
        model = self._model
        weights = 1 if model.column_weights is None else np.sqrt(model.column_weights)
        return self._by_variable(model.statistics[SCALE] * weights) if model.scaled else None

    @property
    def n_obs(self) -> int | None:
        """The number of rows fitted, or None for a fit from a covariance matrix."""
        return self._model.n_obs

    @property
    def total_variance(self) -> float:
        """The variance of all components, kept or not."""
        return self._model.total_sdev * self._model.total_sdev

    @property
    def method(self) -> str:
        """The route that gave the answer: "eigen", "svd" or "krylov"."""
        return METHODS[self._model.method]

    @cached
    def spectrum(self) -> NDArray[Any] | None:
        """Every eigenvalue, or None if a large cut fit skipped those beyond the cut."""
        model = self._model
        if not model.has_spectrum:
            return None
        return frozen(squared(model.all_sdev.astype(model.sdev.dtype)))

    @property
    def gaps(self) -> Gaps | None:
        """The positions of the rows dropped or the cells imputed, or None if there were none."""
        return self._model.gaps

    @cached
    def loadings(self) -> Loadings:
        """`rotation` as `princomp` names and prints it."""
        model = self._model
        names = component_names(PREFIXES[model.front], len(model.sdev))
        return Loadings(model.rotation, model.variables, names)

    @property
    def scores(self) -> Any:
        """`x`, as `princomp` names it."""
        return self.x

    @cached
    def eig(self) -> pd.DataFrame:
        """Each component's eigenvalue, and its percentage of the total variance."""
        return eigenvalue_table(self._model)

    @cached
    def var(self) -> Variables:
        """The variables' `coord`, `cor`, `cos2` and `contrib`."""
        return Variables(self._model)

    @cached
    def ind(self) -> Individuals:
        """The rows' `coord`, `cos2`, `contrib` and `dist`."""
        return Individuals(self._model)

    @cached
    def ind_sup(self) -> Supplementary | None:
        """The supplementary rows' `coord`, `cos2` and `dist`, or None."""
        return self._supplementary("ind_sup")

    @cached
    def quanti_sup(self) -> Supplementary | None:
        """The supplementary variables' `coord`, `cor` and `cos2`, or None."""
        return self._supplementary("quanti_sup")

    @cached
    def quali_sup(self) -> Supplementary | None:
        """The categories' `coord`, `cos2`, `dist` and `v_test` and the factors' `eta2`, or None."""
        return self._supplementary("quali_sup")

    def predict(
        self,
        newdata: Any,
        *,
        out: NDArray[Any] | None = None,
        missing: str = "raise",
        threads: int | None = None,
    ) -> Any:
        """Give the scores of new rows.

        Parameters
        ----------
        newdata : table or one row
            Columns are matched by name if both it and the fit have names, else by position.
        out : ndarray, optional
            A C-contiguous array of the scores' shape and dtype, to fill and return.
        missing : {"raise", "impute"}
            With "impute", an incomplete row is scored from its observed cells.
        threads : int, optional
            The most threads to use.

        Returns
        -------
        ndarray, DataFrame or Series
            New, writable scores in the model's dtype: 1-D for 1-D input, labelled for labelled
            input, and lazy for a Dask collection.
        """
        if threads is None and missing == "raise":
            try:
                scores = _predict(self._projector, newdata, out, 0, False)
            except CoreError:
                scores = None
            if scores is not None:
                return scores
        if hasattr(newdata, "__dask_graph__"):
            from eigenpca._model.lazy import predict_lazily

            return predict_lazily(self, newdata, out, missing, threads)
        return predict_rows(self._model, self._projector, newdata, out, missing, threads)

    def reconstruct(self, scores: Any = None, *, rank: int | None = None) -> Any:
        """Map scores back to the original columns and units.

        Parameters
        ----------
        scores : table or one row, optional
            Scores on the leading components. By default, those of the fitted rows.
        rank : int, optional
            Use only this many components.

        Returns
        -------
        ndarray, DataFrame or Series
        """
        return reconstruct_rows(self._model, scores, rank)

    def summary(self) -> Summary:
        """Give R's summary, whose table is its `importance`."""
        return Summary(self._model)

    def align(self, reference: Any) -> Result:
        """Flip axes to agree in sign with another fit or a published table.

        Parameters
        ----------
        reference : Result or table of loadings
            Rows are matched by name if both have names. Columns named like `PC2`, `Comp.2` or
            `Dim.2` stand for those axes, and others for the leading ones.

        Returns
        -------
        Result
        """
        if isinstance(reference, Result):
            reference = unedited(reference).rotation
        elif isinstance(reference, Loadings):
            reference = reference.table
        return self._with(with_signs(self._model, agreeing_signs(self._model, reference)))

    def supplement(self, *, ind: Any = None, quanti: Any = None, quali: Any = None) -> Result:
        """Place rows, variables or categories that took no part in the fit on its axes.

        Parameters
        ----------
        ind : table, optional
            New rows.
        quanti : table or vector, optional
            Numeric variables, with an entry for each fitted row.
        quali : table or vector, optional
            Factors, with an entry for each fitted row.

        Returns
        -------
        Result
            A new result with `ind_sup`, `quanti_sup` or `quali_sup`.
        """
        from eigenpca._model.supplementary import supplement

        return self._with(supplement(self._model, ind, quanti, quali))

    def save(self, path: str | os.PathLike[str] | BinaryIO, *, scores: bool = True) -> None:
        """Write the result to one file, which `eigenpca.load` reads.

        Parameters
        ----------
        path : path or binary file
            A path is replaced atomically.
        scores : bool
            False leaves out all that grows with the number of rows.
        """
        from eigenpca._model.saving import save_model

        save_model(self._model, path, scores)

    @cached
    def _projector(self) -> object:
        return make_projector(self._model)

    def _with(self, model: Model) -> Result:
        return Result(model)

    def _by_variable(self, values: NDArray[Any]) -> Any:
        model = self._model
        return labelled_vector(frozen(values.astype(model.sdev.dtype)), model.variables)

    def _supplementary(self, kind: str) -> Supplementary | None:
        tables = (self._model.supplementary or {}).get(kind)
        return None if tables is None else Supplementary(kind, tables)

    def _blocks(self) -> list[Block]:
        return result_blocks(self._model)

    def __getstate__(self) -> Model:
        return self._model

    def __setstate__(self, model: Model) -> None:
        freeze_all(model)
        self.__dict__["_model"] = model


def as_result(res: object, argument: str = "res") -> Result:
    """Check that an argument is a fitted result."""
    if not isinstance(res, Result):
        raise TypeError(
            f"{argument} must be a result of prcomp, princomp or pca; got {type(res).__name__}."
        )
    return res


def unedited(res: Result) -> Result:
    """Give the same fit without its cached DataFrames, which a user may have changed."""
    return res._with(res._model)
