"""Finds SciPy's LAPACK for the core, which asks only when a matrix is large."""

import importlib
import re

# c: char *, i: int *, d: double *. A build with 64-bit sizes has other signatures.
_SIGNATURES = {
    "dsytrd": "cididdddii",
    "dstedc": "cidddidiiii",
    "dgesdd": "ciididdididiii",
}
_TYPES = {"c": r"char \*", "i": r"int \*", "d": r"(?:\w+_d|double) \*"}


def routines() -> dict[str, object]:
    """Give a capsule for each routine, or nothing if any is not what the core expects."""
    exported = importlib.import_module("scipy.linalg.cython_lapack").__pyx_capi__
    found = {name: exported.get(name) for name in _SIGNATURES}
    for name, letters in _SIGNATURES.items():
        arguments = ", ".join(_TYPES[letter] for letter in letters)
        if not re.search(rf'"void \({arguments}\)"', repr(found[name])):
            return {}
    return found
