"""Anderson acceleration of an iteration y <- f(y) (Walker and Ni, 2011)."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

_MEMORY = 7
_NEARLY_LINEAR = 1e-2  # Larger steps could be extrapolated towards another fixed point.


class Accelerator:
    """Mixes the latest values of f so that their steps f(y) - y cancel as far as they can."""

    def __init__(self, units: NDArray[np.float64]) -> None:
        self._units, size = units, len(units)
        self._value_changes = np.empty((_MEMORY, size))
        self._step_changes = np.empty((_MEMORY, size))
        self._products = np.empty((_MEMORY, _MEMORY))
        self._count = 0
        self._last: tuple[NDArray[np.float64], NDArray[np.float64]] | None = None

    def advance(self, value: NDArray[np.float64], step: NDArray[np.float64]) -> NDArray[np.float64]:
        """Give the next y, from `value` = f(y) and `step` = (f(y) - y) / units."""
        last, self._last = self._last, (value, step)
        if last is None or step @ step > last[1] @ last[1] or abs(step).max() > _NEARLY_LINEAR:
            self._count = 0
            return value
        slot = self._count % _MEMORY
        self._count += 1
        np.subtract(value, last[0], out=self._value_changes[slot])
        np.subtract(step, last[1], out=self._step_changes[slot])
        changes = self._step_changes[: self._count]
        products = self._products[: self._count, : self._count]
        products[slot] = products[:, slot] = changes @ changes[slot]
        mix = np.linalg.lstsq(products, changes @ step, rcond=1e-14)[0]
        jump = mix @ self._value_changes[: self._count]
        # Going against f leads to the fixed points that repel it.
        if (jump / self._units) @ step >= step @ step:
            self._count = 0
            return value
        return value - jump
