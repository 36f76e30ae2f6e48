"""One notation for a column of real numbers.

The column gets the fewest decimals that show every entry to `digits` significant digits, and
stays in fixed notation unless scientific notation is narrower.
"""

from collections.abc import Sequence
from math import isfinite

_SPECIAL = {"None": "NA", "nan": "NaN", "inf": "Inf", "-inf": "-Inf"}


def format_reals(values: Sequence[float | None], digits: int) -> list[str]:
    """Format the values alike, padded to one width. None is R's NA."""
    # Adding zero drops the sign of -0.0.
    finite = [value + 0.0 for value in values if value is not None and isfinite(value)]
    cells = (
        (f"{_pattern(finite, digits)}\n" * len(finite) % (*finite,)).splitlines() if finite else []
    )
    if len(cells) < len(values):
        texts = iter(cells)
        cells = [_SPECIAL.get(str(value)) or next(texts) for value in values]
    width = max(map(len, cells), default=0)
    return [cell.rjust(width) for cell in cells]


def _pattern(values: list[float], digits: int) -> str:
    """Choose the %-format for finite values."""
    sizes = sorted(filter(None, set(map(abs, values)))) or [0.0]
    decimals = mantissa_decimals = 0
    for size in sizes:
        places, exponent = _rounded(size, digits)
        decimals = max(decimals, places - exponent)
        mantissa_decimals = max(mantissa_decimals, places)
        if places == digits - 1:  # No larger value can need more of either.
            break

    low, high = min(values), max(values)
    whole = max(_whole_width(low, digits), _whole_width(high, digits))
    fixed_width = whole + _fraction_width(decimals)

    farthest = max(abs(_rounded(size, digits)[1]) for size in (sizes[0], sizes[-1]))
    exponent_width = 5 if farthest >= 100 else 4
    scientific_width = (low < 0) + 1 + _fraction_width(mantissa_decimals) + exponent_width

    if fixed_width <= scientific_width:
        return f"%{fixed_width}.{decimals}f"
    return f"%{scientific_width}.{mantissa_decimals}e"


def _rounded(size: float, digits: int) -> tuple[int, int]:
    """Give the decimals of the mantissa, without its trailing zeros, and the exponent."""
    mantissa, _, exponent = f"{size:#.{digits - 1}e}".partition("e")
    return len(mantissa.rstrip("0")) - 2, int(exponent)


def _fraction_width(decimals: int) -> int:
    return decimals + 1 if decimals else 0


def _whole_width(value: float, digits: int) -> int:
    """Characters before the point: to 3 digits 9996 is 1e+04, yet fixed notation needs only 4."""
    exponent = _rounded(value, digits)[1]
    if exponent > 22:  # Beyond the exact powers of ten, R trusts the rounded exponent.
        return (value < 0) + exponent + 1
    decimals = min(max(digits - exponent, 0), 22)
    return (value < 0) + len(f"{abs(value):.{decimals}f}".partition(".")[0])
