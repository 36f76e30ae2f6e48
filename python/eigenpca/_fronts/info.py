"""What is running."""

from typing import Any

from eigenpca._native import LEVEL, core, levels


def build_info() -> dict[str, Any]:
    """Describe the build of the C++ core that is in use.

    Returns
    -------
    dict
        `isa`, the instruction-set level in use; `isa_available`, those that `EIGENPCA_ISA` may
        name here; `eigen`, the version of Eigen; `compiler`; and `threads`, the default number
        of threads.
    """
    return {
        "isa": LEVEL,
        "isa_available": levels(),
        "eigen": core.eigen_version,
        "compiler": core.compiler,
        "threads": core.default_threads(),
    }
