"""Wings: a few cells with few candidates, one of which must hold a certain digit."""

from fastchain.core.findings import conclude, eliminate, eliminate_digits, finder
from fastchain.core.geometry import ALL_DIGITS, CELL, HOUSE, NO_CELLS, PEERS
from fastchain.core.jit import inline, kernel
from fastchain.core.layout import Cells, View
from fastchain.core.position import cells_of_size, seeing_all
from fastchain.core.vectors import count, highest, lowest, members
from fastchain.core.views import local
from fastchain.techniques.clusters import COLORS, PARTNERS, paint
from fastchain.techniques.conjugates import HOUSES_AT, conjugate_houses


@finder
def xy_wing(position: View, found: View, bound: int) -> None:
    """A pivot with candidates xy sees two pincers, one with xz and one with yz.

    Whichever digit the pivot takes, one pincer is left with z. So z leaves every cell that sees
    both pincers.

    Pattern: `digits` is z, `cells` the pivot, `others` the pincers.
    """
    bivalue = cells_of_size(position, 2)
    for pivot in members(bivalue):
        xy = position.cells[pivot]
        with_x, with_y = position.places[lowest(xy)], position.places[highest(xy)]
        near = bivalue & PEERS[pivot]
        for first in members(near & with_x & ~with_y):
            z = lowest(position.cells[first] & ~xy)
            for second in members(near & with_y & position.places[z]):
                eliminate(position, found, z, PEERS[first] & PEERS[second])
                conclude(found, 1 << z, CELL[pivot], CELL[first] | CELL[second], 0, 0, 0)


@finder
def xyz_wing(position: View, found: View, bound: int) -> None:
    """A pivot with candidates xyz sees two pincers, one with xz and one with yz.

    Either the pivot is z, or it leaves one pincer with z. So z leaves every cell that sees all
    three.

    Pattern: `digits` is z, `cells` the pivot, `others` the pincers.
    """
    bivalue = cells_of_size(position, 2)
    for pivot in members(cells_of_size(position, 3)):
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
                    conclude(found, 1 << z, CELL[pivot], CELL[first] | CELL[second], 0, 0, 0)


@inline
def _twins(position: View, bivalue: Cells, cell: int) -> Cells:
    """Those of some bivalue cells that have the same two candidates as this one."""
    xy = position.cells[cell]
    return bivalue & position.places[lowest(xy)] & position.places[highest(xy)]


@finder
def w_wing(position: View, found: View, bound: int) -> None:
    """Two cells that do not see each other have the same two candidates, xy. Some house has just
    two places for x, and each of the cells sees one of them.

    If both cells were x, that house would have no x. So one of them is y, and y leaves every cell
    that sees both.

    Pattern: `digits` is x, `cells` its two places in the house `base`, `others` the two xy cells.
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
                for house in members(conjugate_houses(position, x)):
                    link = position.places[x] & HOUSE[house]
                    near, far = link & PEERS[first], link & PEERS[second]
                    if near | far == link and near and far:
                        eliminate(position, found, y, seeing_both)
                        conclude(found, 1 << x, link, pincers, 1 << house, 0, 0)


@finder
def remote_pair(position: View, found: View, bound: int) -> None:
    """Four or more cells with the same two candidates, xy, are joined up by seeing one another.

    Along such a chain x and y alternate, so its cells fall into two colors, one all x and the other
    all y. Both digits leave every other cell that sees both colors.

    Pattern: `digits` are x and y; `cells` and `others` are the two colors.
    """
    partners, colors = local(PARTNERS), local(COLORS)
    bivalue = cells_of_size(position, 2)
    while bivalue:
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
                conclude(found, xy, color.cells, opposite.cells, 0, 0, 0)


@kernel
def _attach_pincer(position: View, found: View, bivalue: Cells, trio: Cells, wxyz: int) -> None:
    """Complete a WXYZ-Wing on three cells of a house that have four digits between them."""
    pincers = NO_CELLS
    for digit in members(wxyz):
        places = position.places[digit]
        pincers |= places & seeing_all(trio & places)
    for digit in members(ALL_DIGITS & ~wxyz):
        pincers &= ~position.places[digit]
    for pincer in members(pincers & bivalue & ~trio):
        for x in members(position.cells[pincer]):
            if not trio & position.places[x] & ~PEERS[pincer]:
                z = lowest(position.cells[pincer] ^ 1 << x)
                eliminate(position, found, z, PEERS[pincer] & seeing_all(trio & position.places[z]))
                conclude(found, 1 << z, trio, CELL[pincer], 0, 0, 0)


@finder
def wxyz_wing(position: View, found: View, bound: int) -> None:
    """Three cells of one house have four candidates between them, wxyz. A fourth cell, the pincer,
    has only xz, and sees every x among the three.

    Either the pincer is z, or it is x and leaves the three cells with w, y and z, all of which they
    need. So z leaves every cell that sees each z of the four.

    Pattern: `digits` is z, `cells` the three cells, `others` the pincer.
    """
    bivalue = cells_of_size(position, 2)
    small = NO_CELLS
    for size in range(1, 5):
        small |= cells_of_size(position, size)
    for first in members(small):
        small ^= CELL[first]
        later = small & PEERS[first]
        for second in members(later):
            later ^= CELL[second]
            held = position.cells[first] | position.cells[second]
            if count(held) > 4:
                continue
            houses = HOUSES_AT[first] & HOUSES_AT[second]
            for third in members(later & (HOUSE[lowest(houses)] | HOUSE[highest(houses)])):
                wxyz = held | position.cells[third]
                if count(wxyz) == 4:
                    trio = CELL[first] | CELL[second] | CELL[third]
                    _attach_pincer(position, found, bivalue, trio, wxyz)
