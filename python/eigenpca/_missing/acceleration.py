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

    def __init__(self, size: int) -> None:
        self._value_changes = np.empty((_MEMORY, size))
        self._step_changes = np.empty((_MEMORY, size))
        self._count = 0
        self._last: tuple[NDArray[np.float64], NDArray[np.float64]] | None = None

    def advance(self, value: NDArray[np.float64], step: NDArray[np.float64]) -> NDArray[np.float64]:
        """Give the next y, from `value` = f(y) and `step` = f(y) - y in units of order 1."""
        last, self._last = self._last, (value, step)
        if last is None or step @ step > last[1] @ last[1] or abs(step).max() > _NEARLY_LINEAR:
            self._count = 0
            return value
        slot = self._count % _MEMORY
        self._count += 1
        self._value_changes[slot] = value - last[0]
        self._step_changes[slot] = step - last[1]
        changes = self._step_changes[: self._count]
        mix = np.linalg.lstsq(changes @ changes.T, changes @ step, rcond=1e-14)[0]
        jump = mix @ self._value_changes[: self._count]
        if (step - jump) @ step <= 0:  # Going against f leads to the fixed points that repel it.
            self._count = 0
            return value
        return value - jump
