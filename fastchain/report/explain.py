"""`explain`: the very path that gave a puzzle its rating."""

import math
from typing import Any

from fastchain.errors import FastchainError
from fastchain.finders.catalogue import Names
from fastchain.formats.read.positions import from_text
from fastchain.grading.engine import Engine
from fastchain.grading.grades import Grades
from fastchain.machine.interrupting import interruptible
from fastchain.proofs.step import Step
from fastchain.report.as_json import path_record
from fastchain.scales.loading import LadderSource, load
from fastchain.scales.path import Path
from fastchain.scales.plan import load_kernels
from fastchain.scales.scale import Scale
from fastchain.sudoku.arrays import as_puzzles
from fastchain.sudoku.layouts import SOLVE


def solve_path(puzzle: Any, ladder: Scale) -> Path:
    """Grade one puzzle, then climb again with every step recorded."""
    load_kernels(ladder, others=[SOLVE, *ladder.path_finders()])
    results = Engine(ladder, threads=1, counted=False).grade(as_puzzles(from_text(puzzle)))
    if len(results) != 1:
        raise FastchainError(f"a path is that of one puzzle, not of {len(results)}")
    if faults := results.faults():
        raise FastchainError(faults[0])
    grades = Grades(results)
    status, text, rating = str(grades.status[0]), str(grades.puzzle[0]), float(grades.rating[0])
    steps = interruptible(ladder.path)(ladder.start(text))
    band, hardest = str(grades.band[0]) or None, str(grades.hardest[0]) or None
    shown = None if math.isnan(rating) else ladder.shown(rating)
    return Path(text, ladder, status, shown, band, hardest, steps, str(grades.note[0]))


def explain(
    puzzle: Any,
    ladder: LadderSource = "standard",
    only: Names | None = None,
    without: Names | None = None,
    max_links: int | None = None,
    max_rating: float | None = None,
) -> list[Step]:
    """The steps by which `grade` solves one puzzle with the same options, in order.

    The list ends early if the ladder runs out or reaches `max_rating`. A faulty puzzle raises
    FastchainError.
    """
    return solve_path(puzzle, load(ladder).narrowed(only, without, max_links, max_rating)).steps


def path_json(puzzle_text: str, ladder: Scale) -> dict[str, Any]:
    """A puzzle's path as `fastchain explain --json` prints it."""
    return path_record(solve_path(puzzle_text, ladder), "nice-loop")
