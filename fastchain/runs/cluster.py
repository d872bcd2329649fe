"""Maps a function over a stream of items on a Dask cluster, in order."""

import itertools
import logging
import pickle
import threading
import time
import uuid
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, TypeVar

from fastchain.errors import FastchainError
from fastchain.grading.pool import thread_count
from fastchain.grading.window import Window
from fastchain.machine.extras import require
from fastchain.version import VERSION

Argument = TypeVar("Argument")
Result = TypeVar("Result")
Tag = TypeVar("Tag")

_TASKS_PER_THREAD = 4
_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 5  # how often the window grows for workers that have joined
_loading = threading.Lock()


def _parcel(distributed: Any, function: Callable) -> Any:
    """A plugin that carries the function to every worker, those that join later included."""

    class Parcel(distributed.WorkerPlugin):
        def __init__(self) -> None:
            self.version, self.pickled, self.function = VERSION, pickle.dumps(function), None

    return Parcel()


def _call(name: str, argument: Any) -> Any:
    """One task. The first on a worker unpickles the function, which loads or compiles kernels."""
    from distributed import get_worker

    parcel: Any = get_worker().plugins[name]
    if parcel.version != VERSION:
        raise FastchainError(f"a worker has fastchain {VERSION}, and this is {parcel.version}")
    with _loading:
        if parcel.function is None:
            parcel.function = pickle.loads(parcel.pickled)
    return parcel.function(argument)


@contextmanager
def _local_cluster(distributed: Any, workers: int) -> Iterator[Any]:
    """One process for each thread. Everything listens on loopback only."""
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
def _connect(distributed: Any, address: str, threads: int | None) -> Iterator[Any]:
    with ExitStack() as stack:
        # Dask logs tracebacks of troubles that it gets over, or that reach us as errors.
        for log in map(logging.getLogger, ("distributed", "distributed.client")):
            stack.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL)
        target = address
        if address == "local":
            target = stack.enter_context(_local_cluster(distributed, thread_count(threads)))
        try:
            client = distributed.Client(target, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise FastchainError(f"no Dask scheduler answers at {address}: {error}") from None
        stack.callback(client.close)
        if not client.nthreads():
            logging.getLogger("fastchain").warning("waiting for a worker to join %s", address)
        yield client


def _in_order(client: Any, name: str, items: Iterable[tuple[Any, Any]]) -> Generator:
    numbers, size, recount = itertools.count(), 0, 0.0

    def submit(item: tuple[Any, Any]) -> Any:
        number = next(numbers)
        return client.submit(_call, name, item[0], key=f"{name}-{number}", priority=-number)

    window: Window = Window(items, submit, lambda: len(window.live) < size)
    with window:
        for (_, tag), task in window:
            if time.monotonic() >= recount:
                size = max(size, _TASKS_PER_THREAD * max(2, sum(client.nthreads().values())))
                recount = time.monotonic() + _RECOUNT_SECONDS
                window.wake()
            result = task.result()
            task.release()
            window.release()
            yield result, tag


def cluster_map(
    address: str,
    function: Callable[[Argument], Result],
    items: Iterable[tuple[Argument, Tag]],
    threads: int | None = None,
) -> Generator[tuple[Result, Tag], None, None]:
    """Yield `(function(argument), tag)` for each item, with a bounded number of tasks under way.

    `function` is pickled, and sent to each worker once. Dask runs one call on each thread of a
    worker, so it should use one thread. Tags stay here. The address "local" starts `threads`
    workers on this machine. Dask repeats the tasks of a worker that dies.
    """
    distributed = require("distributed", "--cluster", '"dask[distributed]"')

    name = f"fastchain-{uuid.uuid4().hex}"
    with _connect(distributed, address, threads) as client:
        try:
            client.register_plugin(_parcel(distributed, function), name=name)
            yield from _in_order(client, name, items)
        except distributed.KilledWorker:
            raise FastchainError("one block of puzzles has ended several workers in turn") from None
        except (CancelledError, distributed.comm.CommClosedError):
            raise FastchainError(f"lost the Dask scheduler at {address}") from None
        finally:
            if client.status == "running":
                with suppress(OSError, ValueError):
                    client.unregister_worker_plugin(name)
