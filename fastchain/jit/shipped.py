"""The machine code that a wheel carries: for which processors, where it lies, and when it serves.

Each module has a file for each of its targets, with the names of its sources and their key. Nothing
else is in that key, so the code serves with any version of Python, numpy and numba. `shipping.py`
makes the files. A checkout has none.
"""

import pickle
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

from fastchain.jit import sources, target
from fastchain.jit.compiled import Compiled, pickled, sealed, unsealed
from fastchain.jit.target import Target

_FOLDER = Path(__file__).with_name("machine_code")

BASELINE, AVX_512 = "x86-64-v3", "x86-64-v4"
_V3 = "cx16 sahf popcnt crc32 sse3 ssse3 sse4.1 sse4.2 avx avx2 bmi bmi2 f16c fma lzcnt movbe xsave"
# What a processor must have to run each one's code. Every ARM processor runs its system's.
_NEEDS = {BASELINE: _V3, AVX_512: f"{_V3} avx512f avx512bw avx512cd avx512dq avx512vl"}


class Platform(NamedTuple):
    """A system by its name in `sys.platform`, and the processors that get code, best last."""

    system: str
    triple: str
    cpus: tuple[str, ...]

    @property
    def targets(self) -> list[Target]:
        return [Target(self.triple, cpu) for cpu in self.cpus]


# By their tags in the name of a wheel. Windows on ARM is missing, because the LLVM 22 of llvmlite
# for Linux aborts on some kernels for it ("FrameRecord must be allocated together with LR").
PLATFORMS = {
    "linux_x86_64": Platform("linux", "x86_64-unknown-linux-gnu", (BASELINE, AVX_512)),
    "linux_aarch64": Platform("linux", "aarch64-unknown-linux-gnu", ("generic",)),
    "win_amd64": Platform("win32", "x86_64-pc-windows-msvc", (BASELINE, AVX_512)),
    "macosx_10_15_x86_64": Platform("darwin", "x86_64-apple-macosx10.15", (BASELINE, AVX_512)),
    "macosx_11_0_arm64": Platform("darwin", "aarch64-apple-macosx11.0", ("apple-m1",)),
}


class Shipped(NamedTuple):
    """A module as the wheel has it, and the key of the sources that it was made from."""

    key: bytes
    content: bytes

    def compiled(self) -> Compiled:
        return pickle.loads(self.content)


def platform_of(system: str, triple: str) -> str | None:
    """Return the tag of a machine's platform, or None if no wheel has code for it."""
    family = triple.partition("-")[0].replace("arm64", "aarch64")
    for tag, platform in PLATFORMS.items():
        if platform.system == system and platform.triple.startswith(f"{family}-"):
            return tag
    return None


def runnable(system: str, machine: Target) -> list[Target]:
    """Return the shipped targets whose every instruction a machine has, best first."""
    if not (tag := platform_of(system, machine.triple)):
        return []
    has = {feature[1:] for feature in machine.features.split(",") if feature.startswith("+")}
    targets = reversed(PLATFORMS[tag].targets)
    return [each for each in targets if has.issuperset(_NEEDS.get(each.cpu, "").split())]


def _folder(made_for: Target) -> Path:
    return _FOLDER / f"{made_for.triple}-{made_for.cpu}"


@cache
def _usable_folders() -> list[Path]:
    """Return the folders of code for this machine. numba's settings may ask for other code."""
    if not _FOLDER.is_dir() or target.local() != target.host() or target.checks_bounds():
        return []
    return list(map(_folder, runnable(sys.platform, target.host())))


def read(module: str) -> Shipped | None:
    """Return the best of a module's shipped forms, or None if there is none or a source changed."""
    if sources.is_own(module):
        return None
    for folder in _usable_folders():
        try:
            if stored := unsealed((folder / f"{module}.bin").read_bytes()):
                names, key, content = stored
                if not sources.are_present() or sources.key_of(names) == key:
                    return Shipped(key, content)
        except OSError:  # it has no form for this processor, or one of its sources is gone
            continue
    return None


def write(module: str, made_for: Target, compiled: Compiled) -> None:
    """Put a module's code into this copy of the package."""
    names = sources.sources_of(module)
    _folder(made_for).mkdir(parents=True, exist_ok=True)
    stored = sealed((names, sources.key_of(names), pickled(compiled)))
    (_folder(made_for) / f"{module}.bin").write_bytes(stored)
