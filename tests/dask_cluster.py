"""A real Dask scheduler and worker processes on loopback, for the tests and the benchmark."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

from distributed import Client

ROOT = Path(__file__).parents[1]
_LOOPBACK = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]


@contextmanager
def _dask(folder, *words, bare=False):
    """A Dask process. A `bare` one cannot import fastchain."""
    path = ROOT
    if bare:
        (path := Path(folder, "bare")).mkdir(exist_ok=True)
        (path / "fastchain.py").write_text("raise ModuleNotFoundError('no fastchain here')")
    with subprocess.Popen(
        [sys.executable, "-m", "dask", *map(str, words), *_LOOPBACK],
        cwd=folder,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": str(path), "DASK_TEMPORARY_DIRECTORY": str(folder)},
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def _address(file, scheduler):
    while scheduler.poll() is None:
        try:
            return json.loads(file.read_text())["address"]
        except (FileNotFoundError, ValueError):
            time.sleep(0.05)
    raise RuntimeError("the scheduler did not start")


@contextmanager
def dask_cluster(folder, workers=2, bare_workers=False):
    """Yields the address, the scheduler's process, and those of the one-thread workers.

    The scheduler never has fastchain.
    """
    file = Path(folder, "scheduler.json")
    with ExitStack() as stack:
        scheduler = stack.enter_context(
            _dask(folder, "scheduler", "--port", 0, "--scheduler-file", file, bare=True)
        )
        address = _address(file, scheduler)
        words = ("worker", address, "--nthreads", 1, "--no-nanny")
        processes = [
            stack.enter_context(_dask(folder, *words, bare=bare_workers)) for _ in range(workers)
        ]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=120)
        yield address, scheduler, processes
