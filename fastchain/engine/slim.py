"""Grades a large batch a block at a time, and keeps 20 bytes a puzzle where a driver writes 430."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from fastchain.engine.engine import Engine
from fastchain.engine.ordered_map import ordered_map
from fastchain.engine.results import Results
from fastchain.scales.searches.table import SOLVER
from fastchain.sudoku.puzzles import Puzzles

_BLOCK_ROWS = 4096
_FEW_ROWS = 1 << 16  # a batch up to this size keeps everything
_DROPPED = ("row", "logged", "rounds", "removed", "solution")


@dataclass
class SlimResults(Results):
    """Results whose records lack their arrays. Solutions are found again when they are needed.

    `used` has the rounds of each technique that any puzzle uses, by the technique's number.
    """

    used: dict[int, np.ndarray] = field(default_factory=dict)
    threads: int | None = None

    def take(self, rows: np.ndarray) -> "SlimResults":
        used = {number: rounds[rows] for number, rounds in self.used.items()}
        return SlimResults(**vars(super().take(rows)), used=used, threads=self.threads)

    @cached_property
    def solutions(self) -> np.ndarray:
        return Engine(SOLVER, self.threads).grade(self.puzzles).solutions

    @cached_property
    def counts(self) -> np.ndarray:
        assert self.counted, "these were graded without counts"
        counts = np.zeros((len(self), len(self.scale.names)), np.uint16, order="F")
        for number, rounds in self.used.items():
            counts[:, number] = rounds
        return counts


def _blocks(puzzles: Puzzles) -> Iterator[tuple[Puzzles, slice]]:
    """Yield views of the rows, each with its place."""
    faults: dict[int, dict[int, str]] = {}
    for row, fault in puzzles.faults.items():
        faults.setdefault(row // _BLOCK_ROWS, {})[row % _BLOCK_ROWS] = fault
    for number, start in enumerate(range(0, len(puzzles), _BLOCK_ROWS)):
        place = slice(start, start + _BLOCK_ROWS)
        marks = None if puzzles.marks is None else puzzles.marks[place]
        yield Puzzles(puzzles.givens[place], marks, faults.get(number, {})), place


def grade_batch(engine: Engine, puzzles: Puzzles) -> Results:
    """Grade any number of puzzles in memory."""
    if (rows := len(puzzles)) <= _FEW_ROWS:
        return engine.grade(puzzles)
    whole = engine.driver.dtype
    kept = [name for name in whole.names or () if name not in _DROPPED]
    records = np.empty(rows, np.dtype([(name, whole[name]) for name in kept], align=True))
    slim = SlimResults(engine.scale, puzzles, records, counted=engine.counted)
    slim.threads = engine.threads
    for results, place in ordered_map(engine.job, _blocks(puzzles), engine.pool()):
        records[place] = results.records[kept]
        for name, values in results.also.items():
            slim.also.setdefault(name, np.empty(rows))[place] = values
        if results.seconds is not None:
            slim.seconds = np.empty(rows) if slim.seconds is None else slim.seconds
            slim.seconds[place] = results.seconds
        for number in np.flatnonzero(results.counts.max(axis=0)).tolist() if engine.counted else ():
            if number not in slim.used:
                slim.used[number] = np.zeros(rows, np.uint16)
            slim.used[number][place] = results.counts[:, number]
    return slim
