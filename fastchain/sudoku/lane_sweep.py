"""One sweep of singles and intersections over several puzzles at once, with no table or branch.

A word holds the candidates of one digit in one band. Each row of the band takes ten bits: its nine
cells, and above them a guard bit, which is 0.

    bit  29  28 ......... 20   19  18 ......... 10    9   8 .......... 0
        | 0 | bottom row     | 0 | middle row      | 0 | top row        |

Adding 0x1FF to a row carries into the guard bit unless the row is empty, and leaves the row less 1
below it. So one addition tests three rows. A position is 27 words, and each word is a vector that
has a lane for each puzzle.

    words[3 * digit + band] = | puzzle 0 | puzzle 1 | ... | puzzle 7 |
"""

from typing import Any, TypeAlias

from fastchain.jit.decorators import inline
from fastchain.jit.layout import U32, View, array, record, table, vector
from fastchain.jit.target import vector_bits
from fastchain.jit.vectors import spread, which
from fastchain.jit.views import clear, local

LANE_COUNT = vector_bits() // 32
WORDS = vector(U32, LANE_COUNT)
Words: TypeAlias = Any  # the name of WORDS in the annotations of kernels

POSITIONS = record(
    words=array(WORDS, 27),
    # For each band, as of the last sweep: the cells with several candidates, and those with two.
    open=array(WORDS, 3),
    pairs=array(WORDS, 3),
)

COLUMN = 1 | 1 << 10 | 1 << 20  # multiplying a row by this repeats it in all three
EVERY_CELL, _GUARDS = 0x1FF * COLUMN, 0x200 * COLUMN
_FIRST_IN_BOX = 0o111 * COLUMN
_ZERO = table(WORDS, [0] * LANE_COUNT)


@inline
def _each(number: int) -> Words:
    return spread(_ZERO, number)


@inline
def _rows_with_carry(added: Words) -> Words:
    """Return all cells of the rows whose guard bits are set."""
    guards = added & _each(_GUARDS)
    return guards - (guards >> _each(9))


@inline
def _next_box(word: Words) -> Words:
    """Rotate the boxes of each row. The guard bits of the result are not defined."""
    return word >> _each(3) & _each(0o77 * COLUMN) | word << _each(6) & ~_each(0o77 * COLUMN)


@inline
def _next_column(word: Words) -> Words:
    """Rotate the columns within each box. The guard bits of the result are not defined."""
    return word >> _each(1) & _each(0o333 * COLUMN) | word << _each(2) & ~_each(0o333 * COLUMN)


@inline
def _other_rows(word: Words) -> tuple[Words, Words]:
    """Return the two rotations of a word's rows. Their top two bits are not defined."""
    return word >> _each(10) | word << _each(20), word >> _each(20) | word << _each(10)


@inline
def _fit_rows_to_boxes(digit: View) -> None:
    """Keep, of a digit's three words, the row-box crossings that some solution of the band uses.

    In a band, the digit takes one crossing in each row and each box. So a crossing can be used only
    if the other two rows can take the other two boxes, in one order or the other. The crossings of
    all three bands are tested in one word, at bit `10 * row + 3 * box + band`.
    """
    met = _ZERO
    for band in range(3):
        word = digit[band]
        met |= ((word | word >> _each(1) | word >> _each(2)) & _each(_FIRST_IN_BOX)) << _each(band)
    one, other = _other_rows(met)
    met &= _next_box(one & _next_box(other) | _next_box(one) & other)
    for band in range(3):
        kept = met >> _each(band) & _each(_FIRST_IN_BOX)
        digit[band] &= (kept << _each(3)) - kept


@inline
def _fit_columns_to_boxes(digit: View) -> None:
    """Do the same for the column-box crossings of the stacks, at bit `10 * band + column`."""
    met = _ZERO
    for band in range(3):
        word = digit[band]
        met |= ((word | word >> _each(10) | word >> _each(20)) & _each(0x1FF)) << _each(10 * band)
    one, other = _other_rows(met)
    met &= _next_column(one & _next_column(other) | _next_column(one) & other)
    for band in range(3):
        kept = met >> _each(10 * band) & _each(0x1FF)
        digit[band] &= kept | kept << _each(10) | kept << _each(20)


@inline
def _place_hidden_singles(words: View, placed: View, taken: View) -> Words:
    """Narrow each digit in turn, and note in `placed` its cells that are alone in their rows.

    `taken` gathers those cells for each band, and the later digits lose them at once. Return a word
    that is not zero if some digit has no place in some row.
    """
    digit_words, filled = local(WORDS, 3), ~_ZERO
    for digit in range(9):
        for band in range(3):
            digit_words[band] = words[3 * digit + band] & ~taken[band]
        _fit_rows_to_boxes(digit_words)
        _fit_columns_to_boxes(digit_words)
        for band in range(3):
            word = words[3 * digit + band] = digit_words[band]
            less = word + _each(EVERY_CELL)
            filled &= less
            alone = word & ~_rows_with_carry((word & less) + _each(EVERY_CELL))
            placed[3 * digit + band] = alone
            taken[band] |= alone
    return ~filled & _each(_GUARDS)


@inline
def sweep(positions: View) -> tuple[int, int]:
    """Narrow every lane once. Return the set of lanes that have no solution, and those that moved.

    A lane moves if its open cells are not those in `open`, or if it has a new naked single. One that
    neither fails nor moves, and has no open cell, is a solution: the sweep has checked a full grid.
    """
    words, placed, taken = positions.words, local(WORDS, 27), local(WORDS, 3)
    clear(taken)
    failed, moved = _place_hidden_singles(words, placed, taken), _ZERO
    for band in range(3):
        one = two = three = _ZERO
        for digit in range(9):
            word = words[3 * digit + band] & ~taken[band] | placed[3 * digit + band]
            words[3 * digit + band] = word
            three |= two & word
            two |= one & word
            one |= word
        # A naked single clears its row. Of two in one row only the first stays, so the next sweep
        # finds a cell with no candidate.
        for digit in range(9):
            word = words[3 * digit + band]
            naked = word & ~two
            less = naked + _each(EVERY_CELL)
            words[3 * digit + band] = word & ~_rows_with_carry(less) | naked & ~less
        failed |= one ^ _each(EVERY_CELL)
        moved |= two ^ positions.open[band] | one & ~(two | taken[band])
        positions.open[band], positions.pairs[band] = two, two & ~three
    return which(failed), which(moved)
