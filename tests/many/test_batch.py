import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import eigenpca as ep
from support.oracle import A
from support.stacks import KINDS, assert_is_single_fit, awkward


def tables(count=7, n=12, p=4):
    return np.random.default_rng(0).normal(size=(count, n, p))


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.data(), st.integers(2, 60), st.integers(1, 20), st.booleans(), st.booleans())
def test_every_member_is_the_single_fit(data, n, p, center, scale):
    kinds = data.draw(st.permutations(KINDS))
    stack = np.array([awkward(kind, n, p, seed) for seed, kind in enumerate(kinds)])
    rank = data.draw(st.none() | st.integers(1, min(n, p)))
    fits = ep.prcomp_batch(stack, center=center, scale=scale, rank=rank)
    for member, x in zip(fits, stack, strict=True):
        assert_is_single_fit(member, x, center=center, scale=scale, rank=rank)


def test_float32_stays_float32():
    stack = np.array([awkward(kind, 50, 6, 1) for kind in KINDS], np.float32)
    fits = ep.prcomp_batch(stack)
    for array in (fits.sdev, fits.rotation, fits.center, fits.x, fits.var.cor, fits.ind.cos2):
        assert array.dtype == np.float32
    for member, x in zip(fits, stack, strict=True):
        assert_is_single_fit(member, x)


def test_a_table_is_not_disturbed_by_its_neighbours_units():
    fits = ep.prcomp_batch([A * 1e200, A, A * 1e-200, A + 1e9], scale=True)
    assert_allclose(fits.sdev**2, [[1.6, 0.4]] * 4)
    assert_allclose(fits.total_variance, 2)


def test_large_cut_members_may_skip_the_spectrum():
    rng = np.random.default_rng(0)
    stack = rng.normal(size=(2, 900, 2)) @ rng.normal(size=(2, 2, 700))
    stack += 0.01 * rng.normal(size=stack.shape)
    member = ep.prcomp_batch(stack, rank=2)[1]
    assert member.method == "krylov"
    assert member.spectrum is None
    assert_is_single_fit(member, stack[1], rank=2)


def test_shapes_and_positions():
    fits = ep.prcomp_batch(tables(), scale=True, rank=3)
    assert fits.sdev.shape == (7, 3)
    assert fits.rotation.shape == (7, 4, 3)
    assert fits.x.shape == (7, 12, 3)
    assert fits.center.shape == fits.scale.shape == (7, 4)
    assert fits.index.tolist() == list(range(7))
    assert fits.n_obs.tolist() == [12] * 7
    assert fits.ok.all()
    assert fits.variables is None


def test_given_center_and_scale_serve_every_table():
    options = {"center": np.arange(4.0), "scale": np.arange(1.0, 5)}
    for member, x in zip(ep.prcomp_batch(tables(), **options), tables(), strict=True):
        assert_is_single_fit(member, x, **options)


@pytest.mark.parametrize(
    "store",
    [
        np.asfortranarray,
        lambda x: x[::-1, ::-1, ::-1].copy()[::-1, ::-1, ::-1],
        lambda x: x.repeat(2, axis=2)[..., ::2],
        lambda x: x.astype(">f8"),
        lambda x: x.astype(np.int16),
        lambda x: x.astype(object),
        lambda x: x.tolist(),
        tuple,
        iter,
        lambda x: dict(enumerate(x)).values(),
    ],
)
def test_storage_does_not_matter(store):
    stack = np.round(100 * tables())
    assert_allclose(ep.prcomp_batch(store(stack)).x, ep.prcomp_batch(stack).x, atol=1e-9)


def test_frames_are_matched_by_name_and_keep_their_labels():
    first = pd.DataFrame(A * [1, 3], list("wxyz"), ["a", "b"])
    fits = ep.prcomp_batch([first, first[["b", "a"]].set_axis(list("stuv"))])
    assert_array_equal(fits.rotation[0], fits.rotation[1])
    assert fits.center.to_dict("list") == {"a": [2.5, 2.5], "b": [7.5, 7.5]}
    assert fits[1].x.index.tolist() == list("stuv")


def test_one_plain_table_does_not_cost_the_others_their_names():
    frame = pd.DataFrame(A, list("wxyz"), ["a", "b"])
    fits = ep.prcomp_batch([A, frame], center=pd.Series({"b": 2.0, "a": 1.0}))
    assert fits.center.to_dict("list") == {"a": [1, 1], "b": [2, 2]}
    assert [member.x.index.tolist() for member in fits] == [[0, 1, 2, 3], list("wxyz")]
    with pytest.raises(TypeError, match="the dict's values"):
        ep.prcomp_batch({"first": frame})


def spoiled():
    stack = tables(400)
    stack[390, 1, 0] = np.inf
    stack[150, :, 3] = 0.3
    stack[20, 5, 2] = np.nan
    return stack


def test_the_first_bad_table_is_named():
    with pytest.raises(ValueError, match=r'Table 20 .*Row 5, column 2 .*missing.*errors="skip"'):
        ep.prcomp_batch(spoiled(), scale=True)
    with pytest.raises(ValueError, match=r"Table 50 .*Column 3 is constant"):
        ep.prcomp_batch(spoiled()[100:], scale=True)


def test_a_masked_cell_is_missing():
    with pytest.raises(ValueError, match=r"Table 2 .*Row 1, column 3"):
        ep.prcomp_batch(np.ma.masked_equal(tables(), tables()[2, 1, 3]))


def test_skipped_tables_hold_nan_and_leave_the_rest_alone():
    fits = ep.prcomp_batch(spoiled(), scale=True, errors="skip")
    clean = ep.prcomp_batch(tables(400), scale=True)
    assert np.flatnonzero(~fits.ok).tolist() == [20, 150, 390]
    for name in ("sdev", "rotation", "center", "scale", "x", "total_variance"):
        assert np.isnan(getattr(fits, name)[~fits.ok]).all()
        assert_array_equal(getattr(fits, name)[fits.ok], getattr(clean, name)[fits.ok])
    for table in (fits.var.cos2, fits.var.contrib, fits.ind.contrib, fits.ind.dist):
        assert np.isnan(table[~fits.ok]).all()
        assert np.isfinite(table[fits.ok]).all()
    assert [member is not None for member in fits] == fits.ok.tolist()
    with pytest.raises(ValueError, match=r"Table 390 was skipped. Row 1, column 0 is missing"):
        fits[-10]
    with pytest.raises(ValueError, match=r"Table 150 was skipped. Column 3 is constant"):
        fits[150]


@pytest.mark.parametrize(
    ("stack", "options", "message"),
    [
        (A, {}, r"got shape \(4, 2\).*prcomp_by"),
        ([], {}, "at least 1 table"),
        (np.empty((0, 4, 2)), {}, "at least 1 table"),
        (np.empty((3, 4, 0)), {}, "1 column"),
        (np.empty((3, 0, 2)), {}, "0 rows"),
        (np.ones((3, 1, 2)), {"errors": "skip"}, "1 row; at least 2"),
        ([A, A[:3]], {}, r"stack\[1\] is \(3, 2\).*prcomp_by"),
        ([A, A[:, :1]], {}, r"stack\[0\] is \(4, 2\) and stack\[1\] is \(4, 1\)"),
        ([pd.DataFrame(A), pd.DataFrame(A, columns=[0, 5])], {}, r"stack\[1\] is missing column 1"),
        (tables() * 1j, {}, "complex"),
        (tables(), {"rank": 5}, "rank must be an integer from 1 to 4; got 5"),
        (tables(), {"errors": "ignore"}, "errors must be one of 'raise', 'skip'"),
        (tables(), {"center": [1, 2]}, "center has 2 entries; expected 4"),
        (tables(), {"threads": 0}, "threads must be"),
    ],
)
def test_bad_arguments(stack, options, message):
    with pytest.raises(ValueError, match=message):
        ep.prcomp_batch(stack, **options)
