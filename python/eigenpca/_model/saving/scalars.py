"""One label as JSON: None, bools, integers and text as they are, the rest as [kind, *parts]."""

import datetime as dt
import struct
from collections.abc import Callable
from decimal import Decimal
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

PLAIN = frozenset({type(None), bool, int, str})
_MICROSECOND = dt.timedelta(microseconds=1)


def encode_label(label: Any) -> Any:
    """Describe a label exactly, or refuse it."""
    kind = type(label)
    if kind in PLAIN:
        return label
    if kind is np.str_:
        return ["numpy text", str(label)]
    if isinstance(label, np.generic) and label.dtype.kind in "biufcmM":
        return ["numpy", label.dtype.str, label.tobytes().hex()]
    if kind not in _KINDS:
        raise TypeError(
            f"Cannot save the label {label!r}, of type {kind.__name__}. "
            "Turn such labels into text before fitting."
        )
    return [kind.__name__, *_KINDS[kind][0](label)]


def decode_label(node: Any) -> Any:
    """Rebuild a label from `encode_label`'s description."""
    if type(node) in PLAIN:
        return node
    kind, *parts = node
    return _DECODERS[kind](*parts)


def encode_zone(zone: dt.tzinfo | None) -> str | int | None:
    """Describe a time zone by its IANA name, or else its fixed offset in microseconds."""
    if zone is None:
        return None
    # zoneinfo calls the name `key`, and pytz `zone`.
    name: str | None = getattr(zone, "key", None) or getattr(zone, "zone", None)
    if name is not None:
        return name
    offset = zone.utcoffset(None)
    if offset is None:
        raise TypeError(
            f"Cannot save the time zone {zone!r}, which has no name. "
            "Convert the labels to a zoneinfo.ZoneInfo before fitting."
        )
    return offset // _MICROSECOND


def decode_zone(node: str | int | None) -> dt.tzinfo | None:
    """Rebuild a time zone. Unlike pandas' parser, ZoneInfo opens no file outside its database."""
    if node is None:
        return None
    return ZoneInfo(node) if isinstance(node, str) else dt.timezone(node * _MICROSECOND)


def _numpy_scalar(name: str, digits: str) -> Any:
    if name[1] not in "biufcmM" or "," in name:
        raise ValueError(f"a label has the unknown type {name!r}")
    (value,) = np.frombuffer(bytes.fromhex(digits), name)
    return value


def _timestamp(instant: Any, zone: Any) -> Any:
    stamp = pd.Timestamp(decode_label(instant))
    return stamp if zone is None else stamp.tz_localize("UTC").tz_convert(decode_zone(zone))


def _clock_parts(value: dt.datetime | dt.time) -> list[Any]:
    zone = encode_zone(value.tzinfo)
    if zone is not None and isinstance(value, dt.datetime):
        value = value.astimezone(decode_zone(zone))  # pytz does not mark a repeated hour by `fold`.
    return [value.replace(tzinfo=None).isoformat(), value.fold, zone]


def _clock(kind: Any) -> Callable[..., Any]:
    return lambda text, fold, zone: kind.fromisoformat(text).replace(
        fold=fold, tzinfo=decode_zone(zone)
    )


# For each type: its parts as JSON, and the value from those parts.
_KINDS: dict[type, tuple[Callable[[Any], Any], Callable[..., Any]]] = {
    float: (
        lambda value: [struct.pack(">d", value).hex()],
        lambda digits: struct.unpack(">d", bytes.fromhex(digits))[0],
    ),
    complex: (lambda value: [repr(value)], complex),
    bytes: (lambda value: [value.hex()], bytes.fromhex),
    tuple: (lambda value: map(encode_label, value), lambda *items: tuple(map(decode_label, items))),
    Decimal: (lambda value: [str(value)], Decimal),
    UUID: (lambda value: [value.hex], UUID),
    dt.date: (lambda value: [value.isoformat()], dt.date.fromisoformat),
    dt.time: (_clock_parts, _clock(dt.time)),
    dt.datetime: (_clock_parts, _clock(dt.datetime)),
    dt.timedelta: (lambda value: [value // _MICROSECOND], lambda count: int(count) * _MICROSECOND),
    pd.Timestamp: (lambda value: [encode_label(value.asm8), encode_zone(value.tz)], _timestamp),
    pd.Timedelta: (
        lambda value: [encode_label(value.asm8)],
        lambda length: pd.Timedelta(decode_label(length)),
    ),
    pd.Period: (
        lambda value: [value.ordinal, value.freqstr],
        lambda ordinal, freq: pd.Period(ordinal=ordinal, freq=freq),
    ),
    pd.Interval: (
        lambda value: [encode_label(value.left), encode_label(value.right), value.closed],
        lambda left, right, closed: pd.Interval(decode_label(left), decode_label(right), closed),
    ),
    type(pd.NA): (lambda _: [], lambda: pd.NA),
    type(pd.NaT): (lambda _: [], lambda: pd.NaT),
}
_DECODERS: dict[str, Callable[..., Any]] = {
    "numpy": _numpy_scalar,
    "numpy text": lambda text: np.str_(str(text)),
    **{kind.__name__: decode for kind, (_, decode) in _KINDS.items()},
}
