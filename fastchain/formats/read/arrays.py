"""Reads numpy's `.npy` files, a batch at a time. An `.npz` file is a zip archive of them."""

import io
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from fastchain.errors import FastchainError
from fastchain.formats.blocks import BLOCK_ROWS, Block, Column, NoPuzzlesError, Source
from fastchain.formats.read import limits
from fastchain.formats.read.fields import (
    distinct_names,
    read_batches,
    read_columns,
    without_solutions,
)
from fastchain.formats.read.streams import Stream, read_whole
from fastchain.formats.read.trees import as_text
from fastchain.sudoku.arrays import from_values


def _header(stream: Stream) -> tuple[tuple[int, ...], bool, np.dtype]:
    npy: Any = np.lib.format
    try:
        is_first = npy.read_magic(stream) == (1, 0)
        return (npy.read_array_header_1_0 if is_first else npy.read_array_header_2_0)(stream)
    except FastchainError:
        raise
    except Exception as error:  # it parses the header as Python
        raise FastchainError(f"not a readable NumPy file: {error}") from None


def _batches(stream: Stream, count: int, dtype: np.dtype, width: int) -> Iterator[np.ndarray]:
    """`count` items, in rows of `width`."""
    step = width * max(1, min(BLOCK_ROWS, 8 * limits.MEBIBYTE // (width * dtype.itemsize)))
    for start in range(0, count, step):
        size, data = min(step, count - start) * dtype.itemsize, bytearray()
        while len(data) < size:
            if not (more := stream.read(size - len(data))):
                raise FastchainError("the NumPy file is cut short")
            data += more
        yield np.frombuffer(data, dtype).reshape(-1, width)
    stream.read(1)  # an archive checks its sum at the end


def _column(values: np.ndarray) -> Column:
    listed = (
        np.char.decode(values, "utf-8", "replace") if values.dtype.kind == "S" else values
    ).tolist()
    return Column.of(map(as_text, listed))


def _blocks(batches: Iterator[np.ndarray]) -> Iterator[Block]:
    done = 0
    for batch in batches:
        lines, done = np.arange(len(batch)) + done + 1, done + len(batch)
        if batch.dtype.kind in "SU":
            texts = _column(batch.ravel()).texts()
            rows = (
                "".join(cell or "." for cell in texts[n : n + 81]) for n in range(0, len(texts), 81)
            )
            yield read_columns([Column.of(rows)], lines)
        else:
            block = Block(from_values(batch), lines)
            block.originals = {row: str(batch[row].tolist()) for row in block.puzzles.faults}
            yield block


def read_array(stream: Stream, column: str | None) -> Source:
    """Cells, whose last axes have 81 in all; or else a table of strings, or of records."""
    shape, by_columns, dtype = _header(stream)
    if dtype.hasobject:
        raise FastchainError("its array is pickled, which can run code; save it with dtype=str")
    count = math.prod(shape)
    is_cells = shape[-1:] == (81,) or shape[-2:] == (9, 9) or shape[-3:] in ((9, 9, 1), (3, 3, 9))
    is_cells = (is_cells or shape[-1:] == (162,)) and (
        dtype.kind in "iuf" or dtype.str[1:] in ("U1", "S1")
    )
    is_table = dtype.kind in "SU" or bool(dtype.names)
    if min(shape, default=1) < 0 or not dtype.itemsize or not (is_cells or (is_table and count)):
        raise NoPuzzlesError(f"found no puzzles in an array of {dtype} with the shape {shape}")
    width = 81 if is_cells else math.prod(shape[1:])
    if width * dtype.itemsize > limits.LINE_BYTES:
        raise FastchainError(f"a row {limits.LONG_LINE}")
    batches = _batches(stream, count, dtype, width)
    if by_columns:
        data = read_whole(batch.tobytes() for batch in batches)
        whole = np.frombuffer(data, dtype).reshape(shape, order="F").reshape(-1, width)
        batches = (whole[start : start + BLOCK_ROWS] for start in range(0, len(whole), BLOCK_ROWS))
    if is_cells:
        return Source([], without_solutions(_blocks(batches)), rows=count // 81)
    names = distinct_names(dtype.names or [""] * width)
    split = (
        [batch[name][:, 0] for name in dtype.names] if dtype.names else batch.T for batch in batches
    )
    blocks = read_batches(names, ([_column(values) for values in some] for some in split), column)
    return Source(
        names if len(names) > 1 else [],
        blocks if len(names) > 1 else _bare(blocks),
        rows=count // width,
    )


def _bare(blocks: Iterator[Block]) -> Iterator[Block]:
    for block in blocks:
        block.columns = {}
        yield block


def has_unsolved(file: Any) -> bool:
    """Whether an array of an `.npz` starts with puzzles, and not with solutions or 81 ratings."""
    stream = Stream(file)
    shape, _, dtype = _header(Stream(io.BytesIO(stream.peek(limits.LINE_BYTES))))
    try:
        block = next(read_array(stream, None).blocks, None)
    except NoPuzzlesError:
        return False
    if not block or (shape == (81,) and dtype.kind in "iuf" and block.puzzles.faults):
        return False
    return not block.puzzles.givens.all()
