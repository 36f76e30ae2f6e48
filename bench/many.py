"""Batched, grouped and rolling fits against the same jobs in NumPy and pandas."""

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

import eigenpca as ep
from tables import table
from timing import Call, duration, markdown, race


def by_hand(x: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Standard deviations, axes and centred rows of one table or a stack of them."""
    z = x - x.mean(-2, keepdims=True)
    values, axes = np.linalg.eigh(z.swapaxes(-1, -2) @ z)
    return np.sqrt(values[..., ::-1] / (x.shape[-2] - 1)), axes[..., ::-1], z


def scores_by_hand(x: np.ndarray) -> np.ndarray:
    _, axes, z = by_hand(x)
    return z @ axes


def batch(count: int, n: int, p: int) -> tuple[Call, Call]:
    stack = table(count * n, p).reshape(count, n, p)
    return lambda: ep.prcomp_batch(stack).x, lambda: scores_by_hand(stack)


def grouped(count: int, p: int, *, shuffled: bool) -> tuple[Call, Call]:
    rng = np.random.default_rng(0)
    keys = np.repeat(np.arange(count), rng.integers(20, 81, count))
    frame = pd.DataFrame(table(len(keys), p)).add_prefix("v")
    columns = frame.columns.tolist()
    frame["group"] = rng.permutation(keys) if shuffled else keys

    def apply() -> np.ndarray:
        # Plain arrays spare pandas a frame for each group; one sort puts the rows back in order.
        parts = frame.groupby("group")[columns].apply(lambda rows: scores_by_hand(rows.to_numpy()))
        scores = np.empty((len(frame), p))
        scores[np.argsort(frame["group"].to_numpy(), kind="stable")] = np.vstack(parts.tolist())
        return scores

    return lambda: ep.prcomp_by(frame, "group").x, apply


def rolling(n: int, p: int, window: int, rank: int) -> tuple[Call, Call]:
    x = table(n, p)

    def windows() -> np.ndarray:
        _, axes, z = by_hand(sliding_window_view(x, window, axis=0).swapaxes(1, 2))
        return np.einsum("wp,wpk->wk", z[:, -1], axes[..., :rank])

    return lambda: ep.prcomp_rolling(x, window, rank=rank).x, windows


def main() -> None:
    numpy, pandas = "vectorised NumPy", "`groupby.apply` of NumPy"
    cases = [
        ("10,000 tables of 30 x 6", numpy, batch(10_000, 30, 6)),
        ("5,000 groups of 20 to 80 x 8, sorted", pandas, grouped(5000, 8, shuffled=False)),
        ("5,000 groups of 20 to 80 x 8, shuffled", pandas, grouped(5000, 8, shuffled=True)),
        ("5,000 x 20 in windows of 250, rank 3", numpy, rolling(5000, 20, 250, 3)),
    ]
    rows = []
    for job, peer, (ours, theirs) in cases:
        np.testing.assert_allclose(np.abs(np.asarray(ours())), np.abs(theirs()), atol=1e-7)
        fast, slow = race({"ours": ours, "theirs": theirs}).values()
        rows.append([job, duration(fast), peer, duration(slow), f"{slow / fast:.1f}x"])
    print(markdown(["Job", "eigenpca", "Peer", "Peer's time", "Speed-up"], rows))


if __name__ == "__main__":
    main()
