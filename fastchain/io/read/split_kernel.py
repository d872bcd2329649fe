"""Kernels that split text into records and fields, and read puzzles from fields."""

from fastchain.io.layouts import (
    BYTES,
    CANDIDATES,
    FULL_GRID,
    MISSING,
    NO_PUZZLE,
    OPEN_GRID,
    SCAN,
    SPANS,
)
from fastchain.io.read.options import LINE_BYTES, REACH
from fastchain.jit.decorators import entry, inline, kernel
from fastchain.jit.layout import I64, U8, View, array, table, vector
from fastchain.jit.vectors import count, lowest, spread, where, which
from fastchain.jit.views import address_of, clear, local, store, view_as
from fastchain.sudoku.geometry import ALL_DIGITS
from fastchain.sudoku.layouts import GIVEN, GRIDS, MARK_GRIDS, STILL_OPEN
from fastchain.sudoku.notation import BLANKS
from fastchain.sudoku.position import clue_cells

_TAB, _LF, _CR, _SPACE, _QUOTE, _DOT, _ZERO, _NINE = b'\t\n\r ".09'
_CHUNK, _CHUNK_BYTES = vector(U8, 32), array(U8, 32)
_UNQUOTED, _UNFINISHED = -1, -2
_LONGEST_QUOTE = LINE_BYTES - REACH
_GAP, _OTHER = 16, 32
_MEANINGS = (
    dict.fromkeys(" \t\r\n,;|/[]\"'", _GAP)
    | dict.fromkeys(BLANKS, 0)
    | {str(digit): digit for digit in range(1, 10)}
)
_DIGIT = table(U8, [_MEANINGS.get(chr(byte), _OTHER) for byte in range(256)])
_OPENS_FRACTION, _IN_ZERO_FRACTION = (
    table(U8, [byte in chosen for byte in range(256)]) for chosen in (b".eE", b"0eE+")
)


@inline
def _next_of(scan: View, at: int, one: int, other: int) -> int:
    """Return the position of the next line end, or of the next byte that is `one` or `other`."""
    while True:
        chunk = view_as(scan.text + at, _CHUNK)
        plain = where(chunk ^ spread(chunk, one)) & where(chunk ^ spread(chunk, other))
        plain &= where(chunk ^ spread(chunk, _LF)) & where(chunk ^ spread(chunk, _CR))
        if ~plain:
            return at + lowest(which(~plain))
        at += 32


@inline
def _field_end(scan: View, at: int) -> int:
    return _next_of(scan, at, scan.separator, _TAB if scan.separator == _SPACE else scan.separator)


@inline
def _ends_line(text: View, at: int) -> bool:
    return text[at] == _LF or (text[at] == _CR and text[at + 1] != _LF)


@kernel
def _closing_quote(scan: View, text: View, at: int, wary: bool) -> int:
    """Return where the quoted field that opens at `at` closes, as in RFC 4180.

    Return _UNFINISHED if more text is needed, and _UNQUOTED if the quote is a stray one. A quote is
    stray unless its closing quote ends a field. It is also stray if a later line in between has a
    puzzle as a field of its own, and either `wary` is set or the record is too long.
    """
    run, later_line = -1, False  # digits and dots since the last separator or line end
    at = _next_of(scan, at + 1, _QUOTE, _QUOTE)
    while at < scan.length:
        byte = text[at]
        if byte == _QUOTE and text[at + 1] != _QUOTE:
            after = at + 1
            while text[after] == _SPACE and scan.separator != _SPACE:
                after += 1
            return at if _field_end(scan, after) == after else _UNQUOTED
        later_line |= byte == _LF or byte == _CR
        if byte == _LF or byte == _CR or byte == scan.separator:
            run = 0
        elif run >= 0 and (byte == _DOT or _ZERO <= byte <= _NINE):
            run += 1
            if run == 81 and later_line and (wary or at - scan.at > _LONGEST_QUOTE):
                return _UNQUOTED
        else:
            run = -1
        at += 2 if byte == _QUOTE else 1
    return _UNQUOTED if scan.final else _UNFINISHED


@kernel
def _unquote(scan: View, text: View, at: int, end: int) -> int:
    """Copy the inside of a quoted field to the spare room, and count its line breaks."""
    breaks, spare = 0, scan.spare
    while at < end:
        text[spare] = text[at]
        spare += 1
        breaks += _ends_line(text, at)
        at += 2 if text[at] == _QUOTE else 1
    scan.spare = spare
    return breaks


@inline
def _split_record(scan: View, text: View, spans: View, first: int, wary: bool) -> int:
    """Split one record, and return its number of fields, or -1 if its end is yet to come."""
    at, width, by_spaces = scan.at, scan.width, scan.separator == _SPACE
    fields = breaks = 0
    for field in range(width + 1):
        spans[first + field][0] = spans[first + field][1] = MISSING
    while True:
        start = at
        while text[at] == _SPACE or (by_spaces and text[at] == _TAB):
            at += 1
        if by_spaces:
            start = at
            if text[at] == _LF or text[at] == _CR:
                break
        close = _closing_quote(scan, text, at, wary) if text[at] == _QUOTE else _UNQUOTED
        if close == _UNFINISHED:
            return -1
        opening, at = at, _field_end(scan, max(at, close))
        span = spans[first + min(fields, width)]
        if fields <= width:
            span[0] = start
        span[1] = at
        if close >= 0:
            start, end = opening + 1, close
            if _next_of(scan, start, _QUOTE, _QUOTE) < close:
                start = scan.spare
                breaks += _unquote(scan, text, opening + 1, close)
                end = scan.spare
            if fields < width:
                span[0], span[1] = start, end
        fields += 1
        if text[at] == _LF or text[at] == _CR:
            break
        at += 1
    if not scan.final and at + (text[at] == _CR) >= scan.length:
        return -1
    spans[first + width + 1][0], spans[first + width + 1][1] = scan.at, at
    scan.at = at + (1 if _ends_line(text, at) else 2)
    scan.line += breaks + 1
    return fields


@entry(SCAN, I64, SPANS, array(I64, 0), array(I64, 0), BYTES, result=I64)
def split(scan: View, room: int, spans: View, lines: View, counts: View, openers: View) -> int:
    """Split up to `room` records, note the line and field count of each, and return how many.

    `openers` gets each record's first byte after any indent. Fetching those later, when they have
    left the cache, made reading 4% slower.
    """
    text = view_as(scan.text, BYTES)
    rows = 0
    while rows < room and scan.at < scan.length:
        at = scan.at
        while text[at] == _SPACE or text[at] == _TAB:
            at += 1
        lines[rows], openers[rows] = scan.line, text[at]
        start, spare, wary = scan.at, scan.spare, False
        while True:
            counts[rows] = _split_record(scan, text, spans, rows * (scan.width + 2), wary)
            if wary or scan.line <= lines[rows] + 1 or counts[rows] >= scan.width:
                break
            # Several lines that lack the table's shape may be rows between two stray quotes.
            scan.at, scan.spare, scan.line, wary = start, spare, lines[rows], True
        if counts[rows] < 0:
            break
        rows += 1
    return rows


@kernel
def _gather(text: View, start: int, end: int, cells: View, filled: int) -> int:
    """Add the bytes of a field's cells to `cells`, and return how many there now are, or -1.

    Gaps may divide the cells, but only into segments of one size.
    """
    size = run = 0
    for at in range(start, end + 1):
        digit = _DIGIT[text[at]] if at < end else _GAP
        if digit == _OTHER or (digit < _GAP and filled == 729):
            return -1
        if digit < _GAP:
            cells[filled] = text[at]
            filled += 1
            run += 1
        elif run:
            if size and run != size:
                return -1
            size, run = run, 0
    return filled


@kernel
def _gather_fields(text: View, spans: View, first: int, fields: int, cells: View) -> int:
    """Fill `cells` from a puzzle spread evenly over some fields, and return their count or -1.

    With a field for each cell, an empty field is a blank.
    """
    filled = written = 0
    for field in range(fields):
        start, end = spans[first + field][0], spans[first + field][1]
        if start == MISSING:
            return -1
        if fields == 81 and end - start > 2 and _OPENS_FRACTION[text[start + 1]]:  # 4.0, 4.0e+00
            while end > start + 2 and _IN_ZERO_FRACTION[text[end - 1]]:
                end -= 1
            end -= end == start + 2
        written += end - start
        before, filled = filled, _gather(text, start, end, cells, filled)
        if fields == 81 and filled == before:
            cells[filled] = _DOT
            filled += 1
        if fields > 1 and filled != before + 81 // fields:
            return -1
    return filled if written else 0


@inline
def _read_digits_and_dots(text: View, start: int, grid: View) -> bool:
    """Read the usual spelling with three vectors, which overlap. Return False for any other."""
    others = 0
    for third in range(3):
        at = min(32 * third, 81 - 32)
        chunk = view_as(address_of(text) + start + at, _CHUNK)
        digits = (chunk ^ spread(chunk, _ZERO)) & where(chunk ^ spread(chunk, _DOT))
        others |= which((digits | digits + spread(chunk, 6)) & spread(chunk, 0xF0))
        store(view_as(address_of(grid) + at, _CHUNK_BYTES), digits)
    return not others


@inline
def _read_plain(text: View, start: int, grid: View) -> bool:
    """Read 81 bytes into `grid`. Return False if any byte is not a cell."""
    if _read_digits_and_dots(text, start, grid):
        return True
    seen = 0
    for cell in range(81):
        digit = _DIGIT[text[start + cell]]
        grid[cell] = digit
        seen |= digit
    return seen < _GAP


@inline
def _kind_of(grid: View) -> int:
    return FULL_GRID if count(clue_cells(grid)) == 81 else OPEN_GRID


@kernel
def _read_marks(cells: View, marks: View) -> bool:
    """Read 729 bytes into `marks`, as `parse_marks` does. Return False if there is no candidate."""
    seen = any_dots = 0
    is_own_spelling = True
    for cell in range(81):
        mask = dots = zeros = in_place = 0
        for place in range(9):
            byte = cells[9 * cell + place]
            mask |= 1 << _DIGIT[byte] >> 1
            dots |= (byte == _DOT) << place
            zeros |= (byte == _ZERO) << place
            in_place |= (byte == _ZERO + 1 + place) << place
        blanks = ALL_DIGITS & ~mask
        seen, any_dots = seen | mask, any_dots | dots
        is_own_spelling &= in_place | dots | zeros == ALL_DIGITS
        if zeros:
            is_own_spelling &= count(mask) == 1 and (zeros == blanks or zeros == blanks & -blanks)
            mask |= STILL_OPEN if zeros == blanks else GIVEN
        marks[cell] = mask
    if not (is_own_spelling and any_dots):
        for cell in range(81):
            marks[cell] &= ALL_DIGITS
    return seen != 0


@entry(BYTES, I64, I64, I64, I64, GRIDS, MARK_GRIDS, BYTES)
def parse(
    text: View,
    first_span: int,
    stride: int,
    fields: int,
    rows: int,
    grids: View,
    marks: View,
    kinds: View,
) -> None:
    """Read each row's puzzle from its first `fields` spans. `marks` must start as zeros.

    The spans are a column of a wider table, so they come as an address and a stride.
    """
    spans, cells = view_as(first_span, SPANS), local(U8, 729)
    for row in range(rows):
        span, grid = spans[row * stride], grids[row]
        if fields == 1 and span[1] - span[0] == 81 and _read_plain(text, span[0], grid):
            kinds[row] = _kind_of(grid)
            continue
        filled = _gather_fields(text, spans, row * stride, fields, cells)
        if filled == 81:
            for cell in range(81):
                grid[cell] = _DIGIT[cells[cell]]
            kinds[row] = _kind_of(grid)
        elif filled == 729 and _read_marks(cells, marks[row]):
            kinds[row] = CANDIDATES
        else:
            clear(grid)
            kinds[row] = NO_PUZZLE
