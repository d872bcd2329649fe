"""The search for short ways, in the form that the engine runs."""

from collections.abc import Mapping
from functools import cached_property
from typing import ClassVar, Self

from fastchain.scales.ladder import Ladder
from fastchain.scales.scale import Driven, Driver, Score, in_tenths
from fastchain.scales.short.layouts import COUNT_STEPS, RESULT


class Shortener(Driven):
    """Some rungs, which rise in rating. Its own rating is the number of steps beyond singles."""

    scores: ClassVar[Mapping[str, Score]] = {"rating": in_tenths("rating", whole=True)}

    @classmethod
    def of(cls, name: str, ladder: Ladder) -> Self:
        return cls(name, 1, ladder.rungs, limit=ladder.limit)

    @cached_property
    def driver(self) -> Driver:
        return Driver(COUNT_STEPS, RESULT, [technique.finder for technique in self.techniques])
