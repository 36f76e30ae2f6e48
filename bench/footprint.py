"""Peak memory of one call. Linux with glibc only."""

import ctypes
import gc
import re
from pathlib import Path

from timing import Call


def _peak() -> int:
    return 1024 * int(re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0])


def extra_bytes(call: Call) -> int:
    """How far the resident size rises during the call, its result included."""
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak to the present size
    before = _peak()
    call()
    return max(0, _peak() - before)
