"""Inputs that break other PCA tools, and their right results."""

import itertools

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import eigenpca as ep
from support.drawn_tables import LAYOUTS, METHODS
from support.oracle import A, assert_contract, assert_spectrum, with_spectrum

pytestmark = pytest.mark.parametrize("method", METHODS)


@pytest.mark.parametrize(("offset", "dtype"), [(1e9, "f8"), (1e4, "f4")])
def test_centring_comes_before_multiplying(method, offset, dtype):
    res = ep.prcomp((np.tile(A, (5, 1)) + offset).astype(dtype), method=method)
    assert_allclose(res.sdev**2, [40 / 19, 10 / 19], 4 * np.finfo(dtype).eps)


def test_the_condition_number_is_not_squared(method):
    x = with_spectrum(100_000, 10, np.logspace(0, -10, 10))
    res = ep.prcomp(x, method=method)
    assert res.sdev.all()
    assert_contract(res, x)


def test_a_cut_fit_is_not_approximate(method):
    x = np.random.default_rng(0).standard_normal((501, 60))
    full, (cut, again) = ep.prcomp(x), (ep.prcomp(x, rank=2, method=method) for _ in range(2))
    assert_allclose(cut.sdev, full.sdev[:2], 1e-12)
    assert_allclose(cut.rotation, full.rotation[:, :2], atol=1e-7)
    assert_array_equal(cut.x, cut.predict(x))
    assert_array_equal(cut.x, again.x)


def test_tied_loadings_get_the_same_signs_everywhere(method):
    orders = itertools.permutations(range(4))
    for order, layout, dtype in itertools.product(orders, LAYOUTS.values(), "dfei"):
        res = ep.prcomp(layout(A[list(order)].astype(dtype)), method=method)
        assert_array_equal(np.sign(res.rotation), [[1, 1], [1, -1]])


def test_shares_are_of_the_whole(method):
    res = ep.prcomp(A, scale=True, rank=1, method=method)
    assert_allclose(res.eig, [[1.6, 80, 80]])
    assert_allclose(res.ind.cos2, 0.8)
    assert_allclose(res.ind.contrib, 25)


def test_unscaled_variables_have_true_correlations(method):
    var = ep.prcomp(A, method=method).var
    assert_allclose(var.cor[:, 0], np.sqrt(0.8))
    assert_allclose(var.cos2, [[0.8, 0.2]] * 2)


def test_rounding_is_not_scaled_into_a_variable(method):
    frame = pd.DataFrame(A, columns=["a", "b"]).assign(c=[0.3, 0.1 + 0.2, 0.3, 0.3])
    with pytest.raises(ValueError, match=r"'c'.*constant"):
        ep.prcomp(frame, scale=True, method=method)
    assert ep.prcomp(frame, method=method).sdev[2] == 0


@pytest.mark.parametrize("unit", [5e-324, 1e-200, 1e-20, 1e200, 4e307])
def test_any_unit_can_be_scaled_away(method, unit):
    assert_allclose(ep.prcomp(A * unit, scale=True, method=method).sdev ** 2, [1.6, 0.4])


def test_a_wide_table_has_the_same_divisor(method):
    res = ep.prcomp(np.c_[A, np.zeros((4, 10))], method=method)
    assert_allclose(res.sdev**2, [8 / 3, 2 / 3, 0, 0])
    assert_allclose(res.rotation.T @ res.rotation, np.eye(4), atol=1e-14)
    assert_array_equal(res.var.cor[2:], 0)
    assert_array_equal(res.var.cos2[2:], 0)


@pytest.mark.parametrize("dtype", ["f8", "f4"])
def test_a_null_axis_has_scores_of_zero(method, dtype):
    x = np.c_[A, A @ [0.1, 0.7]].astype(dtype)
    res = ep.prcomp(x, method=method)
    for table in (res.sdev[None], res.x, res.predict(x), res.ind.contrib, res.ind.cos2):
        assert_array_equal(table[:, 2], 0)


def test_a_row_at_the_centre_has_no_share(method):
    x = np.r_[A, [[2.5, 2.5]]] * 0.1
    ind = ep.prcomp(x, method=method).ind
    assert_allclose(ind.cos2, [[0.8, 0.2]] * 4 + [[0, 0]])
    assert ind.dist[4] == 0


def test_contribution_to_a_plane(method):
    res = ep.prcomp(A, scale=True, method=method)
    assert_allclose(ep.facto_summarize(res, "var", axes=(1, 2))["contrib"], 50)


@pytest.mark.parametrize("shape", [(5, 3), (3, 5), (300, 150)])
def test_a_constant_table(method, shape):
    res = ep.prcomp(np.full(shape, 0.1), rank=2, method=method)
    assert_allclose(res.rotation.T @ res.rotation, np.eye(2), atol=1e-14)
    for table in (res.sdev, res.x, res.eig, res.ind.cos2, res.ind.contrib, res.var.cor):
        assert_array_equal(table, 0)


@pytest.mark.parametrize("dtype", ["f8", "f4"])
def test_a_result_too_large_for_its_type_is_an_error(method, dtype):
    x = np.finfo(dtype).max * np.array([[1, 1], [-1, -1]], dtype)
    with pytest.raises(ValueError, match="too large"):
        ep.prcomp(x, method=method)


@pytest.mark.parametrize(("dtype", "least", "slack"), [("f8", 1e-12, 1e-10), ("f4", 3e-6, 1e-4)])
def test_contributions_sum_to_100_on_an_axis_that_is_nearly_null(method, dtype, least, slack):
    res = ep.prcomp(with_spectrum(200, 3, [1, 0.5, least]).astype(dtype), method=method)
    assert res.sdev[2] > 0
    assert_allclose(res.ind.contrib.sum(0, dtype=float), 100, 0, slack)


@pytest.mark.parametrize("shape", [(140, 600), (200, 180)])
@pytest.mark.parametrize("center", [True, False])
def test_unused_categories_of_a_large_table_have_null_axes(shape, center, method):
    n, p = shape
    for seed in range(8):
        x = np.eye(p)[np.random.default_rng(seed).integers(p, size=n)]
        res = ep.prcomp(x, center=center, method=method)
        assert np.count_nonzero(res.sdev) == x.any(0).sum() - center
        assert_contract(res, x, center)


@pytest.mark.parametrize("digits", [3, 6, 8, 10])
def test_a_row_near_the_centre_of_a_wide_table(method, digits):
    for seed in range(6):
        x = np.random.default_rng(seed).normal(size=(20, 1000))
        x[-1] = x[:-1].mean(0).round(digits)
        assert_contract(ep.prcomp(x, method=method), x)


@pytest.mark.parametrize("far", [np.r_[0], np.r_[:8], np.r_[:8, 128:136]])
def test_a_wide_table_of_repeated_rows_and_far_ones(method, far):
    x = 0.1 * (np.random.default_rng(0).random((2, 4100)) < 0.5)[np.arange(256) % 2]
    x[far] = 30
    res = ep.prcomp(x, rank=2, method=method)
    assert_contract(res, x)
    if res.spectrum is not None:
        assert_spectrum(res, x)
