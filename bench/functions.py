"""The smaller public functions beside their nearest NumPy or pandas equivalents."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

import eigenpca as ep
from peers import numpy_scores
from tables import table
from timing import Call, markdown, race

SHAPES = ((40, 7), (3000, 60), (300_000, 24), (4000, 500))


def like(x: np.ndarray | pd.DataFrame, values: np.ndarray) -> np.ndarray | pd.DataFrame:
    return pd.DataFrame(values, x.index, copy=False) if isinstance(x, pd.DataFrame) else values


def jobs(x: np.ndarray | pd.DataFrame) -> Iterator[tuple[str, Call, Call]]:
    """Each function's name, our call, and the peer's. Peers label their output if ours does."""
    framed, cells, p = isinstance(x, pd.DataFrame), np.asarray(x), x.shape[1]
    result, square = ep.prcomp(x, rank=5), ep.cov(x)
    center, axes, scores = (np.array(v) for v in (result.center, result.rotation, result.x))
    first, second = (x.iloc[:, 0], x.iloc[:, 1]) if framed else (x[:, 0], x[:, 1])

    def correlations() -> object:
        values = np.corrcoef(np.asarray(x), rowvar=False)
        return pd.DataFrame(values, x.columns, x.columns) if framed else values

    def standardised() -> object:
        z = np.asarray(x) - cells.mean(0)
        z /= np.sqrt(np.einsum("ij,ij->j", z, z) / (len(z) - 1))
        return like(x, z)

    yield "princomp", lambda: ep.princomp(x).scores, lambda: like(x, numpy_scores(np.asarray(x), p))
    yield "cov", partial(ep.cov, x), x.cov if framed else partial(np.cov, x, rowvar=False)
    yield "cor", partial(ep.cor, x), correlations
    pair = partial(first.corr, second) if framed else partial(np.corrcoef, first, second)
    yield "cor(x, y)", partial(ep.cor, first, second), pair
    yield "scale", partial(ep.scale, x), standardised
    yield "eigen", partial(ep.eigen, square), partial(np.linalg.eigh, square)
    yield "svd", partial(ep.svd, x), partial(np.linalg.svd, x, full_matrices=False)
    yield "predict", partial(result.predict, x), lambda: like(x, (np.asarray(x) - center) @ axes)
    yield "reconstruct", result.reconstruct, lambda: like(x, scores @ axes.T + center)
    yield "print", partial(repr, result), pd.DataFrame(axes).to_string
    head = pd.DataFrame(cells[:200, :20])
    yield "format_r", partial(ep.format_r, head if framed else head.to_numpy()), head.to_string


def main() -> None:
    ratios: dict[str, list[str]] = {}
    for n, p in SHAPES:
        cells = table(n, p, seed=7)
        for x in (cells, pd.DataFrame(cells).add_prefix("v")):
            for name, ours, peer in jobs(x):
                times = race({"ours": ours, "peer": peer}, budget=0.05)
                ratios.setdefault(name, []).append(f"{times['peer'] / times['ours']:.1f}")
    rows = [
        [f"`{name}`", *map(" / ".join, zip(found[::2], found[1::2], strict=True))]
        for name, found in ratios.items()
    ]
    print(markdown(["Array / DataFrame", *(f"{n:,} x {p}" for n, p in SHAPES)], rows))


if __name__ == "__main__":
    main()
