"""Lets threadpoolctl see and limit the core's threads, without importing it ourselves."""

from __future__ import annotations

import importlib.util
import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec


def announce_to_threadpoolctl() -> None:
    """Register with threadpoolctl now if it is loaded, or else as soon as it is."""
    if "threadpoolctl" in sys.modules:
        _register(sys.modules["threadpoolctl"])
    else:
        sys.meta_path.insert(0, _RegisterOnImport())


def _register(threadpoolctl: Any) -> None:
    if not hasattr(threadpoolctl, "register"):  # before its version 3.2
        return

    class Controller(threadpoolctl.LibController):  # type: ignore[misc]
        user_api = internal_api = "eigenpca"
        filename_prefixes = ("_core_",)
        check_symbols = ("eigenpca_get_num_threads",)

        def get_num_threads(self) -> int:
            return int(self.dynlib.eigenpca_get_num_threads())

        def set_num_threads(self, num_threads: int) -> None:
            self.dynlib.eigenpca_set_num_threads(num_threads)

        def get_version(self) -> str:
            return str(sys.modules["eigenpca"].__version__)

    threadpoolctl.register(Controller)


class _RegisterOnImport:
    """An import hook that leaves the finding and loading to Python, and then registers."""

    searching = False

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name != "threadpoolctl" or self.searching:
            return None
        self.searching = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self.searching = False
        if spec is not None:
            loader: Any = spec.loader
            load = loader.exec_module

            def load_and_register(module: Any) -> None:
                load(module)
                if module.__name__ == name:
                    _register(module)

            loader.exec_module = load_and_register
        return spec
