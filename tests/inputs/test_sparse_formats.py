"""SciPy sparse input becomes canonical CSR, or an error."""

import pickle

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_array_equal

from eigenpca._inputs.table import as_table

DENSE = np.array([[0, 2, 0, 1], [0, 0, 0, 0], [3, 0, 4, 5], [0, 6, 0, 0]])


def assert_canonical(table, dense):
    expected = sp.csr_array(dense)
    data, indices, indptr, n_columns = table.cells
    assert_array_equal(data, expected.data)
    assert_array_equal(indices, expected.indices)
    assert_array_equal(indptr, expected.indptr)
    assert table.shape == dense.shape == (len(indptr) - 1, n_columns)
    assert indices.dtype == indptr.dtype
    assert indices.dtype in (np.int32, np.int64)
    assert all(part.flags.c_contiguous and part.flags.aligned for part in table.cells[:3])


@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "bsr", "dia", "lil", "dok"])
@pytest.mark.parametrize("kind", ["array", "matrix"])
@pytest.mark.parametrize("dtype", ["?", "u1", "i8", "f4", "f8", "g"])
def test_every_format(layout, kind, dtype):
    dense = DENSE.astype(dtype)
    table = as_table(getattr(sp, f"{layout}_{kind}")(dense))
    assert_array_equal(table.to_numpy(), dense)
    assert table.dtype == (np.float32 if dtype == "f4" else np.float64)
    if layout != "bsr":  # Its blocks hold explicit zeros.
        assert_canonical(table, dense)


@pytest.mark.parametrize("index_dtype", ["i4", "i8"])
def test_canonical_csr_is_not_copied(index_dtype):
    x = sp.csr_matrix(DENSE)
    x.indices, x.indptr = x.indices.astype(index_dtype), x.indptr.astype(index_dtype)
    for ours, theirs in zip(as_table(x).cells, (x.data, x.indices, x.indptr), strict=False):
        theirs.flags.writeable = False
        assert np.shares_memory(ours, theirs)
    assert_canonical(as_table(x), DENSE)


def test_odd_arrays_are_normalised():
    x = sp.csr_array(DENSE)
    x.data = np.repeat(x.data.astype(">f2"), 2)[::2]
    x.indices, x.indptr = x.indices.astype("u2"), x.indptr.astype("i4")
    assert_canonical(as_table(x), DENSE)


@pytest.mark.parametrize("layout", ["csr", "csc", "coo"])
def test_duplicates_are_summed_on_a_copy_whatever_the_flags_say(layout):
    data, minor = np.array([100, 7, 100, 1], "i1"), [1, 0, 1, 0]
    parts = (data, ([0, 0, 0, 1], minor)) if layout == "coo" else (data, minor, [0, 3, 4])
    x = getattr(sp, f"{layout}_array")(parts, shape=(2, 2))
    x.has_canonical_format = True
    before = pickle.dumps(x)
    expected = np.array([[7, 200], [1, 0]])
    assert_canonical(as_table(x), expected.T if layout == "csc" else expected)
    assert pickle.dumps(x) == before


@pytest.mark.parametrize(
    ("layout", "name", "value", "message"),
    [
        ("csr", "indices", [1, 3, 0, 2, 4, 1], "from 0 to 3; got 4"),
        ("csc", "indices", [2, 0, 3, -9, 0, 2], "from 0 to 3; got -9"),
        ("csr", "indices", [1.0, 3, 0, 2, 3, 1], "vector of integers"),
        ("csr", "indices", [1, 3], "same length"),
        ("csr", "indptr", [0, 2, 2, 5], "5 entries; got 4"),
        ("csr", "indptr", [1, 2, 2, 5, 6], "rise from 0"),
        ("csc", "indptr", [0, 10**9, 2, 5, 6], "rise from 0"),
        ("csr", "indptr", [0, 2, 2, 5, 99], "ends at 99"),
        ("csr", "data", [[1, 2, 3, 4, 5, 6]], "1-D"),
        ("coo", "row", [0, 0, 2, 2, 2, 10**9], "rows must be from 0 to 3"),
        ("coo", "data", [1, 2], "same length"),
        ("bsr", "indptr", [0], "entries; got 1"),
        ("bsr", "data", np.ones((1, 3, 3)), "must tile"),
        ("dia", "offsets", [0], "one offset"),
    ],
)
def test_malformed_arrays_are_refused(layout, name, value, message):
    x = sp.csr_array(DENSE).asformat(layout)
    setattr(x, name, np.array(value))
    with pytest.raises(ValueError, match=f"malformed {layout.upper()} matrix: .*{message}"):
        as_table(x)


def test_malformed_lists_are_refused():
    x = sp.lil_array(DENSE)
    x.rows[0].append(99)
    with pytest.raises(ValueError, match="same lengths"):
        as_table(x)
    x.data[0].append(1)
    with pytest.raises(ValueError, match="got 99"):
        as_table(x)


def test_complex_values_are_refused():
    with pytest.raises(ValueError, match="complex"):
        as_table(sp.csr_array(DENSE * 1j))


def test_selection_stays_canonical():
    table = as_table(sp.csr_array(DENSE))
    assert_canonical(table.take_rows([2, 0]).take_columns([3, 0, 1]), DENSE[[2, 0]][:, [3, 0, 1]])
    assert_canonical(table.take_rows(slice(1, 3)), DENSE[1:3])


def test_a_sparse_vector_is_one_row():
    assert_canonical(as_table(sp.coo_array(DENSE[2]), vector="row"), DENSE[2:3])
