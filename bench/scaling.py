"""What a second thread gains, and what ten times the rows cost."""

from functools import partial

import eigenpca as ep
from footprint import extra_bytes
from tables import table
from timing import duration, markdown, race

# Rows, columns and options.
JOBS = {
    "Fit": (400_000, 100, {"retx": False}),
    "Fit, many columns": (20_000, 600, {"retx": False}),
    "Fit with scores": (400_000, 50, {}),
    "Top 10 by Krylov": (30_000, 1500, {"rank": 10, "method": "krylov"}),
    "Fit by QR and SVD": (200_000, 50, {"retx": False, "method": "svd"}),
}


def main() -> None:
    rows = []
    for name, (n, p, options) in JOBS.items():
        x = table(n, p, seed=3)
        whole, tenth = (partial(ep.prcomp, part, **options) for part in (x, x[: n // 10]))
        calls = {"one": partial(whole, threads=1), "two": partial(whole, threads=2)}
        times = race(calls | {"tenth": partial(tenth, threads=2)}, rounds=2)
        sizes = " to ".join(f"{extra_bytes(call) / 1e6:.0f}" for call in (tenth, whole))
        ratios = [f"{times['one'] / times['two']:.2f}", f"{times['two'] / times['tenth']:.1f}"]
        shape = f"{n:,} x {p:,} ({x.nbytes / 1e6:.0f} MB)"
        rows.append([name, shape, duration(times["two"]), *ratios, f"{sizes} MB"])
    header = ["Job", "Table", "Two threads", "Gain over one", "Time / a tenth of the rows"]
    print(markdown([*header, "Extra memory, a tenth to all"], rows))


if __name__ == "__main__":
    main()
