"""`explain`: the very path that gave a puzzle its rating, or a short one."""

import json
import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, Unpack

import numpy as np

from fastchain.api.grade import Grades
from fastchain.api.listed import Listed
from fastchain.api.step import Step, public_steps
from fastchain.engine.engine import Engine
from fastchain.engine.results import Results
from fastchain.errors import FastchainError
from fastchain.io.read.in_memory import as_puzzles
from fastchain.io.read.positions import from_argument, from_text
from fastchain.io.write.outputs import check_not_input, write_output
from fastchain.proofs.layouts import PATH_ENTRIES
from fastchain.proofs.rounds import PathSegment
from fastchain.render.json_records import path_json
from fastchain.render.step_text import path_text
from fastchain.scales.ladder import LadderOptions
from fastchain.scales.lookup import LadderSource, load
from fastchain.scales.path import Path
from fastchain.scales.plan import load_kernels
from fastchain.scales.scale import Climb, Scale
from fastchain.scales.short.layouts import FIND_WAY
from fastchain.system.interrupts import interruptible


def path_kernels(ladder: Scale, short: bool) -> list[str]:
    """Return the entries that a path needs. Raise FastchainError if the ladder has no such path."""
    if short:
        ladder.check_option("short")
    return [*PATH_ENTRIES, *ladder.path_finders(), *([FIND_WAY] if short else [])]


def _logged_paths(results: Results, rows: Sequence[int], short: bool) -> Iterator[Path]:
    """Yield the paths of some valid rows: each round of the log, or else a short way."""
    grades, ladder, notes = Grades(results), results.scale, results.notes()
    assert results.log and isinstance(ladder, Scale)
    rounds = results.log.rounds()
    climbs = (Climb(ladder.start(str(grades.puzzle[row])), *rounds[row]) for row in rows)
    ways: Iterator[list[PathSegment]]
    if not short:
        ways = ladder.paths(climbs)
    else:
        ways = (ladder.short_path(climb.start) for climb in climbs)
    for row, segments in zip(rows, ways, strict=True):
        status, text, rating = str(grades.status[row]), str(grades.puzzle[row]), grades.rating[row]
        band, hardest = str(grades.band[row]) or None, str(grades.hardest[row]) or None
        shown = None if math.isnan(rating) else ladder.scores["rating"].shown(float(rating))
        yield Path(text, ladder, status, shown, band, hardest, segments, notes.get(row, ""), short)


def _solve_path(puzzle: Any, ladder: Scale, short: bool) -> Path:
    load_kernels(ladder, others=path_kernels(ladder, short))
    results = Engine(ladder, threads=1, logged=True).grade(as_puzzles(from_text(puzzle)))
    if len(results) != 1:
        raise FastchainError(f"a path is that of one puzzle, not of {len(results)}")
    if faults := results.faults():
        raise FastchainError(faults[0])
    return interruptible(next)(_logged_paths(results, [0], short))


def _record(path: Path, notation: str = "nice-loop") -> dict[str, Any]:
    return json.loads(path_json(path, notation))


def explain(
    puzzle: Any,
    ladder: LadderSource = "standard",
    *,
    short: bool = False,
    **options: Unpack[LadderOptions],
) -> list[Step]:
    """Return the steps by which `grade` solves one puzzle with the same options, in order.

    With `short`, they are instead a path from which no step can be dropped, with none above the
    puzzle's rating. The list ends early if the ladder runs out or reaches `max_rating`. A faulty
    puzzle raises FastchainError.
    """
    path = _solve_path(puzzle, load(ladder, **options), short)
    return Listed(public_steps(path.steps), partial(_record, path))


def write_path(
    position: str,
    ladder: LadderSource,
    *,
    output: str | None,
    form: str,
    notation: str,
    short: bool,
    encoding: str | None,
    **options: Unpack[LadderOptions],
) -> None:
    """Write a solve path as `fastchain explain` does: as text, json or html."""
    check_not_input(output, [position])
    path = _solve_path(from_argument(position, encoding), load(ladder, **options), short)
    if form == "html":
        from fastchain.render.pages import path_page

        write_output(output, path_page(path, notation))
    else:
        write_output(output, (path_json if form == "json" else path_text)(path, notation))


@interruptible
def paths_as_json(results: Results, wanted: np.ndarray, short: bool) -> list[bytes]:
    """Return what `explain --json` prints for each valid row that is wanted, and b"" for others."""
    texts, rows = [b""] * len(results), np.flatnonzero(wanted & ~results.faulty).tolist()
    for row, path in zip(rows, _logged_paths(results, rows, short), strict=True):
        texts[row] = path_json(path, "nice-loop").encode()
    return texts
