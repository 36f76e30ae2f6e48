import pickle
from operator import attrgetter

import dask
import dask.array as da
import dask.bag
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal

import eigenpca as ep
from eigenpca._native import core
from support.oracle import assert_contract, with_spectrum

X = with_spectrum(900, 5, [90, 50, 20, 9, 1]) + np.arange(5) * 100
FRAME = pd.DataFrame(X, pd.RangeIndex(1000, 1900, name="id"), list("abcde"))
ROW_TABLES = ["x", "scores", "ind.coord", "ind.cos2", "ind.contrib", "ind.dist"]


def assert_same(lazy, expected):
    assert dask.is_dask_collection(lazy)
    actual = lazy.compute()
    if isinstance(expected, np.ndarray):
        assert lazy.dtype == actual.dtype == expected.dtype
        assert actual.shape == expected.shape
        assert lazy.shape[1:] == expected.shape[1:]
        assert_allclose(actual, expected, atol=1e-9)
    elif expected.ndim == 2:
        assert list(lazy.columns) == list(expected.columns)
        pd.testing.assert_frame_equal(actual, expected, atol=1e-9)
    else:
        pd.testing.assert_series_equal(actual, expected, atol=1e-9)


def assert_same_fit(result, expected):
    assert result.n_obs == expected.n_obs
    assert_allclose(result.sdev, expected.sdev, rtol=1e-10)
    assert_allclose(result.var.cos2, expected.var.cos2, atol=1e-10)
    for name in ROW_TABLES:
        assert_same(attrgetter(name)(result), attrgetter(name)(expected))


def counting(calls):
    def count(block):
        calls.append(len(block))
        return block

    return da.from_array(X, (300, 5)).map_blocks(count, meta=X[:0])


@pytest.mark.parametrize("chunks", [(900, 5), (300, 5), (37, 2), ((0, 1, 599, 0, 300), (1, 4))])
def test_any_chunking_of_an_array_gives_the_in_memory_result(chunks):
    result = ep.prcomp(da.from_array(X, chunks), scale=True, rank=3)
    assert isinstance(result, ep.Result)
    assert_same_fit(result, ep.prcomp(X, scale=True, rank=3))
    assert str(result.summary()) == str(ep.prcomp(X, scale=True, rank=3).summary())


@pytest.mark.parametrize("partitions", [1, 7])
def test_a_frame_keeps_its_labels(partitions):
    frame = dd.from_pandas(FRAME, npartitions=partitions)
    result, expected = ep.prcomp(frame, variance=0.9), ep.prcomp(FRAME, variance=0.9)
    assert_same_fit(result, expected)
    pd.testing.assert_frame_equal(result.rotation, expected.rotation)
    assert result.x.divisions == frame.divisions
    assert_same(result.x.loc[1500:1510, ["PC2"]], expected.x.loc[1500:1510, ["PC2"]])
    assert "900 individuals" in repr(result.ind)


def test_unknown_chunk_sizes():
    array, rows, columns = da.from_array(X, (100, 2)), X[:, 0] > 0, np.arange(5) != 1
    unknown = array[da.from_array(rows, 100)][:, da.from_array(columns, 2)]
    assert np.isnan(unknown.shape).all()
    result, expected = ep.prcomp(unknown), ep.prcomp(X[rows][:, columns])
    assert_same_fit(result, expected)
    assert result.x.shape == expected.x.shape
    assert_same(result.predict(unknown), expected.x)


def test_empty_partitions_of_a_frame():
    frame = dd.from_pandas(FRAME.assign(row=np.arange(900) % 600), npartitions=9)
    kept = frame[frame.row >= 250].drop(columns="row")
    assert_same_fit(ep.prcomp(kept), ep.prcomp(kept.compute()))


@pytest.mark.parametrize("chunks", [(300, 5), (100, 2)])
@pytest.mark.parametrize("kind", [scipy.sparse.csr_matrix, scipy.sparse.csc_array])
def test_sparse_partitions(kind, chunks):
    x = np.where(X % 1 < 0.3, X, 0)
    assert_same_fit(ep.prcomp(da.from_array(x, chunks).map_blocks(kind)), ep.prcomp(x))


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("height", [50, 700])
def test_the_contract_holds_when_ill_conditioned(offset, height):
    x = with_spectrum(5000, 10, np.logspace(3, -7, 10)) + offset
    assert_contract(ep.prcomp(da.from_array(x, (height, 10)), retx=False), x)


def test_float32_stays_float32():
    x = X.astype("f4")
    result = ep.prcomp(da.from_array(x, (300, 5)))
    assert result.sdev.dtype == result.x.dtype == result.x.compute().dtype == np.float32
    assert_contract(result, x)


def test_the_fit_reads_each_partition_once_and_the_rest_is_lazy():
    calls = []
    array = counting(calls)
    result = ep.prcomp(array)
    lazy = [result.x, result.ind.cos2, result.predict(array), result.align(result).x]
    str(result), str(result.ind), result.eig, result.var.contrib
    assert calls == [300] * 3
    assert all(map(dask.is_dask_collection, lazy))
    result.x[:10].compute()
    assert calls == [300] * 4


@pytest.mark.parametrize(
    ("options", "message"),
    [({"rank": 6}, "from 1 to 5"), ({"center": [1, 2]}, "expected 5"), ({"threads": 0}, "threads")],
)
def test_options_are_checked_before_any_work(options, message):
    calls = []
    with pytest.raises(ValueError, match=message):
        ep.prcomp(counting(calls), **options)
    assert not calls


def test_a_million_columns_are_refused_before_any_work():
    with pytest.raises(MemoryError, match=r"GB.*sparse matrix or a memmap"):
        ep.prcomp(da.zeros((10**6, 10**6), chunks=(10**4, 10**6)))


def test_scores_follow_align_supplement_and_pickle():
    result = ep.prcomp(dd.from_pandas(FRAME, npartitions=3).map_partitions(lambda part: part))
    reference = -result.rotation
    changed = pickle.loads(pickle.dumps(result.align(reference).supplement(ind=FRAME[:3])))
    expected = ep.prcomp(FRAME).align(reference)
    assert_same_fit(changed, expected)
    assert_allclose(changed.ind_sup.coord, expected.x[:3])
    assert_same(changed.reconstruct(rank=2), expected.reconstruct(rank=2))
    assert_allclose(changed.reconstruct(expected.x), X)
    assert not changed.sdev.flags.writeable


def test_a_saved_result_predicts_and_has_no_scores(tmp_path):
    ep.prcomp(da.from_array(X, (300, 5))).save(tmp_path / "model")
    loaded = ep.load(tmp_path / "model")
    assert loaded.x is None
    assert_allclose(loaded.predict(X), ep.prcomp(X).x, atol=1e-9)


def test_later_assignment_to_the_collection_does_not_reach_the_result():
    array, frame = da.from_array(X, (300, 5)), dd.from_pandas(FRAME, npartitions=2)
    of_array, of_frame = ep.prcomp(array), ep.prcomp(frame)
    array[:, 0] = 0
    frame["a"] = 0.0
    assert_same(of_array.x, ep.prcomp(X).x)
    assert_same(of_frame.x, ep.prcomp(FRAME).x)


def test_a_formula_reads_only_its_columns(tmp_path):
    data = FRAME.assign(name="text")
    dd.from_pandas(data, npartitions=5).to_parquet(tmp_path)
    result = ep.prcomp("~ d + a", data=dd.read_parquet(tmp_path))
    assert_same_fit(result, ep.prcomp("~ d + a", data=data))
    with pytest.raises(ValueError, match="'name'"):
        ep.prcomp(dd.read_parquet(tmp_path))


@pytest.mark.parametrize("labelled", [False, True])
def test_missing_values(labelled):
    x = FRAME.copy()
    x.iloc[[205, 899], 2] = x.iloc[300:400, 0] = np.nan
    x = x if labelled else x.to_numpy()
    lazy = dd.from_pandas(x, npartitions=9) if labelled else da.from_array(x, (100, 5))
    result, expected = ep.prcomp(lazy, missing="drop"), ep.prcomp(x, missing="drop")
    assert_same_fit(result, expected)
    assert_array_equal(result.gaps.dropped, expected.gaps.dropped)
    assert_same(result.predict(lazy, missing="impute"), expected.predict(x, missing="impute"))
    place = "Row 1205, column 'c'" if labelled else "Row 5, column 2"
    with pytest.raises(ValueError, match=f'partition 2: {place}.*missing="drop"'):
        ep.prcomp(lazy.partitions[:3])


@pytest.mark.parametrize("fit", ["prcomp", "princomp", "pca"])
def test_any_result_predicts_lazily(fit):
    result = getattr(ep, fit)(FRAME)
    shuffled = FRAME.assign(name="text").iloc[:, ::-1]
    assert_same(result.predict(dd.from_pandas(shuffled, npartitions=4)), result.predict(FRAME))
    assert_same(result.predict(da.from_array(X, (200, 2))), result.predict(X))
    assert_same(result.predict(da.from_array(X[0], 2)), result.predict(X[0]))


def test_predict_refuses_at_once_what_cannot_work():
    result, frame = ep.prcomp(FRAME), dd.from_pandas(FRAME, npartitions=2)
    with pytest.raises(ValueError, match="missing column 'e'"):
        result.predict(frame.drop(columns="e"))
    with pytest.raises(ValueError, match="4 columns; expected 5"):
        result.predict(da.zeros((9, 4)))
    with pytest.raises(TypeError, match="out"):
        result.predict(frame, out=np.empty((900, 5)))
    with pytest.raises(ValueError, match="missing must be"):
        result.predict(frame, missing="drop")


@pytest.mark.parametrize(
    "x",
    [
        da.zeros((3, 3, 3)),
        da.zeros(3),
        dd.from_pandas(FRAME.a, npartitions=2),
        dask.bag.from_sequence([X]),
        dask.delayed(X),
    ],
    ids=["3-D", "1-D", "Series", "bag", "delayed"],
)
def test_other_collections_are_refused(x):
    with pytest.raises(TypeError, match="2-D Dask array or a Dask DataFrame"):
        ep.prcomp(x)


@pytest.mark.parametrize(("threads", "expected"), [(None, 1), (3, 3)])
def test_a_task_takes_one_thread_unless_told(monkeypatch, threads, expected):
    asked, absorb = [], core.absorb
    monkeypatch.setattr(core, "absorb", lambda *given: asked.append(given[-1]) or absorb(*given))
    ep.prcomp(da.from_array(X, (300, 5)), threads=threads)
    assert asked == [expected] * 3


def test_no_rows():
    with pytest.raises(ValueError, match="0 rows; at least 2"):
        ep.prcomp(da.zeros((0, 3)))


def test_progress(capsys):
    assert_contract(ep.prcomp(da.from_array(X, (100, 5)), progress=True), X)
    assert "100%" in capsys.readouterr().err
