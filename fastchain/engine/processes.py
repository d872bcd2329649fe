"""The pool whose tasks run in other processes on this machine, for work that holds the GIL.

The standard library's pools can hang when a worker is ended in mid-task, and run the user's script
again. With loky, `--paths` on 2,000 puzzles took 7% to 20% longer.
"""

import os
import pickle
import queue
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any

from fastchain.engine.ordered_map import Pool
from fastchain.engine.tasks import Call, Task, run_alone
from fastchain.errors import FastchainError
from fastchain.jit import native
from fastchain.system.interrupts import TICK
from fastchain.system.resources import is_frozen, start_python

_TASKS_PER_PROCESS = 3


def serve() -> None:
    """Do tasks as a worker. End at once when standard input closes, however the parent ended."""
    arguments: queue.SimpleQueue = queue.SimpleQueue()

    def receive() -> None:
        try:
            while True:
                arguments.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)

    with suppress(EOFError, BrokenPipeError):
        start = pickle.load(sys.stdin.buffer)
        threading.Thread(target=receive, daemon=True).start()
        while True:
            try:
                outcome: tuple = run_alone(start(arguments.get())), None
            except Exception as error:
                outcome = None, error
            pickle.dump(outcome, sys.stdout.buffer)
            sys.stdout.buffer.flush()
    os._exit(0)


class Processes(Pool):
    """Workers that each do whole tasks. The first is done here, so a small input starts none.

    All are done here if no Python can be started, or if each worker would have to compile.
    """

    def __init__(self, count: int) -> None:
        self._count, self._is_first, self._is_closed = count, True, False
        self._threads = ThreadPoolExecutor(count)  # each talks to a worker of its own
        self._workers: dict[int, Any] = {}

    def open(self, start: Callable[[Any], Task], wake: Callable[[], None]) -> None:
        self._start = start

    def submit(self, argument: Any) -> Any:
        if self._is_first or is_frozen() or not native.is_all_stored:
            self._is_first = False
            return Call(run_alone, self._start(argument))
        return self._threads.submit(self._ask_worker, argument)

    def _ask_worker(self, argument: Any) -> Any:
        sent = pickle.dumps(argument)
        if not (worker := self._workers.get(threading.get_ident())):
            worker = self._workers[threading.get_ident()] = start_python(__name__, "serve")
            sent = pickle.dumps(self._start) + sent
        if self._is_closed:  # asked last, so that `close` either sees the worker or stops here
            return None
        try:
            worker.stdin.write(sent)
            worker.stdin.flush()
            result, error = pickle.load(worker.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise FastchainError("a worker process was ended, perhaps for want of memory") from None
        if error:
            raise error
        return result

    def has_room(self, tasks: int) -> bool:
        return tasks < _TASKS_PER_PROCESS * self._count

    def wait(self, ticket: Any) -> bool:
        return isinstance(ticket, Call) or bool(wait([ticket], TICK).done)

    def result(self, ticket: Any) -> Any:
        return ticket.result()

    def close(self) -> None:
        self._is_closed = True
        for worker in list(self._workers.values()):
            worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers.values():
            with suppress(OSError), worker:  # this closes its pipes, and waits for its end
                worker.kill()
