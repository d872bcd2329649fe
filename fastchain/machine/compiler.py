"""Turns the entries of a module into one self-contained object file.

This runs in a process of its own (`native.py` starts it) with numba's optimiser off. numba would
optimise every callee again at each level of calls; here LLVM sees each module once, whole.
"""

import importlib
import os
import pickle
import runpy
import sys
import traceback

import llvmlite.binding as llvm

from fastchain.machine.cache import is_own, source_file
from fastchain.machine.jit import Entry
from fastchain.machine.native import checks_bounds, symbol, target_machine


def build(module: str) -> bytes:
    """Compile a module of fastchain, or a user's file."""
    if is_own(module):
        sys.path.append(str(source_file(module).parent))
        names = runpy.run_path(str(source_file(module)))
    else:
        names = vars(importlib.import_module(module))
    entries = {
        name: value
        for name, value in names.items()
        if isinstance(value, Entry) and value.function.__module__ == names["__name__"]
    }
    machine = target_machine()
    whole = llvm.parse_assembly("")
    whole.triple, whole.data_layout = machine.triple, str(machine.target_data)
    for name, value in entries.items():
        compiled = value.compile()
        part = llvm.parse_assembly(compiled.inspect_llvm())
        part.get_function(compiled.native_name).name = symbol(module, name)
        whole.link_in(part)
    exported = {symbol(module, name) for name in entries}
    for value in (*whole.functions, *whole.global_variables):
        if not value.is_declaration and value.name not in exported:
            value.linkage = "internal"
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(whole, passes)
    needed = [f.name for f in whole.functions if f.is_declaration and f.name[:5] != "llvm."]
    if needed and not checks_bounds():
        raise TypeError(
            "a kernel may not raise, print or allocate, nor use a range whose step varies;"
            f" this one needs {', '.join(needed)}"
        )
    return machine.emit_object(whole)


def serve() -> None:
    """Answer each module named on stdin with its object file, or with the error as text."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a module prints stays out of the answers
    for line in sys.stdin.buffer:
        try:
            answer: bytes | str = build(os.fsdecode(line.rstrip(b"\n")))
        except Exception:
            answer = traceback.format_exc(limit=-2)
        pickle.dump(answer, answers)
        answers.flush()
