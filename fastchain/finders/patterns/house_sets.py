"""Questions whose answer is a set of houses, and the tables for asking all houses at once."""

from collections.abc import Iterable

from fastchain.machine.jit import inline, kernel
from fastchain.machine.layout import I64, View, table
from fastchain.machine.vectors import highest, lowest, members
from fastchain.sudoku.geometry import (
    ALL_HOUSES,
    BOX_HOUSES,
    HOUSE,
    HOUSE_MASKS,
    HOUSES_OF,
    LINE_HOUSES,
    PEERS_OF,
    SPOT_BITS,
    Cells,
    bit_set,
)
from fastchain.sudoku.position import houses_of_size


def as_spots(cells: Iterable[int]) -> list[int]:
    """Some cells as HOUSE_MASKS: in each house, the spots that they take."""
    return SPOT_BITS.data[list(cells)].sum(axis=0).tolist()


HOUSES_AT = table(I64, [bit_set(houses) for houses in HOUSES_OF])  # [cell]: its set of houses
PEER_SPOTS = table(HOUSE_MASKS, [as_spots(peers) for peers in PEERS_OF])  # [cell]


@inline
def shared_houses(cells: Cells) -> int:
    """The houses that hold every one of these cells."""
    houses = ALL_HOUSES
    for cell in members(cells):
        houses &= HOUSES_AT[cell]
    return houses


@kernel
def conjugate_houses(position: View, digit: int) -> int:
    """A house for each conjugate pair: its line, where a line and a box have the same pair."""
    houses = houses_of_size(position.spots[digit], 2)
    for line in members(houses & LINE_HOUSES):
        pair = position.places[digit] & HOUSE[line]
        houses &= ~(HOUSES_AT[lowest(pair)] & HOUSES_AT[highest(pair)] & BOX_HOUSES)
    return houses
