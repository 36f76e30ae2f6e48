import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import eigenpca as ep
from support.references import REFERENCE, assert_matches, dataset


@pytest.fixture
def air():
    return pd.read_csv(REFERENCE / "missing" / "airquality.csv", index_col=0)


@pytest.mark.parametrize("fit", [ep.prcomp, ep.princomp, ep.pca])
def test_drop_is_the_fit_of_the_complete_rows(air, fit):
    res = fit(air, missing="drop")
    assert_matches(res.x, fit(air.dropna()).x)
    assert list(res.gaps.dropped) == list(np.flatnonzero(air.isna().any(axis=1)))
    assert "dropped 42 of 153 rows" in repr(res.summary())


def test_drop_reads_sparse_tables(air):
    res = ep.prcomp(sparse.csr_array(air.to_numpy()), rank=2, missing="drop")
    assert_matches(res.sdev, ep.prcomp(air.dropna(), rank=2).sdev)


def test_impute_is_the_fit_of_the_completed_table(air):
    res = ep.prcomp(air, scale=True, rank=2, missing="impute")
    assert_matches(res.x, ep.prcomp(ep.impute_pca(air), scale=True, rank=2).x)
    filled = (res.gaps.filled_rows, res.gaps.filled_columns)
    np.testing.assert_array_equal(filled, air.isna().to_numpy().nonzero())
    assert "imputed 44 in 42 of 153 rows, with rank 2" in repr(res.summary())


@pytest.mark.parametrize("missing", ["drop", "impute"])
def test_complete_table_records_nothing(air, missing):
    assert ep.prcomp(air.dropna(), rank=2, missing=missing).gaps is None


def test_rank_is_lowered_to_what_the_cells_support(air):
    assert ep.pca(air.iloc[:, :4], missing="impute").gaps.rank == 3
    orange = pd.read_csv(REFERENCE / "missing" / "orange.csv", index_col=0)
    assert ep.pca(orange, missing="impute").gaps.rank == 4


def test_rows_of_no_weight_do_not_move_the_fit(air):
    weights = np.arange(153) < 120
    res = ep.pca(air, ncp=2, row_w=weights, missing="impute")
    assert_matches(
        res.rotation, ep.pca(air[weights], ncp=2, missing="impute").rotation, tolerance=1e-6
    )


def test_column_weights_act_on_the_completed_table(air):
    options = {"ncp": 2, "col_w": np.arange(1, 7)}
    res = ep.pca(air, missing="impute", **options)
    assert_matches(res.x, ep.pca(ep.impute_pca(air), **options).x)


def test_bad_requests(air):
    with pytest.raises(ValueError, match="needs rank="):
        ep.prcomp(air, missing="impute")
    with pytest.raises(ValueError, match="'raise', 'drop', 'impute'; got 'omit'"):
        ep.prcomp(air, missing="omit")
    with pytest.raises(ValueError, match="Column 'none' is empty"):
        ep.prcomp(air.assign(none=np.nan), missing="drop")
    with pytest.raises(ValueError, match="leaves 1 of 3"):
        ep.prcomp(air[3:6], missing="drop")
    with pytest.raises(ValueError, match="Row 1, column 1 holds an infinite"):
        ep.prcomp([[1, 2], [np.nan, np.inf], [3, 1], [4, 4]], missing="drop")


@pytest.mark.parametrize(
    "options",
    [
        {"scale": True},
        {},
        {"center": False, "scale": True},
        {"center": np.arange(6.0), "scale": np.arange(1.0, 7)},
    ],
)
@pytest.mark.parametrize("rank", [2, 4])
def test_predict_gives_imputed_training_rows_their_scores(air, options, rank):
    res = ep.prcomp(air, rank=rank, missing="impute", **options)
    assert_matches(res.predict(air, missing="impute"), res.x, tolerance=1e-5)


@pytest.mark.parametrize("units", [1, 10.0 ** np.arange(10)])
def test_predict_from_a_full_model_is_the_regression_on_the_observed_cells(units):
    x = dataset("decathlon2").iloc[:, :10].to_numpy()
    res, row, gaps = ep.prcomp(x * units), x[3] + 0.1, np.isin(np.arange(10), [0, 4, 5])
    design = np.column_stack([np.ones(len(x)), x[:, ~gaps]])
    row[gaps] = np.r_[1, row[~gaps]] @ np.linalg.lstsq(design, x[:, gaps], rcond=None)[0]
    scores = res.predict(np.where(gaps, np.nan, row * units), missing="impute")
    assert_matches(res.reconstruct(scores) / units, row, tolerance=1e-6)


def test_predict_treats_each_row_alone(air):
    res = ep.prcomp(air.dropna(), scale=True, rank=3)
    together = res.predict(air[air.columns[::-1]], missing="impute")
    assert_matches(together.loc[air.dropna().index], res.x)
    assert_matches(res.predict(air.loc[5], missing="impute"), together.loc[5])


def test_predict_refuses_an_empty_row_and_infinity(air):
    res = ep.prcomp(air.dropna(), rank=2)
    with pytest.raises(ValueError, match="Row 0 is empty"):
        res.predict(np.full(6, np.nan), missing="impute")
    with pytest.raises(ValueError, match="never treated as missing"):
        res.predict([1, np.nan, np.inf, 1, 1, 1], missing="impute")
