"""The estimator as a citizen of scikit-learn."""

import pickle
import subprocess
import sys

import pandas as pd
import polars as pl
import pytest
import sklearn.decomposition
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

import eigenpca as ep
from eigenpca.sklearn import PCA

IRIS = ep.datasets.iris()
FRAME, SPECIES = IRIS.iloc[:, :4], IRIS.iloc[:, 4]
X = FRAME.to_numpy()


@pytest.mark.parametrize("estimator", [PCA(), PCA(1, whiten=True), PCA(0.9)], ids=repr)
def test_check_estimator(estimator):
    results = estimator_checks.check_estimator(estimator, on_skip=None)
    skipped = {result["check_name"] for result in results if result["status"] != "passed"}
    assert skipped <= {"check_array_api_input"}


@pytest.mark.filterwarnings("ignore:X (has|does not have valid) feature names")
@pytest.mark.parametrize(
    "name",
    [
        "check_dataframe_column_names_consistency",
        "check_get_feature_names_out_error",
        "check_global_output_transform_pandas",
        "check_set_output_transform",
        "check_set_output_transform_pandas",
        "check_set_output_transform_polars",
        "check_transformer_get_feature_names_out",
        "check_transformer_get_feature_names_out_pandas",
    ],
)
def test_the_checks_that_scikit_learn_keeps_for_its_own_estimators(name):
    getattr(estimator_checks, name)("PCA", PCA())


def test_it_has_scikit_learns_parameters_and_defaults():
    assert PCA().get_params() == sklearn.decomposition.PCA().get_params() | {"scale": False}


def test_a_parallel_grid_search_finds_the_same_model():
    def search(pca, n_jobs):
        grid = {"pca__n_components": [1, 2, 3]}
        pipeline = make_pipeline(pca, LogisticRegression())
        return GridSearchCV(pipeline, grid, cv=3, n_jobs=n_jobs).fit(FRAME, SPECIES).cv_results_

    ours, theirs = search(PCA(), 2), search(sklearn.decomposition.PCA(), 1)
    assert_allclose(ours["mean_test_score"], theirs["mean_test_score"])


def test_feature_names_are_checked_and_forgotten():
    pca = PCA(2).fit(FRAME)
    assert_array_equal(pca.transform(pl.from_pandas(FRAME)), pca.transform(FRAME))
    with pytest.warns(UserWarning, match="does not have valid feature names"):
        pca.transform(X)
    assert not hasattr(pca.fit(pd.DataFrame(X)), "feature_names_in_")
    with pytest.warns(UserWarning, match="fitted without feature names"):
        pca.transform(FRAME)


def test_feature_names_are_those_of_scikit_learn():
    pivoted = FRAME.set_axis(pd.CategoricalIndex(list("abcd")), axis=1)
    pca = PCA(2).fit(pivoted)
    assert list(pca.feature_names_in_) == list("abcd")
    with pytest.raises(ValueError, match="same order"):
        pca.transform(pivoted.iloc[:, ::-1])
    assert not hasattr(pca.fit(FRAME.set_axis([0.5, 1, 2, 3], axis=1)), "feature_names_in_")
    for fit in (pca.fit, PCA().partial_fit):
        with pytest.raises(TypeError, match="all input features have string names"):
            fit(FRAME.set_axis(["a", 1, "c", 2], axis=1))


def test_a_used_estimator_pickles_and_clones():
    pca = PCA(2, scale=True).fit(X)
    scores = pca.transform(X)
    assert_array_equal(pickle.loads(pickle.dumps(pca)).transform(X), scores)
    with pytest.raises(NotFittedError):
        clone(pca).transform(X)


@pytest.mark.parametrize(
    ("pca", "x", "message"),
    [
        (PCA(5), X, "n_components must be an integer from 0 to 4; got 5"),
        (PCA(1.0), X, r"fraction, must be a number in \(0, 1\); got 1.0"),
        (PCA("all"), X, "'mle'; got 'all'"),
        (PCA("mle"), X[:3], "n_samples >= n_features; got 3 and 4"),
        (PCA(svd_solver="lapack"), X, "svd_solver must be one of"),
        (PCA(), IRIS, "Column 'Species' of X"),
        (PCA(), FRAME.mask(FRAME > 7.8), "Row 13.*'Sepal.Length'.*does not accept NaN"),
        (PCA(scale=True), FRAME.assign(one=1), "Column 'one' is constant"),
    ],
)
def test_a_failed_fit_says_why_and_sets_nothing(pca, x, message):
    with pytest.raises(ValueError, match=message):
        pca.fit(x)
    assert vars(pca) == pca.get_params()


def test_without_scikit_learn_the_extra_is_named():
    script = "import sys; sys.modules['sklearn'] = None; import eigenpca.sklearn"
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert 'pip install ".[sklearn]"' in run.stderr
