"""What `also` gives besides ratings: whole numbers that say something of a valid puzzle."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from fastchain.scales.scale import Scale
from fastchain.scales.solving.scale import Measuring


class Measure(NamedTuple):
    """The field of that name in the main ladder's results, or else the rating of a `search`."""

    name: str
    search: Scale | None = None

    def identity(self) -> dict[str, Any]:
        return {"name": self.name}


Further = Scale | Measure
MINIMAL, _BACKDOOR = Measuring("minimal", 1, ()), Measuring("backdoor", 1, ())
MEASURES = {"open": Measure("open")} | {s.name: Measure(s.name, s) for s in (MINIMAL, _BACKDOOR)}


def scales_among(also: Iterable[Further]) -> list[Scale]:
    return [each for each in also if isinstance(each, Scale)]


def drivers_of(also: Iterable[Further]) -> list[Scale]:
    """The scales, and the searches of the measures."""
    scales = (each.search if isinstance(each, Measure) else each for each in also)
    return [scale for scale in scales if scale]


def is_whole(further: Further) -> bool:
    """Whether its column has only whole numbers."""
    return isinstance(further, Measure) or further.scores["rating"].whole
