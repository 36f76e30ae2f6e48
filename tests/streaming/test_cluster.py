"""Fits on worker processes, which these tests start on the loopback interface."""

import os
import time

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import psutil
import pytest
from distributed import Client, LocalCluster
from numpy.testing import assert_allclose, assert_array_equal

import eigenpca as ep
from support.oracle import assert_contract, with_spectrum

X = with_spectrum(6000, 8, np.logspace(4, -4, 8)) + 1e3


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        yield cluster


@pytest.fixture
def client(cluster):
    with Client(cluster) as client:
        yield client


@pytest.mark.parametrize("height", [100, 500])
def test_every_scheduler_gives_the_same_bits(client, height):
    array = da.from_array(X, (height, 4))
    remote = ep.prcomp(array)
    assert_contract(remote, X)
    for scheduler in ("synchronous", "threads"):
        with dask.config.set(scheduler=scheduler):
            local = ep.prcomp(array, threads=2)
        assert_array_equal(local.sdev, remote.sdev)
        assert_array_equal(local.rotation, remote.rotation)


def test_a_persisted_frame_with_progress(client, capsys):
    frame = pd.DataFrame(X).add_prefix("v")
    lazy = dd.from_pandas(frame, npartitions=6).persist()
    result = ep.prcomp(lazy, rank=2, progress=True)
    assert "100%" in capsys.readouterr().out
    expected = ep.prcomp(frame, rank=2)
    pd.testing.assert_frame_equal(result.x.compute(), expected.x, atol=1e-9)
    pd.testing.assert_frame_equal(result.predict(lazy).compute(), expected.x, atol=1e-9)


def test_a_workers_error_reaches_the_caller(client):
    x = X.copy()
    x[4002, 3] = np.inf
    with pytest.raises(ValueError, match="partition 4: Row 2, column 3 holds an infinite"):
        ep.prcomp(da.from_array(x, (1000, 8)))


def test_a_worker_is_killed_midway(client, tmp_path):
    workers = set(client.run(os.getpid).values())

    def read(block, block_id=None):
        (tmp_path / f"{os.getpid()} {block_id[0]}").touch()
        time.sleep(0.01)
        # The first worker to start its seventh partition dies, and its tallies with it.
        if os.getpid() in workers and len(list(tmp_path.glob(f"{os.getpid()} *"))) == 7:
            try:
                (tmp_path / "killed").mkdir()
            except FileExistsError:
                return block
            psutil.Process().kill()
        return block

    array = da.from_array(X, (250, 8))
    result = ep.prcomp(array.map_blocks(read, meta=X[:0]), retx=False)

    assert len(workers - set(client.run(os.getpid).values())) == 1
    assert len(list(tmp_path.glob("* *"))) > array.npartitions + 1  # finished work was redone
    assert result.n_obs == len(X)
    assert_contract(result, X)
    assert_array_equal(result.rotation, ep.prcomp(array).rotation)
    assert_allclose(result.predict(array).compute(), result.predict(X))
