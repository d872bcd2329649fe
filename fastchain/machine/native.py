"""Loads compiled entries, named "module:function", and compiles those not yet in the cache.

A warm start needs llvmlite alone and never imports numba. Calls go through ctypes, which
releases the GIL.
"""

import ctypes
import os
import pickle
import re
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from fastchain.errors import FastchainError
from fastchain.machine import cache as disk

_MOST_COMPILERS = 4
_lock = threading.Lock()
_loaded: set[str] = set()


def cores() -> int:
    """How many processors this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def checks_bounds() -> bool:
    return os.environ.get("NUMBA_BOUNDSCHECK", "0") not in ("", "0")


def symbol(module: str, function: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.]", lambda odd: f"_{ord(odd[0]):x}_", f"{module}.{function}")


@cache
def _cpu() -> tuple[str, str]:
    """The processor and its features, which numba's environment variables can override."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    if name := os.environ.get("NUMBA_CPU_NAME"):
        return name, os.environ.get("NUMBA_CPU_FEATURES", "")
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def target_machine() -> Any:
    name, features = _cpu()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    reloc = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(name, features, 3, reloc, "jitdefault", jit=True)


@cache
def _engine() -> Any:
    if checks_bounds():  # a failed check raises, and for that it needs numba's run time
        import numba

        numba.njit(lambda: [0])()
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())


def _file_name(module: str) -> str | None:
    """Users' own files are not cached, since what they import is not known."""
    target = f"{llvmlite.__version__} {llvm.get_process_triple()} {_cpu()} {checks_bounds()}"
    return None if disk.is_own(module) else disk.file_name(module, target)


def _start_compiler() -> subprocess.Popen:
    script = f"import sys; sys.path[:] = {[str(disk.ROOT), *map(str, sys.path)]!r}\n"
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
    process: subprocess.Popen, modules: Iterator[str], built: dict[str, bytes]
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
                raise FastchainError(f"cannot compile {disk.source_file(module)}:\n{answer}")
            built[module] = answer
            if name := _file_name(module):
                disk.write(name, answer)


def _compile(modules: list[str]) -> dict[str, bytes]:
    what = "kernels for this machine, once; this can take a minute"
    if all(map(disk.is_own, modules)):
        what = ", ".join(disk.source_file(module).name for module in modules)
    print(f"fastchain: compiling {what} ...", file=sys.stderr, flush=True)
    started = time.perf_counter()
    built: dict[str, bytes] = {}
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


def addresses(entries: Iterable[str]) -> list[int]:
    """The addresses of entries. Ask for many at once, and their modules compile side by side."""
    names = [entry.rpartition(":")[::2] for entry in entries]
    with _lock:
        codes: dict[str, bytes] = {}
        wanted = [module for module in dict(names) if module not in _loaded]
        for module in wanted:
            if (name := _file_name(module)) and (code := disk.read(name)):
                codes[module] = code
        if missing := [module for module in wanted if module not in codes]:
            codes |= _compile(missing)
        for module, code in codes.items():
            _engine().add_object_file(llvm.ObjectFileRef.from_data(code))
            _engine().finalize_object()
            _loaded.add(module)
        found = [_engine().get_function_address(symbol(*name)) for name in names]
    for (module, name), address in zip(names, found, strict=True):
        if not address:
            raise FastchainError(f"{disk.source_file(module)} has no @finder named '{name}'")
    return found


@cache
def function(entry: str, arguments: int) -> Callable[..., int]:
    """An entry as a Python function of integers. Pass a view as `array.ctypes.data`."""
    return ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * arguments)(*addresses([entry]))


if hasattr(os, "register_at_fork"):  # a child must not inherit the lock while it is held
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )
