"""Work on the partitions of a Dask array or DataFrame. Dask enters only here."""

from __future__ import annotations

import contextlib
import sys
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._inputs.arguments import one_of
from eigenpca._inputs.extras import require
from eigenpca._inputs.frames import is_pandas
from eigenpca._model.options import as_threads
from eigenpca._model.projection import make_projector, predict_rows

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from eigenpca._model.state import Model

    Task = Callable[[Any], Any]

_FAN_IN = 4


def is_dask(kind: type) -> bool:
    """Tell Dask's collections from types such as xarray's, which only may wrap one."""
    return any(base.__module__.partition(".")[0] == "dask" for base in kind.__mro__)


def worker_threads(threads: object) -> int:
    """Read `threads` for one task. Dask already runs a task on each core."""
    return as_threads(threads) or 1


@contextlib.contextmanager
def naming(place: str) -> Iterator[None]:
    """Start the message of any error about the data with where it was found."""
    try:
        yield
    except (TypeError, ValueError) as error:
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(f"In {place}: {error}").with_traceback(error.__traceback__) from None


def whole_rows(collection: Any, argument: str) -> Any:
    """Give a collection of our own, each of whose partitions holds all the columns."""
    dimensions = _dimensions(collection)
    if dimensions != 2:
        shape = "" if dimensions is None else f"{dimensions}-D "
        raise TypeError(
            f"{argument} must be a 2-D Dask array or a Dask DataFrame; "
            f"got a {shape}{type(collection).__name__}."
        )
    if is_frame(collection) or collection.numblocks[1] == 1:
        return collection.copy()
    # Unlike rechunk, this needs no chunk sizes.
    return require("dask.array", "dask").blockwise(
        _unchanged,
        "ik",
        collection,
        "ij",
        new_axes={"k": collection.shape[1]},
        concatenate=True,
        meta=collection._meta,
    )


def is_frame(collection: Any) -> bool:
    """Tell a Dask DataFrame from a Dask array."""
    return is_pandas(collection._meta)


def no_rows(collection: Any, width: int) -> Any:
    """Give an empty partition. An array that does not know its width is taken to have `width`."""
    if is_frame(collection):
        return collection._meta
    known = collection.shape[1]
    return np.empty((0, width if np.isnan(known) else known), collection.dtype)


def map_rows(collection: Any, task: Task, width: int, heights: Any = None) -> Any:
    """Lazily map each partition to a table or vector, of the same height unless `heights` say."""
    sample = task(no_rows(collection, width))
    if is_frame(collection):
        return _map(collection, task, sample)
    chunks = (heights or collection.chunks[0], *sample.shape[1:])
    dropped = [1] if sample.ndim == 1 else []
    return _map(collection, task, sample, chunks=chunks, drop_axis=dropped)


def reduce_rows(collection: Any, task: Task, combine: Callable[..., Any], progress: bool) -> Any:
    """Map each partition to a value, and combine neighbours in a tree that their count fixes."""
    dask = require("dask", "dask")
    if is_frame(collection):
        level = _map(collection, task, (None, object), enforce_metadata=False).to_delayed()
    else:
        level = list(_map(collection, task, np.empty((0, 0), object)).to_delayed().flat)
    step = dask.delayed(combine)
    while len(level) > 1:
        level = [step(*level[start : start + _FAN_IN]) for start in range(0, len(level), _FAN_IN)]
    root = level[0]
    if progress:
        # tqdm hears from the local schedulers only. A cluster has a bar of its own.
        with require("tqdm.dask", "progress").TqdmCallback(unit="task"):
            root = root.persist(optimize_graph=False)
        cluster = sys.modules.get("distributed")
        if cluster and cluster.futures_of(root):
            cluster.progress(root, notebook=False)
    return root.compute(optimize_graph=False)


def without_rows(model: Model) -> Model:
    """Leave out the tables of the fitted rows, which no worker needs."""
    return model._replace(scores=None, dist=None, index=None, gaps=None, supplementary=None)


def predict_block(model: Model, missing: str, threads: int | None, block: Any) -> Any:
    """Score rows that are in memory."""
    return predict_rows(model, make_projector(model), block, None, missing, threads)


def predict_lazily(result: Any, newdata: Any, out: Any, missing: str, threads: int | None) -> Any:
    """Give the scores of a Dask collection as another."""
    model = result._model
    if not is_dask(type(newdata)):
        return predict_rows(model, result._projector, newdata, out, missing, threads)
    if out is not None:
        raise TypeError("out cannot take the scores of a Dask collection, which are lazy.")
    one_of(missing, "missing", ("raise", "impute"))
    if _dimensions(newdata) == 1 and not is_frame(newdata):
        return predict_lazily(result, newdata[None], out, missing, threads)[0]
    task = partial(predict_block, without_rows(model), missing, worker_threads(threads))
    return map_rows(whole_rows(newdata, "newdata"), task, len(model.rotation))


def _dimensions(collection: Any) -> int | None:
    # A Delayed claims to have every attribute, so ask its type.
    return int(collection.ndim) if hasattr(type(collection), "ndim") else None


def _map(collection: Any, task: Task, meta: Any, **options: Any) -> Any:
    # As a node of its own, the task and its model travel once to each worker.
    shared = require("dask", "dask").delayed(_Job(task), traverse=False)
    if is_frame(collection):
        return collection.map_partitions(_on_partition, shared, meta=meta, **options)
    return collection.map_blocks(_on_block, shared, meta=meta, **options)


class _Job:
    def __init__(self, task: Task) -> None:
        self.task = task

    def run(self, block: Any, number: int) -> Any:
        with naming(f"partition {number}"):
            return self.task(block)


def _on_partition(block: Any, job: _Job, partition_info: Any = None) -> Any:
    return job.run(block, partition_info["number"])


def _on_block(block: Any, job: _Job, block_id: Any = None) -> Any:
    return job.run(block, block_id[0])


def _unchanged(block: Any) -> Any:
    return block
