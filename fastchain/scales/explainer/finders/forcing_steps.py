"""Forcing steps: ranking, tracing and reporting the steps that propagations prove.

double          "A on" and "A off" both derive a literal
cell, region    every member of a constraint, taken as on, derives a literal
contradiction   a hypothesis clashes, so its opposite holds

A step's complexity is the sum of the weights in its branches, plus the complexity of each distinct
inner step that they rest on. A step is identified by its rank, from which it can be traced:

    | complexity | kind | source | 1 if off | turn in the first branch | the literal concluded |
       27 bits      2      12         1                10                        11

The source is a constraint's first member with its home, "A on" for a double, and the conclusion
for a contradiction.
"""

from typing import TypeAlias

from fastchain.finders.findings import conclude
from fastchain.finders.layouts import Findings
from fastchain.jit.decorators import inline, kernel
from fastchain.jit.layout import I64, LANES, U16, View, array, record
from fastchain.jit.vectors import element, members, spread, which
from fastchain.jit.views import local, view_as
from fastchain.scales.explainer.finders.graph import (
    BATCHES,
    NO_STEP,
    ROOM,
    Graph,
    add_branch,
    begin_outline,
    cell_size,
    length_extra,
    list_neighbours,
    longest_alike,
    outline_extent,
    partner,
    rely_on,
)
from fastchain.scales.explainer.finders.propagation import (
    CLASHING,
    NO_CLASH,
    PROOF,
    UNDERIVED,
    WEIGHT_VECTORS,
    WORK,
    Proof,
    how_of,
    parent_of,
    turn_of,
    weight_vectors,
)
from fastchain.scales.explainer.layouts import (
    CONTRADICTION,
    DOUBLE,
    IN_CELL,
    IN_REGION,
    MAX_BRANCHES,
    STEP,
)
from fastchain.sudoku.geometry import CELL, NO_CELLS
from fastchain.sudoku.position import split_constraint

EVERY_STEP, THE_BEST, THE_BATCH = range(3)  # the steps wanted; a batch is all of the lowest rating
# Levels: constraints never shrink; inner rules include static chains; they include multiple chains.
FIXED, WITH_STATIC, WITH_MULTIPLE = -1, 2, 3
AROUND = 5  # at level AROUND + n, the only inner chains are dynamic ones of level n, from 1 to 3
FIRST_HYPOTHESIS = 1

# Where each field of a rank starts. There are 729 candidates, so a turn is below 1024, a literal
# below 2048 and a source below 4096.
_TURN_AT, _OFF_AT, _SOURCE_AT, _KIND_AT, _COMPLEXITY_AT = 11, 21, 22, 34, 36
_SIGN = 0x8000  # the sign bit of a difference of weights: set where the second is greater

# A step of an inner rule, as it is used inside a propagation.
SUPPORT = record(parents=array(LANES, BATCHES), complexity=I64, signature=I64)
SUPPORTS = array(SUPPORT, 0)

FORCING = record(
    proofs=array(PROOF, 2 * 729),  # [hypothesis]
    wanted=I64,
    most=I64,  # the highest complexity that a wanted step can have
    level=I64,  # FIXED, or the strength of the inner rules: 0 for none
    best=I64,  # the lowest rank of all
    ranks=array(I64, ROOM),  # [candidate]: the lowest rank of a step that removes it
    limits=array(U16, 2 * ROOM),  # [literal]: the most that a better step for it could weigh
    supports=I64,  # the address of SUPPORTS
    support_count=I64,
    work=WORK,
    trail=array(U16, ROOM),
    visits=array(I64, ROOM),  # [candidate]: the last trail that met it
    trail_count=I64,
    signatures=array(I64, MAX_BRANCHES * ROOM),
)
Forcing: TypeAlias = View  # the name of a FORCING in the annotations of kernels


@inline
def complexity_of(rank: int) -> int:
    return rank >> _COMPLEXITY_AT


@inline
def _rank(complexity: int, kind: int, source: int, literal: int, turn: int) -> int:
    step = complexity << _COMPLEXITY_AT | kind << _KIND_AT | source << _SOURCE_AT
    return step | (~literal & 1) << _OFF_AT | turn << _TURN_AT | literal


@inline
def _field(rank: int, start: int, end: int) -> int:
    return rank >> start & (1 << end - start) - 1


@inline
def _parts(rank: int) -> tuple[int, int, int]:
    """Return a rank's kind, source and concluded literal."""
    kind, source = _field(rank, _KIND_AT, _COMPLEXITY_AT), _field(rank, _SOURCE_AT, _KIND_AT)
    return kind, source, _field(rank, 0, _TURN_AT)


@inline
def _source(first: int, home: int) -> int:
    """Pack the source of a constraint's steps: its first member, and its home in that member."""
    return first << 2 | home


@inline
def _source_constraint(graph: Graph, source: int) -> int:
    return graph.homes[source >> 2][source & 3]


@inline
def ceiling(forcing: Forcing) -> int:
    """Return a weight that no branch of a wanted step can reach."""
    return min(forcing.most, UNDERIVED - 1)


@kernel
def begin(forcing: Forcing, graph: Graph, wanted: int, level: int) -> None:
    """Begin a search. Steps that are not `wanted` may be left out of `ranks`."""
    list_neighbours(graph)
    forcing.wanted, forcing.most, forcing.level = wanted, complexity_of(NO_STEP), level
    forcing.best, forcing.support_count, forcing.trail_count = NO_STEP, 0, 0
    for candidate in range(8 * weight_vectors(graph)):
        forcing.ranks[candidate], forcing.visits[candidate] = NO_STEP, 0
        forcing.limits[2 * candidate] = forcing.limits[2 * candidate + 1] = UNDERIVED - 1


@inline
def _visit(forcing: Forcing, literal: int, length: int) -> int:
    forcing.trail[length] = literal
    length += forcing.visits[literal >> 1] != forcing.trail_count
    forcing.visits[literal >> 1] = forcing.trail_count
    return length


@inline
def _support(forcing: Forcing, proof: Proof, slot: int) -> View:
    return view_as(forcing.supports, SUPPORTS)[proof.supports + how_of(proof, slot) - 1]


@inline
def _slot(forcing: Forcing, proof: Proof, index: int) -> int:
    """Return the index in `proof.causes` for a literal of the trail."""
    return CLASHING if forcing.trail[index] == proof.clash else forcing.trail[index] >> 1


@kernel
def _trace(forcing: Forcing, graph: Graph, proof: Proof, literal: int) -> int:
    """List a literal and its ancestors in `trail`, breadth first, and return their number."""
    forcing.trail_count += 1
    forcing.trail[0] = literal
    head, length = 0, 1
    while head < length:
        slot, literal = _slot(forcing, proof, head), forcing.trail[head]
        parent = parent_of(proof, slot)
        head += 1
        if parent != slot:
            length = _visit(forcing, 2 * parent + (~literal & 1), length)
            if literal & 1 and forcing.level != FIXED:
                constraint = graph.homes[parent][how_of(proof, slot)]
                for index in range(graph.sizes[constraint]):
                    if graph.members[constraint][index] != literal >> 1:
                        length = _visit(forcing, 2 * graph.members[constraint][index], length)
        elif how_of(proof, slot):
            for batch in range(graph.batches):
                for index in members(_support(forcing, proof, slot).parents[batch]):
                    length = _visit(forcing, 2 * (256 * batch + index), length)
    return length


@kernel
def _branch(forcing: Forcing, graph: Graph, rank: int, index: int) -> tuple[int, int]:
    """Return the hypothesis and last literal of a branch. Past the last, the hypothesis is -1."""
    kind, source, literal = _parts(rank)
    if kind == CONTRADICTION:  # the on side of the clash comes first
        hypothesis = source ^ 1
        return hypothesis if index < 2 else -1, (forcing.proofs[hypothesis].clash | 1) - index
    if kind == DOUBLE:
        return source - index if index < 2 else -1, literal
    origin = _source_constraint(graph, source)
    return 2 * graph.members[origin][index] + 1 if index < graph.sizes[origin] else -1, literal


@kernel
def _inner_complexity(forcing: Forcing, graph: Graph, rank: int, room: int) -> int:
    """Sum the complexities of a proof's distinct inner steps; stop early once over `room`."""
    total = listed = 0
    for branch in range(MAX_BRANCHES):
        hypothesis, literal = _branch(forcing, graph, rank, branch)
        if hypothesis < 0 or total > room:
            break
        proof = forcing.proofs[hypothesis]
        for index in range(_trace(forcing, graph, proof, literal)):
            slot = _slot(forcing, proof, index)
            if parent_of(proof, slot) == slot and how_of(proof, slot):
                support, is_new = _support(forcing, proof, slot), True
                for earlier in range(listed):
                    is_new &= forcing.signatures[earlier] != support.signature
                if is_new:
                    forcing.signatures[listed] = support.signature
                    listed += 1
                    total += support.complexity
    return total


@kernel
def _offer(
    forcing: Forcing, graph: Graph, weight: int, kind: int, source: int, literal: int, turn: int
) -> None:
    rank = _rank(weight, kind, source, literal, turn)
    if forcing.level >= WITH_STATIC:
        rank += _inner_complexity(forcing, graph, rank, forcing.most - weight) << _COMPLEXITY_AT
    if rank < forcing.best:
        forcing.best = rank
        if forcing.wanted != EVERY_STEP:
            most = complexity_of(rank)
            forcing.most = most if forcing.wanted == THE_BEST else longest_alike(most)
    forcing.limits[literal] = min(forcing.limits[literal], complexity_of(rank))
    candidate, cell = literal >> 1, graph.homes[literal >> 1][0]
    if not literal & 1:
        forcing.ranks[candidate] = min(forcing.ranks[candidate], rank)
        return
    for index in range(graph.sizes[cell]):
        mate = graph.members[cell][index]
        if mate != candidate:
            forcing.ranks[mate] = min(forcing.ranks[mate], rank)


@kernel
def offer_contradiction(forcing: Forcing, graph: Graph, hypothesis: int) -> None:
    proof = forcing.proofs[hypothesis]
    if proof.clash >= 0:
        weight = proof.clash_weight + proof.weights[proof.clash ^ 1]
        _offer(forcing, graph, weight, CONTRADICTION, hypothesis ^ 1, hypothesis ^ 1, 0)


@inline
def _weights(forcing: Forcing, hypothesis: int) -> View:
    return view_as(forcing.proofs[hypothesis].weights, WEIGHT_VECTORS)


@kernel
def _offer_common(
    forcing: Forcing, graph: Graph, hypotheses: View, branches: int, kind: int, source: int
) -> None:
    """Offer the literals that every one of the hypotheses derives."""
    limits, first = view_as(forcing.limits, WEIGHT_VECTORS), forcing.proofs[hypotheses[0]]
    one, two, most = (
        _weights(forcing, hypotheses[0]),
        _weights(forcing, hypotheses[1]),
        ceiling(forcing),
    )
    for index in range(weight_vectors(graph)):
        sums = one[index] + two[index]
        sign, highest = spread(sums, _SIGN), spread(sums, most)
        if not ~(highest - sums) & sign:
            continue
        for branch in range(2, branches):
            sums += _weights(forcing, hypotheses[branch])[index]
        for offset in members(which(~(highest - sums | limits[index] - sums) & sign)):
            literal = 16 * index + offset
            turn = turn_of(first, literal >> 1)
            _offer(forcing, graph, element(sums, offset), kind, source, literal, turn)


@kernel
def offer_constraint(forcing: Forcing, graph: Graph, first: int, home: int) -> None:
    """Offer the steps of a constraint, once all its members have been propagated as on."""
    hypotheses, constraint = local(U16, 9), graph.homes[first][home]
    for index in range(graph.sizes[constraint]):
        hypotheses[index] = 2 * graph.members[constraint][index] + 1
    kind = IN_REGION if home else IN_CELL
    _offer_common(forcing, graph, hypotheses, graph.sizes[constraint], kind, _source(first, home))


@kernel
def offer_double(forcing: Forcing, graph: Graph, candidate: int) -> None:
    """Offer the steps of a candidate that has been propagated both as on and as off."""
    both = local(U16, 9)
    both[0], both[1] = 2 * candidate + 1, 2 * candidate
    _offer_common(forcing, graph, both, 2, DOUBLE, 2 * candidate + 1)


@kernel
def _share_any(forcing: Forcing, graph: Graph, hypothesis: int, other: int) -> bool:
    """Return whether both hypotheses derive a literal, the first lightly enough for a step."""
    one, two = _weights(forcing, hypothesis), _weights(forcing, other)
    most, derived = spread(one[0], ceiling(forcing)), spread(one[0], UNDERIVED)
    shared = spread(most, 0)
    for index in range(weight_vectors(graph)):
        shared |= one[index] - most & two[index] - derived
    return bool(shared & spread(most, _SIGN))


@kernel
def _off_is_idle(forcing: Forcing, graph: Graph, candidate: int) -> bool:
    """Return whether "candidate off" is known to give no step.

    "Candidate off" derives no more than "neighbour on". So if the neighbour has no clash,
    "candidate off" has none, and a double can conclude only what the neighbour shares with
    "candidate on". Multiple chains skip some regions as cells shrink, so with them this holds only
    for partners, which derive exactly the same literals.
    """
    by_partners_only = forcing.level == WITH_MULTIPLE or forcing.level == AROUND + WITH_MULTIPLE
    for at in range(4 if by_partners_only else graph.start[candidate + 1] - graph.start[candidate]):
        if by_partners_only:
            other = partner(graph, candidate, at)
        else:
            other = graph.neighbours[graph.start[candidate] + at]
        if other < 0 or forcing.proofs[2 * other + 1].clash != NO_CLASH:
            continue
        if cell_size(graph, candidate) < 3:
            return True
        if not _share_any(forcing, graph, 2 * candidate + 1, 2 * other + 1):
            return True
    return False


@inline
def can_act(forcing: Forcing, graph: Graph, candidate: int) -> bool:
    """Return whether to try "candidate off". Without inner rules, it needs a partner."""
    best = -1
    for home in range(4):
        best = max(best, partner(graph, candidate, home))
    return (forcing.level > 0 or best >= 0) and cell_size(graph, candidate) > 1


@inline
def _offer_completed(forcing: Forcing, graph: Graph, hypothesis: int) -> None:
    """Offer the steps for which this hypothesis was the last to be propagated."""
    candidate = hypothesis >> 1
    offer_contradiction(forcing, graph, hypothesis)
    if hypothesis & 1:
        for home in range(4):
            constraint = graph.homes[candidate][home]
            first = graph.members[constraint][0]
            if first != candidate == graph.members[constraint][graph.sizes[constraint] - 1]:
                offer_constraint(forcing, graph, first, home)
    elif cell_size(graph, candidate) > 2:
        offer_double(forcing, graph, candidate)


@kernel
def next_hypothesis(forcing: Forcing, graph: Graph, done: int) -> int:
    """Offer the steps of the propagated hypothesis `done`. Return the next one, or -1.

    A search for all four kinds of step starts with FIRST_HYPOTHESIS. The on literals come first.
    """
    _offer_completed(forcing, graph, done)
    if done & 1 and done + 2 < 2 * graph.size:
        return done + 2
    for candidate in range(0 if done & 1 else (done >> 1) + 1, graph.size):
        if can_act(forcing, graph, candidate) and not _off_is_idle(forcing, graph, candidate):
            return 2 * candidate
    return -1


@kernel
def outline_forcing(
    forcing: Forcing, graph: Graph, rank: int, outline: View, in_turn: bool
) -> None:
    """Trace a step. Each branch is in the order derived if `in_turn`, or else breadth first."""
    begin_outline(outline)
    kind, source, _ = _parts(rank)
    if IN_CELL <= kind <= IN_REGION:
        rely_on(outline, _source_constraint(graph, source))
    for branch in range(MAX_BRANCHES):
        hypothesis, literal = _branch(forcing, graph, rank, branch)
        if hypothesis < 0:
            break
        proof = forcing.proofs[hypothesis]
        length = _trace(forcing, graph, proof, literal)
        for index in range(length):
            slot = _slot(forcing, proof, index)
            if forcing.trail[index] & 1 and parent_of(proof, slot) != slot:
                rely_on(outline, graph.homes[parent_of(proof, slot)][how_of(proof, slot)])
        if in_turn:
            _sort_trail(forcing, proof, length)
        add_branch(outline, graph, forcing.trail, length)


@kernel
def _sort_trail(forcing: Forcing, proof: Proof, length: int) -> None:
    trail = forcing.trail
    for index in range(1, length):
        while index and turn_of(proof, _slot(forcing, proof, index)) < turn_of(
            proof, _slot(forcing, proof, index - 1)
        ):
            trail[index - 1], trail[index] = trail[index], trail[index - 1]
            index -= 1


@kernel
def report(forcing: Forcing, graph: Graph, found: Findings) -> None:
    """Report the best step, if there is one.

    Pattern: the `digits`, `cells` and `complexity` of the proof, the cells of its hypotheses as
    `sources`, and the `house` of a region step.
    """
    if forcing.best == NO_STEP:
        return
    step, (kind, _, literal) = view_as(found.scratch, STEP), _parts(forcing.best)
    ordinal = graph.ordinal[literal >> 1]
    (found.place if literal & 1 else found.remove)[ordinal % 9] |= CELL[ordinal // 9]
    step.extra, step.variant = length_extra(complexity_of(forcing.best)), kind
    if found.log:
        outline, sources = step.outline, NO_CELLS
        outline_forcing(forcing, graph, forcing.best, outline, True)
        for branch in range(outline.branches):
            sources |= CELL[outline.literals[branch][0] // 18]
        house = 1 << split_constraint(outline.constraints[0])[1] if kind == IN_REGION else 0
        digits, cells = outline_extent(outline)
        conclude(
            found,
            digits=digits,
            cells=cells,
            sources=sources,
            house=house,
            complexity=complexity_of(forcing.best),
        )


@kernel
def move_on(forcing: Forcing, graph: Graph) -> bool:
    """Make the batch's next step the best. Return False if no further step removes anything."""
    following = NO_STEP
    for candidate in range(graph.size if forcing.wanted == THE_BATCH else 0):
        rank = forcing.ranks[candidate]
        if forcing.best < rank < following and complexity_of(rank) <= forcing.most:
            following = rank
    forcing.best = following
    return following != NO_STEP
