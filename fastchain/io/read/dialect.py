"""Judges from the start of a text how it is laid out as a table. A list is a table too."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from fastchain.errors import FastchainError
from fastchain.io.layouts import MISSING
from fastchain.io.read import options
from fastchain.io.read.columns import (
    SAMPLE_ROWS,
    Contender,
    choose,
    contenders,
    distinct_names,
    names_puzzles,
)
from fastchain.io.read.comments import is_comment
from fastchain.io.read.spellings import is_remnant, resembles_puzzle
from fastchain.io.read.text_records import Records, Splitter
from fastchain.io.read.unused import has_cells

SEPARATORS = "\t,;|: "  # in order of preference
# These openings look like a comment, but start a row:
_NUMBERED = re.compile(r"\s*#\d")  # in any table
_TAGGED = re.compile(r"\s*[#%]\S")  # under a header
_LABELLED = re.compile(r"\s*([#%]\S|# \d)")  # if every row looks like a comment
_MANY_CELLS = re.compile(rb"(?:[0-9.][^0-9.A-Za-z\r\n]{0,3}){40}")
_NUMBER = re.compile(r"[-+#]?[\d.,]+")


def _commonest(numbers: Iterable[int]) -> int:
    """Return what `statistics.mode` would. Importing that adds 7 ms to every start."""
    return Counter(numbers).most_common(1)[0][0]


@dataclass(frozen=True)
class Sample:
    """The first records as one separator splits them, and the places that look like puzzles."""

    separator: str
    records: Records
    found: list[Contender]

    @property
    def rows(self) -> np.ndarray:
        """Return the indices of the records that hold something like a puzzle."""
        return np.flatnonzero(np.any([contender.rows for contender in self.found], axis=0))

    def _bare_puzzles(self, contender: Contender) -> int:
        column = self.records.column(contender.first)
        rows = np.flatnonzero(contender.open | contender.full).tolist()
        return sum(contender.fields > 1 or len(column[row].strip()) in (81, 729) for row in rows)

    @property
    def strength(self) -> tuple[int, ...]:
        """Return a key that ranks separators.

        It counts whole puzzles first, then puzzles that are alone in their field, and then favours
        a separator that divides most records.
        """
        whole = max((int((c.open | c.full).sum()) for c in self.found), default=0)
        bare = max(map(self._bare_puzzles, self.found), default=0)
        divided = self.records.counts[self.rows if self.found else 0] > 1
        return whole, bare, bool(self.found), bool(divided.mean() > 0.5), len(self.rows)


@dataclass(frozen=True)
class Dialect:
    """Where a table starts, and what its fields are."""

    separator: str
    names: list[str]
    header: list[str] | None  # as written
    puzzle: slice
    first_line: int  # the lines before this one are titles and the header
    header_line: int = 0
    counts: tuple[int, ...] = ()  # of the fields in the header and in a usual row
    has_prose: bool = False  # whether each puzzle comes with lines of other text
    label: re.Pattern = _TAGGED
    # The grids in a usual row, solutions included, or 0 if an extra grid never becomes a new row.
    grids: int = 0

    @property
    def kept(self) -> dict[int, str]:
        """Return the name of each field that becomes a column, by its index."""
        own = range(0) if self.header else range(self.puzzle.start, self.puzzle.stop)
        return {index: name for index, name in enumerate(self.names) if index not in own}

    def has_shape(self, fields: int) -> bool:
        """Return True if a record has the table's field count, and not by spaces or colons.

        Any prose has those, so they prove nothing.
        """
        return fields > 1 and fields in self.counts and self.separator not in " :"

    def is_comment(self, line: str, fields: int) -> bool:
        """Return True if a record is a comment, and so left out even if it holds a puzzle."""
        if self.header and fields > 1 and fields in self.counts:
            return False
        return is_comment(line) and not self.label.match(line)

    @property
    def ends_in_free_text(self) -> bool:
        """Return True if spaces separate the fields and the last takes the rest of the line."""
        return self.separator == " " and self.puzzle.stop < len(self.names)


def _sample(head: bytes, separator: str, rows: int) -> Sample | None:
    def split(width: int) -> Records | None:
        return next(Splitter(separator, width).split(head, True, rows), None)

    counted = split(0)
    if not counted or not (records := split(min(counted.counts.max(), options.COLUMNS))):
        return None
    columns = [records.column(index) for index in range(records.width)]
    sample = Sample(separator, records, contenders(columns))
    wholes = {row: records.whole[row] for row in (sample.rows.tolist() if sample.found else ())}
    hidden = [row for row, line in wholes.items() if is_comment(line)]
    if len(hidden) == len(wholes):
        above = (row for row in range(min(hidden, default=0)) if not is_comment(records.whole[row]))
        headers = {records.counts[row] for row in above if separator not in " :"} - {1}
        hidden = [
            r for r in hidden if not (_LABELLED.match(wholes[r]) or records.counts[r] in headers)
        ]
    records.spans[hidden, :-1] = MISSING
    return Sample(separator, records, contenders(columns)) if hidden else sample


def best_sample(head: bytes) -> Sample | None:
    """Return the head split by the separator that sets most puzzles apart, or None if empty."""
    lines = enumerate(head.splitlines())
    first = (n for n, line in lines if _MANY_CELLS.search(line) and not is_comment(line.decode()))
    rows = SAMPLE_ROWS + next(first, 0)
    present = [mark for mark in SEPARATORS if mark == "," or mark.encode() in head]
    samples = filter(None, (_sample(head, separator, rows) for separator in present))
    return max(samples, key=lambda sample: sample.strength, default=None)


def _filled_width(fields: list[str]) -> int:
    """Return the number of fields up to the last that is not blank."""
    return max((number for number, text in enumerate(fields, 1) if text.strip()), default=0)


def _header_row(sample: Sample, before: list[list[str]], width: int) -> int | None:
    """Return the index of the header among the records before the first puzzle, or None."""
    best = max(sample.found, key=lambda contender: contender.strength)
    scores = {}
    for row, fields in enumerate(before):
        name = fields[best.first].strip() if best.first < len(fields) else ""
        words = sum(bool(text.strip()) and not _NUMBER.fullmatch(text.strip()) for text in fields)
        if sample.separator in " :":  # any title has spaces
            fits = _filled_width(fields) == width or (
                names_puzzles(name) and _filled_width(fields) < width
            )
        else:
            fits = _filled_width(fields) >= min(2, width) and 2 * len(fields) > width
        if not fits or not name or is_remnant(name) or has_cells(",".join(fields)):
            continue
        if names_puzzles(name):
            scores[row] = (2, min(words, width), row)
        elif best.fields > 1:
            scores[row] = (len(set(fields)) > 11 or words > 8, words, -row)
        elif width > 1 and 2 * words > _filled_width(fields) and not is_comment(fields[0]):
            scores[row] = (1, min(words, width), row)
    return max((row for row in scores if scores[row][0]), key=scores.__getitem__, default=None)


def _is_damaged_row(fields: list[str], width: int) -> bool:
    """Return True if a record above a headerless table's first puzzle is a row, not a title."""
    if fields and is_comment(f"{fields[0]}," if len(fields) > 1 else fields[0]):
        return False
    if any(map(is_remnant, fields)):
        return True
    numbers = sum(bool(_NUMBER.fullmatch(text.strip())) for text in fields)
    return width > 1 and len(fields) == width and 2 * numbers >= max(1, _filled_width(fields))


def _has_prose(sample: Sample) -> bool:
    """Return True if every puzzle comes with other text, such as labels or statistics."""
    others = np.delete(np.arange(len(sample.records)), sample.rows)
    texts = [sample.records.whole[row].strip() for row in others.tolist()]
    texts = [text for text in texts if text[:1].isalpha() and not resembles_puzzle(text)]
    puzzles = max(int((contender.open | contender.damaged).sum()) for contender in sample.found)
    openings = Counter(re.split(r"[\d:]", text)[0] for text in texts)
    if puzzles <= 1:
        return sum(": " in text for text in texts) > 2
    return len(texts) >= puzzles and max(openings.values()) >= max(2, puzzles - 1)


def header_line(sample: Sample) -> str:
    """Return the line that names the columns, or "" if none does."""
    records, rows = sample.records, sample.rows.tolist()
    before = [records.fields(row) for row in range(rows[0])]
    row = _header_row(
        sample, before, _commonest(_filled_width(records.fields(row)) for row in rows)
    )
    return "" if row is None else records.whole[row]


def judge(sample: Sample, column: str | None) -> Dialect:
    """Return the layout of a sample's table. Raise if its puzzle column is unclear."""
    records = sample.records
    if not sample.found:  # a header, with rows that are all faulty or with none
        names = distinct_names(first := records.fields(0))
        puzzle, line = choose([], names, column, []), int(records.lines[0])
        return Dialect(sample.separator, names, first, puzzle, line + 1, line, (len(first),))
    rows = sample.rows.tolist()
    if records.counts[rows].max() > options.COLUMNS:
        raise FastchainError(options.TOO_WIDE)
    widths = [_filled_width(records.fields(row)) for row in rows]
    spread = [contender.place.stop for contender in sample.found if contender.fields > 1]
    usual = max([_commonest(widths), *spread])
    before = [records.fields(row) for row in range(sample.rows[0])]
    header_row = _header_row(sample, before, usual)
    header = None if header_row is None else before[header_row]
    width = usual if spread else max(widths)
    least = max(contender.place.stop for contender in sample.found)
    if sample.separator == " " and (header or len(set(widths)) > 1):
        width = min(width, least if header else least + 1)
    labels = (header or [])[: _filled_width(header or [])]
    names = distinct_names(labels + [""] * (max(width, least) - len(labels)))
    count = _commonest(records.counts[rows].tolist())
    damaged = (row for row, fields in enumerate(before) if _is_damaged_row(fields, count))
    start = next(damaged, len(before)) if header_row is None else header_row + 1
    columns = [records.column(index).take(sample.rows) for index in range(records.width)]
    grids = max(1, sum(2 * (c.open | c.full).sum() > len(rows) for c in sample.found))
    if is_comment(records.whole[rows[0]]):
        label = _LABELLED
    else:
        label = _TAGGED if header else _NUMBERED
    return Dialect(
        sample.separator,
        names,
        header,
        puzzle=choose(sample.found, names, column, columns),
        first_line=int(records.lines[start]),
        header_line=int(records.lines[start - 1]) if header else 0,
        counts=(count, len(header or ())),
        has_prose=not header and _has_prose(sample),
        label=label,
        grids=0 if header or spread or column is not None else grids,
    )
