"""One-sided formulas."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eigenpca._inputs.formula import select

NAMES = ["a", "Sepal.Length", "100 m", "größe", 2020, ".", "x~y"]
DATA = pd.DataFrame([range(len(NAMES))], columns=NAMES)
SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=200)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("~ .", NAMES),
        ("~Sepal.Length+a", ["Sepal.Length", "a"]),
        (" ~ größe +\n `100 m` ", ["größe", "100 m"]),
        ("~ . - a - `2020` - `.` - `x~y`", ["Sepal.Length", "100 m", "größe"]),
        ("~ a + a", ["a"]),
        ("~ a + größe - a + a", ["größe", "a"]),
    ],
)
def test_selection(formula, expected):
    table = select(formula, DATA)
    assert list(table.columns) == expected
    assert table.to_numpy()[0].tolist() == [NAMES.index(name) for name in expected]


def test_dropped_columns_may_hold_anything():
    data = pd.DataFrame([[1, "u", "v"]], columns=["a", "note", "note"])
    assert list(select("~ . - note", data).columns) == ["a"]
    with pytest.raises(ValueError, match="2 columns of data have that name"):
        select("~ note", data)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("a + b", "neither a table nor a formula"),
        ("y ~ a", "one-sided: remove 'y'"),
        ("~ ", "names no column"),
        ("~ a +", r"at '\+'"),
        ("~ a größe", "at 'größe'"),
        ("~ a * größe", r"at '\* größe'"),
        ("~ log(a)", r"at '\(a\)'"),
        ("~ `100 m", "at '`100 m'"),
        ("~ 2020", "backticks"),
        ("~ a - a", "0 columns"),
        ("~ . - Sepal.length", "not a column of data. Did you mean 'Sepal.Length'"),
    ],
)
def test_errors(formula, message):
    with pytest.raises(ValueError, match=message):
        select(formula, DATA)


@pytest.mark.parametrize("data", [None, np.ones((2, 2))])
def test_data_must_have_names(data):
    with pytest.raises(TypeError, match="needs data="):
        select("~ .", data)


@SEEDED
@given(st.lists(st.text(max_size=6), min_size=1, max_size=4, unique=True))
def test_any_name_can_be_quoted(names):
    quoted = ["`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`" for name in names]
    data = pd.DataFrame([range(len(names))], columns=names[::-1])
    assert list(select("~" + "+".join(quoted), data).columns) == names


@SEEDED
@given(st.text("a.+-`~ \\1(\n", max_size=10))
def test_any_text_selects_columns_or_is_explained(text):
    try:
        columns = list(select("~" + text, DATA).columns)
    except ValueError as error:
        explanation = str(error)
    else:
        assert 0 < len(columns) == len(set(columns) & set(NAMES))
        return
    assert "formula" in explanation
