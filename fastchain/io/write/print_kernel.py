"""Kernels that print rows of text from columns."""

from fastchain.io.layouts import (
    BYTES,
    DELIMITED,
    INTEGER,
    MISSING,
    PIECE,
    RAW,
    SPANS,
    TENTHS,
)
from fastchain.jit.decorators import entry, inline, kernel
from fastchain.jit.layout import I64, U8, View, array, table, vector
from fastchain.jit.vectors import count, spread, where
from fastchain.jit.views import view_as
from fastchain.sudoku.layouts import GRIDS
from fastchain.sudoku.position import clue_cells

_LF, _CR, _SPACE, _QUOTE, _APOSTROPHE, _BACKSLASH, _DOT, _COMMA, _ZERO = b"\n\r \"'\\.,0"
_GROWTH = 6  # the most that escaping makes of one byte
_SLACK = 24  # bytes for a number, or for the quotes around a field
_NUMBERS, _CHUNK = array(I64, 0), vector(U8, 32)
_NULL, _ESCAPE, _HEX = (table(U8, list(text)) for text in (b"null", b"\\u00", b"0123456789abcdef"))
_OPENS_FORMULA, _IS_SIGN, _IS_DIGIT, _IS_EXPONENT = (
    table(U8, [byte in chosen for byte in range(256)])
    for chosen in (b"=+-@", b"+-", b"0123456789", b"eE")
)
_MAY_OPEN_FORMULA = table(U8, [not _SPACE < byte < 0x7F or byte in b"=+-@" for byte in range(256)])
# The first and last of each range of characters that show as nothing, or as blank space.
_BLANKS = table(
    I64,
    [
        *([0, 0x20], [0x7F, 0xA0], [0x1680, 0x1680], [0x2000, 0x200F], [0x2028, 0x202F]),
        *([0x205F, 0x2060], [0x3000, 0x3000], [0xFEFF, 0xFEFF]),
    ],
)


@inline
def _copy(source: View, length: int, out: View, at: int) -> int:
    for index in range(length):
        out[at + index] = source[index]
    return at + length


@inline
def _print_integer(number: int, out: View, at: int) -> int:
    length, bound = 1, 10
    while number >= bound:
        length, bound = length + 1, bound * 10
    for index in range(length):
        out[at + length - 1 - index] = _ZERO + number % 10
        number //= 10
    return at + length


@inline
def _past_digits(field: View, at: int, length: int) -> int:
    while at < length and _IS_DIGIT[field[at]]:
        at += 1
    return at


@kernel
def _is_signed_number(field: View, length: int) -> bool:
    at = _past_digits(field, 1, length)
    digits = at - 1
    if at < length and (field[at] == _DOT or field[at] == _COMMA):
        at = _past_digits(field, at + 1, length)
        digits = at - 2
    if at + 1 < length and _IS_EXPONENT[field[at]]:
        power = at + 1 + _IS_SIGN[field[at + 1]]
        at = _past_digits(field, power, length) if power < length else 0
    return _IS_SIGN[field[0]] != 0 and digits > 0 and at == length


@kernel
def _is_formula(address: int, length: int) -> bool:
    """Return whether a field starts with a sign, after any blank space, and is no plain number."""
    field, at = view_as(address, BYTES), 0
    while at < length:
        size = 1 if field[at] < 0xC0 else 2 if field[at] < 0xE0 else 3
        if at + size > length:
            return False
        code = field[at] & (0x7F if size == 1 else 0x1F)
        for index in range(1, size):
            code = code << 6 | field[at + index] & 0x3F
        is_blank = False
        for index in range(8):
            is_blank |= _BLANKS[index][0] <= code <= _BLANKS[index][1]
        if not is_blank:
            rest = view_as(address + at, BYTES)
            return _OPENS_FORMULA[field[at]] != 0 and not _is_signed_number(rest, length - at)
        at += size
    return False


@inline
def _needs_quotes(address: int, length: int, separator: int) -> bool:
    if length < 32:
        for index in range(length):
            byte = view_as(address, BYTES)[index]
            if byte == separator or (
                byte <= _QUOTE and (byte == _QUOTE or byte == _LF or byte == _CR)
            ):
                return True
        return False
    for index in range(0, length, 32):
        chunk = view_as(address + min(index, length - 32), _CHUNK)
        plain = where(chunk ^ spread(chunk, separator)) & where(chunk ^ spread(chunk, _QUOTE))
        if ~(plain & where(chunk ^ spread(chunk, _LF)) & where(chunk ^ spread(chunk, _CR))):
            return True
    return False


@inline
def _print_delimited(address: int, length: int, separator: int, out: View, at: int) -> int:
    """Print a field of CSV or TSV, with an apostrophe if a spreadsheet would run it."""
    field, quoted = view_as(address, BYTES), _needs_quotes(address, length, separator)
    out[at] = _QUOTE
    at += quoted
    if length and _MAY_OPEN_FORMULA[field[0]] and _is_formula(address, length):
        out[at] = _APOSTROPHE
        at += 1
    if not quoted:
        return _copy(field, length, out, at)
    for index in range(length):
        out[at], out[at + 1] = field[index], _QUOTE
        at += 2 if field[index] == _QUOTE else 1
    out[at] = _QUOTE
    return at + 1


@kernel
def _print_json(field: View, length: int, out: View, at: int) -> int:
    out[at] = _QUOTE
    at += 1
    for index in range(length):
        byte = field[index]
        if byte < _SPACE:
            at = _copy(_ESCAPE, 4, out, at)
            out[at], out[at + 1] = _HEX[byte >> 4], _HEX[byte & 15]
            at += 2
            continue
        if byte == _QUOTE or byte == _BACKSLASH:
            out[at] = _BACKSLASH
            at += 1
        out[at] = byte
        at += 1
    out[at] = _QUOTE
    return at + 1


@inline
def _print_piece(piece: View, row: int, out: View, at: int, room: int) -> int:
    """Returns where the piece ends, or -1 if it might not fit."""
    if at + _SLACK > room:
        return -1
    if piece.style >= INTEGER:
        number = view_as(piece.values, _NUMBERS)[row]
        if number >= 0 and piece.style == TENTHS:
            at = _print_integer(number // 10, out, at)
            out[at], out[at + 1] = _DOT, _ZERO + number % 10
            return at + 2
        if number >= 0:
            return _print_integer(number, out, at)
    else:
        span = view_as(piece.values, SPANS)[row * piece.stride]
        field, length = view_as(piece.text + span[0], BYTES), span[1] - span[0]
        if at + _GROWTH * length + _SLACK > room:
            return -1
        if span[0] != MISSING:
            if piece.style == RAW:
                return _copy(field, length, out, at)
            if piece.style == DELIMITED:
                return _print_delimited(piece.text + span[0], length, piece.separator, out, at)
            return _print_json(field, length, out, at)
    return _copy(_NULL, 4, out, at) if piece.null else at


@entry(BYTES, I64, BYTES)
def spell(digits: View, cells: int, text: View) -> None:
    """Digits as characters, with a dot for a blank."""
    for cell in range(cells):
        text[cell] = _ZERO + digits[cell] if digits[cell] else _DOT


@entry(GRIDS, I64, _NUMBERS)
def count_clues(grids: View, rows: int, clues: View) -> None:
    for row in range(rows):
        clues[row] = count(clue_cells(grids[row]))


@entry(array(PIECE, 0), I64, I64, BYTES, I64, result=I64)
def print_rows(pieces: View, per_row: int, rows: int, out: View, room: int) -> int:
    """Print the pieces of every row, and return the number of bytes, or -1 for want of room."""
    at = 0
    for row in range(rows):
        for index in range(per_row):
            at = _print_piece(pieces[index], row, out, at, room)
            if at < 0:
                return -1
            out[at] = pieces[index].then
            at += pieces[index].then != 0
    return at
