"""Filters: the conditions that graded puzzles must meet to be written or generated."""

import math
import re
from collections.abc import Generator, Iterable, Mapping
from numbers import Real
from typing import Any, TypedDict

import numpy as np

from fastchain.engine.engine import Engine
from fastchain.engine.ordered_map import run_tasks
from fastchain.engine.results import Results
from fastchain.engine.tasks import Stages, Task
from fastchain.errors import FastchainError, unknown
from fastchain.finders.catalogue import Names, split_names
from fastchain.scales.ladder import BANDS, LadderOptions, tenths
from fastchain.scales.layouts import STUCK
from fastchain.scales.scale import Driven, Scale
from fastchain.scales.searches.table import MEASURES
from fastchain.system.resources import thread_count

Effort = tuple[float | None, float | None] | str
_NUMBER = r"\s*(\d+(?:\.\d+)?(?:e\+?\d+)?)?\s*"


class FilterOptions(TypedDict, total=False):
    """The conditions that a puzzle can be asked to meet. None leaves one unset."""

    min_rating: float | None
    band: Names | None
    uses: Names | None
    needs: Names | None
    hardest: Names | None
    effort: Effort | None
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
    return [MEASURES["minimal"].search] if filters.get("minimal") else []


def _at_least(rating: float | None, what: str) -> int:
    return math.ceil(tenths(rating or 0, what) - 1e-6)


def _effort_range(effort: Effort) -> tuple[float, float]:
    ends: Any = effort
    if isinstance(effort, str) and (match := re.fullmatch(rf"{_NUMBER}\.\.{_NUMBER}", effort)):
        ends = [float(text) if text else None for text in match.groups()]
    is_pair = isinstance(ends, tuple | list) and len(ends) == 2
    if not is_pair or not all(end is None or isinstance(end, Real) for end in ends):
        raise FastchainError(f"effort must be MIN..MAX, MIN.. or ..MAX, not {effort!r}")
    least, most = ends[0] or 0, math.inf if ends[1] is None else ends[1]
    if not 0 <= least <= most:
        raise FastchainError(f"no puzzle has an effort from {least:g} to {most:g}")
    return least, most


def _numbers(ladder: Driven, names: Names) -> list[int]:
    return [ladder.names.index(name) for name in ladder.names_among(names)]


def _check_scores(ladder: Driven, names: Iterable[str]) -> None:
    for name in names:
        if name not in ladder.scores:
            other = "standard" if name == "effort" else "se"
            raise FastchainError(
                f"the {ladder.name} ladder gives no {name} to filter by; try --ladder {other}"
            )


class Filter:
    """Passes the solved puzzles that meet every condition. It is false if it has none.

    Each name in `uses` and `needs` is a condition of its own; a family is met by any member.
    `minimal` asks nothing of the grade, so alone it passes stuck puzzles too.
    Grade on its `ladder`, which gives up on a puzzle that is bound to fail.
    """

    def __init__(self, ladder: Driven, threads: int | None, asked: FilterOptions) -> None:
        self._asks_grade = any(v is not None for name, v in asked.items() if name != "minimal")
        self.least = _at_least(asked.get("min_rating"), "min_rating")
        self.bands = []
        for name in split_names(asked.get("band") or BANDS):
            if name not in BANDS:
                raise FastchainError(unknown("band", name, BANDS))
            self.bands.append(BANDS.index(name))
        uses, needs = split_names(asked.get("uses") or ()), split_names(asked.get("needs") or ())
        if needs:
            ladder.check_option("needs")
        # Each entry lists techniques, by their numbers on the ladder, of which one must be used.
        self.used = [_numbers(ladder, word) for word in uses + needs]
        self.hardest = _numbers(ladder, asked.get("hardest") or ())
        effort = asked.get("effort")
        self.effort = None if effort is None else _effort_range(effort)
        early = {"pearl": asked.get("min_pearl"), "diamond": asked.get("min_diamond")}
        self.floors = {n: _at_least(r, f"min_{n}") for n, r in early.items() if r is not None}
        _check_scores(ladder, [*self.floors, "effort"] if self.effort else self.floors)
        self.ladder = ladder.requiring(self.floors) if isinstance(ladder, Scale) else ladder
        self._threads = thread_count(threads)
        self._minimal = [Engine(search, threads) for search in searches_for(asked)]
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
        if self.effort:
            effort = results.score("effort")
            passing &= (effort >= self.effort[0]) & (effort <= self.effort[1])
        for name, floor in self.floors.items():
            passing &= records[name] >= floor
        return passing

    def keeping(self, results: Results) -> Generator[Task, Any, np.ndarray]:
        """Return, in stages, a mask of the rows that meet every condition."""
        passing = self.screen(results)
        for engine in self._minimal:
            again = yield engine.job_again(results.take(np.flatnonzero(passing)))
            passing[passing] = again.score("rating") == 1
        for engine in self._without:
            some = results.take(np.flatnonzero(passing))
            passing[passing] = _harder(some, (yield engine.job_again(some)))
        return passing

    def keep(self, results: Results) -> np.ndarray:
        """Return a mask of the rows that meet every condition."""
        if not self._minimal and not self._without:
            return self.screen(results)
        return run_tasks([Stages(self.keeping(results))], self._threads)[0]
