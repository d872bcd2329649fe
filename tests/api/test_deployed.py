"""`fastchain compile`, a cache that cannot be written, and a frozen application."""

import pytest

import fastchain
from fastchain.cli.main import main
from fastchain.engine import processes
from fastchain.jit import cache, compile_workers, native, sources
from fastchain.jit.compiled import Compiled
from tests.support import ROOT, python

LADDER = ROOT / "docs/examples/aligned_pair.toml"


@pytest.fixture
def asked(monkeypatch):
    """The modules that the compilers are asked for. They answer at once, with an empty module."""
    asked, empty = [], Compiled(b"", {}, 0)

    def compile_each(modules, keep, threads):
        for module in modules:
            asked.append(module)
            keep(module, cache.Built([empty], cache.write(cache.file_name(module), empty)))

    monkeypatch.setattr(compile_workers, "compile_each", compile_each)
    return asked


def test_compile_fills_the_cache_with_what_it_lacks(asked, monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("FASTCHAIN_CACHE_DIR", str(tmp_path))
    assert main(["compile"]) == 0 and sorted(asked) == sources.kernel_modules()
    assert f"all {len(asked)} modules of kernels are in the cache" in capsys.readouterr().err
    asked.clear()
    fastchain.compile_kernels(LADDER)
    assert asked == [sources.own_module(LADDER.with_suffix(".py"))]


def test_compile_stops_at_a_cache_that_cannot_be_written(asked, monkeypatch, tmp_path, capsys):
    (tmp_path / "file").touch()
    monkeypatch.setenv("FASTCHAIN_CACHE_DIR", str(tmp_path / "file" / "cache"))
    assert main(["compile"]) == 2 and len(asked) == 1
    assert f"cannot write the cache in {tmp_path / 'file' / 'cache'}" in capsys.readouterr().err


@pytest.mark.slow
def test_a_compiler_that_runs_out_of_memory_says_so(monkeypatch):
    from fastchain.jit import compiler

    monkeypatch.setattr(compiler, "build", lambda module, targets: bytes(1 << 62))
    assert compiler.answer("fastchain.sudoku.entries", None).startswith("out of memory")


@pytest.mark.slow
def test_a_frozen_application_compiles_without_starting_itself(tmp_path):
    script = """
import sys
sys.frozen = True
from fastchain.jit import native
import fastchain.jit.compile_workers as workers
workers.start_python = None
native.load(["fastchain.finders.patterns.singles:full_house"])
"""
    python(script, FASTCHAIN_CACHE_DIR=str(tmp_path))
    assert len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize(
    "change", [("sys.frozen", True), (f"{native.__name__}.is_all_stored", False)]
)
def test_no_worker_is_started_that_could_not_load_the_kernels(monkeypatch, tmp_path, change):
    monkeypatch.setattr(*change, raising=False)
    monkeypatch.setattr(processes, "start_python", None)
    files = {"output": tmp_path / "out.csv", "paths": tmp_path / "paths.jsonl"}
    fastchain.grade_files(ROOT / "corpora/random.txt", limit=100, threads=2, **files)
    assert len(files["paths"].read_text().splitlines()) == 100
