"""Unique loops: the deadly patterns of two digits that are longer than a rectangle."""

from typing import Any

from fastchain.finders.findings import finder
from fastchain.finders.layouts import Findings
from fastchain.finders.patterns.deadly import avoid_pair
from fastchain.finders.patterns.house_sets import HOUSES_AT, IN_HOUSES
from fastchain.jit.decorators import inline, kernel
from fastchain.jit.layout import I64, View, array, record
from fastchain.jit.vectors import count, has, highest, lowest, members, spread, where, which
from fastchain.jit.views import copy, local, view_as
from fastchain.sudoku.geometry import (
    BOXES,
    CELL,
    CELLS,
    COLUMNS,
    HOUSE,
    HOUSE_MASKS,
    NO_CELLS,
    PEERS,
    SPOT_BITS,
    Cells,
)
from fastchain.sudoku.layouts import Position
from fastchain.sudoku.position import cells_of_size

# Part of a loop. Its cells have two colors, and a house with one color needs the other too.
_PART = record(
    cells=CELLS,
    free=array(CELLS, 2),  # [color]: the cells that could still take it
    houses=array(I64, 2),  # [color]: the houses that have it
    extras=I64,
    seeing=CELLS,  # the cells that see all of its cells with extras
)
_MOST_PARTS = 18 * 8  # a loop has up to 18 cells, and each was one of up to 8 choices


@kernel
def loop_cells(position: Position, pair: int, fewest: int) -> Cells:
    """Return the cells with both digits that have another such cell in each of their houses.

    Return none if they are under `fewest`.
    """
    low, high = lowest(pair), highest(pair)
    cells = position.places[low] & position.places[high]
    spots = view_as(position.spots[low], HOUSE_MASKS) & view_as(position.spots[high], HOUSE_MASKS)
    while count(cells) >= fewest:
        houses = which(where(spots) & ~where(spots & spots - spread(spots, 1)))
        if not houses:
            return cells
        lonely = IN_HOUSES[0][houses & 0x1FF] | IN_HOUSES[1][houses >> COLUMNS & 0x1FF]
        lonely = cells & (lonely | IN_HOUSES[2][houses >> BOXES])
        cells ^= lonely
        for cell in members(lonely if count(cells) >= fewest else NO_CELLS):
            spots ^= SPOT_BITS[cell]
    return NO_CELLS


@inline
def loops_through(
    position: Position, start: int, usable: Cells, floor: Cells, meet: Any, context: View
) -> None:
    """Find the rectangles and loops of usable cells through a bivalue one, if a type may fit them.

    `floor` has all the bivalue cells. Each rectangle or loop that is found is passed to
    `meet(position, context, cells, roof)`.
    """
    pair, stack, part = position.cells[start], local(_PART, _MOST_PARTS), local(_PART)
    first = stack[0]
    first.cells, first.extras, first.seeing = CELL[start], 0, position.open
    first.free[0], first.free[1] = usable & ~PEERS[start], usable
    first.houses[0], first.houses[1] = HOUSES_AT[start], 0
    waiting = 1
    while waiting:
        waiting -= 1
        copy(part, stack[waiting])
        lacking = part.houses[0] ^ part.houses[1]
        if not lacking:
            meet(position, context, part.cells, part.cells & ~floor)
            continue
        house = lowest(lacking)
        color = part.houses[0] >> house & 1
        for cell in members(part.free[color] & HOUSE[house] & ~part.cells):
            stack[waiting] = part
            longer = stack[waiting]
            longer.cells |= CELL[cell]
            longer.free[color] &= ~PEERS[cell]
            longer.houses[color] |= HOUSES_AT[cell]
            longer.extras |= position.cells[cell] & ~pair
            longer.seeing &= PEERS[cell] if position.cells[cell] != pair else position.open
            waiting += count(longer.cells & ~floor) <= 2 or (
                count(longer.extras) == 1 and bool(longer.seeing)
            )


@kernel
def _report(position: Position, found: Findings, cells: Cells, roof: Cells) -> None:
    if count(cells) >= 6 and count(cells & ~roof) >= 2:
        avoid_pair(position, found, position.cells[lowest(cells & ~roof)], cells, roof)


@inline
def _usable(position: Position, start: int, bivalue: Cells, small: Cells) -> Cells:
    """Return the cells that a loop through a bivalue one may use, or none if they are too few.

    With under four bivalue cells, a loop has three or more with extras, and so just one extra each.
    Two digits cannot fill more than 18 cells, and more would hold too many loops to list.
    """
    pair = position.cells[start]
    both = position.places[lowest(pair)] & position.places[highest(pair)]
    floor = count(both & bivalue)
    both &= small | spread(both, -(floor >= 4))
    return both & spread(both, -((count(both) >= 6) & (floor >= 2) & (floor <= 18)))


@finder
def unique_loop(position: Position, found: Findings, bound: int) -> None:
    """Six or more connected cells all have the candidates ab, and at least two have no others. Each
    house holds two of them or none, so that a and b could alternate. If they held only a and b, the
    two could be swapped for a second solution, so some extra candidate is true.

    Type 1: one cell has extras, and loses a and b. Type 2: the only extra digit is c, and it leaves
    the cells that see each such c. Type 3: two cells of a house have the extras, and act as one
    cell in a naked subset there. Type 4: those two are the house's only places for a, so neither is
    b.

    Pattern: `digits` are a and b, and `cells` the loop. Types 3 and 4 have a `house`, and type 3
    the rest of its `subset`.
    """
    bivalue, starts, done = cells_of_size(position, 2), NO_CELLS, NO_CELLS
    small = bivalue | cells_of_size(position, 3)
    for start in members(bivalue):  # listing the starts with no branch saves mispredictions
        starts |= CELL[start] & spread(starts, -bool(_usable(position, start, bivalue, small)))
    for start in members(starts):
        usable = _usable(position, start, bivalue, small) & ~done
        usable &= loop_cells(position, position.cells[start], 6)
        if has(usable, start) and count(usable) >= 6 and count(usable & bivalue) >= 2:
            loops_through(position, start, usable, bivalue, _report, found)
        done |= CELL[start]
