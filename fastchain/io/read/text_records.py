"""Splits text into records and fields."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from fastchain.io.blocks import BLOCK_ROWS, Column
from fastchain.io.layouts import MISSING, PADDING, SCAN
from fastchain.jit import native

SPLIT = "fastchain.io.read.split_kernel:split"
_MOST_SPANS = 1 << 20  # in one batch, however wide the table


@dataclass(slots=True)
class Records:
    """A batch of records. `counts` has each one's number of fields."""

    text: np.ndarray
    spans: np.ndarray  # for each record: its fields, any surplus fields, and the whole record
    lines: np.ndarray
    counts: np.ndarray
    openers: np.ndarray  # the first byte of each record, after any indent
    end_line: int  # the line after the last record
    is_last: bool  # whether the text ends with this batch
    lengths: np.ndarray = field(init=False)  # of each whole record

    def __post_init__(self) -> None:
        self.lengths = self.whole.lengths

    def __len__(self) -> int:
        return len(self.lines)

    def __reduce__(self) -> tuple:
        """Pickle only the stretch of the text that these records use."""
        start, end = self.spans[0, -1, 0], self.spans.max()
        spans = np.where(self.spans == MISSING, MISSING, self.spans - start)
        rest = (self.lines, self.counts, self.openers, self.end_line, self.is_last)
        return Records, (self.text[start:end], spans, *rest)

    def last(self) -> "Records":
        """Return a batch of the last record alone."""
        arrays = (self.spans[-1:].copy(), self.lines[-1:], self.counts[-1:], self.openers[-1:])
        return Records(self.text, *arrays, self.end_line, self.is_last)

    @property
    def width(self) -> int:
        return self.spans.shape[1] - 2

    def column(self, index: int) -> Column:
        return Column(self.text, self.spans[:, index])

    @property
    def rest(self) -> Column:
        return self.column(-2)

    @property
    def whole(self) -> Column:
        return self.column(-1)

    def rows_of_several_lines(self, least_bytes: int) -> list[int]:
        if self.end_line - self.lines[0] == len(self):
            return []
        heights = np.diff(self.lines, append=self.end_line)
        return np.flatnonzero((heights > 1) & (self.lengths >= least_bytes)).tolist()

    def text_of(self, first: int, last: int) -> str:
        """Return the text of some consecutive records, as it was written."""
        return str(self.text.data[self.spans[first, -1, 0] : self.spans[last, -1, 1]], "utf-8")

    def fields(self, row: int) -> list[str]:
        return Column(self.text, self.spans[row, :-2][: self.counts[row]]).texts()


class Splitter:
    """Splits a text piece by piece. A space as the separator means any run of spaces and tabs."""

    def __init__(self, separator: str, width: int) -> None:
        self._scan = np.zeros((), SCAN.dtype)
        self._scan["separator"], self._scan["width"], self._scan["line"] = ord(separator), width, 1
        self._slots = width + 2
        self.unfinished = b""  # the start of a record whose end is yet to come

    @property
    def line(self) -> int:
        return int(self._scan["line"])

    def put_back(self, records: Records, row: int) -> None:
        """Make the next batch start again at `row`, one of the last few of `records`."""
        self._scan["at"], self._scan["line"] = records.spans[row, -1, 0], records.lines[row]

    def split(self, chunk: bytes, final: bool, most: int = BLOCK_ROWS) -> Iterator[Records]:
        """Yield in batches the records that a chunk completes."""
        scan, start = self._scan, len(self.unfinished)
        length = start + len(chunk)
        text = np.empty(3 * length + PADDING, np.uint8)
        text[:start] = np.frombuffer(self.unfinished, np.uint8)
        text[start:length] = np.frombuffer(chunk, np.uint8)
        text[length : length + PADDING] = ord("\n")
        scan["text"], scan["length"], scan["final"] = text.ctypes.data, length, final
        scan["at"], scan["spare"] = 0, length + PADDING
        rows = room = min(most, _MOST_SPANS // self._slots)
        while rows == room:
            spans = np.empty((room, self._slots, 2), np.int32)
            lines, counts = np.empty((2, room), np.int64)
            openers = np.empty(room, np.uint8)
            rows = native.function(SPLIT)(scan, room, spans.reshape(-1, 2), lines, counts, openers)
            if rows:
                arrays = (spans[:rows], lines[:rows], counts[:rows], openers[:rows])
                yield Records(text, *arrays, self.line, final and rows < room)
        self.unfinished = text[int(scan["at"]) : length].tobytes()
