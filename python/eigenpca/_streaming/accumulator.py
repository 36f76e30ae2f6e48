"""The public face of a fit in chunks."""

from __future__ import annotations

import threading
from typing import Any

from eigenpca._inputs.matching import as_weights
from eigenpca._model.options import as_threads
from eigenpca._model.result import Result
from eigenpca._streaming.request import Request
from eigenpca._streaming.tally import Tally


class Accumulator:
    """Gathers rows chunk by chunk, in O(p^2) memory, for the same fit as `prcomp` of them all.

    It can be pickled, copied and updated from several threads.

    Parameters
    ----------
    threads : int, optional
        The most threads to use. The result does not depend on it.

    Examples
    --------
    >>> accumulator = Accumulator().update([[1, 2], [2, 1]]).update([[3, 4], [4, 3]])
    >>> accumulator.prcomp(scale=True).sdev ** 2
    array([1.6, 0.4])
    """

    def __init__(self, *, threads: int | None = None) -> None:
        self._tally, self._threads = Tally(), as_threads(threads)
        self._lock = threading.Lock()

    @property
    def n_obs(self) -> int:
        """The number of rows so far, each counted as often as its weight says."""
        return self._tally.n_obs

    def update(self, chunk: Any, *, weights: Any = None) -> Accumulator:
        """Add rows. A chunk that is refused leaves the accumulator as it was.

        Parameters
        ----------
        chunk : table or one row
            Columns are matched by name to the first chunk that had names, else by position.
            The chunk's memory may be reused as soon as the call returns.
        weights : vector, optional
            How many times each row counts. The divisor is the sum of all weights minus 1.

        Returns
        -------
        Accumulator
            This one.
        """
        with self._lock:
            table = self._tally.read(chunk)
            if weights is not None:
                weights = as_weights(weights, table.index, table.shape[0], "weights")
            self._tally = self._tally.added(table, weights, self._threads)
        return self

    def merge(self, other: Accumulator) -> Accumulator:
        """Add the rows of another accumulator, which is left as it was.

        Parameters
        ----------
        other : Accumulator
            It has the same columns, in any order if both have names.

        Returns
        -------
        Accumulator
            This one.
        """
        if not isinstance(other, Accumulator):
            raise TypeError(f"other must be an Accumulator; got {type(other).__name__}.")
        with self._lock:
            self._tally = self._tally.merged(other._tally, self._threads)
        return self

    def prcomp(
        self,
        *,
        center: Any = True,
        scale: Any = False,
        rank: int | None = None,
        tol: float | None = None,
        variance: float | None = None,
    ) -> Result:
        """Fit the rows so far. More can be added afterwards.

        Parameters
        ----------
        center, scale, rank, tol, variance
            As in `eigenpca.prcomp`.

        Returns
        -------
        Result
            It has no scores of its own: use `predict` or `supplement(ind=)`.
        """
        return Result(Request(center, scale, rank, tol, variance).fit(self._tally, self._threads))

    def __repr__(self) -> str:
        return f"<Accumulator of {self.n_obs:,} x {self._tally.width:,}>"

    def __getstate__(self) -> tuple[Tally, int]:
        return self._tally, self._threads

    def __setstate__(self, state: tuple[Tally, int]) -> None:
        self._tally, self._threads = state
        self._lock = threading.Lock()
