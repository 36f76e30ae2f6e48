import pytest

from support.children import linux_only, run

pytestmark = pytest.mark.threaded

# Helper threads live on, so their number tells the most that any fit has used.
COUNTING = """
        import numpy as np

        def threads_started(**options):
            import eigenpca as ep

            x = np.random.default_rng(0).random((200_000, 20))
            before = status("Threads")
            ep.prcomp(x, **options)
            ep.prcomp_batch(x.reshape(-1, 100, 20), **options)
            ep.prcomp_rolling(x[:3000], 100, **options)
            return status("Threads") - before
"""


@pytest.mark.parametrize("imports", ["eigenpca, threadpoolctl", "threadpoolctl, eigenpca"])
def test_threadpoolctl_sees_us_in_either_import_order(imports):
    script = f"""
        import {imports}

        def seen():
            pools = threadpoolctl.threadpool_info()
            return [pool["num_threads"] for pool in pools if pool["user_api"] == "eigenpca"]

        report(seen())
        with threadpoolctl.threadpool_limits(2):
            report(seen())
            with threadpoolctl.threadpool_limits(1, user_api="blas"):
                report(seen())
        report(seen())
    """
    assert run(script, OMP_NUM_THREADS="5") == [[5], [2], [2], [5]]


@linux_only
def test_threads_outranks_threadpoolctl_which_outranks_the_environment():
    script = """
        import eigenpca
        from threadpoolctl import threadpool_limits

        with threadpool_limits(1, user_api="eigenpca"):
            report(threads_started())
            report(threads_started(threads=2))
        report(threads_started())
    """
    assert run(COUNTING + script, OMP_NUM_THREADS="5") == [0, 1, 3]


@linux_only
@pytest.mark.parametrize(("value", "started"), [("1", 0), ("3,2", 2)])
def test_omp_num_threads_is_obeyed(value, started):
    assert run(COUNTING + "        report(threads_started())", OMP_NUM_THREADS=value) == [started]


@linux_only
def test_the_affinity_mask_is_the_last_resort():
    script = """
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        report(threads_started())
    """
    assert run(COUNTING + script, OMP_NUM_THREADS="") == [0]


@linux_only
def test_joblib_workers_share_the_cores():
    script = """
        from joblib import Parallel, cpu_count, delayed

        report(max(cpu_count() // 2, 1))
        report(Parallel(n_jobs=2)(delayed(threads_started)() for _ in range(2)))
    """
    share, started = run(COUNTING + script)
    assert max(started) + 1 <= share


@linux_only
def test_small_fits_start_no_thread():
    script = """
        import eigenpca as ep, numpy as np

        before = status("Threads")
        ep.prcomp(np.random.default_rng(0).random((23, 10)), threads=8).ind.cos2
        report(status("Threads") - before)
    """
    assert run(script) == [0]
