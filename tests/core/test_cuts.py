"""`tol`, `variance` and `spectrum`."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import eigenpca as ep
from support.drawn_tables import METHODS, methods, tables
from support.oracle import TOLERANCES, A, assert_contract, assert_spectrum, with_spectrum


@given(tables(), methods, st.floats(-12, -0.01))
def test_tol_keeps_what_exceeds_it(x, method, power):
    full, tol = ep.prcomp(x), 10**power
    relative, floor, _ = TOLERANCES[x.dtype.name]
    shares = full.sdev.astype(float) / full.sdev[0]
    assume(full.sdev[: len(x) - 1].all())
    assume((np.abs(shares - tol) > 2 * (relative * tol + floor)).all())
    res = ep.prcomp(x, tol=tol, method=method)
    assert len(res.sdev) == (shares > tol).sum()
    assert_contract(res, x)


@given(tables(), methods, st.floats(0.01, 0.99999))
def test_variance_keeps_the_fewest_that_reach_it(x, method, variance):
    full = ep.prcomp(x)
    assume(full.sdev[: len(x) - 1].all())
    reached = np.cumsum((full.sdev.astype(float) / full.sdev[0]) ** 2)
    reached /= reached[-1]
    assume((np.abs(reached - variance) > TOLERANCES[x.dtype.name][1]).all())
    res = ep.prcomp(x, variance=variance, method=method)
    assert len(res.sdev) == (reached < variance).sum() + 1
    assert_contract(res, x)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("unit", [1, 3, 0.1, 0.3, 7, 11, 1e-100])
def test_rounding_does_not_decide_a_tie(unit, method):
    for x in (A * unit, np.c_[A * unit, np.zeros((4, 5))]):
        cuts = [{"tol": 0.5}, {"variance": 0.8}, {"tol": 0.4999999}, {"variance": 0.8000001}]
        assert [len(ep.prcomp(x, method=method, **cut).sdev) for cut in cuts] == [1, 1, 2, 2]


@pytest.mark.parametrize("levels", [11, 21, 41])
def test_float32_arithmetic_does_not_decide_a_tie(levels):
    x = np.tile(np.eye(levels, dtype="f4"), (1000, 1))
    assert len(ep.prcomp(x, variance=0.5).sdev) == levels // 2


@pytest.mark.parametrize("cut", [{"tol": 0}, {"variance": 1}])
def test_the_widest_cut_drops_null_axes_alone(cut):
    x = np.tile(np.c_[A, A @ [0.1, 0.7]], (2, 1))
    assert len(ep.prcomp(np.c_[x, np.repeat([0, 1e-13], 4)], **cut).sdev) == 3


def test_the_stricter_of_rank_and_tol_applies():
    x = with_spectrum(20, 4, [8, 4, 2, 1])
    assert [len(ep.prcomp(x, rank=rank, tol=0.3).sdev) for rank in (1, 2, 3)] == [1, 2, 2]


@given(tables(), st.sampled_from(["auto", "svd"]), st.integers(1, 3))
def test_a_cut_fit_knows_the_whole_spectrum(x, method, rank):
    assume(1e-12 < np.abs(x).max() < 1e12)
    res = ep.prcomp(x, rank=min(rank, *x.shape), method=method)
    assume(ep.prcomp(x).sdev[: len(x) - 1].all())
    assert_spectrum(res, x)
    assert_allclose(res.spectrum.sum(dtype=float), res.total_variance, TOLERANCES[x.dtype.name][0])
