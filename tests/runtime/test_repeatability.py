from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Barrier

import numpy as np
import pytest
import scipy.sparse

import eigenpca as ep
from support.stacks import awkward

pytestmark = pytest.mark.threaded


@cache
def table(n, p, kind="plain"):
    return awkward(kind, n, p, 0) / np.arange(1, p + 1)


def tall():
    return table(40_000, 24)


def sparse():
    x = table(6000, 400)
    return scipy.sparse.csr_array(x * (np.random.default_rng(1).random(x.shape) < 0.1))


def streamed(threads):
    accumulator = ep.Accumulator(threads=threads)
    for chunk in np.split(tall(), 2):
        accumulator.update(chunk)
    return accumulator.prcomp(scale=True)


# Each is large enough to be split among threads.
ROUTES = {
    "eigen": lambda t: ep.prcomp(tall(), scale=True, threads=t),
    "many columns": lambda t: ep.prcomp(table(1500, 300), threads=t),
    "svd": lambda t: ep.prcomp(tall(), method="svd", threads=t),
    "krylov": lambda t: ep.prcomp(table(6000, 400), rank=4, method="krylov", threads=t),
    "refined": lambda t: ep.prcomp(table(40_000, 24, "ill"), threads=t),
    "collinear": lambda t: ep.prcomp(table(40_000, 24, "collinear"), threads=t),
    "wide": lambda t: ep.prcomp(tall().T, threads=t),
    "float32": lambda t: ep.prcomp(tall().astype("f4", order="F"), rank=5, threads=t),
    "sparse": lambda t: ep.prcomp(sparse(), threads=t),
    "sparse, cut": lambda t: ep.prcomp(sparse(), rank=3, method="krylov", threads=t),
    "princomp": lambda t: ep.princomp(tall(), cor=True, threads=t),
    "weighted": lambda t: ep.pca(tall(), row_w=np.arange(1, 40_001), threads=t),
    "streamed": streamed,
    "batch": lambda t: ep.prcomp_batch(tall().reshape(2000, 60, 8), threads=t),
    "by": lambda t: ep.prcomp_by(tall(), np.arange(40_000) % 301, threads=t),
    "rolling": lambda t: ep.prcomp_rolling(tall()[:6000, :8], 100, threads=t),
}


def bits(*arrays):
    return [np.asarray(array).tobytes() for array in arrays if array is not None]


def fit_bits(fit):
    return bits(fit.sdev, fit.rotation, fit.center, fit.scale, fit.x, fit.total_variance)


def together(work, count=8):
    """Call `work(i)` on `count` threads that all start at once."""
    barrier = Barrier(count)

    def wait_and_work(position):
        barrier.wait()
        return work(position)

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(wait_and_work, range(count)))


@pytest.mark.parametrize("route", ROUTES)
def test_any_number_of_threads_gives_the_same_bits(route):
    serial = fit_bits(ROUTES[route](1))
    for threads in (2, 3, 16, None):
        assert fit_bits(ROUTES[route](threads)) == serial, threads


def test_predict_gives_the_same_bits_on_any_number_of_threads():
    for fit, rows in [(ROUTES["eigen"](1), tall()), (ROUTES["batch"](1), tall()[:2000, :8])]:
        assert len({fit.predict(rows, threads=threads).tobytes() for threads in (1, 2, 5)}) == 1


def test_eight_threads_fitting_give_the_serial_bits():
    fits = [ROUTES[name] for name in ("eigen", "krylov", "refined", "wide", "batch", "rolling")]
    fits += [lambda t: ep.prcomp(table(23, 10), threads=t), ROUTES["float32"]]
    serial = [fit_bits(fit(1)) for fit in fits]

    def matches(first):
        return [fit_bits(fits[i % 8](3)) == serial[i % 8] for i in range(first, first + 3)]

    assert together(matches) == [[True] * 3] * 8


@pytest.mark.parametrize(("route", "shape"), [("eigen", (5000, 24)), ("batch", (2000, 8))])
def test_eight_threads_sharing_one_result_give_the_serial_bits(route, shape):
    def use(fit, position):
        scores = fit.predict(table(*shape) + position)
        return [*bits(scores, fit.ind.cos2, fit.ind.contrib, fit.var.cor), repr(fit)]

    alone, shared = ROUTES[route](1), ROUTES[route](None)
    assert together(lambda position: use(shared, position)) == [use(alone, i) for i in range(8)]
