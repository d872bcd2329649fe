"""Compiles modules in parallel, in a few processes that run `compiler.py`."""

import pickle
import subprocess
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import cycle

from fastchain.errors import FastchainError
from fastchain.jit.cache import Built
from fastchain.jit.compiled import Compiled
from fastchain.jit.sources import is_own, source_file
from fastchain.jit.target import Target
from fastchain.system.interrupts import TICK
from fastchain.system.memory import memory_cap, shortage_message
from fastchain.system.messages import progress_bar, say
from fastchain.system.resources import is_frozen, start_python, thread_count

_MOST_COMPILERS = 4
_BAR_STYLE = {"bar_format": "{l_bar}{bar}| {n_fmt} of {total_fmt} modules", "mininterval": 0}
_SETTINGS = {"NUMBA_OPT": "0", "NUMBA_DISABLE_JIT": "0", "NUMBA_LOOP_VECTORIZE": "0"}

Keep = Callable[[str, Built], None]


def _checked(module: str, answer: Built | str) -> Built:
    """Return a compiler's answer. Raise FastchainError if it is the text of an error."""
    if isinstance(answer, str):
        raise FastchainError(f"cannot compile {source_file(module)}:", *answer.splitlines())
    return answer


def _ask(process: subprocess.Popen, module: str, targets: Sequence[Target] | None) -> Built | str:
    assert process.stdin and process.stdout
    try:
        pickle.dump((module, targets), process.stdin)
        process.stdin.flush()
        return pickle.load(process.stdout)
    except (EOFError, OSError):
        cause = f", probably {shortage_message()}" if memory_cap() else ""
        return f"the compiler process ended without an answer{cause}"


def _compile_in_processes(
    modules: list[str], keep: Keep, targets: Sequence[Target] | None, threads: int | None
) -> None:
    def feed(process: subprocess.Popen, take: Callable[[], str]) -> None:
        with process:
            while True:
                try:
                    module = take()
                except IndexError:  # the queue is empty
                    return
                keep(module, _checked(module, _ask(process, module, targets)))

    queue = deque(sorted(modules))
    workers = min(thread_count(threads), _MOST_COMPILERS, len(modules))
    pool = ThreadPoolExecutor(workers)
    processes = [
        start_python("fastchain.jit.compiler", "serve", **_SETTINGS) for _ in range(workers)
    ]
    # Neighbours by name share kernels, which a process compiles only once, so work from both ends.
    ends = cycle([queue.popleft, queue.pop])
    try:
        for task in [pool.submit(feed, each, next(ends)) for each in processes]:
            while not wait([task], TICK).done:
                continue
            task.result()
    finally:
        for process in processes:  # after Ctrl-C or an error, they would still be at work
            process.kill()
        pool.shutdown()


def compile_each(
    modules: list[str],
    keep: Keep,
    targets: Sequence[Target] | None = None,
    threads: int | None = None,
) -> None:
    """Compile the modules for some targets, or else into the cache, and pass each to `keep`.

    A terminal gets a progress bar. A frozen application has no Python to start, so it compiles in
    its own process.
    """
    done: list[str] = []
    with progress_bar(len(modules), _BAR_STYLE) as report:

        def count(module: str, built: Built) -> None:
            keep(module, built)
            done.append(module)
            report(len(done))

        if is_frozen():
            from fastchain.jit.compiler import answer

            for module in modules:
                count(module, _checked(module, answer(module, targets)))
        else:
            _compile_in_processes(modules, count, targets, threads)


def compile_modules(
    modules: list[str], threads: int | None = None, must_store: bool = False
) -> tuple[dict[str, Compiled], bool]:
    """Compile modules for this machine, with messages. Return them, and whether all were cached.

    With `must_store`, a cache that cannot be written is a FastchainError.
    """
    what = "kernels for this machine, once; this can take a minute"
    if all(map(is_own, modules)):
        what = ", ".join(source_file(module).name for module in modules)
    say(f"compiling {what} ...")
    started = time.perf_counter()
    compiled: dict[str, Compiled] = {}
    outcomes = set()

    def keep(module: str, built: Built) -> None:
        assert built.outcome
        if must_store and not built.outcome.is_stored:
            raise FastchainError(built.outcome.complaint)
        compiled[module] = built.forms[0]
        outcomes.add(built.outcome)

    compile_each(modules, keep, threads=threads)
    say(f"compiled in {time.perf_counter() - started:.0f} s")
    for complaint in sorted({outcome.complaint for outcome in outcomes} - {""}):
        say(complaint)
    return compiled, all(outcome.is_stored for outcome in outcomes)
