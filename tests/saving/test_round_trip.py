import datetime as dt
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import eigenpca as ep
from support.label_cases import LABEL_CASES
from support.saved_cases import EVENTS, FITS, SQUARE, X, with_labels
from support.saved_files import assert_identical, loaded, saved


@pytest.mark.parametrize("kind", FITS)
def test_every_kind_of_result_comes_back_bit_for_bit(kind):
    res = FITS[kind]()
    back = loaded(saved(res))
    assert_identical(back._model, res._model)
    assert repr(back.summary()) == repr(res.summary())
    assert saved(back) == saved(res)


@pytest.mark.parametrize("name", LABEL_CASES)
def test_labels_keep_their_types(name):
    res = with_labels(name)
    assert_identical(loaded(saved(res))._model, res._model)


@pytest.mark.parametrize(
    "labels",
    [
        pd.bdate_range("2020", periods=4, freq="C", holidays=["2020-01-02"]),
        pd.date_range("2020", periods=4, freq=pd.DateOffset(months=1)),
    ],
)
def test_dates_survive_a_frequency_that_has_no_name(labels):
    index = loaded(saved(ep.prcomp(pd.DataFrame(SQUARE, labels)))).x.index
    assert index.equals(labels)
    assert index.freq is None


class Seasonal(dt.tzinfo):
    def utcoffset(self, moment):
        return None if moment is None else dt.timedelta(hours=1)


@pytest.mark.parametrize(
    ("label", "message"),
    [
        (frozenset("a"), "label frozenset.* into text"),
        (dt.time(1, tzinfo=Seasonal()), "time zone .*Seasonal.*ZoneInfo"),
    ],
)
def test_a_label_that_would_need_pickle_is_refused(label, message):
    with pytest.raises(TypeError, match=message):
        saved(ep.prcomp(pd.DataFrame(SQUARE, [label, 1, 2, 3])))


@pytest.mark.parametrize("kind", ["frame", "float32", "everything"])
def test_without_scores_it_predicts_the_same_bits(kind):
    res = FITS[kind]()
    back = loaded(saved(res, scores=False))
    shuffled = EVENTS.iloc[:, ::-1]
    pd.testing.assert_frame_equal(back.predict(shuffled), res.predict(EVENTS), check_exact=True)
    pd.testing.assert_frame_equal(back.var.cos2, res.var.cos2, check_exact=True)
    assert (back.x, back.ind_sup, back.gaps) == (None, None, None)
    assert repr(back.summary())


def test_without_scores_the_size_does_not_grow_with_the_rows():
    tall = pd.DataFrame(np.tile(X[:, :3], (100, 1))).rename(index=str)
    assert len(saved(ep.prcomp(tall), scores=False)) < 1500


def test_scores_must_be_a_flag():
    with pytest.raises(TypeError, match="scores"):
        saved(FITS["array"](), scores="no")


def test_an_unlabelled_result_needs_no_pandas(tmp_path):
    code = (
        "import sys, numpy, eigenpca as ep; ep.prcomp(numpy.eye(3)).save('model');"
        "ep.load('model').predict(numpy.eye(3)); sys.exit('pandas' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, cwd=tmp_path)


def test_a_large_result_comes_back_through_every_stage_of_the_buffer():
    res = ep.prcomp(np.random.default_rng(0).normal(size=(200_001, 3)))
    assert_identical(loaded(saved(res))._model, res._model)
