"""Grading: `grade` for one call, `Grader` for many."""

from typing import Any

from fastchain.finders.catalogue import Names
from fastchain.grading.engine import Engine
from fastchain.grading.grades import Grades
from fastchain.grading.pool import thread_count
from fastchain.scales.loading import LadderSource, LadderSources, load, load_beside
from fastchain.sudoku.arrays import as_puzzles


class Grader:
    """A ladder made ready, for grading again and again. Threads may share one.

    `threads` is how many a single call may use; the default is every core. `also` is as in `grade`.
    """

    def __init__(
        self,
        ladder: LadderSource = "standard",
        only: Names | None = None,
        without: Names | None = None,
        max_links: int | None = None,
        max_rating: float | None = None,
        threads: int | None = None,
        *,
        also: LadderSources | None = None,
    ) -> None:
        self.ladder = load(ladder).narrowed(only, without, max_links, max_rating)
        self._engine = Engine(self.ladder, threads, load_beside(self.ladder, also), counted=False)

    @property
    def threads(self) -> int:
        return self._engine.threads

    @threads.setter
    def threads(self, threads: int | None) -> None:
        self._engine.threads = thread_count(threads)

    def grade(self, puzzles: Any = None, *, candidates: Any = None) -> Grades:
        """Grade a string, strings, or an array of digits; or else an array of candidate masks."""
        block = as_puzzles(puzzles, candidates)
        return Grades(self._engine.grade(block), self.threads, block.labels)

    __call__ = grade


def grade(
    puzzles: Any = None,
    ladder: LadderSource = "standard",
    only: Names | None = None,
    without: Names | None = None,
    max_links: int | None = None,
    max_rating: float | None = None,
    threads: int | None = None,
    *,
    candidates: Any = None,
    also: LadderSources | None = None,
) -> Grades:
    """Grade puzzles. A faulty one keeps its place, with a status and a note.

    `puzzles` is a string, an iterable of strings (81 or 729 characters), or an (n, 81) or
    (n, 9, 9) array of digits. `candidates` is instead an (n, 81) array of 9-bit masks.
    `also` names further ladders, whose ratings come in `Grades.also`; no option narrows those.
    """
    block = as_puzzles(puzzles, candidates)
    return Grader(ladder, only, without, max_links, max_rating, threads, also=also).grade(block)
