import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal, assert_index_equal

import eigenpca as ep
from support.stacks import KINDS, assert_is_single_fit, awkward

NUMBERS = ["a", "b", "c"]


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(24, 3)), [f"r{row}" for row in range(24)], NUMBERS)
    frame.insert(1, "site", list("zxy") * 8)
    return frame


@settings(max_examples=50, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.tuples(st.sampled_from(KINDS), st.integers(2, 40)), min_size=1, max_size=8),
    st.integers(1, 12),
    st.booleans(),
    st.data(),
)
def test_every_group_is_the_single_fit(groups, p, scale, data):
    sizes = [n for _, n in groups]
    keys = np.random.default_rng(0).permutation(np.repeat(range(len(groups)), sizes))
    x = np.empty((len(keys), p))
    for key, (kind, n) in enumerate(groups):
        x[keys == key] = awkward(kind, n, p, key)
    rank = data.draw(st.integers(1, min(max(sizes), p)))
    fits = ep.prcomp_by(x, keys, scale=scale, rank=rank)
    assert fits.n_obs.tolist() == sizes
    for key, member in enumerate(fits):
        kept = min(rank, sizes[key])
        assert_is_single_fit(member, x[keys == key], scale=scale, rank=kept)
        assert_array_equal(fits.x[keys == key, :kept], member.x)
        assert not fits.x[keys == key, kept:].any()
        assert not fits.sdev[key, kept:].any()
        assert_allclose(fits.rotation[key].T @ fits.rotation[key], np.eye(rank), atol=1e-10)


def test_tables_carry_the_frames_labels(frame):
    fits = ep.prcomp_by(frame, "site", scale=True)
    assert_index_equal(fits.index, pd.Index(list("xyz"), name="site"))
    assert fits.variables.tolist() == NUMBERS
    assert_frame_equal(fits.center, frame.groupby("site").mean())
    assert_frame_equal(fits.scale, frame.groupby("site").std())
    assert_index_equal(fits.x.index, frame.index)
    for site, rows in frame.groupby("site")[NUMBERS]:
        single = ep.prcomp(rows, scale=True)
        assert_frame_equal(fits.x.loc[rows.index], single.x)
        assert_frame_equal(fits.by_label(site).x, single.x)
        assert_frame_equal(fits.by_label(site).rotation, single.rotation)


@pytest.mark.parametrize(
    "arguments",
    [
        lambda frame: (frame, ["site"]),
        lambda frame: (frame, ("site",)),
        lambda frame: (frame, frame.columns[1:2]),
        lambda frame: (frame, frame["site"]),
        lambda frame: (frame, frame[["site"]]),
        lambda frame: (frame.set_index("site", append=True), "site"),
        lambda frame: (frame.set_axis([0] * 24), "site"),
        lambda frame: (frame.set_axis(range(4), axis=1), 1),
        lambda frame: (frame.set_axis([("v", name) for name in frame], axis=1), ("v", "site")),
        lambda frame: (frame.convert_dtypes(), "site"),
        lambda frame: (frame[NUMBERS], frame["site"].iloc[::-1]),
        lambda frame: (frame[NUMBERS], frame["site"].to_dict()),
        lambda frame: (frame[NUMBERS], frame["site"].tolist()),
        lambda frame: (frame[NUMBERS], tuple(frame["site"])),
        lambda frame: (frame[NUMBERS], [frame["site"].to_numpy()]),
        lambda frame: (frame[NUMBERS], pd.Categorical(frame["site"])),
        lambda frame: (frame[NUMBERS], pl.Series(frame["site"].tolist())),
        lambda frame: (frame[NUMBERS].to_numpy(), frame["site"]),
        lambda frame: (np.ascontiguousarray(frame[NUMBERS]), frame["site"]),
        lambda frame: (scipy.sparse.csr_array(frame[NUMBERS].to_numpy()), frame["site"]),
        lambda frame: (frame.to_dict("list"), "site"),
        lambda frame: (pl.DataFrame(frame.to_dict("list")), "site"),
        lambda frame: (pa.table(frame.to_dict("list")), "site"),
    ],
)
def test_every_way_to_give_the_groups(frame, arguments):
    fits = ep.prcomp_by(*arguments(frame))
    assert fits.index.tolist() == list("xyz")
    assert_allclose(fits.x, ep.prcomp_by(frame, "site").x, atol=1e-12)


def test_columns_of_mixed_types(frame):
    frame = frame.assign(a=range(24), b=frame["b"].astype("f4"), c=frame["c"] > 0)
    plain = frame.astype(dict.fromkeys(NUMBERS, "f8"))
    assert_frame_equal(ep.prcomp_by(frame, "site").x, ep.prcomp_by(plain, "site").x)
    single = frame.astype(dict.fromkeys(NUMBERS, "f4"))
    assert ep.prcomp_by(single, "site").sdev.dtype == np.float32


def test_a_list_of_groups_may_use_the_columns_names(frame):
    fits = ep.prcomp_by(frame[NUMBERS].set_axis(range(3), axis=1), [0, 1] * 12)
    assert fits.rotation.shape == (2, 3, 3)


def test_only_a_key_itself_leaves_the_analysis(frame):
    frame = frame[NUMBERS].assign(year=[2020, 2021] * 12)
    assert ep.prcomp_by(frame, frame["year"]).variables.tolist() == NUMBERS
    assert ep.prcomp_by(frame, frame["year"].astype("category")).variables.tolist() == NUMBERS
    for derived in (frame["a"] > 0, pd.cut(frame["a"], 2), pd.qcut(frame["a"], 3)):
        assert ep.prcomp_by(frame, derived).variables.tolist() == [*NUMBERS, "year"]


def test_several_keys(frame):
    frame["year"] = [2021, 2020] * 12
    expected = frame.groupby(["site", "year"]).mean()
    fits = ep.prcomp_by(frame, ["site", "year"])
    assert_frame_equal(fits.center, expected)
    assert fits.by_label(("z", 2021)).x.index.tolist() == ["r0", "r6", "r12", "r18"]
    mixed = ep.prcomp_by(frame.drop(columns="year"), ["site", frame["year"]])
    assert_frame_equal(mixed.center, expected)
    with pytest.raises(KeyError, match="2 fits match 'z'"):
        fits.by_label("z")


@pytest.mark.parametrize(
    "keys",
    [
        ["b", None, "a"],
        [2.0, np.nan, 1.0],
        np.array([2, np.nan, 1], "f2"),
        np.array([2, np.nan, 1], ">f8"),
        pd.array([2, pd.NA, 1]),
        pd.to_datetime(["2021", None, "2020"]),
        pd.Categorical(["a", None, "b"], ["unused", "b", "a"]),
        np.ma.masked_equal([2, 0, 1], 0),
    ],
)
def test_rows_with_a_missing_key_are_the_last_group(frame, keys):
    keys = keys * 8 if isinstance(keys, list) else keys[np.tile(range(3), 8)]
    fits = ep.prcomp_by(frame[NUMBERS], keys)
    assert fits.index.isna().tolist() == [False, False, True]
    assert [member.x.index[0] for member in fits] == ["r2", "r0", "r1"]
    assert fits.x.notna().all(axis=None)
    assert fits.by_label(fits.index[-1]).x.index[0] == "r1"


def test_a_missing_value_in_one_of_several_keys(frame):
    fits = ep.prcomp_by(frame.assign(year=[np.nan, 2020] * 12), ["site", "year"])
    assert fits.n_obs.tolist() == [4] * 6
    assert fits.index.get_level_values("year").isna().tolist() == [False, True] * 3


@pytest.mark.parametrize("count", [255, 256, 257])
def test_the_missing_key_stays_apart_from_the_highest(count):
    keys = np.tile(np.r_[np.nan, 0:count], 2)
    fits = ep.prcomp_by(np.arange(len(keys))[:, None], keys)
    assert_array_equal(fits.index, np.r_[0:count, np.nan])


def test_a_fault_is_told_in_the_frames_labels(frame):
    frame.loc["r17", "c"] = np.nan
    with pytest.raises(ValueError, match=r"Group 'y' cannot be fitted. Row 'r17', column 'c'"):
        ep.prcomp_by(frame, "site")
    fits = ep.prcomp_by(frame, "site", errors="skip")
    assert fits.ok.tolist() == [True, False, True]
    assert fits.x.isna().all(axis=1).equals(frame["site"] == "y")
    with pytest.raises(ValueError, match=r"Group 'y' was skipped. Row 'r17', column 'c'"):
        fits.by_label("y")


def test_a_group_of_one_row_is_a_fault(frame):
    frame.loc["r5", "site"] = "alone"
    with pytest.raises(ValueError, match=r"Group 'alone' .* 1 row; at least 2"):
        ep.prcomp_by(frame, "site")
    assert ep.prcomp_by(frame, "site", errors="skip").ok.tolist() == [False, True, True, True]
    assert not ep.prcomp_by(frame[NUMBERS], range(24), errors="skip").ok.any()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (lambda frame: (frame, "Site"), "by names 'Site', which is neither a column"),
        (lambda frame: (frame, ["site", "year"]), "by names 'year'"),
        (lambda frame: (frame, None), "by names None"),
        (lambda frame: (frame, []), "by is empty"),
        (lambda frame: (frame, frame[[]]), "by is empty"),
        (lambda frame: (frame, [1, 2] * 10), "by has 20 entries; expected 24"),
        (lambda frame: (frame, np.ones((24, 2))), "by must be 1-D"),
        (lambda frame: (frame, frame["site"].iloc[1:]), "by is missing row 'r0'"),
        (lambda frame: (frame[["a", "site", "site"]], "site"), "more than one column"),
        (lambda frame: (frame.assign(note="text"), "site"), "Column 'note' of frame holds text"),
        (lambda frame: (frame[["site"]], "site"), "0 columns"),
        (lambda frame: (frame[:0], "site"), "0 rows"),
        (lambda frame: (frame[NUMBERS].to_numpy(), "site"), "frame has no column names"),
    ],
)
def test_bad_arguments(frame, arguments, message):
    with pytest.raises(ValueError, match=message):
        ep.prcomp_by(*arguments(frame))


@pytest.mark.parametrize(
    ("levels", "dtype"),
    [
        ([-128, 0, 127], "i1"),
        ([-32768, 1, 32767], "i2"),
        ([-1, 255, 65535], "i4"),
        ([2**64 - 300, 2**64 - 44, 2**64 - 1], "u8"),
        ([-(2**63), 0, 2**63 - 1], "i8"),
    ],
)
def test_integer_keys_of_any_range(frame, levels, dtype):
    fits = ep.prcomp_by(frame[NUMBERS], np.array(levels, dtype)[[2, 0, 1] * 8])
    assert fits.index.tolist() == levels
    assert_frame_equal(fits.x, ep.prcomp_by(frame, "site").x)
