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
from fastchain.machine.layout import LANES, U8, Lanes, View, array, record
from fastchain.machine.vectors import has, members
from fastchain.machine.views import copy, local
from fastchain.sudoku.geometry import CELL, CELLS, GROUP_COUNT

# A strong link from a true candidate to a false one, and the true ones that this then turns off.
_HOP = record(start=U8, ends=array(U8, 4))
# A hop's weak link, which removes some `victims` if a chain leads back from its end to its start.
_GAP = record(victims=LANES, start=U8, end=U8)
_HOPS, _GAPS = array(_HOP, GROUP_COUNT), array(_GAP, 4 * GROUP_COUNT + 1)
_BY_CELL = array(CELLS, 81)


@kernel
def discontinuous(position: View, found: View, groups: View, graph: View, bound: int) -> None:
    """Report the loops of up to `bound` inferences that contradict a candidate or its absence."""
    refute(position, found, groups, graph, bound)
    for first in range(0, groups.count if found.length else 0, WIDTH):
        lanes = refuted(found, groups, graph, first, (bound + 1) // 2)
        for lane in members(lanes & groups.true_lanes):
            place(position, found, groups.digit[first + lane], CELL[groups.cell[first + lane]])


@inline
def _list_hops(
    found: View, groups: View, graph: View, doomed: Lanes, hops: View, gaps: View
) -> int:
    """Write a hop for each strong link. Returns how many gaps have victims among the doomed."""
    listed = 0
    for index in range(graph.strong.count):
        a, b = graph.strong.ends[index][0], graph.strong.ends[index][1]
        false = b if found.true_digits[groups.cell[a]] >> groups.digit[a] & 1 else a
        start = hops[index].start = groups.cell[a + b - false]
        others = doomed & ~lane_of(false, groups.first)
        for home in range(4):
            group = groups.homes[false][home if home or graph.recipe & IN_CELLS else 1]
            gap = gaps[listed]
            gap.end = hops[index].ends[home] = found.true_cells[group]
            gap.start, gap.victims = start, groups.lanes[group] & others
            listed += bool(gap.victims)
    return listed


@kernel
def _close(
    position: View, found: View, groups: View, graph: View, doomed: Lanes, most: int
) -> None:
    """Remove those of the doomed that a continuous loop of up to `most` strong links removes."""
    hops, gaps = local(_HOPS), local(_GAPS)
    listed = _list_hops(found, groups, graph, doomed, hops, gaps)
    reach, before = local(_BY_CELL), local(_BY_CELL)  # [cell]: the true ones off, once it is
    copy(reach, CELL)
    for links in range(1, min(most, 81) + 1 if listed else 0):
        for index in range(listed):
            if has(reach[gaps[index].end], gaps[index].start):
                eliminate_lanes(position, found, groups.first, gaps[index].victims)
                note_length(found, 2 * links)
        copy(before, reach)
        for index in range(graph.strong.count if links < most else 0):
            ends = hops[index].ends
            reach[hops[index].start] |= (
                before[ends[0]] | before[ends[1]] | before[ends[2]] | before[ends[3]]
            )


@kernel
def continuous(position: View, found: View, groups: View, graph: View, bound: int) -> None:
    """Report the continuous loops of up to `bound` inferences.

    Whatever one removes sees both ends of a chain, and so is refuted by as many strong links.
    """
    for first in range(0, groups.count, WIDTH):
        doomed = refuted(found, groups, graph, first, bound // 2) & ~groups.true_lanes
        if doomed:
            _close(position, found, groups, graph, doomed, bound // 2)
