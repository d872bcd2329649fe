"""What `also` gives besides ratings: whole numbers that say something of a valid puzzle."""

from collections.abc import Callable, Iterable
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from fastchain.scales.scale import Scale


class Measure(NamedTuple):
    """`read` takes it from the results of the main ladder."""

    name: str
    read: Callable[[np.ndarray], np.ndarray]

    def identity(self) -> dict[str, Any]:
        return {"name": self.name}


Further = Scale | Measure
MEASURES = {measure.name: measure for measure in [Measure("open", itemgetter("open"))]}


def scales_among(also: Iterable[Further]) -> list[Scale]:
    return [each for each in also if isinstance(each, Scale)]


def is_whole(further: Further) -> bool:
    """Whether its column has only whole numbers."""
    return isinstance(further, Measure) or further.scores["rating"].whole
