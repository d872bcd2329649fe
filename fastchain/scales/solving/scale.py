"""What `solve` runs. As a scale, it reads, writes, resumes and spreads as `grade` does."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import ClassVar, NoReturn

from fastchain.errors import FastchainError
from fastchain.machine.layout import I16, U8, record
from fastchain.scales.ladder import Ladder, Rung
from fastchain.scales.scale import Climb, Scale, Score
from fastchain.sudoku.layouts import GRID


class Solving(Scale):
    driver = "fastchain.scales.solving.driver:solve"
    result = record(rating=I16, status=U8, open=U8, solution=GRID)
    scores: ClassVar[Mapping[str, Score]] = {}
    turn = "search"
    few_rows, task_rows = 64, 8192

    def paths(self, climbs: Iterable[Climb]) -> Iterator[list]:
        raise FastchainError("a search has no path")

    def with_rungs(self, added: Sequence[Rung], whole: Ladder) -> NoReturn:
        raise FastchainError("a search takes no rungs")


SOLVING = Solving("solve", 1, ())
