"""R's `print`, for any table."""

import numpy as np

from eigenpca._inputs.arguments import integer_in
from eigenpca._inputs.arrays import as_array
from eigenpca._inputs.frames import as_pandas
from eigenpca._model.loadings import Loadings
from eigenpca._printing.tables import array_lines, pandas_lines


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
    digits, width = integer_in(digits, "digits", 1, 22), integer_in(width, "width", 10)
    if isinstance(table, Loadings):
        table = table.table
    named = as_pandas(table)
    if named is not None:
        return "\n".join(pandas_lines(named, digits, width))
    plain = np.isscalar(table) or np.ma.isMaskedArray(table)
    array = np.asanyarray(table) if plain else as_array(table, "table")
    if array.ndim > 2:
        raise ValueError(f"table must have 1 or 2 dimensions; got shape {array.shape}.")
    return "\n".join(array_lines(array, digits, width))
