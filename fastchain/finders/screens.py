"""A screen that the solution makes possible. It says where to look, and never what goes."""

from fastchain.machine.jit import inline, kernel
from fastchain.machine.layout import View
from fastchain.machine.vectors import spread, where, which
from fastchain.machine.views import local, view_as
from fastchain.sudoku.geometry import ALL_HOUSES, HOUSE_MASKS


@kernel
def _houses_with_a_one_way_step(position: View, found: View) -> int:
    """In a house, let each digit lead to the digits that are true in its places.

    The digits of a hidden subset lead only to each other, and a digit that it removes leads to one
    of them. That step has no way back. A naked subset is the same with the house's other digits. So
    where every step has a way back, no subset removes anything, and the sets of spots that two
    digits reach are either equal or disjoint.
    """
    reach = local(HOUSE_MASKS, 9)
    for digit in range(9):
        reach[digit] = view_as(position.spots[digit], HOUSE_MASKS)
    for through in range(9):
        true_spot, onward = view_as(found.true_spots[through], HOUSE_MASKS), reach[through]
        for digit in range(9):
            reach[digit] |= onward & where(reach[digit] & true_spot)
    uneven = spread(reach[0], 0)
    for digit in range(9):
        for other in range(digit):
            uneven |= where(reach[digit] & reach[other]) & (reach[digit] ^ reach[other])
    return which(uneven)


@inline
def subset_houses(position: View, found: View) -> int:
    """The houses in which a subset of any size, a single too, may remove something."""
    if not found.prunes:
        return ALL_HOUSES
    if found.subsets_clock != found.clock:
        found.subsets_clock = found.clock
        found.subset_houses = _houses_with_a_one_way_step(position, found)
    return found.subset_houses
