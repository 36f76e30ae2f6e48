"""Shapes on either side of each size at which the core changes kernel or library."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import eigenpca as ep
from support.oracle import assert_contract, with_spectrum


@pytest.mark.parametrize("dtype", ["f8", "f4"])
@pytest.mark.parametrize("order", "CF")
def test_every_ragged_edge_of_a_narrow_table(order, dtype):
    rng = np.random.default_rng(0)
    for p in range(1, 51):
        n = (1_000_001 // p**2 if p >= 8 else 0) + 255 + p
        x = np.asarray(rng.normal(size=(n, p)) + 5, dtype, order)
        assert_contract(ep.prcomp(x), x)


@pytest.mark.parametrize("wide", [False, True])
@pytest.mark.parametrize("decades", [1, 9])
@pytest.mark.parametrize("side", [63, 64, 99, 100, 101, 128, 129, 256, 257])
def test_either_side_of_a_threshold(side, decades, wide):
    n, p = (side, 2 * side + 1) if wide else (2 * side + 1, side)
    x = with_spectrum(n, p, np.logspace(0, -decades, min(n - 1, p)))
    for method in ("auto", "svd"):
        assert_contract(ep.prcomp(x, method=method), x)


@pytest.mark.parametrize("shape", [(16 * 130 - 1, 130), (16 * 130, 130), (4200, 260), (260, 4200)])
@pytest.mark.parametrize("order", "CF")
def test_either_way_of_sharing_the_cross_product(shape, order):
    x = np.asarray(np.random.default_rng(0).normal(size=shape) + 1e6, order=order)
    assert_contract(ep.prcomp(x, rank=40, method="eigen"), x)


@pytest.mark.parametrize("p", [40, 63, 64, 150])
def test_repeated_eigenvalues(p):
    x = with_spectrum(2 * p, p, 1 + np.arange(p) // 7)
    assert_contract(ep.prcomp(x), x)


def test_a_table_large_enough_for_lapack_to_reduce():
    x = with_spectrum(2410, 2400, 1 / np.arange(1, 61))
    res = ep.prcomp(x, rank=30, method="eigen")
    assert_allclose(res.sdev, 1 / np.arange(1, 31) / np.sqrt(2409), 1e-9)
    assert_allclose(x.T @ res.x / 2409 / res.sdev**2, res.rotation, atol=1e-11)
    assert_allclose(res.rotation.T @ res.rotation, np.eye(30), atol=1e-10)
