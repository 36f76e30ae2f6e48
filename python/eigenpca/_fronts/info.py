"""What is running."""

from typing import Any

from eigenpca._native import LEVEL, core, levels


def build_info() -> dict[str, Any]:
    """Describe the build of the C++ core that is in use.

    Returns
    -------
    dict
        `isa`, the instruction-set level in use; `isa_available`, those that `EIGENPCA_ISA` may
        name here; `simd`, the instructions that Eigen uses; `eigen`, its version; `compiler`; and
        `threads`, the default number of threads.
    """
    return {
        "isa": LEVEL,
        "isa_available": levels(),
        "simd": core.simd,
        "eigen": core.eigen_version,
        "compiler": core.compiler,
        "threads": core.default_threads(),
    }
