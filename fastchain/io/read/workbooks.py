"""Reads the sheets of a workbook, by turning each into CSV for the readers of text.

The workbook is patched before calamine parses it, for two reasons. calamine takes errors, and
formulas without a saved result, for empty cells, so a row of only those would be lost; they become
text. It also holds a sheet as a full rectangle, at 32 bytes a cell, so long gaps are closed.
"""

import csv
import io
import re
import struct
import zipfile
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

import numpy as np

from fastchain.errors import FastchainError
from fastchain.io.blocks import Block, Source
from fastchain.io.read import options
from fastchain.io.read.options import ReadOptions
from fastchain.io.read.parts import from_parts
from fastchain.io.read.solutions import without_parts_of_solutions
from fastchain.io.read.spellings import NO_RESULT
from fastchain.io.read.streams import Stream, unpacking
from fastchain.io.read.texts import read_text
from fastchain.system.resources import require

_ERROR, _NO_RESULT = "#ERROR!", NO_RESULT.encode()
_XLSX_ERROR = re.compile(rb"""(<(?:\w+:)?c (?:[^>]*?\s)?t=)["']e["']""")
_XLSX_FORMULA = re.compile(  # an empty text is a result, but an empty number is none
    rb"<(\w+:|)c\b([^>]*)>\s*<\1f\b(?:[^>]*/>|[^<]*</\1f>)\s*(<\1v\s*/>|<\1v></\1v>)?\s*</\1c>"
)
_ODS_ERROR = re.compile(rb'office:string-value=""(?=[^>]*"error")|calcext:value-type="error"')
_ODS_FORMULA = re.compile(rb"(<table:table-cell)(?![^>]*value(?:-type)?=)(?=[^>]*table:formula=)")
_XLSB_ERRORS, _XLSB_TEXT = (3, 11), 6  # types of records: an error, a formula's error, and a text
_XLSB_HEADER = re.compile(rb"([\x80-\xff]?[\0-\x7f])([\x80-\xff]{0,3}[\0-\x7f])")
# These match, in an xls, a formula whose result is an error or empty, and a plain error cell.
_XLS_FORMULA = re.compile(rb"(?s)(\x06\0.{8})(?:(\x02)\0[\0-\x2b]|\x03\0\0)\0\0\0\xff\xff")
_XLS_ERROR = re.compile(rb"(?s)(\x05\x02\x08\0.{6})[\0-\x2b]\x01")

_ADDRESS = re.compile(rb'(<(?:\w+:)?c (?:[^>]*?\s)?r=")([A-Z]{1,3})(\d{1,9})"')
_ODS_PART = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)\b(?!-)([^>]*)>")
_GAP = 10  # empty rows or columns that are kept of a longer run; a grid needs no more
Rows = list[list[Any]]


def _xlsx_formula(cell: re.Match) -> bytes:
    prefix, attributes, empty_value = cell.groups()
    if empty_value and b't="str"' in attributes:
        return cell[0]
    others = re.sub(rb'\st="\w+"', b"", attributes)
    value = b"<%sv>%s</%sv>" % (prefix, _NO_RESULT, prefix)
    return b'<%sc%s t="str">%s</%sc>' % (prefix, others, value, prefix)


def _marked_xlsb(sheet: bytes) -> bytes:
    """Return an xlsb sheet with its errors as text.

    Each record has its type and its length, at seven bits a byte, and then its content.
    """
    text = struct.pack("<I", len(_ERROR)) + _ERROR.encode("utf-16-le")
    parts, copied, at = [], 0, 0
    while header := _XLSB_HEADER.match(sheet, at):
        at = header.end() + sum((byte & 127) << 7 * n for n, byte in enumerate(header[2]))
        if header[1][0] in _XLSB_ERRORS:
            cell = sheet[header.end() : header.end() + 8] + text  # its column and style stay
            parts += [sheet[copied : header.start()], bytes([_XLSB_TEXT, len(cell)]), cell]
            copied = at
    return b"".join([*parts, sheet[copied:]])


def _marked_member(name: str, content: bytes) -> bytes:
    """Return a member of an xlsx, xlsb or ods file, with errors and missing results as text."""
    if name == "content.xml":
        as_text = rb'\1 office:value-type="string" office:string-value="%s"' % _NO_RESULT
        return _ODS_FORMULA.sub(as_text, _ODS_ERROR.sub(b"", content))
    if re.fullmatch(r"xl/worksheets/.*\.xml", name):
        return _XLSX_FORMULA.sub(_xlsx_formula, _XLSX_ERROR.sub(rb'\1"str"', content))
    return _marked_xlsb(content) if re.fullmatch(r"xl/worksheets/sheet.*\.bin", name) else content


def _marked_xls(file: Any) -> io.BytesIO:
    """Return a copy of an xls with true for each error and false for each empty result.

    Flags are used because text would not fit in the same bytes.
    """
    file.seek(0)
    content = _XLS_ERROR.sub(rb"\1" + b"\1\0", file.read())
    flagged = _XLS_FORMULA.sub(lambda m: m[1] + b"\1\0%c\0\0\0\xff\xff" % bool(m[2]), content)
    return io.BytesIO(flagged)


def _with_marks(rows: Rows, marked: Rows) -> Rows:
    """Return an xls sheet with text in the empty cells that `_marked_xls` has filled.

    An xls stores an empty result and a missing one alike, so a result counts as missing only in a
    row that has nothing else.
    """
    merged = []
    for row, flags in zip_longest(rows, marked, fillvalue=()):
        marks: dict[Any, str] = {
            True: _ERROR,
            False: "" if any(cell != "" for cell in row) else NO_RESULT,
        }
        cells = zip_longest(row, flags, fillvalue="")
        merged.append([marks.get(flag, "") if cell == "" else cell for cell, flag in cells])
    return merged


def _column_number(letters: bytes) -> int:
    return sum((letter & 31) * 26**place for place, letter in enumerate(reversed(letters)))


def _column_letters(number: int) -> bytes:
    return _column_letters((number - 1) // 26) + bytes([65 + (number - 1) % 26]) if number else b""


def _closed_up(used: set[int]) -> dict[int, int]:
    """Return a new number for each row or column in use, with long gaps shortened."""
    numbers, old, new = {}, 0, 0
    for number in sorted(used):
        old, new = number, new + min(number - old, _GAP + 1)
        numbers[old] = new
    return numbers


def _check_span(span: int, cells: int) -> None:
    if span > options.SHEET_CELLS:
        raise FastchainError(f"a sheet spans more than the limit of {options.SHEET_CELLS:,} cells")
    if _is_sparse(span, cells):
        raise FastchainError(options.TOO_SPARSE)


def _is_sparse(span: int, cells: int) -> bool:
    return span > max(options.EMPTY_CELLS, options.EMPTY_SHARE * cells)


def _check_ods(content: bytes) -> None:
    rows = column = height = width = cells = 0
    for tag, attributes in _ODS_PART.findall(content):
        repeated = re.search(rb'-repeated="(\d{1,12})"', attributes)
        count = int(repeated[1]) if repeated else 1
        if tag == b"table":
            rows = height = width = cells = 0
        elif tag == b"table-row":
            rows, column = rows + count, 0
        elif b"value-type" in attributes:
            column, cells = column + count, cells + count
            height, width = rows, max(width, column)
            if height * width > options.SHEET_CELLS:
                break
        else:
            column += count
    _check_span(height * width, cells)


def _patched(file: Any) -> tuple[Any, list[int]]:
    """Return a patched workbook, and the true number of each row if any have moved.

    Raise if the workbook is too big, or a sheet is too sparse.
    """
    with unpacking():
        archive = zipfile.ZipFile(file)
        if sum(member.file_size for member in archive.infolist()) > options.WHOLE_BYTES:
            raise FastchainError(options.TOO_BIG)
        parts = {name: archive.read(name) for name in archive.namelist()}
    _check_ods(parts.get("content.xml", b""))
    changed = {name: _marked_member(name, content) for name, content in parts.items()}
    sheets = [name for name in parts if re.fullmatch(r"xl/worksheets/.*\.xml", name)]
    extents = {name: _extent(parts[name]) for name in sheets}
    numbers: list[int] = []
    if any(_is_sparse(max(rows) * max(columns), size) for rows, columns, size in extents.values()):
        down = _closed_up({row for rows, _, _ in extents.values() for row in rows})
        for name, (rows, columns, size) in extents.items():
            across = _closed_up(columns)
            _check_span(max(rows) * max(columns), options.SHEET_CELLS)  # tests only the size
            _check_span(down[max(rows)] * across[max(columns)], size)
            changed[name] = _moved(changed[name], down, across)
        moved_from = {new: old for old, new in down.items()}
        numbers = [moved_from.get(row, 0) for row in range(1, max(moved_from) + 1)]
    if changed == parts:
        return file, []
    with zipfile.ZipFile(copy := io.BytesIO(), "w") as written:
        for name, content in changed.items():
            written.writestr(name, content)
    return copy, numbers


def _extent(sheet: bytes) -> tuple[set[int], set[int], int]:
    """Return the rows and the columns that a sheet uses, and the number of its cells."""
    rows, columns, size = {b"1"}, {b"A"}, 0
    for address in _ADDRESS.finditer(sheet):
        columns.add(address[2])
        rows.add(address[3])
        size += 1
    return set(map(int, rows)), set(map(_column_number, columns)), size


def _moved(sheet: bytes, down: dict[int, int], across: dict[int, int]) -> bytes:
    def address(old: re.Match) -> bytes:
        return b'%s%s%d"' % (
            old[1],
            _column_letters(across[_column_number(old[2])]),
            down[int(old[3])],
        )

    return _ADDRESS.sub(address, sheet)


def _field(value: Any) -> str:
    if isinstance(value, float) and abs(value) < 1e15 and value.is_integer():
        return str(int(value))
    return str(value)


def _sheets(file: Any) -> Iterator[tuple[str, Rows]]:
    calamine = require("python_calamine", "reading a workbook", "python-calamine")
    try:
        file.seek(0)
        workbook = calamine.CalamineWorkbook.from_filelike(file)
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            yield name, sheet.to_python(skip_empty_area=False)
    except BaseException as error:
        # A damaged file can make the library panic, and that exception has no importable class.
        is_panic = "Panic" in type(error).__name__
        if not (isinstance(error, calamine.CalamineError | OSError) or is_panic):
            raise
        raise FastchainError(f"not a readable workbook: {error}") from None


def _sheet(
    name: str, rows: Rows, numbers: list[int], read_options: ReadOptions
) -> Iterator[Source]:
    """Yield a sheet's source unless it is blank. `numbers` has the true row numbers, or is []."""
    text, starts, line = io.StringIO(), [], 1
    writer = csv.writer(text)
    for row in rows:
        writer.writerow(fields := list(map(_field, row)))
        starts.append(line)
        line += len((",".join(fields) + "\n").encode().splitlines()) or 1
    first_lines, row_numbers = np.array(starts), np.array(numbers or range(1, line))

    def by_rows(block: Block) -> Block:
        block.lines = row_numbers[first_lines.searchsorted(block.lines, "right") - 1]
        return block

    if (content := text.getvalue().encode()).strip():
        source = read_text(Stream(io.BytesIO(content)), name, read_options, True)
        source.blocks = map(by_rows, source.blocks)
        yield source


def read_workbook(
    file: Any, name: str, read_options: ReadOptions, is_zip: bool
) -> Iterator[Source]:
    if is_zip:
        file, numbers = _patched(file)
        sheets = _sheets(file)
    else:
        pairs, numbers = zip(_sheets(_marked_xls(file)), _sheets(file), strict=True), []
        sheets = ((title, _with_marks(rows, marked)) for (_, marked), (title, rows) in pairs)
    read_options = read_options._replace(encoding="utf-8")
    parts = (
        (title, _sheet(f"{name}:{title}", rows, numbers, read_options)) for title, rows in sheets
    )
    return without_parts_of_solutions(from_parts(parts, f"{name}:", read_options))
