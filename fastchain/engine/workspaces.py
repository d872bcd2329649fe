"""Lends kernels their worst-case buffers, for one call.

Untouched pages cost no memory, but they count against `ulimit -v` and on a system that does not
overcommit. So a buffer is mapped only when all others of its kind are in use, and a driver's only
as far as the loaded kernels reach. If there is no room for one more, threads take turns.
"""

import os
import threading
import time
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from fastchain.finders.layouts import FINDINGS
from fastchain.jit import native
from fastchain.jit.layout import CACHE_LINE, U8, Prefix, reserve
from fastchain.system.memory import is_limited

_HEADROOM = 256 << 20  # what a further buffer must leave for blocks of puzzles and for output
_PAUSE = 0.02  # seconds between a waiting thread's tries


class Loan(NamedTuple):
    """Some bytes, and the form in which a kernel takes them."""

    memory: np.ndarray
    view: Any


class Lender:
    """Buffers of one kind. They are zeroed at first, and then keep what their last user left."""

    def __init__(self, view: Callable[[np.ndarray], Any]) -> None:
        """Take the function that makes a loan's `view` from its bytes."""
        self._view = view
        self._forget()
        if hasattr(os, "register_at_fork"):  # a child has none of the threads that borrowed
            os.register_at_fork(after_in_child=self._forget)

    def _forget(self) -> None:
        self._idle: list[Loan] = []
        self._count, self._lock = 0, threading.Lock()  # the count includes those lent out

    def _map_another(self, size: int) -> Loan | None:
        with self._lock:
            try:
                if self._count and is_limited():
                    reserve(U8, size + _HEADROOM)
                memory = reserve(U8, size)
            except MemoryError:
                if self._count:
                    return None
                raise
            self._count += 1
        return Loan(memory, self._view(memory))

    def _take_idle(self, size: int) -> Loan | None:
        """Return the buffer last used, which the processor has cached. Drop any that is short."""
        try:
            while len((loan := self._idle.pop()).memory) < size:
                with self._lock:
                    self._count -= 1
        except IndexError:
            return None
        return loan

    def borrow(self, size: int, is_wanted: Callable[[], bool] = lambda: True) -> Any:
        """Return a Loan of at least so many bytes, or None if the wait outlasts `is_wanted`.

        Raise MemoryError if there is no room for even one buffer.
        """
        while not (loan := self._take_idle(size) or self._map_another(size)) and is_wanted():
            time.sleep(_PAUSE)
        return loan

    def give_back(self, loan: Loan) -> None:
        self._idle.append(loan)


_findings = Lender(lambda memory: Prefix(FINDINGS.dtype, native.address(memory)))


@cache
def _findings_size(reach: int) -> int:
    """Return room for at least the small fields, and for a vector loaded across the last's end."""
    return min(max(reach, FINDINGS.offset("links")), FINDINGS.size) + CACHE_LINE


def run_driver(driver: Callable[[Any, Prefix], object], job: Any) -> None:
    """Call a driver on a JOB record, unless other threads claim all its rows in the meantime."""
    size = _findings_size(native.reach)
    if loan := _findings.borrow(
        size, lambda: job["cursor"] < job["count"] and not job["cancelled"]
    ):
        try:
            driver(job, loan.view)
        finally:
            _findings.give_back(loan)
