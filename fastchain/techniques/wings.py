"""Wings: a few cells with few candidates, one of which must hold a certain digit."""

from fastchain.core.findings import conclude, eliminate, finder
from fastchain.core.geometry import CELL, PEERS
from fastchain.core.layout import View
from fastchain.core.position import cells_of_size
from fastchain.core.vectors import highest, lowest, members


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
