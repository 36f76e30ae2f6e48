"""Scalar checks, fault messages, labels on results, and extras."""

import math

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp

from eigenpca._inputs.arguments import flag, integer_in, number_in, one_of
from eigenpca._inputs.extras import require
from eigenpca._inputs.faults import nonfinite_error
from eigenpca._inputs.labels import component_names, labelled, labelled_vector
from eigenpca._inputs.table import as_table


def test_good_arguments_become_plain_python_values():
    checked = [
        integer_in(np.int8(3), "rank", 1, 3),
        number_in(1, "variance", 0, 1, closed=(False, True)),
        one_of(np.str_("svd"), "method", ("auto", "svd")),
        flag(np.True_, "retx"),
    ]
    assert list(map(repr, checked)) == ["3", "1.0", "'svd'", "True"]


@pytest.mark.parametrize(
    ("check", "error", "message"),
    [
        (lambda: integer_in(np.int64(4), "k", 1, 3), ValueError, "k .* from 1 to 3; got 4"),
        (lambda: integer_in(0, "k", 1), ValueError, "at least 1; got 0"),
        (lambda: integer_in(True, "k", 1), TypeError, "got True"),
        (lambda: integer_in(2.0, "k", 1), TypeError, "got 2.0"),
        (lambda: number_in(0, "v", 0, 1, closed=(False, True)), ValueError, r"\(0, 1\]; got 0"),
        (lambda: number_in(math.nan, "v", 0, 1), ValueError, "got nan"),
        (lambda: number_in(math.inf, "v", 0, math.inf), ValueError, r"\[0, inf\); got inf"),
        (lambda: number_in("1", "v", 0, 1), TypeError, "got '1'"),
        (lambda: one_of(np.ones(2), "m", ("a", "b")), ValueError, "one of 'a', 'b'; got array"),
        (lambda: flag(1, "retx"), TypeError, "True or False; got 1"),
    ],
)
def test_bad_arguments(check, error, message):
    with pytest.raises(error, match=message):
        check()


@pytest.mark.parametrize("wrap", [np.array, pd.DataFrame, sp.csr_array])
@pytest.mark.parametrize(("value", "kind"), [(np.nan, "a missing"), (-np.inf, "an infinite")])
def test_a_nonfinite_cell_is_described(wrap, value, kind):
    error = nonfinite_error(as_table(wrap([[0, 1], [value, 2]])), 1, 0, 1200, "Drop it.")
    assert str(error).startswith(f"Row 1, column 0 holds {kind} value")
    assert str(error).endswith("1,200 cells are missing or infinite. Drop it.")


def test_labelled_tables_are_ordinary_frames_over_the_same_memory():
    values, index = np.arange(6.0).reshape(3, 2), pd.Index(["x", "y", "z"])
    frame = labelled(values, index, component_names("PC", 2))
    expected = pd.DataFrame(values, index, ["PC1", "PC2"], copy=True)
    pd.testing.assert_frame_equal(frame, expected)
    assert np.shares_memory(frame.to_numpy(), values)
    for table in (frame, expected):
        table.insert(0, "first", 1)
        del table["PC1"]
    pd.testing.assert_frame_equal(frame, expected)
    assert np.shares_memory(labelled_vector(values[:, 0], index).to_numpy(), values)
    assert labelled(values, None, None) is values


def test_renaming_a_tables_axes_changes_no_other():
    index = pd.Index(["x"])
    frame = labelled(np.ones((1, 2)), index, component_names("PC", 2))
    frame.index.name = frame.columns.name = component_names("PC", 2).name = "changed"
    assert (index.name, component_names("PC", 2).name) == (None, None)


def test_a_missing_extra_is_named():
    assert require("math", "plot") is math
    with pytest.raises(ImportError, match=r'pip install "\.\[plot\]"'):
        require("not_installed.pyplot", "plot")
