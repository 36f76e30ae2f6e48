"""Time, peak memory and error of every PCA library that is installed, on easy and hard tables."""

import importlib.util
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import eigenpca as ep
from footprint import extra_bytes
from peers import PCA, IntelPCA, numpy_fit
from tables import table
from timing import duration, markdown, seconds

R_SCRIPT = """
a <- commandArgs(TRUE); n <- as.integer(a[2]); p <- as.integer(a[3])
x <- matrix(readBin(a[1], "double", n * p), n, p, byrow = TRUE)
before <- gc(reset = TRUE)[2, 2]
time <- system.time(fit <- prcomp(x, rank. = as.integer(a[4])), gcFirst = FALSE)[["elapsed"]]
cat(time, (gc()[2, 6] - before) * 2^20, format(fit$sdev, digits = 17))
"""

# Each library finds k components and their scores, and returns the standard deviations.


def with_eigenpca(x: np.ndarray, k: int) -> np.ndarray:
    return ep.prcomp(x, rank=k).sdev


def with_eigh(x: np.ndarray, k: int) -> np.ndarray:
    z, values, axes = numpy_fit(x, k)
    _ = z @ axes
    return np.sqrt(values.clip(0) / (len(x) - 1))


def with_svd(x: np.ndarray, k: int) -> np.ndarray:
    left, values, _ = np.linalg.svd(x - x.mean(0), full_matrices=False)
    _ = left[:, :k] * values[:k]
    return values[:k] / np.sqrt(len(x) - 1)


def with_estimator(kind: type, x: np.ndarray, k: int) -> np.ndarray:
    estimator = kind(k, random_state=0)
    estimator.fit_transform(x)
    return np.sqrt(estimator.explained_variance_)


def with_prince(x: np.ndarray, k: int) -> np.ndarray:
    import prince

    model = prince.PCA(n_components=k, rescale_with_std=False, random_state=0)
    names = [f"v{column}" for column in range(x.shape[1])]  # prince warns about other labels
    model.fit_transform(pd.DataFrame(x, columns=names, copy=False))
    return np.sqrt(model.eigenvalues_ * len(x) / (len(x) - 1))


def with_faiss(x: np.ndarray, k: int) -> np.ndarray:
    import faiss

    model = faiss.PCAMatrix(x.shape[1], k)
    model.max_points_per_d = len(x)  # or it would fit a sample of the rows
    rows = np.ascontiguousarray(x, np.float32)
    model.train(rows)
    model.apply(rows)
    return np.sqrt(faiss.vector_to_array(model.eigenvalues)[:k].clip(0) / (len(x) - 1))


def libraries() -> dict[str, Callable[[np.ndarray, int], np.ndarray]]:
    found = {"eigenpca": with_eigenpca, "NumPy eigh": with_eigh, "NumPy SVD": with_svd}
    found["scikit-learn"] = partial(with_estimator, PCA)
    if IntelPCA:
        found["Intel extension"] = partial(with_estimator, IntelPCA)
    optional = {"prince": with_prince, "faiss": with_faiss}
    return found | {name: fit for name, fit in optional.items() if importlib.util.find_spec(name)}


def measure(x: np.ndarray, k: int) -> Iterator[tuple[str, float, float, np.ndarray]]:
    for name, fit in libraries().items():
        call = partial(fit, x, k)
        sdev = call()
        yield name, seconds(call), extra_bytes(call), sdev
    if rscript := shutil.which("Rscript"):
        with tempfile.TemporaryDirectory() as folder:
            data, script = Path(folder, "x"), Path(folder, "fit.R")
            x.astype(np.float64).tofile(data)
            script.write_text(R_SCRIPT)
            text = subprocess.check_output([rscript, script, data, *map(str, (*x.shape, k))])
        time, size, *sdev = map(float, text.split())
        yield "R prcomp", time, size, np.array(sdev[:k])


def exact_sdev(x: np.ndarray) -> np.ndarray:
    z = x.astype(np.float64) - x[0]  # a shift first, so that an offset costs no digits
    return np.linalg.svd(z - z.mean(0), compute_uv=False) / np.sqrt(len(x) - 1)


def cases() -> Iterator[tuple[str, np.ndarray, int]]:
    yield "Tall: 200,000 x 50, all components", table(200_000, 50), 50
    yield "Wide: top 10 of 200 x 20,000", table(200, 20_000), 10
    yield "Large: top 20 of 5,000 x 1,200", table(5000, 1200), 20
    yield "Embeddings: top 32 of 30,000 x 384 float32", table(30_000, 384, dtype="f4"), 32
    yield "Offset: 200,000 x 20, plus 1e9", table(200_000, 20) + 1e9, 20
    rng = np.random.default_rng(0)
    turn = np.linalg.qr(rng.normal(size=(10, 10)))[0]
    graded = rng.normal(size=(100_000, 10)) * np.logspace(0, -10, 10)
    yield "Ill-conditioned: 100,000 x 10, standard deviations from 1 to 1e-10", graded @ turn, 10


def main() -> None:
    for title, x, k in cases():
        exact = exact_sdev(x)[:k]
        relative, floor = (1e-4, 1e-6) if x.dtype == np.float32 else (1e-9, 1e-13)
        rows = []
        for name, time, size, sdev in measure(x, k):
            error = np.abs(sdev - exact)
            within = (error <= relative * exact + floor * exact[0]).all()
            figures = [duration(time), f"{size / 1e6:.0f} MB", f"{(error / exact).max():.0e}"]
            rows.append([name, *figures, "yes" if within else "**no**"])
        print(f"### {title}\n")
        print(markdown(["Library", "Time", "Peak memory", "Error", "Within the contract"], rows))
        print()


if __name__ == "__main__":
    main()
