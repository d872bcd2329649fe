"""A graded block on its way through further drivers: other scales, and the measures."""

from collections.abc import Callable, Generator, Sequence
from typing import Any

import numpy as np

from fastchain.engine.jobs import Job, LoadedDriver
from fastchain.engine.morphs import in_canonical_form
from fastchain.engine.results import Results
from fastchain.engine.tasks import Stages, Task
from fastchain.scales.searches.table import SECONDS

Screen = Callable[[Results], np.ndarray]  # gives a mask of the rows that are still of interest


def later_job(driver: LoadedDriver, valid: Results) -> Job:
    """Return a job for puzzles that another driver has graded, none of them faulty."""
    scale, puzzles = driver.scale, valid.puzzles
    if not scale.driver.canonical:
        return Job(driver, puzzles, known={"solution": valid.records["solution"]})
    known = {}
    if valid.scale.rungs == scale.rungs:
        # Morphs take the same rounds. To try no other technique saves a quarter of `seconds`.
        known = {"is_known": valid.solved & ~puzzles.marked, "rounds": valid.records["rounds"]}
    return Job(driver, in_canonical_form(puzzles), known=known)


def _rating(
    driver: LoadedDriver, results: Results, wanted: np.ndarray
) -> Generator[Task, Any, np.ndarray]:
    """Return, in stages, a driver's rating of the valid rows in a mask, and NaN for the others."""
    ratings, rows = np.full(len(results), np.nan), np.flatnonzero(wanted)
    ratings[rows] = (yield later_job(driver, results.take(rows))).score("rating")
    return ratings


def timing(
    player: LoadedDriver, results: Results, wanted: np.ndarray
) -> Generator[Task, Any, np.ndarray]:
    """Add to `results.seconds`, in stages, those that the rows in a mask lack. Return them all."""
    known = results.score("seconds")
    added = yield from _rating(player, results, wanted & np.isnan(known))
    results.seconds = np.fmax(known, added)
    return results.seconds


class Relay(Stages[Results]):
    """A job, and after it one for each of some `later` drivers, whose ratings go into `also`.

    The later jobs leave out the rows that are faulty or that `screen` drops. A `player` comes
    before the screen, and times the solved rows for the sake of their bands.
    """

    def __init__(
        self,
        first: Job,
        player: LoadedDriver | None,
        later: Sequence[LoadedDriver],
        screen: Screen | None,
    ) -> None:
        super().__init__(self._relay(first, player, later, screen))
        self._spared: int | None = None  # the rows that the last job leaves out, once it has begun

    def _relay(
        self,
        first: Job,
        player: LoadedDriver | None,
        later: Sequence[LoadedDriver],
        screen: Screen | None,
    ) -> Generator[Task, Any, Results]:
        results = yield first
        if player:
            self._spared = None if later else int((~results.solved).sum())
            yield from timing(player, results, results.solved)
        wanted = ~results.faulty & (screen(results) if screen else True)
        for driver in later:
            self._spared = int((~wanted).sum()) if driver is later[-1] else None
            rate = timing if driver.scale is SECONDS.search else _rating
            results.also[driver.scale.name] = yield from rate(driver, results, wanted)
        return results

    @property
    def claimed(self) -> int:
        """The number of rows that have reached the last driver, or need no further one."""
        return 0 if self._spared is None else self._spared + self._task.claimed
