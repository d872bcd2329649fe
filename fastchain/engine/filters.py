"""Filters: the conditions that graded puzzles must meet to be written or generated."""

import math
import re
from collections.abc import Generator, Mapping
from numbers import Real
from typing import Any, TypedDict

import numpy as np

from fastchain.engine.engine import Engine
from fastchain.engine.ordered_map import run_tasks
from fastchain.engine.relay import timing
from fastchain.engine.results import Results
from fastchain.engine.tasks import Stages, Task
from fastchain.errors import FastchainError
from fastchain.finders.catalogue import Names, split_names
from fastchain.scales.ladder import LadderOptions, tenths
from fastchain.scales.layouts import STUCK
from fastchain.scales.lessons import lesson_on
from fastchain.scales.scale import Driven, Scale
from fastchain.scales.searches.table import MEASURES
from fastchain.system.resources import thread_count

Range = tuple[float | None, float | None] | str
_NUMBER = r"\s*(\d+(?:\.\d+)?(?:e\+?\d+)?)?\s*"


class FilterOptions(TypedDict, total=False):
    """The conditions that a puzzle can be asked to meet. None leaves one unset."""

    min_rating: float | None
    band: Names | None
    uses: Names | None
    needs: Names | None
    hardest: Names | None
    teaches: Names | None
    effort: Range | None
    seconds: Range | None
    minimal: bool | None
    min_pearl: float | None
    min_diamond: float | None


class Options(LadderOptions, FilterOptions):
    """The options of a call that both narrows a ladder and filters its results."""


def split_options(options: Mapping[str, Any]) -> tuple[Any, FilterOptions]:
    """Return the options that are no filters, and then every filter, with None if it is unset."""
    filters: Any = {name: options.get(name) for name in FilterOptions.__annotations__}
    filters["minimal"] = filters["minimal"] or None
    return {name: value for name, value in options.items() if name not in filters}, filters


def _harder(before: Results, after: Results) -> np.ndarray:
    """Return a mask of the solved puzzles that a second grading rated higher or did not solve."""
    return before.solved & (~after.solved | (after.records["rating"] > before.records["rating"]))


def searches_for(filters: FilterOptions) -> list[Driven]:
    """Return what a `Filter` with these options runs beside its ladder."""
    return [MEASURES[name].search for name in MEASURES if filters.get(name) not in (None, False)]


def _at_least(rating: float | None, what: str) -> int:
    return math.ceil(tenths(rating or 0, what) - 1e-6)


def _range(score: str, given: Range) -> tuple[float, float]:
    ends: Any = given
    if isinstance(given, str) and (match := re.fullmatch(rf"{_NUMBER}\.\.{_NUMBER}", given)):
        ends = [float(text) if text else None for text in match.groups()]
    is_pair = isinstance(ends, tuple | list) and len(ends) == 2
    if not is_pair or not all(end is None or isinstance(end, Real) for end in ends):
        raise FastchainError(f"{score} must be MIN..MAX, MIN.. or ..MAX, not {given!r}")
    least, most = ends[0] or 0, math.inf if ends[1] is None else ends[1]
    if not 0 <= least <= most:
        raise FastchainError(f"no puzzle has its {score} from {least:g} to {most:g}")
    return least, most


def _within(values: np.ndarray, least: float, most: float) -> np.ndarray:
    return (values >= least) & (values <= most)


def _numbers(ladder: Driven, names: Names) -> list[int]:
    return [ladder.names.index(name) for name in ladder.names_among(names)]


class Filter:
    """Passes the solved puzzles that meet every condition. It is false if it has none.

    Each name in `uses` and `needs` is a condition of its own; a family is met by any member.
    `minimal` asks nothing of the grade, so alone it passes stuck puzzles too.
    Grade on its `ladder`, which gives up on a puzzle that is bound to fail.
    """

    def __init__(self, ladder: Driven, threads: int | None, asked: FilterOptions) -> None:
        self._asks_grade = any(v is not None for name, v in asked.items() if name != "minimal")
        self.least = _at_least(asked.get("min_rating"), "min_rating")
        self.bands = ladder.bands.named(asked.get("band") or ladder.bands.names)
        uses, needs = split_names(asked.get("uses") or ()), split_names(asked.get("needs") or ())
        if needs:
            ladder.check_option("needs")
        # Each entry lists techniques, by their numbers on the ladder, of which one must be used.
        self.used = [_numbers(ladder, word) for word in uses + needs]
        self.hardest = _numbers(ladder, asked.get("hardest") or ())
        ranges = {"effort": asked.get("effort"), "seconds": asked.get("seconds")}
        self.ranges = {n: _range(n, given) for n, given in ranges.items() if given is not None}
        early = {"pearl": asked.get("min_pearl"), "diamond": asked.get("min_diamond")}
        self.floors = {n: _at_least(r, f"min_{n}") for n, r in early.items() if r is not None}
        for score in (*self.floors, *self.ranges):
            ladder.check_score(score, "to filter by")
        self.ladder = ladder.requiring(self.floors) if isinstance(ladder, Scale) else ladder
        self._threads = thread_count(threads)
        searches = {search.name: Engine(search, threads) for search in searches_for(asked)}
        self._minimal, self._player = searches.get("minimal"), searches.get("seconds")
        teaches = asked.get("teaches")
        self.lesson = None if teaches is None else lesson_on(ladder, teaches)
        self._solving = []  # engines, each with whether it must solve a puzzle or must not
        if self.lesson:
            for scale, must_solve in ((self.lesson.enough, True), (self.lesson.too_little, False)):
                self._solving.append((Engine(scale, threads, counted=False), must_solve))
        self._without = [Engine(ladder.narrowed(without=word), threads) for word in needs]

    def __bool__(self) -> bool:
        return self._asks_grade or bool(self._minimal)

    def screen(self, results: Results) -> np.ndarray:
        """Return a mask of the rows that meet each condition that needs no second grading."""
        records = results.records
        if not self._asks_grade:
            return results.solved | (records["status"] == STUCK)
        passing = (records["rating"] >= self.least) & np.isin(results.band_numbers, self.bands)
        for numbers in self.used:
            passing &= results.counts[:, numbers].any(axis=1)
        if self.hardest:
            passing &= np.isin(results.hardest_numbers, self.hardest)
        if self.lesson:
            passing &= records["rating"] >= self.lesson.least
        if "effort" in self.ranges:
            passing &= _within(results.score("effort"), *self.ranges["effort"])
        for name, floor in self.floors.items():
            passing &= records[name] >= floor
        return passing

    def keeping(self, results: Results) -> Generator[Task, Any, np.ndarray]:
        """Return, in stages, a mask of the rows that meet every condition."""
        passing = self.screen(results)
        for engine, must_solve in self._solving:
            again = yield engine.job_again(results.take(np.flatnonzero(passing)))
            passing[passing] = again.solved == must_solve
        if self._player:
            seconds = yield from timing(self._player.driver, results, passing)
            passing &= _within(seconds, *self.ranges["seconds"])
        if self._minimal:
            again = yield self._minimal.job_again(results.take(np.flatnonzero(passing)))
            passing[passing] = again.score("rating") == 1
        for engine in self._without:
            some = results.take(np.flatnonzero(passing))
            passing[passing] = _harder(some, (yield engine.job_again(some)))
        return passing

    def keep(self, results: Results) -> np.ndarray:
        """Return a mask of the rows that meet every condition."""
        if not (self._solving or self._player or self._minimal or self._without):
            return self.screen(results)
        return run_tasks([Stages(self.keeping(results))], self._threads)[0]
