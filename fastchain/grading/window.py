"""A bounded window of work under way, handed back in the order in which it was started."""

import queue
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Generic, Self, TypeVar

from fastchain.machine.interrupting import next_in

Item = TypeVar("Item")
Ticket = TypeVar("Ticket")


class Window(Generic[Item, Ticket]):
    """Starts items while `has_room` says so, and yields each with what `start` returned for it.

    Items are drawn on a daemon thread of their own, so a slow producer delays nothing that is
    ready. Its error is raised after the items before it. An item is in `live` from before it is
    started until it is released.
    """

    def __init__(
        self, items: Iterable[Item], start: Callable[[Item], Ticket], has_room: Callable[[], bool]
    ) -> None:
        self.live: list[Item] = []
        self._items, self._start, self._has_room = items, start, has_room
        self._started: queue.SimpleQueue = queue.SimpleQueue()
        self._changed, self._closed = threading.Event(), False

    def __enter__(self) -> Self:
        threading.Thread(target=self._feed, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        self.wake()

    def _feed(self) -> None:
        try:
            for item in self._items:
                self.live.append(item)
                if self._closed:
                    return
                self._started.put((item, self._start(item)))
                while not self._closed and not self._has_room():
                    self._changed.wait()
                    self._changed.clear()
                if self._closed:
                    return
            self._started.put(None)
        except BaseException as error:
            self._started.put(error)

    def __iter__(self) -> Iterator[tuple[Item, Ticket]]:
        while started := next_in(self._started):
            if isinstance(started, BaseException):
                raise started
            yield started

    def wake(self) -> None:
        """Have `has_room` asked again."""
        self._changed.set()

    def release(self) -> None:
        """Let go of the oldest item, which is finished."""
        del self.live[0]
        self.wake()
