"""Follows chains to every candidate, with all hypotheses advancing together (see `graph.py`).

After k sweeps from "candidate on", a lane has followed every chain of up to k strong links,
with a weak link before each and one after the last: 2k + 1 inferences in all.
"""

from fastchain.finders.chains.graph import BY_CELL, BY_HOUSE, IN_CELLS
from fastchain.finders.chains.groups import begin, exclude
from fastchain.machine.jit import kernel
from fastchain.machine.layout import View
from fastchain.sudoku.geometry import NO_LANES


@kernel
def follow_weak(groups: View, graph: View, search: View) -> None:
    exclude(groups, BY_HOUSE, search)
    if graph.recipe & IN_CELLS:
        exclude(groups, BY_CELL, search)
    for index in range(graph.weak.count):
        a, b = graph.weak.ends[index][0], graph.weak.ends[index][1]
        search.off[a] |= search.on[b]
        search.off[b] |= search.on[a]


@kernel
def sweep(groups: View, graph: View, search: View) -> None:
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
        follow_weak(groups, graph, search)
    else:
        search.settled = 1


@kernel
def assume_true(found: View, groups: View, graph: View, first: int, sweeps: int) -> View:
    """Take each candidate as true for so many sweeps.

    Rungs ask for longer and longer chains, so this carries on from the last request if it can.
    """
    search = graph.search
    if search.clock != found.clock or search.first != first or search.sweeps > sweeps:
        search.clock = found.clock
        begin(search, search.on, graph.node_count, first, groups.count)
        follow_weak(groups, graph, search)
    while search.sweeps < sweeps and not search.settled:
        sweep(groups, graph, search)
    return search
