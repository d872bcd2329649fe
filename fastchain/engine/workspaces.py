"""Lends a driver the memory in which it works, for one call.

Most of a FINDINGS record is worst-case buffers. Untouched pages cost no memory, but they count
against `ulimit -v` and against a system that does not overcommit. So a record is mapped only as far
as the loaded kernels reach, and only when all others are in use. If there is no room for one more,
threads take turns.
"""

import os
import threading
import time
from collections.abc import Callable
from typing import Any

from fastchain.finders.layouts import FINDINGS
from fastchain.jit import native
from fastchain.jit.layout import U8, Prefix, reserve

_HEADROOM = 256 << 20  # what a further workspace must leave for blocks of puzzles and for output
_PAUSE = 0.02  # seconds between a waiting thread's tries
_LEAST = FINDINGS.offset("links")  # all but the large buffers


class _Workspaces:
    """The workspaces of a process. `count` includes those that are lent out."""

    def __init__(self) -> None:
        self.idle: list[Prefix] = []
        self.count, self.lock = 0, threading.Lock()

    def borrow(self) -> Prefix | None:
        """Return a workspace, or None if it must be waited for. Raise if there is room for none."""
        size = min(max(native.reach, _LEAST), FINDINGS.size)
        with self.lock:
            while self.idle:
                if self.idle[-1].size >= size:
                    return self.idle.pop()  # the last one used, which the processor has cached
                del self.idle[-1]  # kernels that reach further have been loaded since
                self.count -= 1
            if self.count and not _has_room(size + _HEADROOM):
                return None
            found = Prefix(FINDINGS, size)
            self.count += 1
            return found

    def give_back(self, found: Prefix) -> None:
        with self.lock:
            self.idle.append(found)


def _has_room(size: int) -> bool:
    try:
        reserve(U8, size)
    except MemoryError:
        return False
    return True


_workspaces = _Workspaces()


def run_driver(driver: Callable[[Any, Prefix], object], job: Any) -> None:
    """Call a driver on a JOB record, unless other threads claim all its rows in the meantime."""
    while not (found := _workspaces.borrow()):
        if job["cancelled"] or job["cursor"] >= job["count"]:
            return
        time.sleep(_PAUSE)
    try:
        driver(job, found)
    finally:
        _workspaces.give_back(found)


def _start_afresh() -> None:
    global _workspaces
    _workspaces = _Workspaces()


if hasattr(os, "register_at_fork"):  # a child has none of the threads that borrowed
    os.register_at_fork(after_in_child=_start_afresh)
