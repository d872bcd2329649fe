"""Reads tables and lists: one puzzle to a record, perhaps with other fields beside it.

The records that are not plainly rows, such as titles, go to the reader of free text.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from fastchain.errors import FastchainError, naming
from fastchain.io.blocks import Block, Chunk, ParsedChunks, Source
from fastchain.io.layouts import MISSING, NO_PUZZLE
from fastchain.io.read import options
from fastchain.io.read.comments import is_comment
from fastchain.io.read.dialect import SEPARATORS, Dialect
from fastchain.io.read.fields import read_field, read_fields, scan_puzzles
from fastchain.io.read.solutions import NO_GRID, without_solutions
from fastchain.io.read.spellings import may_have_cells, resembles_puzzle
from fastchain.io.read.streams import Text
from fastchain.io.read.text_records import Records, Splitter

_FILLER = SEPARATORS + '"\xa0\x0c\x1a'
_RULED_LINE = re.compile(r"[-=+|: \t]*(---|===)[-=+|: \t]*")
_OPENS_COMMENT = np.isin(range(256), list(b"#/%"))
_FIVE_BLANKS = re.compile("(?:[.0][^.0]*+){5}")  # more than a damaged solution has
_MOST_PUT_BACK = 250  # records


def read_table(text: Text, dialect: Dialect, notify: Callable[[str], None]) -> Source:
    """Read a text as a table. Without a header, the puzzle's own field is not kept as a column."""
    return Source([*dialect.kept.values()], ParsedChunks(_chunks(text, dialect, notify)))


def _chunks(text: Text, dialect: Dialect, notify: Callable[[str], None]) -> Iterator[Chunk]:
    """Cut a table into chunks. Only a batch that may end inside a drawn grid is parsed here."""
    width = len(dialect.names) - 1 if dialect.ends_in_free_text else len(dialect.names)
    splitter, before = Splitter(dialect.separator, width), NO_GRID
    for piece, final in text.chunks(lambda: splitter.line + splitter.unfinished.count(b"\n")):
        for records in splitter.split(piece, final):
            if len(too_long := np.flatnonzero(records.lengths > options.LINE_BYTES)):
                raise FastchainError(f"line {records.lines[too_long[0]]} {options.LONG_LINE}")
            for line in _lines_that_quote_rows(records, dialect):
                notify(f"line {line}: a quoted field encloses lines that look like further rows")
            if (batch := _Batch(records.last(), dialect)).ends_in_a_plain_row:
                yield _Unparsed(records, dialect, before)
                blocks = batch.blocks(1)
            else:
                batch = _Batch(records, dialect)
                end = len(records) if records.is_last else batch.settled_rows(text.is_waiting())
                if end < len(records):
                    splitter.put_back(records, end)
                yield from _rows_among(blocks := batch.blocks(end), dialect, before)
            before = blocks[-1].puzzles.givens[-1:] if blocks else before
        if len(splitter.unfinished) > options.LINE_BYTES + options.REACH:
            raise FastchainError(f"line {splitter.line} {options.LONG_LINE}")


def _rows_among(blocks: list[Block], dialect: Dialect, before: np.ndarray) -> list[Block]:
    return blocks if dialect.header else list(filter(len, without_solutions(blocks, before)))


def _lines_that_quote_rows(records: Records, dialect: Dialect) -> Iterator[int]:
    """Yield the line of each record whose quotes enclose a line that looks like a row."""
    for row in records.rows_of_several_lines(2 * 81):
        inner = (line.split(dialect.separator) for line in records.whole[row].splitlines()[1:])
        parts = (f[dialect.puzzle] for f in inner if dialect.has_shape(len(f)))
        if any(resembles_puzzle("".join(fields)) for fields in parts):
            yield int(records.lines[row])


@dataclass(slots=True)
class _Unparsed(Chunk):
    """Records that end in a plain row. `before` is the grid of the row before the first."""

    records: Records
    dialect: Dialect
    before: np.ndarray

    def __len__(self) -> int:
        return len(self.records)

    def blocks(self) -> list[Block]:
        with naming(self.file):
            parsed = _Batch(self.records, self.dialect).blocks(len(self))
        blocks = _rows_among(parsed, self.dialect, self.before)
        for block in blocks:
            block.file, block.metadata = self.file, self.metadata
            block.expected_rows = self.expected_rows
        return blocks


def free_text() -> Any:
    """Import the reader of free text late, since its patterns take 10 ms to compile."""
    from fastchain.io.read import free_text as module

    return module


class _Batch:
    """A batch of records. `_block` has an entry for each, and `_is_row` marks the real rows."""

    def __init__(self, records: Records, dialect: Dialect) -> None:
        self._records, self._dialect, place = records, dialect, dialect.puzzle
        puzzles, kinds = scan_puzzles(records.column(place.start), place.stop - place.start)
        columns = {name: records.column(index) for index, name in dialect.kept.items()}
        self._block = Block(puzzles, records.lines, columns)
        self._extra_puzzles: dict[int, list] = {}  # the puzzles after the first in a record
        if not dialect.ends_in_free_text and records.counts.max() > records.width:
            self._keep_leftovers()
        lengths, is_title = records.lengths, records.lines < dialect.first_line
        self._is_row = (lengths > 0) & ~is_title
        for row in np.flatnonzero(_OPENS_COMMENT.take(records.openers)).tolist():
            if dialect.is_comment(records.whole[row], records.counts[row]):
                self._is_row[row] = False
        self.ends_in_a_plain_row = bool(self._is_row[-1]) and kinds[-1] != NO_PUZZLE
        is_header = records.lines == dialect.header_line
        is_odd = is_title & ~is_header
        for row in np.flatnonzero(self._is_row & (kinds == NO_PUZZLE)).tolist():
            is_odd[row] = not self._read_irregular(row)
        for row in self._rows_with_room_for_more():
            if self._is_row[row] and not is_odd[row]:
                self._read_extra_puzzles(row)
        # These records are settled: no later text can change how they are read.
        self._is_settled = (self._is_row & ~is_odd) | is_header
        odd = np.flatnonzero(is_odd).tolist()
        rows_before = self._is_settled.cumsum().tolist() if odd else []
        for _, between_rows in groupby(odd, lambda row: rows_before[row]):
            self._read_as_free_text(list(between_rows))

    def _keep_leftovers(self) -> None:
        """Keep any fields past the last column. They make a puzzle faulty if it spans fields."""
        block, records, rest = self._block, self._records, self._records.rest
        separators = records.counts - records.width - 1
        for row in np.flatnonzero(rest.lengths > separators.clip(0)).tolist():
            if rest[row].strip(_FILLER):
                block.leftovers[row] = rest[row]
                if self._dialect.puzzle.stop - self._dialect.puzzle.start > 1:
                    self._set_fault(row, "more fields than the table has columns", None)

    def _set_fault(self, row: int, fault: str, text: str | None) -> None:
        self._block.puzzles.givens[row], self._block.puzzles.faults[row] = 0, fault
        self._block.originals[row] = self._records.whole[row] if text is None else text

    def _read_irregular(self, row: int) -> bool:
        """Read a record whose puzzle is not plain. Return False if it may be something else."""
        dialect, block, whole = self._dialect, self._block, self._records.whole[row].strip()
        fields = self._records.fields(row)
        parts, has_shape = fields[dialect.puzzle], dialect.has_shape(len(fields))
        is_attempt = resembles_puzzle("".join(parts))
        is_header = bool(dialect.header and parts and fields == dialect.header[: len(fields)])
        if is_header or not whole.strip(_FILLER) or _RULED_LINE.fullmatch(whole):
            self._is_row[row] = False
            return is_header  # as in files that are joined end to end
        is_left_out = is_comment(whole) and not (dialect.header and has_shape)
        if is_attempt and dialect.puzzle.start > 0:
            is_left_out = False
        if is_left_out or (dialect.has_prose and not is_attempt and not has_shape):
            self._is_row[row] = False
            return False
        if len(dialect.names) == 1 and not is_attempt:
            parts = [whole]
            block.leftovers.pop(row, None)
        if row not in block.puzzles.faults:
            read_fields(block, row, parts)
        return row not in block.puzzles.faults or (bool(dialect.header) and len(dialect.names) > 1)

    def _rows_with_room_for_more(self) -> list[int]:
        """Return the long lines of a list, or the sound records that have too many fields."""
        records, dialect = self._records, self._dialect
        if dialect.grids:
            rows = np.flatnonzero(records.lengths > 81 * dialect.grids + 60)
            room = records.lengths[rows] - records.column(dialect.puzzle.start).take(rows).lengths
            return rows[room >= 81 * dialect.grids - 10].tolist()
        if dialect.puzzle.stop - dialect.puzzle.start > 1:
            return []
        rows = np.flatnonzero(records.counts > max(dialect.counts))
        long = rows[records.lengths[rows] > 2 * 81].tolist()
        return [row for row in long if row not in self._block.puzzles.faults]

    def _read_extra_puzzles(self, row: int) -> None:
        """Find the other puzzles of a record, as where two lines have run together."""
        own = self._block.puzzles.take(np.array([row])).texts()[0]
        found = free_text().scan(self._records.whole[row], int(self._records.lines[row]))
        others = (f for f in found if f.height and f.text.replace("0", ".") != own)
        self._extra_puzzles[row] = [find for find in others if _FIVE_BLANKS.search(find.text)]

    def _read_as_free_text(self, rows: list[int]) -> None:
        """Read the records between two rows. What is found there replaces those that it spans."""
        records, text = self._records, self._records.text_of(rows[0], rows[-1])
        if not may_have_cells(text):
            return
        found = free_text().scan(text, int(records.lines[rows[0]]))
        if any(find.height > 5 for find in found):  # the text around a drawn grid is its label
            self._is_row[rows] &= [self._is_meant_as_row(row) for row in rows]
        spans = records.lines.searchsorted([f.first for f in found], "right") - 1
        for row, pairs in groupby(zip(spans.tolist(), found, strict=True), lambda pair: pair[0]):
            finds = [find for _, find in pairs]
            if self._is_row[row] and not self._is_better(finds, row):
                continue
            spanned = slice(row, records.lines.searchsorted(finds[-1].last, "right"))
            self._is_row[spanned], self._is_settled[spanned] = False, not finds[-1].fault
            self._replace(row, finds[0])
            self._extra_puzzles[row] = finds[1:]

    def _is_meant_as_row(self, row: int) -> bool:
        has_shape = self._dialect.has_shape(self._records.counts[row])
        return has_shape or resembles_puzzle(self._block.originals.get(row, ""))

    def _is_better(self, finds: list, row: int) -> bool:
        """Return True if the finds in a faulty row are a grid, or a puzzle written in the row."""
        whole, own = self._records.whole[row], self._block.originals.get(row, "")
        texts = [find.text for find in finds if find.height == 1 and len(find.text) == 81]
        if self._is_meant_as_row(row):
            texts = [t for t in texts if t in whole and t != own and _FIVE_BLANKS.search(t)]
        return bool(texts) or any(find.height > 1 for find in finds)

    def _replace(self, row: int, find: Any) -> None:
        block, whole = self._block, self._records.whole[row]
        for notes in (block.puzzles.faults, block.originals, block.leftovers):
            notes.pop(row, None)
        block.puzzles.givens[row] = 0
        if find.fault:
            self._set_fault(row, find.fault, find.text)
        else:
            read_field(block, row, find.text)
        if find.text in whole and (beside := whole.replace(find.text, "").strip(_FILLER)):
            block.leftovers[row] = beside
        self._is_row[row], self._records.spans[row, :-1] = True, MISSING

    def settled_rows(self, is_waiting: bool) -> int:
        """Return how many records can be read now. The last few may be the start of a grid."""
        records, count = self._records, len(self._records)
        if self._is_settled[-1]:
            return count
        last_lines = (records.whole[row] for row in range(max(0, count - 4), count))
        if is_waiting and not any(len(line) < 70 and may_have_cells(line) for line in last_lines):
            return count
        settled = np.flatnonzero(self._is_settled)
        end = max(count - _MOST_PUT_BACK, int(settled[-1]) + 1 if len(settled) else 0)
        return end if records.lengths[end:].sum() < options.REACH // 2 else count

    def blocks(self, end: int) -> list[Block]:
        """Return the rows among the first `end` records, in blocks of which none is empty."""
        if end == len(self._block) and self._is_row.all() and not self._extra_puzzles:
            return [self._block]
        start, blocks = 0, []
        for row in sorted(row for row, finds in self._extra_puzzles.items() if finds and row < end):
            blocks.append(self._block.take(np.flatnonzero(self._is_row[start : row + 1]) + start))
            blocks.append(free_text().as_block(self._extra_puzzles[row]))
            start = row + 1
        blocks.append(self._block.take(np.flatnonzero(self._is_row[start:end]) + start))
        return list(filter(len, blocks))
