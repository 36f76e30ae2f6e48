import pickle

import numpy as np
import pytest
from scipy import stats

import eigenpca as ep
from eigenpca._analysis.limits import jackson_mudholkar
from support.oracle import A
from support.references import assert_matches, dataset


def process(n, p, rank=3, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, rank)) @ rng.normal(size=(rank, p)) + 0.5 * rng.normal(size=(n, p))


def rates(verdicts):
    return np.mean(verdicts.t2 > verdicts.t2_limit), np.mean(verdicts.spe > verdicts.spe_limit)


@pytest.fixture
def notes():
    return dataset("banknote").select_dtypes("number")


def test_verdicts_do_not_depend_on_other_rows():
    watch, rows = ep.monitor(ep.prcomp(A), 1), np.array([[4.5, 4.5], [0.5, 4.5], [-7.5, 12.5]])
    together = watch.score(rows)
    assert_matches([together.t2, together.spe], [[3, 0, 0], [0, 8, 200]], tolerance=1e-14)
    assert list(together.outlier) == [False, False, True]
    for i, row in enumerate(rows):
        for alone in (watch.score(row), watch.score(list(row))):
            assert (alone.t2, alone.spe) == (together.t2[i], together.spe[i])
            assert alone.outlier is bool(together.outlier[i])


def test_limits_are_the_published_ones(notes):
    res, n, k = ep.prcomp(notes[:100], scale=True), 100, 2
    watch = ep.monitor(res, k, alpha=0.01)
    new = k * (n * n - 1) / (n * (n - k)) * stats.f.ppf(0.99, k, n - k)
    training = (n - 1) ** 2 / n * stats.beta.ppf(0.99, k / 2, (n - k - 1) / 2)
    one, two, three = (np.sum(res.spectrum[k:] ** power) for power in (1, 2, 3))
    h = 1 - 2 * one * three / (3 * two**2)
    base = stats.norm.ppf(0.99) * np.sqrt(2 * two * h * h) / one + 1 + two * h * (h - 1) / one**2
    assert_matches(
        [watch.t2_limit, watch.training_t2_limit, watch.spe_limit],
        [new, training, one * base ** (1 / h)],
    )


@pytest.mark.parametrize("alpha", [0.05, 0.01])
@pytest.mark.parametrize("options", [{}, {"scale": True}, {"rank": 3, "method": "krylov"}])
def test_each_limit_flags_about_alpha(alpha, options):
    x = process(50_000, 60)
    watch = ep.monitor(ep.prcomp(x[:20_000], **options), 3, alpha=alpha)
    np.testing.assert_allclose(
        [rates(watch.score()), rates(watch.score(x[20_000:]))], alpha, rtol=0.2
    )


@pytest.mark.parametrize("center", [True, False])
def test_t2_limits_hold_for_small_samples(center):
    flagged = []
    for x in np.random.default_rng(0).normal(size=(1000, 40, 3)):
        watch = ep.monitor(ep.prcomp(x[:10], center=center), 3)
        flagged.append([watch.score().outlier.mean(), watch.score(x[10:]).outlier.mean()])
    np.testing.assert_allclose(np.mean(flagged, axis=0), 0.05, rtol=0.12)


@pytest.mark.parametrize(("n", "p", "rank"), [(20, 6, 2), (30, 25, 3), (60, 50, 10), (100, 90, 5)])
@pytest.mark.parametrize("alpha", [0.05, 0.01])
def test_spe_limit_holds_for_new_rows_after_a_small_sample(n, p, rank, alpha):
    flagged = []
    for seed in range(8000 // n):
        x = process(n + 200, p, rank, seed)
        watch = ep.monitor(ep.prcomp(x[:n], scale=True), rank, alpha=alpha)
        flagged.append(rates(watch.score(x[n:]))[1])
    assert np.mean(flagged) == pytest.approx(alpha, rel=0.5)


def test_spe_limits_hold_for_wide_tables():
    flagged = []
    for seed in range(40):
        x = process(260, 400, seed=seed)
        watch = ep.monitor(ep.prcomp(x[:60], rank=3), 3)
        flagged.append([rates(watch.score())[1], rates(watch.score(x[60:]))[1]])
    np.testing.assert_allclose(np.mean(flagged, axis=0), 0.05, rtol=0.4)


def test_spe_limit_holds_where_the_normal_approximation_fails():
    random = np.random.default_rng(0)
    spe = 20 * random.chisquare(1, 100_000) + random.chisquare(100, 100_000)
    limit = jackson_mudholkar(np.r_[20.0, np.ones(100)], 0.01)
    assert np.mean(spe > limit) == pytest.approx(0.01, rel=0.2)


@pytest.mark.parametrize(
    "fit",
    [
        lambda x: ep.prcomp(x, scale=True),
        lambda x: ep.prcomp(x + 0.0, rank=2),
        ep.princomp,
        lambda x: ep.pca(x, row_w=1 + np.arange(200) % 3, col_w=np.arange(1, 7)),
    ],
)
def test_training_rows_new_rows_and_contributions_agree(notes, fit):
    watch = pickle.loads(pickle.dumps(ep.monitor(fit(notes), 2)))
    training, new = watch.score(), watch.score(notes.iloc[:, ::-1])
    parts = watch.contributions(notes.iloc[:, ::-1])
    assert list(parts.t2) == list(parts.spe) == list(notes)
    for name in ("t2", "spe"):
        assert_matches(getattr(training, name), getattr(new, name))
        assert_matches(getattr(parts, name).sum(axis=1), getattr(new, name))
    assert training.t2_limit < new.t2_limit


def test_every_front_gives_the_same_verdicts(notes):
    fits = ep.prcomp(notes, scale=True), ep.princomp(notes, cor=True), ep.pca(notes, ncp=2)
    first, *others = (ep.monitor(res, 2).score(notes) for res in fits)
    for verdicts in others:
        assert_matches(verdicts.t2, first.t2)
        assert_matches(verdicts.spe / verdicts.spe_limit, first.spe / first.spe_limit)


def test_contributions_blame_the_broken_variable(notes):
    watch, row = ep.monitor(ep.prcomp(notes[:100], scale=True), 2), notes[:100].mean()
    row["Diagonal"] += 5
    assert watch.score(row).outlier
    assert watch.contributions(row).spe.idxmax() == "Diagonal"


@pytest.mark.parametrize("dtype", ["f8", "f4"])
@pytest.mark.parametrize("rank", [None, 2])
def test_rounding_error_is_no_outlier_but_a_broken_identity_is(dtype, rank):
    pairs = np.random.default_rng(0).normal(size=(600, 2)) + 100
    x = np.column_stack([pairs, pairs @ [0.1, 0.7]]).astype(dtype)
    watch = ep.monitor(ep.prcomp(x[:300], rank=rank), 2)
    assert rates(watch.score())[1] == rates(watch.score(x[300:]))[1] == 0
    assert rates(watch.score(x + np.array([0, 0, 0.01])))[1] == 1


def test_bad_requests(notes):
    res = ep.prcomp(notes)
    with pytest.raises(ValueError, match=r"alpha must be a number in \(0, 1\)"):
        ep.monitor(res, 2, alpha=5)
    with pytest.raises(ValueError, match="rank must be below 3"):
        ep.monitor(ep.prcomp(notes[:4]), 3)
    with pytest.raises(ValueError, match="does not know the data's centre"):
        ep.monitor(ep.princomp(covmat=notes.cov()), 2)
    with pytest.raises(ValueError, match="SPE is out of range"):
        ep.monitor(ep.prcomp(notes * 1e200), 2)
    with pytest.raises(ValueError, match="kept neither"):
        ep.monitor(ep.prcomp(process(300, 200), rank=3, method="krylov", retx=False), 3)
    watch = ep.monitor(res, 2)
    for call in (watch.score, watch.contributions):
        with pytest.raises(ValueError, match="Row 0, column 2 holds a missing"):
            call(np.array([1, 2, np.nan, 4, 5, 6]))
        with pytest.raises(ValueError, match="has 5 columns; expected 6"):
            call(np.ones(5))
