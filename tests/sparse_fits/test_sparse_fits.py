"""Sparse tables give what their dense forms give, without ever being made dense."""

import subprocess
import sys
from operator import attrgetter

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import eigenpca as ep
from support.hard_tables import hard_tables
from support.oracle import A, assert_contract

METHODS = ["auto", "eigen", "svd", "krylov"]
TABLES = [
    *["sdev", "rotation", "center", "x", "eig", "total_variance"],
    *["var.coord", "var.cor", "var.cos2", "var.contrib"],
    *["ind.cos2", "ind.contrib", "ind.dist"],
]


def counts(n, p, seed=0):
    rng = np.random.default_rng(seed)
    return rng.poisson(rng.gamma(0.5, 0.4, (6, p))[np.arange(n) % 6]).astype(float)


def assert_same_tables(result, expected, tolerance=1e-8):
    for name in TABLES:
        actual, wanted = attrgetter(name)(result), attrgetter(name)(expected)
        assert_allclose(actual, wanted, rtol=tolerance, atol=tolerance, err_msg=name)


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(
    hard_tables(),
    st.booleans(),
    st.booleans(),
    st.sampled_from(METHODS),
    st.sampled_from([None, 3]),
    st.integers(0, 1000),
)
def test_the_contract_holds_however_full_each_column_is(x, center, scale, method, rank, seed):
    rng = np.random.default_rng(seed)
    x = x * (rng.random(x.shape) < rng.choice([0.05, 0.45, 0.55, 0.99, 1], x.shape[1]))
    assume(not scale or (np.ptp(x, axis=0) > 1e-5 * np.abs(x).max(axis=0)).all())
    rank = rank and min(rank, *x.shape)
    result = ep.prcomp(sp.csr_array(x), center=center, scale=scale, method=method, rank=rank)
    assert_contract(result, x, center, scale)


@pytest.mark.parametrize("kind", [sp.csr_array, sp.csr_matrix, sp.csc_array, sp.csc_matrix])
@pytest.mark.parametrize("indices", ["i4", "i8"])
@pytest.mark.parametrize("dtype", ["?", "u1", "i2", "i8", "f4", "f8"])
def test_formats_and_dtypes(kind, indices, dtype):
    x = counts(60, 8).astype(dtype)
    matrix = kind(x)
    matrix.indices, matrix.indptr = matrix.indices.astype(indices), matrix.indptr.astype(indices)
    result, expected = ep.prcomp(matrix, scale=True), ep.prcomp(x, scale=True)
    assert result.x.dtype == expected.x.dtype
    tolerance = 1e-3 if dtype == "f4" else 1e-8
    assert_same_tables(result, expected, tolerance)
    assert_allclose(expected.predict(matrix), expected.x, atol=tolerance)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("shape", [(3000, 150), (150, 1200)])
@pytest.mark.parametrize("scale", [False, True])
def test_counts_beside_a_year_and_a_timestamp(method, shape, scale):
    x = counts(*shape)
    x[0] += 1
    x[:, 3] += 2020
    x[:, 70] += 1.7e9
    result = ep.prcomp(sp.csr_array(x), scale=scale, rank=5, method=method)
    assert_contract(result, x, scale=scale)
    assert_same_tables(result, ep.prcomp(x, scale=scale, rank=5), 1e-6)
    assert_allclose(result.predict(sp.csc_array(x[:9])), result.x[:9], atol=1e-10)


def test_given_center_and_scale():
    options = {"center": (1, 2), "scale": (2, 4)}
    assert_same_tables(ep.prcomp(sp.csr_array(A.astype(int)), **options), ep.prcomp(A, **options))


def test_duplicate_unsorted_and_stored_zero_entries():
    data, indices = np.array([2.0, 0.5, 0.5, 1, 2, 0, 4, 3, 4, 3]), [1, 0, 0, 1, 0, 0, 1, 0, 0, 1]
    matrix = sp.csr_array((data.copy(), indices, [0, 3, 6, 8, 10]))
    assert_same_tables(ep.prcomp(matrix), ep.prcomp(A))
    assert_array_equal(matrix.data, data)


@pytest.mark.parametrize("use", [ep.prcomp, ep.prcomp(A).predict, ep.Accumulator().update])
def test_bad_entries_are_errors(use):
    for part, value in [("indices", 2), ("indices", -1), ("indptr", 99)]:
        matrix = sp.csr_array(A)
        getattr(matrix, part)[3] = value
        with pytest.raises(ValueError, match="malformed CSR"):
            use(matrix)
    matrix = sp.csr_array(A)
    matrix.data[5] = np.nan
    with pytest.raises(ValueError, match="Row 2, column 1 holds a missing"):
        use(matrix)


@pytest.mark.parametrize("method", METHODS)
def test_empty_rows_and_columns(method):
    x = counts(400, 120)
    x[::3] = x[:, 7] = 0
    assert_contract(ep.prcomp(sp.csr_array(x), rank=4, method=method), x)
    with pytest.raises(ValueError, match="Column 7 is constant"):
        ep.prcomp(sp.csr_array(x[:, :8]), scale=True, rank=4, method=method)
    nothing = ep.prcomp(sp.csr_array((400, 120)), rank=4, method=method)
    assert not nothing.sdev.any()
    assert not nothing.ind.cos2.any()


@pytest.mark.parametrize("method", ["eigen", "krylov"])
@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_extreme_units(method, unit):
    x = counts(400, 120) + np.eye(400, 120)
    result = ep.prcomp(sp.csr_array(x * unit), scale=True, rank=4, method=method)
    assert_contract(result, x, scale=True)


@pytest.mark.parametrize("method", ["auto", "krylov"])
def test_one_hot_columns_with_equal_eigenvalues(method):
    x = np.eye(300)[np.arange(1500) % 300]
    assert_contract(ep.prcomp(sp.csr_array(x), rank=20, method=method), x)


@pytest.mark.threaded
@pytest.mark.parametrize("method", ["eigen", "krylov"])
def test_the_same_bits_for_any_threads(method):
    x = sp.csr_array(counts(20_000, 100))
    one, three = (ep.prcomp(x, rank=5, method=method, threads=threads) for threads in (1, 3))
    assert_array_equal(one.rotation, three.rotation)
    assert_array_equal(one.x, three.x)


@pytest.mark.parametrize("options", [{}, {"rank": 400_000}, {"rank": 5, "method": "svd"}])
def test_a_job_that_cannot_fit_is_refused(options):
    with pytest.raises(MemoryError, match=r"needs about \d+\.\d GB.*rank="):
        ep.prcomp(sp.eye_array(10**6, 500_000, format="csr"), **options)


HUGE = """
import sys, numpy as np, scipy.sparse as sp, eigenpca as ep
n, p = map(int, sys.argv[1:])
rng = np.random.default_rng(0)
rows, columns = rng.integers(0, n, 500_000), rng.integers(0, p, 500_000)
x = sp.csr_array((100 / np.sqrt(1 + columns), (rows, columns)), (n, p))
result = ep.prcomp(x, rank=3)
mean = x.mean(axis=0)
scores = x @ result.rotation - mean @ result.rotation
assert np.allclose(result.x, scores) and np.allclose(result.predict(x), scores)
residuals = x.T @ scores / (n - 1) - result.rotation * result.sdev**2
assert (np.linalg.norm(residuals, axis=0) <= 1e-9 * result.sdev**2).all()
assert result.ind.cos2.max() <= 1 + 1e-12
print(next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1])
"""


@pytest.mark.memory
@pytest.mark.skipif(sys.platform != "linux", reason="reads peak memory from /proc")
@pytest.mark.parametrize("shape", [(200_000, 30_000), (1_000_000, 500), (1000, 300_000)])
def test_no_dense_copy_is_made(shape):
    command = [sys.executable, "-c", HUGE, *map(str, shape)]
    peak_kilobytes = int(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    assert peak_kilobytes < 600_000  # a quarter of the smallest dense form
