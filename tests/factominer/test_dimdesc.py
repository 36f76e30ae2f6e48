"""`dimdesc` beyond FactoMineR's references."""

import pickle

import numpy as np
import pytest
from scipy import stats

import eigenpca as ep
from support.oracle import A
from support.references import assert_matches, dataset

IRIS = dataset("iris")
X, SPECIES = IRIS.iloc[:, :4], IRIS["Species"]


@pytest.mark.parametrize("fit", [ep.prcomp, ep.princomp, ep.pca])
def test_against_scipy(fit):
    res = fit(X).supplement(quali=SPECIES)
    axis, scores = ep.dimdesc(res, axes=2, proba=1)["Dim.2"], res.ind.coord["Dim.2"]
    for name in X:
        np.testing.assert_allclose(axis.quanti.loc[name], tuple(stats.pearsonr(X[name], scores)))
    anova = stats.f_oneway(*scores.to_numpy().reshape(3, 50))
    np.testing.assert_allclose(axis.quali["p.value"], anova.pvalue)
    inside = (SPECIES == "setosa").to_numpy()
    test = stats.ttest_ind(scores[inside], scores[~inside])
    np.testing.assert_allclose(axis.category.loc["Species=setosa", "p.value"], test.pvalue)


def test_needs_no_scores():
    expected = ep.dimdesc(ep.prcomp(X))["Dim.3"].quanti
    assert_matches(ep.dimdesc(ep.prcomp(X, retx=False))["Dim.3"].quanti, expected)


def test_arrays_and_axes_with_nothing_to_say():
    found = ep.dimdesc(ep.pca(A).supplement(quanti=[3, 3, 7, 7]))
    assert list(found) == ["Dim.1", "Dim.2"]
    assert list(found["Dim.1"].quanti.index) == ["quanti_sup[0]"]
    assert found["Dim.2"].quanti is None
    assert "Nothing is significantly linked" in repr(found)
    assert repr(pickle.loads(pickle.dumps(found))) == repr(found)


def test_factors_that_cannot_be_tested_are_left_out():
    factors = {"same": ["a"] * 4, "own": list("pqrs"), "pairs": list("uuvv")}
    found = ep.dimdesc(ep.pca(A).supplement(quali=factors), proba=1)["Dim.1"]
    assert list(found.quali.index) == ["pairs"]


def test_labels_stay_text_in_html():
    html = ep.dimdesc(ep.pca(X.add_prefix("<b>")))._repr_html_()
    assert "&lt;b&gt;Sepal" in html


@pytest.mark.parametrize(
    ("res", "options", "message"),
    [
        (ep.pca(X, ncp=2), {"axes": [1, 3]}, "axes must be an integer from 1 to 2; got 3"),
        (ep.pca(X), {"proba": 5}, r"proba must be a number in \[0, 1\]"),
        (ep.prcomp(X, center=False), {}, "center=True"),
        (ep.prcomp(X, center=[1, 2, 3, 4]), {}, "center=True"),
        (ep.princomp(covmat=X.cov()), {}, "covmat"),
        (ep.pca(A[:2]), {}, "at least 3 individuals; got 2"),
        (X, {}, "res must be a result"),
    ],
)
def test_bad_input(res, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ep.dimdesc(res, **options)
