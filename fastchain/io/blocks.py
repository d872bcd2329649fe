"""The data that readers produce: a source yields blocks of rows, and a block holds columns."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from fastchain.errors import FastchainError
from fastchain.io.layouts import MISSING
from fastchain.sudoku.puzzles import Puzzles
from fastchain.system.arrow import python_values

FORMAT = 1
# A table of format 1 starts with these columns, after `file` if it has one.
LEADING = ("line", "puzzle", "clues", "status", "rating", "band", "hardest")
SOLVED_COLUMNS = ("line", "puzzle", "status", "solution")  # what `solve` has instead
METADATA_KEY = b"fastchain"  # of the record that fastchain leaves in a Parquet or Arrow file
BLOCK_ROWS = 16384
UNREAD = "not in a form that is read"  # part of every message about cells that no reader knows


def unguarded(text: str) -> str:
    """Return a field without the apostrophe that keeps a spreadsheet from running it."""
    return text[1:] if text.startswith(("'=", "'+", "'-", "'@")) else text


class NoPuzzlesError(FastchainError):
    """An input holds no puzzle. If it is part of a larger input, it is left out with a notice."""


class UnreadError(NoPuzzlesError):
    """An input has cells but no readable puzzle. In a larger input, it becomes a faulty row."""


def _end_to_end(lengths: np.ndarray, missing: np.ndarray) -> np.ndarray:
    """Return the spans of fields that follow each other in a buffer. `missing` is a mask."""
    ends = lengths.cumsum(dtype=np.int32)
    spans = np.stack([ends - lengths, ends], axis=1)
    spans[missing] = MISSING
    return spans


@dataclass(slots=True)
class Column:
    """Text fields as (n, 2) int32 spans of a UTF-8 buffer, which columns may share.

    `typed` has the values themselves where the input has more than text: a list from JSON, or an
    Arrow array.
    """

    text: np.ndarray
    spans: np.ndarray
    typed: Any = None

    @classmethod
    def of(cls, fields: Iterable[str | None], typed: Any = None) -> "Column":
        coded = [None if text is None else text.encode(errors="replace") for text in fields]
        lengths = np.array([MISSING if text is None else len(text) for text in coded], np.int32)
        spans = _end_to_end(lengths.clip(0), lengths == MISSING)
        return cls(np.frombuffer(b"".join(filter(None, coded)), np.uint8), spans, typed)

    @classmethod
    def repeated(cls, text: str | None, rows: int) -> "Column":
        coded = (text or "").encode(errors="replace")
        span = np.array((MISSING, MISSING) if text is None else (0, len(coded)), np.int32)
        return cls(np.frombuffer(coded, np.uint8), np.ndarray((rows, 2), np.int32, span, 0, (0, 4)))

    def __len__(self) -> int:
        return len(self.spans)

    def __reduce__(self) -> tuple:
        """Pickle only this column's own bytes, since its buffer may hold much of a file."""
        lengths = self.lengths
        spans = _end_to_end(lengths, self.spans[:, 0] == MISSING)
        places = np.arange(lengths.sum()) + np.repeat(self.spans[:, 0] - spans[:, 0], lengths)
        return Column, (self.text[places], spans, self.typed)

    def __getitem__(self, row: int) -> str:
        start, end = self.spans[row].tolist()
        return str(self.text.data[start:end], "utf-8")

    @property
    def lengths(self) -> np.ndarray:
        return self.spans[:, 1] - self.spans[:, 0]

    @property
    def stride(self) -> int:
        """Return the distance in memory from one row to the next, counted in spans."""
        return self.spans.strides[0] // 8

    def texts(self) -> list[str]:
        text = self.text.data
        return [str(text[start:end], "utf-8") for start, end in self.spans.tolist()]

    def values(self) -> list[Any]:
        """Return each field in its original type, or None where the field is missing."""
        if self.typed is not None:
            return self.typed if isinstance(self.typed, list) else python_values(self.typed)
        is_present = (self.spans[:, 0] != MISSING).tolist()
        return [text if flag else None for text, flag in zip(self.texts(), is_present, strict=True)]

    def take(self, rows: np.ndarray) -> "Column":
        typed = self.typed
        if typed is not None:
            typed = [typed[row] for row in rows] if isinstance(typed, list) else typed.take(rows)
        return Column(self.text, self.spans.take(rows, axis=0), typed)

    def replaced(self, fields: Mapping[int, str | None]) -> "Column":
        """Return the column with new text in the given rows, leaving this one unchanged."""
        if not fields:
            return self
        new, spans = Column.of(fields.values()), self.spans.copy()
        spans[list(fields)] = np.where(new.spans == MISSING, MISSING, new.spans + len(self.text))
        return Column(np.concatenate([self.text, new.text]), spans)


@dataclass(slots=True, kw_only=True)
class Chunk:
    """A stretch of one file, which any thread or process can parse with no other part of it.

    `expected_rows` estimates the rows of all the inputs together.
    """

    file: str = ""
    expected_rows: int | None = None
    metadata: tuple[bytes, ...] = ()  # copied from the chunk's Source

    def __len__(self) -> int:
        """Return the number of rows, or an estimate if they are yet to be parsed."""
        raise NotImplementedError

    def blocks(self) -> "list[Block]":
        """Return the rows, in blocks of which none is empty."""
        raise NotImplementedError


@dataclass(slots=True)
class Block(Chunk):
    """Consecutive rows of one file, parsed.

    `originals` has the text of each malformed puzzle, and `leftovers` whatever a row holds that
    belongs to no column.
    """

    puzzles: Puzzles
    lines: np.ndarray
    columns: dict[str, Column] = field(default_factory=dict)
    originals: dict[int, str] = field(default_factory=dict)
    leftovers: dict[int, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.lines)

    def blocks(self) -> "list[Block]":
        return [self] if len(self) else []

    def take(self, rows: np.ndarray) -> "Block":
        """Return the rows at the given indices, which must be in rising order."""
        if len(rows) == len(self):
            return self

        def renumbered(texts: dict[int, str]) -> dict[int, str]:
            order = enumerate(rows.tolist()) if texts else ()
            return {new: texts[old] for new, old in order if old in texts}

        return replace(
            self,
            puzzles=self.puzzles.take(rows),
            lines=self.lines[rows],
            columns={name: column.take(rows) for name, column in self.columns.items()},
            originals=renumbered(self.originals),
            leftovers=renumbered(self.leftovers),
        )


class ParsedChunks(Iterator[Block]):
    """The blocks of some chunks. A caller that wants to parse them elsewhere takes `chunks`."""

    def __init__(self, chunks: Iterator[Chunk]) -> None:
        self.chunks = chunks
        self._blocks = (block for chunk in chunks for block in chunk.blocks())

    def __next__(self) -> Block:
        return next(self._blocks)


def as_chunks(blocks: Iterator[Block]) -> Iterator[Chunk]:
    """Return the chunks behind an unstarted iterator of blocks, or else the blocks themselves."""
    return blocks.chunks if isinstance(blocks, ParsedChunks) else blocks


@dataclass(slots=True)
class Source:
    """A file, a member of an archive or a sheet, whose shape is known and whose rows are unread."""

    columns: Sequence[str]
    blocks: Iterator[Block]
    types: dict[str, Any] = field(default_factory=dict)  # of Arrow
    rows: int | None = None
    metadata: tuple[bytes, ...] = ()  # what fastchain recorded in the files that it wrote
    name: str = ""
