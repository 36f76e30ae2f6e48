"""R's results from tests/reference, as pandas and NumPy objects."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd

from eigenpca import datasets

REFERENCE = Path(__file__).parents[1] / "reference"
SPECIAL = {"NA": np.nan, "NaN": np.nan, "Inf": np.inf, "-Inf": -np.inf}


def read_json(name):
    return json.loads((REFERENCE / name).read_text(encoding="utf-8"))


def dataset(name):
    """A data set by its lower-case name, such as "decathlon2" or "usarrests"."""
    if name in datasets.__all__:
        return getattr(datasets, name)()
    return pd.read_csv(REFERENCE / "data" / f"{name}.csv", index_col=0)


def numbers(case):
    """The result in numbers/<case>.json: nested dicts of DataFrames, Series and scalars.

    Keys are R's own ("ind.sup", "v.test"). Absent labels become a RangeIndex, and NA becomes NaN.
    """
    return to_pandas(read_json(f"numbers/{case}.json")["result"])


def printed(case):
    """R's text in print/<case>.txt as `repr` should give it: no Call block, no last newline."""
    text = (REFERENCE / "print" / f"{case}.txt").read_text(encoding="utf-8")
    return re.sub(r"\A\n?Call:\n(.+\n)+\n+", "", text).removesuffix("\n")


def to_pandas(node):
    if not isinstance(node, dict):
        return _decoded(node)
    if not {"index", "values"} <= node.keys():
        return {name: to_pandas(child) for name, child in node.items()}
    values = _decoded(node["values"])
    if "columns" in node:
        return pd.DataFrame(values, index=node["index"], columns=node["columns"])
    return pd.Series(values, index=node["index"])


def assert_matches(actual, expected, *, tolerance=1e-9):
    """Equal shapes and numbers, and equal labels wherever both sides have them."""
    assert np.shape(actual) == np.shape(expected)
    np.testing.assert_allclose(
        np.asarray(actual, float), np.asarray(expected, float), rtol=tolerance, atol=tolerance
    )
    for ours, theirs in zip(getattr(actual, "axes", ()), getattr(expected, "axes", ())):  # noqa: B905
        if not isinstance(ours, pd.RangeIndex) and not isinstance(theirs, pd.RangeIndex):
            assert list(map(str, ours)) == list(map(str, theirs))


def _decoded(value):
    if isinstance(value, list):
        return [_decoded(item) for item in value]
    return SPECIAL.get(value, value)
