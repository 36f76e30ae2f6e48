"""One notation for a column of real numbers.

The column gets the fewest decimals that show every entry to `digits` significant digits, and
stays in fixed notation unless scientific notation is narrower.
"""

from collections.abc import Sequence
from math import isfinite

_SPECIAL = {"None": "NA", "nan": "NaN", "inf": "Inf", "-inf": "-Inf"}


def format_reals(values: Sequence[float | None], digits: int) -> list[str]:
    """Format the values alike, padded to one width. None is R's NA."""
    finite = [value for value in values if value is not None and isfinite(value)]
    pattern = _pattern(finite, digits) if finite else ""
    # Adding zero drops the sign of -0.0.
    cells = [
        pattern % (value + 0.0) if value is not None and isfinite(value) else _SPECIAL[str(value)]
        for value in values
    ]
    width = max(map(len, cells), default=0)
    return [cell.rjust(width) for cell in cells]


def _pattern(values: list[float], digits: int) -> str:
    """Choose the %-format for finite values."""
    rounded = f"%#.{digits - 1}e"
    parts = [(rounded % abs(value)).partition("e") for value in values]
    exponents = [int(exponent) for _, _, exponent in parts]
    places = [len(mantissa.rstrip("0")) - 2 for mantissa, _, _ in parts]
    low, high = min(values), max(values)

    decimals = max(0, *map(int.__sub__, places, exponents))
    whole = max(_whole_width(low, digits), _whole_width(high, digits))
    fixed_width = whole + _fraction_width(decimals)

    mantissa_decimals = max(places)
    exponent_width = 5 if max(map(abs, exponents)) >= 100 else 4
    scientific_width = (low < 0) + 1 + _fraction_width(mantissa_decimals) + exponent_width

    if fixed_width <= scientific_width:
        return f"%{fixed_width}.{decimals}f"
    return f"%{scientific_width}.{mantissa_decimals}e"


def _fraction_width(decimals: int) -> int:
    return decimals + 1 if decimals else 0


def _whole_width(value: float, digits: int) -> int:
    """Characters before the point: to 3 digits 9996 is 1e+04, yet fixed notation needs only 4."""
    exponent = int(f"{value:.{digits - 1}e}".partition("e")[2])
    if exponent > 22:  # Beyond the exact powers of ten, R trusts the rounded exponent.
        return (value < 0) + exponent + 1
    decimals = min(max(digits - exponent, 0), 22)
    return (value < 0) + len(f"{abs(value):.{decimals}f}".partition(".")[0])
