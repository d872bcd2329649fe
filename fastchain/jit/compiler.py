"""Turns the entries of a module into one self-contained object file.

`compile_workers.py` runs this in a process of its own, with numba's optimiser off. numba would
optimise every callee again at each level of calls; here LLVM sees each module once, whole.
"""

import gc
import importlib
import os
import pickle
import re
import runpy
import sys
import traceback
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm

from fastchain.jit import cache, target
from fastchain.jit.cache import Built
from fastchain.jit.compiled import Compiled, Signature
from fastchain.jit.decorators import Entry
from fastchain.jit.numba_pipeline import linked, reach_of
from fastchain.jit.sources import ROOT, is_own, source_file
from fastchain.jit.target import Target, checks_bounds, symbol
from fastchain.system.memory import is_shortage, memory_cap, shortage_message
from fastchain.system.resources import is_frozen

# Functions that exist without numba: LLVM's own, and those that it calls to copy or fill memory.
_GIVEN = re.compile(r"llvm\.|(memcpy|memmove|memset|bzero|memset_pattern16)$")
_IN_THE_KEY = {*sys.stdlib_module_names, "numba", "llvmlite", "numpy"}  # the key has their versions
_opened: set[str] = set()  # the files that users' finders have opened in this process


def _run_own(file: Path) -> dict[str, Any]:
    """Run a user's file and note the files that it opens, since its tables may come from them."""
    is_running = True

    def note(event: str, arguments: tuple) -> None:
        if is_running and event == "open" and not isinstance(arguments[0], int):
            _opened.add(os.fsdecode(arguments[0]))  # as given: a later run may start elsewhere

    importlib.import_module("fastchain.kernels")
    sys.path.append(str(file.parent))
    sys.addaudithook(note)
    try:
        return runpy.run_path(str(file))
    finally:
        is_running = False


def _inputs() -> tuple[tuple[str, bytes], ...]:
    """Return the files that a user's finder may depend on. An extra one costs only a compile."""
    modules = [each for name, each in sys.modules.items() if name.split(".")[0] not in _IN_THE_KEY]
    files = _opened | {getattr(module, "__file__", None) or "" for module in modules}
    if is_frozen():  # its own files may be unpacked into another folder for each run
        files = {file for file in files if not Path(file).is_relative_to(ROOT)}
    kept = (file for file in sorted(files) if os.path.isfile(file) and "__pycache__" not in file)
    return tuple((file, cache.digest_of(file)) for file in kept)


def _machine_code(whole: Any, exported: dict[str, str], made_for: Target) -> bytes:
    """Optimise linked code and return its object file. `exported` renames the entries."""
    machine = made_for.machine()
    whole.triple, whole.data_layout = machine.triple, str(machine.target_data)
    for value in (*whole.functions, *whole.global_variables):
        if value.name in exported:
            value.name = exported[value.name]
        elif not value.is_declaration:
            value.linkage = "internal"
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(whole, passes)
    needed = [f.name for f in whole.functions if f.is_declaration and not _GIVEN.match(f.name)]
    if needed and not checks_bounds():
        raise TypeError(
            "a kernel may not raise, print or allocate, nor use a range whose step varies;"
            f" this one needs {', '.join(needed)}"
        )
    return machine.emit_object(whole)


def entries_of(module: str) -> dict[str, Entry]:
    """Import a module of fastchain, or run a user's file, and return its entries by name."""
    if is_own(module):
        names = _run_own(source_file(module))
    else:
        names = vars(importlib.import_module(module))
    return {
        name: value
        for name, value in names.items()
        if isinstance(value, Entry) and value.function.__module__ == names["__name__"]
    }


def build(module: str, targets: Sequence[Target]) -> list[Compiled]:
    """Compile a module for each of some targets, which must agree in `vector_bits`."""
    target.assume(targets[0])
    entries = entries_of(module)
    compiled = {name: value.compile() for name, value in entries.items()}
    libraries = [library for library, _ in compiled.values()]
    exported = {native_name: symbol(module, name) for name, (_, native_name) in compiled.items()}
    signatures = {
        name: Signature(tuple(layout.dtype for layout in value.arguments), bool(value.result))
        for name, value in entries.items()
    }
    # A user's finder may call ordinary numba functions, and their reach is not known.
    reach, inputs = (sys.maxsize, _inputs()) if is_own(module) else (reach_of(libraries), ())
    return [
        Compiled(_machine_code(linked(libraries), exported, each), signatures, reach, inputs)
        for each in targets
    ]


def answer(module: str, targets: Sequence[Target] | None) -> Built | str:
    """Return a module compiled for some targets, or the error as text.

    Without targets, compile for this machine and write the cache. That is done here, since the
    process that asks may have read a source before an edit.
    """
    try:
        if targets:
            return Built(build(module, targets), None)
        name = cache.file_name(module)
        forms = build(module, [target.local()])
        return Built(forms, cache.write(name, forms[0]))
    except Exception as error:
        return shortage_message() if is_shortage(error) else traceback.format_exc(limit=-2)


def serve() -> None:
    """Give an `answer` on stdout to each pickled request on stdin."""
    if not memory_cap():
        gc.disable()  # numba makes millions of objects, and this process is short-lived
    # Loops here are short. Unrolling those of unknown length slows compiling, and gains nothing.
    # Their choices are unpredictable, so conditional moves are kept, which gains 1% on `se`.
    for option in ("-unroll-runtime=false", "-unroll-allow-partial=false", "-x86-cmov-converter=0"):
        llvm.set_option("", option)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a module prints stays out of the answers
    with suppress(EOFError):
        while True:
            pickle.dump(answer(*pickle.load(sys.stdin.buffer)), answers)
            answers.flush()
