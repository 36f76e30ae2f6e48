"""What holds for every table, layout and method."""

import gc
import weakref

import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import eigenpca as ep
from support.drawn_tables import LAYOUTS, fits, layouts, methods, seeds, shapes, tables
from support.oracle import TOLERANCES, assert_contract, standardised, well_separated


def tolerance(res):
    return TOLERANCES[res.sdev.dtype.name][0]


def assert_same_axes(res, other, rows=slice(None), factor=1):
    relative, floor, _ = TOLERANCES[res.sdev.dtype.name]
    k = len(other.sdev)
    assert_allclose(other.sdev / factor, res.sdev[:k], 2 * relative, 2 * floor * res.sdev[0])
    cosines = (res.rotation[rows, :k] * np.asarray(other.rotation)).sum(0)
    if not isinstance(rows, slice):
        cosines = np.abs(cosines)  # The first of two tied loadings may now be the other.
    assert_allclose(cosines[well_separated(res.sdev)[:k]], 1, relative)


@given(fits(), layouts)
def test_the_contract(fit, layout):
    x, options = fit
    res = ep.prcomp(LAYOUTS[layout](x), **options)
    assert res.sdev.dtype == x.dtype
    assert len(res.sdev) == (options["rank"] or min(x.shape))
    assert_contract(res, x, options["center"], options["scale"])


@given(shapes, seeds, st.sampled_from([*"?bBhHiIqQe"]), layouts, methods)
def test_small_types_are_read_exactly(shape, seed, dtype, layout, method):
    assume(not (layout == "columns" and dtype == "e"))
    rng = np.random.default_rng(seed)
    if dtype == "e":
        x = (rng.normal(size=shape) * 10.0 ** rng.integers(-6, 4)).astype(dtype)
    else:
        low, high = (0, 1) if dtype == "?" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        x = rng.integers(low, high, shape, dtype, endpoint=True)
    res = ep.prcomp(LAYOUTS[layout](x), method=method)
    assert res.sdev.dtype == (np.float32 if dtype == "e" else np.float64)
    assert_contract(res, x)


@given(fits())
def test_contributions_sum_to_100(fit):
    res = ep.prcomp(fit[0], **fit[1])
    assert_allclose(res.var.contrib.sum(0, float), 100, tolerance(res))
    assert_array_equal(res.ind.contrib[:, res.sdev == 0], 0)
    assert_allclose(res.ind.contrib[:, res.sdev > 0].sum(0, float), 100, tolerance(res))


@given(fits(("f8",), cut=False))
def test_cos2_rows_sum_to_one(fit):
    x, options = fit
    res = ep.prcomp(x, **options)
    z = standardised(x, options["center"], options["scale"])
    for cos2, axis in ((res.ind.cos2, 1), (res.var.cos2, 0)):
        lengths = np.hypot.reduce(z, axis=axis)
        assert_array_equal(cos2[lengths == 0], 0)
        assert (cos2.sum(1) <= 1 + 1e-7).all()
        # What lies on a null axis is rounding of the input, and is in no share.
        null = z @ res.rotation[:, res.sdev == 0]
        lost = np.hypot.reduce(null if axis else null @ res.rotation.T[res.sdev == 0], axis=axis)
        clear = lost < 1e-5 * lengths
        assert_allclose(cos2.sum(1)[clear], 1, 1e-7)


@given(shapes, seeds, st.sampled_from([0, 4, 8, 20, 60]), methods, st.none() | st.integers(1, 3))
def test_cor_is_a_true_correlation_in_any_units(shape, seed, decades, method, rank):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=shape) + rng.normal(size=(shape[0], 1))
    x *= 10 ** -rng.uniform(0, decades, shape[1])
    res = ep.prcomp(x, method=method, rank=rank and min(rank, *shape))
    sure = res.sdev > 1e-5 * res.sdev[0]
    expected = standardised(x, True, True).T @ standardised(res.x[:, sure], True, True)
    assert_allclose(res.var.cor[:, sure], expected / (len(x) - 1), atol=1e-7)
    assert_allclose(res.var.cos2, res.var.cor**2, 1e-12)
    if rank is None:
        assert np.count_nonzero(res.sdev) == min(len(x) - 1, shape[1])
        assert_allclose(res.var.cos2.sum(1), 1, 1e-7)
        assert_allclose(res.ind.contrib.sum(0)[res.sdev > 0], 100, 1e-7)


@given(fits(cut=False))
def test_reconstruction_returns_the_data(fit):
    x, options = fit
    res = ep.prcomp(x, **options)
    scale = 1 if res.scale is None else res.scale.astype(float)
    size = np.abs(x / scale).max()
    slack = 100 * TOLERANCES[x.dtype.name][1] * np.sqrt(x.shape[1])
    assert_allclose(res.reconstruct() / scale / size, x / scale / size, 0, slack)


@given(fits(), layouts)
def test_predict_gives_the_scores(fit, layout):
    x, options = fit
    res = ep.prcomp(x, **options)
    real, slack = res.sdev > 0, 10 * TOLERANCES[x.dtype.name][1] * res.ind.dist.max()
    if len(x) >= x.shape[1]:  # A wide table's scores may come from its Gram matrix instead.
        assert_array_equal(res.predict(x)[:, real], res.x[:, real])
    assert_allclose(np.asarray(res.predict(LAYOUTS[layout](x)))[:, real], res.x[:, real], 0, slack)
    assert_allclose(res.predict(x[-1])[real], res.x[-1, real], 0, slack)


@given(tables(), layouts, methods, seeds, st.data())
def test_method_layout_and_row_order_change_no_axis_or_sign(x, layout, method, seed, data):
    res = ep.prcomp(x)
    assume(res.sdev[: len(x) - 1].all())
    rank = data.draw(st.none() | st.integers(1, min(x.shape)))
    shuffled = LAYOUTS[layout](np.random.default_rng(seed).permutation(x))
    assert_same_axes(res, ep.prcomp(shuffled, method=method, rank=rank))


@given(tables(), seeds, st.integers(-8, 8))
def test_columns_may_be_permuted_and_the_unit_changed(x, seed, power):
    res = ep.prcomp(x)
    assume(res.sdev[: len(x) - 1].all())
    order = np.random.default_rng(seed).permutation(x.shape[1])
    assert_same_axes(res, ep.prcomp(x[:, order] * 2.0**power), order, 2.0**power)


@given(shapes, seeds, methods)
def test_shifts_and_units_change_nothing_in_a_scaled_fit(shape, seed, method):
    rng = np.random.default_rng(seed)
    # Whole numbers and powers of two, so that storage loses nothing.
    x = rng.integers(-(2**20), 2**20, shape).astype(float)
    moved = (x + rng.integers(-(2**48), 2**48, shape[1])) * 2.0 ** rng.integers(-900, 900, shape[1])
    assert_same_axes(ep.prcomp(x, scale=True), ep.prcomp(moved, scale=True, method=method))


@given(fits(), layouts)
def test_a_result_is_read_only_contiguous_and_free_of_its_input(fit, layout):
    x, options = fit
    table = LAYOUTS[layout](x.copy())
    res = ep.prcomp(table, **options)
    assert_array_equal(table, x)
    gone = weakref.ref(table)
    del table
    if gone() is not None:
        gc.collect()
    assert gone() is None
    arrays = [res.sdev, res.spectrum, res.rotation, res.x, res.center, res.scale]
    arrays += [res.var.coord, res.var.cor, res.var.cos2, res.var.contrib]
    arrays += [res.ind.coord, res.ind.cos2, res.ind.contrib, res.ind.dist]
    for array in (a for a in arrays if isinstance(a, np.ndarray)):
        assert array.flags.c_contiguous
        assert not array.flags.writeable
        assert array.dtype == x.dtype
        assert not np.isnan(array).any()
        assert not any(np.shares_memory(array, option) for option in options.values())
