import numpy as np
import pytest
from numpy.testing import assert_allclose

import eigenpca as ep
from support.artists import drawn, heights, names
from support.oracle import A
from support.references import numbers


def ticks(axis):
    return [label.get_text() for label in axis.get_ticklabels()]


def test_scree_bars_and_line_show_percentages(res):
    ax = ep.fviz_eig(res, addlabels=True)
    assert_allclose(heights(ax), res.eig["variance.percent"])
    assert_allclose(drawn(ax, "scree")[0].get_xydata(), list(enumerate(heights(ax), 1)))
    assert names(ax)[:2] == ["41.2%", "18.4%"]


def test_a_cut_fit_shows_its_whole_spectrum_as_shares_of_the_total(res, athletes):
    ax = ep.fviz_eig(ep.prcomp(athletes.iloc[:23, :10], scale=True, rank=2), ncp=4, geom="bar")
    assert_allclose(heights(ax), res.eig["variance.percent"][:4])
    assert not ax.lines


def test_a_fit_without_a_spectrum_shows_the_kept_components():
    table = np.random.default_rng(0).normal(size=(1000, 800))
    table[:, :2] *= (90, 60)
    fit = ep.prcomp(table, rank=2, method="krylov")
    assert fit.spectrum is None
    assert_allclose(heights(ep.fviz_eig(fit)), fit.eig["variance.percent"])


def test_screeplot_shows_variances(res):
    assert_allclose(heights(ep.screeplot(res, npcs=3)), res.sdev[:3] ** 2)
    ax = ep.screeplot(res, type="lines")
    assert_allclose(ax.lines[0].get_ydata(), res.sdev**2)
    assert not ax.patches


@pytest.mark.parametrize(("choice", "unit"), [("eigenvalue", 1), ("variance", 10)])
def test_thresholds_are_drawn_in_the_units_of_the_bars(res, choice, unit):
    rule = ep.choose_rank(res, method="broken_stick")
    ax = ep.fviz_eig(res, choice=choice, curve=rule)
    assert_allclose(drawn(ax, "curve")[0].get_ydata(), unit * rule.threshold)
    assert drawn(ax, "rank")[0].get_xdata()[0] == rule.rank + 0.5


def test_a_criterion_is_drawn_on_its_own_scale(res, athletes):
    rule = ep.estim_ncp(athletes.iloc[:23, :10])
    _, twin = ep.fviz_eig(res, curve=rule).figure.axes
    assert_allclose(drawn(twin, "curve")[0].get_xydata(), rule.curve["criterion"].reset_index())


@pytest.mark.parametrize(("choice", "factor"), [("var", 1), ("ind", 22 / 23)])
def test_contribution_bars_are_those_of_r(res, choice, factor):
    expected = numbers(f"decathlon2_contrib_{choice}")
    ax = ep.fviz_contrib(res, choice=choice, axes=(1, 2))
    assert_allclose(np.multiply(heights(ax), factor), expected["heights"], rtol=1e-8)
    assert ticks(ax.xaxis) == list(expected["heights"].index)
    assert_allclose(drawn(ax, "reference")[0].get_ydata(), expected["reference"], rtol=1e-8)


def test_top_takes_the_largest_in_any_order(res):
    cos2 = res.var.cos2["Dim.2"]
    for order, expected in [("asc", cos2.nlargest(3)[::-1]), ("none", cos2[cos2 > 0.2])]:
        ax = ep.fviz_cos2(res, axes=2, top=3, sort_val=order)
        assert ticks(ax.xaxis) == list(expected.index)
        assert_allclose(heights(ax), expected)
        assert_allclose(drawn(ax, "reference")[0].get_ydata(), cos2.mean())
        assert ax.get_xlabel() == "The 3 largest of 10"


def test_a_heat_map_has_a_cell_for_each_axis(res):
    ax = ep.fviz_contrib(res, axes=range(2, 5), geom="heatmap")
    assert ticks(ax.xaxis) == ["Dim.2", "Dim.3", "Dim.4"]
    assert_allclose(ax.images[0].get_array(), res.var.contrib.loc[ticks(ax.yaxis), ticks(ax.xaxis)])
    assert_allclose(drawn(ax.child_axes[0], "reference")[0].get_ydata(), 10)


@pytest.mark.parametrize(("unit", "dtype"), [(1e200, "f8"), (1e-200, "f8"), (1e20, "f4")])
def test_percentages_survive_variances_out_of_range(unit, dtype):
    assert_allclose(heights(ep.fviz_eig(ep.prcomp((A * unit).astype(dtype)))), [80, 20], 1e-5)
