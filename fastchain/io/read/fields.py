"""Reads the puzzles in the fields of a table or of records."""

import json
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from fastchain.errors import FastchainError
from fastchain.io.blocks import Block, Column
from fastchain.io.layouts import CANDIDATES, NO_PUZZLE
from fastchain.io.read.spellings import SHEET_ERROR, ZERO_FRACTION, plain, resembles_puzzle
from fastchain.jit import native
from fastchain.sudoku.geometry import cell_name
from fastchain.sudoku.puzzles import Puzzles, givens_among, parse_row

as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=str).encode
_LONGEST_HEX = 1024  # bytes


def as_text(value: Any) -> str | None:
    """Return a value as text. Binary data becomes 81 cells, hex, or a note of its length."""
    if value is None or isinstance(value, str):
        return value
    if not isinstance(value, bytes):
        return as_json(value) if isinstance(value, bool | list | dict) else str(value)
    if len(value) == 81 and max(value) <= 9:
        return "".join(map(str, value))
    if not re.search("[\0\ufffd]", text := value.decode(errors="replace")):
        return text
    return value.hex() if len(value) <= _LONGEST_HEX else f"<{len(value)} bytes of data>"


def typed_column(values: list[Any]) -> Column:
    return Column.of(map(as_text, values), values)


def scan_puzzles(column: Column, fields: int = 1) -> tuple[Puzzles, np.ndarray]:
    """Return the puzzles that the kernel can read in a column, and the kind of each row.

    A puzzle may go on over several `fields`, if their spans lie side by side in memory.
    """
    rows = len(column)
    givens, kinds = np.empty((rows, 81), np.uint8), np.empty(rows, np.uint8)
    may_have_marks = fields == 1 and bool((column.lengths >= 729).any())
    marks = np.zeros((rows if may_have_marks else 1, 81), np.uint16)
    native.function("fastchain.io.read.split_kernel:parse")(
        column.text, column.spans.ctypes.data, column.stride, fields, rows, givens, marks, kinds
    )
    if not may_have_marks or CANDIDATES not in kinds:
        return Puzzles(givens), kinds
    marked = np.flatnonzero(kinds == CANDIDATES)
    givens[marked] = givens_among(marks[marked])
    return Puzzles(givens, marks), kinds


def read_field(block: Block, row: int, text: str) -> None:
    """Read into a block a puzzle that the kernel could not, or record why it is malformed."""
    try:
        parse_row(block.puzzles, row, plain(text))
    except FastchainError as error:
        is_words = len(text) != 81 and 2 * sum(map(str.isalpha, text)) > len(text)
        if is_words and not resembles_puzzle(text) and not re.fullmatch(SHEET_ERROR, text):
            block.puzzles.faults[row] = "other text, not a puzzle"
        else:
            block.puzzles.faults[row] = str(error)
    if row in block.puzzles.faults:
        block.originals[row] = text


def read_fields(block: Block, row: int, fields: Sequence[str]) -> None:
    """Read into a block a puzzle that may be spread over several fields, or record its fault."""
    if len(fields) <= 1 or not any(map(str.strip, fields)):
        read_field(block, row, "".join(fields))
    elif len(fields) <= 27:
        read_field(block, row, " ".join(fields))
    else:
        cells = [ZERO_FRACTION.sub("", text.strip()) or "." for text in fields]
        for cell, text in enumerate(cells):
            if len(text) > 1:
                block.puzzles.faults[row] = (
                    f"{text!r} at {cell_name(cell)} is not a digit or a blank"
                )
                block.originals[row] = " ".join(cells)
                return
        read_field(block, row, "".join(cells))


def side_by_side(columns: Sequence[Column]) -> Column:
    """Return the first column, laid out so that `scan_puzzles` finds the others beside it."""
    if len(columns) == 1:
        return columns[0]
    spans = np.stack([column.spans for column in columns], axis=1)
    if all(column.text is columns[0].text for column in columns):
        return Column(columns[0].text, spans[:, 0])
    spans = spans.clip(0)  # here a missing field is a null, and so a blank
    starts = np.cumsum([0, *(len(column.text) for column in columns[:-1])], dtype=np.int32)
    spans += starts[:, None]
    return Column(np.concatenate([column.text for column in columns]), spans[:, 0])


def read_columns(columns: Sequence[Column], lines: np.ndarray) -> Block:
    """Return a block of the puzzles that stand in one column, or are spread over several."""
    puzzles, kinds = scan_puzzles(side_by_side(columns), len(columns))
    block = Block(puzzles, lines)
    for row in np.flatnonzero(kinds == NO_PUZZLE).tolist():
        read_fields(block, row, [column[row] for column in columns])
    return block
