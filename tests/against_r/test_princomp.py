"""princomp: R's numbers to 1e-9, signs included, and R's text."""

import numpy as np
import pytest

import eigenpca as ep
from support.references import assert_matches, dataset, numbers, printed

DECATHLON, ARRESTS = dataset("decathlon2").iloc[:23, :10], dataset("usarrests")
CASES = {
    "decathlon2_princomp_cor": {"x": DECATHLON, "cor": True},
    "decathlon2_princomp_cov": {"x": DECATHLON},
    "usarrests_princomp_cor": {"x": ARRESTS, "cor": True},
    "usarrests_princomp_cov": {"x": ARRESTS},
    "usarrests_princomp_covmat": {"covmat": ARRESTS.cov()},
    "mtcars_princomp_cor": {"x": dataset("mtcars"), "cor": True},
}


@pytest.mark.parametrize("case", CASES)
def test_numbers(case):
    res, expected = ep.princomp(**CASES[case]), numbers(case)
    assert_matches(res.sdev, expected["sdev"])
    assert_matches(np.asarray(res.loadings), expected["loadings"])
    assert_matches(res.rotation, expected["loadings"])
    if (expected["scale"] == 1).all():
        assert res.scale is None
    else:
        assert_matches(res.scale, expected["scale"])
    if expected["scores"] is None:
        assert (res.center, res.scores, res.n_obs) == (None, None, None)
    else:
        assert_matches(res.center, expected["center"])
        assert_matches(res.scores, expected["scores"])
        assert res.n_obs == expected["n.obs"]


@pytest.mark.parametrize("case", CASES)
def test_text(case):
    res = ep.princomp(**CASES[case])
    assert str(res) == printed(f"{case}_print")
    assert str(res.summary()) == printed(f"{case}_summary")
    assert str(res.loadings) == printed(f"{case}_loadings")


def test_ill_conditioned_data_gets_the_digits_of_rs_svd():
    # R's princomp squares the condition number, and here its last sdev is off by 5e-9.
    res, by_svd = ep.princomp(dataset("state")), numbers("state_prcomp_unscaled")
    assert_matches(res.sdev, by_svd["sdev"] * np.sqrt(49 / 50), tolerance=1e-12)
    assert str(res) == printed("state_princomp_cov_print")
    assert str(res.loadings) == printed("state_princomp_cov_loadings")
