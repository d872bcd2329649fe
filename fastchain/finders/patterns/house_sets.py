"""Questions whose answer is a set of houses, and the tables for asking all houses at once."""

from collections.abc import Iterable

from fastchain.machine.jit import inline, kernel
from fastchain.machine.layout import I64, View, table
from fastchain.machine.vectors import highest, lowest, members
from fastchain.sudoku.geometry import (
    ALL_HOUSES,
    BOX_HOUSES,
    BOXES,
    CELLS,
    COLUMNS,
    HOUSE,
    HOUSE_MASKS,
    HOUSES_OF,
    LINE_HOUSES,
    PEERS_OF,
    ROWS,
    SPOT_BITS,
    Cells,
    bit_list,
    bit_set,
)
from fastchain.sudoku.position import houses_of_size


def as_spots(cells: Iterable[int]) -> list[int]:
    """Some cells as HOUSE_MASKS: in each house, the spots that they take."""
    return SPOT_BITS.data[list(cells)].sum(axis=0).tolist()


HOUSES_AT = table(I64, [bit_set(houses) for houses in HOUSES_OF])  # [cell]: its set of houses
PEER_SPOTS = table(HOUSE_MASKS, [as_spots(peers) for peers in PEERS_OF])  # [cell]
IN_HOUSES = table(  # [0 for rows, 1 columns, 2 boxes][a set of those]: their cells
    CELLS,
    [
        [sum(HOUSE.values[first + index] for index in bit_list(some)) for some in range(512)]
        for first in (ROWS, COLUMNS, BOXES)
    ],
)


@inline
def changed_cells(found: View) -> Cells:
    """Every cell that changed since this rung last ran, and perhaps some more.

    A pattern of cells that did not was met then, and what it removes has gone.
    """
    houses = found.changed_houses
    cells = IN_HOUSES[0][houses & 0x1FF] & IN_HOUSES[1][houses >> COLUMNS & 0x1FF]
    return cells & IN_HOUSES[2][houses >> BOXES]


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
