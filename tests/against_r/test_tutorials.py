"""Every table of three published tutorials, to its printed digits."""

from decimal import Decimal
from functools import cache

import numpy as np
import pandas as pd
import pytest

import eigenpca as ep
from support.references import read_json

TABLES = {table["key"]: table for table in read_json("tutorials.json")["tables"]}


def decathlon_tables():
    data = ep.datasets.decathlon2()
    active, extra = data.iloc[:23, :10], data.iloc[23:, :10]
    res = ep.prcomp(active, scale=True)
    var, ind = ep.get_pca_var(res), ep.get_pca_ind(res)
    coord = res.rotation * res.sdev
    standardised = ep.scale(extra, center=res.center, scale=res.scale)
    return {
        "active_head": active.iloc[:6, :6],
        "supplementary_head": extra.iloc[:, :6],
        "eigenvalues": ep.get_eigenvalue(res),
        "var_coord": var.coord,
        "var_contrib": var.contrib,
        "var_cos2": var.cos2,
        "ind_coord": ind.coord,
        # The published contributions sum to 100(n-1)/n, a fault that factoextra has since fixed.
        "ind_contrib": ind.contrib * 22 / 23,
        "ind_cos2": ind.cos2,
        "predict": res.predict(extra).iloc[:, :4],
        "predict_by_hand": (standardised @ res.rotation).iloc[:, :4],
        "group_coord": ind.coord.iloc[:, :2].groupby(data["Competition"], observed=True).mean(),
        "quanti_sup_head": data.iloc[:6, 10:12],
        "var_coord_by_hand": coord.iloc[:6, :4],
        "var_cos2_by_hand": coord.iloc[:6, :4] ** 2,
        "var_contrib_by_hand": (100 * coord**2 / (coord**2).sum()).iloc[:6, :4],
        "ind_coord_by_hand": res.x.iloc[:6, :4],
        "ind_cos2_by_hand": (res.x**2)
        .div((ep.scale(active) ** 2).sum(axis=1), axis=0)
        .iloc[:6, :4],
        "ind_contrib_by_hand": (100 / 23 * res.x**2 / res.sdev**2).iloc[:6, :4],
    }


def banknote_tables():
    notes = ep.datasets.banknote().drop(columns="Status").rename(index=lambda row: row + 1)
    centred, scaled = ep.scale(notes, scale=False), ep.scale(notes)
    of_cov, of_cor = ep.eigen(ep.cov(notes)), ep.eigen(ep.cov(scaled))
    res = ep.prcomp(notes, scale=True)
    scores = (centred @ of_cov.vectors).set_axis(list("123456"), axis=1)
    correlations = ep.cor(pd.concat([scores, notes], axis=1))
    return {
        "head": notes.head(6),
        "scaled_head": scaled.head(6),
        "eigen_cov_values": of_cov.values,
        "eigen_cov_vectors": of_cov.vectors,
        "eigen_cor_values": of_cor.values,
        "eigen_cor_vectors": of_cor.vectors,
        "proportion": of_cor.values / 6,
        "cumulative": np.cumsum(of_cor.values / 6),
        "eigen_scores_scaled": scaled.head(6) @ of_cor.vectors,
        "prcomp_scores": res.x.head(6),
        "summary": res.summary().importance,
        "centred_head": centred.head(6),
        "eigen_scores_unscaled": scores.head(6),
        "cor_scores_scores": correlations.iloc[:6, :6],
        "cor_scores_variables": correlations.iloc[:6, 6:],
        "cor_variables_first_two": correlations.iloc[6:, :2],
    }


def iris_tables():
    formula = "~ Sepal.Length + Sepal.Width + Petal.Length + Petal.Width"
    return {"summary": ep.prcomp(formula, data=ep.datasets.iris()).summary().importance}


TUTORIALS = {"decathlon2": decathlon_tables, "banknote": banknote_tables, "iris": iris_tables}


@cache
def computed(tutorial):
    return TUTORIALS[tutorial]()


@pytest.mark.parametrize("key", TABLES)
def test_published_table(key):
    tutorial, _, name = key.partition("_")
    table, published = computed(tutorial)[name], TABLES[key]
    texts = np.array(published["values"])
    expected, actual = texts.astype(float), np.array(table, dtype=float)
    assert actual.shape == expected.shape

    if published["sign_free"]:
        axis = 0 if published["sign_free"] == "columns" else 1
        actual *= np.sign((actual * expected).sum(axis, keepdims=True))
    last_digit = np.vectorize(lambda text: 10.0 ** Decimal(text).as_tuple().exponent)(texts)
    # A hair over half a unit, since some cells are exact ties.
    allowed = 0.500001 * last_digit
    if published.get("noise"):  # What was published as 1e-16 is zero.
        allowed = np.maximum(allowed, 1e-13)
    np.testing.assert_array_less(abs(actual - expected), allowed)

    for axis in ("index", "columns"):
        if published.get(axis):
            assert list(map(str, getattr(table, axis))) == published[axis]
