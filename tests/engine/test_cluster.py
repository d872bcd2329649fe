"""Grading on real Dask processes gives the bytes of a local run, whatever happens to a worker."""

import itertools
import operator
import signal
import socket
import sys
import time
from contextlib import closing
from functools import partial

import psutil
import pytest
from distributed import Client

from fastchain import FastchainError
from fastchain.cli.main import main
from fastchain.engine import cluster
from fastchain.engine.ordered_map import ordered_map
from fastchain.engine.tasks import Call
from tests.dask_cluster import dask_cluster
from tests.running import database, size, started, wait_until
from tests.support import EASY, posix_only

pytestmark = pytest.mark.slow
TEXT = database(2000)
WORDS = ["--counts", "--canonical", "--solution", "--also", "se,core"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    (folder / "in.csv").write_text(TEXT)
    assert main(["grade", str(folder / "in.csv"), "-o", str(folder / "local.csv"), *WORDS]) == 1
    return folder


@pytest.fixture(scope="module")
def address(folder):
    with dask_cluster(folder) as (address, _, _):
        yield address


@pytest.mark.parametrize(
    "words",
    [
        WORDS,
        ["--unique", "--needs", "subsets", "--limit", "5", "--also", "se"],
        ["--ladder", "whips", "--also", "te-depth"],
    ],
)
def test_the_same_bytes_as_a_local_run(folder, address, capsys, words):
    outputs = []
    for place in ([], ["--cluster", address]):
        assert main(["grade", str(folder / "in.csv"), *words, *place]) == 1
        outputs.append(capsys.readouterr().out)
    assert outputs[0] == outputs[1]


@pytest.mark.parametrize("command", ["stats", "coverage"])
def test_the_same_figures_as_a_local_run(folder, address, capsys, command):
    outputs = []
    for place in ([], ["--cluster", address]):
        words = ["--json", "--ladder", "core", "--by", "remark", *place]
        assert main([command, str(folder / "in.csv"), *words]) == 1
        outputs.append(capsys.readouterr().out)
    assert outputs[0] == outputs[1]


def test_the_same_paths_and_steps_as_a_local_run(folder, address, capsys):
    outputs, files = [], (folder / "paths.jsonl", folder / "steps.csv")
    for place in (["--threads", "1"], ["--cluster", address]):
        words = ["--limit", "50", "--paths", str(files[0]), "--steps", str(files[1]), *place]
        assert main(["grade", str(folder / "in.csv"), *words]) == 1
        outputs.append([file.read_bytes() for file in files])
    assert outputs[0] == outputs[1]


def cluster_map(address, function, items):
    return ordered_map(partial(Call, function), items, cluster.Cluster(address, 1))


def test_the_window_is_bounded_and_the_order_kept(address):
    numbers = itertools.count()
    items = ((number, str(number)) for number in numbers)
    with closing(cluster_map(address, operator.neg, items)) as results:
        assert list(itertools.islice(results, 30)) == [(-n, str(n)) for n in range(30)]
        assert next(numbers) <= 40


def test_an_error_on_a_worker_comes_back(address):
    with pytest.raises(ValueError, match="invalid literal"):
        list(cluster_map(address, int, [("x", None)]))


def test_a_worker_without_fastchain_is_named(tmp_path, capsys):
    with dask_cluster(tmp_path, 1, bare_workers=True) as (address, _, _):
        assert main(["grade", EASY, "--cluster", address]) == 2
    assert "a worker lacks fastchain" in capsys.readouterr().err


class Unloadable:
    def __reduce__(self):
        return int, ("a worker must not get this far",)


def test_versions_are_compared_before_a_worker_loads_anything(address, monkeypatch):
    monkeypatch.setattr(cluster, "__version__", "0.0.0")
    with pytest.raises(FastchainError, match=r"a worker has fastchain .*, and this is 0\.0\.0"):
        list(cluster_map(address, Unloadable(), [(1, None)]))


def feed_half(process, output):
    """Leave the run in the middle of its input, with some rows written."""
    process.stdin.write(TEXT[:100_000].encode())
    wait_until(lambda: size(output.with_suffix(".csv.partial")) > 5000, process)


def test_a_killed_client_leaves_nothing_on_the_cluster(address, tmp_path):
    def held(dask_scheduler):
        return [*dask_scheduler.worker_plugins, *dask_scheduler.plugins, *dask_scheduler.tasks]

    output = tmp_path / "out.csv"
    with Client(address, set_as_default=False) as client:
        before = {name for name in client.run_on_scheduler(held) if "fastchain" not in name}
        with started("-", "-o", output, *WORDS, "--cluster", address) as process:
            feed_half(process, output)
        deadline = time.monotonic() + 60
        while left := set(client.run_on_scheduler(held)) - before:
            assert time.monotonic() < deadline, left
            time.sleep(0.05)


def test_a_worker_and_then_the_scheduler_are_killed(folder, tmp_path):
    output, expected = tmp_path / "out.csv", (folder / "local.csv").read_bytes()
    with dask_cluster(tmp_path) as (address, scheduler, workers):
        words = ("-", "-o", output, *WORDS, "--cluster", address)
        with started(*words) as process:
            feed_half(process, output)
            workers[0].kill()
            process.communicate(TEXT[100_000:].encode())
            assert process.returncode == 1
        assert output.read_bytes() == expected
        output.unlink()
        with started(*words) as process:
            feed_half(process, output)
            scheduler.kill()
            messages = process.communicate(TEXT[100_000:].encode())[1]
            assert process.returncode == 2
            assert b"lost the Dask scheduler" in messages and b"Traceback" not in messages
    with started(*words[:-2], "--resume") as process:
        assert b"resuming" in process.communicate(TEXT.encode())[1]
    assert output.read_bytes() == expected


@posix_only
def test_a_local_cluster_listens_on_loopback_and_ends_with_the_run(folder, tmp_path):
    def interruptible():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    output = tmp_path / "out.csv"
    words = ("-", "-o", output, *WORDS, "--cluster", "local", "--threads", 2, "--resume")
    with started(*words, preexec_fn=interruptible) as process:
        feed_half(process, output)
        family = [parent := psutil.Process(process.pid), *parent.children(recursive=True)]
        sockets = [found for member in family for found in member.net_connections()]
        assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.stderr.read()  # which ends when the workers do
        assert process.wait() == 130
    with started(*words) as process:
        assert b"Traceback" not in process.communicate(TEXT.encode())[1]
    assert output.read_bytes() == (folder / "local.csv").read_bytes()


def test_no_scheduler(monkeypatch, capsys):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        assert main(["grade", EASY, "--cluster", f"127.0.0.1:{unused.getsockname()[1]}"]) == 2
    assert "no Dask scheduler answers" in capsys.readouterr().err


def test_a_missing_package_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(FastchainError, match=r'pip install "dask\[distributed\]"'):
        list(cluster_map("local", abs, []))
