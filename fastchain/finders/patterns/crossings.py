"""Almost Locked Pair and Triple: digits shared out around the crossing of a line and a box."""

from fastchain.finders.findings import conclude, eliminate_digits, finder
from fastchain.finders.layouts import Findings
from fastchain.finders.patterns.house_sets import changed_cells
from fastchain.finders.screens import subset_houses
from fastchain.jit.decorators import inline, kernel
from fastchain.jit.layout import U8, U16, Masks, View, array, record, table
from fastchain.jit.vectors import count, highest, lowest, members, spread, where, which
from fastchain.jit.views import local, view_as
from fastchain.sudoku.geometry import (
    ALL_DIGITS,
    CELL,
    CELLS_OF,
    HOUSE,
    HOUSE_MASKS,
    HOUSES_OF,
    NO_CELLS,
    PEERS,
    Cells,
    bit_set,
)
from fastchain.sudoku.layouts import Position
from fastchain.sudoku.position import cells_of_size


def _home(cell: int, house: int) -> int:
    """The cell's house that crosses another in three cells, away from the cell; else that other."""
    cells = set(CELLS_OF[house])
    homes = [home for home in HOUSES_OF[cell] if len(cells.intersection(CELLS_OF[home])) == 3]
    return homes[0] if homes and cell not in cells else house


def _beyond(cell: int, house: int) -> int:
    home = _home(cell, house)
    return bit_set(spot for spot, at in enumerate(CELLS_OF[house]) if home not in HOUSES_OF[at])


_HOME = table(U8, [[_home(cell, house) for house in range(27)] for cell in range(81)])
# [cell]: for each house that crosses one of the cell's own, its spots outside that crossing
_BEYOND = table(
    HOUSE_MASKS, [[_beyond(cell, house) for house in range(27)] + [0] * 5 for cell in range(81)]
)
# Each of 810 pairs of peers comes with seven further digits at most.
_HOLDINGS = array(record(first=U8, last=U8, digits=U16), 810 * 7 + 1)


@inline
def _confining_houses(position: Position, digits: int, size: int, beyond: Masks) -> int:
    """The houses where, beyond the crossing, k digits have k - 1 places between them."""
    spots = spread(beyond, 0)
    for index in range(3):  # of two digits, one comes twice
        digit = highest(digits) if index == 2 else lowest(digits & digits - index)
        in_house = view_as(position.spots[digit], HOUSE_MASKS)
        spots |= in_house
        beyond &= where(in_house)  # a digit without places there is already placed
    spots &= beyond
    if size == 3:
        spots &= spots - spread(spots, 1)
    return which(where(spots) & ~where(spots & spots - spread(spots, 1)))


@inline
def _may_hold(position: Position, cells: Cells) -> Cells:
    """Return the cells whose own digits have at most two places beyond some crossing.

    Only those can be in a triple. This test of each cell spares most tests of pairs.
    """
    kept = NO_CELLS
    for cell in members(cells):
        digits = position.cells[cell]
        spots, beyond = spread(_BEYOND[0], 0), _BEYOND[cell]
        for _ in range(3):  # of fewer digits, the last comes again
            digit, digits = lowest(digits), digits & digits - 1 | 1 << highest(digits)
            spots |= view_as(position.spots[digit], HOUSE_MASKS)
            beyond &= where(view_as(position.spots[digit], HOUSE_MASKS))
        spots &= beyond
        for _ in range(2):
            spots &= spots - spread(spots, 1)
        kept |= CELL[cell] & spread(kept, -bool(beyond & ~where(spots)))
    return kept


@inline
def _mates(position: Position, cell: int, cells: Cells) -> Cells:
    """Those of some cells that see this one, and have at most three digits together with it."""
    own, once, twice = position.cells[cell], NO_CELLS, NO_CELLS
    for digit in range(9):
        places = position.places[digit] & spread(cells, (own >> digit & 1) - 1)  # unless its own
        twice |= once & places
        once |= places
    return (
        cells & PEERS[cell] & ~(once if count(own) == 3 else twice if count(own) == 2 else NO_CELLS)
    )


@inline
def _list_holdings(position: Position, found: Findings, size: int, holdings: View) -> int:
    """List each k - 1 cells that see each other, with k digits that cover their candidates."""
    small, listed = cells_of_size(position, 1) | cells_of_size(position, 2), 0
    if size == 3:
        small = _may_hold(position, small | cells_of_size(position, 3))
    # Cells with fewer than k digits go with any further one. But they are a subset, and so are
    # their digits on the other side. Something can go only if one of those two removes something.
    with_further = subset_houses(position, found) != 0
    # A new pattern has a changed cell or a changed digit.
    changed = small if with_further else changed_cells(found)
    for digit in range(9):
        changed |= position.places[digit] & spread(changed, -(found.changed_digits >> digit & 1))
    for first in members(small & changed):
        small ^= CELL[first]
        for last in members(_mates(position, first, small) if size == 3 else CELL[first]):
            held, holding = position.cells[first] | position.cells[last], holdings[listed]
            holding.first, holding.last, holding.digits = first, last, held
            listed += count(held) == size
            if with_further and count(held) == size - 1:
                for further in members(ALL_DIGITS & ~held):
                    holding = holdings[listed]
                    holding.first, holding.last, holding.digits = first, last, held | 1 << further
                    listed += 1
    return listed


@kernel
def _share_out(position: Position, found: Findings, digits: int, cells: Cells, house: int) -> None:
    home = _HOME[lowest(cells)][house]
    places = placed = NO_CELLS
    for digit in members(digits):
        places |= position.places[digit]
        placed |= position.placed[digit]
    if not placed & HOUSE[home]:
        confining = places & HOUSE[house] & ~HOUSE[home]
        eliminate_digits(position, found, digits, HOUSE[home] & ~HOUSE[house] & ~cells)
        eliminate_digits(position, found, ~digits, confining)
        conclude(
            found,
            digits=digits,
            holding=cells,
            confining=confining,
            holding_house=1 << home,
            confining_house=1 << house,
        )


@finder
def almost_locked(position: Position, found: Findings, size: int) -> None:
    """Where a line crosses a box, take k digits (2 or 3) that are placed in neither.

    On one side, outside the crossing, k-1 cells hold only those digits, so the crossing has at
    most one of them. On the other side, outside the crossing, the digits are confined to k-1
    cells, so the crossing has at least one. It therefore has exactly one: the digits leave the
    rest of the first side, and other digits leave the confining cells. Line and box may take
    either role.

    Pattern: the `holding` cells have only the k `digits`. They and the `confining` cells each come
    with their house.
    """
    holdings = local(_HOLDINGS)
    for index in range(_list_holdings(position, found, size, holdings)):
        first, last, digits = holdings[index].first, holdings[index].last, holdings[index].digits
        beyond = _BEYOND[first] & ~where(_BEYOND[first] ^ _BEYOND[last])
        for house in members(_confining_houses(position, digits, size, beyond)):
            _share_out(position, found, digits, CELL[first] | CELL[last], house)
