"""Files written in format version 1 must load for ever. Never regenerate them."""

import json
import struct
from pathlib import Path

import numpy as np
import pytest

import eigenpca as ep
from support.label_cases import LABEL_CASES
from support.references import assert_matches, numbers
from support.saved_cases import EVENTS, FITS
from support.saved_files import document_of

FOLDER = Path(__file__).parent
WEIGHTED = FOLDER / "version_1_weighted.pca"


def test_a_weighted_pca_still_gives_rs_tables():
    res, expected = ep.load(WEIGHTED), numbers("decathlon2_pca_weighted")
    for element in ("var", "ind", "ind.sup", "quanti.sup", "quali.sup"):
        ours = getattr(res, element.replace(".", "_"))
        for name, table in expected[element].items():
            assert_matches(getattr(ours, name.replace(".", "_")), table)
    assert_matches(res.predict(EVENTS[23:]), expected["ind.sup"]["coord"])


def test_labels_and_gaps_are_still_read():
    res = ep.load(FOLDER / "version_1_labels.pca")
    assert repr(res.x.index.tolist()) == repr(LABEL_CASES["levels"].tolist())
    assert res.x.index.names == ["group", None, 3]
    assert res.rotation.index.equals(LABEL_CASES["pandas scalars"])
    assert res.ind_sup.coord.index.equals(LABEL_CASES["quarters"])
    assert res.quanti_sup.coord.index.equals(LABEL_CASES["intervals"])
    assert res.rotation.dtypes.iloc[0] == np.float32
    assert (res.gaps.filled_rows.tolist(), res.gaps.filled_columns.tolist()) == ([1], [2])


def test_new_fields_need_a_new_version():
    assert list(document_of(FITS["everything"]())) == list(documented_read(WEIGHTED))


def test_the_documented_layout_is_enough_to_predict():
    fields = documented_read(WEIGHTED)
    centre, remainder, scale = fields["statistics"][:3]
    scores = (EVENTS.to_numpy() - centre - remainder) / scale @ fields["rotation"]
    assert scores == pytest.approx(ep.load(WEIGHTED).predict(EVENTS.to_numpy()), abs=1e-12)


def documented_read(path):
    with path.open("rb") as file:
        assert file.read(8) == b"EIGENPCA"
        version, length = struct.unpack("<II", file.read(8))
        assert version == 1
        header = file.read(length + 4)[:-4]

        def with_array(node):
            if "array" not in node:
                return node
            return np.fromfile(file, node["array"], np.prod(node["shape"])).reshape(node["shape"])

        return json.loads(header, object_hook=with_array)
