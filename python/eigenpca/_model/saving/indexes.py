"""A pandas Index as JSON values and arrays, with its type and names."""

import json
import re
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from pandas.tseries.frequencies import to_offset

from .scalars import PLAIN, decode_label, decode_zone, encode_label, encode_zone

# NumPy reads some names, such as "S1000000000", as an order for memory: only these are parsed.
_OBJECT_DTYPES = re.compile(
    r"object|str|string\[(python|pyarrow)\]|boolean|U?Int(8|16|32|64)|Float(32|64)"
)


def encode_index(index: pd.Index, *, nested: bool = False) -> dict[str, Any]:
    """Describe the labels of one axis, or, if `nested`, the levels or categories inside them."""
    node = {**_parts(index), "names": [encode_label(name) for name in index.names]}
    if nested and node["kind"] == "range":
        # No table's shape bounds this range, so the file pays a byte for each label.
        node["padding"] = np.zeros(len(index), np.uint8)
    return node


def decode_index(node: dict[str, Any], *, nested: bool = False) -> pd.Index:
    """Rebuild the labels of one axis. The caller must check their count before using them."""
    index: pd.Index = _assemble(node).set_names([decode_label(name) for name in node["names"]])
    if nested and node["kind"] == "range" and len(index) != len(_vector(node["padding"], "u")):
        raise ValueError("a range of labels has the wrong length")
    return index


_encode = partial(encode_index, nested=True)
_decode = partial(decode_index, nested=True)


def _parts(index: Any) -> dict[str, Any]:
    if isinstance(index, pd.RangeIndex):
        return {"kind": "range", "range": [index.start, index.stop, index.step]}
    if isinstance(index, pd.MultiIndex):
        levels = [_encode(level) for level in index.levels]
        return {"kind": "multi", "levels": levels, "codes": list(map(np.asarray, index.codes))}
    if isinstance(index, pd.CategoricalIndex):
        factor = pd.Categorical(index)
        categories = {"categories": _encode(factor.categories), "ordered": factor.ordered}
        return {"kind": "categorical", **categories, "codes": factor.codes}
    if isinstance(index, pd.IntervalIndex):
        ends = {"left": _encode(index.left), "right": _encode(index.right)}
        return {"kind": "interval", **ends, "closed": index.closed}
    if isinstance(index, pd.PeriodIndex):
        return {"kind": "period", "values": index.view("i8"), "freq": index.freqstr}
    if isinstance(index, pd.DatetimeIndex):
        zone = {"zone": encode_zone(index.tz), "pytz": hasattr(index.tz, "zone")}
        return {"kind": "datetime", **_time_parts(index), **zone}
    if isinstance(index, pd.TimedeltaIndex):
        return {"kind": "timedelta", **_time_parts(index)}
    if isinstance(index.dtype, np.dtype) and index.dtype.kind in "biufc":
        return {"kind": "numbers", "values": index.to_numpy()}
    kind, text = _as_text(index.to_numpy(dtype=object).tolist())
    values = np.frombuffer(text.encode(errors="surrogatepass"), np.uint8)
    return {"kind": kind, "values": values, "dtype": _dtype_name(index.dtype)}


def _assemble(node: dict[str, Any]) -> Any:
    kind = node["kind"]
    if kind == "range":
        return pd.RangeIndex.from_range(range(*node["range"]))
    if kind == "multi":
        levels: Any = [_decode(level) for level in node["levels"]]
        return pd.MultiIndex(levels, [_vector(codes, "i") for codes in node["codes"]])
    if kind == "categorical":
        dtype = pd.CategoricalDtype(_decode(node["categories"]), node["ordered"])
        return pd.Index(pd.Categorical.from_codes(_vector(node["codes"], "i"), dtype=dtype))
    if kind == "interval":
        left, right = _decode(node["left"]), _decode(node["right"])
        if left.dtype != right.dtype:  # pandas can let this pass, and then fail on every label.
            raise ValueError("the two ends of its intervals differ in type")
        return pd.IntervalIndex.from_arrays(left, right, node["closed"])
    if kind == "period":
        return pd.PeriodIndex.from_ordinals(_vector(node["values"], "i"), freq=node["freq"])
    if kind == "datetime":
        dates = pd.DatetimeIndex(_times(node, "M8"))
        if node["zone"] is not None:
            zone: Any = decode_zone(node["zone"])
            # Given a name, pandas 2 makes a pytz zone, which it holds unequal to zoneinfo's.
            by_name = node["pytz"] and hasattr(zone, "key")
            dates = dates.tz_localize("UTC").tz_convert(zone.key if by_name else zone)
        return pd.DatetimeIndex(dates, freq=node["freq"])
    if kind == "timedelta":
        return pd.TimedeltaIndex(_times(node, "m8"), freq=node["freq"])
    if kind == "numbers":
        return pd.Index(_vector(node["values"], "biufc"))
    if kind not in ("text", "objects"):
        raise ValueError(f"labels are of the unknown kind {kind!r}")
    labels = _from_text(kind, _vector(node["values"], "u").tobytes().decode(errors="surrogatepass"))
    return pd.Index(np.fromiter(labels, object, len(labels)), dtype=_named_dtype(node["dtype"]))


def _as_text(labels: list[Any]) -> tuple[str, str]:
    """Join plain strings, which is several times quicker than the JSON that any others need."""
    types = set(map(type, labels))
    if types == {str}:
        text = "\0".join(labels)
        if text.count("\0") == len(labels) - 1:
            return "text", text
    described = labels if types <= PLAIN else list(map(encode_label, labels))
    return "objects", json.dumps(described, ensure_ascii=False, separators=(",", ":"))


def _from_text(kind: str, text: str) -> list[Any]:
    return text.split("\0") if kind == "text" else list(map(decode_label, json.loads(text)))


def _time_parts(index: Any) -> dict[str, Any]:
    return {"values": index.asi8, "unit": index.unit, "freq": _frequency_name(index)}


def _frequency_name(index: Any) -> str | None:
    """Name the frequency, unless the name would not restore it, as with a list of holidays."""
    try:
        return index.freqstr if to_offset(index.freqstr) == index.freq else None
    except ValueError:
        return None


def _times(node: dict[str, Any], kind: str) -> Any:
    if node["unit"] not in ("s", "ms", "us", "ns"):
        raise ValueError("labels have an unknown unit of time")
    return _vector(node["values"], "i").astype(f"{kind}[{node['unit']}]")


def _vector(values: Any, kinds: str) -> Any:
    if not isinstance(values, np.ndarray) or values.ndim != 1 or values.dtype.kind not in kinds:
        raise ValueError("labels are held in an array of the wrong type or shape")
    return values.copy()  # pandas needs it writable.


def _dtype_name(dtype: Any) -> str:
    """Name a dtype so that `_named_dtype` restores it; any other holds its labels as objects."""
    name = f"string[{dtype.storage}]" if dtype.name == "string" else dtype.name
    if isinstance(dtype, pd.ArrowDtype):
        name = f"arrow:{dtype.pyarrow_dtype}".replace("arrow:string", "arrow:utf8")
    try:
        _named_dtype(name)
    except (TypeError, ValueError, NotImplementedError):
        return "object"
    return str(name)


def _named_dtype(name: str) -> Any:
    if name.startswith("arrow:"):
        return pd.ArrowDtype.construct_from_string(f"{name.removeprefix('arrow:')}[pyarrow]")
    if not _OBJECT_DTYPES.fullmatch(name):
        raise ValueError(f"labels have the unknown type {name!r}")
    return pd.api.types.pandas_dtype(name)
