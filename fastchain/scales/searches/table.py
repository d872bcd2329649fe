"""The solver and the measures, in the form that the engine runs. A measure is one row here."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any, ClassVar, NamedTuple

import numpy as np

from fastchain.jit.layout import F64, I16, U8, U16, array, record
from fastchain.scales.ladder_files import built_in
from fastchain.scales.layouts import MAX_TECHNIQUES
from fastchain.scales.scale import Driven, Driver, Scale, Score, in_tenths
from fastchain.scales.short.scale import Shortener
from fastchain.sudoku.layouts import GRID

RESULT = record(rating=I16, status=U8, open=U8, solution=GRID)
PLAYED = record(
    cost=F64,
    status=U8,
    open=U8,
    hardest=U8,
    solution=GRID,
    # These two are given beforehand, for a puzzle that the same rungs have solved already.
    is_known=U8,
    rounds=array(U16, MAX_TECHNIQUES),  # [technique]: its rounds that are still to come
)
# Seconds are this factor times this power of the player's cost. Both were fitted, by least squares
# of the logarithms, to the mean times of the players of Cloud Sudoku on 595 puzzles.
_FACTOR, _POWER = 44.4, 0.421


class _Solver(Driven):
    """The kernel of `solve`. It needs no rungs, and gives each row a status and a solution."""

    scores: ClassVar[Mapping[str, Score]] = {}
    driver = Driver("fastchain.scales.searches.solve:solve", RESULT, few_rows=64, task_rows=8192)


@dataclass(frozen=True)
class _Measurer(Driven):
    """A kernel that takes valid puzzles, and writes ten times a measure as their rating."""

    entry: str = ""
    scores: ClassVar[Mapping[str, Score]] = {"rating": in_tenths("rating", whole=True)}

    @property
    def driver(self) -> Driver:
        return SOLVER.driver._replace(entry=self.entry)


class _Player(Driven):
    """The simulated player, who climbs the rungs of `standard`. Its rating is in seconds."""

    scores: ClassVar[Mapping[str, Score]] = {
        "rating": Score(lambda results: np.rint(_FACTOR * results["cost"] ** _POWER), whole=True)
    }

    @cached_property
    def driver(self) -> Driver:
        entry = "fastchain.scales.searches.seconds:seconds"
        return built_in("standard").driver._replace(entry=entry, result=PLAYED, canonical=True)


@cache
def _player(name: str) -> Driven:
    return _Player(name, 1, built_in("standard").rungs)


def _by_kernel(function: str) -> Callable[[str], Driven]:
    entry = f"fastchain.scales.searches.measures:{function}"
    return partial(_Measurer, version=1, rungs=(), entry=entry)


class Measure(NamedTuple):
    """A whole number for each valid puzzle. `make` returns the search for it, given its name.

    Without a search, it is the field of its name in the main ladder's results.
    """

    name: str
    make: Callable[..., Driven] | None = None
    by_rungs: bool = False  # whether `make` also takes the main ladder

    @property
    def search(self) -> Driven:
        assert self.make
        return self.make(self.name)

    def beside(self, ladder: Driven) -> "Measure":
        """Return the measure for a main ladder. Raise FastchainError if that cannot have it."""
        if not (self.make and self.by_rungs):
            return self
        ladder.check_option("short")
        return Measure(self.name, partial(self.make, ladder=ladder))

    def identity(self) -> dict[str, Any]:
        return {"name": self.name}


SOLVER = _Solver("solve", 1, ())
SECONDS = Measure("seconds", _player)
EXPAND = Measure("expand")  # the one that is text; it is worked out when it is written
_MEASURES = [
    Measure("open"),
    Measure("minimal", _by_kernel("minimal")),
    Measure("backdoor", _by_kernel("backdoor")),
    SECONDS,
    Measure("steps", Shortener.of, by_rungs=True),
    EXPAND,
]
MEASURES = {measure.name: measure for measure in _MEASURES}
ExtraColumn = Scale | Measure  # what `--also` names


def scales_among(also: Iterable[ExtraColumn]) -> list[Scale]:
    return [column for column in also if isinstance(column, Scale)]


def driven_for(also: Iterable[ExtraColumn]) -> list[Driven]:
    """Return what the engine must run for some columns: scales, and the searches of measures."""
    return [c if isinstance(c, Scale) else c.search for c in also if isinstance(c, Scale) or c.make]


def is_whole(column: ExtraColumn) -> bool:
    """Return whether a column has only whole numbers."""
    return isinstance(column, Measure) or column.scores["rating"].whole
