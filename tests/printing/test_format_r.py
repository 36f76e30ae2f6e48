import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest

from eigenpca import format_r, princomp
from support.references import read_json


def as_table(case):
    """The case as an array, Series or DataFrame, with R's NA masked."""
    cells = np.array(case["values"], dtype=object)
    missing = cells == "NA"
    values = np.where(missing, 0, cells).astype(int if case["type"] == "integer" else float)
    index, columns = case["index"], case.get("columns")
    if index is None and columns is None:
        return np.ma.masked_array(values, missing) if missing.any() else values
    nullable = pd.arrays.IntegerArray if case["type"] == "integer" else pd.arrays.FloatingArray
    if case["kind"] == "vector":
        return pd.Series(nullable(values, missing), index=index)
    # A DataFrame has labels on both sides, so R's positions stand in for those it lacks.
    n, p = values.shape
    index = index or [f"[{i + 1},]".rjust(len(str(n + 1)) + 3) for i in range(n)]
    frame = pd.DataFrame({j: nullable(values[:, j], missing[:, j]) for j in range(p)})
    return frame.set_axis(index).set_axis(columns or [f"[,{j + 1}]" for j in range(p)], axis=1)


@pytest.mark.parametrize("case", read_json("format_cases.json"), ids=lambda case: str(case["id"]))
def test_text_is_rs(case):
    text = format_r(as_table(case), digits=case["digits"], width=case["width"])
    assert text + "\n" == case["text"]


def test_a_mixed_frame_prints_as_an_r_data_frame():
    frame = pd.DataFrame(
        {
            "x": [1.5, np.nan],
            "text": ["主成分", None],
            "factor": pd.Categorical([None, None], categories=["a"]),
            "flag": [True, False],
            "count": pd.array([pd.NA, 12], dtype="Int64"),
            "day": pd.to_datetime(["2024-02-29", "2024-03-01"]),
        },
        index=["first", "b"],
    )
    assert format_r(frame).split("\n") == [
        "        x   text factor  flag count        day",
        "first 1.5 主成分   <NA>  TRUE    NA 2024-02-29",
        "b     NaN   <NA>   <NA> FALSE    12 2024-03-01",
    ]


@pytest.mark.parametrize(
    ("table", "text"),
    [
        (3.25, "[1] 3.25"),
        ([-0.0, 1], "[1] 0 1"),
        ([1e5], "[1] 1e+05"),
        ([100000], "[1] 100000"),
        ([5e-324, 1.7976931348623157e308], "[1] 4.940656e-324 1.797693e+308"),
        ([1e-100, -1], "[1]  1e-100  -1e+00"),
        (np.float32([0.1, 2.5]), "[1] 0.1 2.5"),
        (np.array([1.5, None, 2]), "[1] 1.5  NA 2.0"),
        (np.array(["2024-02-29"], "M8[D]"), "[1] 2024-02-29"),
        ([1.5, pd.NA, 2], "[1] 1.5  NA 2.0"),
        (pl.DataFrame({"a": [1, None]}), "   a\n0  1\n1 NA"),
        (np.rec.array([(1, 2.5)], names="a,b"), "  a   b\n0 1 2.5"),
        (princomp(pd.DataFrame({"a": [1, 2]})).loadings, "  Comp.1\na      1"),
        ([], "numeric(0)"),
        (np.zeros((0, 0)), "<0 x 0 matrix>"),
        (np.zeros((0, 2)), "     [,1] [,2]"),
        (pd.DataFrame(index=[1, 2]), "data frame with 0 columns and 2 rows"),
        (pd.DataFrame(columns=["a", "b"]), "[1] a b\n<0 rows> (or 0-length row.names)"),
        (pd.Series([1, 2], pd.MultiIndex.from_tuples([("a", 1), ("b", 2)])), "a.1 b.2 \n  1   2 "),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), "  a a\n0 1 2"),
        (pd.Series([1], ["e\u0301"]), "e\u0301 \n1 "),
        (pd.Series([1], ["a\n\x1b\\"]), "a\\n\\033\\\\ \n        1 "),
    ],
)
def test_edge_cases(table, text):
    assert format_r(table) == text


@pytest.mark.parametrize(
    ("table", "options", "error", "message"),
    [
        ([1], {"digits": 0}, ValueError, "digits must be an integer from 1 to 22; got 0"),
        ([1], {"digits": 2.5}, TypeError, "digits must be an integer"),
        ([1], {"width": 9}, ValueError, "width must be an integer of at least 10; got 9"),
        (np.zeros((2, 2, 2)), {}, ValueError, r"shape \(2, 2, 2\)"),
        ({1}, {}, TypeError, "got set"),
        ([[1, 2], [3]], {}, ValueError, "row 1 has 1"),
    ],
)
def test_bad_arguments_are_named(table, options, error, message):
    with pytest.raises(error, match=message):
        format_r(table, **options)


def test_an_array_prints_without_pandas():
    code = (
        "import sys; from eigenpca import format_r; format_r([[1.5]]);"
        "sys.exit('pandas' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
