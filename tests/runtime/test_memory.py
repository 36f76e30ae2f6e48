import numpy as np
import pytest

from support.children import linux_only, run

pytestmark = [pytest.mark.memory, linux_only]


def extra_megabytes(setup, job):
    """Give the peak of resident memory during `job`, above the level after `setup`."""
    script = f"""
        import eigenpca as ep, numpy as np

        rng = np.random.default_rng(0)
        {setup}
        before = megabytes("VmRSS")
        {job}
        report(megabytes("VmHWM") - before)
    """
    return run(script, OMP_NUM_THREADS="2")[0]


def test_a_million_small_fits_leave_memory_flat():
    script = """
        import eigenpca as ep, numpy as np

        x = np.random.default_rng(0).random((6, 3))
        bad = np.where(x == x.max(), np.nan, x)

        def fit_many(count):
            for _ in range(count // 100):
                for _ in range(100):
                    fit = ep.prcomp(x)
                fit.predict(x), fit.var.cos2, fit.ind.contrib
                ep.prcomp_batch(bad[None], errors="skip").predict(x[:1])
                try:
                    ep.prcomp(bad)
                except ValueError:
                    pass
            return megabytes("VmRSS")

        report(fit_many(10_000))
        report(fit_many(1_000_000))
    """
    warm, after = run(script)
    assert after - warm < 0.25


def test_a_fit_without_scores_needs_little_beyond_its_input():
    job = "ep.prcomp(x, scale=True, retx=False)"
    assert extra_megabytes("x = rng.random((1_000_000, 50))", job) < 20


def test_the_measure_sees_a_copy():
    assert extra_megabytes("x = rng.random((100_000, 50))", "ep.scale(x)") > 35


@pytest.mark.parametrize("shape", [(25_000, 1000), (1000, 25_000)])
def test_a_truncated_fit_makes_no_copy_of_the_table(shape):
    setup = f"x = rng.random({shape}); x[:5, :] *= 30; x[:, :5] *= 30; import scipy.linalg"
    assert extra_megabytes(setup, "ep.prcomp(x, rank=5)") < 200 / 4


def test_a_read_only_float16_file_is_cast_block_by_block(tmp_path):
    path = tmp_path / "table.npy"
    block = np.random.default_rng(0).random((1000, 40)).astype(np.float16)
    np.save(path, np.tile(block, (1000, 1)))
    # Reading the file once makes its pages resident beforehand.
    setup = f"x = np.load({str(path)!r}, mmap_mode='r'); x.view('u2').max()"
    assert extra_megabytes(setup, "ep.prcomp(x, scale=True, retx=False)") < 80 / 4
    assert (np.load(path).view("u2").reshape(1000, 1000, 40) == block.view("u2")).all()


def test_impossible_jobs_raise_at_once_and_the_interpreter_lives_on():
    script = """
        import resource
        import eigenpca as ep, numpy as np, scipy.sparse
        from numpy.lib.stride_tricks import sliding_window_view

        cells = np.random.default_rng(0).random(3_000_000)
        square = sliding_window_view(cells[:120_000], 60_000)
        tall = sliding_window_view(cells, 500)
        tables = sliding_window_view(tall[:, :50], 100, axis=0)
        sparse = scipy.sparse.eye(200_000, format="csr")
        cap = int((megabytes("VmSize") + 500) * 1e6)
        resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
        for job in [
            lambda: ep.prcomp(square),
            lambda: ep.prcomp(tall),
            lambda: ep.prcomp(sparse),
            lambda: ep.cov(square),
            lambda: ep.svd(square),
            lambda: ep.prcomp_batch(tables),
            lambda: ep.prcomp_batch(square[None], retx=False, rank=20_000),
            lambda: ep.prcomp_rolling(tall, 1000),
        ]:
            started = time.perf_counter()
            try:
                job()
            except MemoryError as error:
                report([time.perf_counter() - started, str(error)])
        report(ep.prcomp(tall[:100_000, :5], scale=True).total_variance)
    """
    *refusals, total = run(script, OMP_NUM_THREADS="2")
    assert len(refusals) == 8
    for seconds, message in refusals:
        assert seconds < 1
        assert "GB of memory" in message
    assert total == pytest.approx(5)
