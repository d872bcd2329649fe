"""Almost Locked Pair and Triple: digits shared out around the crossing of a line and a box."""

from fastchain.finders.reporting import conclude, eliminate_digits, finder
from fastchain.finders.screens import subset_houses
from fastchain.machine.jit import inline, kernel
from fastchain.machine.layout import U8, Masks, View, table
from fastchain.machine.vectors import count, lowest, members, sizes, spread, where, which
from fastchain.machine.views import view_as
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


@inline
def _confining_houses(position: View, digits: int, beyond: Masks) -> int:
    """The houses where, beyond the crossing, k digits have k - 1 places between them."""
    spots = spread(beyond, 0)
    for digit in members(digits):
        in_house = view_as(position.spots[digit], HOUSE_MASKS)
        spots |= in_house
        beyond &= where(in_house)  # a digit without places there is already placed
    return which(beyond) & ~which(sizes(spots & beyond) ^ spread(beyond, count(digits) - 1))


@inline
def _mates(position: View, cell: int, cells: Cells) -> Cells:
    """Those of some cells that see this one, and have at most three digits together with it."""
    own, once, twice = position.cells[cell], NO_CELLS, NO_CELLS
    for digit in range(9):
        places = position.places[digit] & spread(cells, (own >> digit & 1) - 1)  # unless its own
        twice |= once & places
        once |= places
    return (
        cells & PEERS[cell] & ~(once if count(own) == 3 else twice if count(own) == 2 else NO_CELLS)
    )


@kernel
def _share_out(position: View, found: View, digits: int, cells: Cells, house: int) -> None:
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
def almost_locked(position: View, found: View, size: int) -> None:
    """Where a line crosses a box, take k digits (2 or 3) that are placed in neither.

    On one side, outside the crossing, k-1 cells hold only those digits, so the crossing has at
    most one of them. On the other side, outside the crossing, the digits are confined to k-1
    cells, so the crossing has at least one. It therefore has exactly one: the digits leave the
    rest of the first side, and other digits leave the confining cells. Line and box may take
    either role.

    Pattern: the `holding` cells have only the k `digits`. They and the `confining` cells each come
    with their house.
    """
    small = cells_of_size(position, 1) | cells_of_size(position, 2)
    if size == 3:
        small |= cells_of_size(position, 3)
    # Holding cells with fewer than k digits are a subset, and so are those digits on the other
    # side. Something can then go only if one of those two subsets removes something.
    fewest = size - 1 if subset_houses(position, found) else size
    for first in members(small):
        small ^= CELL[first]
        for last in members(_mates(position, first, small) if size == 3 else CELL[first]):
            held = position.cells[first] | position.cells[last]
            if not fewest <= count(held) <= size:
                continue
            beyond = _BEYOND[first] & ~where(_BEYOND[first] ^ _BEYOND[last])
            # Cells that hold fewer than k digits go with any further one.
            for further in members(ALL_DIGITS & ~held if count(held) < size else held & -held):
                digits = held | 1 << further
                for house in members(_confining_houses(position, digits, beyond)):
                    _share_out(position, found, digits, CELL[first] | CELL[last], house)
