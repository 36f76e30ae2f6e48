import io
import tracemalloc
import weakref

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import scipy.sparse
from numpy.testing import assert_array_equal

import eigenpca as ep
from support.oracle import assert_contract, with_spectrum

X = with_spectrum(1000, 4, [90, 50, 20, 9]) + np.arange(4)
FRAME = pd.DataFrame(X, columns=list("abcd"))


def csv_chunks(frame):
    text = io.StringIO(frame.to_csv(index=False))
    return pd.read_csv(text, chunksize=300)


def test_csv_chunks_with_a_formula():
    with csv_chunks(FRAME.assign(name="text")) as chunks:
        result = ep.prcomp("~ . - name", data=chunks, scale=True)
    assert list(result.rotation.index) == list("abcd")
    assert_contract(result, X, scale=True)


def test_arrow_batches(tmp_path):
    FRAME.to_parquet(tmp_path / "table.parquet")
    with pq.ParquetFile(tmp_path / "table.parquet") as file:
        assert str(ep.prcomp(file.iter_batches(128))) == str(ep.prcomp(FRAME))
    assert_contract(ep.prcomp(pa.table(FRAME).to_reader(128)), X)


def test_an_iterable_such_as_a_data_loader():
    class Loader:
        def __iter__(self):
            yield from np.split(X, 4)

        def __len__(self):
            return 4

    assert_contract(ep.prcomp(Loader()), X)


def test_no_chunk_is_kept():
    seen = []

    def chunks():
        for part in np.split(X, 10):
            assert sum(reference() is not None for reference in seen) <= 1
            chunk = part.copy()
            seen.append(weakref.ref(chunk))
            yield chunk

    assert_contract(ep.prcomp(chunks()), X)


@pytest.mark.memory
@pytest.mark.parametrize("dtype", ["f2", "f8"])
def test_a_memmap_is_read_in_place(tmp_path, dtype):
    x = np.tile(X, (100, 1)).astype(dtype)
    np.save(tmp_path / "x.npy", x)
    mapped = np.load(tmp_path / "x.npy", mmap_mode="r")
    tracemalloc.start()
    result = ep.prcomp(mapped, retx=False)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes / 4
    assert_contract(result, x)
    assert_array_equal(mapped, x)


def test_errors_name_the_chunk_and_the_row():
    x = X.copy()
    x[507, 2] = np.nan
    message = 'chunk 2, which starts at row 500: Row 7, column 2.*missing="drop"'
    with pytest.raises(ValueError, match=message):
        ep.prcomp(iter(np.split(x, 4)))
    spoilt = FRAME.astype(object)
    spoilt.loc[910, "b"] = "n.d."
    with csv_chunks(spoilt) as chunks, pytest.raises(ValueError, match=r"chunk 3.*'b'.*n\.d\."):
        ep.prcomp(chunks)
    with pytest.raises(TypeError, match=r"chunk 1.*NoneType"):
        ep.prcomp(iter([X, None]))
    with pytest.raises(ValueError, match="0 rows; at least 2"):
        ep.prcomp(iter([]))


def test_the_iterators_own_errors_pass_through():
    def chunks():
        yield X
        raise pd.errors.ParserError("bad line")

    with pytest.raises(pd.errors.ParserError, match=r"^bad line$"):
        ep.prcomp(chunks())


@pytest.mark.parametrize("kind", [np.asarray, pd.DataFrame, scipy.sparse.csr_array])
def test_incomplete_rows_can_be_dropped(kind):
    x = X.copy()
    x[:100, 0] = x[[507, 999], 2:] = np.nan
    result = ep.prcomp(map(kind, np.split(x, 10)), missing="drop")
    assert_array_equal(result.gaps.dropped, [*range(100), 507, 999])
    assert str(result) == str(ep.prcomp(kind(x), missing="drop"))
    assert_contract(result, np.delete(x, result.gaps.dropped, axis=0))
    assert ep.prcomp(iter([kind(X)]), missing="drop").gaps is None
    with pytest.raises(ValueError, match="leaves 1 of 101"):
        ep.prcomp(iter([kind(x[:101])]), missing="drop")
    x[508, 1] = np.inf
    with pytest.raises(ValueError, match=r"chunk 5.*Row 8, column 1 holds an infinite"):
        ep.prcomp(map(kind, np.split(x, 10)), missing="drop")


@pytest.mark.parametrize(
    ("options", "message", "consumed"),
    [
        ({"rank": 0}, "rank must be", 0),
        ({"variance": 90}, "variance must be", 0),
        ({"variance": 0.9, "rank": 2}, "not both", 0),
        ({"tol": -1}, "tol must be", 0),
        ({"threads": 0}, "threads must be", 0),
        ({"retx": "no"}, "retx must be", 0),
        ({"progress": "yes"}, "progress must be", 0),
        ({"method": "fast"}, "method must be", 0),
        ({"method": "krylov"}, "needs the whole table", 0),
        ({"missing": "impute", "rank": 2}, "needs the whole table", 0),
        ({"missing": "omit"}, "missing must be", 0),
        ({"data": FRAME}, "data goes with a formula", 0),
        ({"rank": 5}, "from 1 to 4", 1),
        ({"scale": [1, 2]}, "expected 4", 1),
    ],
)
def test_options_are_checked_as_early_as_can_be(options, message, consumed):
    chunks = iter(np.split(X, 10))
    with pytest.raises((TypeError, ValueError), match=message):
        ep.prcomp(chunks, **options)
    assert len(list(chunks)) == 10 - consumed


@pytest.mark.parametrize("chunked", [False, True])
def test_progress_counts_rows(capsys, chunked):
    for progress in (False, True):
        assert_contract(ep.prcomp(iter(np.split(X, 4)) if chunked else X, progress=progress), X)
        assert ("1.00k" in capsys.readouterr().err) == progress


def test_a_formula_waits_for_a_chunk_that_has_columns():
    iris = ep.datasets.iris()
    res = ep.prcomp("~ . - Species", data=iter([pd.DataFrame(), [], iris[:0], iris]))
    assert res.n_obs == 150
