"""Supplementary elements on any result."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import eigenpca as ep
from support.oracle import A, standardised
from support.references import assert_matches, dataset

IRIS = dataset("iris")
X, SPECIES = IRIS.iloc[:, :4], IRIS["Species"]
FITS = {
    "prcomp": ep.prcomp,
    "scaled": lambda x: ep.prcomp(x, scale=True),
    "uncentred": lambda x: ep.prcomp(x, center=False),
    "uncentred scaled": lambda x: ep.prcomp(x, center=False, scale=True),
    "princomp": ep.princomp,
    "princomp cor": lambda x: ep.princomp(x, cor=True),
    "weighted": lambda x: ep.pca(x, scale=False, row_w=np.arange(150) % 4, col_w=[1, 2, 3, 4]),
}


def assert_same(ours, theirs, names, tolerance=1e-9):
    for name in names.split():
        assert_matches(getattr(ours, name), getattr(theirs, name), tolerance=tolerance)


@pytest.mark.parametrize("fit", FITS.values(), ids=FITS)
def test_active_elements_land_where_they_are(fit):
    res = fit(X)
    extra = res.supplement(ind=IRIS[IRIS.columns[::-1]], quanti=X[::-1])
    assert_same(extra.ind_sup, res.ind, "coord cos2 dist")
    assert_same(extra.quanti_sup, res.var, "coord cor cos2")
    assert res.ind_sup is None


@pytest.mark.parametrize("name", [name for name in FITS if name != "weighted"])
def test_categories_against_their_definitions(name):
    res = FITS[name](X)
    found, scores = res.supplement(quali=SPECIES).quali_sup, res.ind.coord
    means = scores.groupby(SPECIES, observed=True).mean()
    shifts = (means - scores.mean()) / scores.std(ddof=0)
    assert_matches(found.coord, means)
    assert_matches(found.dist, np.linalg.norm(means, axis=1))
    assert_matches(found.cos2.sum(axis=1), np.ones(3))
    assert_matches(found.v_test, shifts * np.sqrt(50 * 149 / 100))
    assert_matches(found.eta2, (shifts**2).mean().to_frame("Species").T)


def test_a_variable_has_size_one_on_its_axis():
    found = ep.prcomp(A, scale=True).supplement(quanti=[3, 3, 7, 7]).quanti_sup
    assert type(found.coord) is np.ndarray
    assert_matches(found.coord, [[1, 0]])


def test_a_cut_result_gives_no_share_of_the_kept_axes():
    whole = ep.prcomp(X).supplement(quali=SPECIES).quali_sup
    cut = ep.prcomp(X, rank=2).supplement(quali=SPECIES).quali_sup
    for name in ("coord", "v_test", "eta2"):
        assert_matches(getattr(cut, name), getattr(whole, name).iloc[:, :2])
    for name in ("cos2", "dist"):
        with pytest.raises(ValueError, match=f"{name} needs .* all components.*quali_sup"):
            getattr(cut, name)
    assert "cos2" not in repr(cut)
    assert not hasattr(cut, "contrib")
    text = repr(ep.pca(X, ncp=2).supplement(quali=SPECIES).summary()).partition("categories")[2]
    assert text.split()[:4] == ["Dim.1", "v.test", "Dim.2", "v.test"]


def test_cutting_only_null_axes_loses_nothing():
    cut = ep.prcomp(X.assign(total=X.sum(axis=1)), rank=4).supplement(quali=SPECIES)
    assert_matches(cut.quali_sup.cos2.sum(axis=1), np.ones(3))


def test_kinds_that_are_not_given_again_stay():
    res = ep.prcomp(X).supplement(ind=X[:2], quali=SPECIES).supplement(ind=X[:5], quanti=X)
    assert [len(part.coord) for part in (res.ind_sup, res.quanti_sup, res.quali_sup)] == [5, 4, 3]


def test_rows_need_no_scores():
    cells = X.to_numpy()
    expected = ep.prcomp(cells).ind
    res = ep.prcomp(cells, retx=False)
    assert_same(res.supplement(ind=sparse.csr_array(cells)).ind_sup, expected, "coord cos2 dist")
    assert_matches(res.supplement(ind=cells[0]).ind_sup.coord, expected.coord[:1])
    assert res.supplement(ind=cells[:0]).ind_sup.cos2.shape == (0, 4)
    streamed = ep.prcomp(iter([cells[:70], cells[70:]]))
    assert_same(streamed.supplement(ind=cells).ind_sup, expected, "coord cos2 dist")
    for argument in ("quanti", "quali"):
        with pytest.raises(ValueError, match="retx"):
            res.supplement(**{argument: cells[:, 0]})


@pytest.mark.parametrize(
    "form", ["series", "shuffled", "repeated", "list", "array", "dict", "kept"]
)
def test_after_dropped_rows(form):
    x, groups = X.copy(), SPECIES
    x.iloc[[3, 70], 1] = np.nan
    expected = ep.prcomp(x.dropna()).supplement(quali=SPECIES).quali_sup
    if form == "repeated":
        x.index = np.arange(150) % 7
    groups = {
        "series": groups,
        "shuffled": groups.sample(frac=1, random_state=0),
        "repeated": groups.set_axis(x.index),
        "list": list(groups),
        "array": groups.to_numpy(),
        "dict": {"Species": list(groups)},
        "kept": np.delete(groups.to_numpy(), [3, 70]),
    }[form]
    found = ep.prcomp(x, missing="drop").supplement(quali=groups).quali_sup
    assert_same(found, expected, "coord v_test dist")


def test_levels_keep_their_order_and_are_told_apart():
    factors = pd.DataFrame(
        {
            "size": pd.Categorical(["small", "big"] * 2, ["small", "unused", "big"]),
            "first": ["y", "n", "n", None],
            "second": ["n", "maybe", "n", "n"],
            "year": [2021.0, 2020, 2020, 2021],
        }
    )
    found = ep.prcomp(A).supplement(quali=factors).quali_sup
    assert list(found.coord.index) == [
        *("small", "big", "first_n", "first_y", "first_NA", "second_maybe", "second_n", 2020, 2021)
    ]
    assert list(found.eta2.index) == list(factors)
    assert_matches(found.coord.loc["first_NA"], ep.prcomp(A).x[3])


@pytest.mark.parametrize("dtype", ["f2", ">i4", ">f8", object])
def test_levels_of_any_dtype(dtype):
    codes = np.array([[2, 7], [1, 7], [2, 8], [1, 8]], dtype)
    res = ep.prcomp(A)
    assert list(res.supplement(quali=codes).quali_sup.dist.index) == [1, 2, 7, 8]
    assert list(res.supplement(quali=codes[:, 0]).quali_sup.dist.index) == [1, 2]


def test_true_and_one_are_told_apart():
    found = ep.prcomp(A).supplement(quali={"a": [True, False] * 2, "b": [1, 1, 2, 2]}).quali_sup
    assert list(found.dist.index) == ["a_False", "a_True", "b_1", "b_2"]


def test_elements_with_no_direction_get_zeros():
    constants = np.column_stack([np.zeros(150), np.resize([0.3, 0.1 + 0.2], 150)])
    res = ep.prcomp(X.assign(null=X.sum(axis=1)), scale=True)
    res = res.supplement(ind=res.center, quanti=constants, quali=["all"] * 150)
    categories, variables = res.quali_sup, res.quanti_sup
    for table in (categories.cos2, categories.v_test, categories.eta2, categories.dist):
        assert not np.asarray(table).any()
    for table in (variables.coord, variables.cor, res.ind_sup.cos2):
        assert not np.asarray(table).any()


@pytest.mark.parametrize(("factor", "offset"), [(1, 1e9), (1e200, 0), (1e-200, 0)])
@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("levels", [3, 30])
def test_offsets_and_units(factor, offset, scale, levels):
    counts = np.column_stack([(X * 10).round(), np.arange(150) % 11])
    moved = np.column_stack([counts * factor + offset, np.arange(150) * levels // 150])
    plain = np.column_stack([counts, moved[:, 5]])
    res, expected = (
        ep.pca(x, scale=scale, ncp=2, quanti_sup=4, quali_sup=5) for x in (moved, plain)
    )
    assert_same(res.quanti_sup, expected.quanti_sup, "cor cos2", 1e-12)
    assert_same(res.quali_sup, expected.quali_sup, "cos2 v_test eta2", 1e-11)


def test_v_test_of_an_uncentred_fit_with_an_offset():
    res = ep.prcomp(X + 1e6, center=False).supplement(quali=SPECIES)
    first = res.x["PC1"]
    expected = stats.zscore(first.to_numpy()).reshape(3, 50).mean(axis=1) * np.sqrt(149 / 2)
    assert_matches(res.quali_sup.v_test["Dim.1"].to_numpy(), expected, tolerance=1e-7)


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
def test_many_blocks_and_levels(layout):
    rng = np.random.default_rng(0)
    x, groups = rng.normal(size=(9000, 40)), rng.integers(0, 2000, 9000)
    res = ep.pca(layout(np.column_stack([x, groups, groups % 2])), ncp=2, quali_sup=[40, 41])
    z = pd.DataFrame(standardised(x) / x.std(0))
    means = pd.concat([z.groupby(groups).mean(), z.groupby(groups % 2).mean()])
    assert_matches(res.quali_sup.dist.to_numpy(), np.linalg.norm(means, axis=1))
    assert_same(res.supplement(quanti=x).quanti_sup, res.var, "coord cor")


def test_tables_follow_the_model():
    res = ep.prcomp(X.astype("f4")).supplement(ind=X[:3], quanti=X, quali=SPECIES)
    res = pickle.loads(pickle.dumps(res))
    flipped = res.align(-res.rotation)
    for kind in ("ind_sup", "quanti_sup", "quali_sup"):
        values = getattr(res, kind).coord.to_numpy()
        assert values.dtype == np.float32
        assert not values.flags.writeable
        assert_matches(getattr(flipped, kind).coord, -values)


@pytest.mark.parametrize("rank", [2, 4])
def test_saved_and_loaded(tmp_path, rank):
    res = ep.prcomp(X, rank=rank).supplement(ind=X[:3], quanti=X, quali=SPECIES)
    res.save(tmp_path / "model")
    assert repr(ep.dimdesc(ep.load(tmp_path / "model"))) == repr(ep.dimdesc(res))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"quali": ["a", "b"]}, "quali has 2 entries; expected 150"),
        ({"quali": SPECIES[5:]}, "quali is missing rows"),
        ({"quali": "Species"}, "quali must have one entry for each row"),
        ({"quali": np.zeros((150, 2, 2))}, r"quali must be a vector.*\(150, 2, 2\)"),
        ({"quali": pd.Series([[1]] * 150, X.index, name="tags")}, "'tags' must hold one label"),
        ({"quanti": IRIS}, "Column 'Species' of quanti"),
        ({"quanti": X.where(X < 7.9)}, "column 'Sepal.Length' holds a missing value"),
        ({"ind": X.iloc[:, 1:]}, "ind is missing column 'Sepal.Length'"),
        ({"ind": [1, 2, np.inf, 4]}, "column 2 holds an infinite value"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ep.prcomp(X).supplement(**arguments)
