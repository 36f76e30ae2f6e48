"""A fit with scores beside the fastest peer, over shapes, ranks, dtypes and memory orders.

python bench/sweep.py [--cells 2e8] [--side 2000] [--rows N ...] [--columns P ...] [--verbose]
"""

import argparse
import itertools
import statistics
import time
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

import eigenpca as ep
from peers import rivals
from tables import table
from timing import Call, duration, markdown

ROWS = (10, 100, 1000, 10_000, 100_000, 1_000_000)
COLUMNS = (2, 20, 200, 2000, 20_000)


class Cell(NamedTuple):
    n: int
    p: int
    k: int
    kind: str
    ours: float
    peer: str
    speed_up: float  # the fastest peer's time over ours
    detour: float  # the time of method="auto" over that of our best route

    def row(self) -> list[str]:
        shape = f"{self.n:,} x {self.p:,}"
        figures = [duration(self.ours), self.peer, f"{self.speed_up:.2f}", f"{self.detour:.2f}"]
        return [shape, str(self.k), self.kind, *figures]


def least_time(call: Call, to_beat: float = np.inf) -> float:
    """The best of a few calls. One that takes seconds, or is far behind `to_beat`, is not rerun."""
    best, spent, count = np.inf, 0.0, 0
    while count < 2 or spent < 0.1:  # Cores that have been idle take a while to speed up.
        start = time.perf_counter()
        call()
        elapsed = time.perf_counter() - start
        best, spent, count = min(best, elapsed), spent + elapsed, count + 1
        if best > 2 or (best > 0.05 and best > 1.5 * to_beat):
            break
    return best


def measure(x: np.ndarray, k: int, kind: str, peers: dict[str, Call], dense: bool) -> Cell:
    fit = partial(ep.prcomp, x, rank=k)
    if x.size > 1000:
        time.sleep(0.12)  # until the peers' BLAS threads stop spinning
    ours = best = least_time(fit)
    if dense and min(x.shape) >= 200 and 10 * k <= min(x.shape):
        other = "eigen" if fit(retx=False).method == "krylov" else "krylov"
        best = min(best, least_time(partial(fit, method=other), ours))
    times: dict[str, float] = {}
    for name, call in reversed(peers.items()):
        times[name] = least_time(call, min(times.values(), default=np.inf))
    peer = min(times, key=times.__getitem__)
    # A peer that is ten times behind the best on one kind of input will not lead on another.
    for name in [name for name in times if times[name] > 10 * times[peer]]:
        del peers[name]
    return Cell(*x.shape, k, kind, ours, peer, times[peer] / ours, ours / best)


def sweep(rows: list[int], columns: list[int], most_cells: float, most_side: int) -> Iterator[Cell]:
    for n, p in itertools.product(rows, columns):
        if n * p > most_cells:
            continue
        source, side = table(n, p, seed=1), min(n, p)
        dense = side <= most_side
        for k in sorted({1, min(10, side), max(1, side // 10), side} if dense else {1, 10}):
            names = None
            for dtype, order in itertools.product(("float64", "float32"), "CF"):
                x = np.asarray(source, dtype, order)
                peers = rivals(x, k, scores=True)
                peers = {name: peers[name] for name in names or peers}
                yield measure(x, k, f"{dtype} {order}", peers, dense)
                names = list(peers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cells", type=float, default=2e8, help="skip larger tables")
    parser.add_argument("--side", type=int, default=2000, help="beyond it, 10 components at most")
    parser.add_argument("--rows", type=int, nargs="+", default=ROWS)
    parser.add_argument("--columns", type=int, nargs="+", default=COLUMNS)
    parser.add_argument("--verbose", action="store_true", help="print every cell as it is timed")
    options = parser.parse_args()
    cells = []
    for cell in sweep(options.rows, options.columns, options.cells, options.side):
        cells.append(cell)
        if options.verbose:
            print(*cell.row(), sep="\t", flush=True)

    ranges: dict[tuple[int, int], list[float]] = {}
    for cell in cells:
        ranges.setdefault((cell.n, cell.p), []).append(cell.speed_up)
    spans = {shape: f"{min(found):.1f} to {max(found):.1f}" for shape, found in ranges.items()}
    grid = [[f"{n:,}", *(spans.get((n, p), "") for p in options.columns)] for n in options.rows]
    print(markdown(["Rows \\ columns", *(f"{p:,}" for p in options.columns)], grid))

    short = [cell for cell in cells if cell.speed_up < 1 or cell.detour > 1.2]
    print(
        f"\nOver {len(cells)} cells the median speed-up is "
        f"{statistics.median(cell.speed_up for cell in cells):.1f}. "
        f"{sum(cell.speed_up < 1 for cell in cells)} are slower than the fastest peer, and in "
        f"{sum(cell.detour > 1.2 for cell in cells)} `auto` is over 20% slower than our best route."
    )
    if short:
        header = ["Table", "k", "Input", "eigenpca", "Fastest peer", "Speed-up", "auto / best"]
        print("\n" + markdown(header, [cell.row() for cell in short]))


if __name__ == "__main__":
    main()
