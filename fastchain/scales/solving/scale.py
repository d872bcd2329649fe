"""Searches with no ladder. As scales, they are read, written, resumed and spread as grades are."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import ClassVar, NoReturn

from fastchain.errors import FastchainError
from fastchain.machine.layout import I16, U8, record
from fastchain.scales.ladder import Ladder, Rung
from fastchain.scales.scale import Climb, Scale, Score, in_tenths
from fastchain.sudoku.layouts import GRID


class Solving(Scale):
    """What `solve` runs."""

    result = record(rating=I16, status=U8, open=U8, solution=GRID)
    scores: ClassVar[Mapping[str, Score]] = {}
    turn = "search"
    few_rows, task_rows = 64, 8192

    @property
    def driver(self) -> str:
        return "fastchain.scales.solving.driver:solve"

    def paths(self, climbs: Iterable[Climb]) -> Iterator[list]:
        raise FastchainError("a search has no path")

    def with_rungs(self, added: Sequence[Rung], whole: Ladder) -> NoReturn:
        raise FastchainError("a search takes no rungs")


class Measuring(Solving):
    """A search of valid puzzles, whose rating is the measure of its name."""

    scores: ClassVar[Mapping[str, Score]] = {"rating": in_tenths("rating", whole=True)}

    @property
    def driver(self) -> str:
        return f"fastchain.scales.solving.measuring:{self.name}"


SOLVING = Solving("solve", 1, ())
