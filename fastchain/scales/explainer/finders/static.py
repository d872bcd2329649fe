"""Static cycles and chains: alternating links that the position already has.

A chain from "A on" to "A off" removes A, and one from "A off" to "A on" places it. A cycle is
true one way round or the other, so a digit leaves every other cell that sees it both on and off.

Lanes give the length of every chain without tracing any. Cycles must be walked, because those that
Sudoku Explainer's search misses do not count. Few starts need a walk: if a cycle of C literals
removes Z, then "Z on" runs round it both ways, and so reaches "Z off" within C + 2 literals.
"""

from fastchain.finders.chains.pruned_loops import has_any_chain
from fastchain.finders.findings import conclude, finder
from fastchain.finders.layouts import Findings
from fastchain.finders.screens import promising_digits
from fastchain.jit.decorators import inline, kernel
from fastchain.jit.layout import I64, LANES, U16, Lanes, View, array, record
from fastchain.jit.vectors import has, highest, lowest, members
from fastchain.jit.views import clear, local, view_as
from fastchain.scales.explainer.finders.graph import (
    BATCHES,
    GRAPH,
    NO_STEP,
    ROOM,
    Graph,
    add_branch,
    begin_outline,
    graph_of,
    lane,
    length_extra,
    neighbour_lanes,
    outline_extent,
    partner,
    rely_on,
)
from fastchain.scales.explainer.finders.links import (
    LINKS,
    MIXED,
    WALK,
    WAVE,
    Links,
    X,
    Y,
    begin_walk,
    find_mixed_links,
    find_x_links,
    find_y_links,
    first_weak_home,
    hops_of,
    reach,
    spread_off,
    spread_on,
    trace_back,
)
from fastchain.scales.explainer.finders.static_ranks import (
    CHAIN_KIND,
    CYCLE_KIND,
    FROM_OFF,
    FROM_ON,
    kind_of,
    least_rank,
    literal_count,
    rank_parts,
)
from fastchain.scales.explainer.layouts import (
    CHAIN,
    CYCLE,
    STEP,
    X_CHAIN,
    X_CYCLE,
    Y_CYCLE,
)
from fastchain.sudoku.geometry import ALL_DIGITS, CELL, CELLS, NO_CELLS, NO_LANES, PEERS
from fastchain.sudoku.layouts import Position

_ALL_KINDS = 0b11111
_FAR = 62  # in a set of half lengths, this bit stands for all lengths from here up

STATIC_SEARCH = record(
    kinds=I64,  # the set of kinds to look for
    only_best=I64,
    best=I64,  # the lowest rank of all
    ranks=array(I64, ROOM),  # [candidate]: the lowest rank of a step that removes it
    links=array(LINKS, 3),
    wave=WAVE,
    neighbours=array(LANES, ROOM),  # [node]
    partners=array(LANES, ROOM),  # [node]
    own=array(LANES, ROOM),  # [node]: its lane, if that is in the batch
    returns=array(LANES, BATCHES, _FAR + 1),  # [half length]: the lanes that return to their starts
    matters=array(I64, ROOM),  # [node]: the half lengths at which a cycle through it could matter
    halves=array(I64, BATCHES),  # how many half lengths were measured
    walk=WALK,
    path=array(U16, 2 * ROOM),
)
_SCRATCH = record(step=STEP, graph=GRAPH, static=STATIC_SEARCH)


@inline
def _offer(static: View, candidate: int, rank: int) -> None:
    static.ranks[candidate] = min(static.ranks[candidate], rank)
    static.best = min(static.best, rank)


@kernel
def _offer_placement(static: View, graph: Graph, candidate: int, rank: int) -> None:
    cell = graph.homes[candidate][0]
    static.best = min(static.best, rank)
    for index in range(graph.sizes[cell]):
        if graph.members[cell][index] != candidate:
            _offer(static, graph.members[cell][index], rank)


@kernel
def _still_wanted(static: View, lanes: Lanes, batch: int, rank: int) -> Lanes:
    """Return the candidates in `lanes` that no step of a lower rank removes."""
    for index in members(lanes):
        if static.ranks[256 * batch + index] < rank:
            lanes ^= lane(index, 0)
    return lanes


@kernel
def _measure(static: View, links: Links, graph: Graph, batch: int) -> bool:
    """Offer the chains of one batch of starts, and note where a cycle could matter.

    Return whether any start turns itself off.
    """
    wave, link_set = static.wave, links.link_set
    chain_kind, cycle_kind = CHAIN_KIND[link_set], CYCLE_KIND[link_set]
    chains, cycles = static.kinds >> chain_kind & 1, static.kinds >> cycle_kind & 1
    for index in range(links.node_count):
        node = links.nodes[index]
        seen = neighbour_lanes(graph, node, batch, first_weak_home(links))
        static.neighbours[node] = wave.newly_off[node] = seen
        static.partners[node] = wave.newly_on[node] = wave.off[node] = NO_LANES
        wave.on[node] = static.own[node] = lane(node, batch)
    for index in range(links.strong_count):
        static.partners[links.strong[index][0]] |= lane(links.strong[index][1], batch)
    # `false` holds the starts that turn themselves off; `wanted`, those a cycle may remove first.
    false = wanted = NO_LANES
    returns, static.halves[batch] = static.returns[batch], 0
    half = 1  # this sweep closes cycles of 2 * half literals, and chains of two more
    while not static.only_best or least_rank(cycle_kind, 2 * half, link_set) < static.best:
        spread_on(links, wave)
        moving = fallen = returning = closing = NO_LANES
        rank = least_rank(chain_kind, 2 * half + 2, link_set)
        for index in range(links.node_count):
            node = links.nodes[index]
            returning |= wave.newly_on[node] & static.own[node]
            fresh = wave.newly_on[node] = wave.newly_on[node] & ~wave.on[node]
            wave.on[node] |= fresh
            wave.off[node] |= wave.newly_off[node]
            wave.newly_off[node] = NO_LANES
            moving |= fresh
            fallen |= fresh & static.neighbours[node]
            closing |= fresh & static.partners[node]
        returns[min(half, _FAR)] = returning | (returns[_FAR] if half > _FAR else NO_LANES)
        static.halves[batch] = half
        for index in range(links.node_count if closing and chains else 0):
            node = links.nodes[index]
            if wave.newly_on[node] & static.partners[node]:
                _offer_placement(static, graph, node, rank | node << 16 | FROM_OFF)
        fallen &= ~false
        false |= fallen
        for index in members(fallen if chains else NO_LANES):
            start = 256 * batch + index
            _offer(static, start, rank | start << 16 | FROM_ON)
        cycle_rank = least_rank(cycle_kind, 2 * half, link_set)
        wanted = _still_wanted(static, wanted | fallen, batch, cycle_rank)
        for index in range(links.node_count if wanted and cycles and half > 1 else 0):
            node = links.nodes[index]
            static.matters[node] |= bool(wave.on[node] & wave.off[node] & wanted) << min(half, _FAR)
        if not moving:
            break
        spread_off(links, wave)
        half += 1
    return bool(false)


@kernel
def _offer_cycle(static: View, graph: Graph, position: Position, length: int, rank: int) -> None:
    seeing, cells, digits = local(CELLS, 18), NO_CELLS, 0  # [2 * digit, plus 1 if on]
    clear(seeing)
    for index in range(length):
        cell = graph.homes[static.path[index] >> 1][0]
        digit = graph.ordinal[static.path[index] >> 1] - 9 * cell
        seeing[2 * digit + (static.path[index] & 1)] |= PEERS[cell]
        cells |= CELL[cell]
        digits |= 1 << digit
    for digit in members(digits):
        losers = seeing[2 * digit] & seeing[2 * digit + 1] & position.places[digit] & ~cells
        for cell in members(losers):
            _offer(static, graph.number[9 * cell + digit], rank)


@kernel
def _walk_cycles(
    static: View,
    links: Links,
    graph: Graph,
    position: Position,
    start: int,
    lengths: int,
    sought: int,
) -> int:
    """Offer the cycles from a start whose half lengths are in the set `lengths`.

    If `sought` is not -1, write that cycle backwards in `path` instead, and return its length.
    """
    walk, kind = static.walk, CYCLE_KIND[links.link_set]
    tail = layer_end = begin_walk(walk, links, 2 * start + 1)
    head, half, closed = 0, 1, 0
    while head < tail and min(half, _FAR) <= highest(lengths):
        first, last = hops_of(links, graph, walk.queue[head])
        for index in range(first, last):
            off, on = links.hops[index][0], links.hops[index][1]
            tail = reach(walk, tail, head, off, on)
            if on != start or not lengths >> min(half, _FAR) & 1:
                continue
            static.path[0] = 2 * off
            length, repeats = trace_back(walk, head, static.path, 1), False
            for earlier in range(1, half):
                repeats |= static.path[2 * earlier] == 2 * off
            if repeats:
                continue
            if closed == sought:
                return length
            if sought < 0:
                rank = least_rank(kind, length, links.link_set) | start << 16 | closed
                _offer_cycle(static, graph, position, length, rank)
            closed += 1
        head += 1
        if head == layer_end:
            half, layer_end, closed = half + 1, tail, 0
    return 0


@kernel
def _walk_chain(static: View, links: Links, graph: Graph, literal: int) -> int:
    """Write the shortest chain to a literal's opposite backwards in `path`; return its length."""
    walk, start = static.walk, literal >> 1
    head, tail = 0, begin_walk(walk, links, literal)
    while head < tail:
        first, last = hops_of(links, graph, walk.queue[head])
        known = tail
        for index in range(first, last):
            tail = reach(walk, tail, head, links.hops[index][0], links.hops[index][1])
        for place in range(known, tail):
            home = _shared_home(graph, walk.queue[place], start, first_weak_home(links))
            if literal & 1 and home < 4:
                static.path[0] = 2 * start
                return trace_back(walk, place, static.path, 1)
            if walk.queue[place] == start:
                return trace_back(walk, place, static.path, 0)
        head += 1
    return 0


@inline
def _shared_home(graph: Graph, one: int, other: int, first_home: int) -> int:
    """Return the first home that two candidates share, or 4 if they share none."""
    shared = 1 << 4
    for home in range(4):
        shared |= (graph.homes[one][home] == graph.homes[other][home]) << home
    return lowest(shared >> first_home << first_home)


@kernel
def _search_links(static: View, graph: Graph, position: Position, link_set: int) -> bool:
    """Offer the steps of one link set. Return whether any start turns itself off."""
    links, any_false = static.links[link_set], False
    for index in range(links.node_count):
        static.matters[links.nodes[index]] = 0
    for batch in range(graph.batches):
        any_false |= _measure(static, links, graph, batch)
    for index in range(links.node_count if any_false else 0):
        node = links.nodes[index]
        lengths, batch = 0, node >> 8
        for half in members(static.matters[node]):
            is_measured = half <= static.halves[batch]
            lengths |= (is_measured and has(static.returns[batch][half], node & 255)) << half
        while lengths and static.only_best:
            longest = least_rank(CYCLE_KIND[link_set], 2 * highest(lengths), link_set)
            if longest | node << 16 < static.best:
                break
            lengths ^= 1 << highest(lengths)
        if lengths:
            _walk_cycles(static, links, graph, position, node, lengths, -1)
    return any_false


@kernel
def _begin(static: View, graph: Graph, kinds: int, only_best: bool) -> None:
    static.kinds, static.only_best, static.best = kinds, only_best, NO_STEP
    for candidate in range(graph.size):
        static.ranks[candidate] = NO_STEP


@kernel
def _search_mixed(static: View, graph: Graph, position: Position) -> bool:
    """Search the mixed links. They include the others, so False means that no set has a step."""
    find_mixed_links(static.links[MIXED], graph)
    return _search_links(static, graph, position, MIXED)


@kernel
def search_static(static: View, graph: Graph, position: Position) -> None:
    """Fill `static.ranks` from the steps of all kinds."""
    _begin(static, graph, _ALL_KINDS, False)
    if _search_mixed(static, graph, position):
        find_x_links(static.links[X], graph, position, ALL_DIGITS)
        _search_links(static, graph, position, X)
        find_y_links(static.links[Y], graph, position)
        _search_links(static, graph, position, Y)


@kernel
def _search_best(
    static: View, graph: Graph, position: Position, found: Findings, kinds: int
) -> None:
    """Find the best step of the given kinds. X links are searched only in promising digits."""
    _begin(static, graph, kinds, True)
    if kinds & (1 << X_CYCLE | 1 << X_CHAIN):
        digits = promising_digits(position, found)
        if digits:
            find_x_links(static.links[X], graph, position, digits)
        if not digits or not _search_links(static, graph, position, X):
            found.changed_digits = 0
    could_win = kinds & (1 << CYCLE | 1 << CHAIN) != 0 and least_rank(CYCLE, 0, MIXED) < static.best
    if could_win and not _search_mixed(static, graph, position) and static.best == NO_STEP:
        return
    if kinds & 1 << Y_CYCLE:
        find_y_links(static.links[Y], graph, position)
        _search_links(static, graph, position, Y)


@kernel
def outline_static(
    static: View, graph: Graph, position: Position, rank: int, outline: View
) -> None:
    """Trace a step as one branch from its start. A cycle ends with its start again."""
    link_set, start, which = rank_parts(rank)
    links, path = static.links[link_set], static.path
    if which >= FROM_ON:
        length = _walk_chain(static, links, graph, 2 * start + (which == FROM_ON))
    else:
        lengths = 1 << min(literal_count(rank) >> 1, _FAR)
        length = _walk_cycles(static, links, graph, position, start, lengths, which)
    for index in range(length >> 1):
        path[index], path[length - 1 - index] = path[length - 1 - index], path[index]
    if which < FROM_ON:
        path[length] = path[0]
        length += 1
    begin_outline(outline)
    add_branch(outline, graph, path, length)
    for index in range(1, length):
        before, candidate = path[index - 1] >> 1, path[index] >> 1
        home = _shared_home(graph, before, candidate, 0)
        while path[index] & 1 and partner(graph, before, home) != candidate:
            home += 1
        if path[index] & 1 or which < FROM_ON:
            rely_on(outline, graph.homes[candidate][home])


@finder
def static_chain(position: Position, found: Findings, kinds: int) -> None:
    """The lowest rated cycle or chain; then the shortest; then X, Y, mixed; then by its start.

    Pattern: `digits` and `cells` are those of the chain, and `complexity` counts its literals.
    """
    scratch = view_as(found.scratch, _SCRATCH)
    step, static = scratch.step, scratch.static
    if found.prunes and step.lacked_chains and not has_any_chain(position, found):
        return
    graph = graph_of(position, found)
    _search_best(static, graph, position, found, kinds)
    step.lacked_chains = static.best == NO_STEP
    if static.best == NO_STEP:
        return
    (_, start, which), complexity = rank_parts(static.best), literal_count(static.best)
    if which == FROM_OFF:
        found.place[graph.ordinal[start] % 9] = CELL[graph.ordinal[start] // 9]
    else:
        for candidate in range(graph.size):
            if static.ranks[candidate] == static.best:
                found.remove[graph.ordinal[candidate] % 9] |= CELL[graph.ordinal[candidate] // 9]
    step.kind = kind_of(static.best)
    step.extra, step.variant = length_extra(complexity), complexity
    found.length = complexity - (which >= FROM_ON)
    if found.log:
        outline_static(static, graph, position, static.best, step.outline)
        digits, cells = outline_extent(step.outline)
        conclude(found, digits=digits, cells=cells, complexity=complexity)
