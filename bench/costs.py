"""Measures the constants of the cost model, cpp/core/base/costs.hpp."""

from collections.abc import Callable
from functools import partial

import numpy as np
import scipy.linalg
import scipy.sparse

import eigenpca as ep
from eigenpca._native import lapack
from tables import table
from timing import Call, markdown, seconds

lapack.routines = dict  # The core then uses its own code at every size.


def nanoseconds(call: Call) -> float:
    return 1e9 * min(seconds(call), seconds(call))


def krylov(x: object, rank: int) -> float:
    return nanoseconds(partial(ep.prcomp, x, rank=rank, retx=False, method="krylov"))


def eigenvalues(size: int) -> float:
    """Our reduction and eigenvalues alone: a fit of one component, less its cross-product."""
    x = table(size + 1, size)
    fit = partial(ep.prcomp, x, rank=1, retx=False, method="eigen")
    return nanoseconds(fit) - nanoseconds(partial(ep.cov, x))


def crossover(sizes: list[int], ours_over_lapack: Callable[[int], float]) -> str:
    return ", ".join(f"{size}: {ours_over_lapack(size):.2f}" for size in sizes)


def reduction_ratio(size: int) -> float:
    square = np.asfortranarray(ep.cov(table(size + 1, size)))
    return eigenvalues(size) / nanoseconds(partial(scipy.linalg.eigvalsh, square, driver="evd"))


def cluster_ratio(size: int) -> float:
    square = ep.cov(table(size // 2, size))
    theirs = partial(scipy.linalg.eigh, square, driver="evd")
    return nanoseconds(partial(ep.eigen, square)) / nanoseconds(theirs)


def svd_ratio(size: int) -> float:
    x = table(size, size)
    ours = partial(ep.prcomp, x, retx=False, method="svd")
    return nanoseconds(ours) / nanoseconds(partial(scipy.linalg.svd, x))


def constants() -> dict[str, float]:
    narrow, wide = table(4_000_000, 8), table(40_000, 1000)
    read = nanoseconds(partial(ep.cov, narrow)) / narrow.size
    flop = nanoseconds(partial(ep.cov, wide)) / wide.size / wide.shape[1]
    small, large = eigenvalues(200) / 200**2, eigenvalues(1600) / 1600**2
    cube = (large - small) / 1400
    # Eight directions hold all the variance, so the column sums and three passes find the first.
    flat = wide[:, :8] @ wide[:8]
    cell = (krylov(flat, 1) / flat.size - read) / 3
    passes = {rank: (krylov(wide, rank) / wide.size - read) / cell for rank in (1, 21)}
    counts = scipy.sparse.random(100_000, 1000, 0.1, "csr", random_state=0)
    pairs = counts.nnz**2 / counts.shape[0] / 2
    few_kinds = counts[np.arange(counts.shape[0]) % 9]
    return {
        "kFlop": flop,
        "kRead": read,
        "kKrylovCell": cell,
        "kEigenCube": cube,
        "kEigenSquare": small - 200 * cube,
        "kSparsePair": nanoseconds(partial(ep.cov, counts)) / pairs,
        "kSparseEntry": krylov(few_kinds, 1) / few_kinds.nnz / 3,
        "kLeastPasses": passes[1],
        "kPassesPerBlock": (passes[21] - passes[1]) / 5,
    }


def main() -> None:
    rows = [[name, f"{value:.3g}"] for name, value in constants().items()]
    print(markdown(["Constant", "Measured"], rows), end="\n\n")
    rows = [
        ["kLapackReduction", crossover([1000, 2000, 3000, 4000], reduction_ratio)],
        ["kLapackClusters", crossover([32, 64, 128, 256], cluster_ratio)],
        ["kLapackSvd", crossover([25, 50, 100, 200], svd_ratio)],
    ]
    print(markdown(["Crossover", "Size: our time over LAPACK's"], rows))


if __name__ == "__main__":
    main()
