"""The step record, which every ladder and technique shares."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fastchain.core.geometry import bit_list
from fastchain.core.layout import unpack
from fastchain.core.notation import Position

Candidate = tuple[int, int, int]  # row, column, digit, each from 1


class Literal(NamedTuple):
    """A claim: `digit` (from 0) is in one of `cells` (a bit set), or if not `on`, in none."""

    digit: int
    cells: int
    on: bool


@dataclass(frozen=True)
class Pattern:
    """What a finder passed to `conclude`, as bit sets. Its docstring gives the fields' meaning."""

    digits: int = 0
    cells: int = 0
    others: int = 0
    base: int = 0
    cover: int = 0
    variant: int = 0


@dataclass(frozen=True)
class Step:
    """A deduction. `position` is the position as its round began."""

    technique: str
    eliminations: list[Candidate]
    placements: list[Candidate]
    position: Position
    pattern: Pattern = Pattern()
    round: int | None = None
    rating: float | None = None
    chains: tuple[tuple[Literal, ...], ...] = ()

    def __str__(self) -> str:
        effects = [f"r{row}c{column}={digit}" for row, column, digit in self.placements]
        effects += [f"r{row}c{column}<>{digit}" for row, column, digit in self.eliminations]
        return f"{self.technique}: {', '.join(effects)}"


def candidates(planes: np.ndarray) -> list[Candidate]:
    """The members of a PLANES array, in order."""
    return sorted(
        (cell // 9 + 1, cell % 9 + 1, digit + 1)
        for digit, plane in enumerate(planes)
        for cell in bit_list(unpack(plane))
    )
