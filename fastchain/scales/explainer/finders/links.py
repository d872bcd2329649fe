"""The fixed links of a position, and two ways to follow them.

A candidate that is on turns its neighbours off: a weak link. One that is off turns on its partners,
with which it is alone in a constraint: a strong link. A node is a candidate with a partner. There
are three link sets: X uses houses only, Y takes partners from cells only, and MIXED uses all homes.

`spread_*` follows every start at once, one in each lane, and so gives only distances. A walk
follows one start, in Sudoku Explainer's order, and remembers its route.
"""

from typing import TypeAlias

from fastchain.jit.decorators import inline, kernel
from fastchain.jit.layout import I64, LANES, U8, U16, U32, View, array, record, vector
from fastchain.jit.vectors import highest, lowest, members, spread
from fastchain.jit.views import address_of, clear, local, store, view_as
from fastchain.scales.explainer.finders.graph import ROOM, Graph, add_neighbours, cell_size, partner
from fastchain.sudoku.geometry import CELL, CONSTRAINT_COUNT, NO_CELLS, NO_LANES, PEERS
from fastchain.sudoku.layouts import Position
from fastchain.sudoku.position import cells_of_size

X, Y, MIXED = range(3)
_NOWHERE = 0xFFFF
_PAIRS, _EIGHT_PAIRS = array(U32, 8), vector(U32, 8)  # links, each with its two ends in one word
_EARLIER, _SIZES = array(U32, CONSTRAINT_COUNT, 9), array(U8, CONSTRAINT_COUNT)

LINKS = record(
    link_set=I64,
    node_count=I64,
    strong_count=I64,
    weak_count=I64,
    nodes=array(U16, ROOM),
    partner_count=array(U8, ROOM),
    first_strong=array(U16, ROOM),  # [candidate]: where its strong links begin
    strong=array(U16, 4 * ROOM, 2),  # (off, on)
    weak=array(U16, 28 * ROOM, 2),  # pairs of nodes
    # A hop is a weak link and then a strong one. Each candidate's are listed when first needed.
    hop_count=I64,
    has_hops=array(U8, ROOM),
    first_hop=array(U32, ROOM),
    last_hop=array(U32, ROOM),
    hops=array(U16, 112 * ROOM, 2),  # (off, on)
)
Links: TypeAlias = View  # the name of a LINKS in the annotations of kernels

# For each candidate, the lanes in which it has been turned on or off.
WAVE = record(
    on=array(LANES, ROOM),
    off=array(LANES, ROOM),
    newly_on=array(LANES, ROOM),
    newly_off=array(LANES, ROOM),
)

# The on literals that a walk has reached, in order. Each came from `before` through the off `via`.
WALK = record(
    queue=array(U16, ROOM),
    before=array(U16, ROOM),  # [place in the queue]: another place in the queue
    via=array(U16, ROOM),
    reached=array(U8, ROOM),  # [candidate]
)


@inline
def first_weak_home(links: Links) -> int:
    return int(links.link_set == X)


@inline
def _add_node(links: Links, graph: Graph, candidate: int, first_home: int, last_home: int) -> None:
    first = strong = links.strong_count
    in_box = partner(graph, candidate, 1)
    for home in range(first_home, last_home + 1):
        other = partner(graph, candidate, home)
        links.strong[strong][0], links.strong[strong][1] = candidate, other
        strong += (other >= 0) & ((home < 2) | (other != in_box))
    links.first_strong[candidate], links.partner_count[candidate] = first, strong - first
    links.nodes[links.node_count] = candidate
    links.node_count += strong > first
    links.strong_count = strong


@inline
def _begin(links: Links, link_set: int) -> None:
    links.link_set = link_set
    links.node_count = links.strong_count = links.hop_count = 0
    clear(links.partner_count)
    clear(links.has_hops)


@kernel
def _link_nodes(links: Links, graph: Graph) -> None:
    """List each weak link between two nodes. One store links a node to the earlier ones of a home.

    Two nodes that share a box and a line are linked twice.
    """
    earlier, sizes, weak = local(_EARLIER), local(_SIZES), 0
    clear(sizes)
    for index in range(links.node_count):
        node = links.nodes[index]
        for home in range(4):
            if home or links.link_set != X:
                constraint = graph.homes[node][home]
                size, others = sizes[constraint], view_as(earlier[constraint], _EIGHT_PAIRS)
                store(view_as(address_of(links.weak[weak]), _PAIRS), others | spread(others, node))
                earlier[constraint][size], sizes[constraint] = node << 16, size + 1
                weak += size
    links.weak_count = weak


@inline
def find_mixed_nodes(links: Links, graph: Graph) -> None:
    """List the nodes and the strong links of MIXED."""
    _begin(links, MIXED)
    for candidate in range(graph.size):
        _add_node(links, graph, candidate, 0, 3)


@inline
def find_mixed_links(links: Links, graph: Graph) -> None:
    find_mixed_nodes(links, graph)
    _link_nodes(links, graph)


@kernel
def find_x_links(links: Links, graph: Graph, position: Position, digits: int) -> None:
    _begin(links, X)
    for digit in members(digits):
        for cell in members(position.places[digit]):
            _add_node(links, graph, graph.number[9 * cell + digit], 1, 3)
    _link_nodes(links, graph)


@kernel
def find_y_links(links: Links, graph: Graph, position: Position) -> None:
    """List the Y links. They serve only cycles, so both digits of a cell must lead on."""
    _begin(links, Y)
    cells, before = cells_of_size(position, 2), NO_CELLS
    while cells != before:
        before = cells
        for cell in members(before):
            near, digits = cells & PEERS[cell], position.cells[cell]
            leads_on = bool(near & position.places[lowest(digits)])
            leads_on &= bool(near & position.places[highest(digits)])
            cells ^= CELL[cell] & spread(cells, leads_on - 1)
    for cell in members(cells):
        for index in range(2):
            _add_node(links, graph, graph.members[cell][index], 0, 0)
    _link_nodes(links, graph)


@kernel
def spread_on(links: Links, wave: View) -> None:
    """Carry `newly_off` over the strong links, adding to `newly_on`."""
    for index in range(links.strong_count):
        wave.newly_on[links.strong[index][1]] |= wave.newly_off[links.strong[index][0]]


@kernel
def spread_off(links: Links, wave: View) -> None:
    """Carry `newly_on` over the weak links, adding to `newly_off`, and then empty `newly_on`."""
    for index in range(links.weak_count):
        a, b = links.weak[index][0], links.weak[index][1]
        wave.newly_off[a] |= wave.newly_on[b]
        wave.newly_off[b] |= wave.newly_on[a]
    for index in range(links.node_count):
        wave.newly_on[links.nodes[index]] = NO_LANES


@kernel
def _list_hops(links: Links, graph: Graph, candidate: int) -> None:
    hops = links.first_hop[candidate] = links.hop_count
    neighbours, skipped = local(U16, 40), first_weak_home(links) * (cell_size(graph, candidate) - 1)
    for at in range(skipped, add_neighbours(graph, candidate, neighbours, 0)):
        off = neighbours[at]
        first = links.first_strong[off] if links.partner_count[off] else 0
        for index in range(4):  # always four, since a loop of fixed length does not branch
            links.hops[hops + index] = links.strong[first + index]
        hops += links.partner_count[off]
    links.hop_count = links.last_hop[candidate] = hops
    links.has_hops[candidate] = True


@inline
def hops_of(links: Links, graph: Graph, candidate: int) -> tuple[int, int]:
    """Return the start and the end of a candidate's hops in `links.hops`."""
    if not links.has_hops[candidate]:
        _list_hops(links, graph, candidate)
    return links.first_hop[candidate], links.last_hop[candidate]


@inline
def reach(walk: View, tail: int, before: int, via: int, candidate: int) -> int:
    """Queue an on literal unless it was reached earlier. Return the queue's new length."""
    walk.queue[tail], walk.before[tail], walk.via[tail] = candidate, before, via
    tail += 1 - walk.reached[candidate]
    walk.reached[candidate] = 1
    return tail


@kernel
def begin_walk(walk: View, links: Links, literal: int) -> int:
    """Start a walk from a literal, and return the length of the queue."""
    clear(walk.reached)
    start, tail = literal >> 1, 0
    if literal & 1:
        return reach(walk, tail, _NOWHERE, _NOWHERE, start)
    for index in range(links.partner_count[start]):
        tail = reach(
            walk, tail, _NOWHERE, start, links.strong[links.first_strong[start] + index][1]
        )
    return tail


@kernel
def trace_back(walk: View, place: int, literals: View, length: int) -> int:
    """Append the literals from a place in the queue back to the start. Return the new length."""
    while place != _NOWHERE:
        literals[length], literals[length + 1] = 2 * walk.queue[place] + 1, 2 * walk.via[place]
        length += 1 + (walk.via[place] != _NOWHERE)
        place = walk.before[place]
    return length
