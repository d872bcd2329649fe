"""Describes the processor that kernels are compiled for, and the tools that compile them."""

import glob
import os
import re
import sys
from functools import cache
from typing import Any, NamedTuple

import llvmlite
import llvmlite.binding as llvm
import numpy as np

_WIDE_SUM = """
define <32 x i16> @sum(<32 x i16> %a, <32 x i16> %b) {
  %sum = add <32 x i16> %a, %b
  ret <32 x i16> %sum
}"""


class Target(NamedTuple):
    """An operating system and a processor, by LLVM's names for them."""

    triple: str
    cpu: str
    features: str = ""

    def machine(self) -> Any:
        """Return LLVM's code generator for this target, whichever system runs it."""
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        if self.triple != llvm.get_process_triple():  # this takes 2 ms, which a start is spared
            llvm.initialize_all_targets()
            llvm.initialize_all_asmprinters()
        # These are the choices that llvmlite makes on the system itself. Its loader reads ELF
        # objects on Windows too, and LLVM has no large code model for Windows on ARM.
        is_x86, is_windows = self.triple.startswith("x86"), "windows" in self.triple
        target = llvm.Target.from_triple(f"{self.triple}-elf" if is_windows else self.triple)
        reloc = "static" if is_x86 else "default"
        model = "small" if is_windows and not is_x86 else "large"
        return target.create_target_machine(self.cpu, self.features, 3, reloc, model, jit=True)

    def vector_bits(self) -> int:
        """Return 512 if one instruction adds vectors of that size, and otherwise 256.

        Only LLVM knows what a name such as znver4 implies, so this reads the code that it makes.
        """
        return 512 if "zmm" in self.machine().emit_assembly(llvm.parse_assembly(_WIDE_SUM)) else 256


def _switch(variable: str, default: bool) -> bool:
    """Read one of numba's switches as numba does. What is not a number leaves the default."""
    try:
        return int(os.environ.get(variable, default)) != 0
    except ValueError:
        return default


def checks_bounds() -> bool:
    return _switch("NUMBA_BOUNDSCHECK", False)


def symbol(module: str, function: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.]", lambda odd: f"_{ord(odd[0]):x}_", f"{module}.{function}")


@cache
def host() -> Target:
    """Return this machine."""
    features = llvm.get_host_cpu_features().flatten()
    return Target(llvm.get_process_triple(), llvm.get_host_cpu_name(), features)


@cache
def local() -> Target:
    """Return what code that runs here is compiled for: this machine, or what numba is told."""
    triple, cpu, features = host()
    if name := os.environ.get("NUMBA_CPU_NAME"):
        cpu, features = name, ""
    features = os.environ.get("NUMBA_CPU_FEATURES", features)
    if triple.startswith("x86") and not _switch("NUMBA_ENABLE_AVX", True):
        features = f"{features},-avx".lstrip(",")  # and with it all that builds on AVX
    return Target(triple, cpu, features)


_assumed: Target | None = None


def assume(target: Target) -> None:
    """Have `vector_bits` answer for a target. Call this before any kernel is imported."""
    global _assumed
    _assumed = target


def vector_bits() -> int:
    """Return the width of the vectors that a kernel with a free choice should use."""
    return (_assumed or local()).vector_bits()


@cache
def description() -> str:
    """Return, as text, all that shapes the code compiled here apart from the package's source."""
    # The name of numba's metadata folder has its version. `importlib.metadata` reads the same
    # folder, but would add 28 ms to a start of 300.
    folders = (glob.glob("numba-*-info", root_dir=folder or None) for folder in sys.path)
    numba = sorted(next(filter(None, folders), []))
    tools = f"{numba} {llvmlite.__version__} {np.__version__} {sys.implementation.cache_tag}"
    return f"{tools} {local()} {checks_bounds()}"
