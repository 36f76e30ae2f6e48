"""The leading components by block Lanczos, on the spectra that defeat it."""

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import eigenpca as ep
from support.drawn_tables import seeds
from support.oracle import assert_contract, with_spectrum

FORMS = {
    "tall": lambda x: x,
    "Fortran": np.asfortranarray,
    "wide": lambda x: np.ascontiguousarray(x.T),
    "wide Fortran": lambda x: x.T,
    "sparse": sp.csr_array,
    "wide sparse": lambda x: sp.csr_array(x.T),
}
forms = pytest.mark.parametrize("form", FORMS)
N, P = 330, 260


def fit(x, form, rank, **options):
    """Fit by Krylov, and check both the contract and that no other route had to take over."""
    table = FORMS[form](x)
    res = ep.prcomp(table, rank=rank, method="krylov", **options)
    assert_contract(res, table.toarray() if sp.issparse(table) else table, **options)
    assert (res.method, len(res.sdev), res.spectrum) == ("krylov", rank, None)
    return res


def decaying(seed=0):
    return with_spectrum(N, P, 100 / np.arange(1, P + 1), seed)


@forms
@pytest.mark.parametrize("dtype", ["f8", "f4"])
def test_a_flat_spectrum(form, dtype):
    fit(np.random.default_rng(0).normal(size=(N, P)).astype(dtype), form, 5)


@forms
@pytest.mark.parametrize("copies", [4, 5, 9, 17, P])
def test_an_eigenvalue_repeated_more_often_than_the_block_is_wide(form, copies):
    values = np.r_[3, np.ones(copies), 0.5 * 0.9 ** np.arange(P)][:P]
    res = fit(with_spectrum(N, P, values), form, min(copies + 2, 19), center=False)
    assert_allclose(res.sdev / res.sdev[0], values[: len(res.sdev)] / 3, 1e-9)


@pytest.mark.parametrize(("excess", "dtype"), [(1.5e-9, "f8"), (3e-9, "f8"), (1.3e-4, "f4")])
@pytest.mark.parametrize("lower", [0, 100])
def test_one_eigenvalue_just_above_very_many_equal_ones(excess, dtype, lower):
    values = np.r_[1 + excess, np.ones(499 - lower), np.linspace(0.5, 0, lower)]
    x = with_spectrum(600, 500, values).astype(dtype)
    assert_contract(ep.prcomp(x, rank=1, method="krylov"), x)


@forms
@pytest.mark.parametrize("dtype", ["f8", "f4"])
def test_a_rank_below_the_one_asked_for(form, dtype):
    res = fit(with_spectrum(N, P, [3, 2, 1]).astype(dtype), form, 8)
    assert np.count_nonzero(res.sdev) == 3


@forms
@pytest.mark.parametrize(("offset", "dtype"), [(1e9, "f8"), (1e3, "f4")])
@pytest.mark.parametrize("scale", [False, True])
def test_a_large_offset(form, offset, dtype, scale):
    fit((decaying() + offset).astype(dtype), form, 6, scale=scale)


@forms
@pytest.mark.parametrize("units", [[1e4], [1e9], [1e9] * 6, [1e3, 1e6, 1e9]], ids=str)
def test_columns_in_large_units(form, units):
    x = decaying()
    (x.T if "wide" in form else x)[:, 7 : 7 + len(units)] *= units
    fit(x, form, 10)


@pytest.mark.parametrize("unit", [1e4, 1e9])
def test_one_large_column_above_pure_noise(unit):
    x = np.random.default_rng(0).normal(size=(2000, 400))
    x[:, 3] *= unit
    fit(x, "tall", 10)


def test_auto_takes_it_for_few_components_of_a_large_table():
    x = with_spectrum(1500, 1200, 0.7 ** np.arange(40))
    res = ep.prcomp(x, rank=3)
    assert res.method == "krylov"
    assert_allclose(res.sdev, 0.7 ** np.arange(3) / np.sqrt(1499), 1e-9)
    assert_allclose(res.eig["variance.percent"], 51 * 0.49 ** np.arange(3), 1e-9)


@given(
    seeds,
    st.sampled_from(list(FORMS)),
    st.sampled_from(["f8", "f4"]),
    st.lists(st.tuples(st.floats(0, 3), st.integers(1, 12), st.integers(3, 16)), min_size=1),
    st.integers(1, 15),
)
def test_any_staircase_of_clusters(seed, form, dtype, steps, rank):
    rng = np.random.default_rng(seed)
    values, height = [], 1.0
    for drop, count, digits in steps:
        values += list(height * (1 + 10.0**-digits * rng.random(count)))
        height /= 10**drop
    x = with_spectrum(150, 120, values[:120], seed).astype(dtype)
    res = ep.prcomp(FORMS[form](x), rank=rank, method="krylov")
    assert_contract(res, x.T if "wide" in form else x)
