"""Prints rows of text from columns, through the kernel in `printing`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fastchain.core import native
from fastchain.formats.blocks import Column
from fastchain.formats.layouts import DELIMITED, INTEGER, JSON_STRING, PIECE, RAW, TENTHS

_GROWTH = {RAW: 1, DELIMITED: 2, JSON_STRING: 6}  # the most that escaping makes of one byte
_SLACK = 24  # bytes for a number, or for the quotes around a field


@dataclass(slots=True)
class Numbers:
    """Contiguous int64s, negative where there is none. They are whole, or else tenths."""

    values: np.ndarray
    tenths: bool = False


Field = Column | Numbers


@dataclass(slots=True)
class Piece:
    """A field, and how to print it if it is text."""

    field: Field
    style: int = RAW
    separator: str = ","
    null: bool = False


def render(parts: Sequence[Piece | str], rows: int) -> memoryview:
    """For each row, each part in turn. A string is the same in every row."""
    fixed = Column.of(part for part in parts if isinstance(part, str))
    next_fixed, room = fixed.spans.ctypes.data, rows * len(fixed.text)
    pieces = []
    for part in parts:
        if isinstance(part, str):
            pieces.append((RAW, fixed.text.ctypes.data, next_fixed, 0, 0, 0))
            next_fixed += fixed.spans.strides[0]
            continue
        field = part.field
        room += rows * _SLACK
        if isinstance(field, Numbers):
            style = TENTHS if field.tenths else INTEGER
            pieces.append((style, 0, field.values.ctypes.data, 0, 0, part.null))
        else:
            place = (field.text.ctypes.data, field.spans.ctypes.data, field.stride)
            pieces.append((part.style, *place, ord(part.separator), part.null))
            room += _GROWTH[part.style] * int(field.lengths.sum(dtype=np.int64))
    table, out = np.array(pieces, PIECE.dtype), np.empty(room, np.uint8)
    size = native.function("fastchain.formats.printing:print_rows", 4)(
        table.ctypes.data, len(table), rows, out.ctypes.data
    )
    return out.data[:size]
