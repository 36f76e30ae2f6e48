"""Tables that the dense route cannot take: a 20 GB stream, a Dask array and sparse counts.

    python bench/large.py [stream] [dask] [sparse] [--only LIBRARY ...]

The peers dask-ml and scranpy are installed separately; a missing one is reported as such.
"""

import argparse
import importlib.util
import resource
import sys
import time
from functools import partial

import numpy as np

import eigenpca as ep
from tables import table
from timing import duration, markdown, race

MODULES = {
    "eigenpca": "eigenpca",
    "dask-ml": "dask_ml",
    "scikit-learn": "sklearn",
    "scranpy": "scranpy",
}


def stream(_libraries) -> None:
    """Uniform columns of known spread, in chunks of 10,000 x 250 that are made on the fly."""
    spread = np.geomspace(100, 1, 250)

    def chunks(count, making):
        rng = np.random.default_rng(0)
        for _ in range(count):
            start = time.perf_counter()
            chunk = rng.random((10_000, 250))
            chunk *= spread * 12**0.5
            making.append(time.perf_counter() - start)
            yield chunk

    rows = []
    ep.prcomp(chunks(1, []))
    for gigabytes in (2, 20):
        making, start = [], time.perf_counter()
        result = ep.prcomp(chunks(50 * gigabytes, making))
        fit = time.perf_counter() - start - sum(making)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        peak *= 1 if sys.platform == "darwin" else 1024
        times = map(duration, (fit, fit / gigabytes, sum(making)))
        error = f"{np.abs(result.sdev / spread - 1).max():.1e}"
        rows.append([f"{gigabytes} GB", f"{result.n_obs:,}", *times, f"{peak / 1e6:.0f} MB", error])
    header = ["Stream", "Rows", "Fit", "Per GB", "Making the data", "Peak memory", "Sampling error"]
    print(markdown(header, rows))


def dask(libraries) -> None:
    """Ten components of an array that is already in the memory of two worker processes."""
    import dask.array as da
    from distributed import Client, LocalCluster, wait

    def ours(x):
        return ep.prcomp(x, rank=10).sdev

    def theirs(solver, x):
        from dask_ml.decomposition import PCA

        return np.sqrt(PCA(10, svd_solver=solver, random_state=0).fit(x).explained_variance_)

    fits = {"eigenpca": ours} if "eigenpca" in libraries else {}
    if "dask-ml" in libraries:
        fits |= {f"dask-ml, {name}": partial(theirs, name) for name in ("full", "randomized")}
    rows = []
    # Without a dashboard the scheduler still serves HTTP, so that is bound to loopback too.
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    local = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": scheduler}
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster, Client(cluster):
        for n, p in [(1_000_000, 50), (100_000, 500)]:
            whole = table(n, p)
            exact = np.sqrt(np.linalg.eigvalsh(np.cov(whole.T))[::-1][:10])
            parts = [da.from_array(part, chunks=-1).persist() for part in np.split(whole, 50)]
            x = da.concatenate(parts).rechunk((n // 10, p)).persist()
            wait(x)
            del parts
            errors = {name: np.abs(fit(x) / exact - 1).max() for name, fit in fits.items()}
            times = race({name: partial(fit, x) for name, fit in fits.items()}, rounds=2)
            for name, taken in times.items():
                ratio = f"{taken / min(times.values()):.1f}x"
                rows.append([f"{n:,} x {p}", name, duration(taken), ratio, f"{errors[name]:.0e}"])
    header = ["Library", "Time", "Against the fastest", "Worst relative error of sdev"]
    print(markdown(["Dask array", *header], rows))


def log_counts(n, p, types=40, per_row=500):
    """Poisson counts from cell types that each vary a shared, very uneven expression profile."""
    import scipy.sparse

    rng, height, blocks = np.random.default_rng(0), n // types, []
    profile = rng.gamma(0.4, size=p)
    for _ in range(types):
        rates = profile * rng.lognormal(sigma=0.7, size=p)
        totals = rng.poisson(rates * (per_row * height / rates.sum()))
        starts = np.cumsum(np.r_[0, totals], dtype="i4")
        rows = rng.integers(height, size=starts[-1], dtype="i4")
        block = scipy.sparse.csc_array((np.ones(len(rows)), rows, starts), (height, p)).tocsr()
        block.sum_duplicates()
        blocks.append(block.log1p())
    return scipy.sparse.vstack(blocks, "csr")


def sparse(libraries) -> None:
    """Fifty components and their scores, timed once. Each library keeps its default tolerance."""

    def ours():
        result = ep.prcomp(x, rank=50)
        return result.rotation, result.sdev**2

    def scikit_learn():
        from sklearn.decomposition import PCA

        fit = PCA(50, svd_solver="arpack", random_state=0)
        fit.fit_transform(x)
        return fit.components_.T, fit.explained_variance_

    def scranpy():
        from scranpy import run_pca

        fit = run_pca(x.T, number=50, num_threads=ep.build_info()["threads"])
        return fit["rotation"], fit["variance_explained"]

    x = log_counts(200_000, 20_000)
    title = f"{x.shape[0]:,} x {x.shape[1]:,}, {x.nnz / 1e6:.0f} million entries"
    rows = []
    for name, fit in {"eigenpca": ours, "scikit-learn": scikit_learn, "scranpy": scranpy}.items():
        if name in libraries:
            importlib.import_module(MODULES[name])
            start = time.perf_counter()
            axes, variances = fit()
            taken = time.perf_counter() - start
            scores = x @ axes
            residuals = x.T @ (scores - scores.mean(0)) / (len(scores) - 1) / variances - axes
            worst = np.linalg.norm(residuals, axis=0).max()
            rows.append([name, duration(taken), f"{worst:.0e}"])
    print(markdown([title, "Time", "Worst relative residual"], rows))


def main() -> None:
    # The stream comes first, since a process's peak memory never falls.
    parts = {"stream": stream, "dask": dask, "sparse": sparse}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; by default, all")
    parser.add_argument("--only", nargs="+", choices=MODULES, default=list(MODULES))
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"no part is named {unknown.pop()}")
    libraries = [name for name in arguments.only if importlib.util.find_spec(MODULES[name])]
    for name, part in parts.items():
        if name in (arguments.parts or parts):
            part(libraries)
            print()
    if absent := [name for name in arguments.only if name not in libraries]:
        print(f"Not installed: {', '.join(absent)}.")


if __name__ == "__main__":
    main()
