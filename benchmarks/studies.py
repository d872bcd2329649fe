"""Measures Arrow, `check`, `morph`, the form by solution and coverage's questions, on one thread.

    python -m benchmarks.studies [FILE]

FILE holds random puzzles; 20,000 are generated if it is left out. Exits with 1 on a miss.
"""

import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import pyarrow as pa

import fastchain
from benchmarks.targets import Measure, run
from benchmarks.timing import timed_apart
from fastchain.io.read.in_memory import as_puzzles

_MILLION = 1_000_000
_FROM_ARROW = """
import sys, fastchain, pyarrow as pa
puzzles = pa.ipc.open_file(pa.OSFile(sys.argv[1])).read_all()
assert len(pa.table(fastchain.grade(puzzles, threads=1))) == len(puzzles)
"""


def _seconds(call: Callable[[], object]) -> float:
    started = time.process_time()
    call()
    return time.process_time() - started


def _ratio(call: Callable[[], object], plain: Callable[[], object], pairs: int) -> float:
    call()
    return median(_seconds(call) / _seconds(plain) for _ in range(pairs))


def _rate(rows: int, call: Callable[[], object]) -> float:
    """Return thousands of rows a second."""
    return rows / median(_seconds(call) for _ in range(3)) / 1000


def _million(puzzles: list[str]) -> list[str]:
    return (puzzles * (_MILLION // len(puzzles) + 1))[:_MILLION]


def arrow(puzzles: list[str], folder: Path) -> Iterator[Measure]:
    grades, grader = fastchain.grade(puzzles), fastchain.Grader(threads=1)
    easy = _million(grades.puzzle[grades.band == "easy"].tolist())
    table, digits = pa.table({"puzzle": easy}), as_puzzles(easy).givens
    ratio = _ratio(lambda: pa.table(grader(table)), lambda: grader(digits).rating, 7)
    yield "a million easy puzzles, Arrow to Arrow against numpy to ratings", ratio, "at most", 1.3
    with pa.ipc.new_file(folder / "easy.arrow", table.schema) as file:
        file.write_table(table)
    peak = timed_apart(sys.executable, "-c", _FROM_ARROW, folder / "easy.arrow").megabytes
    yield "  the whole process with its input, MB", peak, "at most", 500


def kernels(puzzles: list[str], folder: Path) -> Iterator[Measure]:
    paths = fastchain.paths(puzzles)
    moves = np.column_stack([paths.row, paths.column, paths.digit, paths.placed])
    check = partial(fastchain.check, paths.position, moves, threads=1)
    checks = check()
    assert checks.true.all() and (checks.technique == paths.technique).all()
    yield f"check, {len(moves):,} moves, thousands/s", _rate(len(moves), check), "at least", 100
    many = _million(puzzles)
    for name, given in (("digits", as_puzzles(many).givens), ("strings", many)):
        rate = _rate(_MILLION, partial(fastchain.morph, given, 1))
        yield f"morph, {name}, thousands/s", rate, "at least", 1000
    rate = _rate(len(puzzles), partial(fastchain.canonical_form, puzzles, "solution"))
    yield "the form by solution, thousands/s", rate, "at least", 20


def questions(puzzles: list[str], folder: Path) -> Iterator[Measure]:
    ladders = [("core", None), ("standard", None), ("standard", 7), ("full", None)]
    for ladder, limit in ladders:
        plain = partial(fastchain.coverage, puzzles, ladder, threads=1, max_rating=limit)
        title = f"{ladder} up to {limit}" if limit else ladder
        for question in ("overlap", "greedy"):
            ratio = _ratio(partial(plain, **{question: True}), plain, 1)
            yield f"coverage --{question} on {title}, in plain runs", ratio, "at most", 2


if __name__ == "__main__":
    sys.exit(run(arrow, kernels, questions))
