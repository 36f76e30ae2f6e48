"""Saved results in memory: compared bit for bit, forged with valid checksums, and fuzzed."""

import copy
import io
import re

import numpy as np
import pandas as pd

import eigenpca as ep
from eigenpca._model.saving.container import read_document, write_document
from support.label_cases import assert_same_labels

ODD_VALUES = [
    *(None, True, 0, 1, -1, 4, 10**9, 10**18, 10**30, 0.5, float("nan"), float("inf")),
    *("", "x", "S1000000000", "../../x", "1000000000B", "krylov", "princomp", "pca", "range"),
    *([], {}, [[]], [0, 10**12, 1], ["numpy", "<V1000000000", "00"], ["tuple", [], {}]),
]


def saved(res, **options):
    file = io.BytesIO()
    res.save(file, **options)
    return file.getvalue()


def loaded(data):
    return ep.load(io.BytesIO(data))


def document_of(res):
    return read_document(io.BytesIO(saved(res)))


def forged(document):
    file = io.BytesIO()
    write_document(file, document)
    return file.getvalue()


def assert_identical(actual, expected):
    """Compare two models, or parts of them."""
    assert type(actual) is type(expected)
    if isinstance(expected, np.ndarray):
        assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
        assert actual.tobytes() == expected.tobytes()
        assert actual.flags.c_contiguous
        assert actual.flags.aligned
        assert not actual.flags.writeable
    elif isinstance(expected, pd.Index):
        assert_same_labels(actual, expected)
    elif isinstance(expected, dict):
        assert_identical(tuple(actual.items()), tuple(expected.items()))
    elif isinstance(expected, tuple):
        for parts in zip(actual, expected, strict=True):
            assert_identical(*parts)
    else:
        assert actual == expected


def mutated(document, rng):
    """A copy in which one part is removed, bent, or replaced by an odd value or another part."""
    document = copy.deepcopy(document)
    places = list(_places(document))
    (parent, key), (donor, donor_key) = rng.choice(places), rng.choice(places)
    choice = rng.random()
    if choice < 0.1:
        del parent[key]
    elif choice < 0.3:
        parent[key] = copy.deepcopy(donor[donor_key])
    elif choice < 0.9 and isinstance(parent[key], np.ndarray):
        parent[key] = _bent(parent[key], rng)
    else:
        parent[key] = copy.deepcopy(rng.choice(ODD_VALUES))
    return document


def use_or_refuse(data):
    """Load a file and read all its tables. Tell whether it was accepted."""
    try:
        res = loaded(data)
        with np.errstate(all="ignore"):
            _use(res)
    except ValueError as error:
        # Forged numbers can also be too large to compute with.
        if not re.search("saved (eigenpca )?result|would overflow", str(error)):
            raise
        return False
    return True


def _use(res):
    p, k = res.rotation.shape
    tables = [res.var.coord, res.var.cor, res.var.cos2, res.var.contrib, res.eig.T]
    if res.x is not None:
        tables += [res.ind.cos2, res.ind.contrib]
        assert res.reconstruct().shape == (len(res.ind.dist), p)
    if res.n_obs is not None:
        tables.append(res.predict(np.ones((2, p))))
    tables += [part.coord for part in (res.ind_sup, res.quanti_sup, res.quali_sup) if part]
    assert all(table.shape[1] == k for table in tables)
    assert all(map(repr, (res, res.summary(), res.loadings, res.center, res.scale)))


def _places(node):
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from _places(node[key])


def _bent(array, rng):
    noisy = array.copy()
    if array.size:
        noisy.reshape(-1).view(np.uint8)[rng.randrange(array.nbytes)] = rng.randrange(256)
    with np.errstate(all="ignore"):
        recast = array.real.astype(rng.choice(["f4", "f8", "i1", "i8", "u1", "?"]))
    longer = np.concatenate([array, array])
    shapes = [array[:0], array[1:], array[..., 1:], array.T, array.ravel(), array[::-1], longer]
    return rng.choice([noisy, noisy, noisy, recast, np.zeros_like(array), *shapes])
