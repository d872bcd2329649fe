"""Start-up, the cache of compiled code, and the public names."""

import inspect
import os
import re
import subprocess
import sys

import pytest

import fastchain
from fastchain.cli.main import COMMANDS
from tests.support import EASY, ROOT, posix_only, python, run


def modules_after(*words):
    script = f"""
import sys
from fastchain.cli.main import main
try:
    main({list(words)!r})
finally:
    print(*sys.modules, file=sys.stderr)
"""
    return set(python(script).stderr.split())


@pytest.mark.parametrize("command", ["--help", *COMMANDS])
def test_help_imports_nothing_heavy(command):
    assert not {"numba", "numpy", "llvmlite"} & modules_after(command, "--help")


@pytest.mark.parametrize(
    ("command", "first"),
    [
        ("grade", "--ladder --bands -o --to --columns --format --also --counts --solution"),
        ("solve", "-o --to --columns --format"),
        (
            "stats",
            "--ladder --bands -o --json --csv --html --svg --pdf --chart --by"
            " --weights --all --also",
        ),
        ("explain", "--ladder --bands -o --json --html --notation --short"),
        ("generate", "-n --seed --ladder --bands -o"),
        ("book", "-o --title --caption --per-page --sort --ladder --bands"),
    ],
)
def test_help_shows_the_common_options_first(command, first):
    usage, *sections = run(command, "--help").stdout.split("\n\n")
    common = next(section for section in sections if section.startswith("options:"))
    assert re.findall(r"^  (-[\w-]+)", common, re.MULTILINE) == ["-h", *first.split()]
    assert "\n" not in usage and "--encoding" not in common


def test_a_warm_start_imports_neither_numba_nor_the_other_driver():
    modules = modules_after("grade", EASY)
    assert "llvmlite" in modules and not {"numba", "fastchain.scales.explainer.scale"} & modules


@posix_only
def test_a_terminal_gets_a_progress_bar():
    screen, terminal = os.openpty()
    words = ["generate", "--clues", "17", "-n", "9", "--timeout", "1.5"]
    subprocess.run(
        [sys.executable, "-m", "fastchain", *words], stderr=terminal, cwd=ROOT, check=True
    )
    os.close(terminal)
    assert b"tried" in os.read(screen, 1 << 16)
    os.close(screen)


@pytest.mark.slow
@posix_only
def test_a_terminal_gets_a_progress_bar_while_kernels_compile(tmp_path):
    import termios

    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    script = "from fastchain.jit import native; from fastchain.sudoku.layouts import SOLVE\n"
    script += "native.load([SOLVE, 'fastchain.finders.patterns.singles:full_house'])"
    cold = os.environ | {"FASTCHAIN_CACHE_DIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", script], stderr=terminal, cwd=ROOT, env=cold, check=True)
    os.close(terminal)
    shown = os.read(screen, 1 << 16)
    os.close(screen)
    assert shown.count(b"compiling") == 1 and b"1 of 2 modules" in shown


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "grade corpora/hard.txt --limit 1 --also se --minimal --unique --paths {out}",
        "stats corpora/techniques.csv",
        "coverage {easy} --ladder core --csv",
        "solve {easy} --exclude corpora/hard.txt",
        "explain {easy} --ladder se",
        "find singles {easy}",
        "plot {easy} --after basics",
        "generate -n 1 --band easy",
        "generate --near {easy} --minimal --also backdoor",
        "hint {easy}",
        "book {easy}",
        "serate {easy}",
    ],
)
def test_a_first_run_would_compile_in_one_wait(command, tmp_path):
    script = f"""
import sys
from fastchain.cli.main import main
from fastchain.jit import native
usual, waits = native.load, []
def load(entries):
    before = len(native._loaded)
    usual(entries)
    waits.append(len(native._loaded) > before)
native.load = load
assert main({command.format(easy=EASY, out=tmp_path / "paths.jsonl").split()!r}) == 0
print(sum(waits), file=sys.stderr)
"""
    assert python(script).stderr.split()[-1] == "1"


def test_a_misspelt_command_or_a_missing_file_cannot_run():
    for words, message in ((["grad"], "nearest is 'grade'"), (["stats", "none.txt"], "none.txt")):
        result = run(*words)
        assert result.returncode == 2 and message in result.stderr


def test_the_public_names_and_their_arguments():
    """Programs depend on the names, and on the order of the arguments before the star."""
    functions = {
        "grade": "puzzles ladder * threads candidates also",
        "Grader": "ladder * threads also",
        "stats": "puzzles ladder * threads candidates by weights also",
        "coverage": "puzzles ladder * threads base candidates by weights needed overlap greedy",
        "paths": "puzzles ladder * threads candidates",
        "solve": "puzzles threads * candidates",
        "generate": "n seed ladder * near",
        "hint": "givens entries marks * ladder",
        "explain": "puzzle ladder * short",
        "find": "position technique max_links ladder *",
        "techniques": "ladder *",
        "read": "path column encoding *",
        "canonical_form": "puzzles same *",
        "morph": "puzzles seed * candidates",
        "check": "positions moves ladder * threads candidates",
        "plot": "position digits after *",
        "compile_kernels": "ladder * threads",
    }
    others = "Checks Coverage FastchainError Grades Hint Paths PuzzleFile Solutions Stats Step"
    others += " UnsoundStepError __version__ coverage_files grade_files solve_files stats_files"
    assert set(fastchain.__all__) == {*functions, *others.split(), "write_book", "write_puzzles"}
    assert all(getattr(fastchain, name) for name in fastchain.__all__)
    for name, arguments in functions.items():
        listed = inspect.signature(getattr(fastchain, name)).parameters.values()
        kinds = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
        found = [[each.name for each in listed if each.kind == kind] for kind in kinds]
        assert found == [part.split() for part in arguments.split("*")]
