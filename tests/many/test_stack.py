import copy
import gc
import io
import pickle
import weakref

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal

import eigenpca as ep
from support.oracle import A
from support.stacks import awkward

KEYS = np.array([0, 1, 2, 1, 2, 2] * 5)
# Each way to fit a table of 30 rows, with the rows of its fit 1 and where their scores lie in `x`.
FRONTS = {
    "batch": (lambda x, **o: ep.prcomp_batch(x.reshape(3, 10, -1), **o), slice(10, 20), 1),
    "by": (lambda x, **o: ep.prcomp_by(x, KEYS, **o), KEYS == 1, KEYS == 1),
    "rolling": (lambda x, **o: ep.prcomp_rolling(x, 20, step=5, **o), slice(5, 25), 1),
}


@pytest.fixture(params=FRONTS)
def front(request):
    return request.param


@pytest.fixture
def fit(front):
    return FRONTS[front][0]


@pytest.fixture
def x():
    return awkward("plain", 30, 4, 0) * [1, 2, 3, 4]


@pytest.fixture
def species():
    return ep.prcomp_by(ep.datasets.iris(), "Species", rank=2)


@pytest.mark.parametrize("scale", [False, True])
def test_stacked_tables_are_those_of_the_single_fit(front, x, scale):
    fit, rows, scored = FRONTS[front]
    fits = fit(x, scale=scale, rank=2)
    single = ep.prcomp(x[rows], scale=scale, rank=2).align(fits[1])
    for name in ("coord", "cor", "cos2", "contrib"):
        assert_allclose(getattr(fits.var, name)[1], getattr(single.var, name), atol=1e-12)
    for name in ("coord", "cos2", "contrib", "dist"):
        expected = getattr(single.ind, name)[-1 if front == "rolling" else ...]
        assert_allclose(getattr(fits.ind, name)[scored], expected, atol=1e-12)
    assert_allclose(fits.total_variance[1], single.total_variance)
    assert_frame_equal(fits[1].eig, single.eig)
    assert repr(fits[1].summary()) == repr(single.summary())


def test_a_member_saves_and_loads(fit, x):
    member, file = fit(x, rank=2)[-1], io.BytesIO()
    member.save(file)
    file.seek(0)
    assert_array_equal(ep.load(file).predict(x), member.predict(x))


def test_options_that_are_off_give_none(fit, x):
    fits = fit(x, center=None, retx=False)
    assert fits.center is fits.scale is fits.x is fits[0].x is None
    assert_array_equal(fits.rotation, fit(x, center=False).rotation)
    with pytest.raises(ValueError, match="retx=True"):
        _ = fits.ind


def test_predict_scores_one_row_on_each_fit(fit, x):
    fits, new = fit(x, scale=True, rank=3), awkward("plain", 3, 4, 1)
    scores = fits.predict(new)
    assert scores.flags.writeable
    assert_allclose(scores, [member.predict(row) for member, row in zip(fits, new, strict=True)])
    assert_array_equal(fits.predict(new.tolist()), scores)


def test_predict_gives_nan_for_a_skipped_fit(fit, x):
    x[0, 0] = np.nan
    fits, new = fit(x, errors="skip"), x[1:4]
    assert np.isnan(fits.predict(new)).all(1).tolist() == [True, False, False]


def test_predict_matches_rows_and_columns_by_label(species):
    new = species.center + 1
    scores = species.predict(new)
    assert_allclose(scores, species.rotation.sum(1))
    assert scores.index.equals(species.index)
    assert_frame_equal(species.predict(new.iloc[::-1, ::-1].assign(note="text")), scores)
    assert_frame_equal(species.predict(pl.DataFrame(new.to_dict("list"))), scores)
    assert_allclose(species.predict(new.to_numpy()), scores)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda new: new.iloc[:2], "newdata is missing row 'virginica'"),
        (lambda new: new.iloc[:, 1:], "newdata is missing column 'Sepal.Length'"),
        (lambda new: new.to_numpy()[:2], "expected 3"),
        (lambda new: new.iloc[0], "expected 3"),
        (lambda new: [1, 2, 3, 4], "expected 3"),
        (lambda new: new.mask(new > 6), "Row 'virginica', column 'Sepal.Length' holds a missing"),
    ],
)
def test_predict_refuses_bad_rows(species, spoil, message):
    with pytest.raises(ValueError, match=message):
        species.predict(spoil(species.center))


def test_finding_a_member(species):
    assert len(species) == 3
    assert isinstance(species[np.int8(0)], ep.Result)
    assert_frame_equal(species[-1].x, species.by_label("virginica").x)
    with pytest.raises(IndexError, match="from -3 to 2; got 3"):
        species[3]
    for position in ("setosa", slice(2), True):
        with pytest.raises(TypeError, match="by_label"):
            species[position]
    with pytest.raises(KeyError, match="No fit is labelled 'rose'"):
        species.by_label("rose")


def test_an_array_window_is_labelled_by_its_last_position(x):
    fits = ep.prcomp_rolling(x, 10)
    assert_array_equal(fits.by_label(12).sdev, fits.sdev[3])


@pytest.mark.parametrize(
    "clone", [lambda s: s, copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s))]
)
def test_a_stack_and_its_copies_are_read_only(fit, x, clone):
    original = fit(x, scale=True)
    fits = clone(original)
    for name in ("sdev", "rotation", "x", "center", "scale", "ok", "n_obs", "total_variance"):
        array = getattr(fits, name)
        assert_array_equal(array, getattr(original, name))
        assert array.flags.c_contiguous
        assert not array.flags.writeable
    assert not fits[1].rotation.flags.writeable
    with pytest.raises(AttributeError, match="read-only"):
        fits.sdev = None


def test_a_stack_holds_none_of_the_input(fit):
    x = awkward("plain", 30, 4, 0)
    fits, watcher = fit(x), weakref.ref(x)
    del x
    gc.collect()
    assert watcher() is None
    assert fits.ok.all()


def test_later_edits_to_the_frame_do_not_reach_the_stack():
    frame = pd.DataFrame(A, columns=["a", "b"]).assign(key=[1, 1, 2, 2])
    fits = ep.prcomp_by(frame, "key")
    frame.iloc[:] = 7
    frame.index.name = "renamed"
    assert fits.index.tolist() == [1, 2]
    assert fits.x.index.name is None


def test_printing():
    frame = pd.DataFrame(np.r_[A, 3 * A, [[0, 0]]])
    fits = ep.prcomp_by(frame, ["<b>"] * 4 + ["c"] * 4 + ["d"], errors="skip")
    assert repr(fits).splitlines() == [
        "PCA of 3 groups: 2 variables, 2 components, 1 skipped",
        "",
        "Standard deviations:",
        "         PC1       PC2",
        "<b> 1.632993 0.8164966",
        "c   4.898979 2.4494897",
        "d        NaN       NaN",
    ]
    assert "&lt;b&gt;" in fits._repr_html_()
    assert ".cos2" in repr(fits.var)
    assert ".dist" in repr(fits.ind)


def test_a_large_stack_prints_a_corner():
    lines = repr(ep.prcomp_rolling(awkward("plain", 5019, 9, 0), 20)).splitlines()
    assert lines[0] == "PCA of 5,000 windows: 9 variables, 9 components"
    assert lines[2] == "Standard deviations (the first few):"
    assert len(lines) == 10
