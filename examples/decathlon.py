"""Decathletes: a scaled PCA with supplementary athletes, numbers and groups."""

from pathlib import Path

import eigenpca as ep

decathlon = ep.datasets.decathlon2()
res = ep.prcomp(decathlon.iloc[:23, :10], scale=True)
print(res, res.summary(), sep="\n\n")

extended = res.supplement(
    ind=decathlon.iloc[23:], quanti=decathlon[["Rank", "Points"]], quali=decathlon[["Competition"]]
)
tables = {
    "Eigenvalues": res.eig,
    "Variables: coordinates": res.var.coord,
    "Variables: contributions": res.var.contrib,
    "Individuals: cos2": res.ind.cos2.head(),
    "Supplementary athletes": extended.ind_sup.coord,
    "Supplementary numbers": extended.quanti_sup.coord,
    "Competitions": extended.quali_sup.coord,
}
for title, table in tables.items():
    print(f"\n{title}\n{ep.format_r(table.iloc[:, :4].round(3))}")

figures = {
    "scree": ep.fviz_eig(res, addlabels=True),
    "ind_cos2": ep.fviz_pca_ind(res, col_ind="cos2"),
    "var_contrib": ep.fviz_pca_var(res, col_var="contrib"),
    "biplot": ep.fviz_pca_biplot(res),
    "contrib_bars": ep.fviz_contrib(res, choice="var", axes=(1, 2)),
    "cos2_heatmap": ep.fviz_cos2(res, choice="var", axes=range(1, 6), geom="heatmap"),
    "ind_sup": ep.fviz_pca_ind(extended, invisible="quali_sup"),
    "var_sup": ep.fviz_pca_var(extended),
    "groups": ep.fviz_pca_ind(
        res, col_ind=decathlon["Competition"], add_ellipses=True, ellipse_type="confidence"
    ),
}
Path("figures").mkdir(exist_ok=True)
for name, ax in figures.items():
    ax.figure.savefig(f"figures/decathlon_{name}.png")
print(f"\nSaved {len(figures)} figures in figures/")
