"""Has modules compiled side by side, each by one of a few processes of `compiler.py`."""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from fastchain.errors import FastchainError
from fastchain.machine.cache import ROOT, Compiled, is_own, source_file
from fastchain.machine.target import cores

_MOST_COMPILERS = 4


def _start_compiler() -> subprocess.Popen:
    script = f"import sys; sys.path[:] = {[str(ROOT), *map(str, sys.path)]!r}\n"
    script += "from fastchain.machine.compiler import serve; serve()"
    settings = {"NUMBA_OPT": "0", "NUMBA_DISABLE_JIT": "0", "NUMBA_LOOP_VECTORIZE": "0"}
    return subprocess.Popen(
        [sys.executable, "-c", script],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | settings,
        start_new_session=True,
    )


def _compile_some(
    process: subprocess.Popen, modules: Iterator[str], built: dict[str, Compiled]
) -> None:
    """Feed one compiler process from a queue that others share."""
    with process:
        assert process.stdin and process.stdout
        for module in modules:
            try:
                process.stdin.write(os.fsencode(module) + b"\n")
                process.stdin.flush()
                answer = pickle.load(process.stdout)
            except (EOFError, BrokenPipeError):
                answer = "the compiler process ended without an answer"
            if isinstance(answer, str):
                raise FastchainError(f"cannot compile {source_file(module)}:\n{answer}")
            built[module] = answer


def compile_modules(modules: list[str]) -> dict[str, Compiled]:
    what = "kernels for this machine, once; this can take a minute"
    if all(map(is_own, modules)):
        what = ", ".join(source_file(module).name for module in modules)
    print(f"fastchain: compiling {what} ...", file=sys.stderr, flush=True)
    started = time.perf_counter()
    built: dict[str, Compiled] = {}
    queue, workers = iter(modules), min(cores(), _MOST_COMPILERS, len(modules))
    pool, processes = ThreadPoolExecutor(workers), [_start_compiler() for _ in range(workers)]
    try:
        for task in [pool.submit(_compile_some, process, queue, built) for process in processes]:
            task.result()
    finally:
        for process in processes:  # after Ctrl-C or an error, they would still be at work
            process.kill()
        pool.shutdown()
    print(f"fastchain: compiled in {time.perf_counter() - started:.0f} s", file=sys.stderr)
    return built
