"""Imputation, parallel analysis and monitoring, against what users would otherwise run."""

from collections.abc import Iterator

import numpy as np
from statsmodels.multivariate.pca import PCA

import eigenpca as ep
from tables import table
from timing import duration, markdown, race

ITERATIONS = 200


def result(case: str, peer: str, times: dict[str, float], note: str = "") -> list[str]:
    ours, theirs = times["eigenpca"], times[peer]
    return [case, duration(ours), peer, duration(theirs), f"{theirs / ours:.1f}x", note]


def imputation(n: int, p: int, rank: int) -> Iterator[list[str]]:
    full = table(n, p)
    gaps = np.random.default_rng(1).random(full.shape) < 0.1
    x, filled = np.where(gaps, np.nan, full), {}

    def ours() -> None:
        filled["eigenpca"] = ep.impute_pca(x, rank)

    def theirs(method: str) -> None:
        filled["peer"] = PCA(x, ncomp=rank, missing="fill-em", method=method)._adjusted_data

    peers = {
        "statsmodels fill-em": lambda: theirs("svd"),
        'statsmodels fill-em, method="eig"': lambda: theirs("eig"),
    }
    times = race({"eigenpca": ours, **peers}, rounds=2)
    errors = [np.sqrt(np.mean((filled[name] - full)[gaps] ** 2)) for name in ("eigenpca", "peer")]
    for peer in peers:
        case = f"Impute {n:,} x {p}, 10% gaps, rank {rank}"
        yield result(case, peer, times, "RMSE {:.4f} against {:.4f}".format(*errors))


def parallel_analysis(n: int, p: int) -> list[str]:
    res = ep.prcomp(table(n, p), scale=True)

    def loop() -> int:
        random = np.random.default_rng(0)
        spectra = [
            np.linalg.eigvalsh(np.corrcoef(random.standard_normal((p, n))))[::-1]
            for _ in range(ITERATIONS)
        ]
        return int(np.argmin(res.spectrum > np.quantile(spectra, 0.95, axis=0)))

    def ours() -> int:
        return ep.choose_rank(res, iterations=ITERATIONS).rank

    times = race({"eigenpca": ours, "NumPy loop": loop}, rounds=2)
    case = f"Parallel analysis of {n:,} x {p}, {ITERATIONS} tables"
    return result(case, "NumPy loop", times, f"rank {ours()} against {loop()}")


def one_row(p: int, rank: int) -> list[str]:
    x = table(1000, p)
    res, row = ep.prcomp(x, scale=True, rank=rank), x[0]
    watch = ep.monitor(res, rank)
    center, scale, axes, variances = res.center, res.scale, res.rotation, res.sdev**2

    def by_hand() -> bool:
        z = (row - center) / scale
        scores = z @ axes
        residual = z - axes @ scores
        t2, spe = scores @ (scores / variances), residual @ residual
        return t2 > watch.t2_limit or spe > watch.spe_limit

    times = race({"eigenpca": lambda: watch.score(row), "NumPy": by_hand}, budget=0.1)
    return result(f"Monitor one row of {p}, rank {rank}", "NumPy", times)


if __name__ == "__main__":
    rows = [row for rank in (2, 5, 10) for row in imputation(20_000, 50, rank)]
    rows += [parallel_analysis(n, p) for n, p in ((23, 10), (200, 20), (2000, 50), (150, 100))]
    rows += [one_row(p, rank) for p, rank in ((10, 3), (50, 5), (200, 10))]
    print(markdown(["Case", "eigenpca", "Peer", "Its time", "Speed-up", "Result"], rows))
