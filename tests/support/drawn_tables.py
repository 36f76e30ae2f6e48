"""Hypothesis strategies for dense tables, their memory layouts and the options of a fit."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from support.hard_tables import TWISTS, hard_table

METHODS = ("auto", "eigen", "svd", "krylov")


def _unaligned(x):
    moved = np.ndarray(x.shape, x.dtype, np.empty(x.nbytes + 1, np.uint8), offset=1)
    moved[:] = x
    return moved


LAYOUTS = {
    "C": np.ascontiguousarray,
    "Fortran": np.asfortranarray,
    "strided": lambda x: x.repeat(2, 0).repeat(3, 1)[::2, ::3],
    "reversed": lambda x: x[::-1, ::-1].copy()[::-1, ::-1],
    "reversed Fortran": lambda x: np.asfortranarray(x[::-1])[::-1],
    "unaligned": _unaligned,
    "big-endian": lambda x: x.astype(x.dtype.newbyteorder(">")),
    "columns": lambda x: pd.DataFrame(dict(enumerate(map(np.array, x.T))), copy=False),
}

layouts = st.sampled_from(list(LAYOUTS))
methods = st.sampled_from(METHODS)
seeds = st.integers(0, 2**20)
shapes = st.one_of(
    st.tuples(st.integers(3, 40), st.integers(1, 40)),
    st.tuples(st.integers(41, 600), st.integers(1, 50)),
    st.tuples(st.integers(3, 50), st.integers(41, 300)),
)


@st.composite
def tables(draw, dtypes=("f8", "f8", "f4")):
    """Tall or wide, of any condition, offset, column units and overall size."""
    dtype = draw(st.sampled_from(dtypes))
    single = dtype == "f4"
    x = hard_table(
        draw(seeds),
        *draw(shapes),
        draw(st.sampled_from([0.3, 1, 2.4, 4] if single else [0.3, 1, 2.4, 4, 8, 12, 18])),
        draw(st.sampled_from([0, 3, 1e3] if single else [0, 3, 1e3, 1e9])),
        draw(st.sampled_from([0, 0, 3, 9] if single else [0, 0, 3, 9, 30])),
        draw(st.sampled_from(TWISTS)),
    )
    size = draw(st.sampled_from([1, 1, 1e-18, 1e25] if single else [1, 1, 1e-200, 1e200]))
    return (x * size).astype(dtype)


@st.composite
def fits(draw, dtypes=("f8", "f8", "f4"), *, cut=True):
    """A table, with options for `prcomp` that it must accept."""
    x = draw(tables(dtypes))
    rng = np.random.default_rng(draw(seeds))
    sizes = np.abs(x).max(0).astype(float)
    center = draw(st.sampled_from([True, True, False, "given"]))
    scale = draw(st.sampled_from([False, False, True, "given"]))
    if center == "given":
        center = x[0] + sizes * rng.uniform(-1, 1, len(sizes))
    if scale == "given":
        scale = sizes * rng.uniform(0.5, 2, len(sizes)) + (sizes == 0)
    elif scale and (np.ptp(x, axis=0) <= 300 * np.finfo(x.dtype).eps * sizes).any():
        scale = False
    rank = draw(st.none() | st.integers(1, min(x.shape))) if cut else None
    return x, {"center": center, "scale": scale, "rank": rank, "method": draw(methods)}
