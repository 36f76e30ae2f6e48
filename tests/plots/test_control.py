import numpy as np
import pytest
from numpy.testing import assert_allclose

import eigenpca as ep
from support.artists import drawn, label_boxes, points

A = np.array([[1.0, 2], [2, 1], [3, 4], [4, 3]])


def limits(ax):
    return drawn(ax, "t2_limit")[0].get_xdata()[0], drawn(ax, "spe_limit")[0].get_ydata()[0]


def test_new_rows_lie_at_their_scores_and_outliers_are_named():
    watch = ep.monitor(ep.prcomp(A), 1)
    ax = ep.fviz_monitor(watch, np.array([[4.5, 4.5], [-7.5, 12.5]]))
    assert_allclose(points(ax), [[3, 0]], atol=1e-12)
    assert_allclose(points(ax, "outlier"), [[0, 200]], atol=1e-12)
    assert [name for name, _ in label_boxes(ax)] == ["1"]
    assert limits(ax) == (watch.t2_limit, watch.spe_limit)
    assert ax.viewLim.contains(*limits(ax))


def test_the_fitted_rows_are_judged_by_their_own_limit(res):
    watch = ep.monitor(res, 3, alpha=0.2)
    ax, scores = ep.fviz_monitor(watch), watch.score()
    assert limits(ax)[0] == watch.training_t2_limit
    assert [name for name, _ in label_boxes(ax)] == list(res.x.index[scores.outlier])
    assert len(points(ax)) + len(points(ax, "outlier")) == 23


def test_one_row_can_be_drawn(res, athletes):
    watch, row = ep.monitor(res, 3), athletes.iloc[0, :10] * 2
    ax, scores = ep.fviz_monitor(watch, row), watch.score(row)
    assert_allclose(points(ax, "outlier"), [[scores.t2, scores.spe]])


def test_a_fit_is_not_a_monitor(res):
    with pytest.raises(TypeError, match=r"monitor\(res, rank\)"):
        ep.fviz_monitor(res)
