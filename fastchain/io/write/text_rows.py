"""Prints rows of text from columns, through the kernels of `print_kernel.py`."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from fastchain.io.blocks import Column
from fastchain.io.layouts import INTEGER, MISSING, PIECE, RAW, TENTHS
from fastchain.jit import native
from fastchain.sudoku.puzzles import Puzzles, marks_texts

_KERNELS = "fastchain.io.write.print_kernel"

PRINT_ROWS = "fastchain.io.write.print_kernel:print_rows"


@dataclass(slots=True)
class Numbers:
    """Contiguous int64s, negative where there is none. They are whole, or else tenths."""

    values: np.ndarray
    tenths: bool = False

    def __len__(self) -> int:
        return len(self.values)


@dataclass(slots=True, kw_only=True)
class Choices(Column):
    """Text that comes from a few words. `numbers` has each row's, or -1 where there is none."""

    numbers: np.ndarray

    @classmethod
    def among(cls, words: Column, numbers: np.ndarray) -> "Choices":
        """The last of the `words` is missing, and so stands for -1."""
        return cls(words.text, words.spans.take(numbers, axis=0), numbers=numbers)


Field = Column | Numbers


@dataclass(slots=True)
class Piece:
    """A field, and how to print it if it is text."""

    field: Field
    style: int = RAW
    separator: str = ","
    null: bool = False


class _Page(threading.local):
    """The memory for printed rows. Fresh memory would cost a page fault every dozen rows."""

    def __init__(self) -> None:
        self.text = np.empty(1 << 22, np.uint8)


_page = _Page()


def render(parts: Sequence[Piece | str], rows: int) -> memoryview:
    """Print each part in turn for each row. A string is the same in every row.

    The result lasts until this thread's next call.
    """
    pieces: list[list[int]] = []
    held = []  # the memory of the strings
    for part in parts:
        if isinstance(part, str):
            if pieces and not pieces[-1][-1] and len(part) == 1 and "\0" < part < "\x80":
                pieces[-1][-1] = ord(part)
                continue
            part = Piece(Column.repeated(part, rows))
            held.append(part)
        field = part.field
        if isinstance(field, Numbers):
            place = [TENTHS if field.tenths else INTEGER, 0, field.values.ctypes.data, 0]
        else:
            place = [part.style, field.text.ctypes.data, field.spans.ctypes.data, field.stride]
        pieces.append([*place, ord(part.separator), part.null, 0])
    table = np.array(list(map(tuple, pieces)), PIECE.dtype)
    print_rows = native.function(PRINT_ROWS)
    while True:
        out = _page.text
        if (size := print_rows(table, len(table), rows, out, len(out))) >= 0:
            return out.data[:size]
        _page.text = np.empty(2 * len(out), np.uint8)


def grid_column(digits: np.ndarray, present: np.ndarray | None = None) -> Column:
    text = np.empty(digits.size, np.uint8)
    native.function(f"{_KERNELS}:spell")(digits.ravel(), len(text), text)
    starts = np.arange(0, 81 * len(digits), 81, dtype=np.int32)
    spans = np.stack([starts, starts + 81], axis=1)
    if present is not None:
        spans[~present] = MISSING
    return Column(text, spans)


def puzzle_column(puzzles: Puzzles, originals: Mapping[int, str | None]) -> Column:
    """Return each row's 81 or 729 characters, and a malformed puzzle as it was written."""
    others = dict(originals)
    if puzzles.marks is not None:
        rows = np.flatnonzero(puzzles.marked)
        others |= zip(rows.tolist(), marks_texts(puzzles.marks[rows]), strict=True)
    return grid_column(puzzles.givens).replaced(others)


def clue_column(puzzles: Puzzles) -> Numbers:
    clues = np.empty(len(puzzles), np.int64)
    native.function(f"{_KERNELS}:count_clues")(puzzles.givens, len(clues), clues)
    clues[list(puzzles.faults)] = -1
    return Numbers(clues)
