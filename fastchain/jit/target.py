"""Describes the processor that kernels are compiled for, and the tools that compile them."""

import glob
import os
import re
import sys
from functools import cache
from typing import Any

import llvmlite
import llvmlite.binding as llvm
import numpy as np


def checks_bounds() -> bool:
    return os.environ.get("NUMBA_BOUNDSCHECK", "0") not in ("", "0")


def symbol(module: str, function: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.]", lambda odd: f"_{ord(odd[0]):x}_", f"{module}.{function}")


@cache
def _cpu() -> tuple[str, str]:
    """Return the processor's name and features, which numba's environment variables override."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    if name := os.environ.get("NUMBA_CPU_NAME"):
        return name, os.environ.get("NUMBA_CPU_FEATURES", "")
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def vector_bits() -> int:
    """Return the width of the vectors that a kernel with a free choice should use."""
    return 512 if "+avx512bw" in _cpu()[1].split(",") or _cpu()[0] == "x86-64-v4" else 256


def target_machine() -> Any:
    name, features = _cpu()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    reloc = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(name, features, 3, reloc, "jitdefault", jit=True)


@cache
def description() -> str:
    """Return, as text, all that shapes the machine code apart from the package's source."""
    # The name of numba's metadata folder has its version. `importlib.metadata` reads the same
    # folder, but would add 28 ms to a start of 300.
    folders = (glob.glob("numba-*-info", root_dir=folder or None) for folder in sys.path)
    numba = sorted(next(filter(None, folders), []))
    tools = f"{numba} {llvmlite.__version__} {np.__version__} {sys.implementation.cache_tag}"
    return f"{tools} {llvm.get_process_triple()} {_cpu()} {checks_bounds()}"
