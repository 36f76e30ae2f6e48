"""The arguments of `pca`, on tables as people have them."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import eigenpca as ep
from support.references import assert_matches, dataset

X = dataset("decathlon2")
ROLES = {"ind_sup": X.index[23:], "quanti_sup": ["Rank", "Points"], "quali_sup": "Competition"}
POSITIONS = {"ind_sup": range(23, 27), "quanti_sup": [10, 11], "quali_sup": -1}
CODED = X.assign(Competition=X["Competition"] == "OlympicG").to_numpy(float)
TABLES = {
    "var": "coord cor cos2 contrib",
    "ind": "coord cos2 contrib dist",
    "ind_sup": "coord cos2 dist",
    "quanti_sup": "coord cor cos2",
    "quali_sup": "coord cos2 dist v_test eta2",
}


def assert_same(res, expected, elements=TABLES, tolerance=1e-9):
    for element in elements:
        for name in TABLES[element].split():
            ours, theirs = (getattr(getattr(fit, element), name) for fit in (res, expected))
            assert_matches(np.asarray(ours), np.asarray(theirs), tolerance=tolerance)


def with_gaps(*cells):
    x = X.astype({"Rank": float})
    for cell in cells:
        x.loc[cell] = np.nan
    return x


@pytest.mark.parametrize(
    "x",
    [CODED, np.asfortranarray(CODED), sparse.csr_array(CODED), X.to_numpy(), X.to_numpy().tolist()],
    ids=["C", "Fortran", "sparse", "objects", "lists"],
)
def test_arrays_go_by_position(x):
    res = ep.pca(x, **POSITIONS)
    assert_same(res, ep.pca(X, **ROLES))
    for table in (res.x, res.var.coord, res.ind_sup.dist, res.quanti_sup.cor):
        assert type(table) is np.ndarray
    assert list(res.quali_sup.eta2.index) == [12]
    assert "\nV10 " in repr(res.summary())


def test_polars():
    polars = pytest.importorskip("polars")
    x = polars.DataFrame({name: X[name].tolist() for name in X})
    res = ep.pca(x, **{**ROLES, "ind_sup": [23, 24, 25, 26]})
    assert_same(res, ep.pca(X, **ROLES))
    assert list(res.quali_sup.coord.index) == ["Decastar", "OlympicG"]


def test_integer_labels_are_labels():
    x = X.set_axis(range(12, -1, -1), axis=1).set_axis(range(100, 127))
    res = ep.pca(x, ind_sup=range(123, 127), quanti_sup=[2, 1], quali_sup=0)
    assert_same(res, ep.pca(X, **ROLES))


def test_a_tuple_is_one_label_of_a_multiindex():
    x = X.set_axis(pd.MultiIndex.from_product([["a"], X.columns]), axis=1)
    roles = {"quanti_sup": [("a", "Rank"), ("a", "Points")], "quali_sup": ("a", "Competition")}
    res = ep.pca(x, ind_sup=tuple(X.index[23:]), **roles)
    assert_same(res, ep.pca(X, **ROLES))
    assert "a.Competition=Decastar" in repr(ep.dimdesc(res))


def test_scattered_roles_and_masks():
    x = X.iloc[[23, *range(10), 24, 25, *range(10, 23), 26], [12, 0, 1, 10, *range(2, 10), 11]]
    mask = pd.Series(X.index.isin(X.index[23:]), X.index)
    assert_same(ep.pca(x, **{**ROLES, "ind_sup": mask}), ep.pca(X, **ROLES))


def test_empty_lists_select_nothing():
    res = ep.pca(CODED, ind_sup=[], quanti_sup=[], quali_sup=())
    assert res.ind_sup is res.quanti_sup is res.quali_sup is None
    assert_matches(res.x, ep.pca(CODED).x)


def test_float32_stays():
    res = ep.pca(CODED.astype("f4"), **POSITIONS)
    assert res.quali_sup.dist.dtype == res.quanti_sup.cor.dtype == np.float32
    assert_same(res, ep.pca(CODED, **POSITIONS), tolerance=1e-3)


@pytest.mark.parametrize(
    ("rows", "columns", "kept"), [(27, 3, 3), (4, 10, 3), (2, 1, 1), (9, 9, 5)]
)
def test_ncp_is_an_upper_limit(rows, columns, kept):
    res = ep.pca(CODED[:rows, :columns])
    assert len(res.sdev) == kept
    assert f"ncp = {kept}" in repr(res)
    assert "Eigenvalues" in res.summary()._repr_html_()


def test_whole_weights_repeat_rows():
    counts = np.resize([2, 0, 1, 3], 23)
    res = ep.pca(CODED, row_w=counts, **POSITIONS)
    repeated = CODED.repeat([*counts, 1, 1, 1, 1], axis=0)
    expected = ep.pca(repeated, **{**POSITIONS, "ind_sup": [-4, -3, -2, -1]})
    assert_same(res, expected, ["var", "ind_sup", "quanti_sup", "quali_sup"])
    for name, table in ep.dimdesc(expected)["Dim.1"].items():
        assert_matches(ep.dimdesc(res)["Dim.1"][name], table)


@pytest.mark.parametrize("weight", [1 / 23, 1e-320, 1e308])
def test_weights_that_are_no_counts_are_shares(weight):
    assert_same(ep.pca(X, row_w=np.full(23, weight), **ROLES), ep.pca(X, **ROLES))


def test_labelled_weights_are_matched():
    rows, columns = pd.Series(np.arange(1.0, 28), X.index), pd.Series(np.arange(1.0, 14), X.columns)
    res = ep.pca(X, row_w=rows[::-1], col_w=columns[::-1], **ROLES)
    assert_same(res, ep.pca(X, row_w=range(1, 24), col_w=range(1, 11), **ROLES))


def test_a_level_without_weight_is_left_out():
    res = ep.pca(X, row_w=(X["Competition"] == "Decastar") * 1, **ROLES)
    assert list(res.quali_sup.coord.index) == ["Decastar"]


def test_drop():
    x = with_gaps(("CLAY", "Discus"), ("Nool", "X100m"), ("CLAY", "Rank"))[::-1]
    weights = pd.Series(np.arange(1.0, 28), X.index)
    res = ep.pca(x, missing="drop", row_w=weights, **ROLES)
    roles = {**ROLES, "ind_sup": ["KARPOV", "WARNERS", "Drews"]}
    assert_same(res, ep.pca(x.dropna(), row_w=weights, **roles))
    assert list(x.index[res.gaps.dropped]) == ["CLAY"]


def test_impute(tmp_path):
    x = with_gaps(("CLAY", "Discus"), ("Nool", "X100m"), ("SEBRLE", "Rank")).iloc[::-1, ::-1]
    res = ep.pca(x, ncp=2, missing="impute", **ROLES)
    assert (x.index[res.gaps.filled_rows[0]], x.columns[res.gaps.filled_columns[0]]) == (
        "CLAY",
        "Discus",
    )
    assert_matches(res.ind_sup.coord, res.predict(x.loc[X.index[23:]], missing="impute"))
    rank = x["Rank"][4:]
    expected = res.ind.coord.corrwith(rank.fillna(rank.mean()))
    assert_matches(res.quanti_sup.cor.loc["Rank"], expected)
    res.save(tmp_path / "model")
    assert repr(ep.load(tmp_path / "model").summary()) == repr(res.summary())


def test_a_large_table_is_not_copied():
    x = pd.DataFrame(np.random.default_rng(0).normal(size=(20_000, 100)))
    x["group"] = np.arange(20_000) % 3
    roles = {"ind_sup": range(19_990, 20_000), "quanti_sup": 50, "quali_sup": "group", "ncp": 2}
    ep.pca(x, **roles)
    tracemalloc.start()
    ep.pca(x, **roles)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.3 * x.memory_usage().sum()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"quali_sup": "Event"}, "quali_sup names 'Event', which is no column of x"),
        ({"ind_sup": [23]}, r"ind_sup names 23, which is no row.*x.index\[positions\]"),
        ({"ind_sup": slice(23, 27)}, "ind_sup names slice"),
        ({"quali_sup": None}, "Column 'Competition' .* quali_sup"),
        ({"quanti_sup": "Competition"}, "'Competition' is in both"),
        ({"quanti_sup": ["Rank", "Rank"]}, "column 'Rank' more than once"),
        ({"quanti_sup": X.columns[:12]}, "leave 0 of 13 columns"),
        ({"ind_sup": X.index[1:]}, "leaves 1 of 27 rows"),
        ({"ind_sup": [True, False]}, "mask ind_sup has 2 entries; expected 27"),
        ({"row_w": [1] * 27}, "row_w has 27 entries; expected 23"),
        ({"row_w": [1, -1] + [1] * 21}, "row_w must not be negative; got -1.0 for row 'CLAY'"),
        ({"row_w": [1] + [0] * 22}, "row_w must be positive for at least 2"),
        ({"row_w": [np.nan] * 23}, "row_w must be finite"),
        ({"col_w": [0] + [1] * 9}, "col_w must be positive; got 0.0 for column 'X100m'"),
        ({"col_w": [1] * 13}, "col_w has 13 entries; expected 10"),
        ({"ncp": 0}, "ncp must be an integer of at least 1; got 0"),
        ({"scale": "yes"}, "scale must be True or False"),
        ({"missing": "mean"}, "missing must be one of"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ep.pca(X, **{**ROLES, **options})


@pytest.mark.parametrize("cell", [("CLAY", "Discus"), ("Nool", "Discus"), ("CLAY", "Rank")])
def test_a_gap_is_named(cell):
    with pytest.raises(ValueError, match="Row '{}', column '{}'.*missing=".format(*cell)):
        ep.pca(with_gaps(cell), **ROLES)


def test_errors_count_positions_in_the_whole_array():
    x = CODED.copy()
    x[5, 4] = np.nan
    with pytest.raises(ValueError, match="Row 5, column 4 "):
        ep.pca(x, ind_sup=0, quanti_sup=[0, 2])
    with pytest.raises(ValueError, match="quali_sup must be an integer from -13 to 12; got 13"):
        ep.pca(x, quali_sup=13)


def test_a_label_must_name_one_row():
    x = X.rename(index={"Nool": "CLAY"})
    assert len(ep.pca(x, **{**ROLES, "ind_sup": "Drews"}).ind_sup.dist) == 1
    with pytest.raises(ValueError, match="'CLAY', which matches 2 rows"):
        ep.pca(x, **{**ROLES, "ind_sup": "CLAY"})


def test_a_row_of_no_weight_may_hold_anything():
    res = ep.pca([[1e300, -1e300], [1, 2], [2, 1], [3, 4], [4, 3]], row_w=[0, 1, 1, 1, 1])
    np.testing.assert_allclose(res.sdev**2, [1.6, 0.4])
