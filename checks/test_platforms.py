"""The oldest and the newest numba allowed, and the oldest of all else, in new environments."""

import os
import re
import subprocess
import sys
import tomllib

import pytest

from tests.support import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
NEEDED = PROJECT["dependencies"]
NUMBAS = re.findall(r"[\d.]+", next(name for name in NEEDED if name.startswith("numba")))

CROSS_COMPILE = """
from fastchain.jit import compile_workers, shipped, sources

def show(module, built):
    print(*(form.machine_code[:4].hex() for form in built.forms))

macs = [each.targets[0] for each in shipped.PLATFORMS.values() if each.system == "darwin"]
compile_workers.compile_each(sources.kernel_modules(), show, macs)
"""


def environment(folder, packages):
    """Returns a function that runs the Python of a new environment, and returns what it prints."""
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    settings = os.environ | {"FASTCHAIN_CACHE_DIR": str(folder / "kernels")}

    def run(*words, **more):
        command = [folder / "bin" / "python", *words]
        done = subprocess.run(
            command, cwd=ROOT, env=settings | more, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    run("-m", "pip", "install", *packages, "pytest")
    print(run("-m", "pip", "freeze"))
    return run


@pytest.fixture(scope="module", params=NUMBAS)
def python(request, tmp_path_factory):
    return environment(tmp_path_factory.mktemp("numba"), [*NEEDED, f"numba=={request.param}"])


def test_the_oldest_release_of_every_dependency(tmp_path):
    wanted = [*NEEDED, *PROJECT["optional-dependencies"]["all"]]
    oldest = [re.sub(r">=([\d.]+)(,<=[\d.]+)?", r"==\1", name, count=1) for name in wanted]
    python = environment(tmp_path, [*oldest, "hypothesis", "pytest-xdist"])
    folders = [f"tests/{name}" for name in ("io", "cli", "api", "engine", "analysis", "render")]
    assert " passed" in python("-m", "pytest", "-q", "-n", "auto", *folders)


def test_the_digests(python):
    assert "32 passed" in python("-m", "pytest", "-q", "tests/test_digest.py")


def test_every_kernel_compiles_for_both_kinds_of_mac(python):
    assert set(python("-c", CROSS_COMPILE).split()) == {"cffaedfe"}  # of a 64-bit Mach-O object
