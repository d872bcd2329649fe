"""Builds whole wheels, and runs them as they would be deployed."""

import os
import pickle
import re
import shutil
import subprocess
import sys
import time
import zipfile

import pytest

from checks.test_platforms import NEEDED, NUMBAS
from fastchain.cli.main import COMMANDS
from fastchain.jit import shipping, sources
from fastchain.jit.compiled import unsealed
from fastchain.jit.shipped import AVX_512, PLATFORMS
from fastchain.scales.registry import BUILT_IN
from tests.support import EASY, HARD, ROOT, run

RANDOM, OWN_LADDER = ROOT / "corpora/random.txt", ROOT / "docs/examples/aligned_pair.toml"
FIRST_RUNS = [
    f"grade {RANDOM}",
    f"grade {HARD} --also se,minimal,backdoor --unique --paths paths.jsonl --steps steps.csv",
    f"grade {HARD} --also seconds,steps,expand --same solution --canonical",
    *(f"grade {HARD} --ladder {name}" for name in BUILT_IN),
    f"solve {RANDOM}",
    f"stats {RANDOM}",
    f"coverage {HARD} --overlap --greedy --csv",
    *(f"explain {HARD} --ladder {name}" for name in ("standard", "se", "whips")),
    f"find singles {EASY}",
    f"hint {HARD}",
    f"plot {HARD} --after basics",
    "generate -n 3 --seed 1 --band hard",
    f"generate --near {EASY} --minimal",
    f"book {EASY}",
    "techniques --json",
    "serve",
    f"serate {HARD}",
]
# What the C library or the system supplies, and LLVM may call.
SUPPLIED = r"_*(memcpy|memmove|memset|memset_pattern16|bzero|chkstk)"
APPLICATION = """
import sys
from fastchain.cli.main import main
sys.exit(main())
"""


def call(*words, cwd=None, **settings):
    """Run a program that must succeed, with no sight of this checkout."""
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    variables |= {name: str(value) for name, value in settings.items()}
    done = subprocess.run(words, cwd=cwd, env=variables, input="", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def environment(folder, *packages):
    """Make a virtual environment, and return its folder of programs."""
    call(sys.executable, "-m", "venv", folder)
    call(folder / "bin/pip", "install", *packages)
    return folder / "bin"


@pytest.fixture(scope="module")
def builder(tmp_path_factory):
    return environment(tmp_path_factory.mktemp("builder"), "build")


def build(builder, folder, *options):
    started = time.monotonic()
    call(builder / "python", "-m", "build", "-o", folder, *options, ROOT)
    (wheel,) = folder.glob("*.whl")
    print(f"\n{wheel.name}: {wheel.stat().st_size:,} bytes, {time.monotonic() - started:.0f} s")
    return wheel


@pytest.fixture(scope="module")
def wheel(builder, tmp_path_factory):
    """The wheel for this platform, which `build` makes from the source distribution."""
    return build(builder, tmp_path_factory.mktemp("own"))


@pytest.fixture(scope="module")
def wheel_for_all(builder, tmp_path_factory):
    return build(builder, tmp_path_factory.mktemp("all"), "--wheel", "-C", "platforms=all")


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    """The programs of an environment with the wheel, from which numba has been removed."""
    programs = environment(tmp_path_factory.mktemp("installed"), wheel, "jinja2")
    call(programs / "pip", "uninstall", "-y", "numba")
    return programs


def test_the_tags(wheel, wheel_for_all):
    assert wheel.name.endswith(f"-py3-none-{shipping.platforms_named('')[0]}.whl")
    assert wheel_for_all.name.endswith("-py3-none-any.whl")


def test_every_command_is_tried():
    assert {words.split()[0] for words in FIRST_RUNS} == set(COMMANDS) - {"compile"}


@pytest.mark.parametrize("words", FIRST_RUNS, ids=lambda words: re.sub(r"\S{30,}", "_", words))
def test_a_first_run_takes_under_a_second_and_changes_nothing(installed, words, tmp_path):
    cache, started = tmp_path / "cache", time.monotonic()
    done = call(installed / "fastchain", *words.split(), cwd=tmp_path, FASTCHAIN_CACHE_DIR=cache)
    print(f"{(seconds := time.monotonic() - started):.2f} s")
    assert seconds < 1 and not cache.exists()
    assert done.stdout == run(*words.split(), cwd=tmp_path).stdout


def beside_the_tests(wheel, folder):
    """Unpack a wheel where the tests take it for the checkout."""
    shutil.unpack_archive(wheel, folder, "zip")
    for name in ("tests", "checks", "corpora"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "pyproject.toml", folder)
    return folder


def test_the_digests_with_the_oldest_numba_and_numpy(wheel, tmp_path):
    oldest = (f"numba=={NUMBAS[0]}", "numpy==2.0.0")
    programs = environment(tmp_path / "old", *NEEDED, *oldest, "pytest")
    tree, cache = beside_the_tests(wheel, tmp_path / "tree"), tmp_path / "cache"
    call(programs / "pytest", "tests/test_digest.py", cwd=tree, FASTCHAIN_CACHE_DIR=cache)
    assert not cache.exists()


@pytest.mark.parametrize("emulator", ["wine", "qemu"])
def test_the_digests_on_another_platform(wheel_for_all, emulator, tmp_path):
    if not shutil.which({"wine": "wine", "qemu": "qemu-aarch64"}[emulator]):
        pytest.skip(f"needs {emulator}")
    tree = beside_the_tests(wheel_for_all, tmp_path / "tree")
    done = call(tree / "checks" / f"{emulator}.sh", tmp_path / emulator, "tests/test_digest.py")
    assert " passed" in done.stdout and not (tmp_path / emulator / "kernels").exists()


def objects_in(wheel):
    """Return a wheel's object files by their target and module."""
    with zipfile.ZipFile(wheel) as archive:
        names = [name for name in archive.namelist() if "/machine_code/" in name]
        stored = {name: pickle.loads(unsealed(archive.read(name))[2]) for name in names}
    return {tuple(name[:-4].split("/")[-2:]): each.machine_code for name, each in stored.items()}


def test_every_kernel_is_there_for_every_platform(wheel_for_all):
    assert set(objects_in(wheel_for_all)) == {
        (f"{each.triple}-{each.cpu}", module)
        for platform in PLATFORMS.values()
        for each in platform.targets
        for module in sources.kernel_modules()
        if each.cpu != AVX_512 or shipping.works_in_lanes(module)
    }


@pytest.mark.skipif(not shutil.which("llvm-nm"), reason="needs llvm-nm")
def test_the_objects_need_only_what_every_system_has(wheel_for_all, tmp_path):
    for place, code in objects_in(wheel_for_all).items():
        (tmp_path / "object").write_bytes(code)
        needed = call("llvm-nm", "--undefined-only", "-j", tmp_path / "object").stdout.split()
        assert all(re.fullmatch(SUPPLIED, name) for name in needed), (place, needed)


def test_a_frozen_application(wheel, tmp_path):
    programs = environment(tmp_path / "venv", wheel, "jinja2", "pyinstaller")
    (tmp_path / "app.py").write_text(APPLICATION)
    call(programs / "pyinstaller", "--onefile", "app.py", cwd=tmp_path)
    shutil.rmtree(tmp_path / "venv")

    def app(words):
        cache = tmp_path / "cache"
        done = call(tmp_path / "dist/app", *words.split(), cwd=tmp_path, FASTCHAIN_CACHE_DIR=cache)
        assert done.stdout == run(*words.split(), cwd=tmp_path).stdout
        return done.stderr

    paths = f"grade {RANDOM} --paths paths.jsonl --threads 2"
    for words in (paths, "techniques --json", f"book {EASY}", f"explain {HARD} --ladder se"):
        assert "compiling" not in app(words)
    own = f"grade {RANDOM} --ladder {OWN_LADDER}"
    assert ["compiling aligned_pair.py" in app(own) for _ in range(2)] == [True, False]
