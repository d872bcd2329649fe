"""The fixed links of a position, and two ways to follow them.

A candidate that is on turns its neighbours off. One that is off turns on its partners: those
with which it is alone in a group. A node is a candidate with a partner. A link set says which
homes count: X uses houses only, Y takes partners from cells only, and MIXED uses all.

`spread_*` follows every start at once, one in each lane, and so tells only how far things are.
A walk follows one start, in Sudoku Explainer's order, and remembers the way.
"""

from fastchain.core.geometry import NO_LANES
from fastchain.core.jit import inline, kernel
from fastchain.core.layout import I64, LANES, U8, U16, U32, View, array, record, vector
from fastchain.core.views import view_as
from fastchain.techniques.se.graph import ROOM, first_neighbour, partner

X, Y, MIXED = range(3)
_NOWHERE = 0xFFFF
_UNLISTED = 0xFFFFFFFF

LINKS = record(
    link_set=I64,
    node_count=I64,
    strong_count=I64,
    weak_count=I64,
    nodes=array(U16, ROOM),
    first_strong=array(U16, ROOM),  # [candidate]: where its strong links begin
    strong=array(U16, 4 * ROOM, 2),  # (off, on)
    weak=array(U16, 28 * ROOM, 2),  # (on, off), from nodes
    # A hop is a weak link and then a strong one. Each candidate's are listed when first needed.
    hop_count=I64,
    first_hop=array(U32, ROOM),
    last_hop=array(U32, ROOM),
    hops=array(U16, 112 * ROOM, 2),  # (off, on)
)

# For each candidate, the lanes in which it has been turned on or off.
WAVE = record(
    on=array(LANES, ROOM),
    off=array(LANES, ROOM),
    newly_on=array(LANES, ROOM),
    newly_off=array(LANES, ROOM),
)

# The on literals that a walk has reached, in order. Each came from `before` by way of `via`.
WALK = record(
    queue=array(U16, ROOM),
    before=array(U16, ROOM),  # [place in the queue]: another place in the queue
    via=array(U16, ROOM),
    reached=array(U8, ROOM),  # [candidate]
)
_FLAG_VECTORS = array(vector(U8, 32), ROOM // 32)


@inline
def first_weak_home(links: View) -> int:
    return int(links.link_set == X)


@inline
def is_node(links: View, candidate: int) -> bool:
    return links.first_strong[candidate + 1] != links.first_strong[candidate]


@inline
def _find_strong(links: View, graph: View, first_home: int, last_home: int) -> None:
    strong = nodes = 0
    for candidate in range(graph.size):
        links.first_strong[candidate], links.first_hop[candidate] = strong, _UNLISTED
        before, in_box = strong, partner(graph, candidate, 1)
        for home in range(first_home, last_home + 1):
            other = partner(graph, candidate, home)
            links.strong[strong][0], links.strong[strong][1] = candidate, other
            strong += (other >= 0) & ((home < 2) | (other != in_box))
        links.nodes[nodes] = candidate
        nodes += strong > before
    links.first_strong[graph.size] = links.strong_count = strong
    links.node_count = nodes


@kernel
def find_links(links: View, graph: View, link_set: int, to_all: bool) -> None:
    """List a link set. Weak links lead only to nodes, unless `to_all`."""
    links.link_set, links.hop_count = link_set, 0
    if link_set == Y:
        _find_strong(links, graph, 0, 0)
    elif link_set == X:
        _find_strong(links, graph, 1, 3)
    else:
        _find_strong(links, graph, 0, 3)
    weak, first_home = 0, first_weak_home(links)
    for index in range(links.node_count):
        node = links.nodes[index]
        for at in range(first_neighbour(graph, node, first_home), graph.start[node + 1]):
            other = graph.neighbours[at]
            links.weak[weak][0], links.weak[weak][1] = node, other
            weak += to_all | is_node(links, other)
    links.weak_count = weak


@kernel
def spread_on(links: View, wave: View) -> None:
    """Carry `newly_off` over the strong links, adding to `newly_on`."""
    for index in range(links.strong_count):
        wave.newly_on[links.strong[index][1]] |= wave.newly_off[links.strong[index][0]]


@kernel
def spread_off(links: View, wave: View) -> None:
    """Carry `newly_on` over the weak links, adding to `newly_off`, and use it up."""
    for index in range(links.weak_count):
        wave.newly_off[links.weak[index][1]] |= wave.newly_on[links.weak[index][0]]
    for index in range(links.node_count):
        wave.newly_on[links.nodes[index]] = NO_LANES


@kernel
def _list_hops(links: View, graph: View, candidate: int) -> None:
    hops = links.first_hop[candidate] = links.hop_count
    first = first_neighbour(graph, candidate, first_weak_home(links))
    for at in range(first, graph.start[candidate + 1]):
        off = graph.neighbours[at]
        first, last = links.first_strong[off], links.first_strong[off + 1]
        for index in range(4):  # always four, since a loop of fixed length does not branch
            links.hops[hops + index] = links.strong[first + index]
        hops += last - first
    links.hop_count = links.last_hop[candidate] = hops


@inline
def hops_of(links: View, graph: View, candidate: int) -> tuple[int, int]:
    """The range of a candidate's hops."""
    if links.first_hop[candidate] == _UNLISTED:
        _list_hops(links, graph, candidate)
    return links.first_hop[candidate], links.last_hop[candidate]


@inline
def reach(walk: View, tail: int, before: int, via: int, candidate: int) -> int:
    """Queue an on literal unless it was reached earlier. Returns the queue's new length."""
    walk.queue[tail], walk.before[tail], walk.via[tail] = candidate, before, via
    tail += 1 - walk.reached[candidate]
    walk.reached[candidate] = 1
    return tail


@kernel
def begin_walk(walk: View, links: View, graph: View, literal: int) -> int:
    """Start from a literal, and return the length of the queue."""
    flags = view_as(walk.reached, _FLAG_VECTORS)
    for index in range(graph.size + 31 >> 5):
        flags[index] ^= flags[index]
    start, tail = literal >> 1, 0
    if literal & 1:
        return reach(walk, tail, _NOWHERE, _NOWHERE, start)
    for index in range(links.first_strong[start], links.first_strong[start + 1]):
        tail = reach(walk, tail, _NOWHERE, start, links.strong[index][1])
    return tail


@kernel
def way_back(walk: View, place: int, literals: View, length: int) -> int:
    """Append the literals from a place in the queue back to the start. Returns the new length."""
    while place != _NOWHERE:
        literals[length], literals[length + 1] = 2 * walk.queue[place] + 1, 2 * walk.via[place]
        length += 1 + (walk.via[place] != _NOWHERE)
        place = walk.before[place]
    return length
