"""Runs jobs on threads, and hands them back in order."""

import numbers
import queue
import threading
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, wait
from typing import Protocol, TypeVar

from fastchain.errors import FastchainError
from fastchain.machine.target import cores

_WINDOW = 6  # jobs in flight, which bounds memory
_TICK = 0.1  # seconds between reports of progress


class Shared(Protocol):
    """Work that several threads can join."""

    def run(self) -> None: ...

    def cancel(self) -> None: ...

    @property
    def claimed(self) -> int: ...


Work = TypeVar("Work", bound=Shared)


def thread_count(threads: int | None) -> int:
    if threads is None:
        return cores()
    if not isinstance(threads, numbers.Integral) or not 1 <= threads <= 1024:
        raise FastchainError(f"threads must be a whole number from 1 to 1024, not {threads!r}")
    return int(threads)


def _work(tasks: queue.SimpleQueue) -> None:
    while task := tasks.get():
        job, done = task
        try:
            done.set_result(job.run())
        except BaseException as error:
            done.set_exception(error)
        del task, job


def run_in_order(
    jobs: Iterable[Work],
    threads: int | None,
    progress: Callable[[int], None] | None = None,
    overtaking: int = 0,
) -> Generator[Work, None, None]:
    """Yield each job when it is finished. `progress` hears how many rows have been taken up.

    Every thread joins the oldest job that has rows left, so a slow row holds up only its own
    thread. `jobs` is drawn on a thread of its own: a slow producer delays nothing that is ready.
    Rather than wait for a slow row, idle threads go on past the window, up to `overtaking` rows.
    All threads are daemons, and closing the generator cancels their work.
    """
    workers = thread_count(threads)
    tasks: queue.SimpleQueue = queue.SimpleQueue()
    started: queue.SimpleQueue = queue.SimpleQueue()
    stalled, closed, changed = threading.Event(), threading.Event(), threading.Event()
    live: list[Work] = []

    def has_room() -> bool:
        if len(live) <= _WINDOW:
            return True
        is_starved = stalled.is_set() and tasks.qsize() <= workers
        return is_starved and sum(job.claimed for job in list(live)) < overtaking

    def feed() -> None:
        try:
            for job in jobs:
                live.append(job)
                if closed.is_set():
                    return
                shares: list[Future] = [Future() for _ in range(workers)]
                for share in shares:
                    share.add_done_callback(lambda _: changed.set())
                    tasks.put((job, share))
                started.put(shares)
                while not closed.is_set() and not has_room():
                    changed.wait()
                    changed.clear()
                if closed.is_set():
                    return
            started.put(None)
        except BaseException as error:
            started.put(error)

    for _ in range(workers):
        threading.Thread(target=_work, args=(tasks,), daemon=True).start()
    threading.Thread(target=feed, daemon=True).start()
    finished = 0
    try:
        while shares := started.get():
            if isinstance(shares, BaseException):
                raise shares
            while wait(shares, _TICK).not_done:
                stalled.set()
                changed.set()
                if progress:
                    progress(finished + sum(job.claimed for job in live))
            for share in shares:
                share.result()
            job = live.pop(0)
            finished += job.claimed
            stalled.clear()
            changed.set()
            if progress:
                progress(finished + sum(job.claimed for job in live))
            yield job
    finally:
        closed.set()
        changed.set()
        for job in list(live):
            job.cancel()
        for _ in range(workers):
            tasks.put(None)
