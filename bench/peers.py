"""The quickest ways to do the same jobs with NumPy, scikit-learn and its Intel extension."""

import warnings
from functools import partial

import numpy as np
from sklearn.decomposition import PCA

from timing import Call

try:
    from sklearnex.decomposition import PCA as IntelPCA
except ImportError:
    IntelPCA = None
warnings.filterwarnings("ignore", module="sklearnex")


def numpy_fit(x: np.ndarray, k: int, scale: bool = False) -> tuple[np.ndarray, ...]:
    """The standardised table, and eigenpairs from the smaller of its two cross-products."""
    n, p = x.shape
    z = x - x.mean(0)
    if scale:
        z /= np.sqrt(np.einsum("ij,ij->j", z, z) / (n - 1))
    values, vectors = np.linalg.eigh(z.T @ z if n >= p else z @ z.T)
    values, vectors = values[::-1][:k], np.ascontiguousarray(vectors[:, ::-1][:, :k])
    return z, values, vectors if n >= p else z.T @ (vectors / np.sqrt(np.abs(values)))


def numpy_scores(x: np.ndarray, k: int) -> np.ndarray:
    z, _, axes = numpy_fit(x, k)
    return z @ axes


def numpy_tables(x: np.ndarray) -> tuple[np.ndarray, ...]:
    """coord, cos2 and contrib of the rows, then of the columns, of a scaled fit."""
    z, values, axes = numpy_fit(x, x.shape[1], scale=True)
    scores = z @ axes
    squares = scores * scores
    coord = axes * np.sqrt(values / (len(x) - 1))
    cos2 = squares / np.einsum("ij,ij->i", z, z)[:, None]
    return scores, cos2, squares * (100 / values), coord, coord * coord, 100 * axes * axes


def rivals(x: np.ndarray, k: int, *, scores: bool) -> dict[str, Call]:
    """Every peer that could be the fastest at `k` components of `x`."""
    n, p = x.shape
    verb = "fit_transform" if scores else "fit"
    estimators = {"scikit-learn": PCA(k)}
    if min(n, p) >= 1000 and 20 * k <= min(n, p):
        estimators["ARPACK"] = PCA(k, svd_solver="arpack")
    if IntelPCA and n > p and p <= 1000:
        estimators["Intel"] = IntelPCA(k)
    calls: dict[str, Call] = {name: partial(getattr(e, verb), x) for name, e in estimators.items()}
    if min(n, p) <= 1000 or 20 * k > min(n, p):
        calls["NumPy"] = partial(numpy_scores if scores else numpy_fit, x, k)
    return calls
