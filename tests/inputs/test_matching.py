"""New rows, groups, weights and vectors are lined up by label, or else by position."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal

from eigenpca._inputs.matching import as_column_vector, as_matched, as_weights, match_rows
from eigenpca._inputs.table import as_table

ROWS = pd.Index(["x", "y", "z"])
COLUMNS = pd.Index(["a", "b"])


def row(names):
    return pd.DataFrame([range(len(names))], columns=names)


@pytest.mark.parametrize(
    "new",
    [
        pd.DataFrame({"b": [2], "note": ["text"], "a": [1.0]}),
        pl.DataFrame({"b": [2], "note": ["text"], "a": [1.0]}),
        pd.DataFrame([[0, 2, 0, 1]], columns=["c", "b", "c", "a"]),
        pd.Series({"b": 2, "note": "text", "a": 1}),
        {"b": 2, "a": 1},
        pl.Series([1, 2]),
        [1, 2],
        np.array([[1, 2]]),
    ],
)
def test_new_rows_come_in_the_models_order(new):
    assert_array_equal(as_matched(new, COLUMNS, 2).to_numpy(), [[1, 2]])


def test_an_unlabelled_model_takes_frames_by_position():
    assert_array_equal(as_matched(row(["b", "a"]), None, 2).to_numpy(), [[0, 1]])


def test_repeated_names_match_in_the_same_order():
    matched = as_matched(row(["a", "extra", "b", "a"]), pd.Index(["a", "b", "a"]), 3)
    assert_array_equal(matched.to_numpy(), [[0, 2, 3]])


def test_multiindex_columns():
    columns = pd.MultiIndex.from_tuples([("a", 1), ("a", 2)])
    assert_array_equal(as_matched(row(columns[::-1]), columns, 2).to_numpy(), [[1, 0]])
    with pytest.raises(ValueError, match=r"missing columns \('a', 1\), \('a', 2\)"):
        as_matched(row(["a", "b"]), columns, 2)


@pytest.mark.parametrize(
    ("new", "columns", "message"),
    [
        (row(["a", "c"]), COLUMNS, "newdata is missing column 'b'"),
        (row(["c", "c"]), COLUMNS, "missing columns 'a', 'b'"),
        (row([0]), pd.RangeIndex(9), "missing columns 1, 2, 3, 4, 5 and 3 more"),
        (row(["a", "b", "a"]), COLUMNS, "more than one column is named 'a'"),
        (row(["b", "a"]), pd.Index(["a", "a", "b"]), "more than one column is named 'a'"),
        (np.ones((2, 3)), COLUMNS, "3 columns; expected 2"),
        (pd.Series({"a": 1, "b": "n.d."}), COLUMNS, "Column 'b' of newdata"),
    ],
)
def test_new_rows_that_do_not_match(new, columns, message):
    with pytest.raises(ValueError, match=message):
        as_matched(new, columns, len(columns))


def test_labelled_rows_may_be_shuffled_and_carry_extras():
    groups = pd.Series(list("cqqab"), ["z", "w", "w", "x", "y"], "category")
    matched = match_rows(groups, ROWS, 3, "groups")
    assert list(matched.items()) == [("x", "a"), ("y", "b"), ("z", "c")]
    assert matched.dtype == groups.dtype
    assert match_rows(groups.to_frame("g"), ROWS, 3, "groups")["g"].tolist() == list("abc")


def test_repeated_active_rows_share_their_labels_entry():
    weights = pd.Series({"y": 2, "x": 1})
    assert_array_equal(as_weights(weights, pd.Index(["x", "y", "x"]), 3, "row_w"), [1, 2, 1])


def test_input_without_row_labels_matches_by_position():
    shuffled = pd.Index([2, 0, 1])
    assert match_rows(list("abc"), shuffled, 3, "groups") == list("abc")
    assert match_rows(pd.Series(list("abc"), shuffled), None, 3, "groups").tolist() == list("abc")
    for values in (pl.DataFrame({"g": list("abc")}), {"g": list("abc")}):
        assert match_rows(values, shuffled, 3, "groups")["g"].to_dict() == {2: "a", 0: "b", 1: "c"}


@pytest.mark.parametrize(
    ("values", "error", "message"),
    [
        (pd.Series({"x": 1, "z": 1}), ValueError, "row_w is missing row 'y'"),
        (pd.Series(1, list("xyzx")), ValueError, "more than one row is named 'x'"),
        ([1, 2], ValueError, "2 entries; expected 3"),
        ([1, -2, 3], ValueError, "negative; got -2.0 for row 'y'"),
        ([1, 2, None], ValueError, "finite; got nan for row 'z'"),
        (np.ones((3, 2)), ValueError, "one number for each row; got 2"),
        ("abc", TypeError, "one entry for each row; got str"),
        (np.float64(1), TypeError, "one entry for each row"),
    ],
)
def test_bad_weights(values, error, message):
    with pytest.raises(error, match=message):
        as_weights(values, ROWS, 3, "row_w")


@pytest.mark.parametrize("values", [{"b": 2, "a": 1}, pd.Series({"b": 2, "c": 9, "a": 1}), (1, 2)])
def test_column_vectors(values):
    assert_array_equal(as_column_vector(values, as_table(row(COLUMNS)), "center"), [1, 2])


def test_a_dict_for_an_array_is_keyed_by_position():
    assert_array_equal(as_column_vector({1: 5, 0: 4}, as_table([[0, 0]]), "center"), [4, 5])


def test_a_column_vector_is_finite_and_never_the_callers_array():
    table, center = as_table(row(COLUMNS)), np.array([1.0, 2.0])
    assert not np.shares_memory(as_column_vector(center, table, "center"), center)
    with pytest.raises(ValueError, match="center must be finite; got inf for column 'b'"):
        as_column_vector([1, np.inf], table, "center")


def test_the_levels_of_a_multiindex_match_by_name():
    rows = pd.MultiIndex.from_product([[0, 1], [0, 1]], names=["site", "day"])
    swapped = pd.Series([1, 2, 3, 4], rows).swaplevel().sort_index()
    assert_array_equal(as_weights(swapped, rows, 4, "row_w"), [1, 2, 3, 4])


def test_overlapping_intervals_are_labels_like_any_other():
    rows = pd.IntervalIndex.from_breaks([0, 2, 4]).insert(1, pd.Interval(1, 3))
    assert_array_equal(as_weights(pd.Series([1, 2, 3], rows)[::-1], rows, 3, "row_w"), [1, 2, 3])
