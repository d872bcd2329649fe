"""What a generated puzzle's grade must be, and how near a puzzle comes to it."""

import math
from collections.abc import Sequence

import numpy as np

from fastchain.engine.engine import Engine
from fastchain.engine.filters import Filter
from fastchain.engine.ordered_map import run_tasks
from fastchain.engine.results import Results
from fastchain.errors import FastchainError
from fastchain.finders.catalogue import Technique
from fastchain.generator.layouts import Tick
from fastchain.scales.bands import BANDS, Band
from fastchain.scales.berthier.layouts import DEEPEST, DEPTH, LONGEST, TRIALS_AROUND
from fastchain.scales.berthier.scale import DEPTH_BANDS, BerthierScale
from fastchain.scales.explainer.rungs import PLAIN, runs
from fastchain.scales.explainer.scale import MOST_ADDED, NESTED_FROM, ExplainerScale
from fastchain.scales.ladder import NO_LIMIT
from fastchain.scales.lookup import load
from fastchain.scales.scale import Driven, Scale
from fastchain.scales.searches.table import SECONDS
from fastchain.sudoku.puzzles import Puzzles

_CONDITION = 15  # a condition that is not met counts as this many tenths of a rating
_PER_DOUBLING = 10  # and an effort or a time of half or twice what is allowed as this many


def ratings_by(ladder: Driven, techniques: Sequence[Technique]) -> set[int]:
    """Return in tenths every rating that a ladder can give with one of these as the hardest."""
    rungs = [rung for rung in ladder.rungs if rung.technique in techniques]
    if isinstance(ladder, ExplainerScale):
        added = {rung: range(1 if runs(rung, PLAIN) else MOST_ADDED) for rung in rungs}
        return {rung.rating + extra for rung in rungs for extra in added[rung]}
    if isinstance(ladder, BerthierScale) and ladder.rungs[-1] in rungs:
        most = DEEPEST if ladder.variant & DEPTH else LONGEST
        return {10 * level for level in range(most + 1)}
    return {rung.rating for rung in rungs}


def _bands_at(ladder: Driven, rating: int) -> set[int]:
    """Return the bands that a puzzle with this rating, in tenths, can be in."""
    if ladder.own_bands:
        return ladder.own_bands.possible_at(rating / 10)
    if isinstance(ladder, BerthierScale) and rating == 0:
        depths = range((ladder.variant & TRIALS_AROUND) + 1)
        return {int(np.searchsorted(DEPTH_BANDS, 10 * depth)) for depth in depths}
    return {int(np.searchsorted(ladder.band_limits, rating))}


def _hunted_from(ladder: Driven) -> int:
    """Return in tenths the rating from which a search hunts: where one level of trials fails."""
    if isinstance(ladder, BerthierScale) and ladder.by_trials:
        return 20 if ladder.variant & DEPTH else 10
    return NESTED_FROM if isinstance(ladder, ExplainerScale) else NO_LIMIT


def finer_scales(ladder: Driven) -> list[Scale]:
    """Return scales that tell apart the puzzles below a hunt, if the ladder rates them alike."""
    return [load("braids")] if isinstance(ladder, BerthierScale) and ladder.by_trials else []


def may_stall(ladder: Driven) -> bool:
    """Return whether even the whole of a built-in ladder leaves some puzzles stuck."""
    return isinstance(ladder, BerthierScale) and not ladder.variant & DEPTH


def _apart(score: str, values: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Return how far some values of a score are from others, in tenths of a rating."""
    if score == "rating":
        return 10 * np.abs(others - values)
    return _PER_DOUBLING * np.abs(np.log2((1 + others) / (1 + values)))


def _way_into(bands: Sequence[Band], results: Results) -> np.ndarray:
    """Return how far each puzzle is from the last of some bands.

    It must come within each limit of that band, and exceed some limit of every other.
    """
    way = np.zeros(len(results))
    for index, band in enumerate(bands, 1):
        is_last, ways = index == len(bands), []
        for score, most in band.limits:
            values = np.nan_to_num(results.score(score))
            nearest = np.minimum(values, most) if is_last else np.maximum(values, most)
            ways.append(_apart(score, values, nearest))
        way = way + sum(ways) if is_last else np.maximum(way, np.min(ways, axis=0))
    return way


class Target:
    """A filter, with the `ratings` at which it can be met."""

    def __init__(self, wanted: Filter, threads: int) -> None:
        """Raise FastchainError for a request that no rating on the ladder can meet."""
        ladder, self.wanted = wanted.ladder, wanted
        least = max([wanted.least, *wanted.floors.values()])
        reason = f"a rating of {least / 10} or more"
        for numbers in filter(None, [*wanted.used, wanted.hardest]):
            techniques = [ladder.techniques[number] for number in numbers]
            cheapest = min(rung.rating for rung in ladder.rungs if rung.technique in techniques)
            if cheapest > least:
                least, reason = cheapest, f"{techniques[0].name}, rated {cheapest / 10} or more"
        if wanted.lesson and wanted.lesson.least > least:
            least = wanted.lesson.least
            reason = f"{wanted.lesson.taught[0].technique.name}, rated {least / 10} or more"
        allowed = [
            rating
            for rating in sorted(ratings_by(ladder, ladder.techniques))
            if rating <= ladder.limit and not _bands_at(ladder, rating).isdisjoint(wanted.bands)
        ]
        if not allowed:
            limit = "" if ladder.limit == NO_LIMIT else f" up to {ladder.limit / 10}"
            raise FastchainError(f"impossible: no rung{limit} is in the bands asked for")
        if least > allowed[-1]:
            raise FastchainError(
                f"impossible: it asks for {reason}, but the ladder, the bands and the limit"
                f" allow at most {allowed[-1] / 10}"
            )
        tops = [ladder.techniques[number] for number in wanted.hardest] or ladder.techniques
        self.ratings = np.array(
            sorted(r for r in ratings_by(ladder, tops) & {*allowed} if r >= least)
        )
        if not len(self.ratings):
            raise FastchainError(f"impossible: {tops[0].name} gives none of the ratings asked for")
        if lesson := wanted.lesson:
            self.ratings = self.ratings[self.ratings <= lesson.most]
            if not len(self.ratings):
                title = f"a puzzle that teaches {lesson.taught[0].technique.name}"
                raise FastchainError(f"impossible: {title} rates {lesson.most / 10} at most")
        # Where a rating of 0 can be extreme, only a hunt finds such a puzzle.
        is_hidden = self.ratings[0] == 0 and {*wanted.bands} == {len(BANDS) - 1}
        self.hunted_from = 0 if is_hidden and not ladder.own_bands else _hunted_from(ladder)
        timed = [SECONDS] if "seconds" in wanted.ranges else []  # to know how far each one is off
        self._engine = Engine(ladder, threads, timed, counted=bool(wanted.used))

    @property
    def most_seconds(self) -> float:
        """The longest that a puzzle may take, by the filter on seconds and by the bands."""
        by_bands = max(band.highest("seconds") for *_, band in self._ways_in())
        return min(by_bands, self.wanted.ranges.get("seconds", (0, math.inf))[1])

    def _ways_in(self) -> list[Sequence[Band]]:
        """Return each band that is asked for, after all those that come before it."""
        bands = self.wanted.ladder.bands
        names = [bands.names[number] for number in self.wanted.bands]
        return [bands.listed[:end] for end, b in enumerate(bands.listed, 1) if b.name in names]

    def grade(self, grids: np.ndarray, tick: Tick) -> Results:
        return run_tasks([self._engine.job(Puzzles(grids))], self._engine.threads, tick)[0]

    def shortfall(self, results: Results) -> np.ndarray:
        """Return how far each puzzle is from the request, its rating aside. 0 meets it."""
        wanted, records = self.wanted, results.records
        fails = ~wanted.keep(results)
        shortfall = 1.0 * fails + 10 * _CONDITION * ~results.solved
        for numbers in wanted.used:
            shortfall += _CONDITION * ~results.counts[:, numbers].any(axis=1)
        for name, floor in wanted.floors.items():
            known = np.where(records[name], records[name], records["rating"])
            shortfall += (floor - known).clip(0)
        for name, (least, most) in wanted.ranges.items():
            values = np.nan_to_num(results.score(name))
            shortfall += _apart(name, values, values.clip(least, most))
        if wanted.lesson:
            highest = max(rung.rating for rung in wanted.lesson.taught)
            shortfall += fails * (records["rating"] - highest).clip(0)
        if wanted.ladder.own_bands:
            shortfall += fails * np.min([_way_into(b, results) for b in self._ways_in()], axis=0)
        return shortfall
