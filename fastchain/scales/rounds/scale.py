"""The scale of every ladder file, `core`, `standard` and `full` among them."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from fastchain.finders.catalogue import CATALOGUE
from fastchain.scales.layouts import LANE_SINGLES
from fastchain.scales.rounds.layouts import RESULT
from fastchain.scales.scale import Climb, Driver, Scale, Score, in_tenths
from fastchain.scales.short.layouts import FIND_WAY
from fastchain.scales.short.scale import Shortener
from fastchain.sudoku.notation import Position

if TYPE_CHECKING:
    from fastchain.proofs.rounds import PathSegment
    from fastchain.proofs.step import Step


class RoundsScale(Scale):
    """Rungs are tried by rating, and the first that finds anything applies it all."""

    scores: ClassVar[Mapping[str, Score]] = {
        "rating": in_tenths("rating"),
        "effort": Score(lambda results: results["effort"].round(1)),
    }

    @cached_property
    def driver(self) -> Driver:
        opening = 0
        for rung, (name, bound) in zip(self.rungs, LANE_SINGLES, strict=False):
            if (rung.technique, rung.bound) != (CATALOGUE[name], bound) or rung.rating > self.limit:
                break
            opening += 1
        return Driver(
            "fastchain.scales.rounds.driver:climb",
            RESULT,
            self.path_finders(),
            opening=opening,
            quick_rungs=self.quick_rungs,
            few_rows=64,
            task_rows=2048,
        )

    def paths(self, climbs: Iterable[Climb]) -> "Iterator[list[PathSegment]]":
        from fastchain.scales.rounds.path import rounds_paths  # grading needs none of its tables

        return rounds_paths(self, climbs)

    @cached_property
    def shortener(self) -> Shortener:
        return Shortener.of(self.name, self)

    def short_path(self, start: Position) -> "list[PathSegment]":
        from fastchain.scales.short.path import short_path

        return short_path(self.shortener, start)

    def hint_kernels(self) -> list[str]:
        return [FIND_WAY, *self.path_finders()]

    def hint_steps(self, position: Position) -> "list[Step]":
        from fastchain.scales.short.path import way_to_a_digit

        return way_to_a_digit(self.shortener, position)
