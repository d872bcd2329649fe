"""X-Cycles, nice loops and their grouped forms: one search, in different graphs.

A loop is a closed walk in which strong and weak inferences alternate, so it may revisit a cell.
Its length counts all inferences between candidates, those inside cells included. These finders
report no patterns: a proof is traced from the graph only when somebody asks for one.
"""

from fastchain.core.findings import eliminate, eliminate_digits, finder, has_findings, place
from fastchain.core.geometry import ALL_DIGITS, CELL, PEERS
from fastchain.core.jit import inline, kernel
from fastchain.core.layout import LANES, View, array
from fastchain.core.vectors import has, members
from fastchain.core.views import view_as
from fastchain.techniques.alternating import assume_true, follow_weak, note_length, refute, sweep
from fastchain.techniques.graph import (
    GROUPED_GRAPH,
    GROUPED_X_GRAPH,
    NICE_GRAPH,
    WIDTH,
    X_GRAPH,
    XY_GRAPH,
)
from fastchain.techniques.groups import begin, links_of
from fastchain.techniques.links import graph_of
from fastchain.techniques.templates import promising_digits

_NEIGHBOURS = array(LANES, 729)


@kernel
def _between(position: View, found: View, groups: View, a: int, b: int) -> None:
    """One of two weakly linked candidates is true: remove whatever conflicts with both."""
    if groups.cell[a] == groups.cell[b]:
        others = ALL_DIGITS ^ 1 << groups.digit[a] ^ 1 << groups.digit[b]
        eliminate_digits(position, found, others, CELL[groups.cell[a]])
    else:
        eliminate(position, found, groups.digit[a], PEERS[groups.cell[a]] & PEERS[groups.cell[b]])


@kernel
def _continuous(position: View, found: View, which_graph: int, bound: int) -> None:
    links = links_of(position, found)
    groups, graph = links.groups, graph_of(position, found, links, which_graph)
    # What a continuous loop removes, a discontinuous one with one link more removes too.
    shortest = 0
    for first in range(0, groups.count, WIDTH):
        search = assume_true(found, groups, graph, first, bound // 2)
        if search.refuted and (not shortest or search.shortest < shortest):
            shortest = search.shortest
    if not shortest:
        return
    search, neighbours = links.spare, view_as(found.scratch, _NEIGHBOURS)
    for first in range(0, groups.count, WIDTH):
        begin(search, search.on, graph.node_count, first, groups.count)
        follow_weak(groups, graph, search)
        for candidate in range(groups.count):
            neighbours[candidate] = search.off[candidate]
        begin(search, search.off, graph.node_count, first, groups.count)
        while search.sweeps < bound // 2 and not search.settled:
            sweep(groups, graph, search)
            if search.sweeps < shortest:
                continue
            before = found.length
            for a in range(groups.count):
                closing = search.on[a] & neighbours[a]  # "b off" turns a on, and they conflict
                if closing:
                    neighbours[a] ^= closing
                    for lane in members(closing):
                        _between(position, found, groups, a, first + lane)
            if has_findings(found) and not before:
                note_length(found, 2 * search.sweeps)


@inline
def _place_if_forced(
    position: View, found: View, groups: View, search: View, a: int, b: int
) -> None:
    """Strongly linked a and b: if b on turns a on, then so does a off."""
    if 0 <= b - search.first < WIDTH and has(search.on[a], b - search.first):
        place(position, found, groups.digit[a], CELL[groups.cell[a]])


@kernel
def _chain(position: View, found: View, which_graph: int, bound: int) -> View:
    links = links_of(position, found)
    graph = graph_of(position, found, links, which_graph)
    refute(position, found, links.groups, graph, bound)
    return graph


@kernel
def _discontinuous(position: View, found: View, which_graph: int, bound: int) -> None:
    graph, groups = _chain(position, found, which_graph, bound), links_of(position, found).groups
    for first in range(0, groups.count if found.length else 0, WIDTH):
        search = assume_true(found, groups, graph, first, (bound - 1) // 2)
        for index in range(graph.strong.count):
            a, b = graph.strong.ends[index][0], graph.strong.ends[index][1]
            _place_if_forced(position, found, groups, search, a, b)
            _place_if_forced(position, found, groups, search, b, a)


@finder
def continuous_x_cycle(position: View, found: View, bound: int) -> None:
    """An even loop of one digit's candidates, in which strong and weak links alternate.

    Going round it, either every first end of a weak link is true or every second end is. So each
    weak link holds the digit, which leaves the cells that see both its ends.
    """
    if promising_digits(position, found):
        _continuous(position, found, X_GRAPH, bound)


@finder
def discontinuous_x_cycle(position: View, found: View, bound: int) -> None:
    """An odd loop of one digit's candidates that alternates everywhere but at one of them.

    Where two strong links meet, taking the candidate as false makes it true, so it is placed.
    Where two weak links meet, taking it as true makes it false, so it goes. Every X-Chain is one
    of these.
    """
    if promising_digits(position, found):
        _discontinuous(position, found, X_GRAPH, bound)


@finder
def continuous_nice_loop(position: View, found: View, bound: int) -> None:
    """An even loop of candidates that alternates all the way, through houses and cells.

    One end of each weak inference must be true. A cell between two strong links therefore keeps
    only their two digits (theorem 1), and the digit of a weak link leaves the cells that see both
    its ends (theorem 2).
    """
    _continuous(position, found, NICE_GRAPH, bound)


@finder
def discontinuous_nice_loop(position: View, found: View, bound: int) -> None:
    """An odd loop that alternates everywhere but at one candidate, which it contradicts.

    Two strong links of a digit that meet in a cell place it there (theorem 3), and two weak ones
    remove it (theorem 4). Where a strong and a weak link of different digits meet, the weak
    link's digit goes (theorem 5).
    """
    _discontinuous(position, found, NICE_GRAPH, bound)


@finder
def xy_chain(position: View, found: View, bound: int) -> None:
    """A chain of bivalue cells, each seeing the next and sharing a digit with it, from z to z.

    If the first cell is not z, each cell forces the next and the last is z. So z leaves the cells
    that see both ends.
    """
    _chain(position, found, XY_GRAPH, bound)


@finder
def grouped_x_cycle(position: View, found: View, bound: int) -> None:
    """An X-Cycle whose nodes may be two or three places in the crossing of a box and a line.

    Such a node is true when the digit is in one of its cells. A candidate that the loop turns
    from true to false goes; that covers continuous loops too, with one link more.
    """
    if promising_digits(position, found):
        _chain(position, found, GROUPED_X_GRAPH, bound)


@finder
def grouped_nice_loop(position: View, found: View, bound: int) -> None:
    """A nice loop whose nodes may be two or three places in the crossing of a box and a line.

    Such a node is true when the digit is in one of its cells. A candidate that the loop turns
    from true to false goes; that covers continuous loops too, with one link more.
    """
    _chain(position, found, GROUPED_GRAPH, bound)
