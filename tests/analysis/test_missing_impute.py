import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import eigenpca as ep
from eigenpca._missing import iteration
from support.references import REFERENCE, read_json

CASES = read_json("missing/impute.json") + read_json("missing/impute_wide.json")


def data(name):
    return pd.read_csv(REFERENCE / "missing" / f"{name}.csv", index_col=0)


def low_rank(n, p, rank, noise, share=0.15, seed=0):
    rng = np.random.default_rng(seed)
    full = rng.normal(size=(n, rank)) @ rng.normal(size=(rank, p))
    full += noise * rng.normal(size=(n, p))
    gaps = rng.random((n, p)) < share
    gaps[np.arange(n), rng.integers(p, size=n)] = False
    return full, np.where(gaps, np.nan, full), gaps


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["call"][10:60])
def test_agrees_with_missmda(case):
    x = data(case["data"])[: case.get("rows")]
    if case.get("weighted"):
        weights = 1 + np.arange(1, len(x) + 1) % 4
        options = {"ncp": case["ncp"], "scale": case["scale"], "row_w": weights}
        expected = x.to_numpy(copy=True)
        expected[x.isna()] = case["filled"]
        ours, theirs = ep.pca(x, missing="impute", **options), ep.pca(expected, **options)
        np.testing.assert_allclose(ours.x, theirs.x, atol=1e-6 * ours.sdev[0])
    else:
        filled = ep.impute_pca(x, case["ncp"], case["scale"]).to_numpy()[x.isna()]
        spreads = x.std().to_numpy()[x.isna().to_numpy().nonzero()[1]]
        assert np.abs((filled - case["filled"]) / spreads).max() < 1e-6


@pytest.mark.parametrize("dtype", ["f8", "f4"])
def test_keeps_labels_dtype_and_observed_cells(dtype):
    x = (data("orange") + 0.1).astype(dtype)
    before = x.copy()
    filled = ep.impute_pca(x)
    pd.testing.assert_frame_equal(filled.where(x.notna()), x, check_exact=True)
    pd.testing.assert_frame_equal(x, before)
    assert filled.notna().all(axis=None)


def test_complete_table_is_copied():
    x = np.arange(6.0).reshape(3, 2)
    filled = ep.impute_pca(x)
    assert (filled == x).all()
    assert not np.shares_memory(filled, x)


def test_rank_zero_gives_means():
    x = data("airquality")
    np.testing.assert_allclose(ep.impute_pca(x, ncp=0), x.fillna(x.mean()))


@pytest.mark.parametrize("shape", [(400, 12), (30, 200), (1200, 700)])
def test_beats_column_means(shape):
    full, x, gaps = low_rank(*shape, rank=3, noise=0.2, share=0.1)
    error = np.std((ep.impute_pca(x, 3) - full)[gaps])
    assert error < 0.25 * np.std((np.nanmean(x, axis=0) - full)[gaps])


@pytest.mark.parametrize("ncp", [2, 4])
@pytest.mark.parametrize("scale", [True, False])
def test_recovers_an_exact_model_even_with_spare_components(ncp, scale):
    full, x, _ = low_rank(60, 20, rank=2, noise=0)
    np.testing.assert_allclose(ep.impute_pca(x, ncp, scale), full, atol=1e-5)


@pytest.mark.parametrize("unit", [1e4, 1e9])
def test_converges_with_one_column_in_large_units(unit):
    # Plain iterations would leave the large column at its mean, and seem to have converged.
    full, x, gaps = low_rank(300, 10, rank=2, noise=0.1)
    x[:, 0] *= unit
    filled = ep.impute_pca(x, 2, scale=False)
    assert np.std(filled[gaps[:, 0], 0] / unit - full[gaps[:, 0], 0]) < 0.3 * full[:, 0].std()
    assert np.std((filled - full)[:, 1:][gaps[:, 1:]]) < 0.3 * full.std()


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize(("factor", "offset"), [(1e200, 0), (1e-200, 0), (1, 1e9)])
def test_follows_units_and_offsets(factor, offset, scale):
    x = data("orange").to_numpy()
    moved = (ep.impute_pca(x * factor + offset, 2, scale) - offset) / factor
    np.testing.assert_allclose(moved, ep.impute_pca(x, 2, scale), atol=1e-5)


def test_every_kind_of_gap_gives_the_same_table():
    x = data("airquality")
    expected, array = ep.impute_pca(x).to_numpy(), x.to_numpy()
    masked = np.ma.masked_equal(np.nan_to_num(array, nan=-9), -9)
    for table in (x.convert_dtypes(), masked, np.asfortranarray(array), sparse.csr_array(array)):
        np.testing.assert_allclose(ep.impute_pca(table), expected, rtol=1e-9)


def test_constant_column():
    x = data("airquality").assign(level=0.1)
    x.loc[3, "level"] = np.nan
    assert ep.impute_pca(x, scale=False).loc[3, "level"] == pytest.approx(0.1, abs=1e-12)
    with pytest.raises(ValueError, match="'level' is constant"):
        ep.impute_pca(x)


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        (np.s_[3, :], np.nan, "Row 3 is empty"),
        (np.s_[:, "Wind"], np.nan, "Column 'Wind' is empty"),
        (np.s_[9, "Wind"], np.inf, "Row 9, column 'Wind' holds an infinite value"),
    ],
)
def test_names_what_cannot_be_filled(place, value, message):
    x = data("airquality").astype(float)
    x.loc[place] = value
    with pytest.raises(ValueError, match=message):
        ep.impute_pca(x)


def test_refuses_more_parameters_than_observations():
    with pytest.raises(ValueError, match=r"from 0 to 4, .* 77 observed cells .* got 5"):
        ep.impute_pca(data("orange"), ncp=5)


def test_no_convergence_is_an_error(monkeypatch):
    monkeypatch.setattr(iteration, "MOST_STEPS", 3)
    with pytest.raises(ValueError, match="did not converge: after 3 steps"):
        ep.impute_pca(data("orange"))
