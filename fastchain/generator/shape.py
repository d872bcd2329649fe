"""Where a generated puzzle's clues may stand: symmetry, number and pattern."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from fastchain.errors import FastchainError, unknown
from fastchain.sudoku.geometry import CELLS_OF, bit_list, bit_set, house_name

Move = Callable[[int, int], tuple[int, int]]
_TURN: Move = lambda row, column: (column, 8 - row)  # noqa: E731
_MIRROR: Move = lambda row, column: (row, 8 - column)  # noqa: E731
SYMMETRIES: dict[str, tuple[Move, ...]] = {
    "none": (),
    "rotate180": (lambda row, column: (8 - row, 8 - column),),
    "rotate90": (_TURN,),
    "mirror": (_MIRROR,),
    "flip": (lambda row, column: (8 - row, column),),
    "diagonal": (lambda row, column: (column, row),),
    "anti-diagonal": (lambda row, column: (8 - column, 8 - row),),
    "dihedral": (_TURN, _MIRROR),
}
FEWEST_CLUES = 17
# [clues]: the seconds within which a tenth of 1,000 generated puzzles with so many are solved
_QUICKEST = {80: 27, 75: 54, 70: 69, 60: 93, 50: 118, 45: 135, 40: 158, 35: 191, 30: 245, 26: 332}
Clues = int | tuple[int, int] | str


@dataclass(frozen=True)
class Shape:
    """Where the clues may stand. `orbits[cell]` and `pattern` are bit sets of cells.

    A pattern of 0 leaves the layout free. With `stays`, the clues in a vicinity keep their cells.
    """

    orbits: list[int]
    fewest: int
    most: int
    pattern: int
    stays: bool = False

    def quick_enough(self, seconds: float) -> "Shape":
        """Return the shape with more clues, if it is free and minimal puzzles take too long."""
        if seconds < _QUICKEST[80]:
            raise FastchainError(f"impossible: one open cell takes {_QUICKEST[80]} seconds")
        is_free = (self.fewest, self.most, self.pattern) == (FEWEST_CLUES, 80, 0)
        if not is_free or seconds >= max(_QUICKEST.values()):
            return self
        fewest = math.ceil(np.interp(seconds, [*_QUICKEST.values()], [*_QUICKEST]))
        return replace(self, fewest=fewest, most=min(fewest + 3, 80))  # every symmetry fits in four

    def fits_count(self, grids: np.ndarray) -> np.ndarray:
        allowed = [self.pattern.bit_count()] if self.pattern else range(self.fewest, self.most + 1)
        return np.isin(np.count_nonzero(grids, axis=1), allowed)

    def is_symmetric(self, grids: np.ndarray) -> np.ndarray:
        given, leaders = grids > 0, [bit_list(orbit)[0] for orbit in self.orbits]
        return np.all(given == given[:, leaders], axis=1)


def _orbit(cell: int, moves: tuple[Move, ...]) -> int:
    places = [divmod(cell, 9)]
    for place in places:
        places += {move(*place) for move in moves} - set(places)
    return bit_set(9 * row + column for row, column in places)


def _clue_range(clues: Clues | None) -> tuple[int, int]:
    text = "..".join(map(str, clues)) if isinstance(clues, tuple | list) else str(clues)
    match = re.fullmatch(r"(\d*)\.\.(\d*)|(\d+)", ".." if clues is None else text.strip())
    if not match:
        raise FastchainError(f"clues must be a number or MIN..MAX, not {clues!r}")
    fewest, most = int(match[1] or match[3] or 0), int(match[2] or match[3] or 80)
    if most < FEWEST_CLUES:
        raise FastchainError(f"no puzzle with fewer than {FEWEST_CLUES} clues has one solution")
    if fewest > min(most, 80):
        raise FastchainError(f"no puzzle has from {fewest} to {most} clues and an empty cell")
    return max(fewest, FEWEST_CLUES), min(most, 80)


def _pattern(text: str) -> int:
    symbols = "".join(re.sub(r"[|+]|-{3,}" if len(text.strip()) != 81 else r"\s", "", text).split())
    if len(symbols) != 81:
        raise FastchainError(f"the pattern has {len(symbols)} cells, not 81: {text[:90].strip()!r}")
    given = {cell for cell, symbol in enumerate(symbols) if symbol not in ".0-_"}
    if not FEWEST_CLUES <= len(given) <= 80:
        raise FastchainError(f"the pattern has {len(given)} clues; a puzzle has from 17 to 80")
    for first in range(0, 18, 3):
        empty = [line for line in range(first, first + 3) if given.isdisjoint(CELLS_OF[line])]
        if len(empty) > 1:
            lines = " and ".join(map(house_name, empty[:2]))
            raise FastchainError(f"{lines} of the pattern are empty, so they could be swapped")
    return bit_set(given)


def make_shape(symmetry: str | None, clues: Clues | None, pattern: str | bool | None) -> Shape:
    """Check a request's layout, and refuse one that no puzzle can have."""
    if (symmetry := symmetry or "none") not in SYMMETRIES:
        raise FastchainError(unknown("symmetry", symmetry, SYMMETRIES))
    orbits = [_orbit(cell, SYMMETRIES[symmetry]) for cell in range(81)]
    fewest, most = _clue_range(clues)
    totals = {0}
    for orbit in set(orbits):
        totals |= {total + orbit.bit_count() for total in totals}
    if not any(fewest <= total <= most for total in totals):
        raise FastchainError(f"no layout with {symmetry} symmetry has {fewest} to {most} clues")
    given = 0 if pattern is None or isinstance(pattern, bool) else _pattern(pattern)
    if given and not fewest <= given.bit_count() <= most:
        raise FastchainError(f"the pattern has {given.bit_count()} clues, not {fewest} to {most}")
    if any(given & orbit not in (0, orbit) for orbit in orbits):
        raise FastchainError(f"the pattern does not have {symmetry} symmetry")
    return Shape(orbits, fewest, most, given, pattern is True)
