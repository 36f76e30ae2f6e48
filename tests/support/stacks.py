"""Awkward tables, and the check that a stack's member is the single fit."""

import numpy as np
from numpy.testing import assert_allclose

import eigenpca as ep
from support.oracle import TOLERANCES, assert_contract, with_spectrum

KINDS = ("plain", "ill", "offset", "units", "collinear", "outlier", "jump", "walk")


def awkward(kind, n, p, seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(n, p))
    if kind == "ill":
        x = with_spectrum(n, p, np.logspace(0, -10, min(n - 1, p)), seed)
    elif kind == "offset":
        x += 1e9
    elif kind == "units":
        x *= np.logspace(-6, 6, p)
    elif kind == "collinear":
        x[:, -1] = 0.3 * x[:, 0]
    elif kind == "outlier":
        x[n // 3, -1] = 1e15
    elif kind == "jump":
        x[n // 2 :] += 1e6
    elif kind == "walk":
        x = x.cumsum(0).cumsum(0)
    return x


def assert_is_single_fit(member, x, *, signs=True, **options):
    """Hold a member to the contract, and to `prcomp` wherever that fixes its axes."""
    single = ep.prcomp(x, **options)
    assert_contract(
        member, x, options.get("center", True), options.get("scale", False), signs=signs
    )
    relative, floor, _ = TOLERANCES[single.sdev.dtype.name]
    assert member.sdev.dtype == single.sdev.dtype
    assert member.n_obs == single.n_obs
    assert_allclose(member.sdev, single.sdev, 2 * relative, 2 * floor * single.sdev[0])
    assert_allclose(member.total_variance, single.total_variance, 2 * relative)
    for name in ("center", "scale"):
        ours, theirs = getattr(member, name), getattr(single, name)
        assert (ours is None) == (theirs is None)
        if ours is not None:
            assert_allclose(ours, theirs, relative, floor * np.abs(np.asarray(x)).max())
    if single.spectrum is None:
        return
    assert member.spectrum.shape == single.spectrum.shape
    values = np.r_[np.inf, single.spectrum, 0][: len(single.sdev) + 2]
    gaps = np.minimum(-np.diff(values)[:-1], -np.diff(values)[1:])
    apart = gaps > np.maximum(0.01 * values[1:-1], 1e-6 * values[1])
    cosines = (np.asarray(member.rotation) * np.asarray(single.rotation)).sum(0)
    assert_allclose((cosines if signs else np.abs(cosines))[apart], 1, relative)
