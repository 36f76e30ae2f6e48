"""A factorisation that fails, with or without saying so, is replaced by another."""

import pathlib

import pytest

from support.children import run

SCRIPT = """
import ctypes
import numpy as np
import eigenpca as ep
import eigenpca._native.lapack
sys.path.insert(0, os.environ["TESTS"])
from support.oracle import assert_contract, with_spectrum

failure, called, alive = os.environ["FAILURE"], set(), []
value = 1.0 if failure in ("absent", "reported") else float(failure)
new_capsule = ctypes.pythonapi.PyCapsule_New
new_capsule.restype, new_capsule.argtypes = ctypes.py_object, [ctypes.c_void_p] * 3

def integer(address):
    return ctypes.c_int.from_address(address)

def fill(address, count, value):
    (ctypes.c_double * count).from_address(address)[:] = [value] * count

def dstedc(compz, n, d, e, z, ldz, work, lwork, iwork, liwork, info):
    if integer(lwork).value > 0:
        called.add("dstedc")
        fill(d, integer(n).value, value)
        fill(z, integer(n).value ** 2, value)
        integer(info).value = failure == "reported"

def dgesdd(jobz, m, n, a, lda, s, u, ldu, vt, ldvt, work, lwork, iwork, info):
    if integer(lwork).value > 0:
        called.add("dgesdd")
        m, n = integer(m).value, integer(n).value
        for address, count in ((a, m * n), (s, min(m, n)), (u, m * min(m, n)), (vt, n * min(m, n))):
            fill(address, count, value)
        integer(info).value = failure == "reported"

def capsule(function):
    pointers = [ctypes.c_void_p] * function.__code__.co_argcount
    alive.append(ctypes.CFUNCTYPE(None, *pointers)(function))
    return new_capsule(ctypes.cast(alive[-1], ctypes.c_void_p), None, None)

found = eigenpca._native.lapack.routines() | {"dstedc": capsule(dstedc), "dgesdd": capsule(dgesdd)}
eigenpca._native.lapack.routines = lambda: {} if failure == "absent" else found

for values in (1 + np.arange(160) // 10, np.logspace(0, -9, 160)):
    x = with_spectrum(200, 160, values)
    for method in ("eigen", "svd"):
        assert_contract(ep.prcomp(x, method=method), x)
report(sorted(called))
"""


@pytest.mark.parametrize("failure", ["absent", "reported", "nan", "inf", "0", "1"])
def test_another_solver_gives_the_answer(failure):
    tests = str(pathlib.Path(__file__).parents[1])
    [called] = run(SCRIPT, FAILURE=failure, TESTS=tests)
    assert called == ([] if failure == "absent" else ["dgesdd", "dstedc"])
