"""eigenpca's estimator beside scikit-learn's, both with their default solver.

python bench/estimator.py          every case
python bench/estimator.py top one  the cases whose name starts so
"""

import sys
from functools import partial

import pandas as pd
import sklearn.decomposition

import eigenpca.sklearn
from tables import table
from timing import duration, markdown, race

ESTIMATORS = {"ours": eigenpca.sklearn.PCA, "theirs": sklearn.decomposition.PCA}

# name: (method, rows, columns, components, dtype)
CASES = {
    "small 23": ("fit_transform", 23, 10, None, "f8"),
    "small 150": ("fit_transform", 150, 4, None, "f8"),
    "small 1,000": ("fit_transform", 1000, 20, None, "f8"),
    "tall 20": ("fit", 1_000_000, 20, None, "f8"),
    "tall 20, scores": ("fit_transform", 1_000_000, 20, None, "f8"),
    "tall 100": ("fit", 200_000, 100, None, "f8"),
    "tall 100, scores": ("fit_transform", 200_000, 100, None, "f8"),
    "frame, small": ("fit_transform", 200, 6, None, "frame"),
    "frame, tall": ("fit_transform", 500_000, 30, None, "frame"),
    "wide": ("fit", 200, 20_000, None, "f8"),
    "dense": ("fit", 10_000, 1000, None, "f8"),
    "embeddings": ("fit_transform", 100_000, 768, 64, "f4"),
    "top 20": ("fit_transform", 20_000, 2000, 20, "f8"),
    "top 10": ("fit_transform", 5000, 5000, 10, "f8"),
    "many rows": ("transform", 500_000, 50, 10, "f8"),
    "one row": ("transform", 1, 50, 10, "f8"),
    "one row, frame": ("transform", 1, 50, 10, "frame"),
    "one embedding": ("transform", 1, 768, 64, "f4"),
}


def make(n, p, dtype):
    if dtype == "frame":
        return pd.DataFrame(table(n, p)).add_prefix("v")
    return table(n, p, dtype=dtype)


def measure(method, n, p, k, dtype):
    x, calls = make(n, p, dtype), {}
    for who, estimator in ESTIMATORS.items():
        pca = estimator(k).fit(make(1000, p, dtype)) if method == "transform" else estimator(k)
        calls[who] = partial(getattr(pca, method), x)
    ours, theirs = race(calls).values()
    shape = f"{n:,} x {p:,}{' float32' * (dtype == 'f4')}"
    times = duration(ours), duration(theirs), f"{theirs / ours:.1f}x"
    return [f"`{method}`", shape, str(k or "all"), *times]


if __name__ == "__main__":
    chosen = tuple(sys.argv[1:]) or ""
    rows = [[name, *measure(*case)] for name, case in CASES.items() if name.startswith(chosen)]
    header = ["Case", "Call", "Table", "Components", "eigenpca", "scikit-learn", "Ratio"]
    print(markdown(header, rows))
