"""Propagation: deriving what follows from one hypothesis, in Sudoku Explainer's order.

An on literal turns its neighbours off at once. Off literals wait in a queue; when one is taken, a
constraint with only one other member turns that member on. Dynamic propagation then strikes the
taken literal from its constraints, so that they shrink. A literal keeps its first derivation.
Propagation stops at a clash: a literal whose opposite is already derived.

A literal's weight is the number of literals among itself and its ancestors.
"""

from typing import TypeAlias

from fastchain.jit.decorators import inline, kernel
from fastchain.jit.layout import I64, LANES, U16, U32, View, array, record, table, vector
from fastchain.jit.vectors import count, members
from fastchain.jit.views import view_as
from fastchain.scales.explainer.finders.graph import (
    BATCHES,
    MEMBER,
    ROOM,
    TALLIES,
    Graph,
    first_neighbour,
    lane,
)
from fastchain.sudoku.geometry import NO_LANES

STATIC, NISHIO, DYNAMIC = range(3)  # constraints never shrink; one digit only; neither limit
UNDERIVED = 3000  # the weight of an underived literal: nine of them still fit 15 bits
CLASHING, _SPARE = ROOM - 2, ROOM - 1  # stand-ins for the literal that clashed, and for no literal
NO_CLASH, CUT_SHORT = -1, -2
_SETTLED = 4 * MEMBER  # added to the tally of a constraint with an on member, to silence it
_EACH = 0x0001_0001_0001_0001  # a 1 in each of four tallies that share a word

WEIGHTS = vector(U16, 16)
WEIGHT_VECTORS = array(WEIGHTS, 2 * ROOM // 16)
_ALL_UNDERIVED = table(WEIGHTS, [UNDERIVED] * 16)

# A cause packs | how | turn | parent |. For an on literal, `how` is the home that produced it, and
# the parent is the off literal taken last. The hypothesis is its own parent, with a `how` of 0. An
# inner rule's removal is its own parent too, and its `how` numbers its SUPPORT from 1.
_TURN_AT, _HOW_AT, _FIELD = 10, 20, 0x3FF  # none of the three can pass the 729 candidates
PROOF = record(
    weights=array(U16, 2 * ROOM),  # [literal]
    causes=array(U32, ROOM),  # [candidate]
    clash=I64,  # the literal that clashed, or NO_CLASH, or CUT_SHORT
    clash_weight=I64,
    supports=I64,  # where its SUPPORT records begin
    padding=I64,  # keeps the weights of the next proof aligned
)
Proof: TypeAlias = View  # the name of a PROOF in the annotations of kernels

# The memory that is needed only while a propagation runs.
WORK = record(
    ancestors=array(LANES, BATCHES, ROOM),  # [parent]: the ancestors of its children
    tallies=TALLIES,
    offs=array(U16, ROOM),
    ons=array(U16, ROOM),
    head=I64,  # off literals taken
    tail=I64,  # off literals derived
    on_count=I64,
)


@inline
def cause(parent: int, turn: int, how: int) -> int:
    return parent | turn << _TURN_AT | how << _HOW_AT


@inline
def parent_of(proof: Proof, candidate: int) -> int:
    return proof.causes[candidate] & _FIELD


@inline
def turn_of(proof: Proof, candidate: int) -> int:
    return proof.causes[candidate] >> _TURN_AT & _FIELD


@inline
def how_of(proof: Proof, candidate: int) -> int:
    return proof.causes[candidate] >> _HOW_AT


@inline
def weight_vectors(graph: Graph) -> int:
    """Return how many vectors hold the weights of all literals."""
    return graph.size + 7 >> 3


@inline
def _settle(graph: Graph, work: View, candidate: int) -> None:
    for home in range(4):
        work.tallies[graph.homes[candidate][home]] += _SETTLED


@kernel
def assume(graph: Graph, work: View, proof: Proof, literal: int) -> None:
    """Begin a propagation with a literal as its hypothesis."""
    weights, candidate, on = view_as(proof.weights, WEIGHT_VECTORS), literal >> 1, literal & 1
    for index in range(weight_vectors(graph)):
        weights[index] = _ALL_UNDERIVED
    work.tallies = graph.tallies
    proof.clash, proof.weights[literal], proof.causes[candidate] = NO_CLASH, 1, candidate
    work.offs[0] = work.ons[0] = candidate
    work.head, work.tail, work.on_count = 0, 1 - on, on
    for batch in range(graph.batches):
        work.ancestors[batch][candidate] = lane(candidate, batch) if on else NO_LANES
    if on:
        _settle(graph, work, candidate)


@inline
def _other_parent(graph: Graph, proof: Proof, source: int, index: int, candidate: int) -> int:
    """Return the parent of a constraint's member, or _SPARE if that is no other member."""
    member = graph.members[source][index]
    is_other = (member != candidate) & (index < graph.sizes[source])
    return _SPARE + (parent_of(proof, member) - _SPARE & -is_other)


@inline
def _weigh(
    graph: Graph, work: View, proof: Proof, source: int, candidate: int, batches: int
) -> int:
    """Make a constraint's other members the parents of an on literal, and return its weight."""
    weight = 1
    for batch in range(batches):
        ancestors, own = graph.lanes[batch][source] ^ lane(candidate, batch), work.ancestors[batch]
        own[_SPARE] = NO_LANES
        for index in range(4):  # most constraints have no more, and a fixed loop does not branch
            ancestors |= own[_other_parent(graph, proof, source, index, candidate)]
        for index in range(4, graph.sizes[source]):
            ancestors |= own[_other_parent(graph, proof, source, index, candidate)]
        weight += count(ancestors)
        own[candidate] = ancestors | lane(candidate, batch)
    return weight


@inline
def _clash(proof: Proof, literal: int, weight: int, reason: int) -> None:
    proof.clash, proof.clash_weight, proof.causes[CLASHING] = literal, weight, reason


@inline
def _with_one_member(tallies: int) -> int:
    """Test four tallies of 16 bits at once. Return bit 6 of each that has just one member."""
    others = (tallies >> 10 ^ _EACH) & 63 * _EACH
    return ~(others + 63 * _EACH) & 64 * _EACH


@inline
def advance(graph: Graph, work: View, proof: Proof, mode: int, ceiling: int) -> None:
    """Propagate to a standstill or a clash, or until the queue has no weight below `ceiling`."""
    weights, first_home = proof.weights, int(mode == NISHIO)
    head, tail, on_count = work.head, work.tail, work.on_count
    # Off literals queued from `light` on weigh too much to matter.
    on_head, light = (on_count if tail else 0), tail
    while True:
        while on_head < on_count:
            parent = work.ons[on_head]
            on_head += 1
            weight, reason = weights[2 * parent + 1] + 1, cause(parent, on_count, 0)
            for at in range(first_neighbour(graph, parent, first_home), graph.start[parent + 1]):
                other = graph.neighbours[at]
                if weights[2 * other + 1] != UNDERIVED:
                    _clash(proof, 2 * other, weight, reason + (tail << _TURN_AT))
                    work.tail, work.on_count = tail, on_count
                    return
                # `is_new` is unpredictable, so write to a spare slot instead of branching.
                is_new = weights[2 * other] == UNDERIVED
                slot = other + (_SPARE - other & is_new - 1)
                weights[2 * slot], proof.causes[slot] = weight, reason + (tail << _TURN_AT)
                work.offs[tail] = other
                tail += is_new
            light = tail if weight < ceiling else light
        if head >= light:
            break
        taken, tallies = work.offs[head], 0
        head += 1
        for home in range(first_home, 4):
            left = work.tallies[graph.homes[taken][home]] - (MEMBER + taken)
            tallies |= left << 16 * home
            if mode != STATIC:
                work.tallies[graph.homes[taken][home]] = left
        for bit in members(_with_one_member(tallies)):
            home = bit >> 4
            constraint = graph.homes[taken][home]
            other = work.tallies[constraint] - (2 * MEMBER + taken if mode == STATIC else MEMBER)
            if other >= MEMBER:  # an earlier home has just turned this member on
                continue
            if mode == STATIC:
                weight = weights[2 * taken] + 1
            elif graph.batches == 1:  # the usual case, in which the constant removes a loop
                weight = _weigh(graph, work, proof, constraint, other, 1)
            else:
                weight = _weigh(graph, work, proof, constraint, other, graph.batches)
            reason = cause(taken, tail + on_count, home)
            if weights[2 * other] != UNDERIVED:
                _clash(proof, 2 * other + 1, weight, reason)
                work.tail, work.on_count = tail, on_count
                return
            weights[2 * other + 1], proof.causes[other] = weight, reason
            work.ons[on_count] = other
            on_count += 1
            _settle(graph, work, other)
    work.head, work.tail, work.on_count = head, tail, on_count
    proof.clash = NO_CLASH if head == tail else CUT_SHORT
