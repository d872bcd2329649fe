"""Tells from the start of a text which reader it needs."""

from fastchain.errors import FastchainError
from fastchain.formats import limits
from fastchain.formats.blocks import NoPuzzlesError, Source
from fastchain.formats.dialect import COMMENT, best_sample, judge
from fastchain.formats.grids import grids_in, read_grids
from fastchain.formats.streams import Stream, Text
from fastchain.formats.tables import read_table

_GRID_LINES = 200  # looked at for grids in a text that also has puzzles on single lines


def read_text(stream: Stream, column: str | None) -> Source:
    """Read ahead until the shape shows, which takes the first puzzle."""
    text = Text(stream)
    while True:
        text.read_ahead()
        if source := _as_document(text, column) or _as_lines(text, column):
            return source
        if len(text.head) - len(text.whole_lines) > limits.LINE_BYTES:
            line = len(text.whole_lines.splitlines()) + 1
            raise NoPuzzlesError(f"line {line} {limits.LONG_LINE}")
        if len(text.whole_lines) > limits.PREAMBLE_BYTES:
            size = limits.PREAMBLE_BYTES // limits.MEBIBYTE
            raise NoPuzzlesError(f"found no puzzles within the limit of the first {size} MiB")


def _as_document(text: Text, column: str | None) -> Source | None:
    if b"{" not in text.head and b"[" not in text.head and b"<" not in text.head:
        return None
    from fastchain.formats import documents

    if documents.is_json(text.head):
        return documents.read_json(text, column)
    return documents.read_xml(text, column) if documents.is_xml(text.head) else None


def _as_lines(text: Text, column: str | None) -> Source | None:
    head = text.whole_lines
    sample = best_sample(head)
    in_lines = len(sample.rows) if sample else 0
    if in_lines:
        head = b"".join(head.splitlines(keepends=True)[:_GRID_LINES])
    if not sample or 9 * in_lines < len(head.splitlines()) + 9 or in_lines <= 9:
        grids = grids_in(head, text.ended)
        whole = sum(len(grid.rows) == 9 for grid in grids)
        if 9 * whole >= in_lines if in_lines else any(len(grid.rows) > 5 for grid in grids):
            return read_grids(text)
    if sample and in_lines:
        return read_table(text, judge(sample, column))
    if not text.ended:
        return None
    lines = [line.strip() for line in head.decode().splitlines()]
    if not sample or all(not line or line.startswith(COMMENT) for line in lines):
        return Source([], iter(()))
    try:
        return read_table(text, judge(sample, column))
    except FastchainError:
        raise NoPuzzlesError("found no puzzles") from None
