"""Measures short paths and hints against their targets, on one thread.

    python -m benchmarks.solving [FILE]

FILE holds random puzzles; 20,000 are generated if it is left out. Exits with 1 on a miss.
"""

import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import fastchain
from benchmarks.targets import Measure, run
from benchmarks.timing import FASTCHAIN, timed

_PLAYED = 1000  # puzzles that are played by hints alone


def short_paths(puzzles: list[str], folder: Path) -> Iterator[Measure]:
    (file := folder / "random.txt").write_text("\n".join(puzzles))
    grade = (*FASTCHAIN, "grade", file, "--also", "steps", "--threads", 1)
    rate = len(puzzles) / median(timed(*grade).cpu for _ in range(3))
    yield "--also steps, puzzles/s", rate, "at least", 1000
    short = fastchain.grade(puzzles, also="steps").also["steps"].sum()
    singles = {each.name for each in fastchain.techniques() if each.family == "singles"}
    whole = sum(step.technique not in singles for p in puzzles for step in fastchain.explain(p))
    yield "steps beyond singles, in % of those of the rounds", 100 * short / whole, "at most", 40


def _hint_times(puzzle: str) -> Iterator[float]:
    entries = [0] * 81
    while True:
        started = time.process_time()
        hint = fastchain.hint(puzzle, entries)
        if hint.solved:
            return
        yield 1000 * (time.process_time() - started)
        for row, column, digit in hint.steps[-1].placements:
            entries[9 * row + column - 10] = digit


def hints(puzzles: list[str], folder: Path) -> Iterator[Measure]:
    grades = fastchain.grade(puzzles[:_PLAYED])
    fastchain.hint(puzzles[0])
    times = [each for p in grades.puzzle[grades.band != "extreme"] for each in _hint_times(p)]
    yield f"a hint with no pencil marks, median ms of {len(times):,}", median(times), "at most", 5
    yield "  the slowest, ms", max(times), "at most", 100


if __name__ == "__main__":
    sys.exit(run(short_paths, hints))
