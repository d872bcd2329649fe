"""Wings: a few cells with few candidates, one of which must hold a certain digit."""

from fastchain.finders.patterns.clusters import COLORS, PARTNERS, paint
from fastchain.finders.patterns.house_sets import PEER_SPOTS, changed_cells, conjugate_houses
from fastchain.finders.patterns.locked_sets import MATRICES, cells_by_house, trios_of_four
from fastchain.finders.reporting import conclude, eliminate, eliminate_digits, finder
from fastchain.machine.jit import inline, kernel
from fastchain.machine.layout import I64, U8, U16, View, record
from fastchain.machine.vectors import count, element, has, highest, lowest, members, spread, which
from fastchain.machine.views import copy, local, view_as
from fastchain.sudoku.geometry import (
    ALL_HOUSES,
    BOX_HOUSES,
    CELL,
    CELLS,
    HOUSE,
    HOUSE_MASKS,
    NO_CELLS,
    PEERS,
    Cells,
)
from fastchain.sudoku.position import (
    cells_at,
    cells_of_size,
    houses_of_size,
    seeing_any,
    seeing_spots,
)

_TRIO = record(house=U8, spots=U16, digits=U16)
_MOST_TRIOS = 27 * 84 + 1  # each choice of three cells in each house


@inline
def _pivots(found: View, cells: Cells, bivalue: Cells) -> Cells:
    """Those of some cells that changed, or see a bivalue cell that did."""
    changed = changed_cells(found)
    return cells if not cells & ~changed else cells & (changed | seeing_any(changed & bivalue))


@finder
def xy_wing(position: View, found: View, bound: int) -> None:
    """A pivot with candidates xy sees two pincers, one with xz and one with yz.

    Whichever digit the pivot takes, one pincer is left with z. So z leaves every cell that sees
    both pincers.

    Pattern: `digits` is z; the `pivot` and the `pincers`.
    """
    bivalue = cells_of_size(position, 2)
    for pivot in members(_pivots(found, bivalue, bivalue)):
        xy = position.cells[pivot]
        with_x, with_y = position.places[lowest(xy)], position.places[highest(xy)]
        near = bivalue & PEERS[pivot]
        for first in members(near & with_x & ~with_y):
            z = lowest(position.cells[first] & ~xy)
            for second in members(near & with_y & position.places[z]):
                eliminate(position, found, z, PEERS[first] & PEERS[second])
                conclude(
                    found, digits=1 << z, pivot=CELL[pivot], pincers=CELL[first] | CELL[second]
                )


@finder
def xyz_wing(position: View, found: View, bound: int) -> None:
    """A pivot with candidates xyz sees two pincers, one with xz and one with yz.

    Either the pivot is z, or it leaves one pincer with z. So z leaves every cell that sees all
    three.

    Pattern: `digits` is z; the `pivot` and the `pincers`.
    """
    bivalue = cells_of_size(position, 2)
    for pivot in members(_pivots(found, cells_of_size(position, 3), bivalue)):
        xyz = position.cells[pivot]
        low, high = position.places[lowest(xyz)], position.places[highest(xyz)]
        middle = position.places[lowest(xyz & xyz - 1)]
        pincers = bivalue & PEERS[pivot] & (low & middle | low & high | middle & high)
        for first in members(pincers):
            pincers ^= CELL[first]
            for second in members(pincers):
                if position.cells[first] != position.cells[second]:
                    z = lowest(position.cells[first] & position.cells[second])
                    eliminate(position, found, z, PEERS[pivot] & PEERS[first] & PEERS[second])
                    conclude(
                        found, digits=1 << z, pivot=CELL[pivot], pincers=CELL[first] | CELL[second]
                    )


@inline
def _twins(position: View, bivalue: Cells, cell: int) -> Cells:
    """Those of some bivalue cells that have the same two candidates as this one."""
    xy = position.cells[cell]
    return bivalue & position.places[lowest(xy)] & position.places[highest(xy)]


@inline
def _bridging_houses(position: View, digit: int, first: int, second: int) -> int:
    """The houses of the digit's conjugate pairs that run from a peer of one cell to the other's."""
    spots = view_as(position.spots[digit], HOUSE_MASKS)
    houses = houses_of_size(position.spots[digit], 2)
    houses &= which(spots & PEER_SPOTS[first]) & which(spots & PEER_SPOTS[second])
    houses &= ~which(spots & ~PEER_SPOTS[first] & ~PEER_SPOTS[second])
    return houses & conjugate_houses(position, digit) if houses else 0


@finder
def w_wing(position: View, found: View, bound: int) -> None:
    """Two cells that do not see each other have the same two candidates, xy. Some house has just
    two places for x, and each of the cells sees one of them.

    If both cells were x, that house would have no x. So one of them is y, and y leaves every cell
    that sees both.

    Pattern: `digits` is x, `link` its two places in the `house`, and `pincers` the two xy cells.
    """
    bivalue = cells_of_size(position, 2)
    for first in members(bivalue):
        bivalue ^= CELL[first]
        for second in members(_twins(position, bivalue, first) & ~PEERS[first]):
            seeing_both, pincers = PEERS[first] & PEERS[second], CELL[first] | CELL[second]
            for y in members(position.cells[first]):
                if not seeing_both & position.places[y]:
                    continue
                x = lowest(position.cells[first] ^ 1 << y)
                for house in members(_bridging_houses(position, x, first, second)):
                    eliminate(position, found, y, seeing_both)
                    link = position.places[x] & HOUSE[house]
                    conclude(found, digits=1 << x, link=link, pincers=pincers, house=1 << house)


@finder
def remote_pair(position: View, found: View, bound: int) -> None:
    """Four or more cells with the same two candidates, xy, are joined up by seeing one another.

    Along such a chain x and y alternate, so its cells fall into two colors, one all x and the other
    all y. Both digits leave every other cell that sees both colors.

    Pattern: `digits` are x and y; `color` and `opposite` are the two colors.
    """
    partners, colors = local(PARTNERS), local(COLORS)
    bivalue = cells_of_size(position, 2)
    while bivalue & changed_cells(found):
        xy, twins = position.cells[lowest(bivalue)], _twins(position, bivalue, lowest(bivalue))
        bivalue ^= twins
        if count(twins) < 4:
            continue
        for cell in members(twins):
            partners[cell] = twins & PEERS[cell]
        for index in range(0, paint(twins, partners, colors), 2):
            color, opposite = colors[index], colors[index + 1]
            chain = color.cells | opposite.cells
            if count(chain) >= 4:
                eliminate_digits(position, found, xy, color.sees & opposite.sees & ~chain)
                conclude(found, digits=xy, color=color.cells, opposite=opposite.cells)


@inline
def _attach_pincers(position: View, found: View, bivalue: Cells, trio: View) -> None:
    """Complete the WXYZ-Wings on three cells of a house that have four digits between them."""
    house, digits = trio.house, trio.digits
    seeing = local(CELLS, 9)  # [digit]: its places that see each of its places in the trio
    linked = once = twice = NO_CELLS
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
def _list_trios(position: View, found: View, bivalue: Cells, trios: View) -> int:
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
        digits = masks[a] | masks[lowest(spots ^ 1 << a)] | masks[c]
        for house in members(houses & BOX_HOUSES if a // 3 == c // 3 else houses):
            trio = trios[listed]
            trio.house, trio.spots, trio.digits = house, spots, element(digits, house)
            is_new = found.changed_houses >> house & 1 | (count(trio.digits & new_digits) > 1)
            listed += is_new & (count(trio.digits) == 4)
    return listed


@kernel
def _sort_by_cells(trios: View, listed: int) -> None:
    """Steps are shown in reading order."""
    spare = local(_TRIO)
    for index in range(1, listed):
        copy(spare, trios[index])
        cells = cells_at(spare.house, spare.spots)
        while index and has(
            cells, lowest(cells ^ cells_at(trios[index - 1].house, trios[index - 1].spots))
        ):
            trios[index] = trios[index - 1]
            index -= 1
        trios[index] = spare


@finder
def wxyz_wing(position: View, found: View, bound: int) -> None:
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
