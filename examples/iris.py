"""Irises: the formula interface, against a bare singular value decomposition."""

from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd

import eigenpca as ep

iris = ep.datasets.iris()
res = ep.prcomp("~ Sepal.Length + Sepal.Width + Petal.Length + Petal.Width", data=iris)
print(res, res.summary(), sep="\n\n")

sizes = iris.drop(columns="Species")
parts = ep.svd(ep.scale(sizes, scale=False))
v = pd.DataFrame(parts.v, index=sizes.columns, columns=res.rotation.columns)
print(f"\nFrom svd: d / sqrt(n - 1), and V\n{ep.format_r(parts.d / (len(iris) - 1) ** 0.5)}")
print(ep.format_r(v))

plt.style.use("tableau-colorblind10")
_, flowers = plt.subplots(layout="constrained")
flowers.set(title="U: the flowers", xlabel="PC1", ylabel="PC2", aspect="equal", xlim=(-0.25, 0.3))
for marker, (species, rows) in zip("o^s", iris.groupby("Species", observed=True), strict=True):
    flowers.scatter(*parts.u[rows.index, :2].T, marker=marker, s=18, label=species)
flowers.legend(title="Species", loc="lower right")

_, variables = plt.subplots(layout="constrained")
variables.set(title="V: the variables", xlabel="PC1", ylabel="PC2", aspect="equal")
variables.set(xlim=(-1.1, 1.1), ylim=(-1.1, 1.1))
variables.locator_params(nbins=5)
variables.grid(alpha=0.3)

figures = {
    "biplot": ep.biplot(res),
    "groups": ep.fviz_pca_biplot(res, col_ind=iris["Species"], add_ellipses=True),
    "svd_u": flowers,
    "svd_v": ep.fviz_add(variables, v, geom="arrow"),
}
Path("figures").mkdir(exist_ok=True)
for name, ax in figures.items():
    ax.figure.savefig(f"figures/iris_{name}.png")
print(f"\nSaved {len(figures)} figures in figures/")
