"""Reads many strings by kernel, from a list or from Arrow's buffers."""

from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

import numpy as np

from fastchain.io.blocks import BLOCK_ROWS, Column
from fastchain.io.layouts import CANDIDATES, NO_PUZZLE
from fastchain.sudoku.puzzles import Puzzles, from_texts
from fastchain.system.arrow import arrow, plain_type

_FEW = 64  # so many pencil marks are parsed by Python sooner than the readers load


def arrow_strings(values: Any) -> tuple[Any, bool]:
    """Return what offers Arrow's interface as a chunked array and True, if it holds strings.

    A table stands for its column `puzzle`, or for its only one. Anything else comes back with
    False, in a form that numpy can read.
    """
    if hasattr(values, "iloc"):  # pandas would convert whatever it does not hold in Arrow's form
        if values.ndim == 2 and list(values.columns).count("puzzle") == 1:
            values = values["puzzle"]
        if values.ndim == 2 or getattr(values.dtype, "storage", None) != "pyarrow":
            return values, False
    if not find_spec("pyarrow"):
        return values, False
    pa = arrow()
    is_stream = hasattr(values, "__arrow_c_stream__")
    chunks = pa.chunked_array(values if is_stream else [pa.array(values)])
    if pa.types.is_struct(chunks.type):
        names, columns = [field.name for field in chunks.type], chunks.flatten()
        if len(names) > 1 and names.count("puzzle") != 1:
            return pa.table(columns, names), False
        values = chunks = columns[names.index("puzzle") if len(names) > 1 else 0]
    is_text = plain_type(chunks.type) in (pa.string(), pa.large_string())
    return (chunks, True) if is_text else (values, False)


def _pieces(strings: Any) -> Iterator[tuple[Column, Any]]:
    """Yield the strings a block at a time, each as a column and as they were given."""
    from fastchain.io.read.arrow_files import column_of

    for chunk in [strings] if isinstance(strings, list) else strings.chunks:
        for start in range(0, len(chunk), BLOCK_ROWS):
            piece = chunk[start : start + BLOCK_ROWS]
            if isinstance(piece, list):
                yield Column.of([text if isinstance(text, str) else None for text in piece]), piece
            else:
                yield column_of(piece), piece


def from_strings(strings: Any, as_played: bool) -> Puzzles:
    """Return what `from_texts` would, for a list or for a chunked array of Arrow."""
    if isinstance(strings, list):
        has_marks = len(strings) > _FEW and any(
            isinstance(text, str) and len(text) == 729 for text in strings[:: len(strings) // _FEW]
        )
        if not has_marks:
            return from_texts(strings, as_played)
    from fastchain.io.read.fields import scan_puzzles

    whole, start = Puzzles(np.zeros((len(strings), 81), np.uint8)), 0
    for column, piece in _pieces(strings):
        puzzles, kinds = scan_puzzles(column)
        is_plain = (column.lengths == np.where(kinds == CANDIDATES, 729, 81)) & (kinds != NO_PUZZLE)
        if not is_plain.all():
            plain, odd = np.flatnonzero(is_plain), np.flatnonzero(~is_plain)
            texts = [piece[at] if isinstance(piece, list) else piece[at].as_py() for at in odd]
            whole.put(start + odd, from_texts(texts, as_played))
            whole.put(start + plain, puzzles.take(plain))
        else:
            whole.put(range(start, start + len(piece)), puzzles)
        start += len(piece)
    return whole
