import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest

import eigenpca as ep

CASES = [
    (ep.fviz_pca_ind, {"axes": (1, 11)}, "axes must be an integer from 1 to 10; got 11"),
    (ep.fviz_pca_var, {"axes": (0, 1)}, "from 1 to 10; got 0"),
    (ep.fviz_pca_biplot, {"axes": (2, 2)}, "different axes"),
    (ep.fviz_pca_ind, {"axes": 1}, "pair of axes"),
    (ep.fviz_pca_ind, {"col_ind": ["a"] * 27}, "col_ind has 27 entries; expected 23"),
    (ep.fviz_pca_ind, {"col_ind": ("a", "b") * 3}, "col_ind has 6 entries; expected 23"),
    (ep.fviz_pca_ind, {"col_ind": np.ones((23, 2))}, "col_ind must be one column"),
    (ep.fviz_pca_ind, {"col_ind": {"CLAY": "a"}}, "col_ind is missing rows 'SEBRLE'"),
    (ep.fviz_pca_ind, {"col_ind": "Competition"}, "'Competition' is not a colour.*cos2.*each row"),
    (ep.fviz_pca_ind, {"col_ind": "cos2", "gradient_cols": ["red"]}, "at least two colours"),
    (ep.fviz_pca_var, {"col_var": [*"ababababab"], "palette": ["red"]}, "1 colours for 2 groups"),
    (ep.fviz_pca_var, {"col_var": [*"ababababab"], "palette": {"a": "red"}}, "the group 'b'"),
    (ep.fviz_pca_var, {"col_var": [*"ababababab"], "palette": "jco"}, "'jco' is not a matplotlib"),
    (ep.fviz_pca_ind, {"ellipse_type": "oval"}, "ellipse_type must be one of 'norm'"),
    (ep.fviz_pca_ind, {"ellipse_level": 95}, r"ellipse_level must be a number in \(0, 1\)"),
    (ep.fviz_pca_var, {"select_var": {"name": ["Swim"]}}, "select_var names 'Swim'.*X100m"),
    (ep.fviz_pca_var, {"select_var": {"cos2": 0.9}}, "keeps nothing; the largest is 0.75"),
    (ep.fviz_pca_ind, {"select_ind": {"best": 3}}, "a key of select_ind must be one of"),
    (ep.fviz_pca_ind, {"select_ind": 3}, "select_ind must be a dict"),
    (ep.fviz_pca_ind, {"invisible": "rows"}, "invisible must be one of"),
    (ep.fviz_pca_ind, {"ax": np.empty(2)}, "ax must be one matplotlib Axes"),
    (ep.biplot, {"choices": (1, 12)}, "choices must be an integer from 1 to 10"),
    (ep.fviz_pca_ind, {"invisible": None}, "invisible must be one of .* got None"),
    (ep.fviz_pca_var, {"correlation": "no"}, "correlation must be True or False"),
    (ep.biplot, {"pc_biplot": "no"}, "pc_biplot must be True or False"),
    (ep.biplot, {"scale": 2}, r"scale must be a number in \[0, 1\]"),
    (ep.fviz_eig, {"ncp": 0}, "ncp must be an integer of at least 1"),
    (ep.fviz_eig, {"curve": 3}, "curve must be a result of choose_rank"),
    (ep.screeplot, {"type": "pie"}, "type must be one of 'barplot', 'lines'"),
    (ep.fviz_contrib, {"choice": "row"}, "choice must be one of 'var', 'ind'"),
    (ep.fviz_cos2, {"axes": (1, 11)}, "from 1 to 10; got 11"),
]


@pytest.mark.parametrize(("plot", "options", "message"), CASES)
def test_bad_options_are_named_and_draw_nothing(res, plot, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        plot(res, **options)
    assert not plt.get_fignums()


def test_results_that_cannot_be_mapped_say_why(athletes):
    events = athletes.iloc[:, :10]
    with pytest.raises(ValueError, match=r"two components.*larger rank"):
        ep.fviz_pca_var(ep.prcomp(events, rank=1))
    with pytest.raises(ValueError, match="retx"):
        ep.fviz_pca_ind(ep.prcomp(events, retx=False))
    crowd = ep.prcomp(np.random.default_rng(0).normal(size=(2000, 2)))
    with pytest.raises(ValueError, match=r"2,000 labels.*select_ind"):
        ep.fviz_pca_ind(crowd, label="all")
    with pytest.raises(ValueError, match="col_ind has 2,000 groups, and at most 250"):
        ep.fviz_pca_ind(crowd, col_ind=np.arange(2000).astype(str))
    with pytest.raises(TypeError, match="res must be a result of prcomp"):
        ep.fviz_eig(events)


def test_bad_coordinates_are_not_added(res):
    ax = ep.fviz_pca_ind(res)
    before = ax.get_children()
    with pytest.raises(ValueError, match="axes must be an integer from 1 to 2; got 3"):
        ep.fviz_add(ax, res.x.iloc[:, :2], axes=(1, 3))
    with pytest.raises(ValueError, match="Row 'SEBRLE', column 'PC1' holds a missing value"):
        ep.fviz_add(ax, res.x.shift())
    assert ax.get_children() == before


@pytest.mark.parametrize("package", ["matplotlib", "textalloc"])
def test_a_missing_extra_is_named_only_on_drawing(package):
    script = f"""
import sys
sys.modules[{package!r}] = None
import eigenpca as ep
plot, res = ep.fviz_pca_ind, ep.prcomp([[1, 2], [2, 1], [3, 4]])
try:
    plot(res)
except ImportError as error:
    print(error)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert package in run.stdout
    assert "'plot' extra" in run.stdout
