import numpy as np
import pytest
from numpy.testing import assert_allclose

import eigenpca as ep
from eigenpca._analysis.ellipses import ELLIPSE_TYPES, outline
from support.artists import drawn, points
from support.references import numbers


def outlines(res, groups, kind, **options):
    ax = ep.fviz_pca_ind(res, col_ind=groups, add_ellipses=True, ellipse_type=kind, **options)
    return [polygon.get_xy() for polygon in drawn(ax, "ellipse")]


# R stops its t fit once no weight moves by 0.01; ours runs to convergence.
@pytest.mark.parametrize(("kind", "tolerance"), [("norm", 1e-8), ("confidence", 1e-8), ("t", 0.02)])
def test_ellipses_have_the_vertices_of_r(res, athletes, kind, tolerance):
    expected = numbers(f"decathlon2_ellipse_{kind}")["outlines"].values()
    for ours, theirs in zip(outlines(res, athletes.Competition, kind), expected, strict=True):
        positions = theirs["points"].index.astype(int) - 1
        assert_allclose(ours[positions], theirs["points"], rtol=0, atol=tolerance)


def test_hulls_have_the_vertices_of_r(res, athletes):
    expected = numbers("decathlon2_ellipse_convex")["outlines"].values()
    for ours, theirs in zip(outlines(res, athletes.Competition, "convex"), expected, strict=True):
        corners = sorted(theirs["points"].to_numpy().tolist())
        assert_allclose(sorted(ours[:-1].tolist()), corners, rtol=0, atol=1e-8)


@pytest.mark.parametrize("level", [0.5, 0.9])
def test_a_normal_ellipse_holds_its_share_of_a_normal_cloud(level):
    fit = ep.prcomp(np.random.default_rng(0).normal(size=(20_000, 2)) @ [[2, 1], [0, 1]])
    ax = ep.fviz_pca_ind(fit, add_ellipses=True, ellipse_level=level)
    (polygon,) = drawn(ax, "ellipse")
    assert polygon.get_path().contains_points(fit.x).mean() == pytest.approx(level, abs=0.01)


def test_a_t_ellipse_resists_an_outlier():
    cloud = np.vstack([np.random.default_rng(0).normal(size=(50, 2)), (100, 100)])
    assert np.ptp(outline(cloud, "t", 0.95)) < 8 < 50 < np.ptp(outline(cloud, "norm", 0.95))


@pytest.mark.parametrize("kind", ELLIPSE_TYPES)
def test_small_groups_keep_their_points_and_are_named(kind):
    fit = ep.prcomp(np.random.default_rng(0).normal(size=(8, 3)))
    groups = ["four"] * 4 + ["three"] * 3 + ["lonely"]
    with pytest.warns(UserWarning, match="fewer than 3 individuals: 'lonely'$") as caught:
        ax = ep.fviz_pca_ind(fit, col_ind=groups, add_ellipses=True, ellipse_type=kind)
    assert caught[0].filename == __file__
    assert len(drawn(ax, "ellipse")) == 2
    assert len(points(ax)) == 8


@pytest.mark.parametrize("kind", ELLIPSE_TYPES)
@pytest.mark.parametrize("direction", [(1, 2), (0, 1), (0, 0)])
def test_points_on_a_line_get_a_flat_outline(kind, direction):
    vertices = outline(np.outer([0.0, 1, 2, 5], direction), kind, 0.95)
    assert_allclose(vertices @ (direction[1], -direction[0]), 0, atol=1e-5)
    assert (np.ptp(vertices[:, 1]) > 1) == any(direction)
