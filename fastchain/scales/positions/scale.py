"""The searches at given positions, in the form that the engine runs."""

from collections.abc import Mapping
from functools import cached_property
from typing import ClassVar, Self

from fastchain.jit.layout import I16, U8, Layout, array, record
from fastchain.scales.ladder import Ladder
from fastchain.scales.layouts import MAX_TECHNIQUES
from fastchain.scales.scale import Driven, Driver, Score
from fastchain.sudoku.layouts import GRID, PLANES

# The move is given beforehand. `rung` is the first that makes it, counted from 1, or else 0.
VERDICT = record(rung=I16, cell=U8, digit=U8, placed=U8, is_true=U8, status=U8, hardest=U8)
REMOVALS = record(
    gone=array(PLANES, MAX_TECHNIQUES),  # [technique]: the candidates that it removes
    status=U8,
    open=U8,
    hardest=U8,
    solution=GRID,
)


class _AtPositions(Driven):
    """Some rungs, and a driver that tries them at the position of each row."""

    scores: ClassVar[Mapping[str, Score]] = {}
    entry: ClassVar[str]
    result: ClassVar[Layout]

    @classmethod
    def of(cls, ladder: Ladder) -> Self:
        return cls(ladder.name, 1, ladder.rungs, limit=ladder.limit)

    @cached_property
    def driver(self) -> Driver:
        return Driver(self.entry, self.result, [technique.finder for technique in self.techniques])


class Referee(_AtPositions):
    entry, result = "fastchain.scales.positions.referee:check", VERDICT


class EveryRung(_AtPositions):
    entry, result = "fastchain.scales.positions.overlap:try_all", REMOVALS
