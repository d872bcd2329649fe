"""Copes with a cap on the memory that this process may map, such as `ulimit -v` sets."""

import errno
import sys
from contextlib import suppress
from functools import cache

_M_ARENA_MAX = -8  # glibc's number for that setting of malloc


@cache
def memory_cap() -> int | None:
    """Return the lower of the limits on address space and on data, in bytes, if there is one."""
    if sys.platform == "win32":
        return None
    import resource

    limits = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    return min((limit for limit in limits if limit != resource.RLIM_INFINITY), default=None)


@cache
def is_limited() -> bool:
    """Return True if pages count when they are mapped: under a cap, or without overcommitting."""
    with suppress(OSError), open("/proc/sys/vm/overcommit_memory", "rb") as setting:
        if setting.read(1) == b"2":
            return True
    return sys.platform == "win32" or memory_cap() is not None


@cache
def share_heap_if_capped() -> None:
    """Under a cap, have all threads use one heap. glibc would map 64 MiB for each of them."""
    if sys.platform == "linux" and memory_cap():
        import ctypes

        if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):  # musl has none, and one heap
            mallopt(_M_ARENA_MAX, 1)


def is_shortage(error: BaseException | None) -> bool:
    """Return True if an error, or one that led to it, means that memory ran out."""
    while error:
        if isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM:
            return True
        # These two have no class of their own: a thread's stack, and a library that is imported.
        if memory_cap() and any(
            text in str(error) for text in ("can't start new thread", "failed to map segment")
        ):
            return True
        error = error.__cause__ or error.__context__
    return False


def shortage_message() -> str:
    if cap := memory_cap():
        limit = f"this process is limited to {cap >> 20} MiB (ulimit -v or -d)"
        return f"out of memory: {limit}; raise the limit, or use fewer threads"
    return "out of memory; fewer threads would need less"


def keep_freed_pages() -> None:
    """Have the heap keep the memory of one block for the next, unless memory is limited.

    glibc gives back whatever is freed beyond twice the largest allocation that it has seen freed.
    Touching fresh pages for each block then took a tenth of a run of easy rows.
    """
    if not is_limited():
        bytes(30 << 20)
