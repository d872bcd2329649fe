"""A wheel's machine code serves while it fits the sources, the processor and numba's settings.

These tests ship one tiny module. `checks/test_wheel.py` builds whole wheels.
"""

import compileall
import pickle
import pickletools
import shutil
import sys

import pytest

from fastchain.errors import FastchainError
from fastchain.finders.layouts import FINDINGS
from fastchain.jit import shipped, shipping, sources, target
from fastchain.jit.compiled import pickled, unsealed
from fastchain.jit.shipped import AVX_512, BASELINE, PLATFORMS
from fastchain.jit.target import Target
from tests.support import ROOT, python

pytestmark = pytest.mark.slow
PROBE = """
from fastchain.jit import decorators as jit, layout, target
from fastchain.sudoku.figure import FIGURE
WIDTH = target.vector_bits()
@jit.entry(result=layout.I64)
def probe():
    return FIGURE + WIDTH
"""
# The probe has no vector instruction, so it runs whichever processor is pretended.
CALL = """
import sys
sys.modules["numba"] = None
from fastchain.jit import compile_workers, native, shipped, target
compile_workers.compile_modules = lambda modules: sys.exit(print("compiles"))
machine = target.host()._replace(features=",".join(f"+{name}" for name in %r.split()))
target.host = lambda: machine
print(native.function("fastchain.sudoku.probe:probe")())
"""
V3, V4 = shipped._NEEDS[BASELINE], shipped._NEEDS[AVX_512]
on_x86 = pytest.mark.skipif(not target.host().triple.startswith("x86"), reason="needs x86-64")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """The parts of the package that load a kernel, with the probe shipped for every platform."""
    folder = tmp_path_factory.mktemp("wheel")
    for part in ("jit", "system"):
        shutil.copytree(ROOT / "fastchain" / part, folder / "fastchain" / part)
    shutil.copy(ROOT / "fastchain/errors.py", folder / "fastchain")
    (folder / "fastchain/sudoku").mkdir()
    texts = {"__init__": "", "sudoku/__init__": "", "sudoku/figure": "FIGURE = 1\n"}
    for name, text in (texts | {"sudoku/probe": PROBE}).items():
        (folder / "fastchain" / f"{name}.py").write_bytes(text.encode())
    done = python("from fastchain.jit import shipping; shipping.main('all')", folder)
    assert done.stdout == "any\n"
    return folder


@pytest.fixture
def installed(wheel, tmp_path):
    return shutil.copytree(wheel, tmp_path / "installed")


def call(folder, features=V3, before="", **settings):
    settings = {"FASTCHAIN_CACHE_DIR": str(folder / "cache"), "NUMBA_BOUNDSCHECK": None} | settings
    return python(before + CALL % features, folder, **settings).stdout.strip()


def test_it_runs_with_other_tools_and_line_endings_and_writes_nothing(installed):
    (installed / "numba-9.9.dist-info").mkdir()
    (installed / "fastchain/sudoku/figure.py").write_bytes(b"FIGURE = 1\r\n")
    assert call(installed) == "257" and not (installed / "cache").exists()


@on_x86
def test_a_processor_gets_the_best_code_that_it_can_run(wheel):
    assert call(wheel, V4) == "513"
    assert call(wheel, V3.replace("movbe", "")) == "compiles"


def test_an_edited_module_is_noticed(installed):
    (installed / "fastchain/sudoku/figure.py").write_text("FIGURE = 2\n")
    assert call(installed) == "compiles"


def test_a_damaged_file_is_not_loaded(installed):
    for file in installed.rglob("*.bin"):
        file.write_bytes(file.read_bytes()[:-9])
    assert call(installed) == "compiles"


@on_x86
@pytest.mark.parametrize(
    "setting",
    ["CPU_NAME=generic", "CPU_FEATURES=+sse2", "ENABLE_AVX=0", "BOUNDSCHECK=1"],
)
def test_numbas_settings_rule_it_out(wheel, setting):
    name, value = setting.split("=")
    assert call(wheel, **{f"NUMBA_{name}": value}) == "compiles"


def test_code_in_the_cache_comes_first(installed):
    store = """
from fastchain.jit import cache, shipped, target
target.description = lambda: "this machine"
file = next(shipped._FOLDER.glob("*/*.bin"))
compiled = shipped.Shipped(*cache.unsealed(file.read_bytes())[1:]).compiled()
cache.write(cache.file_name(file.stem), compiled._replace(signatures={}))
"""
    with pytest.raises(AssertionError, match="has no function 'probe'"):
        call(installed, before=store)


def test_it_serves_an_application_without_sources(installed):
    compileall.compile_dir(installed, quiet=1, legacy=True)
    for file in list(installed.rglob("*.py")):
        file.unlink()
    assert call(installed) == "257"
    with pytest.raises(AssertionError, match="holds neither"):
        call(installed, NUMBA_BOUNDSCHECK="1")


@pytest.mark.parametrize("tag", PLATFORMS)
def test_each_platform_gets_objects_that_its_loader_reads(wheel, tag):
    for each in PLATFORMS[tag].targets:
        (file,) = wheel.glob(f"fastchain/jit/machine_code/{each.triple}-{each.cpu}/*")
        code = pickle.loads(unsealed(file.read_bytes())[2]).machine_code
        is_x86 = "x86" in each.triple
        if "macosx" in tag:  # Mach-O, and its number for the processor
            assert (code[:4], code[4]) == (b"\xcf\xfa\xed\xfe", 7 if is_x86 else 12)
        else:
            assert (code[:4], code[18]) == (b"\x7fELF", 62 if is_x86 else 183)


@pytest.mark.parametrize(
    ("system", "triple", "features", "cpus"),
    [
        ("linux", "x86_64-conda-linux-gnu", V4, [AVX_512, BASELINE]),
        ("win32", "x86_64-pc-windows-msvc", f"{V3} avx512f avx512cd", [BASELINE]),
        ("darwin", "x86_64-apple-darwin23.1.0", "sse3 sse4.2", []),
        ("darwin", "arm64-apple-darwin24.0.0", "", ["apple-m1"]),
        ("linux", "aarch64-unknown-linux-gnu", "neon", ["generic"]),
        ("linux", "powerpc64le-unknown-linux-gnu", "", []),
        ("freebsd14", "x86_64-unknown-freebsd14.0", V4, []),
    ],
)
def test_the_targets_that_a_machine_can_run(system, triple, features, cpus):
    machine = Target(triple, "", ",".join(["-avx512bw", *(f"+{x}" for x in features.split())]))
    assert [each.cpu for each in shipped.runnable(system, machine)] == cpus


def test_a_stored_dtype_needs_only_numpys_public_constructor():
    content = pickled(FINDINGS.dtype)
    assert pickle.loads(content) == FINDINGS.dtype
    assert "BUILD" not in {step.name for step, _, _ in pickletools.genops(content)}


def test_platforms_are_named_by_their_tags():
    own = shipped.platform_of(sys.platform, target.host().triple)
    assert shipping.platforms_named("") == ([own] if own else [])
    assert shipping.platforms_named("win_amd64, linux_aarch64") == ["win_amd64", "linux_aarch64"]
    with pytest.raises(FastchainError, match="the nearest is 'win_amd64'"):
        shipping.platforms_named("win64")


def test_only_modules_that_work_in_lanes_are_shipped_for_avx_512():
    assert shipping.works_in_lanes("fastchain.scales.rounds.driver")
    assert not shipping.works_in_lanes("fastchain.io.read.split_kernel")


def test_every_module_with_an_entry_is_found():
    script = """
from fastchain.jit import compiler, sources
for file in sorted((sources.ROOT / "fastchain").rglob("*.py")):
    name = ".".join(file.relative_to(sources.ROOT).with_suffix("").parts)
    if "-" not in name and compiler.entries_of(name):
        print(name)
"""
    assert sorted(python(script).stdout.split()) == sources.kernel_modules()
