"""Grades a stream of blocks, on this machine's threads or on a cluster, with the same outcome."""

import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from fastchain.formats.blocks import BLOCK_ROWS, Block
from fastchain.formats.write.table import Rows
from fastchain.grading.canonical import canonical_forms
from fastchain.grading.filters import Filter
from fastchain.grading.grader import Grader
from fastchain.grading.grades import Grades
from fastchain.sudoku.puzzles import Puzzles

_SECONDS = 0.25  # that a block should take
_LEAST_ROWS = 16

Outcome = tuple[Grades, np.ndarray, np.ndarray | None]  # with the rows that pass, and the forms


@dataclass(frozen=True)
class Work:
    """All that is computed for a block of puzzles. It pickles, for the workers of a cluster."""

    grader: Grader
    wanted: Filter
    with_forms: bool

    def after_grading(self, grades: Grades) -> Outcome:
        passing = self.wanted.keep(grades) if self.wanted else np.ones(len(grades), bool)
        return grades, passing, canonical_forms(grades._puzzles) if self.with_forms else None

    def __call__(self, puzzles: Puzzles) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
        """On a worker. It sends back nothing that the caller has already."""
        grades, passing, forms = self.after_grading(self.grader.grade(puzzles))
        return grades._results, passing, forms


class _Pace:
    """Cuts blocks down to what takes a moment, so that slow rows too are soon written and safe."""

    def __init__(self, progress: Callable[[int], None]) -> None:
        self._progress, self._done = progress, 0
        self._size = 4 * _LEAST_ROWS
        self._rows = self._seconds = 0.0
        self._last = time.monotonic()

    def cut(self, blocks: Iterable[Block]) -> Iterator[tuple[Puzzles, Block]]:
        for block in blocks:
            start = 0
            while start < len(block):
                part = block.take(np.arange(start, min(start + self._size, len(block))))
                start += len(part)
                yield part.puzzles, part

    def hear(self, done: int) -> None:
        """Take note of how many rows have been taken up so far."""
        seconds, rows = time.monotonic() - self._last, done - self._done
        self._last, self._done = self._last + seconds, done
        kept = 0.5**seconds
        self._rows, self._seconds = kept * self._rows + rows, kept * self._seconds + seconds
        fitting = int(_SECONDS * self._rows / max(self._seconds, 1e-6))
        self._size = max(_LEAST_ROWS, min(fitting, 2 * self._size, BLOCK_ROWS))
        self._progress(done)


def graded(
    blocks: Iterable[Block],
    work: Work,
    progress: Callable[[int], None],
    cluster: str | None = None,
    threads: int | None = None,
) -> Generator[tuple[Rows, np.ndarray], None, None]:
    """Graded rows in order, each lot with a mask of those that pass the filter.

    `progress` hears how many rows have been taken up. `threads` is the size of a local cluster.
    """
    pace = _Pace(progress)
    if cluster is None:
        with closing(work.grader._stream(pace.cut(blocks), pace.hear)) as stream:
            for grades, block in stream:
                grades, passing, forms = work.after_grading(grades)
                yield Rows(block, grades, forms), passing
        return
    from fastchain.runs.cluster import cluster_map

    done = 0
    with closing(cluster_map(cluster, work, pace.cut(blocks), threads)) as outcomes:
        for (results, passing, forms), block in outcomes:
            no_ends = np.broadcast_to(np.uint16(0), (len(block), 81))
            grades = Grades(work.grader.ladder, block.puzzles, results, no_ends)
            pace.hear(done := done + len(block))
            yield Rows(block, grades, forms), passing
