"""The pool whose tasks run on a Dask cluster."""

import itertools
import logging
import pickle
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent import futures
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from typing import Any

from fastchain.engine.ordered_map import Pool
from fastchain.engine.tasks import Task, run_alone
from fastchain.errors import FastchainError
from fastchain.system.messages import say
from fastchain.system.resources import require
from fastchain.version import __version__

_TASKS_PER_THREAD = 4
_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 5  # how often a cluster is asked for workers that have joined
_loading = threading.Lock()


class _Parcel:
    """A task that runs when it is unpickled. A scheduler sees plain bytes, and needs no fastchain.

    Each parcel carries its function, so nothing stays behind on a cluster whose client is killed.
    """

    def __init__(self, function: bytes, argument: Any) -> None:
        self._parts = (__version__, function, pickle.dumps(argument))

    def __reduce__(self) -> tuple:
        return _call, self._parts


_unpickled = lru_cache(4)(pickle.loads)


def _call(version: str, function: bytes, argument: bytes) -> Any:
    """Do one task. A worker's first task unpickles the function, which loads the kernels."""
    if version != __version__:
        raise FastchainError(f"a worker has fastchain {__version__}, and this is {version}")
    with _loading:
        ready = _unpickled(function)
    return run_alone(ready(pickle.loads(argument)))


@contextmanager
def _local_cluster(distributed: Any, workers: int) -> Iterator[Any]:
    """Start a process for each thread. Everything listens on loopback only."""
    with distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        silence_logs=logging.CRITICAL,
    ) as cluster:
        try:
            yield cluster
        finally:
            # A worker in the middle of a task would be given seconds to finish it.
            for nanny in cluster.workers.values():
                nanny.status = distributed.Status.closing_gracefully
                with suppress(AttributeError):  # it has no process while it restarts
                    nanny.process.process.kill()


@contextmanager
def _connect(distributed: Any, address: str, threads: int) -> Iterator[Any]:
    with ExitStack() as stack:
        # Dask logs tracebacks of troubles that it gets over, or that reach us as errors.
        for log in map(logging.getLogger, ("distributed", "distributed.client")):
            stack.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL)
        target = address
        if address == "local":
            target = stack.enter_context(_local_cluster(distributed, threads))
        try:
            client = distributed.Client(target, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise FastchainError(f"no Dask scheduler answers at {address}: {error}") from None
        stack.callback(client.close)
        if not client.nthreads():
            say(f"waiting for a worker to join {address}")
        yield client


class Cluster(Pool):
    """Dask's workers. Each of their threads does one task at a time, and repeats a dead one's.

    The address "local" starts `threads` workers on this machine.
    """

    def __init__(self, address: str, threads: int) -> None:
        self._address, self._threads, self._stack = address, threads, ExitStack()
        self._name, self._numbers = f"fastchain-{uuid.uuid4().hex}", itertools.count()
        self._most_tasks, self._recount_at = 0, 0.0

    def open(self, start: Callable[[Any], Task], wake: Callable[[], None]) -> None:
        self._dask = require("distributed", "--cluster", '"dask[distributed]"')
        self._client = self._stack.enter_context(_connect(self._dask, self._address, self._threads))
        self._function, self._wake = pickle.dumps(start), wake

    @contextmanager
    def _naming_errors(self) -> Iterator[None]:
        try:
            yield
        except ImportError as error:
            raise FastchainError(f"a worker lacks fastchain {__version__}: {error}") from None
        except self._dask.KilledWorker:
            raise FastchainError("one block of puzzles has ended several workers in turn") from None
        except (futures.CancelledError, self._dask.comm.CommClosedError):
            raise FastchainError(f"lost the Dask scheduler at {self._address}") from None

    def submit(self, argument: Any) -> Any:
        number, parcel = next(self._numbers), pickle.dumps(_Parcel(self._function, argument))
        with self._naming_errors():
            key = f"{self._name}-{number}"
            return self._client.submit(pickle.loads, parcel, key=key, priority=-number)

    def has_room(self, tasks: int) -> bool:
        return tasks < self._most_tasks

    def wait(self, ticket: Any) -> bool:
        with self._naming_errors():
            if time.monotonic() >= self._recount_at:
                threads = max(2, sum(self._client.nthreads().values()))
                self._most_tasks = max(self._most_tasks, _TASKS_PER_THREAD * threads)
                self._recount_at = time.monotonic() + _RECOUNT_SECONDS
                self._wake()
            ticket.exception()  # this waits for the end, and fetches no result
        return True

    def result(self, ticket: Any) -> Any:
        with self._naming_errors():
            result = ticket.result()
        ticket.release()
        return result

    def close(self) -> None:
        self._stack.close()
