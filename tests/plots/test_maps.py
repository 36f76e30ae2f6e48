import io
import pickle

import dask.dataframe as dd
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

import eigenpca as ep
from support.artists import drawn, legend_names, names, points, tips
from support.references import dataset


def test_individuals_lie_at_their_scores_on_any_pair_of_axes(res):
    ax = ep.fviz_pca_ind(res, axes=(3, 1))
    assert_allclose(points(ax), res.x[["PC3", "PC1"]])
    assert_allclose([text.xy for text in ax.texts], points(ax))
    assert names(ax) == list(res.x.index)
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Dim3 (12.4%)", "Dim1 (41.2%)")
    assert ax.get_aspect() == 1


@pytest.mark.parametrize("by", ["cos2", "contrib", "Points"])
def test_numbers_give_a_gradient(res, athletes, by):
    values = athletes[by].iloc[:23] if by == "Points" else ep.facto_summarize(res, "ind")[by]
    shuffled = athletes["Points"].sort_values()
    ax = ep.fviz_pca_ind(
        res, col_ind=shuffled if by == "Points" else by, gradient_cols=["black", "red"]
    )
    share = (values - values.min()) / (values.max() - values.min())
    assert_allclose(drawn(ax, "ind")[0].get_facecolors()[:, 0], share, atol=0.01)
    (bar,) = ax.child_axes
    assert bar.get_title("left") == by
    assert_allclose(bar.get_ylim(), (values.min(), values.max()))


@pytest.mark.parametrize(
    "palette",
    [["red", "blue"], {"OlympicG": "blue", "Decastar": "red"}, "bwr_r", plt.get_cmap("bwr_r")],
)
def test_each_group_has_a_colour_a_marker_and_a_mean(res, athletes, palette):
    groups = athletes["Competition"]
    ax = ep.fviz_pca_ind(res, col_ind=groups[::-1], palette=palette, legend_title="Meet")
    first, second = drawn(ax, "ind")
    plane = res.x.iloc[:, :2]
    assert_allclose(first.get_offsets(), plane[:11])
    assert_allclose(second.get_facecolors(), [to_rgba("blue")])
    assert len(first.get_paths()[0]) != len(second.get_paths()[0])
    assert_allclose(points(ax, "mean"), plane.groupby(groups, observed=True).mean())
    assert legend_names(ax) == ["Decastar", "OlympicG"]
    assert ax.get_legend().get_title().get_text() == "Meet"


def test_gaps_and_unused_levels_lose_no_point(res):
    groups = pd.Categorical(["b"] * 10 + [None] * 3 + ["a"] * 10, categories=["c", "b", "a"])
    ax = ep.fviz_pca_ind(res, col_ind=groups, palette=["red", "blue"], add_ellipses=True)
    assert legend_names(ax) == ["b", "a", "NA"]
    assert (len(points(ax)), len(drawn(ax, "ellipse"))) == (23, 2)
    ax = ep.fviz_pca_ind(res, col_ind=pd.array([None, *range(22)], dtype="Int64"))
    assert (drawn(ax, "ind")[0].get_facecolors()[:, 3] == 1).all()


def test_selection_keeps_colours_with_their_rows(res, athletes):
    ax = ep.fviz_pca_ind(res, col_ind=athletes["Competition"], select_ind={"contrib": 2})
    assert names(ax) == ["BOURGUIGNON", "Karpov"]
    assert_allclose(points(ax), res.x.loc[names(ax)].iloc[:, :2])
    assert names(ep.fviz_pca_var(res, select_var={"cos2": 0.7})) == ["X100m", "Long.jump"]


def test_only_correlations_are_drawn_in_the_circle(res):
    notes = ep.datasets.banknote().iloc[:, 1:]
    unscaled = ep.prcomp(notes)
    for ax, expected, circles in [
        (ep.fviz_pca_var(res), res.var.cor, 1),
        (ep.fviz_pca_var(unscaled), unscaled.var.coord, 0),
        (ep.fviz_pca_var(unscaled, correlation=True), unscaled.var.cor, 1),
        (ep.fviz_pca_var(ep.prcomp(notes, scale=[2] * 6)), unscaled.var.coord / 2, 0),
    ]:
        assert_allclose(tips(ax), expected.iloc[:, :2])
        assert [circle.radius for circle in drawn(ax, "circle")] == [1] * circles


def test_supplementary_elements_draw_themselves(supplemented):
    ax = ep.fviz_pca_ind(supplemented)
    assert_allclose(points(ax, "ind_sup"), supplemented.ind_sup.coord.iloc[:, :2])
    assert_allclose(points(ax, "quali_sup"), supplemented.quali_sup.coord.iloc[:, :2])
    ax = ep.fviz_pca_var(supplemented)
    assert_allclose(tips(ax, "quanti_sup"), supplemented.quanti_sup.cor.iloc[:, :2])
    ax = ep.fviz_pca_ind(supplemented, invisible=["ind", "quali_sup"])
    assert names(ax) == list(supplemented.ind_sup.coord.index)


def test_the_biplot_stretches_all_arrows_alike(supplemented):
    ax = ep.fviz_pca_biplot(supplemented, label="var")
    cloud, arrows = supplemented.x.to_numpy()[:, :2], supplemented.var.coord.to_numpy()[:, :2]
    factor = 0.7 * (np.ptp(cloud, axis=0) / np.ptp(arrows, axis=0)).min()
    assert_allclose(points(ax), cloud)
    assert_allclose(tips(ax), arrows * factor)
    assert_allclose(tips(ax, "quanti_sup"), supplemented.quanti_sup.coord.iloc[:, :2] * factor)
    assert names(ax) == [*supplemented.rotation.index, "Rank", "Points"]


@pytest.mark.parametrize(
    ("options", "alabama", "murder"),
    [
        ({}, (0.08761263, 0.1594932), (5.967815, 2.941814)),
        ({"scale": 0}, (0.9756604, 1.122001), (0.5358995, 0.4181809)),
        (
            {"scale": 0.5, "pc_biplot": True, "choices": (2, 3)},
            (2.991251, 1.513447),
            (0.15685729, 0.09916132),
        ),
    ],
)
def test_gabriel_scaling_is_that_of_r(options, alabama, murder):
    ax = ep.biplot(ep.prcomp(dataset("usarrests"), scale=True), label="none", **options)
    ax.figure.canvas.draw()
    top, right = ax.child_axes
    ratios = top.get_xlim()[1] / ax.get_xlim()[1], right.get_ylim()[1] / ax.get_ylim()[1]
    assert_allclose(abs(points(ax)[0]), alabama, rtol=1e-6)
    assert_allclose(abs(tips(ax)[0] * ratios), murder, rtol=1e-6)


def test_added_marks_take_columns_by_position_and_come_into_view(res, athletes):
    far = 10 * res.predict(athletes.iloc[23:])
    ax = ep.fviz_pca_ind(res, axes=(2, 3))
    assert ep.fviz_add(ax, far, axes=(2, 3), color="red") is ax
    assert_allclose(points(ax, "added"), far.iloc[:, 1:3])
    assert names(ax)[23:] == list(far.index)
    assert ax.viewLim.count_contains(points(ax, "added")) == 4
    ax = ep.fviz_add(ep.fviz_pca_var(res), [0.5, 0.25], geom="arrow", addlabel=False)
    assert_allclose(tips(ax, "added"), [[0.5, 0.25]])
    assert len(names(ax)) == 10


@pytest.mark.parametrize("kind", ["plain", "cos2", "groups"])
def test_large_clouds_keep_every_point_but_drop_labels_and_rasterise(kind):
    fit = ep.prcomp(np.random.default_rng(0).normal(size=(6000, 3)))
    by = {"plain": "red", "cos2": "cos2", "groups": fit.x[:, 0] > 0}[kind]
    ax = ep.fviz_pca_ind(fit, col_ind=by, palette=["black", "red"])
    (cloud,) = drawn(ax, "ind")
    assert cloud.get_rasterized()
    assert not ax.texts
    assert_allclose(np.sort(points(ax), axis=0), np.sort(fit.x[:, :2], axis=0))
    if kind == "groups":
        assert_allclose(cloud.get_facecolors()[:, 0], points(ax)[:, 0] > 0)


@pytest.mark.parametrize("plot", [ep.fviz_pca_biplot, ep.fviz_pca_var, ep.biplot])
def test_a_null_axis_and_a_constant_column_can_be_drawn(plot):
    ax = plot(ep.prcomp(np.array([[1.0, 5], [2, 5], [4, 5]])))
    ax.figure.canvas.draw()
    assert np.isfinite(tips(ax)).all()
    assert names(ax)[-2:] == ["0", "1"]


@pytest.mark.parametrize("tighten", [False, True])
def test_given_axes_are_used_with_their_keys_inside_the_figure(res, athletes, tighten):
    before = dict(plt.rcParams)
    figure = Figure()
    ax = figure.subplots()
    assert ep.fviz_pca_biplot(res, col_ind=athletes.Competition, col_var="cos2", ax=ax) is ax
    if tighten:
        figure.tight_layout()
    figure.savefig(io.BytesIO(), format="png")
    assert len(names(ax)) == 33
    for key in (ax.get_legend(), *ax.child_axes):
        assert ax.bbox.x1 < key.get_tightbbox().x0 < key.get_tightbbox().x1 < figure.bbox.x1
    assert not plt.get_fignums()
    assert dict(plt.rcParams) == before


def test_a_figure_can_be_pickled(res):
    (ax,) = pickle.loads(pickle.dumps(ep.biplot(res, label="var").figure)).axes
    ax.figure.canvas.draw()
    assert names(ax) == list(res.rotation.index)


def test_a_dask_fit_keeps_its_labels(res, athletes):
    lazy = ep.prcomp(dd.from_pandas(athletes.iloc[:23, :10], 2, sort=False), scale=True)
    options = {"col_ind": athletes["Competition"][::-1], "repel": False}
    ours, eager = (ep.fviz_pca_biplot(fit, **options) for fit in (lazy, res))
    assert names(ours) == names(eager)
    assert_allclose(points(ours), points(eager))
    assert list(ep.facto_summarize(lazy, "ind").index) == list(res.x.index)


@pytest.mark.parametrize("plot", [ep.fviz_pca_ind, ep.fviz_pca_biplot, ep.biplot])
def test_rows_placed_on_a_fit_without_scores_are_its_individuals(res, athletes, plot):
    streamed = ep.prcomp(iter([athletes.iloc[:23, :10]]), scale=True).supplement(ind=athletes[:9])
    assert_allclose(points(plot(streamed)), points(plot(res))[:9])
    with pytest.raises(ValueError, match="col_ind must be one of 'coord', 'cos2'"):
        ep.fviz_pca_ind(streamed, col_ind="contrib")


@pytest.mark.parametrize(("count", "unused"), [(3, 13), (10, 0), (18, 3), (250, 0)])
def test_no_two_groups_share_a_default_colour(count, unused):
    fit = ep.prcomp(np.random.default_rng(0).normal(size=(6000, 2)))
    levels = np.linspace(0, count + unused - 2, count).round() if unused else np.arange(count)
    groups = pd.Categorical(np.resize(levels, 6000), range(count + unused))
    (cloud,) = drawn(ep.fviz_pca_ind(fit, col_ind=groups), "ind")
    assert len(np.unique(cloud.get_facecolors(), axis=0)) == count
