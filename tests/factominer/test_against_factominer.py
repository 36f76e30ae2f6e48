"""Every table and text that FactoMineR gives."""

import numpy as np
import pandas as pd
import pytest

import eigenpca as ep
from support.references import (
    REFERENCE,
    assert_matches,
    dataset,
    numbers,
    printed,
    read_json,
    to_pandas,
)

DECATHLON = {
    "scaled": {},
    "unscaled": {"scale": False},
    "weighted": {
        "row_w": np.resize([1, 2, 0.5], 23),
        "col_w": [1, 2, 1, 0.5, 1, 3, 1, 1, 0.25, 1],
    },
}
CAR_FACTORS = ["cyl", "vs", "am", "gear"]
OTHERS = {
    "iris": {"quali_sup": "Species", "ncp": 2},
    "iris_one_axis": {"ncp": 1},
    "cars": {
        "quali_sup": CAR_FACTORS,
        "quanti_sup": "carb",
        "ind_sup": ["Toyota Corolla", "Datsun 710"],
        "ncp": 3,
    },
    "cars_weighted": {
        "quali_sup": CAR_FACTORS,
        "quanti_sup": ["mpg", "carb"],
        "ind_sup": "Duster 360",
        "ncp": 3,
        "scale": False,
        "row_w": np.resize([1, 2.5, 0.5, 4], 31),
        "col_w": [0.01, 0.1, 3, 1, 2],
    },
    "arrests": {"ind_sup": np.arange(50) < 12, "scale": False, "ncp": 3},
    "states": {
        "quali_sup": ["Region", "Division", "Cold"],
        "quanti_sup": "Income",
        "scale": False,
        "ncp": 3,
    },
    "wide": {"quali_sup": "Kind", "quanti_sup": ["Courtelary", "Delemont"], "ncp": 10},
    "square": {},
}
LEVEL_ORDERS = {
    "gear": [5, 3, 4],
    "Region": ["Northeast", "South", "North Central", "West"],
    "Division": [
        *("New England", "Middle Atlantic", "South Atlantic", "East South Central"),
        *("West South Central", "East North Central", "West North Central", "Mountain", "Pacific"),
    ],
}


def decathlon(ncp=10, **options):
    x = dataset("decathlon2")
    roles = {"ind_sup": x.index[23:], "quanti_sup": ["Rank", "Points"], "quali_sup": "Competition"}
    return ep.pca(x, ncp=ncp, **roles, **options)


def other(case):
    x = pd.read_csv(REFERENCE / "factominer" / f"{case.partition('_')[0]}.csv", index_col=0)
    for name in x.columns.intersection(list(LEVEL_ORDERS)):
        x[name] = pd.Categorical(x[name], LEVEL_ORDERS[name])
    x = x.iloc[:, :4] if case == "iris_one_axis" else x
    return ep.pca(x, **OTHERS[case]), read_json(f"factominer/{case}.json")


def assert_tables(res, expected, *, labels=True):
    kept = len(res.sdev)
    assert_matches(res.eig.to_numpy(), expected["eig"].iloc[:kept])
    for element in ("var", "ind", "ind.sup", "quanti.sup", "quali.sup"):
        tables = getattr(res, element.replace(".", "_"))
        assert (tables is None) == (element not in expected)
        for name, table in expected.get(element, {}).items():
            ours = getattr(tables, name.replace(".", "_"))
            theirs = table if table.ndim == 1 else table.iloc[:, :kept]
            assert_matches(ours if labels else np.asarray(ours), theirs)


def assert_description(ours, expected):
    assert list(ours) == list(expected)
    for axis, tables in expected.items():
        assert list(ours[axis]) == list(tables or {})
        for name, table in (tables or {}).items():
            assert_matches(ours[axis][name], table)
            # A p-value under 1e-100 rests on the last bits of a correlation next to 1.
            np.testing.assert_allclose(ours[axis][name]["p.value"], table["p.value"], 1e-8, 1e-100)


@pytest.mark.parametrize("ncp", [10, 5, 2])
@pytest.mark.parametrize("case", DECATHLON)
def test_decathlon_tables(case, ncp):
    res = decathlon(ncp, **DECATHLON[case])
    assert len(res.sdev) == ncp
    assert_tables(res, numbers(f"decathlon2_pca_{case}"))


def test_weighted_centre_and_scale():
    res, expected = decathlon(**DECATHLON["weighted"]), numbers("decathlon2_pca_weighted")
    assert_matches(res.center, expected["centre"])
    assert_matches(res.scale, expected["ecart.type"])


@pytest.mark.parametrize("ncp", [10, 3])
def test_decathlon_summary_and_dimdesc(ncp):
    res = decathlon(ncp)
    assert repr(res.summary()) == printed("decathlon2_pca_scaled_summary")
    assert_description(ep.dimdesc(res), numbers("decathlon2_dimdesc"))


def test_reconst():
    assert_matches(decathlon().reconstruct(rank=2), numbers("decathlon2_reconst"))


@pytest.mark.parametrize("case", OTHERS)
def test_other_tables(case):
    res, reference = other(case)
    expected = to_pandas(reference["result"])
    assert res.var.coord.shape == expected["var"]["coord"].shape
    assert_tables(res, expected, labels=False)


@pytest.mark.parametrize("case", OTHERS)
def test_other_summaries(case):
    res, reference = other(case)
    assert repr(res.summary()).split("\n") == reference["summary"]


# The square's two variables tie, so their order is a matter of rounding.
@pytest.mark.parametrize("case", [case for case in OTHERS if case != "square"])
def test_other_dimdesc(case):
    res, reference = other(case)
    assert_description(ep.dimdesc(res, proba=0.3), to_pandas(reference["result"])["dimdesc"])


def test_dimdesc_text():
    res, reference = other("cars")
    assert repr(ep.dimdesc(res)).split("\n") == reference["dimdesc"]
