import numpy as np
import pytest
from numpy.testing import assert_allclose

import eigenpca as ep
from support.references import assert_matches, numbers


def test_the_table_is_that_of_factoextra(res):
    table = ep.facto_summarize(res, "var", axes=(3, 1, 2))
    assert list(table) == ["name", "Dim.3", "Dim.1", "Dim.2", "coord", "cos2", "contrib"]
    assert list(table["name"]) == list(table.index) == list(res.rotation.index)
    in_r = [0.3015564, 0.8506257, 0.17939806, 0.8466840, 0.8466840, 11.75642]
    assert_allclose(table.loc["X100m"].iloc[1:].astype(float).abs(), in_r, rtol=1e-6)


@pytest.mark.parametrize(("element", "factor"), [("var", 1), ("ind", 22 / 23)])
def test_contributions_to_a_plane_are_those_of_r(res, element, factor):
    table = ep.facto_summarize(res, element, result="contrib", select={"contrib": 23})
    assert list(table) == ["name", "contrib"]
    assert_matches(table["contrib"] * factor, numbers(f"decathlon2_contrib_{element}")["heights"])


def test_two_variables_share_their_plane_equally():
    fit = ep.prcomp(np.array([[1, 2], [2, 1], [3, 4], [4, 3]]), scale=True)
    assert_allclose(ep.facto_summarize(fit, "var")["contrib"], [50, 50])


@pytest.mark.parametrize(
    ("select", "expected"),
    [
        ({"contrib": 3}, ["X100m", "Long.jump", "Pole.vault"]),
        ({"cos2": 0.7}, ["X100m", "Long.jump"]),
        ({"cos2": 2, "name": None}, ["X100m", "Long.jump"]),
        ({"name": ["Discus", "X100m"]}, ["X100m", "Discus"]),
        ({"name": "Discus"}, ["Discus"]),
        ({"contrib": 1, "name": ["Discus", "X400m"]}, ["X400m"]),
    ],
)
def test_selection(res, select, expected):
    assert list(ep.facto_summarize(res, "var", select=select).index) == expected


@pytest.mark.parametrize("element", ["ind_sup", "quanti_sup", "quali_sup"])
def test_supplementary_elements_have_no_contribution(res, supplemented, element):
    table = ep.facto_summarize(supplemented, element)
    assert "contrib" not in table
    assert_matches(table["cos2"], getattr(supplemented, element).cos2.iloc[:, :2].sum(axis=1))
    with pytest.raises(ValueError, match="contrib"):
        ep.facto_summarize(supplemented, element, select={"contrib": 1})
    with pytest.raises(ValueError, match=f"no {element}; add it with res.supplement"):
        ep.facto_summarize(res, element)


def test_a_users_edits_to_tables_do_not_reach_later_analyses():
    athletes = ep.datasets.decathlon2().iloc[:23, :10]
    edited, clean = ep.prcomp(athletes, scale=True), ep.prcomp(athletes, scale=True)
    edited.var.cos2.insert(0, "total", 1.0)
    edited.var.cor.insert(0, "total", 1.0)
    assert ep.facto_summarize(edited, "var").equals(ep.facto_summarize(clean, "var"))
    assert repr(ep.dimdesc(edited)) == repr(ep.dimdesc(clean))
