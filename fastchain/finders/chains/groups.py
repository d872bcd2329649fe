"""Numbers a position's candidates, lists its groups, and sweeps them (see `graph.py`)."""

from fastchain.finders.chains.graph import BY_CELL, BY_HOUSE, LINKS, WIDTH
from fastchain.finders.reporting import eliminate
from fastchain.machine.jit import inline, kernel
from fastchain.machine.layout import I64, LANES, U16, Lanes, View, table
from fastchain.machine.vectors import count, members, spread, which
from fastchain.machine.views import clear, local, view_as
from fastchain.sudoku.geometry import CELL, CELL_AT, HOUSE_MASKS, HOUSES_OF, NO_LANES
from fastchain.sudoku.tables import LANE

_HOMES = table(
    U16,
    [[[c, *(81 + 27 * d + house for house in HOUSES_OF[c])] for c in range(81)] for d in range(9)],
)


@inline
def lane_of(candidate: int, first: int) -> Lanes:
    """The set of one candidate, in the batch that starts at `first`; empty if it is not there."""
    return LANE[min(candidate - first & 0xFFFF, WIDTH)]


@kernel
def _number(position: View, groups: View) -> None:
    total = 0
    for digit in range(9):
        for cell in members(position.places[digit]):
            groups.number[digit][cell], groups.homes[total] = total, _HOMES[digit][cell]
            groups.digit[total], groups.cell[total] = digit, cell
            total += 1
    groups.count, groups.first, groups.is_listed = total, -1, False


@inline
def _new_group(groups: View, kind: int, size: int) -> tuple[View, int]:
    groups.filled[kind][size] += 1
    return groups.members[kind][size], (groups.filled[kind][size] - 1) * size


@kernel
def list_groups(position: View, groups: View) -> None:
    """Fill in the members of the groups by size, once for each position."""
    if groups.is_listed:
        return
    groups.is_listed = True
    clear(groups.filled)
    for digit in range(9):
        for house in members(which(view_as(position.spots[digit], HOUSE_MASKS))):
            spots = position.spots[digit][house]
            listed, end = _new_group(groups, BY_HOUSE, count(spots))
            for spot in members(spots):
                listed[end] = groups.number[digit][CELL_AT[house][spot]]
                end += 1
    for cell in members(position.open):
        listed, end = _new_group(groups, BY_CELL, count(position.cells[cell]))
        for digit in members(position.cells[cell]):
            listed[end] = groups.number[digit][cell]
            end += 1


@inline
def links_of(position: View, found: View, listed: bool) -> View:
    """The thread's LINKS record, with the candidates numbered.

    The groups are listed if `listed`, or if proofs may be traced afterwards.
    """
    links = view_as(found.links, LINKS)
    if links.groups.clock != found.clock:
        links.groups.clock = found.clock
        _number(position, links.groups)
    if listed or found.log:
        list_groups(position, links.groups)
    return links


@kernel
def use_batch(found: View, groups: View, first: int) -> None:
    """Fill in the lanes of the groups, for the candidates from `first`."""
    if groups.first == first:
        return
    clear(groups.lanes)
    lanes = true_lanes = NO_LANES
    for candidate in range(first, min(first + WIDTH, groups.count)):
        own = LANE[candidate - first]
        for home in range(4):
            groups.lanes[groups.homes[candidate][home]] |= own
        is_true = found.true_digits[groups.cell[candidate]] >> groups.digit[candidate] & 1
        lanes |= own
        true_lanes |= own & spread(own, -is_true)
    groups.first, groups.true_lanes = first, true_lanes if found.prunes else NO_LANES
    groups.other_lanes = lanes & ~groups.true_lanes


@kernel
def begin(search: View, seeds: View, nodes: int, first: int, candidates: int) -> None:
    """Start a search with a lane for each candidate from `first`, set in `seeds`: on or off."""
    search.first, search.refuted = first, NO_LANES
    search.sweeps = search.settled = 0
    for node in range(nodes):
        search.on[node] = search.off[node] = NO_LANES
    for lane in range(min(WIDTH, candidates - first)):
        seeds[first + lane] = LANE[lane]


@inline
def _exclude(listed: View, total: int, size: int, search: View) -> None:
    # Copies in locals tell LLVM that the stores below cannot change them.
    candidates, on = local(I64, 9), local(LANES, 9)
    for group in range(total):
        once = twice = NO_LANES
        for index in range(size):
            candidates[index] = listed[group * size + index]
            on[index] = search.on[candidates[index]]
            twice |= once & on[index]
            once |= on[index]
        for index in range(size):
            search.off[candidates[index]] |= twice | once & ~on[index]


@kernel
def exclude(groups: View, kind: int, search: View) -> None:
    """Follow weak links: a candidate that is on turns off the others of its groups."""
    listed, filled = groups.members[kind], groups.filled[kind]
    # Nearly all groups are small, and a constant size lets their loops unroll.
    _exclude(listed[2], filled[2], 2, search)
    _exclude(listed[3], filled[3], 3, search)
    _exclude(listed[4], filled[4], 4, search)
    _exclude(listed[5], filled[5], 5, search)
    for size in range(6, 10):
        _exclude(listed[size], filled[size], size, search)


@kernel
def emptied(groups: View, kind: int, search: View) -> Lanes:
    """The lanes in which all of some group of two or more is off."""
    lanes = NO_LANES
    for size in range(2, 10):
        listed = groups.members[kind][size]
        for group in range(groups.filled[kind][size]):
            start = group * size
            all_off = search.off[listed[start]]
            for index in range(1, size):
                all_off &= search.off[listed[start + index]]
            lanes |= all_off
    return lanes


@kernel
def eliminate_lanes(position: View, found: View, first: int, lanes: Lanes) -> None:
    """Remove the candidates that some lanes stand for."""
    groups = view_as(found.links, LINKS).groups
    for lane in members(lanes):
        eliminate(position, found, groups.digit[first + lane], CELL[groups.cell[first + lane]])
