"""Tables as people really have them, through the public functions."""

import tracemalloc
from collections import deque
from decimal import Decimal
from types import MappingProxyType

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal

import eigenpca as ep

X = np.random.default_rng(0).integers(0, 9, (12, 3)).astype(float)
FRAME = pd.DataFrame(X, [f"r{row}" for row in range(12)], ["a", "b", "c"])


@pytest.fixture(params=["prcomp", "princomp", "pca"])
def fit(request):
    return getattr(ep, request.param)


def assert_same_fit(actual, expected):
    assert_allclose(actual.sdev, expected.sdev, rtol=1e-12)
    for name in ("rotation", "x"):
        assert_allclose(getattr(actual, name), getattr(expected, name), atol=1e-11)
    assert_allclose(actual.ind.cos2, expected.ind.cos2, atol=1e-11)
    assert_allclose(actual.var.cor, expected.var.cor, atol=1e-11)


def unaligned(x):
    return np.frombuffer(b"\0" + x.tobytes(), x.dtype, offset=1).reshape(x.shape)


def with_cell(value, dtype):
    frame = FRAME.astype({"b": dtype})
    frame.loc[["r4", "r7"], "b"] = value
    return frame


def test_a_text_column_points_to_quali_sup(fit):
    with pytest.raises(ValueError, match=r"'team'.*quali_sup"):
        fit(FRAME.assign(team="red"))


@pytest.mark.parametrize("cell", ["12,5", "n.d."])
def test_numbers_read_as_text(fit, cell):
    with pytest.raises(ValueError, match=f"'b'.*'{cell}' in row 'r4'"):
        fit(with_cell(cell, str))


@pytest.mark.parametrize(
    ("value", "dtype"),
    [(np.nan, float), (np.inf, float), (pd.NA, "Int64"), (None, object), (None, "double[pyarrow]")],
)
def test_missing_and_infinite_cells(fit, value, dtype):
    with pytest.raises(ValueError, match=r"'r4', column 'b'.* 2 cells.*missing="):
        fit(with_cell(value, dtype))


def test_masked_entries(fit):
    with pytest.raises(ValueError, match=r"Row 4, column 1 .* 2 cells.*missing="):
        fit(np.ma.array(X, mask=with_cell(np.nan, float).isna()))


@pytest.mark.parametrize("dtype", ["Int64", "Float64", "int8[pyarrow]", object, "u1", "Sparse"])
def test_column_types_that_hold_numbers(fit, dtype):
    assert_same_fit(fit(FRAME.astype(dtype)), fit(FRAME))
    assert_same_fit(fit(FRAME.astype({"b": dtype})), fit(FRAME))


@pytest.mark.parametrize("dtype", [bool, "boolean", "bool[pyarrow]"])
def test_booleans_and_decimals(fit, dtype):
    clean = FRAME.assign(b=(FRAME["b"] > 4) * 1.0)
    assert_same_fit(fit(clean.astype({"b": dtype}).assign(c=clean["c"].map(Decimal))), fit(clean))


@pytest.mark.parametrize(
    "values", [pd.date_range("2020", periods=12), pd.Categorical(range(12)), X[:, 0] * 1j]
)
def test_dates_categoricals_and_complex_numbers(fit, values):
    with pytest.raises(ValueError, match="Column 'odd'"):
        fit(FRAME.assign(odd=values))


@pytest.mark.parametrize(
    "labels",
    [
        pd.Index(["a", "a", "b"]),
        pd.Index([2020, 0, 1]),
        pd.Index(["größe", "身長", "🙂"]),
        pd.MultiIndex.from_tuples([("u", 1), ("u", 2), ("v", 1)], names=["group", "item"]),
    ],
)
def test_labels_are_kept(fit, labels):
    frame = pd.DataFrame(X, labels.repeat(4), labels)
    result = fit(frame)
    assert_same_fit(result, fit(X))
    pd.testing.assert_index_equal(result.var.contrib.index, frame.columns)
    pd.testing.assert_index_equal(result.ind.contrib.index, frame.index)
    assert_frame_equal(result.predict(frame), result.x)


def test_new_rows_are_matched_by_name(fit):
    result = fit(FRAME)
    assert_frame_equal(result.predict(FRAME.assign(note="text").iloc[:, ::-1]), result.x)
    assert_allclose(result.predict(FRAME.iloc[3, ::-1]), result.x.iloc[3], atol=1e-12)
    with pytest.raises(ValueError, match="missing column 'b'"):
        result.predict(FRAME.drop(columns="b"))


def test_weights_and_supplementary_columns_are_matched_by_label():
    weights = pd.Series(np.arange(1.0, 13), FRAME.index)
    assert_same_fit(ep.pca(FRAME, row_w=weights[::-1]), ep.pca(FRAME, row_w=weights.to_numpy()))
    groups = pd.DataFrame({"g": list("uuv") * 4}, FRAME.index)
    result = ep.pca(FRAME.iloc[:10])
    shuffled = result.supplement(quanti=weights.to_frame("w")[::-1], quali=groups[::-1])
    ordered = result.supplement(quanti=weights.to_frame("w")[:10], quali=groups[:10])
    assert_frame_equal(shuffled.quanti_sup.coord, ordered.quanti_sup.coord)
    assert_frame_equal(shuffled.quali_sup.coord, ordered.quali_sup.coord)


@pytest.mark.parametrize(
    "x",
    [
        np.asfortranarray(X),
        X.repeat(2, 0).repeat(3, 1)[::2, ::3],
        X[::-1, ::-1].copy()[::-1, ::-1],
        np.broadcast_to(X, X.shape),
        unaligned(X),
        X.astype(">f8"),
        X.astype("i2"),
        X.view(np.matrix),
    ],
)
def test_memory_layouts(fit, x):
    result = fit(x)
    assert_same_fit(result, fit(X))
    assert_allclose(result.predict(x), result.x, atol=1e-12)
    assert_array_equal(x, X)


@pytest.mark.parametrize(
    ("x", "message"),
    [(X[:0], r"\b0\b"), (X[:1], r"\b1\b"), (X[:, :0], "0 columns"), (FRAME[[]], "0 columns")],
)
def test_tables_that_are_too_small(fit, x, message):
    with pytest.raises(ValueError, match=message) as caught:
        fit(x)
    assert "at least" in str(caught.value).lower()


@pytest.mark.parametrize("rank", [0, 4])
def test_a_rank_out_of_range(rank):
    with pytest.raises(ValueError, match=f"from 1 to 3; got {rank}"):
        ep.prcomp(X, rank=rank)


@pytest.mark.parametrize("make", [pl.DataFrame, pa.table, pa.record_batch])
def test_polars_and_arrow_give_pandas_tables(fit, make):
    columns = {"a": X[:, 0], "b": X[:, 1].astype(int), "c": X[:, 2]}
    result, expected = fit(make(columns)), fit(pd.DataFrame(columns))
    assert_frame_equal(result.rotation, expected.rotation)
    assert_frame_equal(result.predict(make(dict(reversed(columns.items())))), expected.x)


def test_a_formula_takes_polars_data():
    data = pl.DataFrame(
        {"id": list(FRAME.index), **{name: FRAME[name].to_numpy() for name in "abc"}}
    )
    assert_frame_equal(ep.prcomp("~ . - id", data=data).rotation, ep.prcomp(FRAME).rotation)


@pytest.mark.parametrize("make", [sp.csr_array, sp.csc_matrix, sp.coo_array, sp.lil_matrix])
@pytest.mark.parametrize("dtype", ["f8", "i1"])
def test_sparse_input_equals_dense(fit, make, dtype):
    x = make(X.astype(dtype))
    result = fit(x)
    assert_same_fit(result, fit(X))
    assert_allclose(result.predict(x), result.x, atol=1e-12)


def test_a_frame_of_sparse_columns_keeps_its_labels():
    result = ep.prcomp(FRAME.astype(pd.SparseDtype(float, 0)), scale=True)
    assert_frame_equal(result.x, ep.prcomp(FRAME, scale=True).x)


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table])
def test_a_mixed_table_is_fitted_without_a_copy(make):
    numbers = np.random.default_rng(0).integers(0, 99, (3, 100_000))
    x = make({"a": numbers[0], "b": numbers[1] / 2, "c": numbers[2].astype("f4")})
    ep.prcomp(x, retx=False)  # Loads the modules.
    tracemalloc.start()
    ep.prcomp(x, retx=False)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < numbers[0].nbytes / 4


@pytest.mark.parametrize(
    "convert",
    [
        lambda frame: frame.iloc[:, ::-1].to_records(index=False),
        lambda frame: frame.iloc[:, ::-1].to_dict(),
        lambda frame: frame.iloc[:, ::-1].to_dict("records"),
        lambda frame: [row[::-1] for _, row in frame.iterrows()],
        lambda frame: [frame.iloc[0], *frame[1:].to_dict("records")],
        lambda frame: sp.dok_array(frame.to_numpy()),
    ],
)
def test_every_kind_of_table_keeps_all_its_rows(convert):
    result = ep.prcomp(FRAME)
    assert_allclose(result.predict(convert(FRAME)), result.x, atol=1e-12)
    assert_allclose(result.reconstruct(convert(result.x)), X, atol=1e-12)
    assert ep.cov(convert(FRAME[["a"]])).shape == (1, 1)
    assert ep.cov(X, convert(FRAME)).shape == ep.cov(FRAME, convert(FRAME)).shape == (3, 3)


@pytest.mark.parametrize(
    "row",
    [
        range(3),
        pa.array([0, 1, 2]),
        MappingProxyType({"c": 2, "b": 1, "a": 0}),
        np.rec.array([(2, 1.0, 0)], names="c,b,a")[0],
    ],
)
def test_every_kind_of_row_gives_a_vector(row):
    result = ep.prcomp(FRAME)
    assert np.shape(result.predict(row)) == (3,)
    assert_allclose(result.predict(row), result.predict(np.arange(3.0)))


def test_a_dict_of_dicts_is_matched_by_label():
    assert_allclose(ep.cov(FRAME, FRAME[::-1].to_dict()), ep.cov(FRAME))


def test_columns_of_unequal_length_are_named():
    with pytest.raises(ValueError, match=r"'a' has shape \(3,\), 'b' has shape \(2,\)"):
        ep.prcomp({"a": [1, 2, 3], "b": np.ones(2)})


@pytest.mark.parametrize("tables", [[FRAME, FRAME], (FRAME, FRAME[:3]), [X, X]])
def test_a_list_of_tables_is_told_what_to_do(fit, tables):
    with pytest.raises(ValueError, match=r"must be one table.*iter\(tables\).*prcomp_batch"):
        fit(tables)


def test_an_object_that_numpy_cannot_read_is_named():
    with pytest.raises(TypeError, match=r"x \(DataFrameGroupBy"):
        ep.prcomp(FRAME.groupby("a"))


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (np.ones(12), "Column 0 is constant in y, so it has no correlation"),
        (with_cell(np.nan, float), "In y: Row 'r4', column 'b'"),
        (X[:1], "y has 1 row; expected 12"),
    ],
)
def test_a_fault_in_the_second_table_is_placed_there(y, message):
    with pytest.raises(ValueError, match=message):
        ep.cor(FRAME, y)


@pytest.mark.parametrize(
    ("reference", "message"),
    [(X, "12 rows; expected 3, one for each variable"), (FRAME.T[:2], "missing variable 'c'")],
)
def test_a_reference_of_the_wrong_height(reference, message):
    with pytest.raises(ValueError, match=message):
        ep.prcomp(FRAME).align(reference)


@pytest.mark.parametrize("names", [["PC3", "PC2"], "PC2"])
@pytest.mark.parametrize("prefix", ["PC", "Dim."])
def test_a_reference_names_the_axes_that_it_flips(names, prefix):
    result = ep.prcomp(FRAME)
    reference, expected = -result.rotation[names], result.rotation.copy()
    expected[names] *= -1
    if reference.ndim == 2:
        reference.columns = reference.columns.str.replace("PC", prefix)
    assert_frame_equal(result.align(reference).rotation, expected)
    assert_frame_equal(ep.prcomp(FRAME, rank=1).align(reference).rotation, expected[["PC1"]])


def test_a_stray_column_among_named_scores_is_not_taken_for_an_axis():
    result = ep.prcomp(FRAME)
    with pytest.raises(ValueError, match="scores is missing column 'PC3'"):
        result.reconstruct(result.x[["PC1", "PC2"]].assign(id=5))


def test_a_masked_row_keeps_its_mask_anywhere_in_a_list():
    with pytest.raises(ValueError, match="Row 1, column 2 holds a missing value"):
        ep.prcomp([[1, 2, 3], np.ma.array(X[1], mask=[0, 0, 1]), X[2]])


def test_factors_may_come_from_an_index_or_any_sequence():
    levels = pd.MultiIndex.from_product([list("uvw"), range(4)], names=["site", "day"])
    result = ep.prcomp(FRAME)
    expected = result.supplement(quali=levels.to_frame().set_axis(FRAME.index)).quali_sup.eta2
    assert_frame_equal(result.supplement(quali=levels).quali_sup.eta2, expected)
    sites = levels.get_level_values("site")
    assert_frame_equal(result.supplement(quali=sites).quali_sup.eta2, expected[:1])
    assert_allclose(result.supplement(quali=deque(sites)).quali_sup.eta2, expected[:1])


@pytest.mark.parametrize("dtype", ["i8", "f8", "M8[s]", object])
def test_a_result_does_not_share_the_callers_labels(fit, dtype):
    ids = np.arange(12).astype(dtype)
    labels = pd.Index(ids, dtype=ids.dtype, copy=False)
    frame = pd.DataFrame(X, labels, labels[:3])
    result = fit(frame).supplement(ind=frame, quanti=frame)
    from_matrix = ep.princomp(covmat=pd.DataFrame(np.eye(12), labels, labels))
    expected = labels.copy(deep=True)
    ids[:] = ids[-1]
    for table in (result.x, result.ind_sup.coord, from_matrix.rotation):
        assert table.index.equals(expected)
    for table in (result.rotation, result.quanti_sup.cor):
        assert table.index.equals(expected[:3])


def test_stacks_and_streams_own_their_labels():
    ids = np.arange(100, 112)
    labels = pd.Index(ids, copy=False)
    frame = pd.DataFrame(X, labels, labels[:3])
    expected = labels.copy(deep=True)
    groups, windows = ep.prcomp_by(frame, np.arange(12) % 2), ep.prcomp_rolling(frame, 5)
    accumulator, streamed = ep.Accumulator().update(frame), ep.prcomp(iter([frame]))
    ids[:] = ids[-1]
    assert groups.x.index.equals(expected)
    assert windows.index.equals(expected[4:])
    for result in (groups[0], windows[0], accumulator.prcomp(), streamed):
        assert result.rotation.index.equals(expected[:3])
