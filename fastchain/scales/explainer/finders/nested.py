"""Dynamic chains with helper rules.

When a propagation comes to a standstill, the rules are tried in order on the working grid: the
position less what has been struck. The first that yields anything has all its removals queued, and
propagation goes on. A removal's parents are the struck candidates without which the rule would
not apply.

level 1   intersections, hidden pairs, naked pairs, X-Wings
level 2   and static chains
level 3   and static chains, multiple chains
level 4   and dynamic chains
level 5   and dynamic chains, level 2
"""

from fastchain.finders.reporting import finder
from fastchain.machine.jit import inline, kernel
from fastchain.machine.layout import I64, LANES, U8, U16, View, array, record, table
from fastchain.machine.vectors import count, has, members
from fastchain.machine.views import address_of, clear, copy, store, view_as
from fastchain.scales.explainer.finders.basics import (
    CLAIMING,
    FISH,
    HIDDEN,
    NAKED,
    POINTING,
    list_patterns,
    main_parts,
    next_pattern,
)
from fastchain.scales.explainer.finders.dynamic import search_unhelped
from fastchain.scales.explainer.finders.forcing import (
    FIRST_HYPOTHESIS,
    FORCING,
    NESTED,
    SUPPORT,
    WITH_MULTIPLE,
    begin,
    complexity_of,
    next_hypothesis,
    outline_forcing,
    report,
)
from fastchain.scales.explainer.finders.graph import (
    BATCHES,
    GRAPH,
    NO_HINT,
    ROOM,
    build,
    graph_of,
    lane,
)
from fastchain.scales.explainer.finders.multiple import MULTIPLE, search_multiple
from fastchain.scales.explainer.finders.outlook import OUTLOOK, begin_outlook
from fastchain.scales.explainer.finders.outlook_chains import INNER_LINKS, close_outlook
from fastchain.scales.explainer.finders.propagation import (
    DYNAMIC,
    NO_CLASH,
    UNDERIVED,
    advance,
    assume,
    cause,
    parent_of,
)
from fastchain.scales.explainer.finders.screening import search_screened
from fastchain.scales.explainer.finders.static import (
    STATIC,
    literal_count,
    outline_static,
    search_static,
)
from fastchain.scales.explainer.layouts import HINT, OUTLINE
from fastchain.scales.layouts import JOB
from fastchain.sudoku.geometry import (
    ALL_DIGITS,
    ALL_HOUSES,
    CELL,
    HOUSE,
    HOUSE_AT,
    HOUSE_MASKS,
    NO_CELLS,
    NO_LANES,
    SPOT_BITS,
)
from fastchain.sudoku.layouts import POSITION

_WITH_DYNAMIC, _WITH_NESTED = 4, 5
# Helper hints that remove something new, in one search. More are an error. The most seen
# is about 13,000, among puzzles rated up to 11.9.
_MOST_SUPPORTS = 72_000
_RULES = table(U8, [CLAIMING, HIDDEN, NAKED, FISH])  # pointing goes with claiming
_MIXER = 0x2545F4914F6CDD1D  # an odd multiplier that spreads bits, for 64-bit signatures

# One depth of search.
_FRAME = record(
    real=I64,  # the address of the position that is searched
    working=POSITION,
    changed=array(I64, 4),  # [basic rule]: the houses and digits struck since it last ran
    inner=GRAPH,  # of the working grid
    struck=array(LANES, BATCHES),
    parents=array(LANES, BATCHES),  # of the hint in hand
    is_kept=I64,  # whether that is among the supports, which it is from its first new removal
    order=array(U16, ROOM),
    supports=array(SUPPORT, _MOST_SUPPORTS),
    forcing=FORCING,
)
_SCRATCH = record(
    hint=HINT,
    graph=GRAPH,
    static=STATIC,
    multiple=MULTIPLE,
    outline=OUTLINE,
    outlook=OUTLOOK,
    inner_links=INNER_LINKS,
    frames=array(_FRAME, 2),
)


@kernel
def _strike(frame: View, graph: View, first: int) -> int:
    """Bring the working grid up to date from a place in the queue. Returns what changed."""
    work, position, changed = frame.forcing.work, frame.working, 0
    for index in range(first, work.tail):
        candidate = work.offs[index]
        cell = graph.homes[candidate][0]
        digit, houses = graph.code[candidate] - 9 * cell, HOUSE_AT[cell]
        position.cells[cell] ^= 1 << digit
        position.places[digit] ^= CELL[cell]
        store(position.spots[digit], view_as(position.spots[digit], HOUSE_MASKS) ^ SPOT_BITS[cell])
        frame.struck[candidate >> 8] |= lane(candidate & 255, 0)
        changed |= 1 << 32 + digit | 1 << houses[0] | 1 << houses[1] | 1 << houses[2]
    return changed


@inline
def _rely_on(frame: View, graph: View, group: int) -> None:
    """Make a group's struck members parents of the hint in hand."""
    for batch in range(graph.batches):
        frame.parents[batch] |= graph.lanes[batch][group] & frame.struck[batch]


@kernel
def _add_support(found: View, frame: View, graph: View, complexity: int, signature: int) -> bool:
    """Write the hint in hand after the supports. False if it has no parent."""
    forcing, parents = frame.forcing, NO_LANES
    for batch in range(graph.batches):
        parents |= frame.parents[batch]
    found.overflow |= forcing.support_count == _MOST_SUPPORTS
    if not parents or found.overflow:
        return False
    support = frame.supports[forcing.support_count]
    support.parents, support.complexity, support.signature = frame.parents, complexity, signature
    frame.is_kept = False
    return True


@kernel
def _queue(frame: View, graph: View, proof: View, code: int) -> None:
    """Queue a removal of the hint that was added last."""
    forcing, work, candidate = frame.forcing, frame.forcing.work, graph.number[code]
    if proof.weights[2 * candidate] != UNDERIVED:
        return
    weight = 1
    for batch in range(graph.batches):
        ancestors = frame.parents[batch]
        for source in range(graph.batches):
            for index in members(frame.parents[source]):
                ancestors |= work.ancestors[batch][parent_of(proof, 256 * source + index)]
        work.ancestors[batch][candidate] = ancestors
        weight += count(ancestors)
    proof.weights[2 * candidate] = weight
    forcing.support_count += not frame.is_kept
    frame.is_kept = True
    how = forcing.support_count - proof.supports  # one for each removal at most, so it fits a cause
    proof.causes[candidate] = cause(candidate, work.tail + work.on_count, how)
    work.offs[work.tail] = candidate
    work.tail += 1


@kernel
def _use_patterns(found: View, frame: View, graph: View, proof: View, kind: int) -> None:
    """Queue the removals of all patterns of one basic rule, in order."""
    listed = list_patterns(frame.working, found, kind, 2)
    for _ in range(listed):
        pattern = next_pattern(found, listed)
        clear(frame.parents)
        _pattern_parents(frame, graph, pattern, kind)
        if not _add_support(found, frame, graph, 0, 0):
            continue
        cells = NO_CELLS
        for digit in range(9):
            cells |= pattern.remove[digit]
        for cell in members(cells):
            for digit in members(frame.working.cells[cell]):
                if has(pattern.remove[digit], cell):
                    _queue(frame, graph, proof, 9 * cell + digit)


@kernel
def _pattern_parents(frame: View, graph: View, pattern: View, kind: int) -> None:
    """The struck candidates that would spoil a pattern."""
    (digits, own, base, cover), cells = main_parts(pattern), NO_CELLS
    for house in members(base):
        cells |= HOUSE[house]
    for house in members(cover):
        cells &= ~HOUSE[house]
    if kind == HIDDEN:
        cells &= ~own
    elif kind == NAKED:
        digits, cells = ALL_DIGITS & ~digits, own
    real = view_as(frame.real, POSITION)
    for digit in members(digits):
        for cell in members(cells & real.places[digit]):
            candidate = graph.number[9 * cell + digit]
            frame.parents[candidate >> 8] |= lane(candidate & 255, 0)


@kernel
def _use_basics(found: View, frame: View, graph: View, proof: View) -> bool:
    """Try the rules of level 1, and say whether one of them queued anything."""
    work, changed = frame.forcing.work, frame.changed
    for rule in range(4):
        found.changed_houses, found.changed_digits = changed[rule] & ALL_HOUSES, changed[rule] >> 32
        changed[rule] = 0
        if rule == 0:
            _use_patterns(found, frame, graph, proof, POINTING)
        _use_patterns(found, frame, graph, proof, _RULES[rule])
        if work.tail > work.head:
            return True
    return False


@kernel
def _sort_removals(order: View, ranks: View, size: int) -> int:
    """List the candidates that some hint removes, by its rank. Returns how many."""
    listed = 0
    for candidate in range(size):
        rank, place = ranks[candidate], listed
        if rank == NO_HINT:
            continue
        while place and ranks[order[place - 1]] > rank:
            order[place] = order[place - 1]
            place -= 1
        order[place] = candidate
        listed += 1
    return listed


@kernel
def _add_outline(found: View, frame: View, graph: View, outline: View, complexity: int) -> bool:
    """Add an inner hint. Its signature tells it from any whose branches list other literals."""
    clear(frame.parents)
    for index in range(outline.group_count):
        _rely_on(frame, graph, outline.groups[index])
    signature = 0
    for branch in range(outline.branches):
        signature = ~signature
        for index in range(outline.lengths[branch]):
            signature = (signature ^ outline.literals[branch][index]) * _MIXER
            signature ^= signature >> 32 & 0xFFFFFFFF
    return _add_support(found, frame, graph, complexity, signature)


@kernel
def _use_chains(found: View, frame: View, graph: View, proof: View, are_static: bool) -> bool:
    """Queue the removals of the inner search that has just run, in the order of their hints."""
    scratch = view_as(found.scratch, _SCRATCH)
    forcing, inner = scratch.frames[1].forcing, frame.inner
    ranks = scratch.static.ranks if are_static else forcing.ranks
    last, has_parents = NO_HINT, False
    for index in range(_sort_removals(frame.order, ranks, inner.size)):
        rank = ranks[frame.order[index]]
        if rank != last and are_static:
            outline_static(scratch.static, inner, frame.working, rank, scratch.outline)
            has_parents = _add_outline(found, frame, graph, scratch.outline, literal_count(rank))
        elif rank != last:
            outline_forcing(forcing, inner, rank, scratch.outline, False)
            has_parents = _add_outline(found, frame, graph, scratch.outline, complexity_of(rank))
        last = rank
        if has_parents:
            _queue(frame, graph, proof, inner.code[frame.order[index]])
    return frame.forcing.work.tail > frame.forcing.work.head


@kernel
def _help_statically(found: View, frame: View, graph: View, proof: View) -> bool:
    scratch = view_as(found.scratch, _SCRATCH)
    search_static(scratch.static, frame.inner, frame.working)
    return _use_chains(found, frame, graph, proof, True)


@kernel
def _begin(frame: View, graph: View, position: View, level: int, only_best: bool) -> None:
    begin(frame.forcing, graph, only_best, level)
    frame.real, frame.forcing.supports = address_of(position), address_of(frame.supports)


@kernel
def _assume(frame: View, graph: View, hypothesis: int) -> View:
    """Begin a propagation, and return its proof."""
    proof = frame.forcing.proofs[hypothesis]
    assume(graph, frame.forcing.work, proof, hypothesis)
    proof.supports = frame.forcing.support_count
    copy(frame.working, view_as(frame.real, POSITION))
    clear(frame.struck)
    clear(frame.changed)
    return proof


@kernel
def _needs_chains(found: View, frame: View, graph: View, proof: View) -> bool:
    """Propagate with the basic rules. True at a standstill if there are chain rules to try."""
    work = frame.forcing.work
    while not found.overflow and not (found.job and view_as(found.job, JOB).cancelled):
        first = work.head
        advance(graph, work, proof, DYNAMIC, UNDERIVED)
        if proof.clash != NO_CLASH:
            break
        change = _strike(frame, graph, first)
        found.clock += 1
        for rule in range(4):
            frame.changed[rule] |= change
        if not _use_basics(found, frame, graph, proof):
            if frame.forcing.level < NESTED:
                break
            build(frame.inner, frame.working)
            return True
    return False


@kernel
def _search_level_two(found: View, frame: View, graph: View, position: View) -> None:
    """The inner search of level 5. Kernels cannot recurse mutually, so it has its own loop."""
    _begin(frame, graph, position, NESTED, False)
    hypothesis = FIRST_HYPOTHESIS
    while hypothesis >= 0:
        proof = _assume(frame, graph, hypothesis)
        while _needs_chains(found, frame, graph, proof):
            if not _help_statically(found, frame, graph, proof):
                break
        hypothesis = next_hypothesis(frame.forcing, graph, hypothesis)


@kernel
def _help(found: View, frame: View, graph: View, proof: View) -> bool:
    """Try the chain rules of the outer search's level."""
    scratch, level = view_as(found.scratch, _SCRATCH), frame.forcing.level
    below = scratch.frames[1]
    if level < _WITH_DYNAMIC:
        if _help_statically(found, frame, graph, proof):
            return True
        if level != WITH_MULTIPLE:
            return False
        search_multiple(scratch.multiple, below.forcing, frame.inner, False)
        return _use_chains(found, frame, graph, proof, False)
    search_unhelped(below.forcing, frame.inner, False)
    if _use_chains(found, frame, graph, proof, False):
        return True
    if level != _WITH_NESTED:
        return False
    _search_level_two(found, below, frame.inner, frame.working)
    return _use_chains(found, frame, graph, proof, False)


@kernel
def _propagate(found: View, graph: View, hypothesis: int) -> None:
    frame = view_as(found.scratch, _SCRATCH).frames[0]
    proof = _assume(frame, graph, hypothesis)
    while _needs_chains(found, frame, graph, proof):
        if not _help(found, frame, graph, proof):
            break


@finder
def nested_chain(position: View, found: View, level: int) -> None:
    """The least complex dynamic hint, with the helper rules of a level from 1 to 5.

    The pattern is as `forcing.report` says. Branches list only the outer literals.
    """
    scratch = view_as(found.scratch, _SCRATCH)
    frame, graph = scratch.frames[0], graph_of(position, found)
    _begin(frame, graph, position, level, True)
    prunes, found.prunes = found.prunes, False  # a working grid need not fit the solution
    if prunes and level <= WITH_MULTIPLE:
        begin_outlook(scratch.outlook, graph)
        close_outlook(found, scratch.inner_links, scratch.outlook, graph, position, level)
        search_screened(scratch.outlook, frame.forcing, graph, _propagate, found)
    else:
        hypothesis = FIRST_HYPOTHESIS
        while hypothesis >= 0:
            _propagate(found, graph, hypothesis)
            hypothesis = next_hypothesis(frame.forcing, graph, hypothesis)
    found.prunes = prunes
    report(frame.forcing, graph, found)
