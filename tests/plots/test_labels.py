import io

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import eigenpca as ep
from support.artists import label_boxes, legend_names, names, overlaps, points

MAPS = {
    "ind": (lambda fit, groups: ep.fviz_pca_ind(fit, col_ind="cos2"), 29),
    "groups": (lambda fit, groups: ep.fviz_pca_ind(fit, col_ind=groups, add_ellipses=True), 29),
    "var": (lambda fit, groups: ep.fviz_pca_var(fit, col_var="contrib"), 12),
    "both": (lambda fit, groups: ep.fviz_pca_biplot(fit), 41),
    "gabriel": (lambda fit, groups: ep.biplot(fit, choices=(2, 3)), 33),
}


@pytest.mark.parametrize("name", MAPS)
def test_no_two_labels_overlap_at_any_resolution(supplemented, athletes, name):
    plot, count = MAPS[name]
    ax = plot(supplemented, athletes["Competition"])
    for dpi in (72, 200):
        ax.figure.set_dpi(dpi)
        boxes = label_boxes(ax)
        assert len(boxes) == count
        assert overlaps(boxes) == []
        assert all(ax.bbox.padded(1).count_contains(box.corners()) == 4 for _, box in boxes)


def test_labels_stay_apart_in_a_saved_file(res):
    ax, saved = ep.fviz_pca_biplot(res), []
    ax.figure.canvas.mpl_connect(
        "draw_event",
        lambda event: saved.append([(t, t.get_window_extent(event.renderer)) for t in ax.texts]),
    )
    ax.figure.savefig(io.BytesIO(), format="png", dpi=250, bbox_inches="tight")
    assert saved[-1][0][1].height > 25
    assert overlaps(saved[-1]) == []


def test_labels_avoid_the_points_and_repeat_exactly(res):
    first, second = (ep.fviz_pca_ind(res) for _ in range(2))
    boxes = [box for _, box in label_boxes(first)]
    assert not any(box.count_contains(first.transData.transform(points(first))) for box in boxes)
    assert [box.bounds for box in boxes] == [box.bounds for _, box in label_boxes(second)]


def test_without_repulsion_labels_sit_on_their_points_and_collide(res):
    assert overlaps(label_boxes(ep.fviz_pca_biplot(res, repel=False)))


def test_labels_follow_additions_resizing_and_restyling(res, athletes):
    ax = ep.fviz_pca_ind(res)
    for change in (
        lambda: ep.fviz_add(ax, res.predict(athletes.iloc[23:])),
        lambda: ax.figure.set_size_inches(6, 4.5),
        lambda: plt.setp(ax.texts, fontsize=11),
    ):
        ax.figure.canvas.draw()
        change()
        boxes = label_boxes(ax)
        assert (len(boxes), overlaps(boxes)) == (27, [])


def test_labels_without_room_are_left_out_with_a_warning(res):
    ax = ep.fviz_pca_ind(res, ax=plt.subplots(figsize=(2, 1.5))[1])
    with pytest.warns(UserWarning, match="of 23 labels found no free place.*enlarge"):
        boxes = label_boxes(ax)
    assert 0 < len(boxes) < 23
    assert overlaps(boxes) == []
    ax.figure.set_size_inches(8, 6)
    assert len(label_boxes(ax)) == 23


def test_labels_are_plain_text():
    odd = [r"$\bad{$", "_first", "a<b", "$5 to $6"]
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(4, 4)), odd, odd)
    fit = ep.prcomp(table)
    groups = pd.Series(odd, odd, name=odd[0])
    biplot = ep.fviz_pca_biplot(fit, col_ind=groups, col_var=table[odd[0]])
    assert names(biplot) == odd * 2
    assert legend_names(biplot) == sorted(odd)
    for ax in (biplot, ep.fviz_contrib(fit), ep.fviz_cos2(fit, "ind", geom="heatmap")):
        with plt.rc_context({"svg.fonttype": "none"}):
            ax.figure.savefig(file := io.StringIO(), format="svg")
        assert ">$5 to $6</text>" in file.getvalue()


def test_repeated_and_nested_labels_are_kept():
    index = pd.MultiIndex.from_tuples([("é", 1), ("é", 1), ("b", 2)])
    fit = ep.prcomp(pd.DataFrame([[1, 2], [1, 2], [4, 1]], index))
    boxes = label_boxes(ep.fviz_pca_ind(fit, col_ind="cos2"))
    assert [name for name, _ in boxes] == ["é, 1", "é, 1", "b, 2"]
    assert overlaps(boxes) == []
