"""Techniques of almost locked sets: k cells of a house with k + 1 digits between them.

Such a set lacks exactly one of its digits, so any two of them are strongly linked. With those
links in the graph, these techniques are chains of two, three or more strong links.
"""

from fastchain.finders.chains.alternating import assume_true, follow_weak, refute
from fastchain.finders.chains.graph import ALS_GRAPH, BY_CELL, FULL_GRAPH, WIDTH
from fastchain.finders.chains.groups import LANE, begin, eliminate_lanes, emptied, links_of
from fastchain.finders.chains.links import add_edge, finish_graph, node_for, start_graph
from fastchain.finders.reporting import eliminate, finder
from fastchain.machine.jit import kernel
from fastchain.machine.layout import I64, U16, View
from fastchain.machine.vectors import count, lowest, members
from fastchain.machine.views import local
from fastchain.sudoku.geometry import BOXES, CELL_AT, NO_LANES
from fastchain.sudoku.position import seeing_spots


@kernel
def _list_sets(position: View, links: View) -> None:
    """Every almost locked set, once: one that lies in a crossing belongs to the box."""
    spots_of, digits_of = local(U16, 512), local(U16, 512)
    spots_of[0] = digits_of[0] = total = 0
    for house in range(27):
        subsets = 1
        for spot in members(position.vacant[house]):
            marks = position.cells[CELL_AT[house][spot]]
            for index in range(subsets):
                spots, digits = spots_of[index] | 1 << spot, digits_of[index] | marks
                spots_of[subsets + index], digits_of[subsets + index] = spots, digits
                entry = links.sets[total]
                entry.house, entry.spots, entry.digits = house, spots, digits
                is_new = (house >= BOXES) | (lowest(spots) < spot // 3 * 3)
                total += is_new & (count(digits) == count(spots) + 1)
            subsets *= 2
    links.set_count = total


@kernel
def _graph_with_sets(position: View, found: View, links: View, which_graph: int) -> View:
    if links.graphs[which_graph].clock == found.clock:
        return links.graphs[which_graph]
    if links.set_clock != found.clock:
        links.set_clock = found.clock
        _list_sets(position, links)
    graph, nodes = start_graph(position, found, links, which_graph), local(I64, 9)
    for index in range(links.set_count):
        entry, size = links.sets[index], 0
        for digit in members(entry.digits):
            spots = entry.spots & position.spots[digit][entry.house]
            node = nodes[size] = node_for(position, links, graph, digit, entry.house, spots)
            if which_graph == ALS_GRAPH:
                entry.nodes[digit] = node
            if node >= 0:
                for other in range(size):
                    add_edge(graph.strong, node, nodes[other])
                size += 1
    finish_graph(found, links, graph)
    return graph


@kernel
def _chain(position: View, found: View, which_graph: int, bound: int) -> None:
    links = links_of(position, found)
    refute(
        position, found, links.groups, _graph_with_sets(position, found, links, which_graph), bound
    )


@kernel
def _doubly_linked(position: View, found: View, links: View, graph: View) -> None:
    """Lock the other digits of each set that shares two restricted commons with another."""
    search = links.spare
    for first in range(0, links.set_count, WIDTH):  # here the lanes are sets
        begin(search, search.on, graph.node_count, 0, 0)
        for lane in range(min(WIDTH, links.set_count - first)):
            for digit in members(links.sets[first + lane].digits):
                node = links.sets[first + lane].nodes[digit]
                if node >= 0:
                    search.on[node] |= LANE[lane]
        follow_weak(links.groups, graph, search)
        for index in range(links.set_count):
            entry, nodes = links.sets[index], links.sets[index].nodes
            once = twice = NO_LANES
            for digit in members(entry.digits):
                if nodes[digit] >= 0:
                    twice |= once & search.off[nodes[digit]]
                    once |= search.off[nodes[digit]]
            for digit in members(entry.digits if twice else 0):
                if nodes[digit] >= 0 and twice & ~search.off[nodes[digit]]:
                    spots = entry.spots & position.spots[digit][entry.house]
                    eliminate(position, found, digit, seeing_spots(entry.house, spots))


@finder
def als_xz(position: View, found: View, bound: int) -> None:
    """Two almost locked sets share a restricted common x: all their places for x see each other.

    One set lacks x, and so holds all its other digits. Another shared digit z therefore leaves
    the cells that see all its places in both. With two restricted commons each set has exactly
    one of them, so each of its other digits leaves the cells that see all its places in the set.
    """
    _chain(position, found, ALS_GRAPH, 5)
    links = links_of(position, found)
    graph, promising = links.graphs[ALS_GRAPH], False
    for first in range(0, links.groups.count, WIDTH):  # there and back is a chain of three sets
        promising |= bool(assume_true(found, links.groups, graph, first, 3).refuted)
    if promising:
        _doubly_linked(position, found, links, graph)
    found.length = 0


@finder
def als_xy_wing(position: View, found: View, bound: int) -> None:
    """An ALS chain of up to three sets: the middle one has a restricted common with each end.

    If one end lacks z, each set locks the next and the other end holds z. So z leaves the cells
    that see all its places in both ends.
    """
    _chain(position, found, ALS_GRAPH, 7)
    found.length = 0


@finder
def als_chain(position: View, found: View, bound: int) -> None:
    """Almost locked sets in a row, each joined to the next by a new restricted common.

    If the first lacks z, each set locks the next and the last holds z. So z leaves the cells
    that see all its places in both ends. A chain of k sets counts 2k + 1 links.
    """
    _chain(position, found, ALS_GRAPH, bound)


@finder
def als_nice_loop(position: View, found: View, bound: int) -> None:
    """A grouped nice loop that may also pass through almost locked sets.

    A set that loses one digit holds all the others, which makes a strong link between any two.
    A candidate that the loop turns from true to false goes.
    """
    _chain(position, found, FULL_GRAPH, bound)


@finder
def death_blossom(position: View, found: View, bound: int) -> None:
    """Each candidate of a stem cell is a restricted common with a petal, an almost locked set.

    Whatever the stem is, some petal is locked. So a digit z that all petals hold leaves the cells
    that see all its places in them (and the stem, if z is one of its candidates).
    """
    links = links_of(position, found)
    graph = _graph_with_sets(position, found, links, ALS_GRAPH)
    for first in range(0, links.groups.count, WIDTH):
        search = assume_true(found, links.groups, graph, first, 1)
        eliminate_lanes(position, found, first, emptied(links.groups, BY_CELL, search))
