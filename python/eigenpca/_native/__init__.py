"""Loads the build of the C++ core that suits this processor."""

from __future__ import annotations

import importlib
import importlib.util
import os
from typing import TYPE_CHECKING

from eigenpca._native._probe import highest_level
from eigenpca._native.threadpool import announce_to_threadpoolctl

__all__ = ["LEVEL", "CoreError", "core", "levels"]

_LEVEL_NUMBERS = {"baseline": 1, "v3": 3, "v4": 4}
# A level is chosen by default only once the test suite has passed on real hardware.
_UNPROVEN = ("v4",)


class CoreError(Exception):
    """A fault that the core found in the data. Its arguments: kind, row, column and count."""

    NONFINITE, CONSTANT, OVERFLOW, TOO_FEW_ROWS, ASYMMETRIC = range(1, 6)


def levels() -> list[str]:
    """List the instruction-set levels that are built and that this processor can run."""
    return [
        name
        for name, number in _LEVEL_NUMBERS.items()
        if number <= highest_level and importlib.util.find_spec(f"{__name__}._core_{name}")
    ]


def _chosen_level() -> str:
    usable = levels()
    asked = os.environ.get("EIGENPCA_ISA")
    if not asked:
        return [name for name in usable if name not in _UNPROVEN][-1]
    if asked not in usable:
        raise ImportError(f"EIGENPCA_ISA must be one of {', '.join(usable)} here; got {asked!r}.")
    return asked


LEVEL = _chosen_level()
if TYPE_CHECKING:
    from eigenpca._native import _core as core
else:
    core = importlib.import_module(f"{__name__}._core_{LEVEL}")
announce_to_threadpoolctl()
