import numpy as np
import pandas as pd
import pytest

from eigenpca._printing import format_r
from support.references import read_json


def as_table(case):
    """The case as an array, Series or DataFrame, with R's NA masked."""
    cells = np.array(case["values"], dtype=object)
    missing = cells == "NA"
    values = np.where(missing, 0, cells).astype(int if case["type"] == "integer" else float)
    index, columns = case["index"], case.get("columns")
    if index is None and columns is None:
        return np.ma.masked_array(values, missing) if missing.any() else values
    nullable = pd.arrays.IntegerArray if case["type"] == "integer" else pd.arrays.FloatingArray
    if case["kind"] == "vector":
        return pd.Series(nullable(values, missing), index=index)
    # A DataFrame has labels on both sides, so R's positions stand in for those it lacks.
    n, p = values.shape
    index = index or [f"[{i + 1},]".rjust(len(str(n + 1)) + 3) for i in range(n)]
    frame = pd.DataFrame({j: nullable(values[:, j], missing[:, j]) for j in range(p)})
    return frame.set_axis(index).set_axis(columns or [f"[,{j + 1}]" for j in range(p)], axis=1)


@pytest.mark.parametrize("case", read_json("format_cases.json"), ids=lambda case: str(case["id"]))
def test_text_is_rs(case):
    text = format_r(as_table(case), digits=case["digits"], width=case["width"])
    assert text + "\n" == case["text"]
