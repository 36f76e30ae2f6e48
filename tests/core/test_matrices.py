"""`cov`, `cor`, `scale`, `eigen`, `svd` and `princomp(covmat=)`."""

import numpy as np
import pytest
import scipy.linalg
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import eigenpca as ep
from support.drawn_tables import LAYOUTS, fits, layouts, seeds, tables
from support.oracle import TOLERANCES, A, standardised, with_spectrum


def assume_varying(x):
    assume((np.ptp(x, axis=0) > 300 * np.finfo(x.dtype).eps * np.abs(x).max(0)).all())


def assert_orthonormal(vectors):
    exact = vectors.astype(float)
    limit = TOLERANCES[vectors.dtype.name][2]
    assert_allclose(exact.T @ exact, np.eye(exact.shape[1]), 0, limit)


def assert_eigen(s):
    found = ep.eigen(s)
    unit, floor = float(np.abs(s).max()) or 1.0, TOLERANCES[s.dtype.name][1]
    s, values = s.astype(float) / unit, found.values.astype(float) / unit
    exact = np.linalg.eigvalsh(s)[::-1]
    assert_allclose(values, exact, 0, floor * np.abs(exact).max())
    assert_allclose(s @ found.vectors, found.vectors * values, 0, floor * np.abs(exact).max())
    assert_orthonormal(found.vectors)
    assert (found.vectors.max(0) >= 0.998 * np.abs(found.vectors).max(0)).all()


@given(tables(), layouts)
def test_cov_and_cor(x, layout):
    assume_varying(x)
    z, slack = standardised(x, True, True), 10 * TOLERANCES[x.dtype.name][1]
    expected, table = z.T @ z / (len(x) - 1), LAYOUTS[layout](x)
    found = np.asarray(ep.cor(table))
    assert_allclose(found, expected, 0, slack)
    assert_array_equal(found, found.T)
    assert_array_equal(found.diagonal(), 1)
    assert np.abs(found).max() <= 1
    assert_allclose(ep.cor(table, x[:, :2]), expected[:, :2], 0, slack)
    sd = np.hypot.reduce(standardised(x), axis=0) / np.sqrt(len(x) - 1)
    if sd.min() > 1e-17 and sd.max() < 1e17:
        assert_allclose(ep.cov(table) / np.outer(sd, sd), expected, 0, slack)
        assert_allclose(ep.cov(x[:, :2], table) / np.outer(sd[:2], sd), expected[:2], 0, slack)


@given(fits(), layouts)
def test_scale(fit, layout):
    x, options = fit
    center, scale = options["center"], options["scale"]
    found = np.asarray(ep.scale(LAYOUTS[layout](x), center=center, scale=scale))
    expected = standardised(x, center, scale)
    assert found.dtype == x.dtype
    assert (np.abs(found - expected) <= TOLERANCES[x.dtype.name][1] * np.abs(expected).max(0)).all()


@given(tables(), layouts)
def test_svd(x, layout):
    found = ep.svd(LAYOUTS[layout](x))
    relative, floor, _ = TOLERANCES[x.dtype.name]
    unit = float(np.abs(x).max())
    x, d = x.astype(float) / unit, found.d.astype(float) / unit
    exact = np.linalg.svd(x, compute_uv=False)
    assert_allclose(d[d > 0], exact[d > 0], relative, floor * exact[0])
    assert_allclose((found.u * d) @ found.v.T, x, 0, 10 * floor * exact[0])
    assert_orthonormal(found.u)
    assert_orthonormal(found.v)


@given(
    st.integers(1, 130),
    seeds,
    st.sampled_from(["spread", "graded", "clustered", "repeated", "low rank"]),
    st.integers(1, 16),
    st.sampled_from([("f8", 1), ("f8", 1e-290), ("f8", 1e300), ("f4", 1), ("f4", 1e30)]),
)
def test_eigen(p, seed, kind, digits, form):
    rng = np.random.default_rng(seed)
    values = {
        "spread": rng.normal(size=p),
        "graded": np.logspace(0, -digits, p) * rng.choice([-1, 1], p),
        "clustered": rng.integers(3, size=p) + 10.0**-digits * rng.random(p),
        "repeated": rng.integers(-2, 3, p),
        "low rank": np.arange(p) < digits,
    }[kind]
    vectors = np.linalg.qr(rng.normal(size=(p, p)))[0]
    s = (vectors * values) @ vectors.T
    assert_eigen(((s + s.T) * form[1]).astype(form[0]))


def wilkinson(half):
    size = 2 * half + 1
    return np.diag(np.abs(np.arange(size) - half)) + np.eye(size, k=1) + np.eye(size, k=-1)


def glued(copies, glue):
    s = scipy.linalg.block_diag(*[wilkinson(10)] * copies)
    joints = np.arange(21, len(s), 21)
    s[joints, joints - 1] = s[joints - 1, joints] = glue
    return s


FAMOUS = {
    "zero": np.zeros((5, 5)),
    "identity": np.eye(70),
    "ones": np.ones((70, 70)),
    "diagonal": np.diag([1.0, -3, 0, 2, 1e-200]),
    "exchange": np.eye(9)[::-1],
    "Hilbert": scipy.linalg.hilbert(40),
    "Hadamard": scipy.linalg.hadamard(64, float),
    "Laplacian": scipy.linalg.toeplitz(np.r_[2.0, -1, np.zeros(298)]),
    "Wilkinson": wilkinson(10),
    **{f"glued by {glue}": glued(5, glue) for glue in (1e-2, 1e-5, 1e-8, 1e-14)},
}


@pytest.mark.parametrize("name", FAMOUS)
def test_eigen_of_famous_matrices(name):
    assert_eigen(FAMOUS[name])


@given(st.integers(1, 30), seeds, st.booleans(), st.sampled_from([1, 4, 12]))
def test_a_covariance_matrix_gives_its_tables_eigenvalues(p, seed, cor, decades):
    x = with_spectrum(40, p, np.logspace(0, -decades, p), seed)
    direct, res = ep.princomp(x, cor=cor), ep.princomp(covmat=ep.cov(x) * 39 / 40, cor=cor)
    assert_allclose(res.sdev**2, direct.sdev**2, 0, 1e-13 * direct.sdev[0] ** 2)
    assert_allclose(res.var.cor[:, 0], direct.var.cor[:, 0], atol=1e-9)
    assert_allclose(res.var.cos2.sum(1), 1, 1e-7)
    assert (res.rotation[0] >= 0).all()


def test_columns_at_opposite_ends_of_the_range():
    x = A * [1e-200, 1e200]
    assert_allclose(ep.cor(x), [[1, 0.6], [0.6, 1]])
    assert_allclose(ep.cov(x[:, 0], x[:, 1]), 1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ep.cov(A[:1]), "1 row; at least 2"),
        (lambda: ep.cov(A, A[:3]), "y.*3.*4"),
        (lambda: ep.cov(A, [1, 2, np.nan, 4]), "Row 2, column 0"),
        (lambda: ep.cor(np.c_[A, np.ones(4)]), "2.*constant"),
        (lambda: ep.cor(A, np.c_[A[:, 0], np.ones(4)]), "1.*constant"),
        (lambda: ep.scale(np.c_[A, np.ones(4)]), "2.*constant"),
        (lambda: ep.scale(A, scale=[1, 0]), "positive; got 0.0 for column 1"),
        (lambda: ep.svd([[1, np.inf]]), "Row 0, column 1"),
        (lambda: ep.svd(A[:0]), "0 rows"),
        (lambda: ep.eigen(A), r"square.*\(4, 2\)"),
        (lambda: ep.eigen([[1, 2], [3, 4]]), "symmetric.*row 0, column 1"),
        (lambda: ep.eigen([[1, 2], [2, np.nan]]), "Row 1, column 1"),
        (lambda: ep.princomp(covmat=[[1, 2], [2, 1]]), "negative eigenvalue -1"),
        (lambda: ep.princomp(covmat=[[1, 0], [0, -1]]), "column 1 has negative variance"),
        (lambda: ep.princomp(covmat=[[1, 0], [0, 0]], cor=True), "1.*constant"),
        (lambda: ep.princomp(covmat=np.eye(2)).predict(A), "centre"),
    ],
)
def test_bad_input_is_described(call, message):
    with pytest.raises(ValueError, match=message):
        call()
