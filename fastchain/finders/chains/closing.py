"""Closes chains into plain loops, and keeps the shortest length behind each conclusion.

Lane a starts from "a is false". After k sweeps, which is k strong links:

    a is on                   a loop of 2k - 1 inferences places a
    a neighbour of a is on    the loop is continuous, with 2k
    a neighbour of a is off   a loop of 2k + 1 removes that neighbour

So one search serves the continuous and the discontinuous rungs of every length.
"""

from fastchain.finders.chains.alternating import follow_weak, sweep
from fastchain.finders.chains.graph import CONTINUOUS, PLACING, REMOVING, WIDTH
from fastchain.finders.chains.groups import begin, links_of
from fastchain.finders.chains.links import graph_of
from fastchain.finders.chains.refuting import note_length
from fastchain.finders.reporting import eliminate, place
from fastchain.machine.jit import inline, kernel
from fastchain.machine.layout import Lanes, View
from fastchain.machine.vectors import has, members
from fastchain.sudoku.geometry import ALL_DIGITS, CELL, NO_LANES, PEERS

_NO_LOOP = 0xFFFF


@inline
def _record(loops: View, outcome: int, candidate: int, length: int) -> None:
    loops.lengths[outcome][candidate] = min(loops.lengths[outcome][candidate], length)
    loops.shortest[outcome] = min(loops.shortest[outcome], length)


@kernel
def _record_between(position: View, groups: View, loops: View, a: int, b: int, length: int) -> None:
    """One of two weakly linked candidates is true, so whatever conflicts with both goes."""
    cell, digit = groups.cell[a], groups.digit[a]
    if cell == groups.cell[b]:
        for other in members(
            position.cells[cell] & (ALL_DIGITS ^ 1 << digit ^ 1 << groups.digit[b])
        ):
            _record(loops, CONTINUOUS, groups.number[other][cell], length)
    else:
        for other in members(position.places[digit] & PEERS[cell] & PEERS[groups.cell[b]]):
            _record(loops, CONTINUOUS, groups.number[digit][other], length)


@kernel
def _record_sweep(position: View, groups: View, loops: View, ends: Lanes) -> None:
    """Note what the latest sweep shows. Only the lanes `ends` remove anything at all."""
    search, length = loops.search, 2 * loops.search.sweeps
    for lane in members(ends):
        if has(search.on[search.first + lane], lane):
            _record(loops, PLACING, search.first + lane, length - 1)
    for candidate in range(groups.count):
        neighbours = loops.neighbours[candidate] & ends
        if neighbours & search.off[candidate]:
            _record(loops, REMOVING, candidate, length + 1)
        if neighbours & search.on[candidate]:
            for lane in members(neighbours & search.on[candidate]):
                _record_between(position, groups, loops, candidate, search.first + lane, length)


@kernel
def _search(position: View, found: View, groups: View, graph: View, loops: View) -> None:
    search = loops.search
    for first in range(0, groups.count, WIDTH):
        if search.clock != found.clock or search.first != first:
            search.clock = found.clock
            begin(search, search.on, groups.count, first, groups.count)
            follow_weak(groups, graph, search)
            for candidate in range(groups.count):
                loops.neighbours[candidate] = search.off[candidate]
            begin(search, search.off, groups.count, first, groups.count)
        while search.sweeps < loops.sweeps and not search.settled:
            sweep(groups, graph, search)
            ends = NO_LANES
            for candidate in range(groups.count):
                ends |= search.off[candidate] & loops.neighbours[candidate]
            if ends:
                _record_sweep(position, groups, loops, ends)


@kernel
def close_loops(position: View, found: View, which_graph: int, outcome: int, bound: int) -> None:
    """Report one kind of outcome of the loops of up to `bound` inferences."""
    links = links_of(position, found, True)
    groups, loops = links.groups, links.loops[which_graph]
    graph = graph_of(position, found, links, which_graph)
    if loops.clock != found.clock:
        loops.clock, loops.sweeps = found.clock, 0
        for kind in range(3):
            loops.shortest[kind] = _NO_LOOP
            for candidate in range(groups.count):
                loops.lengths[kind][candidate] = _NO_LOOP
    sweeps = (bound + (outcome == PLACING) - (outcome == REMOVING)) // 2
    if loops.sweeps < sweeps:
        loops.sweeps = sweeps
        _search(position, found, groups, graph, loops)
    if loops.shortest[outcome] > bound:
        return
    note_length(found, loops.shortest[outcome])
    for candidate in range(groups.count):
        if loops.lengths[outcome][candidate] > bound:
            continue
        if outcome == PLACING:
            place(position, found, groups.digit[candidate], CELL[groups.cell[candidate]])
        else:
            eliminate(position, found, groups.digit[candidate], CELL[groups.cell[candidate]])
