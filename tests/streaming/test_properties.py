"""Any chunking, order and merge tree gives the exact fit."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import eigenpca as ep
from support.hard_tables import hard_table, hard_tables
from support.oracle import A, assert_contract, with_spectrum

seeded = settings(max_examples=40, deadline=None, derandomize=True, database=None)
options = st.fixed_dictionaries({"center": st.booleans(), "scale": st.booleans()})
seeds = st.integers(0, 1000)


def random_chunks(rng, n):
    cuts = np.sort(rng.integers(0, n, rng.choice([1, 4, 40])))
    chunks = np.split(np.arange(n), cuts)
    return [chunks[place] for place in rng.permutation(len(chunks))]


def assert_fits(fit, x, options):
    """The fit meets the contract, or refuses a constant column just as the dense one does."""
    try:
        ep.prcomp(x, **options)
    except ValueError:
        with pytest.raises(ValueError, match="constant"):
            fit(**options)
    else:
        assert_contract(fit(**options), x, **options)


@seeded
@given(hard_tables(), options, seeds)
def test_any_chunking_and_order(x, options, seed):
    chunks = random_chunks(np.random.default_rng(seed), len(x))
    assert_fits(lambda **options: ep.prcomp((x[rows] for rows in chunks), **options), x, options)


@seeded
@given(hard_tables(), options, seeds)
def test_any_merge_tree_with_columns_in_any_order(x, options, seed):
    rng, frame = np.random.default_rng(seed), pd.DataFrame(x)
    parts = [
        ep.Accumulator().update(frame.iloc[rows, rng.permutation(x.shape[1])])
        for rows in random_chunks(rng, len(x))
    ]
    while len(parts) > 1:
        other = parts.pop(rng.integers(len(parts)))
        parts[rng.integers(len(parts))].merge(other)
    order = parts[0].prcomp().rotation.index
    assert_fits(parts[0].prcomp, x[:, order], options)


@seeded
@given(hard_tables(), options, seeds)
def test_weights_repeat_rows_in_any_format(x, options, seed):
    rng, accumulator = np.random.default_rng(seed), ep.Accumulator()
    weights = np.r_[1, 2, rng.integers(0, 4, len(x) - 2)]
    for rows in random_chunks(rng, len(x)):
        kind = rng.choice([np.asfortranarray, scipy.sparse.csc_array, pd.DataFrame])
        if rng.random() < 0.3:
            weights[rows] = 1
            accumulator.update(kind(x[rows]))
        else:
            accumulator.update(kind(x[rows]), weights=weights[rows])
    assert accumulator.n_obs == weights.sum()
    assert_fits(accumulator.prcomp, np.repeat(x, weights, axis=0), options)


@pytest.mark.parametrize("height", [1, 999, 50_000])
def test_singular_values_from_1_to_1e_minus_10(height):
    x = with_spectrum(min(100_000, 3000 * height), 10, np.logspace(0, -10, 10))
    assert_contract(ep.prcomp(x[start : start + height] for start in range(0, len(x), height)), x)


@pytest.mark.parametrize(("offset", "dtype"), [(1e9, "f8"), (1e4, "f4")])
def test_a_large_offset(offset, dtype):
    result = ep.prcomp(iter([(A + offset).astype(dtype)] * 5))
    assert_allclose(result.sdev**2, [40 / 19, 10 / 19], rtol=8 * np.finfo(dtype).eps)


@pytest.mark.parametrize("unit", [1e-200, 1e-20, 1e200, 4e307])
@pytest.mark.parametrize("repeats", [1, 100])
def test_extreme_units(unit, repeats):
    chunks = [np.tile(row * unit, (repeats * 3, 1)) for row in A]
    assert_allclose(ep.prcomp(iter(chunks), scale=True).sdev ** 2, [1.6, 0.4], rtol=1e-12)


def test_early_rows_do_not_decide_the_first_axis():
    chunks = [[[3, 0], [-3, 0]]] + [[[0, 2], [0, -2]]] * 3
    assert_allclose(ep.prcomp(iter(chunks), rank=1).rotation, [[0], [1]], atol=1e-15)


@pytest.mark.parametrize("n", [20, 2000])
def test_a_row_without_weight_leaves_no_trace(n):
    x = hard_table(0, n, 4, 3, 0, 0, None)
    chunk = np.vstack([np.full(4, 1e300), x])
    assert_contract(ep.Accumulator().update(chunk, weights=np.arange(n + 1) > 0).prcomp(), x)


@pytest.mark.threaded
@pytest.mark.parametrize("decades", [1, 9])
def test_the_same_bits_for_any_threads(decades):
    chunks = np.split(hard_table(0, 30_000, 40, decades, 10, 0, None), 3)
    one, three = (ep.prcomp(iter(chunks), threads=threads) for threads in (1, 3))
    assert_array_equal(one.sdev, three.sdev)
    assert_array_equal(one.rotation, three.rotation)


@pytest.mark.parametrize("chunks", [1, 100])
def test_weights_that_decay_to_nothing(chunks):
    x, weights = hard_table(0, 9000, 4, 1, 0, 0, None), 0.9 ** np.arange(9000)[::-1]
    accumulator = ep.Accumulator()
    for rows in np.split(np.arange(9000), chunks):
        accumulator.update(x[rows], weights=weights[rows])
    expected = np.linalg.eigvalsh(np.cov(x.T, aweights=weights, ddof=0))[::-1] * 10 / 9
    assert_allclose(accumulator.prcomp().sdev ** 2, expected, rtol=1e-10)
