"""The search for short ways, in the form that the engine runs."""

from collections.abc import Mapping
from typing import ClassVar

from fastchain.scales.scale import RungSearch, Score, in_tenths
from fastchain.scales.short.layouts import COUNT_STEPS, RESULT


class Shortener(RungSearch):
    """Some rungs, which rise in rating. Its own rating is the number of steps beyond singles."""

    scores: ClassVar[Mapping[str, Score]] = {"rating": in_tenths("rating", whole=True)}
    entry, result = COUNT_STEPS, RESULT
