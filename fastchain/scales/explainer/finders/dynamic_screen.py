"""The search for dynamic steps, which propagates only the hypotheses that may be in one.

The reach bounds limit what each "on" hypothesis derives, unless its lane clashes. A hypothesis that
clashes is propagated, and then bounded by what it did derive. An on literal counts as its
neighbours being off, so any step shows as a removal that all its hypotheses share.

"A off" needs no lane. Each neighbour of A turns A off, so any neighbour with no clash bounds it.
"""

from typing import Any

from fastchain.finders.layouts import Findings
from fastchain.jit.decorators import inline, kernel
from fastchain.jit.layout import LANES, U8, View, array, table
from fastchain.jit.vectors import has, members
from fastchain.jit.views import local
from fastchain.scales.explainer.finders.forcing_steps import (
    Forcing,
    can_act,
    offer_constraint,
    offer_contradiction,
    offer_double,
)
from fastchain.scales.explainer.finders.graph import HOME_OF, ROOM, Graph, cell_size, lane
from fastchain.scales.explainer.finders.reach_bounds import (
    Bounds,
    begin_bounds,
    close_singles,
    turn_over,
)
from fastchain.sudoku.geometry import CONSTRAINT_COUNT, NO_LANES

_FLAGS = array(U8, ROOM)
_ALL_IF = table(LANES, [0, (1 << 256) - 1])


@kernel
def _bound_by_proof(bounds: Bounds, graph: Graph, forcing: Forcing, candidate: int) -> None:
    """Replace a hypothesis's reach bound with what the latest propagation derived."""
    work = forcing.work
    for batch in range(graph.batches):
        struck = NO_LANES
        for index in range(work.tail if forcing.level else 0):  # only inner rules add to the rest
            struck |= lane(work.offs[index], batch)
        for index in range(work.on_count):
            struck |= bounds.seen[batch][work.ons[index]]
        bounds.struck[batch][candidate] = struck


@inline
def _share_a_removal(bounds: Bounds, graph: Graph, constraint: int) -> bool:
    shared = NO_LANES
    for batch in range(graph.batches):
        common = ~NO_LANES
        for index in range(graph.sizes[constraint]):
            common &= bounds.struck[batch][graph.members[constraint][index]]
        shared |= common
    return bool(shared)


@kernel
def _must_try_off(bounds: Bounds, graph: Graph, candidate: int, clashes: View) -> bool:
    """Return whether "candidate off" may clash, or share a conclusion with "candidate on"."""
    shared, is_bounded = NO_LANES, False
    for batch in range(graph.batches):
        common = bounds.struck[batch][candidate] & ~lane(candidate, batch)
        for at in range(graph.start[candidate], graph.start[candidate + 1]):
            other = graph.neighbours[at]
            is_bounded |= not clashes[other]
            common &= bounds.struck[batch][other] | _ALL_IF[clashes[other]]
        shared |= common
    return not is_bounded or (cell_size(graph, candidate) > 2 and bool(shared))


@inline
def search_screened(
    bounds: Bounds, forcing: Forcing, graph: Graph, propagate: Any, found: Findings
) -> None:
    """Offer every step that could be wanted. `propagate` runs one exact propagation."""
    clashes, is_propagated = local(_FLAGS), local(_FLAGS)
    for candidate in range(graph.size):
        clashes[candidate] = has(bounds.clashing[candidate >> 8], candidate & 255)
        is_propagated[candidate] = clashes[candidate]
    # Early clashes go first: their short steps cut the others short, which saves 2.5% on top1465.
    for turn in range(2 * graph.batches):
        batch = turn % graph.batches
        early = bounds.early[batch]
        for at in members(early if turn == batch else bounds.clashing[batch] & ~early):
            candidate = 256 * batch + at
            if candidate < graph.size:
                propagate(found, graph, 2 * candidate + 1)
                offer_contradiction(forcing, graph, 2 * candidate + 1)
                _bound_by_proof(bounds, graph, forcing, candidate)
    for constraint in range(CONSTRAINT_COUNT):
        if graph.sizes[constraint] < 2 or not _share_a_removal(bounds, graph, constraint):
            continue
        for index in range(graph.sizes[constraint]):
            candidate = graph.members[constraint][index]
            if not is_propagated[candidate]:
                is_propagated[candidate] = True
                propagate(found, graph, 2 * candidate + 1)
        offer_constraint(forcing, graph, graph.members[constraint][0], HOME_OF[constraint])
    for candidate in range(graph.size):
        if can_act(forcing, graph, candidate) and _must_try_off(bounds, graph, candidate, clashes):
            propagate(found, graph, 2 * candidate)
            offer_contradiction(forcing, graph, 2 * candidate)
            if cell_size(graph, candidate) > 2:
                if not is_propagated[candidate]:
                    propagate(found, graph, 2 * candidate + 1)
                offer_double(forcing, graph, candidate)


@inline
def search_by_singles(
    bounds: Bounds, forcing: Forcing, graph: Graph, propagate: Any, found: Findings
) -> None:
    """Call `search_screened` for a search that has no inner rules."""
    begin_bounds(bounds, graph)
    for batch in range(graph.batches):
        close_singles(bounds, graph, batch)
    turn_over(graph.batches, bounds.off, bounds.struck)
    search_screened(bounds, forcing, graph, propagate, found)
