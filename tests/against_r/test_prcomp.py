"""prcomp and factoextra's tables: R's numbers to 1e-9, and R's text."""

import numpy as np
import pytest

import eigenpca as ep
from support.references import REFERENCE, assert_matches, dataset, numbers, printed

DECATHLON = dataset("decathlon2").iloc[:23, :10]
TABLES = {
    "decathlon2": DECATHLON,
    "banknote": dataset("banknote").iloc[:, 1:],
    "iris": dataset("iris").iloc[:, :4],
    "usarrests": dataset("usarrests"),
    "mtcars": dataset("mtcars"),
    "longley": dataset("longley"),
    "state": dataset("state"),
    "swiss_unnamed": dataset("swiss").to_numpy(),
    "swiss_wide": dataset("swiss").T,
}
OPTIONS = {
    "scaled": {"scale": True},
    "unscaled": {},
    "rank2": {"scale": True, "rank": 2},
    "tol": {"scale": True, "tol": 0.3},
    "uncentred": {"center": False},
    "uncentred_scaled": {"center": False, "scale": True},
}
CASES = sorted(path.stem for path in REFERENCE.glob("numbers/*_prcomp_*.json"))


def fit(case, **more):
    name, options = case.split("_prcomp_")
    return ep.prcomp(TABLES[name], **OPTIONS[options], **more)


@pytest.mark.parametrize("method", ["auto", "eigen", "svd"])
@pytest.mark.parametrize("case", CASES)
def test_numbers(case, method):
    res, expected = fit(case, method=method), numbers(case)
    kept = expected["rotation"].shape[1]
    assert_matches(np.sqrt(res.spectrum), expected["sdev"])
    assert_matches(res.sdev, expected["sdev"][:kept])
    assert_matches(res.rotation, expected["rotation"])
    assert_matches(res.x, expected["x"])
    assert_matches(res.summary().importance, expected["importance"].iloc[:, :kept])
    for name in ("center", "scale"):
        if expected[name] is False:
            assert getattr(res, name) is None
        else:
            assert_matches(getattr(res, name), expected[name])


@pytest.mark.parametrize("case", CASES)
def test_text(case):
    res = fit(case)
    assert str(res) == printed(f"{case}_print")
    assert str(res.summary()) == printed(f"{case}_summary")


def test_predict():
    new_rows = dataset("decathlon2").iloc[23:, :10]
    assert_matches(fit("decathlon2_prcomp_scaled").predict(new_rows), numbers("decathlon2_predict"))


@pytest.mark.parametrize("options", ["scaled", "unscaled"])
def test_factoextra_numbers(options):
    res, expected = fit(f"decathlon2_prcomp_{options}"), numbers(f"decathlon2_factoextra_{options}")
    var, ind = ep.get_pca_var(res), ep.get_pca_ind(res)
    assert_matches(ep.get_eigenvalue(res), expected["eig"])
    assert_matches(var.coord, expected["var"]["coord"])
    assert_matches(var.contrib, expected["var"]["contrib"])
    assert_matches(ind.coord, expected["ind"]["coord"])
    assert_matches(ind.cos2, expected["ind"]["cos2"])
    assert_matches(ind.contrib * 22 / 23, expected["ind"]["contrib"])
    # For unscaled data factoextra leaves each variable's spread in these two.
    spread = DECATHLON.std() if options == "unscaled" else 1
    assert_matches(var.cor.mul(spread, axis=0), expected["var"]["cor"])
    assert_matches(var.cos2.mul(spread**2, axis=0), expected["var"]["cos2"])


@pytest.mark.parametrize("digits", [3, 7])
@pytest.mark.parametrize(("side", "name"), [("var", "coord"), ("var", "contrib"), ("ind", "cos2")])
def test_factoextra_text(side, name, digits):
    table = getattr(getattr(fit("decathlon2_prcomp_scaled"), side), name)
    assert ep.format_r(table, digits=digits) == printed(f"decathlon2_{side}_{name}_digits{digits}")


def test_eigenvalue_text():
    eig = ep.get_eigenvalue(fit("decathlon2_prcomp_scaled"))
    assert ep.format_r(eig) == printed("decathlon2_get_eigenvalue")
