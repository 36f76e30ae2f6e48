import gzip
import io
import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import eigenpca as ep
from eigenpca._model import saving
from support.saved_cases import FITS
from support.saved_files import assert_identical, saved

RES, OTHER = FITS["frame"](), FITS["array"]()
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


class Trickle(io.RawIOBase):
    """An unseekable stream that moves seven bytes at a time."""

    def __init__(self, data=b""):
        self.inner = io.BytesIO(data)

    def read(self, size):
        return self.inner.read(min(size, 7))

    def write(self, data):
        return self.inner.write(data[:7])


@pytest.mark.parametrize("convert", [str, lambda path: path])
def test_a_path_is_used_as_given_and_replaced(tmp_path, convert):
    path = tmp_path / ("m" * 250)
    OTHER.save(convert(path))
    RES.save(convert(path))
    assert list(tmp_path.iterdir()) == [path]
    assert_identical(ep.load(convert(path))._model, RES._model)


@pytest.mark.parametrize("fault", [OSError("disk full"), KeyboardInterrupt()])
def test_a_failed_save_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch, fault):
    def fail_midway(file, document):
        file.write(b"half")
        raise fault

    path = tmp_path / "model"
    OTHER.save(path)
    before = path.read_bytes()
    monkeypatch.setattr(saving, "write_document", fail_midway)
    with pytest.raises(type(fault)):
        RES.save(path)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == before


@posix_only
def test_readers_never_see_half_a_file(tmp_path):
    path = tmp_path / "model"
    RES.save(path)

    def save_then_load(res):
        res.save(path)
        return ep.load(path).n_obs

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(save_then_load, [RES, OTHER] * 20)) <= {RES.n_obs, OTHER.n_obs}


@posix_only
def test_links_and_permissions_are_kept(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(0o600)
    link.symlink_to(target)
    RES.save(link)
    assert link.is_symlink()
    assert stat.S_IMODE(target.stat().st_mode) == 0o600
    assert target.read_bytes() == saved(RES)


@posix_only
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        OTHER.save(pipe)
        assert reader.read() == saved(OTHER)


def test_a_missing_folder_is_reported_under_the_users_path(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"absent.+model'"):
        RES.save(tmp_path / "absent" / "model")


def test_results_follow_one_another_in_a_stream(tmp_path):
    with gzip.open(tmp_path / "models.gz", "wb") as file:
        RES.save(file)
        OTHER.save(file)
    with gzip.open(tmp_path / "models.gz") as file:
        assert_identical(ep.load(file)._model, RES._model)
        assert_identical(ep.load(file)._model, OTHER._model)


def test_short_reads_and_writes_are_resumed():
    stream = Trickle()
    RES.save(stream)
    assert_identical(ep.load(Trickle(stream.inner.getvalue()))._model, RES._model)


@pytest.mark.parametrize("action", [RES.save, ep.load])
@pytest.mark.parametrize("path", [io.StringIO(), None, 3])
def test_anything_but_a_path_or_binary_file_is_refused(action, path):
    with pytest.raises(TypeError, match="path must be a path or a file opened in binary mode"):
        action(path)


def test_a_files_content_is_not_mistaken_for_its_path():
    with pytest.raises(TypeError, match="BytesIO"):
        ep.load(saved(RES))


def test_a_full_non_blocking_file_is_an_error_not_a_short_save():
    class Full(io.RawIOBase):
        def write(self, data):
            return None

    with pytest.raises(BlockingIOError, match="full"):
        RES.save(Full())


@pytest.mark.parametrize(
    "call", ["res.save(sys.argv[1])", "atexit.register(res.save, sys.argv[1])"]
)
def test_a_large_result_is_saved_whole_even_as_the_interpreter_exits(tmp_path, call):
    fit = "import atexit, sys, numpy, eigenpca; res = eigenpca.prcomp(numpy.tri(300_000, 2))"
    subprocess.run([sys.executable, "-c", f"{fit}; {call}", tmp_path / "model"], check=True)
    assert ep.load(tmp_path / "model").x.shape == (300_000, 2)


def test_a_write_protected_file_is_not_replaced(tmp_path, monkeypatch):
    path = tmp_path / "model"
    OTHER.save(path)
    path.chmod(0o444)
    if os.access(path, os.W_OK):  # The superuser may write anywhere.
        monkeypatch.setattr(os, "access", lambda path, mode: False)
    with pytest.raises(PermissionError, match="model"):
        RES.save(path)
    assert path.read_bytes() == saved(OTHER)
