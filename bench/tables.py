"""Synthetic inputs for the benchmarks."""

import numpy as np


def table(n: int, p: int, seed: int = 0, dtype: str = "f8") -> np.ndarray:
    """Up to 200 factors with a power-law spectrum, plus noise and column offsets."""
    rng = np.random.default_rng(seed)
    factors = min(n, p, 200)
    strengths = np.arange(1, factors + 1) ** -0.7
    x = (rng.normal(size=(n, factors)) * strengths) @ rng.normal(size=(factors, p))
    x += 0.3 * rng.standard_normal((n, p), dtype="f4") + rng.normal(size=p)
    return x.astype(dtype, copy=False)
