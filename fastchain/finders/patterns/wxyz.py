"""The WXYZ-Wing: a wing whose pivot is three cells of a house."""

from fastchain.finders.findings import conclude, eliminate, finder
from fastchain.finders.layouts import Findings
from fastchain.finders.patterns.house_sets import changed_cells
from fastchain.finders.patterns.locked_sets import (
    MATRICES,
    MATRIX_CELLS,
    cells_by_house,
    trios_of_four,
)
from fastchain.jit.decorators import inline, kernel
from fastchain.jit.layout import I64, U8, U16, View, record
from fastchain.jit.vectors import count, has, highest, lowest, members, spread
from fastchain.jit.views import copy, local, view_as
from fastchain.sudoku.geometry import (
    ALL_HOUSES,
    BOX_HOUSES,
    CELL,
    CELLS,
    NO_CELLS,
    PEERS,
    Cells,
)
from fastchain.sudoku.layouts import Position
from fastchain.sudoku.position import (
    cells_at,
    cells_of_size,
    seeing_spots,
)

_TRIO = record(house=U8, spots=U16, digits=U16)
_MOST_TRIOS = 27 * 84 + 1  # each choice of three cells in each house


@inline
def _attach_pincers(position: Position, found: Findings, bivalue: Cells, trio: View) -> None:
    """Complete the WXYZ-Wings on three cells of a house that have four digits between them."""
    house, digits = trio.house, trio.digits
    seeing = local(CELLS, 9)  # [digit]: its places that see each of its places in the trio
    linked = once = twice = NO_CELLS  # a pincer is linked, and has two digits that are seen
    for _ in range(4):
        digit, digits = lowest(digits), digits & digits - 1
        places = position.places[digit]
        seeing[digit] = places & seeing_spots(house, trio.spots & position.spots[digit][house])
        places &= spread(places, -bool(seeing[digit]))  # all of them, or none
        linked |= seeing[digit]
        twice |= once & places
        once |= places
    for pincer in members(bivalue & linked & twice):
        for x in members(position.cells[pincer]):
            if has(seeing[x], pincer):
                z, pivot = lowest(position.cells[pincer] ^ 1 << x), cells_at(house, trio.spots)
                eliminate(position, found, z, PEERS[pincer] & seeing[z])
                conclude(found, digits=1 << z, pivot=pivot, pincers=CELL[pincer])


@kernel
def _list_trios(position: Position, found: Findings, bivalue: Cells, trios: View) -> int:
    """List each three cells of a house with four digits. Those of a crossing go with the box.

    In a house that has not changed, they must have the digits of a pincer that has.
    """
    masks, hits, listed = local(MATRICES), local(I64, 85), 0
    pincers, new_digits = bivalue & changed_cells(found), 0
    for digit in range(9):
        new_digits |= bool(pincers & position.places[digit]) << digit
    cells_by_house(position, ALL_HOUSES if pincers else found.changed_houses, masks)
    for index in range(trios_of_four(masks, hits)):
        spots, houses = hits[index] & 0x1FF, hits[index] >> 9
        a, c = lowest(spots), highest(spots)
        b, cells = lowest(spots ^ 1 << a), view_as(masks, MATRIX_CELLS)
        for house in members(houses & BOX_HOUSES if a // 3 == c // 3 else houses):
            trio = trios[listed]
            trio.house, trio.spots = house, spots
            trio.digits = cells[a][house] | cells[b][house] | cells[c][house]
            is_new = found.changed_houses >> house & 1 | (count(trio.digits & new_digits) > 1)
            listed += is_new & (count(trio.digits) == 4)
    return listed


@inline
def _comes_before(trio: View, other: View) -> bool:
    cells = cells_at(trio.house, trio.spots)
    return has(cells, lowest(cells ^ cells_at(other.house, other.spots)))


@kernel
def _sort_by_cells(trios: View, listed: int) -> None:
    """Steps are shown in reading order."""
    spare = local(_TRIO)
    for index in range(1, listed):
        copy(spare, trios[index])
        while index and _comes_before(spare, trios[index - 1]):
            trios[index] = trios[index - 1]
            index -= 1
        trios[index] = spare


@finder
def wxyz_wing(position: Position, found: Findings, bound: int) -> None:
    """Three cells of one house have four candidates between them, wxyz. A fourth cell, the pincer,
    has only xz, and sees every x among the three.

    Either the pincer is z, or it is x and leaves the three cells with w, y and z, all of which they
    need. So z leaves every cell that sees each z of the four.

    Pattern: `digits` is z, `pivot` the three cells, and `pincers` the fourth.
    """
    trios, bivalue = local(_TRIO, _MOST_TRIOS), cells_of_size(position, 2)
    listed = _list_trios(position, found, bivalue, trios)
    if found.log:
        _sort_by_cells(trios, listed)
    for index in range(listed):
        is_changed = found.changed_houses >> trios[index].house & 1
        pincers = bivalue & (changed_cells(found) | spread(bivalue, -is_changed))
        _attach_pincers(position, found, pincers, trios[index])
