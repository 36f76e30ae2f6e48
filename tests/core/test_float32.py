"""Tables large enough to be multiplied in float32, whose rounding errors do not all cancel."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import eigenpca as ep
from support.drawn_tables import seeds
from support.oracle import assert_contract, assert_spectrum, with_spectrum


def one_hot(rng, n, p):
    return np.eye(p)[rng.integers(p, size=n)]


def near_copies(rng, n, p):
    """Two-valued columns that disagree in a few rows."""
    flips = np.where(rng.random((n, p)) < rng.uniform(0.0025, 0.03), -1, 1)
    return np.resize([1, -1], n)[:, None] * flips * rng.uniform(1, 1.5, p)


def collinear(rng, n, p):
    x = rng.normal(size=(n, p))
    x[:, -1] = x[:, :3].sum(1) + 10 ** -rng.uniform(0, 5) * x[:, -1]
    return x


def faint_noise(rng, n, p):
    """Small axes that draw on large variances, so that float32 may or may not resolve them."""
    factors = rng.normal(size=(n, 3)) @ rng.normal(size=(3, p))
    return factors + 10 ** -rng.uniform(0.5, 2.5) * rng.normal(size=(n, p))


KINDS = {
    "normal": lambda rng, n, p: rng.normal(size=(n, p)) + 100,
    "binary": lambda rng, n, p: (rng.random((n, p)) < 0.5) * rng.uniform(1, 1.5),
    "rare": lambda rng, n, p: (rng.random((n, p)) < 0.01) * rng.uniform(1, 1.5),
    "ratings": lambda rng, n, p: rng.integers(1, 6, (n, p)),
    "one-hot": one_hot,
    "near copies": near_copies,
    "Cauchy": lambda rng, n, p: rng.standard_cauchy((n, p)),
    "lognormal": lambda rng, n, p: rng.lognormal(0, 2, (n, p)),
    "one factor": lambda rng, n, p: rng.normal(size=(n, p)) + rng.normal(0, 8, (n, 1)),
    "collinear": collinear,
    "mild": lambda rng, n, p: with_spectrum(n, p, np.logspace(0, -1.4, min(n - 1, p))),
    "steep": lambda rng, n, p: with_spectrum(n, p, np.logspace(0, -2.9, min(n - 1, p))),
    "faint noise": faint_noise,
}
SHAPES = [(8192, 12), (3000, 40), (700, 140), (30, 2000), (140, 600)]


def check(kind, shape, seed, order="C", center=True, scale=False, rank=None):
    x = np.asarray(KINDS[kind](np.random.default_rng(seed), *shape), "f4", order)
    scale = scale and bool(np.ptp(x, axis=0).all())
    res = ep.prcomp(x, center=center, scale=scale, rank=rank)
    assert res.x.dtype == np.float32
    assert_contract(res, x, center, scale)
    if res.spectrum is not None:
        assert_spectrum(res, x, center, scale)


@given(
    st.sampled_from(list(KINDS)),
    st.sampled_from(SHAPES),
    seeds,
    st.sampled_from("CF"),
    st.booleans(),
    st.booleans(),
    st.sampled_from([None, 1, 2, 8]),
)
def test_the_contract(kind, shape, seed, order, center, scale, rank):
    check(kind, shape, seed, order, center, scale, rank)


@pytest.mark.parametrize("seed", range(12))
def test_sums_of_equal_terms(seed):
    check("near copies", (8192, 12), seed)
    check("binary", (8192, 12), seed, rank=2)


@pytest.mark.parametrize("seed", [27, 34, 81])
def test_sums_of_equal_terms_in_a_stream(seed):
    rng = np.random.default_rng(seed)
    flips = np.where(rng.random((40_000, 12)) < rng.uniform(0.003, 0.007), -1, 1)
    x = (np.resize([1, -1], 40_000)[:, None] * flips * rng.uniform(1, 1.5, 12)).astype("f4")
    assert_contract(ep.prcomp(iter(np.split(x, [4000]))), x)


@pytest.mark.parametrize("kind", ["faint noise", "steep", "one factor"])
@pytest.mark.parametrize("shape", [(4000, 12), (1500, 150), (40, 3000), (270, 900)])
def test_every_component_of_a_spread_spectrum(kind, shape):
    for seed in range(4):
        check(kind, shape, seed)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("center", [True, False])
@pytest.mark.parametrize("shape", [(12, 8000), (30, 2000), (130, 2100)])
@pytest.mark.parametrize("order", "CF")
def test_a_wide_table_whose_first_row_is_an_outlier(shape, center, dtype, order):
    for seed, size in enumerate([1, 3, 10, 30, 100, 1e4]):
        x = np.asarray(KINDS["ratings"](np.random.default_rng(seed), *shape), dtype, order)
        x[0] *= size
        assert_contract(ep.prcomp(x, center=center), x, center)


@pytest.mark.parametrize(("n", "p"), [(4200, 30), (5100, 30), (561, 70)])
@pytest.mark.parametrize(("offset", "center"), [(0, True), (1e5, True), (0, False)])
@pytest.mark.parametrize("spread", [20, 1300])
def test_whole_numbers(n, p, offset, center, spread):
    for seed in range(4):
        rng = np.random.default_rng(seed)
        x = spread * (rng.normal(size=(n, 1)) + 0.13 * rng.normal(size=(n, p)))
        x = np.round(x + offset).astype("f4")
        assert_contract(ep.prcomp(x, center=center), x, center)


def test_whole_numbers_whose_divisor_is_a_power_of_four():
    for seed in range(12):
        x = np.round(700 * np.random.default_rng(seed).normal(size=(17, 4200))).astype("f4")
        assert_spectrum(ep.prcomp(x, center=False, rank=2), x, center=False)


def test_scales_of_two_valued_columns():
    check("binary", (8192, 12), 19463, "F", scale=True, rank=1)
