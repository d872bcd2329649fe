"""Random morphs: new names for the digits, and a new order of bands, stacks, rows and columns."""

from fastchain.jit.decorators import entry, inline, kernel
from fastchain.jit.layout import I64, U8, U16, View, array, record
from fastchain.jit.vectors import members
from fastchain.jit.views import local
from fastchain.sudoku.geometry import ALL_DIGITS
from fastchain.sudoku.layouts import GRIDS, MARK_GRIDS
from fastchain.sudoku.minlex import ORDERS

# The constants of Steele, Lea and Flood's SplitMix64, as signed numbers.
_STEP, _FIRST, _SECOND = (
    constant - (1 << 64)
    for constant in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB)
)
_RENAMED = array(U16, 3, 8)
_MORPH = record(
    offsets=array(U8, 2, 9),  # a cell comes from the sum of [0][its row] and [1][its column]
    labels=array(U8, 10),  # [digit]: its new name
)


@inline
def _folded(bits: int, shift: int) -> int:
    return bits ^ (bits >> shift & (1 << 64 - shift) - 1)


@inline
def _random(seed: int, index: int) -> int:
    """Return the number at an index of a seed's sequence, less its sign bit."""
    bits = _folded(seed + (index + 1) * _STEP, 30) * _FIRST
    return _folded(_folded(bits, 27) * _SECOND, 31) & (1 << 63) - 1


@kernel
def _draw(morph: View, number: int) -> None:
    """Read a random number as one of the 1.2 million million morphs."""
    is_transposed, number = number & 1, number >> 1
    for side in range(2):
        scale = 9 if side == is_transposed else 1
        outer, number = ORDERS[number % 6], number // 6
        for third in range(3):
            inner, number = ORDERS[number % 6], number // 6
            for place in range(3):
                morph.offsets[side][3 * third + place] = scale * (3 * outer[third] + inner[place])
    morph.labels[0] = 0
    for digit in range(1, 10):
        other, number = 1 + number % digit, number // digit
        morph.labels[digit] = morph.labels[other]
        morph.labels[other] = digit


@entry(GRIDS, GRIDS, I64, I64)
def morph_digits(grids: View, out: View, rows: int, seed: int) -> None:
    morph = local(_MORPH)
    for index in range(rows):
        _draw(morph, _random(seed, index))
        for row in range(9):
            for column in range(9):
                digit = grids[index][morph.offsets[0][row] + morph.offsets[1][column]]
                out[index][9 * row + column] = morph.labels[digit]


@entry(MARK_GRIDS, MARK_GRIDS, I64, I64)
def morph_marks(grids: View, out: View, rows: int, seed: int) -> None:
    """Morph pencil marks as `morph_digits` does digits. Flags stay with their cells."""
    morph, renamed = local(_MORPH), local(_RENAMED)
    for index in range(rows):
        _draw(morph, _random(seed, index))
        for third in range(3):  # a mask is renamed three digits at a time
            for bits in range(8):
                renamed[third][bits] = 0
                for digit in members(bits):
                    renamed[third][bits] |= 1 << morph.labels[3 * third + digit + 1] >> 1
        for row in range(9):
            for column in range(9):
                mask = grids[index][morph.offsets[0][row] + morph.offsets[1][column]]
                new = renamed[0][mask & 7] | renamed[1][mask >> 3 & 7] | renamed[2][mask >> 6 & 7]
                out[index][9 * row + column] = new | mask & ~ALL_DIGITS
