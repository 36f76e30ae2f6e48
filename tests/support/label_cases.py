"""Four distinct labels of every kind that pandas has."""

import datetime as dt
from decimal import Decimal
from uuid import UUID
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pyarrow as pa

PARIS = ZoneInfo("Europe/Paris")
TEXT = ["a", "主成分", "", 'nul\0 "quoted"\n']
# The clocks go back in the middle of these hours.
HOURS = pd.date_range("2024-10-27 01:00", periods=4, freq="h", tz=PARIS, name="when")


def objects(*labels):
    return pd.Index(np.fromiter(labels, object, len(labels)), dtype=object)


LABEL_CASES = {
    "range": pd.RangeIndex(9, 1, -2, name=("a", 1)),
    "int8": pd.Index(np.int8([3, -1, 2, 7]), name=5),
    "uint64": pd.Index(np.uint64([2**64 - 1, 0, 1, 2])),
    "float32": pd.Index(np.float32([0.1, -0.0, np.nan, np.inf])),
    "complex": pd.Index([1j, 2, 3, 4]),
    "text": pd.Index(TEXT, name="name"),
    "plain text": pd.Index(["", "é", "a b", "\ud83d\ude00"], dtype=object),
    "text with a gap": pd.Index(["a", None, "c", "d"]),
    "python strings": pd.Index([*TEXT[:3], None], dtype="string[python]"),
    "pyarrow strings": pd.Index(TEXT, dtype="string[pyarrow]"),
    "arrow text": pd.Index(TEXT, dtype=pd.ArrowDtype(pa.string())),
    "arrow integers": pd.Index([2**62 + 1, None, 3, 4], dtype="int64[pyarrow]"),
    "arrow times": pd.Index(HOURS, dtype=pd.ArrowDtype(pa.timestamp("us", "Europe/Paris"))),
    "nullable integers": pd.Index(pd.array([2**62 + 1, None, 3, 4], dtype="Int64")),
    "nullable floats": pd.Index([0.1, None, 3, 4], dtype="Float32"),
    "hours in a zone": HOURS,
    "zone by name": pd.date_range("2024-03-09", periods=4, tz="America/New_York"),
    "utc": pd.date_range("2024-01-01", periods=4, freq="ME", tz="UTC"),
    "fixed offset": HOURS.tz_convert(dt.timezone(dt.timedelta(hours=5, minutes=30))),
    "business days": pd.bdate_range("2024-01-04", periods=4),
    "seconds with a gap": pd.DatetimeIndex(np.array([0, "NaT", 10**11, -5], "M8[s]")),
    "durations": pd.timedelta_range("1 day", periods=4, freq="6h"),
    "quarters": pd.period_range("2020Q1", periods=4, freq="Q-NOV"),
    "months": pd.PeriodIndex(["2020-01", None, "2020-03", "1999-12"], freq="M"),
    "intervals": pd.interval_range(0.5, 4.5, closed="left", name="bin"),
    "time intervals": pd.interval_range(HOURS[0], periods=4),
    "categories": pd.CategoricalIndex(["b", "a", None, "c"], ["z", "c", "b", "a"], ordered=True),
    "binned": pd.CategoricalIndex(pd.cut([1, 2, 3, 4], 4)),
    "levels": pd.MultiIndex.from_arrays(
        [pd.Categorical(list("baab")), HOURS, [1.5, np.nan, 2, 2]], names=["group", None, 3]
    ),
    "range levels": pd.MultiIndex.from_product([range(2), ["x", "y"]]),
    "tuples": objects(("a", 1), ("a", (2.5, None)), (), ("b",)),
    "mixed": objects(True, "1", 1.5, None),
    "odd": objects(10**30, b"\xff", float("nan"), "lone \ud800"),
    "numpy scalars": objects(np.float32(0.1), np.int16(2), np.str_("s"), np.datetime64("2020-01")),
    "standard library": objects(Decimal("1.10"), UUID(int=7), 2 - 1j, dt.timedelta(-1, 2, 3)),
    "clocks": objects(
        dt.date(2020, 2, 29),
        dt.time(1, 2, 3, 4),
        dt.datetime(2024, 10, 27, 2, 30, fold=1, tzinfo=PARIS),
        dt.datetime(1, 1, 1),
    ),
    "pandas scalars": objects(HOURS[2], pd.Timedelta(1), pd.Period("2020-01"), pd.Interval(0, 1)),
    "pandas gaps": objects(pd.NA, pd.NaT, pd.Timestamp(1), "x"),
}


def assert_same_labels(actual, expected):
    pd.testing.assert_index_equal(actual, expected, exact=True)
    assert list(map(repr, actual)) == list(map(repr, expected))
    assert getattr(actual, "freq", None) == getattr(expected, "freq", None)
