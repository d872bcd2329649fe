"""Grades blocks of puzzles on one scale or several."""

from collections.abc import Sequence

import numpy as np

from fastchain.engine.jobs import Job, LoadedDriver
from fastchain.engine.ordered_map import Threads, run_tasks
from fastchain.engine.relay import Relay, Screen, later_job
from fastchain.engine.results import Results
from fastchain.engine.tasks import Task, run_alone
from fastchain.scales.layouts import STUCK
from fastchain.scales.plan import load_kernels
from fastchain.scales.scale import Driven
from fastchain.scales.searches.table import EXPAND, SECONDS, ExtraColumn, Measure, driven_for
from fastchain.sudoku.puzzles import Puzzles
from fastchain.system.memory import share_heap_if_capped
from fastchain.system.resources import thread_count

_OVERTAKING = 150_000  # rows that may wait in memory behind a very hard puzzle; a tenth with logs


class Engine:
    """A scale made ready, with the further scales and measures that go into `Results.also`.

    Say `counted=False` where nobody will read the techniques' counts. Some scales are then faster.
    Say `logged=True` for `Results.log`.
    """

    def __init__(
        self,
        scale: Driven,
        threads: int | None = None,
        also: Sequence[ExtraColumn] = (),
        counted: bool = True,
        logged: bool = False,
    ) -> None:
        self.scale, self.threads, self.also = scale, thread_count(threads), also
        share_heap_if_capped()
        later = driven_for(also)
        players = [SECONDS.search] if "seconds" in scale.bands.scores else []
        fields = (each for each in also if isinstance(each, Measure) and not each.make)
        measures = [each.name for each in fields if each != EXPAND]
        load_kernels(scale, *players, *later)
        self.driver = LoadedDriver(scale, counted, logged=logged, measures=measures)
        self._later = [LoadedDriver(each, False) for each in later]
        self._player = LoadedDriver(players[0]) if players else None
        self.counted, self.logged = self.driver.counted, logged
        self._few_rows = min(each.driver.few_rows for each in (scale, *later))
        self.task_rows = min(each.driver.task_rows for each in (scale, *later))
        quick = 0 if later or players else scale.driver.quick_rungs
        self._quick = self.driver.cut(quick) if quick > scale.driver.opening else None
        self._is_all_quick = quick == len(scale.rungs)

    def __reduce__(self) -> tuple:
        """Pickle no addresses: another process loads the kernels for itself."""
        return Engine, (self.scale, self.threads, self.also, self.counted, self.logged)

    def pool(self) -> Threads:
        """Return threads for a stream of this engine's jobs."""
        return Threads(self.threads, _OVERTAKING // 10 if self.logged else _OVERTAKING)

    def job(
        self, puzzles: Puzzles, lengths: bool = False, screen: Screen | None = None
    ) -> Task[Results]:
        """Return the task of grading a block.

        `lengths` asks for the lengths of loops. Further scales skip the rows that `screen` drops.
        """
        job = Job(self.driver, puzzles, lengths)
        if self._later or self._player:
            return Relay(job, self._player, self._later, screen)
        return job

    def guided_job(
        self, puzzles: Puzzles, solutions: np.ndarray, guide: np.ndarray, rows: np.ndarray
    ) -> Job:
        """Return a job for valid puzzles that follows a GUIDE, in which they have those rows."""
        return Job(self.driver, puzzles, known={"solution": solutions, "row": rows}, guide=guide)

    def grade(self, puzzles: Puzzles, lengths: bool = False) -> Results:
        # Handing one puzzle to another thread would double the time of the call.
        if self._quick and len(puzzles) <= self._few_rows and puzzles.marks is None:
            job = Job(self._quick, puzzles, lengths)
            job.run()
            results = job.result()
            if self._is_all_quick or STUCK not in results.records["status"].tobytes():
                return results
        return self.finish(self.job(puzzles, lengths), len(puzzles))

    def job_again(self, valid: Results) -> Job:
        """Return a job for puzzles that another scale has solved, none of them faulty."""
        return later_job(self.driver, valid)

    def grade_again(self, valid: Results) -> Results:
        return self.finish(self.job_again(valid), len(valid))

    def finish(self, job: Task[Results], rows: int) -> Results:
        return run_tasks([job], self.threads)[0] if rows > self._few_rows else run_alone(job)
