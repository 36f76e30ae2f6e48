"""SciPy sparse input as canonical CSR.

SciPy's converters trust index arrays and crash on bad ones, so each format is checked first.
The work is done on new wrappers: the caller's arrays and cached flags are left alone.
"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any, Final

import numpy as np

from eigenpca._inputs.columns import RESULT_DTYPES, real_array

if TYPE_CHECKING:
    from numpy.typing import NDArray

    SparseCells = tuple[NDArray[Any], NDArray[Any], NDArray[Any], int]


_PLAIN: Final = ("CONTIGUOUS", "ALIGNED")


class _Malformed(Exception):
    """Says which rule of its format a matrix breaks."""


def is_sparse(x: object) -> bool:
    """Tell a SciPy sparse array or matrix, without importing SciPy."""
    sparse = sys.modules.get("scipy.sparse")
    return sparse is not None and sparse.issparse(x)


def sparse_cells(x: Any, argument: str) -> SparseCells:
    """Give `(data, indices, indptr, n_columns)`, in place for canonical CSR. 1-D is one row."""
    if x.dtype.kind not in "biuf":
        raise ValueError(
            f"{argument} holds {x.dtype} values in every column. Only real numbers can be analysed."
        )
    shape = x.shape if x.ndim == 2 else (1, x.shape[0])
    try:
        matrix = _READERS[x.format](x, shape)
    except _Malformed as fault:
        raise ValueError(f"{argument} is a malformed {x.format.upper()} matrix: {fault}.") from None
    return csr_cells(matrix.tocsr())


def csr_cells(matrix: Any) -> SparseCells:
    """Unpack a valid CSR matrix that is ours to change, or is already canonical."""
    matrix.sum_duplicates()
    index_dtype = np.promote_types(matrix.indices.dtype, matrix.indptr.dtype)
    return (
        np.require(matrix.data, requirements=_PLAIN),
        np.require(matrix.indices, index_dtype, _PLAIN),
        np.require(matrix.indptr, index_dtype, _PLAIN),
        matrix.shape[1],
    )


def as_csr(cells: SparseCells) -> Any:
    """Wrap sparse cells in a SciPy array that shares them."""
    from scipy.sparse import csr_array

    return csr_array(cells[:3], shape=(len(cells[2]) - 1, cells[3]))


def _expect(condition: object, rule: str) -> None:
    if not condition:
        raise _Malformed(rule)


def _values(data: Any, ndim: int = 1) -> NDArray[Any]:
    _expect(data.ndim == ndim, f"data must be {ndim}-D")
    data = real_array(data)
    # SciPy has no float16 arithmetic.
    return data.astype(np.float32) if data.dtype == np.float16 else np.asarray(data)


def _summable(data: NDArray[Any]) -> NDArray[Any]:
    """Copy values into a dtype in which duplicates add up without wrapping round."""
    return data.astype(data.dtype if data.dtype == np.bool_ else RESULT_DTYPES[data.dtype])


def _integers(values: Any, name: str) -> NDArray[Any]:
    array = np.asarray(values)
    _expect(array.ndim == 1 and array.dtype.kind in "iu", f"{name} must be a vector of integers")
    return np.require(array, np.int32 if array.dtype == np.int32 else np.int64, _PLAIN)


def _positions(values: Any, name: str, limit: int) -> NDArray[Any]:
    array = _integers(values, name)
    for end in (array.min(), array.max()) if array.size else ():
        _expect(0 <= end < limit, f"{name} must be from 0 to {limit - 1}; got {end}")
    return array


def _compressed_parts(x: Any, data: NDArray[Any], lines: int, limit: int) -> tuple[Any, ...]:
    starts, indices = _integers(x.indptr, "indptr"), _integers(x.indices, "indices")
    _expect(len(starts) == lines + 1, f"indptr must have {lines + 1} entries; got {len(starts)}")
    _expect(starts[0] == 0 and (starts[:-1] <= starts[1:]).all(), "indptr must rise from 0")
    _expect(len(indices) == len(data), "indices and data must have the same length")
    count = starts[-1]
    _expect(count <= len(data), f"indptr ends at {count}, beyond the {len(data)} stored values")
    return data[:count], _positions(indices[:count], "indices", limit), starts


def _read_compressed(x: Any, shape: tuple[int, int]) -> Any:
    from scipy.sparse import csc_array, csr_array

    wrap, lines = (csr_array, shape) if x.format == "csr" else (csc_array, shape[::-1])
    data, indices, starts = _compressed_parts(x, _values(x.data), *lines)
    matrix = wrap((data, indices, starts), shape=shape)
    if matrix.has_canonical_format:
        return matrix
    return wrap((_summable(data), indices.copy(), starts.copy()), shape=shape)


def _read_blocks(x: Any, shape: tuple[int, int]) -> Any:
    from scipy.sparse import bsr_array

    data = _values(x.data, ndim=3)
    height, width = data.shape[1:]
    tiles = height and width and shape[0] % height == shape[1] % width == 0
    _expect(tiles, f"blocks of {height} x {width} must tile its shape")
    parts = _compressed_parts(x, _summable(data), shape[0] // height, shape[1] // width)
    return bsr_array(parts, shape=shape, copy=True)


def _read_coordinates(x: Any, shape: tuple[int, int]) -> Any:
    from scipy.sparse import coo_array

    data = _values(x.data)
    rows, columns = _positions(x.row, "rows", shape[0]), _positions(x.col, "columns", shape[1])
    _expect(len(rows) == len(columns) == len(data), "row, col and data must have the same length")
    return coo_array((_summable(data), (rows, columns)), shape=shape)


def _read_diagonals(x: Any, shape: tuple[int, int]) -> Any:
    from scipy.sparse import dia_array

    data, offsets = _values(x.data, ndim=2), _integers(x.offsets, "offsets")
    _expect(len(np.unique(offsets)) == len(offsets) == len(data), "each diagonal needs one offset")
    inside = (-shape[0] < offsets) & (offsets < shape[1])
    return dia_array((data[inside], offsets[inside]), shape=shape)


def _read_lists(x: Any, shape: tuple[int, int]) -> Any:
    lengths = list(map(len, x.rows))
    _expect(len(lengths) == shape[0], f"rows must hold {shape[0]} lists")
    _expect(lengths == list(map(len, x.data)), "rows and data must have the same lengths")
    return _read_compressed(x.tocsr(), shape)


def _read_keys(x: Any, shape: tuple[int, int]) -> Any:
    return _read_coordinates(x.tocoo(), shape)


_READERS = {
    "csr": _read_compressed,
    "csc": _read_compressed,
    "bsr": _read_blocks,
    "coo": _read_coordinates,
    "dia": _read_diagonals,
    "lil": _read_lists,
    "dok": _read_keys,
}
