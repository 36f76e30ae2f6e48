"""The estimator's numbers, against scikit-learn's full SVD and against definitions."""

import numpy as np
import pytest
import scipy.sparse as sp
import sklearn.decomposition
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import multivariate_normal
from sklearn.exceptions import NotFittedError

from eigenpca.sklearn import PCA
from support.oracle import A, assert_contract

ATTRIBUTES = (
    "components_ explained_variance_ explained_variance_ratio_ singular_values_ mean_ "
    "noise_variance_ n_components_ n_samples_ n_features_in_"
)


def table(n, p, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, 3)) @ rng.normal(size=(3, p)) + rng.normal(1, 0.3, (n, p))


def reference(*arguments, **options):
    return sklearn.decomposition.PCA(*arguments, svd_solver="full", **options)


def assert_same_model(actual, expected):
    for name in ATTRIBUTES.split():
        assert_allclose(getattr(actual, name), getattr(expected, name), 1e-8, 1e-10, err_msg=name)


X, NEW = table(60, 7), table(5, 7, seed=1)


@pytest.mark.parametrize("n_components", [None, 0, 1, 3, 7, 0.5, 0.99, "mle"])
@pytest.mark.parametrize("whiten", [False, True])
def test_it_agrees_with_scikit_learn(n_components, whiten):
    ours, theirs = PCA(n_components, whiten=whiten), reference(n_components, whiten=whiten)
    assert_allclose(ours.fit_transform(X), theirs.fit_transform(X), atol=1e-10)
    assert_same_model(ours, theirs)
    scores = theirs.transform(NEW)
    assert_allclose(ours.transform(NEW), scores, atol=1e-10)
    expected = theirs.inverse_transform(scores) if scores.size else [X.mean(0)] * 5
    assert_allclose(ours.inverse_transform(scores), expected, atol=1e-10)
    theirs.whiten = False  # Whitening the scores does not change the distribution of the rows.
    assert_allclose(ours.get_covariance(), theirs.get_covariance(), atol=1e-10)
    assert_allclose(ours.get_precision(), theirs.get_precision(), atol=1e-9)
    assert_allclose(ours.score_samples(NEW), theirs.score_samples(NEW), 1e-9)
    assert ours.score(NEW) == pytest.approx(theirs.score(NEW))


@pytest.mark.parametrize("shape", [(12, 40), (700, 600)])
def test_wide_and_large_cut_fits(shape):
    x = table(*shape)
    assert_same_model(PCA(2).fit(x), reference(2).fit(x))


@pytest.mark.parametrize("solver", ["full", "covariance_eigh", "arpack", "randomized"])
def test_every_solver_is_exact_despite_an_offset(solver):
    pca = PCA(2, svd_solver=solver, copy=False).fit(np.tile(A, (5, 1)) + 1e9)
    assert_allclose(pca.explained_variance_, [40 / 19, 10 / 19], 1e-12)


def test_signs_follow_scikit_learn_when_loadings_nearly_tie():
    x = A * [1, -1.0001]
    pca = PCA().fit(x)
    assert_same_model(pca, reference().fit(x))
    assert_array_equal(pca.result_.rotation, pca.components_.T)


@pytest.mark.parametrize("seed", range(20))
def test_mle_agrees_with_scikit_learn_in_any_units(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(40, 9)) * np.exp(0.5 * rng.normal(size=9))
    expected = reference("mle").fit(x).n_components_
    assert [PCA("mle").fit(x * unit).n_components_ for unit in (1, 1e-12)] == [expected] * 2


def test_mle_finds_an_exact_rank():
    assert PCA("mle").fit(np.c_[X[:, :2], X[:, :2] * 2]).n_components_ == 2


def test_scale_standardises_and_answers_in_the_original_units():
    pca, deviations = PCA(3, scale=True).fit(X), X.std(0, ddof=1)
    theirs = reference(3).fit(X / deviations)
    assert_contract(pca.result_, X, scale=True)
    assert_allclose(pca.scale_, deviations)
    scores = theirs.transform(NEW / deviations)
    assert_allclose(pca.transform(NEW), scores)
    assert_allclose(pca.inverse_transform(scores), theirs.inverse_transform(scores) * deviations)
    covariance = theirs.get_covariance() * np.outer(deviations, deviations)
    assert_allclose(pca.get_covariance(), covariance)
    assert_allclose(pca.get_precision(), np.linalg.inv(covariance))
    assert_allclose(pca.score_samples(NEW), multivariate_normal(X.mean(0), covariance).logpdf(NEW))


def test_a_null_axis_whitens_to_zero_and_has_no_density():
    x = np.c_[A, A @ [0.1, 0.7]]
    pca = PCA(whiten=True)
    assert_allclose(pca.fit_transform(x).std(0, ddof=1), [1, 1, 0])
    assert pca.transform([[9, 0, 9]])[0, 2] == 0
    assert pca.score(x) == -np.inf
    with pytest.raises(np.linalg.LinAlgError, match="singular"):
        pca.get_precision()


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_whitening_survives_variances_out_of_range(unit):
    assert_allclose(PCA(whiten=True).fit_transform(A * unit).std(0, ddof=1), 1)


def test_float32_stays_float32_and_keeps_the_means_lost_digits():
    x = (X + 1e4).astype("f4")
    pca = PCA(3)
    scores = pca.fit_transform(x)
    assert_allclose(scores, reference(3).fit_transform(x.astype("f8")), atol=2e-5)
    arrays = [getattr(pca, name) for name in ATTRIBUTES.split()[:5]]
    arrays += [scores, pca.inverse_transform(scores), pca.score_samples(x), pca.get_covariance()]
    assert {array.dtype.name for array in arrays} == {"float32"}


@pytest.mark.parametrize("make", [sp.csr_array, sp.csc_matrix])
@pytest.mark.parametrize("n_components", [None, 2, 0.8])
def test_sparse_equals_dense(make, n_components):
    x = np.where(X > 2, X, 0)
    sparse, dense = (PCA(n_components, scale=True).fit(form) for form in (make(x), x))
    assert_same_model(sparse, dense)
    assert_allclose(sparse.transform(make(x)), dense.transform(x), atol=1e-10)
    assert_allclose(sparse.score_samples(make(x)), dense.score_samples(x))


def flip(pca):
    pca.components_[1] *= -1


def cut(pca):
    pca.components_ = pca.components_[:2]
    pca.explained_variance_ = pca.explained_variance_[:2]


def move(pca):
    pca.mean_[0] += 1


def stop_whitening(pca):
    pca.set_params(whiten=False)


@pytest.mark.parametrize("edit", [flip, cut, move, stop_whitening])
@pytest.mark.parametrize("whiten", [False, True])
def test_transforms_follow_edited_attributes(edit, whiten):
    ours, theirs = PCA(3, whiten=whiten).fit(X), reference(3, whiten=whiten).fit(X)
    for pca in (ours, theirs):
        pca.transform(NEW)
        edit(pca)
    scores = theirs.transform(NEW)
    assert_allclose(ours.transform(NEW), scores)
    assert_allclose(ours.inverse_transform(scores), theirs.inverse_transform(scores))


def test_an_estimator_can_be_assembled_from_saved_attributes():
    ours, theirs = PCA(), reference(3).fit(X)
    ours.components_, ours.mean_ = theirs.components_, theirs.mean_
    assert_allclose(ours.transform(NEW), theirs.transform(NEW))


@pytest.mark.parametrize("n_components", [None, 3, 0.9, "mle"])
@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize(("size", "wrap"), [(1, np.array), (25, sp.csr_array)])
def test_partial_fit_equals_fit(n_components, scale, size, wrap):
    streamed, whole = PCA(n_components, scale=scale), PCA(n_components, scale=scale).fit(X)
    for start in range(0, 60, size):
        streamed.partial_fit(wrap(X[start : start + size]))
    assert_same_model(streamed, whole)
    assert_allclose(streamed.transform(NEW), whole.transform(NEW), atol=1e-10)


def test_partial_fit_can_be_used_between_chunks_and_survives_a_bad_one():
    pca = PCA(3).partial_fit(X[:2])
    with pytest.raises(NotFittedError, match="from 0 to 2; got 3"):
        pca.transform(NEW)
    assert_allclose(pca.partial_fit(X[2:9]).transform(NEW), PCA(3).fit(X[:9]).transform(NEW))
    with pytest.raises(ValueError, match="missing"):
        pca.partial_fit(NEW * np.nan)
    assert_allclose(pca.partial_fit(X[9:]).transform(NEW), PCA(3).fit(X).transform(NEW))


def test_fit_starts_afresh_and_partial_fit_cannot_follow_it():
    pca = PCA(3).partial_fit(NEW).fit(X)
    with pytest.raises(AttributeError) as refusal:
        pca.partial_fit(NEW)
    assert "cannot follow fit" in str(refusal.value.__cause__)
    assert_same_model(pca, reference(3).fit(X))
