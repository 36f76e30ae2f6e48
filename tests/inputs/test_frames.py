"""pandas, Polars and Arrow input."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

from eigenpca._inputs.table import as_frame, as_table

COLUMNAR = [pl.DataFrame, pa.table, pa.record_batch]


def with_column(values):
    return pd.DataFrame({"a": [1.0, 2, 3], "b": values}).set_axis(["x", "y", "z"])


def test_a_homogeneous_frame_is_one_view():
    x = np.arange(6.0).reshape(3, 2)
    table = as_table(pd.DataFrame(x, copy=False))
    assert np.shares_memory(table.cells, x)
    assert_array_equal(table.cells, x)


def test_mixed_and_fragmented_frames_are_views():
    frame = pd.DataFrame({"a": [1.0, 2], "b": [3, 4], "c": [5.0, 6], "d": [True, False]})
    frame.insert(1, "e", np.array([7, 8], "f4"))
    table = as_table(frame)
    assert_array_equal(table.to_numpy(), frame.to_numpy(float))
    assert table.dtype == np.float64
    for cells, name in zip(table.cells, frame, strict=True):
        assert np.shares_memory(cells, frame[name].to_numpy())


@pytest.mark.parametrize("select", [lambda f: f.iloc[::-1, ::-1], lambda f: f[[2, 0, 1, 0]]])
def test_columns_come_in_the_frames_order(select):
    frame = select(pd.DataFrame(np.arange(6.0).reshape(2, 3)))
    assert_array_equal(as_table(frame).to_numpy(), frame.to_numpy())


@pytest.mark.parametrize("dtype", ["Int64", "Float64", "int64[pyarrow]", "double[pyarrow]"])
def test_complete_nullable_columns_are_views(dtype):
    frame = pd.DataFrame({"a": pd.array([1, 2, 3], dtype)})
    assert np.shares_memory(as_table(frame).cells[0], as_table(frame).cells[0])


@pytest.mark.parametrize(
    "values",
    [
        *(pd.array([1, None, 0], dtype) for dtype in ("Int8", "UInt64", "Float32", "boolean")),
        *(pd.array([1, None, 0], f"{name}[pyarrow]") for name in ("int32", "float", "double")),
        pd.array([True, None, False], "bool[pyarrow]"),
        pd.array([Decimal(1), None, Decimal(0)], pd.ArrowDtype(pa.decimal128(5, 2))),
        [Decimal(1), None, Decimal(0)],
        np.array([1, pd.NA, False], object),
        pd.arrays.SparseArray([1, np.nan, 0]),
        pd.arrays.SparseArray([1, np.nan, 0], fill_value=0),
    ],
)
def test_missing_cells_become_nan(values):
    frame = with_column(values)
    before = frame.copy()
    assert_array_equal(as_table(frame).cells[1], [1, np.nan, 0])
    pd.testing.assert_frame_equal(frame, before)


def test_single_precision_needs_every_column():
    frame = pd.DataFrame({"a": np.ones(2, "f2"), "b": pd.array([1, None], "Float32")})
    assert as_table(frame).dtype == np.float32
    assert as_table(frame.assign(c=np.ones(2, "i1"))).dtype == np.float64


def test_a_frame_of_sparse_columns_stays_sparse():
    dense = pd.DataFrame({"a": [0, 2, 0], "b": [1.5, 0, 3]})
    frame = dense.astype({"a": pd.SparseDtype(int, 0), "b": pd.SparseDtype(float, 0)})
    table = as_table(frame)
    assert_array_equal(table.cells[0], [1.5, 2, 3])
    assert_array_equal(table.to_numpy(), dense)


def test_renaming_the_callers_axes_does_not_reach_the_table():
    frame = with_column([1, 2, 3])
    table = as_table(frame)
    frame.index.name = frame.columns.name = "changed"
    assert (table.index.name, table.columns.name) == (None, None)


def test_selection_keeps_labels():
    table = as_table(with_column([4, 5, 6])).take_rows([2, 0]).take_columns([1])
    assert_array_equal(table.to_numpy(), [[6], [4]])
    assert (table.row_name(0), table.column_name(0)) == ("'z'", "'b'")


def test_a_series_is_a_row_or_a_column_on_request():
    series = pd.Series([1, 2], ["a", "b"], name="s")
    row, column = as_table(series, vector="row"), as_table(series, vector="column")
    assert (list(row.index), list(row.columns)) == (["s"], ["a", "b"])
    assert (list(column.index), list(column.columns)) == (["a", "b"], ["s"])
    with pytest.raises(ValueError, match="1-D input"):
        as_table(series)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["red", "green", None], "holds text, such as 'red' in row 'x'.*quali_sup"),
        (pd.array(["red", None, "b"], "string[pyarrow]"), "holds text.*quali_sup"),
        (["1.5", "12,5", "n.d."], "numbers read as text, such as '12,5' in row 'y'"),
        ([1.5, None, "n.d."], "numbers read as text, such as 'n.d.' in row 'z'"),
        (["1.5", "2", "3"], "numbers read as text, such as '1.5' in row 'x'"),
        (pd.Categorical([1, 2, 1]), "is categorical.*quali_sup"),
        (pd.arrays.ArrowExtensionArray(pa.array([1, 2, 1]).dictionary_encode()), "categorical"),
        (pd.date_range("2020", periods=3), "dates"),
        (pd.date_range("2020", periods=3, tz="UTC"), "dates"),
        (pd.to_timedelta([1, 2, 3], "s"), "durations"),
        (pd.period_range("2020", periods=3, freq="D"), "Period"),
        (pd.interval_range(0, 3), "Interval"),
        ([datetime.date(2020, 1, 1)] * 3, "date"),
        ([1j, 2, 3], "complex"),
        ([[1], [2], [3]], "list"),
    ],
)
def test_columns_that_are_not_numbers_are_named(values, message):
    with pytest.raises(ValueError, match=f"Column 'b' of x .*{message}"):
        as_table(with_column(values))


@pytest.mark.parametrize("make", COLUMNAR)
def test_columnar_tables_give_pandas_labels_and_share_memory(make):
    numbers = np.array([1.5, 2.5, 3.5])
    columns = {
        "a": numbers,
        "b": [1, None, 3],
        "c": [True, None, False],
        "d": [Decimal("0.5"), Decimal(2), None],
    }
    table = as_table(make(columns))
    assert table.columns.equals(pd.Index(list("abcd")))
    assert table.index.equals(pd.RangeIndex(3))
    expected = [[1.5, 1, 1, 0.5], [2.5, np.nan, np.nan, 2], [3.5, 3, 0, np.nan]]
    assert_array_equal(table.to_numpy(), expected)
    assert np.shares_memory(table.cells[0], numbers)


@pytest.mark.parametrize("make", COLUMNAR)
@pytest.mark.parametrize(
    ("values", "message"),
    [(["u", "v"], "text"), ([datetime.date(2020, 1, 1)] * 2, "date"), ([[1], [2]], "list")],
)
def test_columnar_columns_that_are_not_numbers_are_named(make, values, message):
    x = make({"a": [1.0, 2.0], "b": values})
    assert as_frame(x).shape == (2, 2)
    with pytest.raises(ValueError, match=f"Column 'b' of x .*{message}"):
        as_table(x)


@pytest.mark.parametrize("make", COLUMNAR)
@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("n_rows", [0, 3, 3000])
def test_columnar_floats_keep_their_precision(make, dtype, n_rows):
    x = np.arange(2 * n_rows, dtype=dtype).reshape(2, n_rows)
    table = as_table(make({"a": x[0], "b": x[1]}))
    assert_array_equal(table.to_numpy(), x.T, strict=True)
    assert list(table.columns) == ["a", "b"]


def test_columnar_categories_are_kept():
    enum = pl.DataFrame({"g": pl.Series(["low", "high"], dtype=pl.Enum(["low", "high"]))})
    assert list(as_frame(enum)["g"].cat.categories) == ["low", "high"]
    coded = pa.table({"g": pa.array([5, 7, 5]).dictionary_encode()})
    with pytest.raises(ValueError, match="'g' of x is categorical"):
        as_table(coded)


def test_small_integers_with_nulls_give_double_precision():
    assert as_table(pl.DataFrame({"a": pl.Series([1, None], dtype=pl.Int8)})).dtype == np.float64


def test_arrow_names_may_repeat():
    x = pa.table([pa.chunked_array([[1], [2]]), [3, 4]], names=["a", "a"])
    table = as_table(x)
    assert list(table.columns) == ["a", "a"]
    assert_array_equal(table.to_numpy(), [[1, 3], [2, 4]])


def test_a_lazy_frame_must_be_collected():
    with pytest.raises(TypeError, match="collect"):
        as_table(pl.LazyFrame({"a": [1, 2]}))


@pytest.mark.parametrize("make", COLUMNAR)
def test_long_integers_beside_nulls_stay_distinct(make):
    assert as_frame(make({"id": [2**60, 2**60 + 1, None]}))["id"].nunique() == 2


@pytest.mark.parametrize("convert", [pa.table, pl.from_arrow])
def test_a_stored_pandas_index_is_no_variable(convert):
    frame = pd.DataFrame({"a": [1.0, 2, 4]}, [7, 3, 9])
    assert list(as_table(convert(pa.Table.from_pandas(frame))).columns) == ["a"]
