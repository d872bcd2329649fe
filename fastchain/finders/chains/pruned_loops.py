"""Reaches the conclusions of `plain_loops.py` for less work, where the solution is known.

The solution only says where to start. One end of each strong link is true, so a continuous loop
runs through true and false candidates in turn, and is found by taking its true ones as false. Each
cell has one true candidate, so cells serve as lanes.
"""

from fastchain.finders.chains.chain_search import note_length, refute, refuted
from fastchain.finders.chains.constraints import eliminate_lanes, lane_of, links_of
from fastchain.finders.chains.graph import (
    IN_CELLS,
    MAX_NODES,
    NICE_GRAPH,
    WIDTH,
    Constraints,
    Graph,
)
from fastchain.finders.chains.links import graph_of
from fastchain.finders.findings import place
from fastchain.finders.layouts import Findings
from fastchain.jit.decorators import inline, kernel
from fastchain.jit.layout import U8, U16, Lanes, View, array, record
from fastchain.jit.vectors import members
from fastchain.jit.views import clear, copy, local
from fastchain.sudoku.geometry import CELL, CELLS, CONSTRAINT_COUNT
from fastchain.sudoku.layouts import Position

# A gap is a hop's weak link. It clears its constraint if a chain leads from its end to its start.
_GAPS = array(record(constraint=U16, false=U16, start=U8, end=U8), 4 * CONSTRAINT_COUNT)
_FLAGS = array(U8, CONSTRAINT_COUNT)


@kernel
def discontinuous(
    position: Position, found: Findings, constraints: Constraints, graph: Graph, bound: int
) -> None:
    """Report the loops of up to `bound` inferences that contradict a candidate or its absence."""
    refute(position, found, constraints, graph, bound)
    for first in range(0, constraints.count if found.length else 0, WIDTH):
        lanes = refuted(found, constraints, graph, first, (bound + 1) // 2)
        for lane in members(lanes & constraints.true_lanes):
            place(
                position,
                found,
                constraints.digit[first + lane],
                CELL[constraints.cell[first + lane]],
            )


@kernel
def has_any_chain(position: Position, found: Findings) -> bool:
    """Return whether a nice loop of any length concludes anything."""
    links = links_of(position, found, False)
    constraints, graph = links.constraints, graph_of(position, found, links, NICE_GRAPH)
    for first in range(0, constraints.count, WIDTH):
        if refuted(found, constraints, graph, first, 2 * MAX_NODES):
            return True
    return False


@inline
def _begin(found: Findings, constraints: Constraints, graph: Graph, rings: View) -> None:
    rings.clock, rings.known = found.clock, 0
    copy(rings.reach, CELL)
    for index in range(graph.strong.count):
        a, b, hop = graph.strong.ends[index][0], graph.strong.ends[index][1], rings.hops[index]
        false = a + (b - a & -(found.true_digits[constraints.cell[a]] >> constraints.digit[a] & 1))
        hop.false, hop.start = false, constraints.cell[a + b - false]
        for home in range(4):
            constraint = constraints.homes[false][home if home or graph.recipe & IN_CELLS else 1]
            hop.constraints[home], hop.ends[home] = constraint, found.true_cells[constraint]


@inline
def _list_gaps(
    constraints: Constraints, graph: Graph, hops: View, doomed: Lanes, gaps: View
) -> int:
    """List the gaps in the constraints of the `doomed` candidates, and return their number."""
    has_doomed, listed = local(_FLAGS), 0
    clear(has_doomed)
    for lane in members(doomed):
        for home in range(4):
            has_doomed[constraints.homes[constraints.first + lane][home]] = 1
    for index in range(graph.strong.count):
        hop, homes = hops[index], 0
        for home in range(4):
            homes |= has_doomed[hop.constraints[home]] << home
        for home in members(homes):
            gap = gaps[listed]
            gap.constraint, gap.end = hop.constraints[home], hop.ends[home]
            gap.start, gap.false = hop.start, hop.false
            listed += 1
    return listed


@inline
def _hop(graph: Graph, rings: View) -> None:
    reach, further = rings.reach, local(CELLS, CONSTRAINT_COUNT)
    for index in range(graph.strong.count):
        ends = rings.hops[index].ends
        further[index] = reach[ends[0]] | reach[ends[1]] | reach[ends[2]] | reach[ends[3]]
    for index in range(graph.strong.count):
        reach[rings.hops[index].start] |= further[index]


@kernel
def _close(
    position: Position,
    found: Findings,
    constraints: Constraints,
    graph: Graph,
    doomed: Lanes,
    most: int,
) -> None:
    """Remove each `doomed` candidate that a continuous loop of up to `most` strong links removes.

    The search carries on from one of the same position for shorter loops, which found none.
    """
    rings, gaps = graph.rings, local(_GAPS)
    if rings.clock != found.clock or constraints.count > WIDTH:
        _begin(found, constraints, graph, rings)
    listed = _list_gaps(constraints, graph, rings.hops, doomed, gaps)
    while rings.known < min(most, 81):
        if rings.known:
            _hop(graph, rings)
        rings.known += 1
        for index in range(listed):
            gap = gaps[index]
            if rings.reach[gap.end] & CELL[gap.start]:
                victims = (
                    constraints.lanes[gap.constraint]
                    & doomed
                    & ~lane_of(gap.false, constraints.first)
                )
                if victims:
                    eliminate_lanes(position, found, constraints.first, victims)
                    note_length(found, 2 * rings.known)


@kernel
def continuous(
    position: Position, found: Findings, constraints: Constraints, graph: Graph, bound: int
) -> None:
    """Report the continuous loops of up to `bound` inferences.

    What a loop removes sees both ends of a chain, so `refuted` finds it with as many strong links.
    """
    for first in range(0, constraints.count, WIDTH):
        doomed = refuted(found, constraints, graph, first, bound // 2) & constraints.other_lanes
        if doomed:
            _close(position, found, constraints, graph, doomed, bound // 2)
