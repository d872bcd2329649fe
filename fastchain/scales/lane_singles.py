"""Rounds of singles on sixteen puzzles at once, one in each lane of a vector.

    candidates[cell] = | puzzle 0 | puzzle 1 | ... | puzzle 15 |    nine bits of each 16

In a sweep, each lane applies only its cheapest kind of single, so it goes through the same
rounds as a climb by rounds would. A third of random puzzles are solved here.
"""

from typing import TypeAlias

from fastchain.jit.decorators import inline, kernel
from fastchain.jit.layout import U16, Masks, View, array, record, table, vector
from fastchain.jit.vectors import sizes, spread, where, which
from fastchain.jit.views import clear, local
from fastchain.sudoku.geometry import ALL_DIGITS, BOXES, COLUMNS
from fastchain.sudoku.layouts import STILL_OPEN

WIDTH = 16
MASKS = vector(U16, WIDTH)
_NONE, _ONE = table(MASKS, [0] * WIDTH), table(MASKS, [1] * WIDTH)
_STILL_OPEN = table(MASKS, [STILL_OPEN] * WIDTH)  # as a tenth candidate, it outlasts one `_place`

SINGLES = record(
    candidates=array(MASKS, 81),  # of open cells
    digits=array(MASKS, 81),  # of placed cells
    used=array(MASKS, 27),  # [house]: its placed digits
    rounds=array(MASKS, 4),  # [kind of single]
    removed=array(MASKS, 4),
    opening=array(MASKS, 4),  # the lanes whose first round was of this kind
    searched=array(MASKS, 4),  # the sum of the open cells before each round of this kind
)
Singles: TypeAlias = View  # the name of SINGLES in the annotations of kernels
_SEEN = record(once=MASKS, twice=MASKS)  # the digits that some cells have, and that two have


@inline
def _if_single(masks: Masks) -> Masks:
    return masks & ~where(masks & (masks - _ONE))


@inline
def _place(block: Singles, chosen: View, naked: Masks, any_naked: bool) -> Masks:
    """Place each house's `chosen` digits, and the naked singles of the lanes in `naked`.

    Return for each lane the number of cells filled.
    """
    filled = _NONE
    for row in range(9):
        in_row = block.used[row]  # updating it in memory, cell by cell, took a third longer
        for third in range(3):
            box = BOXES + row // 3 * 3 + third
            in_crossing, wanted = _NONE, chosen[row] | chosen[box]
            for offset in range(3):
                column = 3 * third + offset
                candidates = block.candidates[9 * row + column]
                digit = candidates & (wanted | chosen[COLUMNS + column])
                if any_naked:
                    digit |= naked & _if_single(candidates)
                is_empty = ~where(digit)
                block.digits[9 * row + column] |= digit
                block.candidates[9 * row + column] = candidates & is_empty
                block.used[COLUMNS + column] |= digit
                filled += is_empty
                in_crossing |= digit
            block.used[box] |= in_crossing
            in_row |= in_crossing
        block.used[row] = in_row
    return filled + spread(_NONE, 81)


@inline
def _see_three(seen: View, a: Masks, b: Masks, c: Masks, twice: Masks) -> None:
    seen.once, seen.twice = a | b | c, twice | a & b | (a | b) & c


@inline
def _join(whole: View, a: View, b: View, c: View) -> None:
    _see_three(whole, a.once, b.once, c.once, a.twice | b.twice | c.twice)


@kernel
def _strike(block: Singles, houses: View) -> None:
    """Take the placed digits from their peers, and note in `houses` what each house has left."""
    cells, crossings, thirds = block.candidates, local(_SEEN, 9), local(_SEEN, 27)
    for band in range(3):
        for third in range(3):
            in_box = block.used[BOXES + 3 * band + third] | _STILL_OPEN
            corner, left = 27 * band + 3 * third, local(MASKS, 9)
            for row in range(3):
                gone = in_box | block.used[3 * band + row]
                for offset in range(3):
                    cell, column = corner + 9 * row + offset, COLUMNS + 3 * third + offset
                    kept = cells[cell] & ~(gone | block.used[column])
                    cells[cell] = left[3 * row + offset] = kept
                at = 3 * row
                _see_three(crossings[at + third], left[at], left[at + 1], left[at + 2], _NONE)
            for at in range(3):
                part = thirds[9 * band + 3 * third + at]
                _see_three(part, left[at], left[at + 3], left[at + 6], _NONE)
            box = houses[BOXES + 3 * band + third]
            _join(box, crossings[third], crossings[third + 3], crossings[third + 6])
        for row in range(3):
            at = 3 * row
            _join(houses[3 * band + row], crossings[at], crossings[at + 1], crossings[at + 2])
    for column in range(9):
        _join(houses[COLUMNS + column], thirds[column], thirds[column + 9], thirds[column + 18])


@kernel
def _candidates_left(block: Singles) -> Masks:
    left = _NONE
    for cell in range(81):
        left += sizes(block.candidates[cell])
    return left


@inline
def _choose(
    block: Singles, houses: View, enabled: View, chosen: View, kinds: View, at_once: bool
) -> None:
    """Find each lane's cheapest kind of single, and the digits that it places in each house.

    With `at_once`, the hidden singles that a lane has already needed count as the cheapest kind.
    """
    last = local(MASKS, 27)
    any_last = any_box = any_line = _NONE
    for house in range(27):
        once = houses[house].once
        last[house], chosen[house] = _if_single(once), once & ~houses[house].twice
        any_last |= last[house]
        if house < BOXES:
            any_line |= chosen[house]
        else:
            any_box |= chosen[house]
    free_lines = where(block.rounds[2]) if at_once else _NONE
    free_boxes = where(block.rounds[1] | free_lines) if at_once else _NONE
    kinds[0] = enabled[0] & where(any_last | any_box & free_boxes | any_line & free_lines)
    kinds[1] = enabled[1] & where(any_box) & ~kinds[0]
    kinds[2] = enabled[2] & where(any_line) & ~(kinds[0] | kinds[1])
    kinds[3] = enabled[3] & ~(kinds[0] | kinds[1] | kinds[2])
    for house in range(27):
        hidden = kinds[2] | free_lines if house < BOXES else kinds[1] | free_boxes
        chosen[house] = last[house] & kinds[0] | chosen[house] & hidden


@kernel
def _place_all(block: Singles, chosen: View, naked: Masks) -> Masks:
    """Call `_place`. Most rounds of easy puzzles have no naked single, and skip that test."""
    return _place(block, chosen, naked, True) if naked else _place(block, chosen, naked, False)


@kernel
def _solved(block: Singles) -> int:
    wrong = _NONE
    for cell in range(81):
        wrong |= ~where(_if_single(block.digits[cell]))
    for house in range(27):
        wrong |= block.used[house] ^ spread(_NONE, ALL_DIGITS)
    return ~which(wrong)


@kernel
def run_singles(block: Singles, singles: int, at_once: bool, counts_removed: bool) -> int:
    """Apply the first `singles` kinds of single to a standstill. Return the set of solved lanes.

    A puzzle that is solved here has one solution. Any other may still be invalid. `at_once` takes
    far fewer rounds, but records only which kinds were needed and which came first.
    """
    chosen, kinds, enabled = local(MASKS, 27), local(MASKS, 4), local(MASKS, 4)
    houses = local(_SEEN, 27)
    clear(chosen)
    for kind in range(4):
        enabled[kind] = ~_NONE if kind < singles else _NONE
    vacant = spread(_NONE, 81) - _place_all(block, chosen, ~_NONE)  # the givens
    _strike(block, houses)
    started, moving = _NONE, where(vacant)
    left = _candidates_left(block) if counts_removed else _NONE
    while moving:
        _choose(block, houses, enabled, chosen, kinds, at_once)
        filled = _place_all(block, chosen, kinds[3] & moving)
        _strike(block, houses)
        removed = _NONE
        if counts_removed:
            before, left = left, _candidates_left(block)
            removed = before - left - filled
        for kind in range(4):
            lanes = kinds[kind] & where(filled)
            block.rounds[kind] -= lanes
            block.removed[kind] += lanes & removed
            block.searched[kind] += lanes & vacant
            block.opening[kind] |= lanes & ~started
        started = ~_NONE
        vacant -= filled
        moving = where(filled) & where(vacant)
    return _solved(block)
