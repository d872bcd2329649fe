"""Kernels that set up, change and query a position (see POSITION in `layouts.py`)."""

from collections.abc import Callable

from fastchain.jit.decorators import inline, kernel
from fastchain.jit.layout import U16, View, array, table, vector
from fastchain.jit.vectors import bits_at, count, lowest, members, spread, where, which
from fastchain.jit.views import clear, local, store, view_as
from fastchain.sudoku.geometry import (
    ALL_CELLS,
    ALL_DIGITS,
    CELL,
    CELLS,
    CELLS_OF,
    HOUSE_MASKS,
    NO_CELLS,
    PEERS,
    PEERS_OF,
    SPOT_BITS,
    Cells,
    bit_list,
    bit_set,
    house_constraint,
    split_house_constraint,
)
from fastchain.sudoku.layouts import GIVEN, GRID_BAND, GRID_BANDS, PLANES, STILL_OPEN, Position

# The numbering of `geometry.py`, for kernels.
constraint_at, split_constraint = inline(house_constraint), inline(split_house_constraint)

_BAND, _BANDS = vector(U16, 27), array(U16, 3, 27)
_EVERY_SPOT = table(HOUSE_MASKS, [0x1FF] * 27 + [0] * 5)
MARKS_OF = table(U16, [ALL_DIGITS, *(1 << digit for digit in range(9))])  # [a digit from 1, or 0]


@inline
def band_with(marks: View, band: int, digit: int) -> int:
    """Return those of a band's 27 cells that have a digit among their pencil marks."""
    masks = view_as(view_as(marks, _BANDS)[band], _BAND)
    return which(masks & spread(masks, 1 << digit))


@kernel
def clue_cells(digits: View) -> Cells:
    """Return the cells of a GRID that are not blank."""
    given = NO_CELLS
    for band in range(3):
        given |= bits_at(which(view_as(view_as(digits, GRID_BANDS)[band], GRID_BAND)), 27 * band)
    return given


@kernel
def set_up(position: Position, marks: View, placed: Cells, given: Cells) -> None:
    """Load pencil marks. Each `placed` cell holds one digit, which is cleared from its peers."""
    clear(position)
    position.given = given
    position.open = ALL_CELLS & ~placed
    seen, vacant = local(PLANES), _EVERY_SPOT
    clear(seen)
    for cell in members(placed):
        position.placed[lowest(marks[cell])] |= CELL[cell]
        seen[lowest(marks[cell])] |= PEERS[cell]
        vacant ^= SPOT_BITS[cell]
    store(position.vacant, vacant)
    for digit in range(9):
        places = NO_CELLS
        for band in range(3):
            places |= bits_at(band_with(marks, band, digit), 27 * band)
        places &= position.open & ~seen[digit]
        spots = view_as(position.spots[digit], HOUSE_MASKS)
        for cell in members(places):
            position.cells[cell] |= 1 << digit
            spots |= SPOT_BITS[cell]
        store(position.spots[digit], spots)
        position.places[digit] = places


@kernel
def read_row(givens: View, marks: View, out: View) -> tuple[Cells, Cells]:
    """Write a puzzle into `out` as marks without flags. Return its placed and its given cells."""
    any_marks = 0
    for cell in range(81):
        any_marks |= marks[cell]
    for cell in range(81):
        out[cell] = marks[cell] & ALL_DIGITS if any_marks else MARKS_OF[givens[cell]]
    placed = given = NO_CELLS
    for band in range(3):
        masks = view_as(view_as(out, _BANDS)[band], _BAND)
        placed |= bits_at(which(masks) & ~which(masks & masks - spread(masks, 1)), 27 * band)
    if not any_marks:
        return placed, placed
    for cell in members(placed):
        if marks[cell] & STILL_OPEN:
            placed ^= CELL[cell]
        elif marks[cell] & GIVEN:
            given |= CELL[cell]
    return placed, given


@kernel
def unopposed(marks: View, cells: Cells) -> Cells:
    """Return the cells, among `cells`, that share no candidate with a peer."""
    for cell in members(cells):
        for peer in members(PEERS[cell]):
            cells &= ~CELL[cell] if marks[peer] & marks[cell] else cells
    return cells


@kernel
def write_marks(position: Position, out: View) -> None:
    """Write the position as pencil marks with flags, from which `read_row` gets it back."""
    for cell in range(81):
        out[cell] = position.cells[cell]
    for cell in members(cells_of_size(position, 1)):
        out[cell] |= STILL_OPEN
    for digit in range(9):
        for cell in members(position.placed[digit]):
            out[cell] = 1 << digit
    for cell in members(
        NO_CELLS if position.from_candidates or not position.open else position.given
    ):
        out[cell] |= GIVEN


@kernel
def apply(position: Position, remove: View, place: View) -> tuple[int, int]:
    """Make eliminations and placements, all at once.

    Return the number of candidates removed, not counting those placed, and what changed: the
    set of houses, with the set of digits from bit 32 up.
    """
    # The digits to visit are gathered with no branch first, as a branch for each is mispredicted.
    filled, gone, placing, digits = NO_CELLS, local(PLANES), 0, 0
    for digit in range(9):
        filled |= place[digit]
        gone[digit] = remove[digit]
        placing |= bool(place[digit]) << digit
    position.open &= ~filled
    vacant = view_as(position.vacant, HOUSE_MASKS)
    for digit in members(placing):
        position.placed[digit] |= place[digit]
        for cell in members(place[digit]):
            gone[digit] |= PEERS[cell]
            vacant &= ~SPOT_BITS[cell]
    store(position.vacant, vacant)
    for digit in range(9):
        gone[digit] = (gone[digit] | filled) & position.places[digit]
        position.places[digit] ^= gone[digit]
        digits |= bool(gone[digit]) << digit
    touched, removed = spread(vacant, 0), -count(filled)
    for digit in members(digits):
        spots = spread(vacant, 0)
        for cell in members(gone[digit]):
            position.cells[cell] ^= 1 << digit
            spots |= SPOT_BITS[cell]
            removed += 1
        store(position.spots[digit], view_as(position.spots[digit], HOUSE_MASKS) ^ spots)
        touched |= spots
    return removed, which(touched) | digits << 32


@inline
def houses_of_size(masks: View, size: int) -> int:
    """Return the houses with exactly `size` spots in `position.spots[digit]` or `.vacant`."""
    spots = view_as(masks, HOUSE_MASKS)
    for _ in range(size - 1):  # for sizes so small, clearing bits is faster than counting them
        spots &= spots - spread(spots, 1)
    less = spots - spread(spots, 1)
    return which(~where(spots & less) & spots)


@inline
def cells_of_size(position: Position, size: int) -> Cells:
    """Return the open cells with exactly `size` candidates, for a size up to 4."""
    one = two = three = four = five = NO_CELLS
    for digit in range(9):
        places = position.places[digit]
        five |= four & places
        four |= three & places
        three |= two & places
        two |= one & places
        one |= places
    if size <= 2:
        return one & ~two if size == 1 else two & ~three
    return three & ~four if size == 3 else four & ~five


def _by_thirds(value: Callable[[list[int]], int]) -> View:
    """Tabulate `value(cells)` by [house][third][its spots]. Three look-ups beat a loop."""
    return table(
        CELLS,
        [
            [
                [value([cells[first + i] for i in bit_list(bits)]) for bits in range(8)]
                for first in (0, 3, 6)
            ]
            for cells in CELLS_OF
        ],
    )


_AT = _by_thirds(bit_set)
_SEEING = _by_thirds(
    lambda cells: bit_set(set(range(81)).intersection(*(PEERS_OF[c] for c in cells)))
)


@inline
def cells_at(house: int, spots: int) -> Cells:
    """Return the cells at some spots of a house."""
    return _AT[house][0][spots & 7] | _AT[house][1][spots >> 3 & 7] | _AT[house][2][spots >> 6]


@inline
def seeing_spots(house: int, spots: int) -> Cells:
    """Return the cells that are peers of all the given spots of a house."""
    thirds = _SEEING[house]
    return thirds[0][spots & 7] & thirds[1][spots >> 3 & 7] & thirds[2][spots >> 6]


@kernel
def seeing_all(cells: Cells) -> Cells:
    """Return the cells that are peers of every one of `cells`."""
    seeing = ALL_CELLS
    for cell in members(cells):
        seeing &= PEERS[cell]
    return seeing


@kernel
def seeing_any(cells: Cells) -> Cells:
    """Return the cells that are peers of at least one of `cells`."""
    seeing = NO_CELLS
    for cell in members(cells):
        seeing |= PEERS[cell]
    return seeing
