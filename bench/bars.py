"""The headline jobs beside their fastest peers, with the speed-up that each must reach.

python bench/bars.py [NAME_PREFIX ...]        exits with 1 if a job is under its bar
"""

import sys
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse
from sklearn.decomposition import PCA

import eigenpca as ep
from peers import numpy_tables, rivals
from tables import table
from timing import Call, duration, markdown, race


class Job(NamedTuple):
    title: str
    ours: Call
    peers: dict[str, Call]
    flops: float = 0  # float64 equivalents, of the cheapest exact method; 0 if not worked out
    size: float = 0  # bytes read or written


def our_tables(x: np.ndarray | pd.DataFrame) -> tuple[object, ...]:
    result = ep.prcomp(x, scale=True)
    ind, var = result.ind, result.var
    return ind.coord, ind.cos2, ind.contrib, var.coord, var.cos2, var.contrib


def all_tables(n: int, p: int) -> Job:
    x = table(n, p)
    return Job(
        f"All tables, {n:,} x {p}", partial(our_tables, x), {"NumPy": partial(numpy_tables, x)}
    )


def frame_tables(n: int, p: int) -> Job:
    frame = pd.DataFrame(table(n, p)).add_prefix("v")

    def by_hand() -> list[pd.DataFrame]:
        axes = pd.Index([f"Dim.{j + 1}" for j in range(p)])
        labels = [frame.index] * 3 + [frame.columns] * 3
        tables = zip(numpy_tables(frame.to_numpy()), labels, strict=True)
        return [pd.DataFrame(values, index, axes, copy=False) for values, index in tables]

    return Job(f"All tables, {n:,} x {p} DataFrame", partial(our_tables, frame), {"NumPy": by_hand})


def fit(n: int, p: int) -> Job:
    x = table(n, p)
    flops = n * p * p + 10 / 3 * p**3 if n >= p else 3 * n * n * p + 10 / 3 * n**3
    peers = rivals(x, min(n - 1, p), scores=False)
    return Job(f"Fit, {n:,} x {p:,}", partial(ep.prcomp, x, retx=False), peers, flops, x.nbytes)


def top(n: int, p: int, k: int, dtype: str) -> Job:
    x = table(n, p, dtype=dtype)
    title = f"Top {k} with scores, {n:,} x {p:,}{' float32' * (dtype == 'f4')}"
    flops = (n * p * (p + 2 * k) * x.itemsize / 8 + 4 / 3 * p**3) * (p <= 1000)
    return Job(title, partial(ep.prcomp, x, rank=k), rivals(x, k, scores=True), flops, x.nbytes)


def predict(rows: int, p: int, k: int) -> Job:
    x = table(max(rows, 1000), p)
    result, new = ep.prcomp(x, rank=k), x[:rows]
    center, axes = np.array(result.center), np.array(result.rotation)
    title = f"`predict`, {rows:,} x {p} to {k}"
    peers: dict[str, Call] = {"NumPy": lambda: (new - center) @ axes}
    flops = 2 * rows * p * k * (rows > 1)
    return Job(title, lambda: result.predict(new), peers, flops, 8 * rows * (p + k))


def batch(count: int, n: int, p: int) -> Job:
    stack = table(count * n, p).reshape(count, n, p)

    def by_hand() -> object:
        z = stack - stack.mean(1, keepdims=True)
        values, axes = np.linalg.eigh(z.transpose(0, 2, 1) @ z)
        return np.sqrt(values / (n - 1)), z @ axes

    return Job(f"{count:,} fits of {n} x {p}", partial(ep.prcomp_batch, stack), {"NumPy": by_hand})


def rolling(n: int, p: int, window: int) -> Job:
    x = table(n, p)

    def by_hand() -> object:
        views = np.lib.stride_tricks.sliding_window_view(x, window, axis=0)
        z = views - views.mean(2, keepdims=True)
        values, axes = np.linalg.eigh(z @ z.transpose(0, 2, 1))
        return values, np.einsum("wp,wpk->wk", z[..., -1], axes[..., -3:])

    ours = partial(ep.prcomp_rolling, x, window, rank=3)
    return Job(f"Windows of {window} over {n:,} x {p}", ours, {"NumPy": by_hand})


def stream(n: int, p: int, rows: int) -> Job:
    chunks = np.split(table(n, p), n // rows)

    def by_hand() -> object:
        shift, total, scatter = chunks[0].mean(0), np.zeros(p), np.zeros((p, p))
        for chunk in chunks:
            z = chunk - shift
            total += z.sum(0)
            scatter += z.T @ z
        return np.linalg.eigh(scatter - np.outer(total, total) / n)

    title = f"Stream of {n:,} x {p}"
    return Job(
        title, lambda: ep.prcomp(iter(chunks), rank=10), {"NumPy": by_hand}, n * p * p, 8 * n * p
    )


def sparse(n: int, p: int, k: int) -> Job:
    rng = np.random.default_rng(0)
    groups = (rng.poisson(rates, (n // 30, p)) for rates in rng.gamma(0.3, 0.2, (30, p)))
    x = scipy.sparse.vstack([scipy.sparse.csr_array(np.log1p(g)) for g in groups], "csr")
    solvers = {"ARPACK": "arpack", "scikit-learn": "covariance_eigh"}
    peers = {name: partial(PCA(k, svd_solver=s).fit_transform, x) for name, s in solvers.items()}
    return Job(f"Top {k} with scores, {n:,} x {p:,} sparse", partial(ep.prcomp, x, rank=k), peers)


JOBS: dict[str, tuple[float, Callable[[], Job]]] = {
    "small-23x10": (3, partial(all_tables, 23, 10)),
    "small-150x4": (3, partial(all_tables, 150, 4)),
    "small-1000x20": (2, partial(all_tables, 1000, 20)),
    "tall-fit-20": (4.5, partial(fit, 1_000_000, 20)),
    "tall-tables-20": (3, partial(all_tables, 1_000_000, 20)),
    "tall-fit-100": (2.3, partial(fit, 200_000, 100)),
    "tall-tables-100": (2.2, partial(all_tables, 200_000, 100)),
    "frame-small": (1.5, partial(frame_tables, 200, 6)),
    "frame-tall": (2.5, partial(frame_tables, 500_000, 30)),
    "wide": (1.25, partial(fit, 200, 20_000)),
    "dense-1000": (1, partial(fit, 10_000, 1000)),
    "dense-embeddings": (1.2, partial(top, 100_000, 768, 64, "f4")),
    "top-20": (2.7, partial(top, 20_000, 2000, 20, "f8")),
    "top-10": (2.5, partial(top, 5000, 5000, 10, "f8")),
    "predict-row": (1.5, partial(predict, 1, 50, 10)),
    "predict-many": (3, partial(predict, 500_000, 50, 10)),
    "batch": (4, partial(batch, 10_000, 60, 8)),
    "rolling": (5, partial(rolling, 5000, 30, 252)),
    "stream": (2, partial(stream, 500_000, 50, 10_000)),
    "sparse": (3, partial(sparse, 60_000, 2000, 50)),
}


def machine_rates() -> tuple[float, float]:
    """Flops a second in BLAS's largest products, and bytes a second in its dot product."""
    square, long = np.ones((3000, 3000)), np.ones(50_000_000)
    other = square.copy()
    times = race({"flops": lambda: square @ other, "bytes": lambda: long @ long}, rounds=2)
    return 2 * len(square) ** 3 / times["flops"], long.nbytes / times["bytes"]


def main() -> bool:
    flop_rate, byte_rate = machine_rates()
    rows, held = [], True
    for name, (bar, make) in JOBS.items():
        if not name.startswith(tuple(sys.argv[1:]) or ""):
            continue
        job = make()
        times = race({"ours": job.ours, **job.peers})
        ours = times.pop("ours")
        peer = min(times, key=times.__getitem__)
        ratio, floor = times[peer] / ours, max(job.flops / flop_rate, job.size / byte_rate)
        held &= ratio >= bar
        figures = [duration(ours), peer, duration(times[peer]), f"{ratio:.2f}"]
        verdict = f"{bar}{'' if ratio >= bar else ' (missed)'}"
        rows.append([job.title, *figures, verdict, f"{ours / floor:.1f}" if job.flops else ""])
    header = ["Job", "eigenpca", "Fastest peer", "Its time", "Speed-up", "Bar", "Time / floor"]
    print(markdown(header, rows))
    print(
        f"\nThe floor is the longer of a job's flops at {flop_rate / 1e9:.0f} GFLOP/s (twice that "
        f"in float32) and its bytes at {byte_rate / 1e9:.0f} GB/s: the rates that NumPy's BLAS "
        "reached in this run, in a large product and a long dot product."
    )
    return held


if __name__ == "__main__":
    sys.exit(not main())
