import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal

import eigenpca as ep
from support.oracle import A, assert_contract, with_spectrum

X = with_spectrum(1000, 4, [90, 50, 20, 9]) + np.arange(4)
FRAME = pd.DataFrame(X, columns=list("abcd"))


def of(*chunks):
    accumulator = ep.Accumulator()
    for chunk in chunks:
        accumulator.update(chunk)
    return accumulator


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"scale": True, "rank": 2},
        {"variance": 0.9},
        {"tol": 0.3},
        {"center": None, "scale": True},
        {"center": pd.Series([4, 3, 2, 1], list("dcba")), "scale": [1, 2, 3, 4]},
    ],
)
def test_the_result_is_that_of_the_whole_table(options):
    result = of(FRAME[:7], FRAME[7:600], FRAME[600:]).prcomp(**options)
    expected = ep.prcomp(FRAME, **options)
    assert str(result) == str(expected)
    assert str(result.summary()) == str(expected.summary())
    assert result.n_obs == 1000
    assert result.total_variance == pytest.approx(expected.total_variance, rel=1e-12)
    assert_allclose(result.spectrum, expected.spectrum)
    pd.testing.assert_frame_equal(result.var.cos2, expected.var.cos2)
    pd.testing.assert_frame_equal(result.predict(FRAME), expected.x)
    pd.testing.assert_frame_equal(result.supplement(ind=FRAME).ind_sup.cos2, expected.ind.cos2)
    assert result.x is None
    with pytest.raises(ValueError, match=r"supplement\(ind=\)"):
        _ = result.ind


def test_single_rows_of_every_kind():
    rows = [FRAME.iloc[0], X[1], list(X[2]), FRAME.iloc[3, ::-1], FRAME.iloc[4].to_dict()]
    assert_contract(of(*rows).prcomp(), X[:5])


def test_fewer_rows_than_columns():
    result = of(X[:1], X[1:3]).prcomp()
    assert result.rotation.shape == (4, 3)
    assert result.sdev[2] == 0
    assert_contract(result, X[:3])
    with pytest.raises(ValueError, match="rank must be an integer from 1 to 3"):
        of(X[:3]).prcomp(rank=4)


def test_names_come_from_the_first_chunk_that_has_them():
    result = of(X[:5], FRAME[5:500], FRAME[500:].assign(note="text").iloc[:, ::-1]).prcomp()
    assert list(result.rotation.index) == list("abcd")
    assert_contract(result, X)


def test_empty_chunks_decide_nothing():
    empties = [[], pd.DataFrame(), pd.DataFrame(columns=list("dcba")), np.empty((0, 4), "f4")]
    result = of(*empties, FRAME, *empties).prcomp()
    assert list(result.rotation.index) == list("abcd")
    assert result.sdev.dtype == np.float64
    assert_contract(result, X)


@pytest.mark.parametrize("kind", [np.array, pd.DataFrame, scipy.sparse.csr_array])
def test_a_reader_may_reuse_its_buffer(kind):
    accumulator = ep.Accumulator()
    for part in np.split(X, 100):
        chunk, weights = kind(part.copy()), np.ones(10)
        accumulator.update(chunk, weights=weights)
        weights[:] = 7
        cells = {np.array: chunk, pd.DataFrame: getattr(chunk, "iloc", None)}
        cells.get(kind, getattr(chunk, "data", None))[:] = 0
    assert_contract(accumulator.prcomp(), X)


@pytest.mark.parametrize("height", [3, 600])
def test_a_refused_chunk_changes_nothing(height):
    accumulator, good = of(FRAME[:300], FRAME[300:310]), FRAME[400 : 400 + height]
    before = pickle.dumps(accumulator)
    for chunk, weights, message in [
        (good.assign(c=good.c.mask(good.index == 401)), None, "Row 401, column 'c'"),
        (good.assign(c=np.inf), np.zeros(height), "infinite"),
        (good.assign(b="n.d."), None, "Column 'b'"),
        (good.drop(columns="d"), None, "missing column 'd'"),
        (X[:height, :3], None, "3 columns; expected 4"),
        (good, -np.ones(height), "negative.*row 400"),
        (good, [1], f"expected {height}"),
        (good, np.full(height, 1e308), "add up to less than"),
    ]:
        with pytest.raises(ValueError, match=message):
            accumulator.update(chunk, weights=weights)
        assert pickle.dumps(accumulator) == before


def test_a_refused_first_chunk_does_not_fix_the_columns():
    accumulator = ep.Accumulator()
    with pytest.raises(ValueError, match="missing"):
        accumulator.update([[1, np.nan]])
    assert_contract(accumulator.update(X).prcomp(), X)


def test_weights_are_frequencies_matched_by_label():
    weights = pd.Series(np.linspace(0.1, 3, 1000)).sample(frac=1, random_state=0)
    accumulator = ep.Accumulator().update(FRAME[:30], weights=weights)
    result = accumulator.update(FRAME[30:], weights=weights).prcomp()
    scatter = np.cov(X.T, aweights=weights.sort_index(), ddof=0) * weights.sum()
    assert_allclose(result.sdev**2, np.linalg.eigvalsh(scatter)[::-1] / (weights.sum() - 1))
    assert result.n_obs == 1550


def test_too_little_to_fit():
    with pytest.raises(ValueError, match="0 rows; at least 2"):
        ep.Accumulator().prcomp()
    with pytest.raises(ValueError, match="1 row; at least 2"):
        of(X[0]).prcomp()
    with pytest.raises(ValueError, match="0 rows; at least 2"):
        ep.Accumulator().update(A, weights=np.zeros(4)).prcomp()
    for shares in (np.full(4, 0.25), np.full(150, 1 / 150), np.full(6, 0.17)):
        with pytest.raises(ValueError, match=r"add up to more than 1; got 1\. Multiply"):
            ep.Accumulator().update(X[: len(shares)], weights=shares).prcomp()


def test_a_constant_column_is_named_and_may_vary_later():
    accumulator = of(FRAME[:500].assign(c=0.3), FRAME[500:].assign(c=0.1 + 0.2))
    with pytest.raises(ValueError, match="Column 'c' is constant"):
        accumulator.prcomp(scale=True)
    assert accumulator.update(FRAME).prcomp(scale=True).total_variance == pytest.approx(4)


@pytest.mark.parametrize("height", [5, 500])
@pytest.mark.parametrize(
    ("first", "second", "result"), [("f2", "f4", "f4"), ("f8", "f4", "f4"), ("i2", "f8", "f8")]
)
def test_the_coarsest_chunk_decides_the_dtype(height, first, second, result):
    chunks = X[:height].astype(first), X[-height:].astype(second)
    for fit in of(*chunks).prcomp(), of(chunks[1]).merge(of(chunks[0])).prcomp():
        assert fit.rotation.dtype == result
        assert_contract(fit, np.vstack(chunks))


def test_fitting_pickling_and_copying_do_not_change_the_bits():
    watched, chunks = ep.Accumulator(), np.split(X, 20)
    for chunk in chunks:
        watched.update(chunk).prcomp()
        copy.copy(watched).update(chunk)
        watched = pickle.loads(pickle.dumps(watched))
    assert_array_equal(watched.prcomp().rotation, of(*chunks).prcomp().rotation)
    assert repr(watched) == "<Accumulator of 1,000 x 4>"


def test_the_state_does_not_grow_with_the_rows():
    accumulator, sizes = ep.Accumulator(), []
    for _ in range(2000):
        sizes.append(len(pickle.dumps(accumulator.update(X[:50]))))
    assert max(sizes) < 10_000


@pytest.mark.parametrize("height", [10, 1000])
def test_merging_with_itself_or_nothing(height):
    x = X[:height]
    accumulator, empty = of(x), ep.Accumulator()
    assert_contract(accumulator.merge(empty).prcomp(), x)
    assert_contract(empty.merge(accumulator).prcomp(), x)
    assert_contract(empty.merge(empty).prcomp(), np.vstack([x, x]))
    assert accumulator.n_obs == height


def test_merging_needs_the_same_columns():
    accumulator = of(FRAME)
    with pytest.raises(ValueError, match="other is missing column 'd'"):
        accumulator.merge(of(FRAME.rename(columns={"d": "e"})))
    with pytest.raises(ValueError, match="other has 5 columns; expected 4"):
        accumulator.merge(of(FRAME.assign(e=1)))
    with pytest.raises(TypeError, match="must be an Accumulator"):
        accumulator.merge(FRAME)
    assert_contract(accumulator.prcomp(), X)


@pytest.mark.threaded
def test_updates_from_several_threads_are_all_kept():
    x, accumulator = with_spectrum(40_000, 30, np.arange(30, 0, -1)), ep.Accumulator()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(accumulator.update, np.split(x, 20)))
    assert_contract(accumulator.prcomp(), x)


def test_a_million_columns_are_refused_at_once():
    with pytest.raises(MemoryError, match=r"needs about \d+\.\d GB.*rank=.*sparse"):
        ep.Accumulator().update(np.zeros(10**6))
