import json
import os
import signal
import sys
import threading
import time

import numpy as np
import pytest

import eigenpca as ep
from support.children import finish, posix_only, run, start

# Overlapping rows make a table that takes minutes to read and little memory to hold.
ENDLESS = """
        import eigenpca as ep, numpy as np
        from numpy.lib.stride_tricks import sliding_window_view

        cells = np.random.default_rng(0).random(4_000_000)
        long = sliding_window_view(cells, 1500)
        tables = sliding_window_view(long[:100_000, :90], 4000, axis=0).transpose(0, 2, 1)
"""
LONG_JOBS = [
    "ep.prcomp(long, retx=False, threads=1)",
    "ep.prcomp(long, retx=False, threads=3)",
    "ep.prcomp(long, retx=False, method='svd')",
    "ep.prcomp(long, retx=False, rank=2, method='krylov')",
    "ep.prcomp(long.T, retx=False, rank=2, method='eigen')",
    "ep.prcomp_batch(tables, rank=1, retx=False)",
    "ep.prcomp_by(long[:, :90], np.arange(len(long)) // 100, rank=1, retx=False)",
    "ep.prcomp_by(long, (np.arange(len(long)) // 2).clip(0, 5000), rank=1, retx=False)",
    "ep.prcomp_rolling(long[:200_000, :90], 50_000, rank=1)",
]


def test_a_small_fit_loads_numpy_alone():
    script = """
        before = set(sys.modules)
        import numpy as np
        x = np.sin(np.arange(230.0) ** 2).reshape(23, 10)

        import eigenpca as ep
        fit = ep.prcomp(x, scale=True)
        fit.predict(x), fit.var.cos2, fit.ind.contrib, fit.center
        ep.prcomp_batch(x[None])[0].x, ep.prcomp_rolling(x, 12).center
        loaded = {name.partition(".")[0] for name in set(sys.modules) - before}
        report(sorted(name for name in loaded - sys.stdlib_module_names if "cython" not in name))
    """
    assert run(script) == [["eigenpca", "numpy"]]


@pytest.mark.threaded
@pytest.mark.parametrize(
    "fit",
    [
        lambda x: ep.prcomp(x, threads=1),
        lambda x: ep.prcomp_batch(x.reshape(-1, 100, 40), threads=1),
        lambda x: ep.prcomp_rolling(x[:1000], 100, threads=1),
    ],
)
def test_python_threads_run_during_a_fit(fit):
    x = np.random.default_rng(0).random((100_000, 40))
    fit(x)  # An import would release the GIL too.
    ticks, stop = [], threading.Event()

    def tick():
        while not stop.wait(0.001):
            ticks.append(None)

    thread, interval = threading.Thread(target=tick), sys.getswitchinterval()
    sys.setswitchinterval(100)  # Now only a call that gives up the GIL lets the ticker in.
    try:
        thread.start()
        for _ in range(5):
            fit(x)
        count = len(ticks)
    finally:
        sys.setswitchinterval(interval)
        stop.set()
        thread.join()
    assert count > 15


@posix_only
@pytest.mark.threaded
def test_a_child_forked_after_or_during_a_threaded_fit_can_fit():
    script = """
        import signal, threading, warnings
        import eigenpca as ep, numpy as np

        warnings.simplefilter("ignore", DeprecationWarning)  # Python's, about forking with threads
        x = np.random.default_rng(0).random((50_000, 20))
        expected = ep.prcomp(x, threads=4).x

        def fork_and_fit():
            if (child := os.fork()) == 0:
                signal.alarm(30)
                os._exit(0 if (ep.prcomp(x, threads=4).x == expected).all() else 1)
            return os.waitpid(child, 0)[1]

        def keep_fitting():
            while not stop.is_set():
                ep.prcomp(x, threads=4)

        report(fork_and_fit())
        stop = threading.Event()
        threading.Thread(target=keep_fitting).start()
        report([fork_and_fit() for _ in range(int(os.environ["FORKS"]))])
        stop.set()
    """
    # A sanitizer's own locks may be held by the other thread at the fork, and hang the child.
    forks = 0 if "EIGENPCA_SANITIZED" in os.environ else 8
    assert run(script, FORKS=str(forks)) == [0, [0] * forks]


@posix_only
def test_a_signal_handler_can_fit_during_a_long_pass():
    script = """
        import signal

        def handle(*_):
            time.sleep(0.1)  # Long enough for another check of signals to be due.
            report(len(ep.prcomp(long[:20, :4]).sdev))
            raise KeyboardInterrupt

        signal.signal(signal.SIGALRM, handle)
        signal.setitimer(signal.ITIMER_REAL, 0.2)
        try:
            ep.prcomp(long, retx=False)
        except KeyboardInterrupt:
            report("stopped")
    """
    assert finish(start(ENDLESS + script)) == [4, "stopped"]


@posix_only
@pytest.mark.threaded
@pytest.mark.parametrize("job", LONG_JOBS)
def test_ctrl_c_stops_a_long_pass_within_a_second(job):
    script = f"""
        import signal

        signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
        if "prcomp_by" in {job!r}:
            import pandas  # The signal is meant for the pass, not for this import.
        expected = ep.prcomp(long[:50_000, :20]).x
        try:
            report("starting")
            {job}
        except KeyboardInterrupt:
            report(time.time())
        report(bool((ep.prcomp(long[:50_000, :20]).x == expected).all()))
    """
    child = start(ENDLESS + script)
    first = child.stdout.readline()
    time.sleep(0.4)
    sent = time.time()
    child.send_signal(signal.SIGINT)
    stopped, still_works = finish(child)
    assert json.loads(first) == "starting"
    assert stopped >= sent
    # A sanitized core is many times slower, so only the other runs can judge the delay.
    assert stopped - sent < 1 or "EIGENPCA_SANITIZED" in os.environ
    assert still_works


@pytest.mark.threaded
@pytest.mark.parametrize(
    "job",
    [
        "ep.prcomp(long, retx=False)",
        "ep.prcomp(long[:20_000, :20])",
        "ep.prcomp(long[:600, :400])",
        "ep.prcomp_batch(tables[:500, :50, :8])",
    ],
)
def test_the_interpreter_exits_while_a_daemon_thread_is_fitting(job):
    script = f"""
        import threading

        def keep_fitting():
            while True:
                {job}

        ep.prcomp(long[:600, :400])
        thread = threading.Thread(target=keep_fitting, daemon=True)
        thread.start()
        time.sleep(0.1)
        report(thread.is_alive())
    """
    assert finish(start(ENDLESS + script), timeout=30) == [True]
