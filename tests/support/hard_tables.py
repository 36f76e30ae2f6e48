"""Tables that break careless sums, for the routes that never see a dense table whole."""

import numpy as np
from hypothesis import strategies as st

from support.oracle import with_spectrum


def hard_table(seed, n, p, decades, offset, units, twist, dtype="f8"):
    """Singular values and column units that span so many decades, an offset, and a twist."""
    rng = np.random.default_rng(seed)
    x = with_spectrum(n, p, np.sqrt(n) * np.logspace(0, -decades, min(n - 1, p)), seed)
    if twist == "sorted":
        x = x[np.argsort(x[:, 0])]
    elif twist == "outlier":
        x[rng.integers(n)] *= 1e4
    elif twist == "quiet start":
        x[: n // 2] *= 1e-6
    elif twist == "copied column":
        x[:, -1] = x[:, 0]
    elif twist == "one-hot":
        x[:, :3] = np.eye(min(p, 3))[np.arange(n) % min(p, 3)] + (p == 1) * x[:, :1]
    x = (x + offset * rng.uniform(0.5, 1, p)) * rng.permutation(np.logspace(0, -units, p))
    return x.astype(dtype)


TWISTS = [None, "sorted", "outlier", "quiet start", "copied column", "one-hot"]


@st.composite
def hard_tables(draw):
    single = draw(st.integers(0, 3)) == 0
    return hard_table(
        draw(st.integers(0, 1000)),
        draw(st.sampled_from([5, 40, 700, 3000])),
        draw(st.sampled_from([1, 2, 5, 12, 45])),
        draw(st.sampled_from([0.5, 2, 4] if single else [0.5, 3, 6, 10])),
        draw(st.sampled_from([0, 1e3] if single else [0, 1e3, 1e9])),
        draw(st.sampled_from([0, 6])),
        draw(st.sampled_from(TWISTS)),
        "f4" if single else "f8",
    )
