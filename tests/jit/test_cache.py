"""The cache of compiled code serves a module only while all that it was made from is unchanged."""

import shutil
from importlib import metadata

import pytest

from fastchain.jit import target
from fastchain.jit.sources import modules_named
from tests.support import ROOT, posix_only, python
from tests.test_layers import FILES, IMPORTS

pytestmark = pytest.mark.slow
SOLVE = """
from fastchain.jit import native
native.load(["fastchain.finders.patterns.singles:full_house"])
"""


def test_compiling_is_announced_once_and_a_damaged_file_is_made_again(tmp_path):
    cache = {"FASTCHAIN_CACHE_DIR": str(tmp_path)}
    assert "compiling" in python(SOLVE, **cache).stderr
    assert "compiling" not in python(SOLVE, **cache).stderr
    (stored,) = tmp_path.iterdir()
    stored.write_bytes(stored.read_bytes()[:-100])
    assert "compiling" in python(SOLVE, **cache).stderr


@posix_only
def test_a_home_that_cannot_be_written_falls_back_to_a_private_folder(tmp_path):
    (tmp_path / "home").write_text("a file, so nothing can be made below it")
    settings = {"HOME": str(tmp_path / "home"), "TMPDIR": str(tmp_path)}
    settings |= {"XDG_CACHE_HOME": None, "FASTCHAIN_CACHE_DIR": None}
    first, second = (python(SOLVE, **settings).stderr for _ in range(2))
    spare = next(tmp_path.glob("fastchain-*"))
    assert f"cannot write the cache in {tmp_path / 'home'}" in first
    assert f"so {spare} is used" in first and not second
    spare.chmod(0o777)
    assert "so each run must compile again; set FASTCHAIN_CACHE_DIR" in (
        python(SOLVE, **settings).stderr
    )


def named(text, package):
    return {name if name in FILES else f"{name}.__init__" for name in modules_named(text, package)}


def test_no_import_in_the_package_is_missed():
    for module, file in FILES.items():
        assert IMPORTS[module] <= named(file.read_text(), module.rpartition(".")[0]), module


@pytest.mark.parametrize(
    "text",
    [
        "from fastchain.sudoku import geometry, solver",
        "from fastchain.sudoku import (\n    geometry,  # (and)\n    solver as s,\n)",
        "from fastchain.sudoku \\\n  import geometry, \\\r\n  solver",
        "def late():\n    import os, fastchain.sudoku.solver as s",
        "if True: from . import solver",
        "from ..sudoku.solver import search  # from ..... import nothing",
    ],
)
def test_no_form_of_import_is_missed(text):
    assert "fastchain.sudoku.solver" in named(text, "fastchain.sudoku")


@pytest.fixture
def copied(tmp_path):
    """A copy of the package, with a module whose constant comes from the second of two others."""
    shutil.copytree(ROOT / "fastchain", tmp_path / "fastchain", copy_function=shutil.copy)
    (tmp_path / "fastchain/sudoku/figure.py").write_text("FIGURE = 1\n")
    (tmp_path / "fastchain/sudoku/probe.py").write_text(
        "from fastchain.jit import decorators as jit, layout\n"
        "from fastchain.sudoku import geometry, figure\n"
        "FIGURE = figure.FIGURE\n"
        "@jit.entry(result=layout.I64)\n"
        "def probe():\n"
        "    return FIGURE\n"
    )
    return tmp_path


def test_an_edit_is_noticed_even_while_a_program_runs(copied):
    script = """
from fastchain.jit import cache
from fastchain.jit import native
cache.file_name("fastchain.sudoku.probe")
open("fastchain/sudoku/figure.py", "w").write("FIGURE = %s\\n")
print(native.function("fastchain.sudoku.probe:probe")())
"""
    settings = {"FASTCHAIN_CACHE_DIR": str(copied / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
    assert python(script % 2, copied, **settings).stdout == "2\n"
    (copied / "fastchain/sudoku/figure.py").write_text("FIGURE = 1\n")
    assert python(script % 1, copied, **settings).stdout == "1\n"


def keys_after_editing(folder, *files):
    """Edit some files of a copied package, and return the keys of the solver and of a finder."""
    for name in files:
        with open(folder / "fastchain" / f"{name}.py", "a") as file:
            file.write("# an edit\n")
    script = """
from fastchain.jit.cache import file_name
print(file_name("fastchain.sudoku.entries"), file_name("fastchain.finders.chains.loops"))
"""
    return set(python(script, folder).stdout.split())


def test_files_that_shape_no_machine_code_change_no_key(copied):
    before = keys_after_editing(copied)
    files = ("errors", "version", "system/messages", "system/files", "cli/main")
    assert len(before) == 2 and keys_after_editing(copied, *files) == before


@pytest.mark.parametrize(
    "file",
    ["sudoku/position", "jit/compiler", "jit/compile_workers", "jit/decorators", "jit/target"],
)
def test_a_kernels_helper_and_the_compiler_change_the_keys(copied, file):
    before = keys_after_editing(copied)
    assert not keys_after_editing(copied, file) & before


def test_the_version_of_numba_changes_the_keys(copied):
    before = keys_after_editing(copied)
    (copied / "numba-9.9.dist-info").mkdir()
    assert not keys_after_editing(copied) & before
    assert f"numba-{metadata.version('numba')}" in target.description()


def test_a_users_file_is_kept_until_anything_that_it_reads_changes(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import helper\n"
        "from fastchain.jit import decorators as jit, layout\n"
        "FIGURE = helper.FIGURE + int(open('table.txt').read())\n"
        "@jit.entry(result=layout.I64)\n"
        "def probe():\n"
        "    return FIGURE\n"
    )
    script = """
import pathlib
from fastchain.jit import native, sources
print(native.function(sources.own_module(pathlib.Path("mine.py")) + ":probe")())
"""
    settings = {"FASTCHAIN_CACHE_DIR": str(tmp_path / "cache"), "PYTHONPATH": str(ROOT)}
    for helper, table, compiles in ((1, 2, True), (1, 2, False), (10, 2, True), (10, 5, True)):
        (tmp_path / "helper.py").write_text(f"FIGURE = {helper}\n")
        (tmp_path / "table.txt").write_text(str(table))
        done = python(script, tmp_path, **settings)
        assert (int(done.stdout), "compiling" in done.stderr) == (helper + table, compiles)
