"""Grading: `grade` for one call, `Grader` for many."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from typing import Any, TypeVar

from fastchain.finders.catalogue import Names
from fastchain.grading.grades import Grades
from fastchain.grading.job import Job
from fastchain.grading.pool import run_in_order, thread_count
from fastchain.scales.ladder_files import LadderSource, load
from fastchain.scales.plan import make_plan
from fastchain.sudoku.puzzles import Puzzles, as_puzzles

Tag = TypeVar("Tag")
_FEW = 64  # rows; starting threads for fewer costs more than it saves
_OVERTAKING = 150_000  # rows that may wait in memory behind a very hard puzzle


class Grader:
    """A ladder made ready, for grading again and again. Threads may share one.

    `threads` is how many a single call may use; the default is every core.
    """

    def __init__(
        self,
        ladder: LadderSource = "standard",
        only: Names | None = None,
        without: Names | None = None,
        max_links: int | None = None,
        max_rating: float | None = None,
        threads: int | None = None,
    ) -> None:
        self.ladder = load(ladder).narrowed(only, without, max_links, max_rating)
        self.threads = thread_count(threads)
        self._plan = make_plan(self.ladder)

    def __reduce__(self) -> tuple:
        """Addresses mean nothing in another process, which loads the kernels for itself."""
        return Grader, (self.ladder, None, None, None, None, self.threads)

    def grade(self, puzzles: Any = None, *, candidates: Any = None) -> Grades:
        """Grade a string, strings, or an array of digits; or else an array of candidate masks."""
        return self._grade(as_puzzles(puzzles, candidates))

    __call__ = grade

    def _job(self, puzzles: Puzzles, lengths: bool = False) -> Job:
        return Job(self.ladder, self._plan, puzzles, lengths)

    def _grade(self, puzzles: Puzzles, lengths: bool = False) -> Grades:
        job = self._job(puzzles, lengths)
        if len(puzzles) <= (_FEW if self.ladder.by_rounds else 1):
            job.run()
        else:
            list(run_in_order([job], self.threads))
        return job.grades()

    def _stream(
        self,
        blocks: Iterable[tuple[Puzzles, Tag]],
        progress: Callable[[int], None] | None = None,
        lengths: bool = False,
    ) -> Generator[tuple[Grades, Tag], None, None]:
        """Grade blocks as they come, a few at a time, and yield each with its tag, in order."""
        tags: dict[Job, Tag] = {}

        def jobs() -> Iterable[Job]:
            for puzzles, tag in blocks:
                job = self._job(puzzles, lengths)
                tags[job] = tag
                yield job

        with closing(run_in_order(jobs(), self.threads, progress, _OVERTAKING)) as finished:
            for job in finished:
                yield job.grades(), tags.pop(job)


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
) -> Grades:
    """Grade puzzles. A faulty one keeps its place, with a status and a note.

    `puzzles` is a string, an iterable of strings (81 or 729 characters), or an (n, 81) or
    (n, 9, 9) array of digits. `candidates` is instead an (n, 81) array of 9-bit masks.
    """
    block = as_puzzles(puzzles, candidates)
    return Grader(ladder, only, without, max_links, max_rating, threads).grade(block)
