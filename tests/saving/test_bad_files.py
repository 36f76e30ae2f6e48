import io
import json
import pickle
import random
import struct
import tracemalloc
from zlib import crc32

import numpy as np
import pytest

import eigenpca as ep
from support.label_cases import LABEL_CASES
from support.saved_cases import FITS, with_labels
from support.saved_files import document_of, forged, loaded, mutated, saved, use_or_refuse

GOOD = saved(FITS["array"]())


def with_header(header, version=1):
    """A file built from the documented layout alone, with no array data."""
    start = b"EIGENPCA" + struct.pack("<II", version, len(header)) + header
    return start + struct.pack("<II", crc32(start), 0)


def array_header(dtype, shape):
    return json.dumps({"sdev": {"array": dtype, "shape": shape}}).encode()


def labels(kind, **parts):
    return {"kind": kind, "names": [None], **parts}


def object_labels(text, dtype="object"):
    return labels("objects", values=np.frombuffer(text.encode(), "u1"), dtype=dtype)


def assert_refused_cheaply(data, message):
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=message):
            loaded(data)
        assert tracemalloc.get_traced_memory()[1] < 5e6
    finally:
        tracemalloc.stop()


def test_a_cut_anywhere_is_noticed():
    for length in range(len(GOOD)):
        with pytest.raises(ValueError, match="cut off"):
            loaded(GOOD[:length])


def test_a_flipped_bit_anywhere_is_noticed():
    for position in range(len(GOOD)):
        data = bytearray(GOOD)
        data[position] ^= 1 << position % 8
        assert not use_or_refuse(data)


def test_a_path_holds_one_result_and_no_more(tmp_path):
    (tmp_path / "model").write_bytes(GOOD + b"\0")
    with pytest.raises(ValueError, match="other data follows"):
        ep.load(tmp_path / "model")


def test_foreign_files_are_refused():
    archive = io.BytesIO()
    np.savez(archive, x=np.eye(2))
    for data in (archive.getvalue(), pickle.dumps(FITS["array"]()), b"a,b\n"):
        with pytest.raises(ValueError, match="not a saved eigenpca result"):
            loaded(data)


def test_a_newer_file_asks_for_an_upgrade():
    with pytest.raises(ValueError, match=r"version 2.*up to 1\. Upgrade"):
        loaded(with_header(b"anything", version=2))


BAD_HEADERS = {
    "terabytes claimed": (array_header("<f8", [10**6, 10**6]), "cut off"),
    "negative side": (array_header("<f8", [-1]), "impossible shape"),
    "endless side": (array_header("<f8", [0, 10**30]), "impossible shape"),
    "three sides": (array_header("<f8", [1, 1, 1]), "dimension"),
    "objects": (array_header("|O", [1]), "unknown type"),
    "deep": (b"[" * 100_000, "not valid JSON"),
    "not text": (b"\xff\xff\xff", "not valid JSON"),
    "endless number": (b"9" * 100_000, "endless number"),
    "too long": (b" " * 2_000_000, "header of 2000000 bytes"),
    "no model": (b"[]", "corrupt"),
}


@pytest.mark.parametrize("name", BAD_HEADERS)
def test_a_bad_header_is_refused(name):
    header, message = BAD_HEADERS[name]
    assert_refused_cheaply(with_header(header), message)


ENDLESS = labels("range", range=[0, 10**12, 1], padding=np.zeros(1, "u1"))
CODES = np.zeros(6, "i1")


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("rotation", np.ones((2, 3)), "statistics does not fit"),
        ("rotation", np.ones((3, 0)), "sdev does not fit"),
        ("rotation", np.full((3, 3), np.nan), "rotation does not fit"),
        ("sdev", np.ones(3, "f4"), "sdev does not fit"),
        ("sdev", np.array([1.0, 0, 1]), "sdev does not fit"),
        ("all_sdev", np.ones(2), "number of components"),
        ("statistics", np.ones((4, 3)), "statistics does not fit"),
        ("scores", np.ones((6, 2)), "scores does not fit"),
        ("dist", None, "dist does not fit"),
        ("n_obs", 7, "scores does not fit"),
        ("divisor", 0.0, "divisor does not fit"),
        ("front", "eval", "front does not fit"),
        ("row_weights", np.ones(5), "row_weights does not fit"),
        ("column_weights", -np.ones(3), "column_weights does not fit"),
        ("supplementary", {"ind_sup": {"__class__": [np.ones(1), None]}}, "supplementary"),
        ("index", ENDLESS, "index does not fit"),
        ("index", labels("multi", levels=[ENDLESS], codes=[CODES]), "wrong length"),
        ("index", labels("categorical", categories=ENDLESS, codes=CODES), "wrong length"),
        (
            "index",
            labels("datetime", values=CODES, unit="s", zone="../x", freq=None),
            "ZoneInfo keys",
        ),
        ("index", object_labels("[1,2,3,4,5,6]", "S1000000000"), "unknown type"),
        ("index", object_labels('[["eval","1"],2,3,4,5,6]'), "eval"),
        ("index", object_labels('[["numpy","|O","0000000000000000"]]'), "unknown type"),
    ],
)
def test_parts_that_do_not_fit_are_refused_despite_valid_checksums(field, value, message):
    assert_refused_cheaply(forged(document_of(loaded(GOOD)) | {field: value}), message)


def test_categories_must_belong_to_a_factor():
    document = document_of(FITS["everything"]())
    document["supplementary"]["quali_sup"]["_factor"][0] = np.array([0.0, 5])
    assert_refused_cheaply(forged(document), "list of factors does not fit")


def test_the_ends_of_intervals_must_have_one_type():
    document = document_of(with_labels("time intervals"))
    document["index"]["left"]["zone"] = "Europe/Berlin"
    assert_refused_cheaply(forged(document), "differ in type")


def test_mutated_files_are_refused_or_usable():
    rng = random.Random(0)
    results = [fit() for fit in FITS.values()] + [with_labels(name) for name in LABEL_CASES]
    documents = list(map(document_of, results))
    accepted = [use_or_refuse(forged(mutated(rng.choice(documents), rng))) for _ in range(1500)]
    assert 50 < sum(accepted) < 750
