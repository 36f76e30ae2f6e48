"""eigen, svd, cov, cor and scale: R's numbers to 1e-9, and R's text."""

import numpy as np
import pytest

import eigenpca as ep
from support.references import assert_matches, dataset, numbers, printed

NOTES = dataset("banknote").iloc[:, 1:]


@pytest.mark.parametrize("name", ["cov", "cor"])
def test_eigen(name):
    result, expected = ep.eigen(getattr(ep, name)(NOTES)), numbers(f"banknote_eigen_{name}")
    assert_matches(result.values, expected["values"])
    assert_matches(result.vectors, expected["vectors"])
    assert str(result) == printed(f"banknote_eigen_{name}")


def test_svd_numbers():
    result = ep.svd(ep.scale(dataset("iris").iloc[:, :4], scale=False))
    for name, expected in numbers("iris_svd").items():
        assert_matches(getattr(result, name), expected)


def test_svd_text():
    matrix = np.reshape([2, 0, 1, -1, 1, 3, 0, 2, 4, 1, -2, 5], (4, 3), order="F")
    assert str(ep.svd(matrix)) == printed("small_svd")


def test_scale():
    assert_matches(ep.scale(NOTES), numbers("banknote_scale")["x"])


def test_scale_without_centring_divides_by_the_root_mean_square():
    scaled = ep.scale(dataset("usarrests"), center=False)
    assert_matches(scaled, numbers("usarrests_scale_uncentred")["x"])
