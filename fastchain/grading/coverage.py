"""`coverage`: what each technique adds."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from fastchain.finders.catalogue import CATALOGUE, Names
from fastchain.grading.filters import harder
from fastchain.grading.grader import Grader
from fastchain.grading.grades import Grades
from fastchain.grading.job import Job
from fastchain.grading.pool import run_in_order
from fastchain.grading.stats import Stats, in_blocks, of_grades
from fastchain.scales.ladder import NO_LIMIT, Ladder, Rung
from fastchain.scales.ladder_files import LadderSource, load
from fastchain.scales.layouts import STATUSES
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
    _stats: Stats = field(default_factory=lambda: Stats(None), repr=False)
    # Numbers of puzzles, by technique and then by measure or by length.
    _counts: dict[str, Counter[str]] = field(default_factory=dict, repr=False)
    _curves: dict[str, Counter[int]] = field(default_factory=dict, repr=False)
    _base_solved: int = field(default=0, repr=False)

    @property
    def statuses(self) -> Counter[str]:
        return self._stats.statuses

    @property
    def rows(self) -> int:
        return self._stats.rows

    @property
    def valid(self) -> int:
        return self._stats.valid

    @property
    def examples(self) -> dict[str, str]:
        """A puzzle for each technique that is used."""
        return {name: c.example for name, c in self._stats.techniques.items() if c.example}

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

    def _add(self, later: "Coverage") -> None:
        self._stats._add(later._stats)
        self.stuck += later.stuck
        self._base_solved += later._base_solved
        for name, counts in later._counts.items():
            self._counts.setdefault(name, Counter()).update(counts)
        for name, curve in later._curves.items():
            self._curves.setdefault(name, Counter()).update(curve)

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
    """Measures coverage block by block, with a grader for each question."""

    def __init__(self, whole: Ladder, ladder: Ladder, base: Names, threads: int | None) -> None:
        """The base comes from the `whole` ladder, so that `only` does not thin it out."""
        self.grader = Grader(ladder, threads=threads)
        options = ladder.options
        base_ladder = whole.narrowed(
            base, options.get("without"), options.get("max_links"), options.get("max_rating")
        )
        self._base = Grader(base_ladder)
        self._last = {rung.technique.name: index for index, rung in enumerate(ladder.rungs)}
        self._without = {name: Grader(ladder, without=name) for name in ladder.names}
        # Some rungs of `se` compete, so a path may use a later one that it could do without.
        self._up_to = {
            name: Grader(replace(ladder, rungs=ladder.rungs[: last + 1]))
            for name, last in self._last.items()
            if not ladder.by_rounds
        }
        self._alone: dict[str, Grader] = {}
        self._bounds: dict[str, list[int]] = {}
        groups = {technique.name: [technique] for technique in ladder.techniques}
        for family in _LOOP_FAMILIES if ladder.by_rounds else ():
            if members := [t for t in ladder.techniques if t.family == family]:
                groups[family] = members
        for name, members in groups.items():
            own = [
                rung
                for rung in ladder.rungs
                if rung.technique in set(members) - set(base_ladder.techniques)
                and rung.rating <= ladder.limit
            ]
            if own:
                self._alone[name] = Grader(self._base_with(name, own, whole))

    def _base_with(self, name: str, own: list[Rung], whole: Ladder) -> Ladder:
        """The base with some rungs added. A loop gets a rung for each length, after the base."""
        base, members = self._base.ladder, list(dict.fromkeys(rung.technique for rung in own))
        if not base.by_rounds:
            return replace(base, rungs=tuple(r for r in whole.rungs if r in own or r in base.rungs))
        if members[0].unit == "links":
            most = max(rung.bound for rung in own)
            self._bounds[name] = [*range(_SHORTEST, min(most, _FINEST)), most]
            own = [
                Rung(technique, _ABOVE_ALL + index, links)
                for index, links in enumerate(self._bounds[name])
                for technique in members
            ]
        elif members[0] == CATALOGUE["nested-net"]:
            # A nested net removes all that a plain one does, at hundreds of times the cost.
            net = CATALOGUE["forcing-net"]
            own = [Rung(net, own[0].rating, net.bound), *own]
        rungs = [*(rung for rung in base.rungs if rung.rating <= base.limit), *own]
        return replace(base, rungs=tuple(sorted(rungs, key=lambda r: r.rating)), limit=NO_LIMIT)

    def _top_rungs(self, grades: Grades) -> np.ndarray:
        """The index of the last rung that each puzzle used."""
        results, ladder = grades._results, self.grader.ladder
        top, seen = np.full(len(grades), -1), set()
        for index, rung in enumerate(ladder.rungs):
            number = ladder.techniques.index(rung.technique)
            reached = results["rounds"][:, number] > 0
            if number in seen:
                reached &= (results["hardest"] == number) & (results["rating"] == rung.rating)
            top[reached] = index
            seen.add(number)
        return top

    def empty(self) -> Coverage:
        counts: dict[str, Counter[str]] = {
            n: Counter() for n in sorted(self._last, key=self._last.__getitem__)
        }
        base = list(self._base.ladder.names)
        return Coverage(self.grader.ladder.describe(), base, _counts=counts)

    def survey(self, puzzles: Puzzles) -> tuple[Coverage, dict[int, str]]:
        """Survey a block; also say what is wrong with each faulty row.

        A puzzle is graded again only where the answer could differ.
        """
        threads, result = self.grader.threads, self.empty()
        first = [self.grader._job(puzzles, lengths=True), self._base._job(puzzles)]
        grades, based = (job.grades() for job in list(run_in_order(first, threads)))
        result._stats = of_grades(grades)
        unsolved = ~grades._solved & ~grades._faulty
        result.stuck = list(map(marks_text, grades._ends[unsolved].tolist()))
        result._base_solved = int(based._solved.sum())
        top = np.where(grades._solved, self._top_rungs(grades), len(self.grader.ladder.rungs))
        for name, counts in result._counts.items():
            counts["cumulative"] = int((top <= self._last[name]).sum())
            counts["used"] = int(np.count_nonzero(grades.counts[name]))
            counts["alone"] = result._base_solved
        questions: dict[Job, tuple[str, str, Grades]] = {}

        def ask(measure: str, name: str, grader: Grader, before: Grades) -> Job:
            questions[job := grader._job(before._puzzles)] = measure, name, before
            return job

        def rows(mask: np.ndarray) -> Grades:
            return grades._take(np.flatnonzero(mask & ~grades._faulty))

        def jobs() -> Iterator[Job]:
            beyond_base = rows(~based._solved)
            for name, grader in self._alone.items():
                yield ask("alone", name, grader, beyond_base)
            for name, grader in self._without.items():
                yield ask("needed", name, grader, rows(grades._solved & (grades.counts[name] > 0)))
            for name, grader in self._up_to.items():
                yield ask("cumulative", name, grader, rows(top > self._last[name]))

        with closing(run_in_order(jobs(), threads)) as finished:
            for job in finished:
                self._note(result, *questions.pop(job), job.grades())
        return result, grades._faults()

    def _note(
        self, result: Coverage, measure: str, name: str, before: Grades, after: Grades
    ) -> None:
        counted = harder(before, after) if measure == "needed" else after._solved
        if name in result._counts:  # a family has only a curve
            result._counts[name][measure] += int(counted.sum())
        for index, links in enumerate(self._bounds.get(name, ()) if measure == "alone" else ()):
            within = counted & (after._results["rating"] <= _ABOVE_ALL + index)
            result._curves.setdefault(name, Counter())[links] = result._base_solved + int(
                within.sum()
            )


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
        total._add(surveyor.survey(block)[0])
    return total
