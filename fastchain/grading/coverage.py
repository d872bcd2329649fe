"""`coverage`: what each technique adds."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from fastchain.finders.catalogue import Names
from fastchain.grading.engine import Engine
from fastchain.grading.filters import harder
from fastchain.grading.job import Job
from fastchain.grading.pool import run_in_order
from fastchain.grading.results import Results
from fastchain.grading.stats import Stats, in_blocks, of_results
from fastchain.scales.ladder import Rung
from fastchain.scales.layouts import STATUSES
from fastchain.scales.loading import LadderSource, load
from fastchain.scales.scale import Scale
from fastchain.sudoku.notation import marks_text
from fastchain.sudoku.puzzles import Puzzles

FORMAT = 1
_SHORTEST, _FINEST = 4, 48  # curves have a point for each length between these, and the bound
_LOOP_FAMILIES = ("x-cycle", "nice-loop")
_ABOVE_ALL = 1000  # a rating, in tenths, that no ladder file can give


@dataclass(frozen=True)
class TechniqueCoverage:
    """Shares of the valid puzzles, from 0 to 1.

    `cumulative`: solved by the ladder up to and including its last rung. `alone`: solved by the
    base and it. `used`: it is on the path. `needed`: without it the rating rises or the puzzle
    is stuck.
    """

    cumulative: float
    alone: float
    used: float
    needed: float


@dataclass
class Coverage:
    """What each technique is worth on a collection of puzzles."""

    ladder: dict[str, Any]
    base: list[str]
    stuck: list[str] = field(default_factory=list, repr=False)  # where the ladder ran out
    stats: Stats = field(default_factory=lambda: Stats(None), repr=False)
    # Numbers of puzzles, by technique and then by measure or by length.
    _counts: dict[str, Counter[str]] = field(default_factory=dict, repr=False)
    _curves: dict[str, Counter[int]] = field(default_factory=dict, repr=False)
    _base_solved: int = field(default=0, repr=False)

    @property
    def statuses(self) -> Counter[str]:
        return self.stats.statuses

    @property
    def rows(self) -> int:
        return self.stats.rows

    @property
    def valid(self) -> int:
        return self.stats.valid

    @property
    def examples(self) -> dict[str, str]:
        """A puzzle for each technique that is used."""
        return {name: c.example for name, c in self.stats.techniques.items() if c.example}

    def _share(self, puzzles: int) -> float:
        return puzzles / max(self.valid, 1)

    @property
    def base_solved(self) -> float:
        """The share that the base solves by itself."""
        return self._share(self._base_solved)

    @property
    def techniques(self) -> dict[str, TechniqueCoverage]:
        """In the order of their last rungs."""
        measures = TechniqueCoverage.__dataclass_fields__
        return {
            name: TechniqueCoverage(*(self._share(counts[measure]) for measure in measures))
            for name, counts in self._counts.items()
        }

    @property
    def loops(self) -> dict[str, dict[int, float]]:
        """For each loop technique or family: the share that it and the base solve, by bound."""
        return {
            name: {links: self._share(solved) for links, solved in curve.items()}
            for name, curve in self._curves.items()
        }

    def __iadd__(self, later: "Coverage") -> Self:
        """Add the counts of later puzzles."""
        self.stats += later.stats
        self.stuck += later.stuck
        self._base_solved += later._base_solved
        for name, counts in later._counts.items():
            self._counts.setdefault(name, Counter()).update(counts)
        for name, curve in later._curves.items():
            self._curves.setdefault(name, Counter()).update(curve)
        return self

    def to_dict(self) -> dict[str, Any]:
        """What `fastchain coverage --json` prints."""
        return {
            "format": FORMAT,
            "ladder": self.ladder,
            "base": self.base,
            "rows": self.rows,
            "valid": self.valid,
            "statuses": {status: self.statuses[status] for status in STATUSES},
            "base_solved": self.base_solved,
            "techniques": {name: vars(shares) for name, shares in self.techniques.items()},
            "loops": {
                name: {str(links): share for links, share in curve.items()}
                for name, curve in self.loops.items()
            },
        }


class Surveyor:
    """Measures coverage block by block, with an engine for each question."""

    def __init__(self, whole: Scale, scale: Scale, base: Names, threads: int | None) -> None:
        """The base comes from the `whole` ladder, so that `only` does not thin it out."""
        scale.check_option("coverage")
        self.scale, self._engine = scale, Engine(scale, threads)
        options = scale.options
        base_scale = whole.narrowed(
            base, options.get("without"), options.get("max_links"), options.get("max_rating")
        )
        self._base, self._base_names = Engine(base_scale), list(base_scale.names)
        self._last = {rung.technique.name: index for index, rung in enumerate(scale.rungs)}
        self._without = {name: Engine(scale.narrowed(without=name)) for name in scale.names}
        self._up_to = {
            name: Engine(replace(scale, rungs=scale.rungs[: last + 1]))
            for name, last in self._last.items()
            if scale.competes_with_next(last)
        }
        self._alone: dict[str, Engine] = {}
        self._bounds: dict[str, list[int]] = {}
        groups = {technique.name: [technique] for technique in scale.techniques}
        for family in _LOOP_FAMILIES:
            if members := [t for t in scale.techniques if t.family == family and t.unit == "links"]:
                groups[family] = members
        for name, members in groups.items():
            own = [
                rung
                for rung in scale.rungs
                if rung.technique in set(members) - set(base_scale.techniques)
                and rung.rating <= scale.limit
            ]
            if own:
                self._alone[name] = Engine(base_scale.with_rungs(self._by_length(name, own), whole))
        has_singles = not whole.options and base_scale.opening == whole.opening
        is_plain = has_singles and "max_rating" not in options
        self._weaker = [
            (Engine(whole.narrowed(only=name)), stronger)
            for name, stronger in scale.stronger_than().items()
            if is_plain and stronger
        ]

    def _by_length(self, name: str, own: list[Rung]) -> list[Rung]:
        """Loops get a rung for each length, after all others. Other rungs stay as they are."""
        members = list(dict.fromkeys(rung.technique for rung in own))
        if members[0].unit != "links":
            return own
        most = max(rung.bound for rung in own)
        self._bounds[name] = [*range(_SHORTEST, min(most, _FINEST)), most]
        return [
            Rung(technique, _ABOVE_ALL + index, links)
            for index, links in enumerate(self._bounds[name])
            for technique in members
        ]

    def _top_rungs(self, results: Results) -> np.ndarray:
        """The index of the last rung that each puzzle used."""
        records, top, seen = results.records, np.full(len(results), -1), set()
        for index, rung in enumerate(self.scale.rungs):
            number = self.scale.techniques.index(rung.technique)
            reached = records["rounds"][:, number] > 0
            if number in seen:
                reached &= (records["hardest"] == number) & (records["rating"] == rung.rating)
            top[reached] = index
            seen.add(number)
        return top

    def _counters(self) -> dict[str, Counter[str]]:
        return {name: Counter() for name in sorted(self._last, key=self._last.__getitem__)}

    def empty(self) -> Coverage:
        return Coverage(self.scale.describe(), self._base_names, _counts=self._counters())

    def survey(self, puzzles: Puzzles) -> tuple[Coverage, dict[int, str]]:
        """Survey a block; also say what is wrong with each faulty row.

        A puzzle is graded again only where the answer could differ.
        """
        threads, counts = self._engine.threads, self._counters()
        first = [self._engine.job(puzzles, lengths=True), self._base.job(puzzles)]
        results, based = (job.results() for job in list(run_in_order(first, threads)))
        base_solved = int(based.solved.sum())
        top = np.where(results.solved, self._top_rungs(results), len(self.scale.rungs))
        for name, counter in counts.items():
            counter["cumulative"] = int((top <= self._last[name]).sum())
            counter["used"] = int(np.count_nonzero(results.rounds(name)))
            counter["alone"] = base_solved
        curves: dict[str, Counter[int]] = {name: Counter() for name in self._bounds}
        for measure, name, before, after in self._answers(results, based, top):
            counted = harder(before, after) if measure == "needed" else after.solved
            if name in counts:  # a family has only a curve
                counts[name][measure] += int(counted.sum())
            for index, links in enumerate(self._bounds.get(name, ()) if measure == "alone" else ()):
                within = counted & (after.records["rating"] <= _ABOVE_ALL + index)
                curves[name][links] = base_solved + int(within.sum())
        assert results.ends is not None
        stuck = list(map(marks_text, results.ends[~results.solved & ~results.faulty].tolist()))
        ladder, base, stats = self.scale.describe(), self._base_names, of_results(results)
        coverage = Coverage(ladder, base, stuck, stats, counts, curves, base_solved)
        return coverage, results.faults()

    def _answers(
        self, results: Results, based: Results, top: np.ndarray
    ) -> Iterator[tuple[str, str, Results, Results]]:
        """Each measure and name that needs some rows graded again, with those before and after."""
        questions: dict[Job, tuple[str, str, Results]] = {}

        def ask(measure: str, name: str, engine: Engine, before: Results) -> Job:
            questions[job := engine.job_again(before)] = measure, name, before
            return job

        def rows(mask: np.ndarray) -> Results:
            return results.take(np.flatnonzero(mask & ~results.faulty))

        beyond_base, in_doubt = rows(~based.solved), {}
        for engine, stronger in self._weaker:
            (job,) = run_in_order([engine.job_again(beyond_base)], self._engine.threads)
            after = job.results()
            stuck = beyond_base.take(np.flatnonzero(~after.solved))
            for name in filter(self._alone.__contains__, stronger):
                in_doubt[name] = stuck
                yield "alone", name, beyond_base, after

        def jobs() -> Iterator[Job]:
            for name, engine in self._alone.items():
                yield ask("alone", name, engine, in_doubt.get(name, beyond_base))
            for name, engine in self._without.items():
                yield ask("needed", name, engine, rows(results.solved & (results.rounds(name) > 0)))
            for name, engine in self._up_to.items():
                yield ask("cumulative", name, engine, rows(top > self._last[name]))

        with closing(run_in_order(jobs(), self._engine.threads)) as finished:
            for job in finished:
                yield *questions.pop(job), job.results()


def coverage(
    puzzles: Any = None,
    ladder: LadderSource = "standard",
    only: Names | None = None,
    without: Names | None = None,
    max_links: int | None = None,
    max_rating: float | None = None,
    threads: int | None = None,
    *,
    base: Names = "basics",
    candidates: Any = None,
) -> Coverage:
    """Measure what each technique of a ladder adds, on puzzles given as for `grade`."""
    blocks, whole = in_blocks(puzzles, candidates), load(ladder)
    surveyor = Surveyor(whole, whole.narrowed(only, without, max_links, max_rating), base, threads)
    total = surveyor.empty()
    for block in blocks:
        total += surveyor.survey(block)[0]
    return total
