"""Screens: quick tests that tell a finder where to look. No screen removes anything.

`subset_houses` uses the solution to rule out houses for subsets. `targets` and `promising_digits`
rule out digits for fish, colors and X-Cycles, by templates.

A template is one way to lay a digit out over the whole grid. Reasoning about a digit alone can
remove only candidates that are in no template, and place only by removing such candidates. Most
digits have no such candidate.

No template is ever listed. In a band, a template picks one of three columns in each of three
boxes: one of 27 *picks*, numbered in base 3 with a figure for each box, so a set of picks is 27
bits. A band allows a pick if each box can take a different row, and three picks make a template
if they differ in every figure.
"""

from fastchain.finders.layouts import Findings
from fastchain.jit.decorators import inline, kernel
from fastchain.jit.layout import I64, U32, View, array, record, table, vector
from fastchain.jit.vectors import bits_at, bits_from, members, spread, where, which
from fastchain.jit.views import local, view_as
from fastchain.sudoku.geometry import ALL_HOUSES, CELLS, HOUSE_MASKS, NO_CELLS, Cells, bit_set
from fastchain.sudoku.layouts import Position

_MEMO = record(places=array(CELLS, 9), placed=array(CELLS, 9), targets=array(CELLS, 9))
_BAND = record(
    fits=array(I64, 3, 3),  # [row][box]: the picks whose column in that box is free in that row
    rest=array(I64, 3, 3),  # [row][box]: the picks that the other rows and boxes allow
    turned=array(I64, 8),  # the band's picks, with each figure turned up or down by one
)
# [box][a set of its columns]: the picks that use one of them
_PICKS = table(
    I64,
    [
        [bit_set(p for p in range(27) if columns >> p // 3**box % 3 & 1) for columns in range(8)]
        for box in range(3)
    ],
)
_ROW = vector(U32, 16)
_COLUMN_PICKS = table(
    _ROW, [_PICKS.values[column // 3][1 << column % 3] for column in range(9)] + [0] * 7
)
_IN_BOX = table(_ROW, [[0xFFFFFFFF if c // 3 == b else 0 for c in range(16)] for b in range(3)])


@kernel
def _houses_with_a_one_way_lead(position: Position, found: Findings) -> int:
    """Return the houses in which one digit leads to another that does not lead back.

    A digit leads to the digits that are true in its places. Those of a hidden subset lead only to
    each other, and a digit that the subset removes leads to one of them, with no way back. A naked
    subset is a hidden one of the other digits. So where every lead has a way back, no subset
    removes anything. That is so just if the digits that reach no spot before their own divide the
    open spots among them.
    """
    reach = local(HOUSE_MASKS, 9)
    for digit in range(9):
        reach[digit] = view_as(position.spots[digit], HOUSE_MASKS)
    for through in range(9):
        true_spot, onward = view_as(found.true_spots[through], HOUSE_MASKS), reach[through]
        for digit in range(9):
            reach[digit] |= onward & where(reach[digit] & true_spot)
    covered = overlap = spread(reach[0], 0)
    for digit in range(9):
        before = view_as(found.true_spots[digit], HOUSE_MASKS) - spread(covered, 1)
        if_first = reach[digit] & ~where(reach[digit] & before)
        overlap |= covered & if_first
        covered |= if_first
    return which(overlap | covered ^ view_as(position.vacant, HOUSE_MASKS))


@inline
def subset_houses(position: Position, found: Findings) -> int:
    """Return the houses in which a subset of any size, even a single, may remove something."""
    if not found.prunes:
        return ALL_HOUSES
    if found.subsets_clock != found.clock:
        found.subsets_clock = found.clock
        found.subset_houses = _houses_with_a_one_way_lead(position, found)
    return found.subset_houses


@inline
def _turn(picks: int, box: int) -> int:
    """Move each pick on to the next column of a box, and from the last to the first."""
    step = 1 if box == 0 else 3 if box == 1 else 9
    return (picks & _PICKS[box][0b011]) << step | (picks & _PICKS[box][0b100]) >> 2 * step


@inline
def _read_band(cells: int, band: View) -> None:
    fits = band.fits
    for row in range(3):
        for box in range(3):
            fits[row][box] = _PICKS[box][cells >> 9 * row + 3 * box & 7]
    picks = 0
    for row in range(3):
        upper, lower = fits[(row + 1) % 3], fits[(row + 2) % 3]
        for box in range(3):
            left, right = (box + 1) % 3, (box + 2) % 3
            band.rest[row][box] = upper[left] & lower[right] | upper[right] & lower[left]
    for box in range(3):
        picks |= fits[0][box] & band.rest[0][box]
    band.turned[0] = picks
    for box in range(3):
        for way in range(1 << box):
            band.turned[way] = _turn(band.turned[way], box)
            band.turned[way | 1 << box] = _turn(band.turned[way], box)


@kernel
def in_templates(cells: Cells) -> Cells:
    """Return the cells that are in some template made of `cells` alone."""
    bands = local(_BAND, 3)
    for index in range(3):
        _read_band(bits_from(cells, 27 * index), bands[index])
    usable = NO_CELLS
    for index in range(3):
        second, third = bands[(index + 1) % 3], bands[(index + 2) % 3]
        picks = spots = 0
        for way in range(8):
            picks |= second.turned[way] & third.turned[7 - way]
        for row in range(3):
            allowed = spread(_COLUMN_PICKS, 0)
            for box in range(3):
                allowed |= _IN_BOX[box] & spread(allowed, picks & bands[index].rest[row][box])
            spots |= which(allowed & _COLUMN_PICKS) << 9 * row
        usable |= bits_at(spots, 27 * index)
    return cells & usable


@kernel
def targets(position: Position, found: Findings, digit: int) -> Cells:
    """Return the digit's places that are in no template. The result is kept until they change."""
    memo = view_as(found.templates, _MEMO)
    places, placed = position.places[digit], position.placed[digit]
    if memo.places[digit] != places or memo.placed[digit] != placed:
        memo.places[digit], memo.placed[digit] = places, placed
        memo.targets[digit] = places & ~in_templates(places | placed) if places else NO_CELLS
    return memo.targets[digit]


@kernel
def _test_digits(position: Position, found: Findings, digits: int) -> None:
    found.tested_digits |= digits
    for digit in members(digits):
        found.promising_digits |= bool(targets(position, found, digit)) << digit


@inline
def promising_digits(position: Position, found: Findings) -> int:
    """Return the digits that have `targets` and have changed since this rung last ran.

    Some twenty rungs ask about one position, so a driver's answers last until the clock moves.
    """
    if found.digits_clock != found.clock or not found.prunes:
        found.digits_clock = found.clock if found.prunes else -1
        found.tested_digits = found.promising_digits = 0
    if found.changed_digits & ~found.tested_digits:
        _test_digits(position, found, found.changed_digits & ~found.tested_digits)
    return found.promising_digits & found.changed_digits
