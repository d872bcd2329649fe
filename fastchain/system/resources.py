"""What this machine has to offer: cores, further processes, and optional packages."""

import importlib
import numbers
import os
import sys
from pathlib import Path
from typing import Any

from fastchain.errors import FastchainError
from fastchain.system.cpu_quota import cpu_quota
from fastchain.system.memory import memory_cap

_MOST_THREADS = 1024
_MEMORY_PER_THREAD = 128 << 20  # under a cap; it leaves their stacks a sixteenth of that cap


def cores() -> int:
    """Return how many processors this process may keep busy."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(count or 1, cpu_quota() or _MOST_THREADS)


def _checked(name: str, threads: object) -> int:
    if not isinstance(threads, numbers.Integral) or not 1 <= int(threads) <= _MOST_THREADS:
        raise FastchainError(
            f"{name} must be a whole number from 1 to {_MOST_THREADS}, not {threads!r}"
        )
    return int(threads)


def thread_count(threads: int | None) -> int:
    """Return the number of threads that a user means. Raise FastchainError if it is no number."""
    if threads is not None:
        return _checked("threads", threads)
    if setting := os.environ.get("NUMBA_NUM_THREADS", "").strip():
        return _checked("NUMBA_NUM_THREADS", int(setting) if setting.isdecimal() else setting)
    cap = memory_cap()
    return min(cores(), max(1, cap // _MEMORY_PER_THREAD)) if cap else cores()


def require(module: str, purpose: str, package: str) -> Any:
    """Import a module, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError:
        raise FastchainError(f"{purpose} needs another package: pip install {package}") from None


def is_frozen() -> bool:
    """Return True if Python is built into an application, so that `start_python` cannot work."""
    return bool(getattr(sys, "frozen", False)) or not sys.executable


def start_python(module: str, function: str, **variables: str) -> Any:
    """Start a Python process that calls a function, with pipes for its input and output.

    The process finds the modules that this one does, and Ctrl-C does not reach it.
    """
    import subprocess

    folders = [str(Path(__file__).parents[2]), *map(str, sys.path)]
    script = f"import sys; sys.path[:] = {folders!r}\nimport {module}; {module}.{function}()"
    return subprocess.Popen(
        [sys.executable, "-c", script],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=None if sys.__stderr__ else subprocess.DEVNULL,
        env=os.environ | variables,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
