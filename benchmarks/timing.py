"""Times whole processes."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass

FASTCHAIN = (sys.executable, "-m", "fastchain")


@dataclass(frozen=True)
class Usage:
    wall: float
    cpu: float
    megabytes: float


def timed(*words: object, **options) -> Usage:
    """Run a command to its end. Its output is dropped, and failure is an error."""
    quiet = {
        "stdin": subprocess.DEVNULL,
        "stdout": subprocess.DEVNULL,
        "stderr": subprocess.DEVNULL,
    }
    started = time.perf_counter()
    process = subprocess.Popen([*map(str, words)], **quiet | options)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    unit = 1 if sys.platform == "darwin" else 1024
    return Usage(
        time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 1e6
    )


def last_core() -> set[int]:
    return {max(os.sched_getaffinity(0))}


def on_one_core() -> ThreadPoolExecutor:
    """Return two threads whose commands share one core, so that what slows one slows both."""
    return ThreadPoolExecutor(2, initializer=os.sched_setaffinity, initargs=(0, last_core()))


def timed_apart(*words: object) -> Usage:
    """As `timed`, but from a small process: Linux counts a parent's peak memory in its child's."""
    figures = subprocess.check_output([sys.executable, __file__, *map(str, words)])
    return Usage(*map(float, figures.split()))


if __name__ == "__main__":
    print(*astuple(timed(*sys.argv[1:])))
