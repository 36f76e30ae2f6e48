"""Swiss banknotes: PCA by hand with eigen(), against prcomp()."""

from pathlib import Path

import matplotlib.pyplot as plt

import eigenpca as ep

banknote = ep.datasets.banknote()
lengths = banknote.drop(columns="Status")
unscaled, scaled = ep.prcomp(lengths), ep.prcomp(lengths, scale=True)

for name, matrix, res in [("cov", ep.cov(lengths), unscaled), ("cor", ep.cor(lengths), scaled)]:
    print(f"eigen({name}(lengths))\n{ep.eigen(matrix)}")
    print(f"The same from prcomp: sdev ** 2, and the rotation\n{ep.format_r(res.sdev**2)}")
    print(ep.format_r(res.rotation), end="\n\n")
print(scaled.summary())
print("\nCorrelations of the lengths with the unscaled components")
print(ep.format_r(unscaled.var.cor.iloc[:, :2]))

_, (left, right) = plt.subplots(1, 2, figsize=(8, 4), layout="constrained")
ep.screeplot(scaled, type="lines", ax=left)
figures = {
    "scree": ep.screeplot(scaled, ax=right),
    "circle": ep.fviz_pca_var(unscaled, correlation=True),
    "scores": ep.fviz_pca_ind(unscaled, col_ind=banknote["Status"]),
    "biplot_12": ep.biplot(scaled),
    "biplot_23": ep.biplot(scaled, choices=(2, 3)),
}
Path("figures").mkdir(exist_ok=True)
for name, ax in figures.items():
    ax.figure.savefig(f"figures/banknote_{name}.png")
print(f"\nSaved {len(figures)} figures in figures/")
