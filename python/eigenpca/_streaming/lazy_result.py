"""The result of a Dask fit, whose tables of rows are lazy collections."""

from __future__ import annotations

import pickle
from functools import partial
from operator import attrgetter, methodcaller
from typing import TYPE_CHECKING, Any, NamedTuple

from eigenpca._inputs.extras import require
from eigenpca._inputs.matching import as_matched
from eigenpca._model.cached import cached
from eigenpca._model.faults import explain
from eigenpca._model.incomplete import drop_incomplete, find_gaps
from eigenpca._model.lazy import map_rows, without_rows
from eigenpca._model.projection import make_projector
from eigenpca._model.result import Result
from eigenpca._model.tables import Individuals, listing
from eigenpca._native import CoreError, core

if TYPE_CHECKING:
    from collections.abc import Callable

    from eigenpca._model.state import Model
    from eigenpca._printing.blocks import Block


class Source(NamedTuple):
    """The fitted collection, the rows kept of each partition, and the threads for each task."""

    rows: Any
    heights: tuple[int, ...]
    threads: int

    def lazily(self, model: Model, getter: Callable[[Result], Any]) -> Any:
        """Take one table from each partition's own result."""
        drop = model.gaps is not None
        task = partial(_of_partition, without_rows(model), getter, drop, self.threads)
        return map_rows(self.rows, task, len(model.rotation), self.heights)


class LazyResult(Result):
    """A result whose `x`, `ind` and `reconstruct()` read the fitted collection when computed."""

    _source: Source

    def __init__(self, model: Model, source: Source) -> None:
        self.__dict__.update(_model=model, _source=source)

    @cached
    def x(self) -> Any:
        """The scores of the fitted rows, as a Dask collection."""
        return self._source.lazily(self._model, attrgetter("x"))

    @cached
    def ind(self) -> Individuals:
        """The rows' `coord`, `cos2`, `contrib` and `dist`, as Dask collections."""
        return _LazyIndividuals(self._model, self._source)

    def reconstruct(self, scores: Any = None, *, rank: int | None = None) -> Any:
        """Map scores back to the original columns and units; the fitted rows' come back lazy."""
        if scores is not None:
            return super().reconstruct(scores, rank=rank)
        return self._source.lazily(self._model, methodcaller("reconstruct", rank=rank))

    def _with(self, model: Model) -> Result:
        return LazyResult(model, self._source)

    def __reduce__(self) -> tuple[Any, ...]:
        # A graph may hold lambdas, which plain pickle refuses.
        source = require("cloudpickle", "dask").dumps(self._source)
        return _restored, (Result(self._model), source)


class _LazyIndividuals(Individuals):
    _source: Source

    def __init__(self, model: Model, source: Source) -> None:
        self.__dict__.update(_model=model, _source=source)

    @cached
    def coord(self) -> Any:
        return self._source.lazily(self._model, attrgetter("ind.coord"))

    @cached
    def cos2(self) -> Any:
        return self._source.lazily(self._model, attrgetter("ind.cos2"))

    @cached
    def contrib(self) -> Any:
        return self._source.lazily(self._model, attrgetter("ind.contrib"))

    @cached
    def dist(self) -> Any:
        return self._source.lazily(self._model, attrgetter("ind.dist"))

    def _blocks(self) -> list[Block]:
        title = f"{self._model.n_obs:,} individuals, as lazy Dask collections"
        return listing(title, ("coord", "cos2", "contrib", "dist"))


def _of_partition(
    model: Model, getter: Callable[[Result], Any], drop: bool, threads: int, block: Any
) -> Any:
    table = as_matched(block, model.variables, len(model.rotation), "x")
    if drop:
        table, _ = drop_incomplete(table, find_gaps(table))
    try:
        scores, dist = core.project(make_projector(model), table.cells, threads)
    except CoreError as fault:
        raise explain(fault, table, "The data have changed since the fit.") from None
    return getter(Result(model._replace(scores=scores, dist=dist, index=table.index)))


def _restored(result: Result, source: bytes) -> LazyResult:
    return LazyResult(result._model, pickle.loads(source))
