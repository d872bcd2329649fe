"""A scale: a way to give a puzzle a number. The layers above know every scale by this class."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Self

import numpy as np

from fastchain.errors import FastchainError
from fastchain.finders.catalogue import Technique
from fastchain.jit.layout import Layout
from fastchain.scales.ladder import NO_LIMIT, Ladder
from fastchain.sudoku.notation import Position, parse_position

if TYPE_CHECKING:
    from fastchain.proofs.rounds import PathSegment
    from fastchain.proofs.step import Step


_BY_ROUNDS = "as it is not climbed by rounds; try --ladder standard"
ONLY_BY_ROUNDS = {  # why any other ladder refuses these
    "short": f"has no short paths, {_BY_ROUNDS}",
    "check": f"checks no moves, {_BY_ROUNDS}",
    "overlap": f"has no --overlap, {_BY_ROUNDS}",
}


class Score(NamedTuple):
    """A column of numbers, which `read` takes from results. It has one decimal unless `whole`.

    An `early` score is 0 until it is settled, which may be long before a puzzle is solved.
    """

    read: Callable[[np.ndarray], np.ndarray]
    whole: bool = False
    early: bool = False

    def shown(self, value: float) -> float:
        """Return a value as users see it, which is as an int if the column has whole numbers."""
        return int(value) if self.whole else value


def in_tenths(name: str, whole: bool = False, early: bool = False) -> Score:
    """Return the column for a field of the results that counts tenths."""
    return Score(lambda results: results[name] / 10, whole, early)


class Shortcut(NamedTuple):
    """From these ratings of a puzzle on, a rung's steps may all go at once, or it need not run."""

    at_once: int = NO_LIMIT
    passed_over: int = NO_LIMIT


class Driver(NamedTuple):
    """The kernel that grades rows, and how the engine should run it."""

    entry: str  # it takes a JOB, whose PLAN has the ladder, and a thread's FINDINGS
    result: Layout  # what it writes for a puzzle: see `layouts.result_with`
    finders: Sequence[str] = ()  # the finders that it calls through the PLAN
    setting: int = 0  # for the PLAN, where one kernel serves several scales
    opening: int = 0  # it takes so many leading rungs before it settles a puzzle's validity
    quick_rungs: int = 0  # so many leading rungs take only a moment on `few_rows` of givens
    shortcuts: Sequence[Shortcut] = ()  # one for each rung, if dropping the counts saves time
    canonical: bool = False  # it depends on the order of cells, so it is given canonical forms
    few_rows: int = 1  # so many rows are graded sooner than threads start
    task_rows: int = 256  # so many rows are a fair task for a worker of a cluster


class Climb(NamedTuple):
    """A puzzle in a driver's log: for each round, the index of its rung and its tenths."""

    start: Position
    rungs: Sequence[int]
    ratings: Sequence[int]


class Driven(Ladder, ABC):
    """What the engine runs: a scale, or a search that has no rungs (see `searches/`)."""

    scores: ClassVar[Mapping[str, Score]]  # `rating`, and then its own columns

    @property
    @abstractmethod
    def driver(self) -> Driver:
        """The kernel that grades with these rungs."""

    def check_score(self, score: str, purpose: str) -> None:
        if score not in (*self.scores, "seconds"):
            other = "standard" if score == "effort" else "se"
            raise FastchainError(
                f"the {self.name} ladder gives no {score} {purpose}; try --ladder {other}"
            )

    @cached_property
    def _band_limits(self) -> np.ndarray:
        return np.array(self.band_limits, np.int16)

    def usual_bands(self, results: np.ndarray) -> np.ndarray:
        """Return each row's index into the five usual bands, if it is solved."""
        return self._band_limits.searchsorted(results["rating"])

    def took_steps(self, results: np.ndarray) -> np.ndarray:
        """Return a mask of the rows that have a hardest technique, if they are solved."""
        return results["rating"] > 0

    def notes(self, results: np.ndarray) -> dict[int, str]:
        """Return the notes that some valid rows need, such as why they have no rating."""
        return {}


class RungSearch(Driven):
    """The rungs of a ladder, with a driver that uses them for something other than a grade."""

    scores: ClassVar[Mapping[str, Score]] = {}
    entry: ClassVar[str]
    result: ClassVar[Layout]

    @classmethod
    def of(cls, name: str, ladder: Ladder) -> Self:
        return cls(name, 1, ladder.rungs, limit=ladder.limit)

    @cached_property
    def driver(self) -> Driver:
        return Driver(self.entry, self.result, [technique.finder for technique in self.techniques])


class Scale(Driven):
    """A ladder and the driver that climbs it. Each driver has a subclass, in its own folder."""

    refused: ClassVar[Mapping[str, str]] = {}  # why it lacks an option, a filter or `coverage`
    turn: ClassVar[str] = "round"  # its word for the steps that are applied together

    def check_option(self, option: str) -> None:
        """Raise FastchainError, with the reason, if the scale does not take an option."""
        if option in self.refused:
            raise FastchainError(f"the {self.name} ladder {self.refused[option]}")

    def requiring(self, floors: Mapping[str, int]) -> Self:
        """Return a scale that may give up on a puzzle whose early scores are under these tenths."""
        return self

    def start(self, puzzle: str) -> Position:
        """Return the position from which the driver climbs."""
        return parse_position(puzzle)

    def path_finders(self) -> list[str]:
        """Return the finders that `paths` calls. Raise FastchainError if the scale has no paths."""
        return [technique.finder for technique in self.techniques]

    @abstractmethod
    def paths(self, climbs: Iterable[Climb]) -> "Iterator[list[PathSegment]]":
        """Yield for each climb the steps of its rounds, with their proofs."""

    def short_path(self, start: Position) -> "list[PathSegment]":
        """Return a path from which no step can be dropped, if the scale does not refuse `short`."""
        raise NotImplementedError

    def hint_kernels(self) -> list[str]:
        """Return the entries that `hint_steps` calls."""
        return self.path_finders()

    def hint_steps(self, position: Position) -> "list[Step]":
        """Return steps that end in a placement, or []. Raise FastchainError if it has no hints."""
        raise FastchainError(f"the {self.name} ladder gives no hints")

    def own_search(self, technique: Technique) -> "Callable[[Position], list[Step]] | None":
        """Return how `find` gets a technique's steps, or None if its finder lists them itself."""
        return None
