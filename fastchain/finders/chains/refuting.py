"""Finds the candidates that turn themselves off, by chains that meet in the middle.

Chains reverse. So a chain of n strong links from "z on" to "z off" is two chains from "z on", of
half as many each, whose ends are weakly linked. After k sweeps a lane has therefore met every such
chain of up to 2k strong links. Only the nodes of strong links take part (see `graph.py`).

A true candidate cannot turn itself off. Where the solution is known and placements are wanted, its
lane takes it as false instead, and a meeting there is a chain from "z off" to "z on".
"""

from fastchain.finders.chains.graph import IN_CELLS, MAX_NODES, WIDTH
from fastchain.finders.chains.groups import eliminate_lanes, lane_of, use_batch
from fastchain.machine.jit import inline, kernel
from fastchain.machine.layout import U8, Lanes, View
from fastchain.machine.views import local
from fastchain.sudoku.geometry import NO_LANES


@inline
def _in_cells(graph: View) -> Lanes:
    """Every lane if the graph has weak links inside cells, and none if not."""
    return ~NO_LANES if graph.recipe & IN_CELLS else NO_LANES


@inline
def _list_nodes(groups: View, graph: View, halves: View, is_linked: View) -> None:
    """List the nodes of strong links, candidates first, and set a flag for each."""
    for node in range(graph.node_count):
        is_linked[node] = 0
    for index in range(graph.strong.count):
        is_linked[graph.strong.ends[index][0]] = is_linked[graph.strong.ends[index][1]] = 1
    listed = 0
    for node in range(groups.count):
        halves.nodes[listed] = node
        listed += is_linked[node]
    halves.candidate_count = listed
    for node in range(groups.count, graph.node_count):
        halves.nodes[listed] = node
        halves.on[node] = halves.off[node] = halves.reached[node] = NO_LANES
        listed += is_linked[node]
    halves.node_count = listed


@kernel
def _begin(found: View, groups: View, graph: View, halves: View) -> None:
    """Assume the candidates of the batch in use, and follow their weak links."""
    halves.clock, halves.first, halves.known = found.clock, groups.first, 0
    halves.refuted[0] = NO_LANES
    is_linked, in_cells = local(U8, MAX_NODES), _in_cells(graph)
    _list_nodes(groups, graph, halves, is_linked)
    as_false = groups.true_lanes if graph.places else NO_LANES
    as_true = groups.other_lanes
    for index in range(halves.candidate_count):
        node = halves.nodes[index]
        homes, own = groups.homes[node], lane_of(node, groups.first)
        seen = groups.lanes[homes[0]] & in_cells
        for home in range(1, 4):
            seen |= groups.lanes[homes[home]]
        for home in range(4):
            halves.taken[homes[home]] = NO_LANES
        halves.on[node] = halves.reached[node] = own & as_true
        halves.off[node] = seen & ~own & as_true | own & as_false
    kept = 0
    for index in range(graph.weak.count):
        several, other = graph.weak.ends[index][0], graph.weak.ends[index][1]
        halves.off[several] |= lane_of(other, groups.first) & as_true
        halves.weak[kept] = graph.weak.ends[index]
        kept += is_linked[several] & is_linked[other]
    halves.weak_count = kept


@kernel
def _sweep(groups: View, graph: View, halves: View) -> None:
    """Follow a strong and a weak link, which shows the chains of two more strong links."""
    on, off, reached, in_cells = halves.on, halves.off, halves.reached, _in_cells(graph)
    for index in range(halves.candidate_count if halves.known else 0):  # left from the last sweep
        node = halves.nodes[index]
        homes, taken = groups.homes[node], halves.taken
        off[node] |= (taken[homes[0]] | taken[homes[1]] | taken[homes[2]] | taken[homes[3]]) & ~on[
            node
        ]
    for index in range(graph.strong.count):
        a, b = graph.strong.ends[index][0], graph.strong.ends[index][1]
        reached[a] |= off[b]
        reached[b] |= off[a]
    news, odd, even = NO_LANES, halves.refuted[halves.known], NO_LANES
    for index in range(halves.candidate_count):
        node = halves.nodes[index]
        fresh, on[node] = reached[node] & ~on[node], reached[node]
        news |= fresh
        odd |= fresh & off[node]
        for home in range(4):
            group, lanes = groups.homes[node][home], fresh if home else fresh & in_cells
            even |= halves.taken[group] & lanes
            halves.taken[group] |= lanes
    for index in range(halves.candidate_count, halves.node_count):
        node = halves.nodes[index]
        fresh, on[node] = reached[node] & ~on[node], reached[node]
        news |= fresh
        odd |= fresh & off[node]
    for index in range(halves.weak_count):
        a, b = halves.weak[index][0], halves.weak[index][1]
        even |= on[a] & on[b]
        off[a] |= on[b]
        off[b] |= on[a]
    halves.refuted[halves.known + 1], halves.refuted[halves.known + 2] = odd, odd | even
    halves.known += 2
    halves.settled = not news & ~(odd | even)


@kernel
def refuted(found: View, groups: View, graph: View, first: int, strong_links: int) -> Lanes:
    """The lanes of a batch that a chain of up to so many strong links contradicts.

    Rungs ask for longer and longer chains, so this carries on from the last request if it can.
    """
    halves = graph.halves
    use_batch(found, groups, first)
    if halves.clock != found.clock or halves.first != first:
        _begin(found, groups, graph, halves)
        halves.settled = False
    while halves.known < strong_links and not halves.settled:
        _sweep(groups, graph, halves)
    return halves.refuted[min(max(strong_links, 0), halves.known)]


@inline
def note_length(found: View, length: int) -> None:
    found.length = min(found.length, length) if found.length else length


@kernel
def refute(position: View, found: View, groups: View, graph: View, bound: int) -> None:
    """Remove each candidate that turns itself off within `bound` inferences."""
    for first in range(0, groups.count, WIDTH):
        lanes = refuted(found, groups, graph, first, (bound - 1) // 2) & groups.other_lanes
        if lanes:
            eliminate_lanes(position, found, first, lanes)
            shortest = 1
            while not graph.halves.refuted[shortest] & lanes:
                shortest += 1
            note_length(found, 2 * shortest + 1)
