"""The inner rules of a nested search, and their effect on one propagation.

The rules run on the working grid: the position without the struck candidates. Each inner step has
its removals queued. Their parents are the struck candidates without which the step would not apply.
"""

from typing import TypeAlias

from fastchain.finders.layouts import Findings
from fastchain.jit.decorators import inline, kernel
from fastchain.jit.layout import I64, LANES, U8, U16, View, array, record, table
from fastchain.jit.vectors import count, has, members
from fastchain.jit.views import address_of, clear, local, store, view_as
from fastchain.scales.explainer.finders.basics import list_patterns, main_parts, next_pattern
from fastchain.scales.explainer.finders.forcing_steps import (
    FORCING,
    SUPPORT,
    Forcing,
    complexity_of,
    outline_forcing,
)
from fastchain.scales.explainer.finders.graph import BATCHES, GRAPH, NO_STEP, ROOM, Graph, lane
from fastchain.scales.explainer.finders.multiple import MULTIPLE
from fastchain.scales.explainer.finders.propagation import UNDERIVED, Proof, cause, parent_of
from fastchain.scales.explainer.finders.reach_bounds import REACH_BOUNDS
from fastchain.scales.explainer.finders.reach_chains import INNER_LINKS
from fastchain.scales.explainer.finders.static import STATIC_SEARCH, outline_static
from fastchain.scales.explainer.finders.static_ranks import is_cycle, kind_of, literal_count
from fastchain.scales.explainer.layouts import (
    ANSWER,
    BY_PATTERN,
    BY_STATIC,
    CLAIMING,
    FISH,
    HIDDEN,
    INQUIRY,
    NAKED,
    OUTLINE,
    POINTING,
    STEP,
)
from fastchain.sudoku.geometry import (
    ALL_DIGITS,
    ALL_HOUSES,
    CELL,
    CELLS,
    COLUMNS,
    HOUSE,
    HOUSE_AT,
    HOUSE_MASKS,
    NO_CELLS,
    NO_LANES,
    PEERS,
    SPOT_BITS,
)
from fastchain.sudoku.layouts import POSITION, Position

# The most inner steps that remove something new, in one search. More are an error. The most seen
# is about 13,000, among puzzles rated up to 11.9.
_MOST_SUPPORTS = 72_000
_RULES = table(U8, [CLAIMING, HIDDEN, NAKED, FISH])  # pointing goes with claiming
_ANSWERS = array(ANSWER, 0)
_MIXER = 0x2545F4914F6CDD1D  # an odd multiplier that spreads bits, for 64-bit signatures

# The state of a search at one depth of nesting.
_FRAME = record(
    real=I64,  # the address of the position that is searched
    dialect=I64,  # REVISED or 0
    inquiry=I64,  # the address of an INQUIRY, or 0
    prunes=I64,  # whether searches may be screened, as in `found.prunes` of the caller
    working=POSITION,
    changed=array(I64, 4),  # [basic rule]: the houses and digits struck since it last ran
    inner=GRAPH,  # of the working grid
    struck=array(LANES, BATCHES),
    parents=array(LANES, BATCHES),  # of the current inner step
    is_kept=I64,  # whether that step has removed something new, and so counts among the supports
    order=array(U16, ROOM),
    supports=array(SUPPORT, _MOST_SUPPORTS),
    forcing=FORCING,
)
Frame: TypeAlias = View  # the name of a _FRAME in the annotations of kernels
SCRATCH = record(
    step=STEP,
    graph=GRAPH,
    static=STATIC_SEARCH,
    multiple=MULTIPLE,
    outline=OUTLINE,
    bounds=REACH_BOUNDS,
    inner_links=INNER_LINKS,
    frames=array(_FRAME, 2),
    plain=FORCING,  # for an inner search that has no inner rules of its own
)


@inline
def _key(cell: int, cells: int, turn: int) -> int:
    """Return a cell's sort key in the hash table where SukakuExplainer keeps a step's cells.

    A cell's bucket is its number modulo the table's size, and within a bucket cells stay as found.
    The table starts with 16 buckets, and doubles once it is over three quarters full.
    """
    buckets = 16 << (cells > 12) + (cells > 24) + (cells > 48)
    return cell % buckets << 7 | turn


@inline
def _insert(order: View, keys: View, start: int, place: int, item: int, key: int) -> None:
    """Insert an item in the sorted run from `start` to `place`, after any with the same key."""
    while place > start and keys[place - 1] > key:
        order[place], keys[place] = order[place - 1], keys[place - 1]
        place -= 1
    order[place], keys[place] = item, key


@kernel
def order_pattern(remove: View, is_hashed: int, by_columns: bool, order: View) -> int:
    """List the cells that lose a candidate, in the order to queue them, and return their number.

    Sudoku Explainer leaves the order to chance, so cell order stands in unless `is_hashed`.
    """
    cells, keys, listed = NO_CELLS, local(I64, 81), 0
    for digit in range(9):
        cells |= remove[digit]
    for cell in members(cells):
        key = _key(cell, count(cells), cell % 9 if by_columns else 0) if is_hashed else 0
        _insert(order, keys, 0, listed, cell, key)
        listed += 1
    return listed


@kernel
def order_cycle(
    outline: View, position: Position, graph: Graph, order: View, start: int, end: int
) -> None:
    """Sort a cycle's removals in hash order. They are found from its on literals, last first."""
    literals, length = outline.literals[0], outline.lengths[0]
    exposed, own = local(CELLS, 9), NO_CELLS  # [digit]: its places that see it off in the cycle
    clear(exposed)
    for index in range(length):
        cell, digit = divmod(literals[index] >> 1, 9)
        own |= CELL[cell]
        exposed[digit] |= NO_CELLS if literals[index] & 1 else PEERS[cell] & position.places[digit]
    turns, keys, losers = local(I64, 81), local(I64, 729), NO_CELLS
    for back in range(length >> 1):
        cell, digit = divmod(literals[length - 1 - 2 * back] >> 1, 9)
        for loser in members(PEERS[cell] & exposed[digit] & ~own & ~losers):
            turns[loser] = count(losers)
            losers |= CELL[loser]
    for place in range(start, end):
        cell = graph.homes[order[place]][0]
        _insert(order, keys, start, place, order[place], _key(cell, count(losers), turns[cell]))


@kernel
def strike(frame: Frame, graph: Graph, first: int) -> int:
    """Remove the queue from `first` on from the working grid. Return the changes as bits."""
    work, position, changed = frame.forcing.work, frame.working, 0
    for index in range(first, work.tail):
        candidate = work.offs[index]
        cell = graph.homes[candidate][0]
        digit, houses = graph.ordinal[candidate] - 9 * cell, HOUSE_AT[cell]
        position.cells[cell] ^= 1 << digit
        position.places[digit] ^= CELL[cell]
        store(position.spots[digit], view_as(position.spots[digit], HOUSE_MASKS) ^ SPOT_BITS[cell])
        frame.struck[candidate >> 8] |= lane(candidate & 255, 0)
        changed |= 1 << 32 + digit | 1 << houses[0] | 1 << houses[1] | 1 << houses[2]
    return changed


@inline
def _rely_on(frame: Frame, graph: Graph, constraint: int) -> None:
    """Make a constraint's struck members parents of the current inner step."""
    for batch in range(graph.batches):
        frame.parents[batch] |= graph.lanes[batch][constraint] & frame.struck[batch]


@kernel
def _add_support(
    found: Findings, frame: Frame, graph: Graph, complexity: int, signature: int
) -> bool:
    """Write the current step after the supports. Return False if it has no parent or no room."""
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
def _queue(frame: Frame, graph: Graph, proof: Proof, ordinal: int) -> None:
    """Queue a removal of the inner step that was added last, unless it is already derived."""
    forcing, work, candidate = frame.forcing, frame.forcing.work, graph.number[ordinal]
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
    how = forcing.support_count - proof.supports  # at most one per removal, so it fits a cause
    proof.causes[candidate] = cause(candidate, work.tail + work.on_count, how)
    work.offs[work.tail] = candidate
    work.tail += 1


@kernel
def _answer(frame: Frame, graph: Graph, first: int, rule: int, kind: int) -> int:
    """Begin an ANSWER and return its address; 0 if no removal from `first` on is wanted."""
    inquiry, work = view_as(frame.inquiry, INQUIRY), frame.forcing.work
    for index in range(first, work.tail):
        if inquiry.wanted[graph.ordinal[work.offs[index]]]:
            answer = view_as(inquiry.answers, _ANSWERS)[inquiry.count]
            answer.position, answer.rule, answer.kind = frame.working, rule, kind
            inquiry.count += 1
            return address_of(answer)
    return 0


@kernel
def _use_patterns(found: Findings, frame: Frame, graph: Graph, proof: Proof, kind: int) -> None:
    """Queue the removals of all patterns of one basic rule, in order."""
    listed = list_patterns(frame.working, found, kind, 2 | frame.dialect)
    for _ in range(listed):
        pattern = next_pattern(found, listed)
        clear(frame.parents)
        _pattern_parents(frame, graph, pattern, kind)
        if not _add_support(found, frame, graph, 0, 0):
            continue
        first, by_columns = (
            frame.forcing.work.tail,
            kind == FISH and main_parts(pattern)[3] >> COLUMNS != 0,
        )
        for index in range(order_pattern(pattern.remove, frame.dialect, by_columns, frame.order)):
            cell = frame.order[index]
            for digit in members(frame.working.cells[cell]):
                if has(pattern.remove[digit], cell):
                    _queue(frame, graph, proof, 9 * cell + digit)
        answer = _answer(frame, graph, first, BY_PATTERN, kind) if frame.inquiry else 0
        if answer:
            view_as(answer, ANSWER).pattern = pattern


@kernel
def _pattern_parents(frame: Frame, graph: Graph, pattern: View, kind: int) -> None:
    """Make parents of the struck candidates that would spoil a pattern."""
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
def use_basics(found: Findings, frame: Frame, graph: Graph, proof: Proof) -> bool:
    """Try the rules of level 1, and return whether one of them queued a removal."""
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
    """List the candidates that some step removes, sorted by rank, and return their number."""
    listed = 0
    for candidate in range(size):
        rank, place = ranks[candidate], listed
        if rank == NO_STEP:
            continue
        while place and ranks[order[place - 1]] > rank:
            order[place] = order[place - 1]
            place -= 1
        order[place] = candidate
        listed += 1
    return listed


@kernel
def _add_outline(
    found: Findings, frame: Frame, graph: Graph, outline: View, complexity: int
) -> bool:
    """Add an inner chain as a support, with a hash of its branches as its signature."""
    clear(frame.parents)
    for index in range(outline.constraint_count):
        _rely_on(frame, graph, outline.constraints[index])
    signature = 0
    for branch in range(outline.branches):
        signature = ~signature
        for index in range(outline.lengths[branch]):
            signature = (signature ^ outline.literals[branch][index]) * _MIXER
            signature ^= signature >> 32 & 0xFFFFFFFF
    return _add_support(found, frame, graph, complexity, signature)


@kernel
def _answer_chain(scratch: View, frame: Frame, forcing: Forcing, rank: int, answer: View) -> None:
    """Complete an ANSWER from the inner search that has just run."""
    inner, is_static = frame.inner, answer.rule == BY_STATIC
    if is_static:
        answer.complexity, answer.outline = literal_count(rank), scratch.outline
    else:
        answer.complexity = complexity_of(rank)
        outline_forcing(forcing, inner, rank, answer.outline, True)
    for index in range(inner.size):
        if (scratch.static.ranks if is_static else forcing.ranks)[index] == rank:
            answer.pattern.remove[inner.ordinal[index] % 9] |= CELL[inner.ordinal[index] // 9]


@kernel
def use_chains(
    found: Findings, frame: Frame, graph: Graph, proof: Proof, rule: int, forcing: Forcing
) -> bool:
    """Queue the removals of the latest inner search, by rank. Return False if none is new.

    The search is in `forcing`, or in `scratch.static` if the rule is BY_STATIC.
    """
    scratch, inner, order = view_as(found.scratch, SCRATCH), frame.inner, frame.order
    ranks, outline = scratch.static.ranks if rule == BY_STATIC else forcing.ranks, scratch.outline
    listed, end = _sort_removals(order, ranks, inner.size), 0
    while end < listed:
        start, rank, first = end, ranks[order[end]], frame.forcing.work.tail
        while end < listed and ranks[order[end]] == rank:
            end += 1
        if rule == BY_STATIC:
            outline_static(scratch.static, inner, frame.working, rank, outline)
            kind, complexity = kind_of(rank), literal_count(rank)
            if frame.dialect and is_cycle(rank):
                order_cycle(outline, frame.working, inner, order, start, end)
        else:
            outline_forcing(forcing, inner, rank, outline, False)
            kind, complexity = forcing.level, complexity_of(rank)
        if not _add_outline(found, frame, graph, outline, complexity):
            continue
        for index in range(start, end):
            _queue(frame, graph, proof, inner.ordinal[order[index]])
        answer = _answer(frame, graph, first, rule, kind) if frame.inquiry else 0
        if answer:
            _answer_chain(scratch, frame, forcing, rank, view_as(answer, ANSWER))
    return frame.forcing.work.tail > frame.forcing.work.head
