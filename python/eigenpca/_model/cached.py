"""Read-only objects whose attributes are computed on first use."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Generic, NoReturn, TypeVar

from eigenpca._printing.blocks import Printed

if TYPE_CHECKING:
    from collections.abc import Callable

Value = TypeVar("Value")


class cached(Generic[Value]):
    """Like `functools.cached_property`, without the lock that Python 3.11 puts around it."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self.compute, self.name, self.__doc__ = compute, compute.__name__, compute.__doc__

    def __get__(self, instance: object, owner: object = None) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]
        # Threads that race here all get the value that was stored first.
        value: Value = instance.__dict__.setdefault(self.name, self.compute(instance))
        return value


class Frozen(Printed):
    """Refuses assignment. Subclasses write to `__dict__` in their constructors."""

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"A result is read-only, so {name!r} cannot be set.")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"A result is read-only, so {name!r} cannot be deleted.")
