"""Follows chains from all candidates at once, with a lane for each (see `graph.py`).

`assume_true` follows whole chains. After k sweeps from "z on", a lane has followed every chain of
up to k strong links, with a weak link before each and one after the last: 2k + 1 inferences.

`refuted` finds the candidates that turn themselves off, by chains that meet in the middle. Chains
reverse, so a chain from "z on" to "z off" is two chains from "z on", each half as long, whose ends
are weakly linked. After k sweeps a lane has therefore met every such chain of up to 2k strong
links. Only the nodes of strong links take part.

A true candidate cannot turn itself off. Where the solution is known and placements are wanted, its
lane takes it as false instead, and a meeting there is a chain from "z off" to "z on".
"""

from fastchain.finders.chains.constraints import begin, eliminate_lanes, exclude, lane_of, use_batch
from fastchain.finders.chains.graph import (
    BY_CELL,
    BY_HOUSE,
    IN_CELLS,
    MAX_NODES,
    WIDTH,
    Constraints,
    Graph,
)
from fastchain.finders.layouts import Findings
from fastchain.jit.decorators import inline, kernel
from fastchain.jit.layout import U8, Lanes, View, array, table, vector
from fastchain.jit.vectors import members, which
from fastchain.jit.views import local, view_as
from fastchain.sudoku.geometry import NO_LANES
from fastchain.sudoku.layouts import Position

_IS_LINKED = array(U8, MAX_NODES + 64)  # cleared and read 64 flags at a time
_FLAGS, _NO_FLAGS = array(vector(U8, 64), 0), table(vector(U8, 64), [0] * 64)


@kernel
def follow_weak(constraints: Constraints, graph: Graph, search: View) -> None:
    exclude(constraints, BY_HOUSE, search)
    if graph.recipe & IN_CELLS:
        exclude(constraints, BY_CELL, search)
    for index in range(graph.weak.count):
        a, b = graph.weak.ends[index][0], graph.weak.ends[index][1]
        search.off[a] |= search.on[b]
        search.off[b] |= search.on[a]


@kernel
def sweep(constraints: Constraints, graph: Graph, search: View) -> None:
    """Follow one strong link and one weak link, or note that the search has settled."""
    news = NO_LANES
    for index in range(graph.strong.count):
        a, b = graph.strong.ends[index][0], graph.strong.ends[index][1]
        to_a, to_b = search.off[b] & ~search.on[a], search.off[a] & ~search.on[b]
        search.on[a] |= to_a
        search.on[b] |= to_b
        news |= to_a | to_b
    if news:
        search.sweeps += 1
        follow_weak(constraints, graph, search)
    else:
        search.settled = 1


@kernel
def assume_true(
    found: Findings, constraints: Constraints, graph: Graph, first: int, sweeps: int
) -> View:
    """Take each candidate of a batch as true, and return the search after `sweeps` sweeps.

    Rungs ask for longer and longer chains, so this carries on from the last request if it can.
    """
    search = graph.search
    if search.clock != found.clock or search.first != first or search.sweeps > sweeps:
        search.clock = found.clock
        begin(search, search.on, graph.node_count, first, constraints.count)
        follow_weak(constraints, graph, search)
    while search.sweeps < sweeps and not search.settled:
        sweep(constraints, graph, search)
    return search


@inline
def _in_cells(graph: Graph) -> Lanes:
    """Return every lane if the graph has weak links inside cells, and none if not."""
    return ~NO_LANES if graph.recipe & IN_CELLS else NO_LANES


@inline
def _list_nodes(constraints: Constraints, graph: Graph, halves: View, is_linked: View) -> None:
    """List the nodes of strong links, candidates first, and set a flag for each."""
    for block in range((graph.node_count >> 6) + 1):
        view_as(is_linked, _FLAGS)[block] = _NO_FLAGS
    for index in range(graph.strong.count):
        is_linked[graph.strong.ends[index][0]] = is_linked[graph.strong.ends[index][1]] = 1
    listed = 0
    for first in range(0, constraints.count, 64):
        flags = which(view_as(is_linked, _FLAGS)[first >> 6])
        for offset in members(flags & (2 << min(constraints.count - first - 1, 63)) - 1):
            halves.nodes[listed] = first + offset
            listed += 1
    halves.candidate_count = listed
    for node in range(constraints.count, graph.node_count):
        halves.nodes[listed] = node
        halves.on[node] = halves.off[node] = halves.reached[node] = NO_LANES
        listed += is_linked[node]
    halves.node_count = listed


@kernel
def _begin(found: Findings, constraints: Constraints, graph: Graph, halves: View) -> None:
    """Assume the candidates of the batch in use, and follow their weak links."""
    halves.clock, halves.first, halves.known = found.clock, constraints.first, 0
    halves.refuted[0] = NO_LANES
    is_linked, in_cells = local(_IS_LINKED), _in_cells(graph)
    _list_nodes(constraints, graph, halves, is_linked)
    as_false = constraints.true_lanes if graph.places else NO_LANES
    as_true = constraints.other_lanes
    for index in range(halves.candidate_count):
        node = halves.nodes[index]
        homes, own = constraints.homes[node], lane_of(node, constraints.first)
        seen = constraints.lanes[homes[0]] & in_cells
        for home in range(1, 4):
            seen |= constraints.lanes[homes[home]]
        for home in range(4):
            halves.taken[homes[home]] = NO_LANES
        halves.on[node] = halves.reached[node] = own & as_true
        halves.off[node] = seen & ~own & as_true | own & as_false
    kept = 0
    for index in range(graph.weak.count):
        grouped, other = graph.weak.ends[index][0], graph.weak.ends[index][1]
        halves.off[grouped] |= lane_of(other, constraints.first) & as_true
        halves.weak[kept] = graph.weak.ends[index]
        kept += is_linked[grouped] & is_linked[other]
    halves.weak_count = kept


@kernel
def _sweep(constraints: Constraints, graph: Graph, halves: View) -> None:
    """Follow a strong and a weak link, which finds the chains with up to two more strong links."""
    on, off, reached, in_cells = halves.on, halves.off, halves.reached, _in_cells(graph)
    for index in range(halves.candidate_count if halves.known else 0):  # left from the last sweep
        node = halves.nodes[index]
        own, taken = constraints.homes[node], halves.taken
        off[node] |= (taken[own[0]] | taken[own[1]] | taken[own[2]] | taken[own[3]]) & ~on[node]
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
            constraint, lanes = constraints.homes[node][home], fresh if home else fresh & in_cells
            even |= halves.taken[constraint] & lanes
            halves.taken[constraint] |= lanes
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
def refuted(
    found: Findings, constraints: Constraints, graph: Graph, first: int, strong_links: int
) -> Lanes:
    """Return the lanes of a batch that a chain of at most `strong_links` contradicts.

    Rungs ask for longer and longer chains, so this carries on from the last request if it can.
    """
    halves = graph.halves
    use_batch(found, constraints, first)
    if halves.clock != found.clock or halves.first != first:
        _begin(found, constraints, graph, halves)
        halves.settled = False
    while halves.known < strong_links and not halves.settled:
        _sweep(constraints, graph, halves)
    return halves.refuted[min(max(strong_links, 0), halves.known)]


@inline
def note_length(found: Findings, length: int) -> None:
    found.length = min(found.length, length) if found.length else length


@kernel
def refute(
    position: Position, found: Findings, constraints: Constraints, graph: Graph, bound: int
) -> None:
    """Remove each candidate that turns itself off within `bound` inferences."""
    for first in range(0, constraints.count, WIDTH):
        lanes = (
            refuted(found, constraints, graph, first, (bound - 1) // 2) & constraints.other_lanes
        )
        if lanes:
            eliminate_lanes(position, found, first, lanes)
            shortest = 1
            while not graph.halves.refuted[shortest] & lanes:
                shortest += 1
            note_length(found, 2 * shortest + 1)
