"""Optional dependencies."""

import importlib
from types import ModuleType


def require(module: str, extra: str) -> ModuleType:
    """Import `module`, or say which extra brings it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ImportError(
            f"This needs {module}, which comes with eigenpca's {extra!r} extra. "
            f'In a clone of eigenpca, run: pip install ".[{extra}]"'
        ) from error
