"""Time from a fitted result to a PNG, against the bars that the plots must meet."""

import io
from functools import partial

import matplotlib.pyplot as plt
import numpy as np

import eigenpca as ep
from tables import table
from timing import duration, markdown, seconds


def to_png(plot, res, options) -> None:
    figure = plot(res, **options).figure
    figure.savefig(io.BytesIO(), format="png")
    plt.close(figure)


def main() -> None:
    plt.switch_backend("agg")
    athletes = ep.datasets.decathlon2()
    small = ep.prcomp(athletes.iloc[:23, :10], scale=True)
    large = ep.prcomp(table(1_000_000, 10), scale=True)
    by_meet = {"col_ind": athletes["Competition"], "add_ellipses": True}
    by_group = {"col_ind": np.random.default_rng(0).choice([*"abc"], 1_000_000)}
    cases = [
        ("Decathlon, individuals by cos2", ep.fviz_pca_ind, small, {"col_ind": "cos2"}, 1),
        ("Decathlon, groups with ellipses", ep.fviz_pca_ind, small, by_meet, 1),
        ("Decathlon, variables", ep.fviz_pca_var, small, {"col_var": "contrib"}, 1),
        ("Decathlon, biplot", ep.fviz_pca_biplot, small, {}, 1),
        ("1,000,000 individuals", ep.fviz_pca_ind, large, {}, 5),
        ("1,000,000 by cos2", ep.fviz_pca_ind, large, {"col_ind": "cos2"}, 5),
        ("1,000,000 by group", ep.fviz_pca_ind, large, by_group | {"add_ellipses": True}, 5),
        ("1,000,000, biplot", ep.fviz_pca_biplot, large, {}, 5),
    ]
    rows = []
    for name, plot, res, options, bar in cases:
        time = seconds(partial(to_png, plot, res, options), budget=1)
        rows.append([name, duration(time), f"{bar} s"])
    print(markdown(["Plot", "To PNG", "Bar"], rows))


if __name__ == "__main__":
    main()
