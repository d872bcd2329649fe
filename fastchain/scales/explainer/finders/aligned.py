"""Aligned pair and triplet exclusion.

Take two or three base cells, and the excluders: cells with few candidates that see them all. A
choice of one candidate for each base cell is impossible if it repeats a digit in two peers, or
leaves an excluder empty. A candidate that is in no possible choice is removed.

Trying every base in order is slow. So the searches fix all base cells but one, work out where
the last cell would lose a digit, and keep the base that Sudoku Explainer would have met first.
"""

from fastchain.finders.findings import conclude, eliminate_digits, finder
from fastchain.finders.layouts import Findings
from fastchain.finders.patterns.house_sets import changed_cells
from fastchain.jit.decorators import inline, kernel
from fastchain.jit.layout import U16, View, table, vector
from fastchain.jit.vectors import bits_from, count, has, highest, lowest, members, spread, where
from fastchain.jit.views import clear, local
from fastchain.scales.explainer.finders.orders import PEER_TURN, is_revised
from fastchain.sudoku.geometry import ALL_DIGITS, CELL, CELLS, NO_CELLS, PEERS, Cells, bit_list
from fastchain.sudoku.layouts import Position
from fastchain.sudoku.position import cells_of_size, seeing_all, seeing_any
from fastchain.sudoku.tables import CHUTES

_NEVER = 1 << 30
# [the digits that a choice leaves an excluder]: the digits of the last base cell that empty it
_FATAL = table(U16, [ALL_DIGITS, *(m if m.bit_count() == 1 else 0 for m in range(1, 512))])
# [a cell's candidates]: its first four, spread over the 4 by 4 choices for a pair of cells
_AS_FIRST, _AS_SECOND = (
    table(
        vector(U16, 16),
        [
            [1 << (bit_list(m or 1) * 4)[choice >> shift & 3] for choice in range(16)]
            for m in range(512)
        ],
    )
    for shift in (0, 2)
)


@kernel
def _exclude(position: Position, found: Findings, base: Cells, small: Cells) -> None:
    """Remove the candidates that are in no possible choice. For a pair, `b` and `c` are equal."""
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
def aligned_pair(position: Position, found: Findings, bound: int) -> None:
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
def _triplet_turn(base: Cells, small: Cells, turns: View) -> int:
    """Return when the scan meets a base, as a pair and a small cell that sees one; or _NEVER."""
    first = _NEVER
    if count(small & seeing_all(base)) >= 2:
        for third in members(base & small):
            one, other = lowest(base ^ CELL[third]), highest(base ^ CELL[third])
            turn = turns[one][third]
            turn += turns[other][third] if turn == 20 else 0
            if turn < 40:
                first = min(first, (_pair_turn(one, other) * 40 + turn) * 81 + third)
    return first


@inline
def _endangered(position: Position, one: int, other: int, excluders: Cells) -> int:
    """Return the digits that a third cell might lose, if it saw this pair and its excluders.

    This screen tries sixteen of the pair's choices at once. A digit must be impossible with each.
    """
    x, y = _AS_FIRST[position.cells[one]], _AS_SECOND[position.cells[other]]
    chosen, ones = x | y, spread(x, 1)
    fatal = chosen | where(x & y) & spread(x, -has(PEERS[one], other))
    for cell in members(excluders):
        left = spread(x, position.cells[cell]) & ~chosen
        fatal |= left & ~where(left & left - ones) | ~where(left)
    digits = (
        bits_from(fatal, 0) & bits_from(fatal, 64) & bits_from(fatal, 128) & bits_from(fatal, 192)
    )
    digits &= digits >> 32
    return digits & digits >> 16 & ALL_DIGITS


@kernel
def _losers(position: Position, one: int, other: int, excluders: Cells, digit: int) -> Cells:
    """Return the third cells in which a digit is impossible with every choice for this pair."""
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
def aligned_triplet(position: Position, found: Findings, bound: int) -> None:
    """The excluders have two or three candidates, and are at least two.

    Pattern: the `aligned` cells of the base, and the `excluders`.
    """
    small, first = cells_of_size(position, 2) | cells_of_size(position, 3), _NEVER
    # A new step needs a changed cell: one of the pair, or a small cell that sees one of them.
    changed = position.open & changed_cells(found)
    near = seeing_any(changed & small)
    ones = position.open & (changed | near)
    later, turns = position.open, PEER_TURN[is_revised(bound)]
    for one in members(ones):
        later ^= CELL[one]
        once = twice = once_near = renewed = NO_CELLS
        for cell in members(small & PEERS[one]):
            twice |= once & PEERS[cell]
            once |= PEERS[cell]
            if_near = PEERS[cell] & spread(near, -has(near, cell))
            renewed |= once_near & if_near | PEERS[cell] & spread(near, -has(changed, cell))
            once_near |= if_near
        # That small cell is an excluder, or else the third cell, which sees two excluders.
        twice &= renewed | changed | spread(near, -has(changed, one))
        # Two cells that share no band or stack have no third that sees two of their peers.
        for other in members(later & twice & CHUTES[one]):
            excluders = small & PEERS[one] & PEERS[other]
            for digit in members(_endangered(position, one, other, excluders)):
                for third in members(_losers(position, one, other, excluders, digit)):
                    base = CELL[one] | CELL[other] | CELL[third]
                    first = min(first, _triplet_turn(base, small, turns))
    if first != _NEVER:
        pair = first // (40 * 81)
        _exclude(position, found, CELL[pair // 81] | CELL[pair % 81] | CELL[first % 81], small)
