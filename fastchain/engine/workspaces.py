"""Lends kernels their worst-case buffers, for one call.

Untouched pages cost no memory, but they count against `ulimit -v` and on a system that does not
overcommit. So a buffer is mapped only when all others of its kind are in use, and a driver's only
as far as the loaded kernels reach. If there is no room for one more, threads take turns.
"""

import os
import threading
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from fastchain.finders.layouts import FINDINGS
from fastchain.jit import native
from fastchain.jit.layout import CACHE_LINE, U8, Prefix, reserve
from fastchain.system.memory import is_limited

_HEADROOM = 256 << 20  # what a further buffer must leave for blocks of puzzles and for output
_PAUSE = 0.02  # seconds between a waiting thread's tries


class Lender:
    """Buffers of one kind. They are zeroed at first, and then keep what their last user left."""

    def __init__(self) -> None:
        self._forget()
        if hasattr(os, "register_at_fork"):  # a child has none of the threads that borrowed
            os.register_at_fork(after_in_child=self._forget)

    def _forget(self) -> None:
        self._idle: list[np.ndarray] = []
        self._count, self._lock = 0, threading.Lock()  # the count includes those lent out

    def _try(self, size: int) -> np.ndarray | None:
        with self._lock:
            while self._idle:
                if len(self._idle[-1]) >= size:
                    return self._idle.pop()  # the last one used, which the processor has cached
                del self._idle[-1]
                self._count -= 1
            try:
                if self._count and is_limited():
                    reserve(U8, size + _HEADROOM)
                buffer = reserve(U8, size)
            except MemoryError:
                if self._count:
                    return None
                raise
            self._count += 1
            return buffer

    def borrow(self, size: int, is_wanted: Callable[[], bool] = lambda: True) -> Any:
        """Return at least so many bytes, or None if the wait for them outlasts `is_wanted`.

        Raise MemoryError if there is no room for even one buffer.
        """
        while (buffer := self._try(size)) is None and is_wanted():
            time.sleep(_PAUSE)
        return buffer

    def give_back(self, buffer: np.ndarray) -> None:
        with self._lock:
            self._idle.append(buffer)


_findings = Lender()
_SMALL_FIELDS = FINDINGS.offset("links")


def run_driver(driver: Callable[[Any, Prefix], object], job: Any) -> None:
    """Call a driver on a JOB record, unless other threads claim all its rows in the meantime."""
    reach = min(max(native.reach, _SMALL_FIELDS), FINDINGS.size)
    buffer = _findings.borrow(
        reach + CACHE_LINE,  # a vector may be loaded across the end of a field
        lambda: job["cursor"] < job["count"] and not job["cancelled"],
    )
    if buffer is not None:
        try:
            driver(job, Prefix(FINDINGS.dtype, native.address(buffer)))
        finally:
            _findings.give_back(buffer)
