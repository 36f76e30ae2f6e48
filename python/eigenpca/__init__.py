"""Principal component analysis with R's results, on a C++ core."""

import importlib
from typing import TYPE_CHECKING

from eigenpca._fronts.getters import get_eigenvalue, get_pca_ind, get_pca_var
from eigenpca._fronts.info import build_info
from eigenpca._fronts.matrices import eigen, svd
from eigenpca._fronts.moments import cor, cov, scale
from eigenpca._fronts.prcomp import prcomp
from eigenpca._fronts.princomp import princomp
from eigenpca._model.result import Result

if TYPE_CHECKING:
    from eigenpca import datasets
    from eigenpca._analysis.cross_validation import estim_ncp
    from eigenpca._analysis.dimdesc import dimdesc
    from eigenpca._analysis.monitor import monitor
    from eigenpca._analysis.rank import choose_rank
    from eigenpca._analysis.rotation import rotate
    from eigenpca._analysis.summarize import facto_summarize
    from eigenpca._analysis.varimax import promax, varimax
    from eigenpca._fronts.formatting import format_r
    from eigenpca._fronts.loading import load
    from eigenpca._fronts.pca import pca
    from eigenpca._many import prcomp_batch, prcomp_by, prcomp_rolling
    from eigenpca._missing.impute import impute_pca
    from eigenpca._plots import (
        biplot,
        fviz_add,
        fviz_contrib,
        fviz_cos2,
        fviz_eig,
        fviz_monitor,
        fviz_pca_biplot,
        fviz_pca_ind,
        fviz_pca_var,
        screeplot,
    )
    from eigenpca._streaming.accumulator import Accumulator

__version__ = "0.1.0"

__all__ = [
    "Accumulator",
    "Result",
    "biplot",
    "build_info",
    "choose_rank",
    "cor",
    "cov",
    "datasets",
    "dimdesc",
    "eigen",
    "estim_ncp",
    "facto_summarize",
    "format_r",
    "fviz_add",
    "fviz_contrib",
    "fviz_cos2",
    "fviz_eig",
    "fviz_monitor",
    "fviz_pca_biplot",
    "fviz_pca_ind",
    "fviz_pca_var",
    "get_eigenvalue",
    "get_pca_ind",
    "get_pca_var",
    "impute_pca",
    "load",
    "monitor",
    "pca",
    "prcomp",
    "prcomp_batch",
    "prcomp_by",
    "prcomp_rolling",
    "princomp",
    "promax",
    "rotate",
    "scale",
    "screeplot",
    "svd",
    "varimax",
]

# These load on first use, so that importing eigenpca stays quick.
_LAZY_MODULES = ("datasets", "sklearn")
_LAZY_NAMES = {
    "Accumulator": "_streaming.accumulator",
    "biplot": "_plots",
    "choose_rank": "_analysis.rank",
    "dimdesc": "_analysis.dimdesc",
    "estim_ncp": "_analysis.cross_validation",
    "facto_summarize": "_analysis.summarize",
    "format_r": "_fronts.formatting",
    "fviz_add": "_plots",
    "fviz_contrib": "_plots",
    "fviz_cos2": "_plots",
    "fviz_eig": "_plots",
    "fviz_monitor": "_plots",
    "fviz_pca_biplot": "_plots",
    "fviz_pca_ind": "_plots",
    "fviz_pca_var": "_plots",
    "impute_pca": "_missing.impute",
    "load": "_fronts.loading",
    "monitor": "_analysis.monitor",
    "pca": "_fronts.pca",
    "prcomp_batch": "_many",
    "prcomp_by": "_many",
    "prcomp_rolling": "_many",
    "promax": "_analysis.varimax",
    "rotate": "_analysis.rotation",
    "screeplot": "_plots",
    "varimax": "_analysis.varimax",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in _LAZY_MODULES:
            return importlib.import_module(f"{__name__}.{name}")
        if name not in _LAZY_NAMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = importlib.import_module(f"{__name__}.{_LAZY_NAMES[name]}")
        return globals().setdefault(name, getattr(module, name))


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
