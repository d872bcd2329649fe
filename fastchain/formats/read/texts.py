"""Tells from the start of a text which reader it needs."""

from fastchain.errors import FastchainError
from fastchain.formats.blocks import NoPuzzlesError, Source
from fastchain.formats.read import limits
from fastchain.formats.read.dialect import best_sample, is_comment, judge
from fastchain.formats.read.fields import SAMPLE_ROWS
from fastchain.formats.read.grids import grids_in, read_grids
from fastchain.formats.read.hints import Hints
from fastchain.formats.read.streams import Stream, Text
from fastchain.formats.read.tables import read_table

_GRID_LINES = 200  # looked at for grids in a text that also has puzzles on single lines


def read_text(stream: Stream, hints: Hints) -> Source:
    """Read ahead until the shape shows, which takes the first puzzle."""
    text, column = Text(stream, hints.encoding), hints.column
    while True:
        text.read_ahead()
        if source := _as_document(text, column):
            return source
        if len(text.head) > limits.LINE_BYTES:
            for number, line in enumerate(text.head.splitlines(), 1):
                if len(line) > limits.LINE_BYTES:
                    raise NoPuzzlesError(f"line {number} {limits.LONG_LINE}")
        if source := _as_lines(text, column):
            return source
        if len(text.whole_lines) > limits.PREAMBLE_BYTES:
            size = limits.PREAMBLE_BYTES // limits.MEBIBYTE
            raise NoPuzzlesError(f"found no puzzles within the limit of the first {size} MiB")


def _as_document(text: Text, column: str | None) -> Source | None:
    if b"{" not in text.head and b"[" not in text.head and b"<" not in text.head:
        return None
    from fastchain.formats.read import documents

    if documents.is_json(text.head):
        return documents.read_json(text, column)
    return documents.read_xml(text, column) if documents.is_xml(text.head) else None


def _has_grids(head: bytes, final: bool, in_lines: int) -> bool:
    """Whether grids take up more of the head than the `in_lines` puzzles on single lines."""
    if not in_lines:
        return any(len(grid.rows) > 5 for grid in grids_in(head, final))
    if in_lines >= SAMPLE_ROWS // 2:
        return False
    start = b"".join(head.splitlines(keepends=True)[:_GRID_LINES])
    return sum(9 for grid in grids_in(start, final) if len(grid.rows) == 9) >= in_lines


def _as_lines(text: Text, column: str | None) -> Source | None:
    head = text.whole_lines
    sample = best_sample(head)
    in_lines = len(sample.rows) if sample else 0
    if not (sample and in_lines and sample.spans_lines) and _has_grids(head, text.ended, in_lines):
        return read_grids(text)
    if sample and in_lines:
        return read_table(text, judge(sample, column))
    if not text.ended:
        return None
    lines = [line.strip() for line in head.decode().splitlines()]
    if not sample or all(not line or is_comment(line) for line in lines):
        return Source([], iter(()))
    try:
        return read_table(text, judge(sample, column))
    except FastchainError:
        raise NoPuzzlesError("found no puzzles") from None
