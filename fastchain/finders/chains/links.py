"""Builds the graphs that loops and chains are searched in (see `graph.py`)."""

from fastchain.finders.chains.graph import (
    BIVALUES,
    BY_CELL,
    BY_HOUSE,
    CONJUGATES,
    GROUPED,
    MAX_EDGES,
    MAX_NODES,
    RECIPES,
)
from fastchain.machine.jit import inline, kernel
from fastchain.machine.layout import U8, U16, View, array, record, table
from fastchain.machine.vectors import count, lowest, members, which
from fastchain.machine.views import clear, view_as
from fastchain.sudoku.geometry import BOXES, CELL_AT, HOUSE_MASKS
from fastchain.sudoku.position import cells_at, seeing_spots

_RECIPES = table(U8, RECIPES)
_BY_DIGIT = record(count=array(U16, 9), nodes=array(U16, 9, MAX_NODES))


def _splits(spots: int, is_box: bool) -> list[int]:
    """Each way to part three or more spots between two crossings: one side, then a closing 0."""
    crossings = [0o007, 0o070, 0o700] + [0o111, 0o222, 0o444] * is_box
    sides = [side for side in range(1, spots) if side & spots == side < spots ^ side]
    fitting = [s for s in sides if all(any(not p & ~c for c in crossings) for p in (s, spots ^ s))]
    fitting = fitting if spots.bit_count() > 2 else []
    assert len(fitting) < 4
    return fitting + [0] * (4 - len(fitting))


_SPLITS = table(U16, [[_splits(spots, is_box) for spots in range(512)] for is_box in (False, True)])


@inline
def add_edge(edges: View, a: int, b: int) -> None:
    edges.ends[edges.count][0], edges.ends[edges.count][1] = a, b
    edges.count += edges.count < MAX_EDGES - 1  # `finish_graph` reports a list that is full


@inline
def node_for(position: View, links: View, graph: View, digit: int, house: int, spots: int) -> int:
    """The node for a digit at some spots of a house, made if need be.

    Returns -1 for several places that see no other place of the digit: no chain can use them.
    """
    if count(spots) == 1:
        return links.groups.number[digit][CELL_AT[house][lowest(spots)]]
    key = (27 * digit + house) << 9 | spots
    node = links.node_at[key]
    if links.groups.count <= node < graph.node_count and graph.nodes[node].key == key:
        return node
    node, seen = graph.node_count, seeing_spots(house, spots) & position.places[digit]
    if not seen or node == MAX_NODES:  # `finish_graph` reports the latter
        return -1
    graph.node_count, links.node_at[key] = node + 1, node
    graph.nodes[node].cells, graph.nodes[node].digit, graph.nodes[node].key = (
        cells_at(house, spots),
        digit,
        key,
    )
    for cell in members(seen):
        add_edge(graph.weak, node, links.groups.number[digit][cell])
    return node


@kernel
def _link_pairs(groups: View, kind: int, graph: View) -> None:
    pairs = groups.members[kind][2]
    for index in range(0, 2 * groups.filled[kind][2], 2):
        add_edge(graph.strong, pairs[index], pairs[index + 1])


@kernel
def _link_crossings(position: View, links: View, graph: View) -> None:
    for digit in range(9):
        for house in members(which(view_as(position.spots[digit], HOUSE_MASKS))):
            spots = position.spots[digit][house]
            sides, index = _SPLITS[int(house >= BOXES)][spots], 0
            while sides[index]:
                a = node_for(position, links, graph, digit, house, sides[index])
                b = node_for(position, links, graph, digit, house, spots ^ sides[index])
                if a >= 0 and b >= 0:
                    add_edge(graph.strong, a, b)
                index += 1


@kernel
def start_graph(position: View, found: View, links: View, which_graph: int) -> View:
    """Begin a graph with its strong links, but for those of almost locked sets."""
    graph, recipe = links.graphs[which_graph], _RECIPES[which_graph]
    graph.clock, graph.recipe, graph.node_count = found.clock, recipe, links.groups.count
    graph.strong.count = graph.weak.count = 0
    if recipe & CONJUGATES:
        _link_pairs(links.groups, BY_HOUSE, graph)
    if recipe & BIVALUES:
        _link_pairs(links.groups, BY_CELL, graph)
    if recipe & GROUPED:
        _link_crossings(position, links, graph)
    return graph


@kernel
def finish_graph(found: View, links: View, graph: View) -> None:
    """Add the weak links between two nodes of several cells each, which see each other whole."""
    earlier = view_as(found.scratch, _BY_DIGIT)
    clear(earlier.count)
    for node in range(links.groups.count, graph.node_count):
        digit, key = graph.nodes[node].digit, graph.nodes[node].key
        unseen = ~seeing_spots((key >> 9) - 27 * digit, key & 0x1FF)
        for index in range(earlier.count[digit]):
            other = earlier.nodes[digit][index]
            if not graph.nodes[other].cells & unseen:
                add_edge(graph.weak, node, other)
        earlier.nodes[digit][earlier.count[digit]] = node
        earlier.count[digit] += 1
    found.overflow |= graph.node_count == MAX_NODES
    found.overflow |= max(graph.strong.count, graph.weak.count) == MAX_EDGES - 1


@kernel
def graph_of(position: View, found: View, links: View, which_graph: int) -> View:
    """A graph without almost locked sets, built once for each position."""
    if links.graphs[which_graph].clock != found.clock:
        finish_graph(found, links, start_graph(position, found, links, which_graph))
    return links.graphs[which_graph]
