import pickle

import numpy as np
import pandas as pd
import pytest

import eigenpca as ep
from support.oracle import A
from support.references import REFERENCE, assert_matches, dataset, numbers, read_json

METHODS = ["varimax", "promax"]
OPTIONS = {
    "": {},
    ", normalize = FALSE": {"normalize": False},
    ", eps = 1e-12": {"eps": 1e-12},
    ", m = 2": {"m": 2},
}


@pytest.fixture
def athletes():
    return dataset("decathlon2").iloc[:23, :10]


@pytest.mark.parametrize("method", METHODS)
def test_agrees_with_r_on_a_fit(athletes, method):
    expected = numbers(f"decathlon2_{method}")
    rotated = getattr(ep, method)(ep.prcomp(athletes, scale=True, rank=3).var.coord)
    assert_matches(rotated.loadings.table, expected["loadings"])
    assert_matches(rotated.rotmat, expected["rotmat"])


@pytest.mark.parametrize("case", read_json("missing/rotation.json"), ids=lambda case: case["call"])
def test_agrees_with_r_in_numbers_and_text(case):
    names = pd.read_csv(REFERENCE / "missing" / f"{case['data']}.csv", index_col=0).columns
    x = pd.DataFrame(case["input"], names, [f"Dim.{axis + 1}" for axis in range(case["rank"])])
    rotated = getattr(ep, case["method"])(x, **OPTIONS[case["option"]])
    assert_matches(rotated.loadings, case["loadings"], tolerance=1e-12)
    assert_matches(rotated.rotmat, case["rotmat"], tolerance=1e-12)
    assert repr(rotated) == case["text"]


@pytest.mark.parametrize("rotation", [ep.varimax, ep.promax])
def test_awkward_loadings(athletes, rotation):
    res = ep.prcomp(athletes, scale=True, rank=3)
    x = res.var.coord.to_numpy()
    for factor in (1e200, 1e-200):
        assert_matches(rotation(x * factor).rotmat, rotation(x).rotmat)
    assert np.isfinite(rotation(np.vstack([x, [0, 0, 0]])).loadings).all()
    assert_matches(rotation(x[:, :1]).loadings, x[:, :1])
    assert list(rotation(res.loadings).loadings.table.index) == list(athletes)
    with pytest.raises(ValueError, match="Row 1, column 0 holds a missing"):
        rotation([[1, 2], [np.nan, 1], [3, 1]])


def test_promax_refuses_dependent_axes():
    with pytest.raises(ValueError, match="2 independent axes"):
        ep.promax([[1, 2], [2, 4], [3, 6]])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("scale", [True, False])
def test_rotated_components_describe_the_same_model(athletes, method, scale):
    res = ep.prcomp(athletes, scale=scale)
    rotated = ep.rotate(res, method, rank=3)
    loadings, scores = rotated.loadings.table, rotated.scores
    assert list(loadings) == list(scores) == list(rotated.variance.index) == ["RC1", "RC2", "RC3"]
    assert_matches(scores @ loadings.T, res.x.iloc[:, :3] @ res.rotation.iloc[:, :3].T)
    assert_matches(scores.cov(), rotated.correlation)
    assert_matches(np.diag(rotated.correlation), np.ones(3))
    assert_matches(loadings, res.var.coord.to_numpy()[:, :3] @ rotated.rotmat)
    assert_matches(rotated.variance["variance"], np.diag(scores.cov() @ loadings.T @ loadings))
    assert rotated.variance.iloc[-1, 2] == pytest.approx(res.eig.iloc[2, 2])
    assert rotated.variance["variance"].is_monotonic_decreasing
    assert (loadings.max() > -loadings.min()).all()


@pytest.mark.parametrize("method", METHODS)
def test_rotate_has_the_loadings_of_r_up_to_order_and_sign(athletes, method):
    ours = np.abs(ep.rotate(ep.prcomp(athletes, scale=True), method, rank=3).loadings)
    theirs = np.abs(numbers(f"decathlon2_{method}")["loadings"].to_numpy())
    assert_matches(ours[:, ours[0].argsort()], theirs[:, theirs[0].argsort()])


def test_predict(athletes):
    rotated = ep.rotate(ep.prcomp(athletes, scale=True), "promax", rank=3)
    before = rotated.predict(athletes)
    rotated = pickle.loads(pickle.dumps(rotated))
    assert rotated.predict(athletes).equals(before)
    assert not rotated.rotmat.flags.writeable
    assert_matches(rotated.predict(athletes.iloc[:, ::-1]), rotated.scores)
    assert_matches(rotated.predict(athletes.iloc[2]), rotated.scores.iloc[2])
    assert_matches(rotated.predict(athletes.to_numpy()[2]), rotated.scores.iloc[2])
    holed = athletes.assign(Discus=np.nan)
    assert rotated.predict(holed, missing="impute").corrwith(rotated.scores).min() > 0.97


@pytest.mark.parametrize(("unit", "dtype"), [(1e200, "f8"), (1e-200, "f8"), (1e-30, "f4")])
def test_predict_in_any_units(athletes, unit, dtype):
    x = (athletes.to_numpy() * unit).astype(dtype)
    rotated = ep.rotate(ep.prcomp(x), rank=3)
    assert_matches(rotated.predict(x), rotated.scores, tolerance=1e-4)
    with pytest.raises(ValueError, match="Row 0, column 0 holds a missing"):
        rotated.predict(x * np.nan)


def test_weighted_variance_is_kept(athletes):
    res = ep.pca(athletes, row_w=np.arange(1, 24), col_w=np.arange(1, 11))
    rotated = ep.rotate(res, rank=2)
    assert_matches(rotated.variance["variance"], np.arange(1, 11) @ np.square(rotated.loadings))
    assert_matches(rotated.predict(athletes), rotated.scores)


def test_arrays_float32_and_fits_without_scores(athletes):
    x = athletes.to_numpy("f4")
    rotated = ep.rotate(ep.prcomp(x, scale=True, retx=False), rank=2)
    assert rotated.scores is None
    assert rotated.predict(x).dtype == rotated.loadings.table.dtype == np.float32
    assert "RC2" in repr(rotated)
    assert "PC" not in repr(rotated)


def test_rank_must_be_kept_and_real():
    with pytest.raises(ValueError, match=r"at most 1, .* kept; got 2"):
        ep.rotate(ep.prcomp(A, rank=1), rank=2)
    with pytest.raises(ValueError, match=r"at most 2, .* any variance; got 3"):
        ep.rotate(ep.prcomp(np.column_stack([A, A.sum(1)])), rank=3)


@pytest.mark.parametrize(
    ("function", "cure"),
    [(ep.varimax, "rotate"), (ep.promax, "rotate"), (ep.estim_ncp, "choose_rank")],
)
def test_a_fit_given_for_a_table_is_sent_to_the_right_function(function, cure):
    with pytest.raises(TypeError, match=rf"fitted result.*use {cure}\(res"):
        function(ep.prcomp(A))
