"""Unlabelled dense input."""

import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from eigenpca._inputs.table import as_frame, as_table

A = np.array([[1.0, 2], [2, 1], [3, 4], [4, 3]])


class Viewable:
    def __array__(self, dtype=None, copy=None):
        return A


class Tensor:
    def __dlpack__(self, **options):
        return A.__dlpack__(**options)

    def __dlpack_device__(self):
        return A.__dlpack_device__()


@pytest.mark.parametrize("code", "?bBhHiIlLqQefd")
def test_native_dtypes_are_read_in_place(code):
    x = A.astype(code)[::-1]
    table = as_table(x)
    assert table.cells is x
    assert table.dtype == (np.float32 if code in "ef" else np.float64)
    assert (table.shape, table.index, table.columns) == ((4, 2), None, None)


@pytest.mark.parametrize(
    "x", [A.view(np.matrix), np.ma.array(A), memoryview(A), Viewable(), Tensor()]
)
def test_whatever_numpy_can_view_is_not_copied(x):
    cells = as_table(x).cells
    assert type(cells) is np.ndarray
    assert np.shares_memory(cells, A)
    assert as_frame(x) is None


@pytest.mark.parametrize(
    ("x", "dtype"),
    [
        (A.tolist(), "f8"),
        (tuple(A), "f8"),
        (A.astype(">f4"), "f4"),
        (A.astype(">i2"), "f8"),
        (A.astype(np.longdouble), "f8"),
        (A.astype(object), "f8"),
        ([[True, Decimal(2)], [Fraction(2), np.True_], [3, 4.0], [np.int8(4), 3]], "f8"),
    ],
)
def test_other_arrays_are_converted(x, dtype):
    table = as_table(x)
    assert_array_equal(table.cells, A)
    assert table.cells.dtype.isnative
    assert table.dtype == dtype


@pytest.mark.parametrize("dtype", ["f8", "f4", "i4", ">f8", ">i2", "O"])
@pytest.mark.parametrize("wrap", [lambda x: x, list])
def test_masked_entries_become_nan_in_a_copy(dtype, wrap):
    x = np.ma.array(A.astype(dtype), mask=A == 4)
    assert_array_equal(as_table(wrap(x)).cells, np.where(A == 4, np.nan, A))
    assert_array_equal(x.data, A)


def test_none_becomes_nan_in_a_copy():
    x = np.array([[1, None], [2, 3]])
    assert_array_equal(as_table(x).cells, [[1, np.nan], [2, 3]])
    assert x[0, 1] is None


def test_structured_arrays_keep_their_names_and_memory():
    x = np.array([(1, 2), (3, 4)], dtype=[("a", "i1"), ("b", "f8")])
    table = as_table(x)
    assert list(table.columns) == ["a", "b"]
    assert_array_equal(table.to_numpy(), [[1, 2], [3, 4]])
    assert np.shares_memory(table.cells[1], x)


def test_a_vector_is_a_row_or_a_column_on_request():
    assert as_table([1, 2, 3], vector="row").shape == (1, 3)
    assert as_table([1, 2, 3], vector="column").shape == (3, 1)


def test_a_table_may_have_no_rows():
    assert as_table(A[:0]).shape == (0, 2)


@pytest.mark.parametrize(
    ("x", "error", "message"),
    [
        (None, TypeError, "table must be an array.*NoneType"),
        (3.5, TypeError, "got float"),
        ("iris.csv", TypeError, "got str"),
        ([1, 2], ValueError, r"1-D input of shape \(2,\)"),
        (np.ones((2, 3, 4)), ValueError, "3-D input"),
        (A[:, :0], ValueError, "0 columns; at least 1"),
        ([[1, 2], [3, 4], [5]], ValueError, "row 0 has 2 entries and row 2 has 1"),
        ([[1, 2], [3, [4, 5]]], ValueError, "single number"),
        ([[1, 2], [3, "n.d."]], ValueError, "Column 1 of table.*as text.*'n.d.' in row 1"),
        ([[1, 2], [3, 4j]], ValueError, "Column 1 of table holds a complex.*row 1"),
        ([[1, 2], [3, 10**400]], ValueError, "Column 1.*row 1, which is no float64"),
        (A.astype(complex), ValueError, "Column 0.*complex"),
        (A.astype("i8").view("M8[D]"), ValueError, "Column 0.*dates"),
        (np.array([[1, np.timedelta64(1, "s")]], "O"), ValueError, "Column 1.*timedelta64"),
    ],
)
def test_bad_input_is_described(x, error, message):
    with pytest.raises(error, match=message):
        as_table(x, "table")


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("columns", [[1, 2, 3], [4, 0, 2], [-2, -1], [3], []])
def test_selection(order, columns):
    x = np.arange(30.0).reshape(6, 5).copy(order)
    table = as_table(x).take_columns(columns)
    assert_array_equal(table.take_rows([5, 1]).to_numpy(), x[[5, 1]][:, columns])
    assert_array_equal(table.take_rows(slice(2, 4)).to_numpy(), x[2:4, columns])


def test_arrays_need_numpy_alone():
    script = (
        "import sys, eigenpca._inputs.formula, eigenpca._inputs.faults\n"
        "from eigenpca._inputs.matching import as_matched, as_weights\n"
        "as_matched([[1, None]], None, 2), as_weights([1, 2], None, 2, 'w')\n"
        "print({'pandas', 'scipy', 'narwhals'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
