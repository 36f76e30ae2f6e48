import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal, assert_index_equal

import eigenpca as ep
from support.stacks import KINDS, assert_is_single_fit, awkward


@pytest.fixture
def frame():
    days = pd.date_range("2024-01-01", periods=120, name="day")
    return pd.DataFrame(awkward("plain", 120, 3, 0), days, ["a", "b", "c"])


def assert_windows_are_fresh(fits, x, window, positions, **options):
    for position in positions:
        last = fits.index[position]
        member = fits[position]
        assert_is_single_fit(member, x[last + 1 - window : last + 1], signs=False, **options)
        tolerance = 1e-12 if x.dtype == np.float64 else 1e-5
        assert_allclose(fits.x[position], member.predict(x[last]), 0, tolerance * member.sdev[0])


def agreements(rotations):
    return (rotations[1:] * rotations[:-1]).sum(1)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(KINDS),
    st.integers(2, 50),
    st.integers(1, 12),
    st.sampled_from([1, 1, 2, 7, 60]),
    st.fixed_dictionaries({"center": st.booleans(), "scale": st.booleans()}),
    st.data(),
)
def test_every_window_is_the_single_fit(kind, window, p, step, options, data):
    x = awkward(kind, window + 20 * step, p, window)
    options["rank"] = data.draw(st.none() | st.integers(1, min(window, p)))
    fits = ep.prcomp_rolling(x, window, step=step, **options)
    assert fits.index.tolist() == list(range(window - 1, len(x), step))
    assert_windows_are_fresh(fits, x, window, range(len(fits)), **options)
    assert (agreements(fits.rotation) >= -1e-15).all()


def test_nothing_drifts_over_a_million_rows():
    x = awkward("plain", 1_000_000, 3, 0) * [1, 1e-2, 1e-4]
    x += np.linspace(1e6, 1e6 + 10, len(x))[:, None]
    fits = ep.prcomp_rolling(x, 100)
    assert_windows_are_fresh(fits, x, 100, [*range(0, len(fits), 99_991), *range(-30, 0)])


@pytest.mark.parametrize(("size", "dtype"), [(1e8, "f8"), (1e200, "f8"), (1e30, "f4")])
def test_an_outlier_leaves_no_trace(size, dtype):
    x = awkward("plain", 160, 4, 0).astype(dtype)
    x[60, 1] = size
    fits = ep.prcomp_rolling(x, 40)
    assert fits.ok.all()
    assert_allclose(fits.sdev[21:61, 0], size / np.sqrt(40), 1e-6)
    assert_windows_are_fresh(fits, x, 40, [*range(21), *range(61, len(fits))])


def test_later_rows_change_nothing():
    x = awkward("plain", 300, 4, 0)
    changed = np.r_[x[:171], 1e9 * x[171:]]
    before, after = ep.prcomp_rolling(x, 50), ep.prcomp_rolling(changed, 50)
    past = before.index < 171
    assert_array_equal(after.x[past], before.x[past])
    assert_array_equal(after.rotation[past], before.rotation[past])
    assert_allclose(ep.prcomp_rolling(x[:171], 50).x, before.x[past], atol=1e-12)


def test_signs_follow_a_turning_axis():
    angle = np.linspace(0, np.pi, 2000)
    direction = np.c_[np.cos(angle), np.sin(angle)]
    fits = ep.prcomp_rolling(direction * np.tile([[1], [-1]], (1000, 1)), 20, rank=1)
    assert_allclose(fits.rotation[..., 0], direction[fits.index - 10], atol=0.01)


def test_windows_are_labelled_by_their_last_row(frame):
    fits = ep.prcomp_rolling(frame, 30, step=7, scale=True, rank=2)
    assert_index_equal(fits.index, frame.index[29::7])
    assert_index_equal(fits.x.index, fits.index)
    assert fits.x.columns.tolist() == ["PC1", "PC2"]
    assert_frame_equal(fits.center, frame.rolling(30).mean().iloc[29::7])
    assert_frame_equal(fits.scale, frame.rolling(30).std().iloc[29::7])
    assert_frame_equal(fits.predict(frame), fits.x)
    assert_array_equal(fits.by_label("2024-02-06").rotation, fits.rotation[1])


def test_a_nan_spoils_only_the_windows_that_hold_it(frame):
    clean = ep.prcomp_rolling(frame, 30)
    frame.loc["2024-02-20", "b"] = np.nan
    with pytest.raises(ValueError, match=r"window that ends at .*02-20.*Row .*02-20.*column 'b'"):
        ep.prcomp_rolling(frame, 30)
    fits = ep.prcomp_rolling(frame, 30, errors="skip")
    assert np.flatnonzero(~fits.ok).tolist() == list(range(21, 51))
    assert fits.x[~fits.ok].isna().all(axis=None)
    assert_allclose(fits.x[fits.ok].abs(), clean.x[fits.ok].abs(), atol=1e-12)
    assert (agreements(fits.rotation[fits.ok]) >= 0).all()
    with pytest.raises(ValueError, match=r"ends at .*03-10.* skipped. Row .*02-20.*column 'b'"):
        fits[40]


def test_a_column_that_is_constant_for_a_while(frame):
    frame.iloc[40:75, 2] = 0.3
    fits = ep.prcomp_rolling(frame, 30, scale=True, errors="skip")
    assert np.flatnonzero(~fits.ok).tolist() == list(range(40, 46))
    assert np.flatnonzero(ep.prcomp_rolling(frame, 30).sdev[:, 2] == 0).tolist() == [*range(40, 46)]
    with pytest.raises(ValueError, match=r"ends at .*03-10.*Column 'c' is constant"):
        ep.prcomp_rolling(frame, 30, scale=True)


@pytest.mark.parametrize(
    "store",
    [
        np.asfortranarray,
        scipy.sparse.csr_array,
        lambda x: x.astype(np.int8),
        lambda x: pd.DataFrame(x).astype({0: "int64", 1: "Float64"}),
    ],
)
def test_storage_does_not_matter(store):
    x = np.round(3 * awkward("plain", 100, 4, 0))
    assert_allclose(ep.prcomp_rolling(store(x), 30).x, ep.prcomp_rolling(x, 30).x, atol=1e-9)


@pytest.mark.parametrize(("window", "step"), [(120, 1), (30, 10**30)])
def test_a_single_window(frame, window, step):
    (member,) = ep.prcomp_rolling(frame, window, step=step)
    assert_is_single_fit(member, frame[:window].to_numpy())


@pytest.mark.parametrize(
    ("window", "options", "error", "message"),
    [
        (1, {}, ValueError, "window must be an integer from 2 to 120; got 1"),
        (121, {}, ValueError, "from 2 to 120; got 121"),
        ("30D", {}, TypeError, "window must be an integer"),
        (30, {"step": 0}, ValueError, "step must be an integer of at least 1"),
        (2, {"rank": 3}, ValueError, "rank must be an integer from 1 to 2"),
        (30, {"retx": "no"}, TypeError, "retx must be True or False"),
    ],
)
def test_bad_arguments(frame, window, options, error, message):
    with pytest.raises(error, match=message):
        ep.prcomp_rolling(frame, window, **options)
