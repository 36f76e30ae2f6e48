"""The plots of factoextra and base R. Importing them does not import matplotlib."""

from eigenpca._plots.add import fviz_add
from eigenpca._plots.bars import fviz_contrib, fviz_cos2
from eigenpca._plots.control import fviz_monitor
from eigenpca._plots.gabriel import biplot
from eigenpca._plots.maps import fviz_pca_biplot, fviz_pca_ind, fviz_pca_var
from eigenpca._plots.scree import fviz_eig, screeplot

__all__ = [
    "biplot",
    "fviz_add",
    "fviz_contrib",
    "fviz_cos2",
    "fviz_eig",
    "fviz_monitor",
    "fviz_pca_biplot",
    "fviz_pca_ind",
    "fviz_pca_var",
    "screeplot",
]
