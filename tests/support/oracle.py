"""A plain NumPy SVD, and the numerical contract that every route must meet against it."""

import numpy as np

# For each result dtype: relative error, error as a share of the first component, orthonormality.
TOLERANCES = {"float64": (1e-9, 1e-13, 1e-10), "float32": (1e-4, 1e-6, 1e-5)}

# Covariance eigenvalues 8/3 and 2/3; correlation eigenvalues 1.6 and 0.4.
A = np.array([[1.0, 2], [2, 1], [3, 4], [4, 3]])


def standardised(x, center=True, scale=False):
    """Centre as a shift plus a remainder, which loses nothing to a large offset."""
    z = np.array(x, np.float64)
    if center is True:
        z -= z[0].copy()
        for _ in range(2):
            z -= z.mean(0)
    elif center is not False:
        z -= center
    if scale is True:
        z /= np.abs(z).max(0)
        z /= np.sqrt((z * z).sum(0) / (len(z) - 1))
    elif scale is not False:
        z /= scale
    return z


def with_spectrum(n, p, singular_values, seed=0):
    """A centred table with these singular values."""
    rng = np.random.default_rng(seed)
    k = len(singular_values)
    left = rng.normal(size=(n, k))
    left = np.linalg.qr(left - left.mean(0))[0]
    return (left * singular_values) @ np.linalg.qr(rng.normal(size=(p, k)))[0].T


def assert_contract(result, x, center=True, scale=False, *, signs=True):
    """Hold a `prcomp` result's sdev, rotation and scores to the contract."""
    relative, floor, orthonormal = TOLERANCES[result.sdev.dtype.name]
    z = standardised(x, center, scale) / np.sqrt(len(x) - 1)
    unit = np.abs(z).max() or 1.0
    z /= unit
    sdev = result.sdev.astype(np.float64) / unit
    axes = np.asarray(result.rotation, np.float64)
    k = len(sdev)
    exact = np.linalg.svd(z, compute_uv=False)
    assert np.isfinite(sdev).all()
    assert (np.diff(sdev) <= 0).all()
    assert np.abs(axes.T @ axes - np.eye(k)).max() <= orthonormal

    # A null axis is exempt from accuracy, but must really be at the level of rounding.
    null = sdev == 0
    raw = np.asarray(x, np.float64)
    spread = np.hypot.reduce(standardised(x, center), axis=0)
    to_z = np.divide(
        np.hypot.reduce(z, axis=0), spread, out=np.zeros_like(spread), where=spread > 0
    )
    rms = np.hypot.reduce(raw, axis=0) * (to_z if scale is True else to_z.max())
    noise = 4 * np.finfo(result.sdev.dtype).eps * rms + 1e-13 * np.hypot.reduce(z, axis=0)
    along = np.linalg.norm(z @ axes, axis=0)
    assert (along[null] <= 2 * (noise @ np.abs(axes))[null] + floor * exact[0]).all()

    real = ~null
    # Null axes in large units may outrank real ones, which then move up.
    rivals = exact[:k][real] if real.all() else exact[np.abs(exact - sdev[real, None]).argmin(1)]
    assert (np.abs(sdev[real] - rivals) <= relative * rivals + floor * exact[0]).all()
    residual = np.linalg.norm(z.T @ (z @ axes) - axes * sdev**2, axis=0)
    assert (residual <= relative * sdev**2 + floor * exact[0] ** 2)[real].all()

    if signs:
        sizes = np.abs(axes)
        sure = (np.abs(sizes / sizes.max(0) - 0.999) > 1e-6).all(0)
        leading = (sizes >= 0.999 * sizes.max(0)).argmax(0)
        assert (axes[leading, np.arange(k)] > 0)[sure].all()
    if result.x is not None and len(result.x) == len(x):
        scores = np.asarray(result.x, np.float64) / unit / np.sqrt(len(x) - 1)
        assert (scores[:, null] == 0).all()
        error = np.abs(scores - z @ axes)[:, real]
        assert (error <= 100 * floor * np.linalg.norm(z, axis=1).max()).all()


def assert_spectrum(result, x, center=True, scale=False):
    """Hold the eigenvalues, kept or not, to the bound for a covariance matrix."""
    floor = TOLERANCES[result.sdev.dtype.name][1]
    exact = np.linalg.svd(standardised(x, center, scale), compute_uv=False) ** 2 / (len(x) - 1)
    assert result.spectrum.shape == exact.shape
    assert (result.spectrum >= 0).all()
    beyond = slice(len(result.sdev), None)
    assert (np.abs(result.spectrum - exact)[beyond] <= floor * exact[0]).all()


def well_separated(sdev):
    """Mark the axes whose eigenvalues are 1% from their neighbours, and well above rounding."""
    values = np.r_[np.inf, (sdev.astype(np.float64) / sdev[0]) ** 2, 0]
    gaps = np.minimum(-np.diff(values)[:-1], -np.diff(values)[1:])
    return gaps > np.maximum(0.01 * values[1:-1], 1e-4 if sdev.dtype == np.float32 else 1e-8)
