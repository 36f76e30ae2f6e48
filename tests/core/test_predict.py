"""Projection of new rows, and `out=`."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import eigenpca as ep
from support.drawn_tables import LAYOUTS, layouts, seeds, shapes
from support.oracle import TOLERANCES, A


@given(shapes, seeds, layouts, st.sampled_from("df"), st.sampled_from("dfih"), st.integers(1, 300))
def test_new_rows_of_any_type_get_the_models_type(shape, seed, layout, fitted, given_as, count):
    rng = np.random.default_rng(seed)
    x = rng.normal(1000, 10, shape).astype(fitted)
    rows = rng.normal(1000, 10, (count, shape[1])).astype(given_as)
    res = ep.prcomp(x, scale=True, rank=int(rng.integers(min(shape[0] - 1, shape[1]))) + 1)
    z = (rows - x.mean(0, float)) / x.std(0, float, ddof=1)
    scores = np.asarray(res.predict(LAYOUTS[layout](rows)))
    slack = 100 * TOLERANCES[x.dtype.name][1] * np.abs(z).max()
    assert scores.dtype == x.dtype
    assert_allclose(scores, z @ res.rotation, 0, slack)
    assert_allclose(res.predict(rows[0]), scores[0], 0, slack)


def test_scores_are_new_and_writable():
    res = ep.prcomp(A)
    scores = res.predict(A)
    scores[:] = 0
    assert_array_equal(res.predict(A), res.x)
    assert res.predict(A[:0]).shape == (0, 2)


@pytest.mark.parametrize("rows", [A, A[0], A[:1], A.tolist(), A.astype(int), np.asfortranarray(A)])
def test_out_is_filled_and_returned(rows):
    res = ep.prcomp(A)
    out = np.full(np.shape(rows), np.nan)
    assert res.predict(rows, out=out) is out
    assert_array_equal(out, res.predict(rows))


def test_out_spares_the_allocation():
    x = np.tile(A, (25_000, 1))
    res, out = ep.prcomp(x), np.empty_like(x)
    peaks = []
    for target in (None, out):
        tracemalloc.start()
        res.predict(x, out=target)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1000 < out.nbytes <= peaks[0]


@pytest.mark.parametrize(
    ("out", "message"),
    [
        (np.zeros((3, 2)), r"shape \(4, 2\)"),
        (np.zeros(8), r"shape \(4, 2\)"),
        (np.zeros((4, 2), "f4"), "dtype float64"),
        (np.zeros((4, 2), "i8"), "dtype float64"),
        (np.zeros((4, 2), np.dtype(float).newbyteorder()), "dtype float64"),
        (np.zeros((4, 2), order="F"), "C-contiguous"),
        (LAYOUTS["unaligned"](np.zeros((4, 2))), "aligned"),
        (np.frombuffer(bytes(64)).reshape(4, 2), "writable"),
    ],
)
def test_an_unfit_out_is_refused_and_untouched(out, message):
    with pytest.raises(ValueError, match=message):
        ep.prcomp(A).predict(A, out=out)
    assert_array_equal(out, 0)


def test_out_may_not_overlap_the_rows():
    rows = np.r_[A, A]
    with pytest.raises(ValueError, match="share memory"):
        ep.prcomp(A).predict(rows[:4], out=rows[2:6])
    assert_array_equal(rows, np.r_[A, A])


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_bad_cell_is_named_even_under_a_loading_of_zero(value):
    x = np.c_[A, np.ones(4)]
    res = ep.prcomp(x, rank=1)
    x[3, 2] = value
    with pytest.raises(ValueError, match="Row 3, column 2"):
        res.predict(x)


def test_a_new_row_off_the_fitted_plane_scores_on_the_null_axis():
    res = ep.prcomp(np.c_[A, np.ones(4)])
    assert_allclose(res.predict([2.5, 2.5, 4]), [0, 0, 3], atol=1e-15)


def test_a_score_too_large_for_float32_is_an_error():
    with pytest.raises(ValueError, match="overflow float32"):
        ep.prcomp(np.array([[3e38]] + [[-3e38]] * 99, np.float32))
