"""The one way in which work is spread out: a map over a stream that keeps the stream's order."""

import queue
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Any, TypeVar

from fastchain.engine.tasks import Task
from fastchain.system.interrupts import TICK, next_in

Argument = TypeVar("Argument")
Result = TypeVar("Result")
Tag = TypeVar("Tag")

_SPARE_TASKS = 4  # under way beside one for each thread, which bounds memory


class Pool:
    """Where tasks run: `Threads`, or the pools of `processes.py` and `cluster.py`.

    A pool serves one call of `ordered_map`.
    """

    claimed = 0  # the rows that its tasks have taken up so far, if it can see them

    def open(self, start: Callable[[Any], Task], wake: Callable[[], None]) -> None:
        """Get ready to make tasks with `start`. Call `wake` if `has_room` may have changed."""
        raise NotImplementedError

    def submit(self, argument: Any) -> Any:
        """Start the task for one argument, and return a ticket for it."""
        raise NotImplementedError

    def has_room(self, tasks: int) -> bool:
        """Return whether another task may start while so many are under way."""
        raise NotImplementedError

    def wait(self, ticket: Any) -> bool:
        """Wait a moment for the oldest task, and return whether it has ended."""
        raise NotImplementedError

    def result(self, ticket: Any) -> Any:
        """Return the result of a task that has ended, or raise its error."""
        raise NotImplementedError

    def close(self) -> None:
        """End whatever is still under way."""
        raise NotImplementedError


class _Ticket:
    """A task among the threads. `is_open` says whether its current stage may have rows left."""

    def __init__(self, task: Task) -> None:
        self.task, self.done = task, threading.Event()
        self.is_open, self.threads = True, 0
        self.error: BaseException | None = None


class Threads(Pool):
    """Threads that all join the oldest task with rows left, so a slow row holds up only one.

    While the oldest task stalls, idle threads go on with later ones, up to `overtaking` rows.
    """

    def __init__(self, count: int, overtaking: int = 0) -> None:
        self._count, self._overtaking = count, overtaking
        self._live: list[_Ticket] = []
        self._changed = threading.Condition()  # guards the tickets, and wakes idle threads
        self._finished_rows, self._is_stalled, self._is_closed = 0, False, False

    def open(self, start: Callable[[Any], Task], wake: Callable[[], None]) -> None:
        self._start, self._wake = start, wake
        for _ in range(self._count):
            threading.Thread(target=self._work, daemon=True).start()

    def submit(self, argument: Any) -> _Ticket:
        ticket = _Ticket(self._start(argument))
        with self._changed:
            self._live.append(ticket)
            self._changed.notify_all()
        return ticket

    def has_room(self, tasks: int) -> bool:
        if tasks <= self._count + _SPARE_TASKS:
            return True
        is_short_of_work = self._is_stalled and not self._oldest_open()
        return is_short_of_work and self.claimed - self._finished_rows < self._overtaking

    def wait(self, ticket: _Ticket) -> bool:
        self._is_stalled = not ticket.done.wait(TICK)
        if self._is_stalled:
            return False
        with self._changed:
            self._finished_rows += self._live.pop(0).task.claimed
        return True

    @property
    def claimed(self) -> int:  # type: ignore[override]
        with self._changed:
            return self._finished_rows + sum(ticket.task.claimed for ticket in self._live)

    def result(self, ticket: _Ticket) -> Any:
        if ticket.error:
            raise ticket.error
        return ticket.task.result()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            for ticket in self._live:
                ticket.task.cancel()
            self._changed.notify_all()

    def _oldest_open(self) -> _Ticket | None:
        with self._changed:
            return next((ticket for ticket in self._live if ticket.is_open), None)

    def _take_work(self) -> _Ticket | None:
        """Wait for an open stage, and join it. Return None once the pool is closed."""
        with self._changed:
            while not self._is_closed:
                if ticket := self._oldest_open():
                    ticket.threads += 1
                    return ticket
                self._wake()
                self._changed.wait()
        return None

    def _work(self) -> None:
        while ticket := self._take_work():
            try:
                self._join(ticket)
            except BaseException as error:
                ticket.error, ticket.is_open = error, False
                ticket.done.set()

    def _join(self, ticket: _Ticket) -> None:
        """Run a stage. The last thread to return from it opens the next, or ends the task."""
        ticket.task.run()
        with self._changed:
            ticket.is_open, ticket.threads = False, ticket.threads - 1
            if ticket.threads:
                return
        if not ticket.task.advance():
            ticket.done.set()
            return
        with self._changed:
            ticket.is_open = True
            self._changed.notify_all()


class _Feeder(threading.Thread):
    """Submits items while the pool has room. A slow input thus delays no result that is ready."""

    def __init__(self, items: Iterable[tuple[Any, Any]], pool: Pool) -> None:
        super().__init__(daemon=True)
        self._items, self._pool = items, pool
        self._tickets: queue.SimpleQueue = queue.SimpleQueue()
        self.changed, self.released, self.is_closed = threading.Event(), 0, False

    def run(self) -> None:
        try:
            for submitted, (argument, tag) in enumerate(self._items, 1):
                if self.is_closed:
                    return
                self._tickets.put((self._pool.submit(argument), tag))
                while not self.is_closed and not self._pool.has_room(submitted - self.released):
                    self.changed.wait()
                    self.changed.clear()
                if self.is_closed:
                    return
            self._tickets.put(None)
        except BaseException as error:
            self._tickets.put(error)

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        """Yield each ticket with its tag. An error of the input follows the items before it."""
        while submitted := next_in(self._tickets):
            if isinstance(submitted, BaseException):
                raise submitted
            yield submitted


def ordered_map(
    start: Callable[[Argument], Task[Result]],
    items: Iterable[tuple[Argument, Tag]],
    pool: Pool,
    progress: Callable[[], None] = lambda: None,
) -> Generator[tuple[Result, Tag], None, None]:
    """Yield the result of `start(argument)` for each item, in order and with the item's tag.

    Another process gets `start` and the argument by pickle, does the whole task, and sends back its
    result. Tags stay here. `progress` is called several times a second, and before each result.
    Closing the generator cancels the work.
    """
    feeder = _Feeder(items, pool)
    try:
        pool.open(start, feeder.changed.set)
        feeder.start()
        for ticket, tag in feeder:
            while not pool.wait(ticket):
                feeder.changed.set()
                progress()
            feeder.released += 1
            feeder.changed.set()
            progress()
            yield pool.result(ticket), tag
    finally:
        feeder.is_closed = True
        feeder.changed.set()
        pool.close()


def run_tasks(
    tasks: Iterable[Task[Result]], threads: int, progress: Callable[[], None] = lambda: None
) -> list[Result]:
    """Run some tasks on threads, and return their results."""
    items = ((task, None) for task in tasks)
    return [done for done, _ in ordered_map(lambda task: task, items, Threads(threads), progress)]
