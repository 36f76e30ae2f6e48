"""Many fits in one native call: a batch of tables, groups of rows, or rolling windows."""

from eigenpca._many.batch import prcomp_batch
from eigenpca._many.by import prcomp_by
from eigenpca._many.rolling import prcomp_rolling

__all__ = ["prcomp_batch", "prcomp_by", "prcomp_rolling"]
