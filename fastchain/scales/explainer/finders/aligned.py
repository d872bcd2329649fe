"""Aligned pair and triplet exclusion.

Take two or three base cells, and the excluders: the small cells that see them all. A choice of one
candidate for each base cell is impossible if it repeats a digit in two peers, or uses up an
excluder. A candidate that is in no possible choice goes.

Trying every base in order is slow. So the searches fix all base cells but one, work out where
that one would lose a digit, and keep the base that Sudoku Explainer would have met first.
"""

from fastchain.finders.patterns.house_sets import changed_cells
from fastchain.finders.reporting import conclude, eliminate_digits, finder
from fastchain.machine.jit import inline, kernel
from fastchain.machine.layout import U16, View, table
from fastchain.machine.vectors import count, has, highest, lowest, members
from fastchain.machine.views import clear, local
from fastchain.scales.explainer.finders.orders import PEER_TURN
from fastchain.sudoku.geometry import ALL_DIGITS, CELL, CELLS, NO_CELLS, PEERS, Cells
from fastchain.sudoku.position import cells_of_size, seeing_all, seeing_any

_NEVER = 1 << 30
# [what a choice leaves of an excluder]: the digits with which the last base cell would use it up
_FATAL = table(U16, [ALL_DIGITS, *(m if m.bit_count() == 1 else 0 for m in range(1, 512))])


@kernel
def _exclude(position: View, found: View, base: Cells, small: Cells) -> None:
    """Remove what is in no possible choice. For a pair, the last cell plays two parts."""
    excluders = small & seeing_all(base)
    a, c = lowest(base), highest(base)
    b = lowest(base ^ CELL[a])
    possible = local(U16, 3)
    clear(possible)
    for x in members(position.cells[a]):
        for y in members(position.cells[b] & ~(has(PEERS[a], b) << x)):
            last = position.cells[c] & ~(has(PEERS[a], c) << x | has(PEERS[b], c) << y)
            last = 1 << y if b == c else last
            for cell in members(excluders):
                last &= ~_FATAL[position.cells[cell] & ~(1 << x | 1 << y)]
            possible[0] |= (last != 0) << x
            possible[1] |= (last != 0) << y
            possible[2] |= last
    eliminate_digits(position, found, ~possible[0], CELL[a])
    eliminate_digits(position, found, ~possible[1], CELL[b])
    eliminate_digits(position, found, ~possible[2], CELL[c])
    conclude(found, aligned=base, excluders=excluders)


@inline
def _pair_turn(one: int, other: int) -> int:
    return 81 * max(one, other) + min(one, other)


@finder
def aligned_pair(position: View, found: View, bound: int) -> None:
    """The excluders are bivalue, and at least two.

    Pattern: the `aligned` cells of the base, and the `excluders`.
    """
    small, first = cells_of_size(position, 2), _NEVER
    exposed = local(CELLS, 81)  # [9 * x + y]: the cells that see a bivalue cell xy
    clear(exposed)
    for cell in members(small):
        x, y = lowest(position.cells[cell]), highest(position.cells[cell])
        exposed[9 * x + y] = exposed[9 * y + x] = exposed[9 * x + y] | PEERS[cell]
    for x in range(9):
        partners = position.open
        for y in range(9):
            partners &= exposed[9 * x + y] | ~position.places[y] if y != x else partners
        for partner in members(partners):
            losers, near = position.places[x] & ~CELL[partner], small & PEERS[partner]
            near &= position.places[x]
            for y in members(position.cells[partner]):
                losers &= PEERS[partner] if y == x else seeing_any(near & position.places[y])
            for loser in members(losers):
                if count(small & PEERS[partner] & PEERS[loser]) >= 2:
                    first = min(first, _pair_turn(partner, loser))
    if first != _NEVER:
        _exclude(position, found, CELL[first // 81] | CELL[first % 81], small)


@kernel
def _triplet_turn(base: Cells, small: Cells) -> int:
    """A base is met as a pair, and a small third cell that sees one of the pair."""
    first = _NEVER
    if count(small & seeing_all(base)) >= 2:
        for third in members(base & small):
            one, other = lowest(base ^ CELL[third]), highest(base ^ CELL[third])
            turn = PEER_TURN[one][third]
            turn += PEER_TURN[other][third] if turn == 20 else 0
            if turn < 40:
                first = min(first, (_pair_turn(one, other) * 40 + turn) * 81 + third)
    return first


@inline
def _endangered(position: View, one: int, other: int, masks: View, excluders: int) -> int:
    """The digits that a third cell would lose if it saw this pair and all of its excluders."""
    digits, peers = ALL_DIGITS, has(PEERS[one], other)
    for x in members(position.cells[one]):
        for y in members(position.cells[other] & ~(peers << x)):
            fatal = chosen = 1 << x | 1 << y
            for index in range(excluders):
                fatal |= _FATAL[masks[index] & ~chosen]
            digits &= fatal
            if not digits:
                return 0
    return digits


@kernel
def _losers(position: View, one: int, other: int, excluders: Cells, digit: int) -> Cells:
    """The third cells in which a digit is impossible with every choice for this pair."""
    losers, peers = position.places[digit] & ~CELL[one] & ~CELL[other], has(PEERS[one], other)
    for x in members(position.cells[one]):
        for y in members(position.cells[other] & ~(peers << x)):
            barred = PEERS[one] if x == digit else NO_CELLS
            barred |= PEERS[other] if y == digit else NO_CELLS
            for cell in members(excluders):
                if not position.cells[cell] & ~(1 << x | 1 << y | 1 << digit):
                    barred |= PEERS[cell]
            losers &= barred
            if not losers:
                return losers
    return losers


@finder
def aligned_triplet(position: View, found: View, bound: int) -> None:
    """The excluders have two or three candidates, and are at least two.

    Pattern: the `aligned` cells of the base, and the `excluders`.
    """
    small, first = cells_of_size(position, 2) | cells_of_size(position, 3), _NEVER
    # A new hint needs a changed cell: one of the pair, or a small cell that sees one of them.
    changed = position.open & changed_cells(found)
    ones = position.open & (changed | seeing_any(changed & small))
    masks, later = local(U16, 20), position.open
    for one in members(ones):
        later ^= CELL[one]
        once = twice = NO_CELLS
        for cell in members(small & PEERS[one]):
            twice |= once & PEERS[cell]
            once |= PEERS[cell]
        for other in members(later & twice):
            excluders, listed = small & PEERS[one] & PEERS[other], 0
            for cell in members(excluders):
                masks[listed] = position.cells[cell]
                listed += 1
            for digit in members(_endangered(position, one, other, masks, listed)):
                for third in members(_losers(position, one, other, excluders, digit)):
                    first = min(first, _triplet_turn(CELL[one] | CELL[other] | CELL[third], small))
    if first != _NEVER:
        pair = first // (40 * 81)
        _exclude(position, found, CELL[pair // 81] | CELL[pair % 81] | CELL[first % 81], small)
