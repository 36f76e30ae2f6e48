"""Test matrices in the manner of LAPACK's, through every route, against 120-digit arithmetic."""

import functools

import mpmath
import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose

import eigenpca as ep
from support.oracle import TOLERANCES, assert_contract, with_spectrum

SPECTRA = {
    "one large": lambda k: np.r_[1, np.full(k - 1, 1e-8)],
    "one small": lambda k: np.r_[np.ones(k - 1), 1e-11],
    "geometric": lambda k: np.logspace(0, -14, k),
    "arithmetic": lambda k: np.linspace(1, 1e-6, k),
    "clustered": lambda k: 1 + 1e-10 * np.arange(k),
    "two clusters": lambda k: np.where(np.arange(k) < k // 2, 1, 1e-3) * (1 + 1e-8 * np.arange(k)),
    "deficient": lambda k: np.linspace(1, 0.5, k // 2),
}
GRADED = {
    "graded columns": lambda x: x * np.logspace(0, -30, x.shape[1]),
    "graded backwards": lambda x: x * np.logspace(-30, 0, x.shape[1]),
    "graded rows": lambda x: x * np.logspace(0, -14, len(x))[:, None],
    "offset": lambda x: x + 1e9,
}
STRUCTURED = {
    "Hilbert": lambda i, j: 1 / (i + j + 1),
    "Kahan": lambda i, j: 0.5**i * ((i == j) - np.sqrt(0.75) * (j > i)),
    "Lauchli": lambda i, j: (i == 0) + 1e-9 * (i == j + 1),
}
SIZES = {"f8": (1, 1e-270, 1e297), "f4": (1, 1e-30, 1e28)}


def streamed(x):
    return ep.prcomp(iter(np.array_split(x, 3)))


def merged(x):
    return ep.Accumulator().update(x[4:]).merge(ep.Accumulator().update(x[:4])).prcomp()


ROUTES = {
    "auto": ep.prcomp,
    "svd": functools.partial(ep.prcomp, method="svd"),
    "cut": functools.partial(ep.prcomp, rank=3),
    "krylov": functools.partial(ep.prcomp, rank=3, method="krylov"),
    "Fortran": lambda x: ep.prcomp(np.asfortranarray(x)),
    "sparse": lambda x: ep.prcomp(sp.csr_array(x)),
    "batch": lambda x: ep.prcomp_batch([x[::-1], x])[1],
    "by": lambda x: ep.prcomp_by(np.r_[x[:3], x], np.arange(len(x) + 3) >= 3)[1],
    "rolling": lambda x: ep.prcomp_rolling(np.r_[x[:5], x], len(x))[5],
    "streamed": streamed,
    "merged": merged,
}


def matrix(kind, n, p):
    if kind in SPECTRA:
        return with_spectrum(n, p, SPECTRA[kind](min(n - 1, p)))
    if kind in GRADED:
        return GRADED[kind](np.random.default_rng(0).normal(size=(n, p)))
    return STRUCTURED[kind](*np.indices((n, p)))


def exact_sdev(x):
    with mpmath.workdps(120):
        cells = np.frompyfunc(mpmath.mpf, 1, 1)(x.astype(float))
        cells -= cells.sum(0) / len(x)
        cross = cells.T @ cells if len(x) > x.shape[1] else cells @ cells.T
        values = mpmath.eigsy(mpmath.matrix(cross.tolist()), eigvals_only=True)
        return np.sort([float(mpmath.sqrt(abs(v) / (len(x) - 1))) for v in values])[::-1]


def assert_exact(res, x, exact, route):
    relative, floor, _ = TOLERANCES[x.dtype.name]
    assert_contract(res, x, signs=route != "rolling")
    real = np.count_nonzero(res.sdev)
    assert_allclose(res.sdev[:real], exact[:real], relative, floor * exact[0], err_msg=route)


@pytest.mark.parametrize("dtype", SIZES)
@pytest.mark.parametrize("shape", [(30, 7), (8, 8), (7, 30)], ids=str)
@pytest.mark.parametrize("kind", [*SPECTRA, *GRADED, *STRUCTURED])
def test_every_route(kind, shape, dtype):
    for size in SIZES[dtype]:
        x = (matrix(kind, *shape) * size).astype(dtype)
        exact = exact_sdev(x)
        for route, fit in ROUTES.items():
            assert_exact(fit(x), x, exact, route)


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("shape", [(30, 7), (300, 7), (7, 10)], ids=str)
@pytest.mark.parametrize("kind", ["graded columns", "graded backwards"])
def test_columns_in_small_units_keep_their_own_digits(kind, shape, route):
    x = matrix(kind, *shape)
    sdev = ROUTES[route](x).sdev[: len(x) - 1]
    assert_allclose(sdev, exact_sdev(x)[: len(sdev)], 1e-9)


@pytest.mark.parametrize("kind", ["one large", "geometric", "two clusters", "graded columns"])
def test_krylov_on_a_table_large_enough_for_it(kind):
    x = matrix(kind, 40, 30)
    res = ep.prcomp(x, rank=1, method="krylov")
    assert res.method == "krylov"
    assert_exact(res, x, exact_sdev(x), "krylov")
