"""Checks of scalar arguments. Each error gives the value and what is allowed."""

import math
import reprlib
from collections.abc import Collection
from typing import TypeVar

import numpy as np

Choice = TypeVar("Choice")


def shown(value: object) -> str:
    """Give a value's repr for a message: short, and without NumPy's type wrappers."""
    if isinstance(value, tuple) and len(value) < 10:
        return f"({', '.join(map(shown, value))})"
    if isinstance(value, np.number | np.bool_ | np.str_):
        value = value.item()
    brief = reprlib.Repr()
    brief.maxstring = brief.maxother = 120
    return brief.repr(value)


def integer_in(value: object, argument: str, low: int, high: int | None = None) -> int:
    """Check an integer from `low` to `high`, both included."""
    fault: type[Exception] = TypeError
    if isinstance(value, int | np.integer) and not isinstance(value, bool):
        if low <= value and (high is None or value <= high):
            return int(value)
        fault = ValueError
    allowed = f"of at least {low}" if high is None else f"from {low} to {high}"
    raise fault(f"{argument} must be an integer {allowed}; got {shown(value)}.")


def number_in(
    value: object,
    argument: str,
    low: float,
    high: float,
    *,
    closed: tuple[bool, bool] = (True, True),
) -> float:
    """Check a finite number between `low` and `high`; `closed` says which ends are allowed."""
    closed = (closed[0] and math.isfinite(low), closed[1] and math.isfinite(high))
    fault: type[Exception] = TypeError
    if isinstance(value, int | float | np.integer | np.floating) and not isinstance(value, bool):
        if low < value < high or (closed[0] and value == low) or (closed[1] and value == high):
            return float(value)
        fault = ValueError
    allowed = f"{'[' if closed[0] else '('}{low:g}, {high:g}{']' if closed[1] else ')'}"
    raise fault(f"{argument} must be a number in {allowed}; got {shown(value)}.")


def one_of(value: object, argument: str, choices: Collection[Choice]) -> Choice:
    """Check that `value` is one of `choices`."""
    for choice in choices:
        if isinstance(value, type(choice)) and value == choice:
            return choice
    raise ValueError(
        f"{argument} must be one of {', '.join(map(repr, choices))}; got {shown(value)}."
    )


def flag(value: object, argument: str) -> bool:
    """Check a boolean."""
    if value is True or value is False:
        return value
    if isinstance(value, np.bool_):
        return bool(value)
    raise TypeError(f"{argument} must be True or False; got {shown(value)}.")
