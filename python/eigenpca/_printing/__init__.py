"""Tables and results as R prints them. The formatters load on first use."""

from __future__ import annotations

from numbers import Integral

__all__ = ["format_r"]


def format_r(table: object, *, digits: int = 7, width: int = 80) -> str:
    """Format a matrix or vector as R prints it.

    Parameters
    ----------
    table : array_like, Series or DataFrame
        At most two dimensions. Labels are shown when there are any. NaN prints as ``NaN``;
        ``pd.NA``, ``None`` and masked entries print as ``NA``. Text is not quoted.
    digits : int, default 7
        Significant digits, from 1 to 22. A column shares the decimals that its entries need.
    width : int, default 80
        Line width, at least 10. Columns that do not fit continue below.

    Returns
    -------
    str
        The whole table, without a final newline.

    Examples
    --------
    >>> print(format_r([[1.5, 1e-10], [22.25, 1]]))
          [,1]  [,2]
    [1,]  1.50 1e-10
    [2,] 22.25 1e+00
    """
    from .tables import table_lines

    for name, value in (("digits", digits), ("width", width)):
        if not isinstance(value, Integral) or isinstance(value, bool):
            raise TypeError(f"{name} must be an integer, got {value!r}")
    if not 1 <= digits <= 22:
        raise ValueError(f"digits must be from 1 to 22, got {digits}")
    if width < 10:
        raise ValueError(f"width must be at least 10, got {width}")
    return "\n".join(table_lines(table, int(digits), int(width)))
