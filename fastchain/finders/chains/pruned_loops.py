"""Plain loops where the solution is known: the same conclusions as `closing.py`, for less work.

The solution only says where to start. One end of each strong link is true, so a continuous loop
runs through true and false candidates in turn, and is met from its true ones taken as false. There
is one of those in each cell, so cells serve as lanes.
"""

from fastchain.finders.chains.graph import IN_CELLS, WIDTH
from fastchain.finders.chains.groups import eliminate_lanes, lane_of
from fastchain.finders.chains.refuting import note_length, refute, refuted
from fastchain.finders.reporting import place
from fastchain.machine.jit import inline, kernel
from fastchain.machine.layout import U8, U16, Lanes, View, array, record
from fastchain.machine.vectors import members
from fastchain.machine.views import clear, copy, local
from fastchain.sudoku.geometry import CELL, CELLS, GROUP_COUNT

# A hop's weak link, which clears its group if a chain leads back from its end to its start.
_GAPS = array(record(group=U16, false=U16, start=U8, end=U8), 4 * GROUP_COUNT)
_FLAGS = array(U8, GROUP_COUNT)


@kernel
def discontinuous(position: View, found: View, groups: View, graph: View, bound: int) -> None:
    """Report the loops of up to `bound` inferences that contradict a candidate or its absence."""
    refute(position, found, groups, graph, bound)
    for first in range(0, groups.count if found.length else 0, WIDTH):
        lanes = refuted(found, groups, graph, first, (bound + 1) // 2)
        for lane in members(lanes & groups.true_lanes):
            place(position, found, groups.digit[first + lane], CELL[groups.cell[first + lane]])


@inline
def _begin(found: View, groups: View, graph: View, rings: View) -> None:
    rings.clock, rings.known = found.clock, 0
    copy(rings.reach, CELL)
    for index in range(graph.strong.count):
        a, b, hop = graph.strong.ends[index][0], graph.strong.ends[index][1], rings.hops[index]
        false = a + (b - a & -(found.true_digits[groups.cell[a]] >> groups.digit[a] & 1))
        hop.false, hop.start = false, groups.cell[a + b - false]
        for home in range(4):
            group = groups.homes[false][home if home or graph.recipe & IN_CELLS else 1]
            hop.groups[home], hop.ends[home] = group, found.true_cells[group]


@inline
def _list_gaps(groups: View, graph: View, hops: View, doomed: Lanes, gaps: View) -> int:
    """List the weak links of hops that run in the groups of the doomed."""
    has_doomed, listed = local(_FLAGS), 0
    clear(has_doomed)
    for lane in members(doomed):
        for home in range(4):
            has_doomed[groups.homes[groups.first + lane][home]] = 1
    for index in range(graph.strong.count):
        hop, homes = hops[index], 0
        for home in range(4):
            homes |= has_doomed[hop.groups[home]] << home
        for home in members(homes):
            gap = gaps[listed]
            gap.group, gap.end = hop.groups[home], hop.ends[home]
            gap.start, gap.false = hop.start, hop.false
            listed += 1
    return listed


@inline
def _hop(graph: View, rings: View) -> None:
    reach, further = rings.reach, local(CELLS, GROUP_COUNT)
    for index in range(graph.strong.count):
        ends = rings.hops[index].ends
        further[index] = reach[ends[0]] | reach[ends[1]] | reach[ends[2]] | reach[ends[3]]
    for index in range(graph.strong.count):
        reach[rings.hops[index].start] |= further[index]


@kernel
def _close(
    position: View, found: View, groups: View, graph: View, doomed: Lanes, most: int
) -> None:
    """Remove those of the doomed that a continuous loop of up to `most` strong links removes.

    It carries on from a search of the same position for shorter loops, which found none.
    """
    rings, gaps = graph.rings, local(_GAPS)
    if rings.clock != found.clock or groups.count > WIDTH:
        _begin(found, groups, graph, rings)
    listed = _list_gaps(groups, graph, rings.hops, doomed, gaps)
    while rings.known < min(most, 81):
        if rings.known:
            _hop(graph, rings)
        rings.known += 1
        for index in range(listed):
            gap = gaps[index]
            if rings.reach[gap.end] & CELL[gap.start]:
                victims = groups.lanes[gap.group] & doomed & ~lane_of(gap.false, groups.first)
                if victims:
                    eliminate_lanes(position, found, groups.first, victims)
                    note_length(found, 2 * rings.known)


@kernel
def continuous(position: View, found: View, groups: View, graph: View, bound: int) -> None:
    """Report the continuous loops of up to `bound` inferences.

    Whatever one removes sees both ends of a chain, and so is refuted by as many strong links.
    """
    for first in range(0, groups.count, WIDTH):
        doomed = refuted(found, groups, graph, first, bound // 2) & groups.other_lanes
        if doomed:
            _close(position, found, groups, graph, doomed, bound // 2)
