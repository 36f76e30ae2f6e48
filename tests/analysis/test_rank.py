import numpy as np
import pandas as pd
import pytest
from scipy import linalg

import eigenpca as ep
from eigenpca._analysis import thresholds
from support.oracle import A
from support.references import REFERENCE, dataset, read_json

METHODS = ["parallel", "kaiser", "broken_stick", "gavish_donoho"]


def data(name):
    return pd.read_csv(REFERENCE / "missing" / f"{name}.csv", index_col=0)


def planted(n, p, rank=3, seed=0):
    rng = np.random.default_rng(seed)
    blocks = np.arange(p) % rank == np.arange(rank)[:, None]
    return rng.normal(size=(n, rank)) @ blocks + 0.4 * rng.normal(size=(n, p))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("shape", [(300, 24), (60, 90)])
def test_finds_a_planted_rank(method, scale, shape):
    choice = ep.choose_rank(ep.prcomp(planted(*shape), scale=scale, rank=1), method)
    assert (choice.rank, choice.method) == (3, method)
    assert list(choice.curve.index) == list(range(1, min(shape[0] - 1, shape[1]) + 1))
    np.testing.assert_array_equal(choice.curve["threshold"], choice.threshold)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("dtype", ["f8", "f4"])
def test_ties_and_tables_without_structure_keep_nothing(method, dtype):
    tied = 0.1 * linalg.hadamard(16)[:, 1:7]
    for x in (tied, np.ones((5, 3)), A[:, :1]):
        assert ep.choose_rank(ep.prcomp(x.astype(dtype)), method).rank == 0


def test_pure_noise_rarely_passes():
    noise = np.random.default_rng(1).normal(size=(200, 40, 6)) * [1, 1, 1, 2, 2, 3]
    ranks = np.array([ep.choose_rank(ep.prcomp(x), seed=i).rank for i, x in enumerate(noise)])
    assert 0.015 < np.mean(ranks > 0) < 0.1
    wide = ep.prcomp(noise.reshape(200, -1), scale=True)
    assert [ep.choose_rank(wide, method).rank for method in METHODS[2:]] == [0, 0]


@pytest.mark.parametrize(("n", "p"), [(12, 5), (5, 9), (2, 4)])
@pytest.mark.parametrize("center", [True, False])
def test_parallel_thresholds_are_those_of_whole_random_tables(n, p, center, monkeypatch):
    monkeypatch.setattr(thresholds, "_BATCH_CELLS", 10_000)
    rng = np.random.default_rng(2)
    x, tables = rng.normal(size=(n, p)) * np.arange(1, p + 1), rng.normal(size=(4000, n, p))
    x, tables = (part - center * part.mean(-2, keepdims=True) for part in (x, tables))
    tables *= np.linalg.norm(x, axis=0) / np.linalg.norm(tables, axis=1, keepdims=True)
    expected = np.quantile(np.linalg.svd(tables, compute_uv=False) ** 2 / (n - 1), 0.95, axis=0)
    threshold = ep.choose_rank(ep.prcomp(x, center=center), iterations=4000).threshold
    np.testing.assert_allclose(threshold, expected[: n - center], rtol=0.04)


def test_parallel_follows_units_and_the_seed():
    small, large = (ep.choose_rank(ep.prcomp(x), seed=5) for x in (A, 1000 * A))
    np.testing.assert_allclose(large.threshold, 1e6 * small.threshold, rtol=1e-12)
    assert small.rank == large.rank
    assert (ep.choose_rank(ep.prcomp(A), seed=5, threads=1).threshold == small.threshold).all()
    assert (ep.choose_rank(ep.prcomp(A), seed=6).threshold != small.threshold).all()


@pytest.mark.parametrize("method", METHODS)
def test_fronts_and_extreme_units_agree(method):
    x = planted(100, 12)
    fits = ep.princomp(x), ep.pca(x), ep.prcomp(x * 1e200), ep.prcomp(x * 1e-200)
    assert [ep.choose_rank(res, method).rank for res in fits] == [3] * 4


def test_published_thresholds():
    res = ep.prcomp(dataset("usarrests"), scale=True)
    np.testing.assert_allclose(ep.choose_rank(res, "kaiser").threshold, 1)
    stick = ep.choose_rank(res, "broken_stick").threshold
    np.testing.assert_allclose(stick, np.array([25, 13, 7, 3]) / 12)
    # Gavish and Donoho's 2.858 times the median singular value, for a square matrix.
    assert thresholds.gavish_donoho(np.ones(9), 9, 9) ** 0.5 == pytest.approx(2.858, abs=5e-4)


def test_rounding_error_is_no_component():
    x = planted(50, 2, rank=2) @ np.random.default_rng(0).normal(size=(2, 20))
    for rank in (None, 1):
        assert ep.choose_rank(ep.prcomp(x, rank=rank), "gavish_donoho").rank == 2


def test_fits_that_lack_the_evidence_say_so():
    x = planted(400, 150)
    enough, short = (ep.prcomp(x, rank=rank, method="krylov") for rank in (4, 2))
    assert ep.choose_rank(enough, iterations=10).rank == 3
    with pytest.raises(ValueError, match="All 2 components of this fit pass"):
        ep.choose_rank(short, "kaiser")
    with pytest.raises(ValueError, match="needs the whole spectrum"):
        ep.choose_rank(enough, "gavish_donoho")
    given = ep.princomp(covmat=np.cov(x.T))
    assert ep.choose_rank(given, "broken_stick").rank == 3
    with pytest.raises(ValueError, match="needs the number of rows"):
        ep.choose_rank(given)


@pytest.mark.parametrize("case", read_json("missing/estim_ncp.json"), ids=lambda c: c["call"][21:])
def test_estim_ncp_agrees_with_factominer(case):
    x = data(case["data"])[: case["rows"]]
    choice = ep.estim_ncp(x, scale=case["scale"], method=case["method"])
    assert (choice.rank, choice.threshold) == (case["ncp"], None)
    np.testing.assert_allclose(choice.curve["criterion"], case["criterion"], rtol=1e-8)


@pytest.mark.parametrize("case", read_json("missing/estim_ncp_imputed.json"))
def test_estim_ncp_after_imputation(case):
    choice = ep.estim_ncp(ep.impute_pca(data(case["data"])), method=case["method"])
    assert choice.rank == case["ncp"]
    np.testing.assert_allclose(choice.curve["criterion"], case["criterion"], rtol=1e-5)


@pytest.mark.parametrize("method", ["GCV", "Smooth"])
def test_estim_ncp_range_and_edges(method):
    x = planted(7000, 12)
    whole, part = (ep.estim_ncp(x, method=method, **k) for k in ({}, {"ncp_min": 2, "ncp_max": 4}))
    assert whole.rank == part.rank == 3
    pd.testing.assert_frame_equal(part.curve, whole.curve.loc[2:4])
    assert ep.estim_ncp(np.tile(A, 4), method=method).rank == 2
    assert ep.estim_ncp(A[:2], method=method).rank == 0
    assert ep.estim_ncp(np.ones((5, 3)), scale=False, method=method).rank == 0
    with pytest.raises(ValueError, match="impute_pca first"):
        ep.estim_ncp(data("orange"), method=method)


def test_printing():
    assert repr(ep.choose_rank(ep.prcomp(A, scale=True), "kaiser")).splitlines() == [
        "Components to keep (kaiser): 1",
        "",
        "  eigenvalue threshold",
        "1        1.6         1",
        "2        0.4         1",
    ]


def test_parallel_analysis_refuses_tables_that_cannot_fit_in_memory():
    with pytest.raises(MemoryError, match="parallel analysis simulates dense"):
        thresholds.simulated_shares(np.ones(2_000_000), 2_000_000, 1, 1, 0, None)
