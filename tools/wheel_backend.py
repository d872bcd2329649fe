"""The build backend: setuptools makes a wheel, and then the kernels are compiled into it.

The setting `platforms` is "all", or tags with commas between them. Without it, the wheel is for
the machine that builds it. Source distributions and editable installs are setuptools' own.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import Any

from setuptools import build_meta
from setuptools.build_meta import (
    build_editable,
    build_sdist,
    get_requires_for_build_editable,
    get_requires_for_build_sdist,
    prepare_metadata_for_build_editable,
    prepare_metadata_for_build_wheel,
)

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_editable",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
    "prepare_metadata_for_build_editable",
    "prepare_metadata_for_build_wheel",
]

Settings = dict[str, Any] | None


def get_requires_for_build_wheel(config_settings: Settings = None) -> list[str]:
    """Return what building needs. The compiler is fastchain itself, with its dependencies."""
    project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
    usual = build_meta.get_requires_for_build_wheel(config_settings)
    return [*usual, *project["dependencies"], "wheel>=0.42"]


def _python(folder: Path, *words: str | Path) -> str:
    """Run a module in a folder, and return the last line that it prints.

    numba's settings are for code that runs on this machine, so they are left out, but for the
    number of threads.
    """
    variables = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("NUMBA_") or name == "NUMBA_NUM_THREADS"
    }
    variables |= {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONSAFEPATH": ""}
    command = [sys.executable, "-m", *map(str, words)]
    printed = subprocess.check_output(command, cwd=folder, env=variables, errors="replace")
    return printed.splitlines()[-1]


def build_wheel(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    """Build a wheel whose machine code is made from the very sources that it holds."""
    platforms = (config_settings or {}).get("platforms", "")
    platforms = platforms if isinstance(platforms, str) else ",".join(platforms)
    # setuptools would also pack the modules that an earlier build left there.
    shutil.rmtree(Path("build", "lib", "fastchain"), ignore_errors=True)
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        name = build_meta.build_wheel(temporary, config_settings, metadata_directory)
        shutil.unpack_archive(work / name, work / "tree", "zip")
        tag = _python(work / "tree", "fastchain.jit.shipping", platforms)
        _python(work, "wheel", "pack", "tree")
        name = _python(work, "wheel", "tags", "--platform-tag", tag, name)
        os.makedirs(wheel_directory, exist_ok=True)
        shutil.copy(work / name, wheel_directory)
    return name
