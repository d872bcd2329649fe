"""Multiple chains: every member of a constraint implies the same literal, over the fixed links.

Chains reverse: "A on" reaches "Z off" exactly as "Z on" reaches "A off". So with a lane for each Z,
the lanes in which a constraint's members are all off are its conclusions, and the number of sweeps
gives the weights. Only constraints that could hold a best step are then propagated, to break ties.
"""

from fastchain.jit.decorators import inline, kernel
from fastchain.jit.layout import I64, LANES, U8, U16, View, array, record
from fastchain.jit.vectors import has, members
from fastchain.jit.views import clear, copy
from fastchain.scales.explainer.finders.forcing_steps import (
    EVERY_STEP,
    FIXED,
    THE_BEST,
    Forcing,
    begin,
    offer_constraint,
)
from fastchain.scales.explainer.finders.graph import (
    HOME_OF,
    ROOM,
    Graph,
    cell_size,
    lane,
)
from fastchain.scales.explainer.finders.links import (
    LINKS,
    find_mixed_nodes,
)
from fastchain.scales.explainer.finders.propagation import STATIC, UNDERIVED, advance, assume
from fastchain.sudoku.geometry import CONSTRAINT_COUNT, NO_LANES

_MOST_SWEEPS = 83  # without a clash, a lane turns on at most one candidate in each cell
_SOURCE = record(concluded=LANES, first=I64, home=I64, constraint=I64, is_needed=I64)
_CONCLUSION = record(source=U16, candidate=U16, weight=U16)

MULTIPLE = record(
    links=LINKS,
    on=array(LANES, ROOM),
    reached=array(LANES, ROOM),  # `on`, with what the sweep in hand adds
    taken=array(LANES, CONSTRAINT_COUNT),  # [constraint]: the lanes that have turned a member on
    history=array(LANES, _MOST_SWEEPS, ROOM),  # [sweep][candidate]: the lanes that turn it off
    source_count=I64,
    sources=array(_SOURCE, CONSTRAINT_COUNT + 1),
    conclusion_count=I64,
    conclusions=array(_CONCLUSION, CONSTRAINT_COUNT * ROOM),
    lightest=array(U16, ROOM),  # [candidate]: the least weight that removes it
    best=I64,  # the least weight in `lightest`
    is_propagated=array(U8, ROOM),
)


@kernel
def _list_sources(multiple: View, graph: Graph, least_size: int) -> None:
    """List the constraints that Sudoku Explainer tries: the first member's cell has 3+ digits."""
    listed = 0
    for constraint in range(CONSTRAINT_COUNT):
        source, size = multiple.sources[listed], graph.sizes[constraint]
        first = graph.members[constraint][0] if size else 0
        source.first, source.home, source.constraint, source.is_needed = (
            first,
            HOME_OF[constraint],
            constraint,
            False,
        )
        listed += (size >= least_size) & (cell_size(graph, first) >= 3)
    multiple.source_count = listed


@inline
def _note_conclusions(multiple: View, graph: Graph, batch: int, sweep: int) -> None:
    for index in range(multiple.source_count):
        source = multiple.sources[index]
        candidates, size = graph.members[source.constraint], graph.sizes[source.constraint]
        off = multiple.history[sweep]
        fresh = off[candidates[0]] & off[candidates[1]] & off[candidates[2]] & ~source.concluded
        if not fresh:
            continue
        for member in range(3, size):
            fresh &= off[candidates[member]]
        source.concluded |= fresh
        for offset in members(fresh):
            weight, candidate = 2 * size, 256 * batch + offset
            for earlier in range(sweep):
                for member in range(size):
                    weight += 2 * (not has(multiple.history[earlier][candidates[member]], offset))
            conclusion = multiple.conclusions[multiple.conclusion_count]
            conclusion.source, conclusion.candidate, conclusion.weight = index, candidate, weight
            multiple.conclusion_count += 1
            multiple.lightest[candidate] = min(multiple.lightest[candidate], weight)
            multiple.best = min(multiple.best, weight)


@kernel
def _measure(multiple: View, graph: Graph, batch: int, only_best: bool) -> bool:
    """Note the removals of one batch of candidates. Return False if a clash spoils the weights."""
    links, on, reached, taken = multiple.links, multiple.on, multiple.reached, multiple.taken
    copy(taken, graph.lanes[batch])
    for candidate in range(graph.size):
        on[candidate] = reached[candidate] = lane(candidate, batch)
    for index in range(multiple.source_count):
        multiple.sources[index].concluded = NO_LANES
    for sweep in range(_MOST_SWEEPS):
        off = multiple.history[sweep]
        for candidate in range(graph.size):
            homes = graph.homes[candidate]
            seen = taken[homes[0]] | taken[homes[1]] | taken[homes[2]] | taken[homes[3]]
            off[candidate] = seen & ~on[candidate]
        for index in range(links.strong_count):
            reached[links.strong[index][1]] |= off[links.strong[index][0]]
        moving = clashing = NO_LANES
        for index in range(links.node_count):
            node = links.nodes[index]
            fresh, on[node] = reached[node] & ~on[node], reached[node]
            moving |= fresh
            for home in range(4):
                clashing |= taken[graph.homes[node][home]] & fresh
                taken[graph.homes[node][home]] |= fresh
        if clashing:
            return False
        _note_conclusions(multiple, graph, batch, sweep)
        # A later step has a branch of 2 * sweep + 3 literals or more, and two other branches.
        if not moving or (only_best and 2 * sweep + 5 > multiple.best):
            break
    return True


@kernel
def _choose_sources(multiple: View, graph: Graph, only_best: bool) -> None:
    """Mark the constraints to propagate. Clashes occur only if static chains were left out."""
    _list_sources(multiple, graph, 3)  # without a clash, two members conclude nothing
    find_mixed_nodes(multiple.links, graph)
    multiple.conclusion_count, multiple.best = 0, UNDERIVED
    for candidate in range(graph.size):
        multiple.lightest[candidate] = UNDERIVED
    for batch in range(graph.batches):
        if not _measure(multiple, graph, batch, only_best):
            _list_sources(multiple, graph, 2)
            for index in range(multiple.source_count):
                multiple.sources[index].is_needed = True
            return
    for index in range(multiple.conclusion_count):
        conclusion = multiple.conclusions[index]
        source = multiple.sources[conclusion.source]
        # A placement next to the candidate may weigh one less in each branch.
        least = conclusion.weight - graph.sizes[source.constraint]
        to_beat = multiple.best if only_best else multiple.lightest[conclusion.candidate]
        source.is_needed |= least <= to_beat


@kernel
def search_multiple(multiple: View, forcing: Forcing, graph: Graph, only_best: bool) -> None:
    """Offer the cell and region steps to `forcing`."""
    begin(forcing, graph, THE_BEST if only_best else EVERY_STEP, FIXED)
    _choose_sources(multiple, graph, only_best)
    clear(multiple.is_propagated)
    for index in range(multiple.source_count):
        source = multiple.sources[index]
        if not source.is_needed:
            continue
        for member in range(graph.sizes[source.constraint]):
            candidate = graph.members[source.constraint][member]
            if not multiple.is_propagated[candidate]:
                multiple.is_propagated[candidate] = True
                proof = forcing.proofs[2 * candidate + 1]
                assume(graph, forcing.work, proof, 2 * candidate + 1)
                advance(
                    graph, forcing.work, proof, STATIC, multiple.best if only_best else UNDERIVED
                )
        offer_constraint(forcing, graph, source.first, source.home)
