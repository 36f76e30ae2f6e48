"""Runs a script in a fresh interpreter, for tests of imports, signals, limits and exits."""

import json
import os
import subprocess
import sys
import textwrap

import pytest

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork or POSIX signals")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc or address limits")

# What every script can call. getrusage would report the parent's peak, which survives exec.
PRELUDE = """
import json, os, sys, time

def report(value):
    print(json.dumps(value), flush=True)

def status(field):
    with open("/proc/self/status") as lines:
        return next(int(line.split()[1]) for line in lines if line.startswith(field + ":"))

def megabytes(field):
    return status(field) * 1024 / 1e6
"""


def start(script, **variables):
    """Start `script` with no thread limits in its environment but `variables`."""
    inherited = {name: value for name, value in os.environ.items() if "_NUM_THREADS" not in name}
    return subprocess.Popen(
        [sys.executable, "-c", PRELUDE + textwrap.dedent(script)],
        env=inherited | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def finish(child, timeout=120):
    """Wait for a clean, silent exit, and give the values that the child reported."""
    with child:
        try:
            out, errors = child.communicate(timeout=timeout)
        finally:
            child.kill()
    assert (child.returncode, errors) == (0, "")
    return [json.loads(line) for line in out.splitlines()]


def run(script, **variables):
    return finish(start(script, **variables))
