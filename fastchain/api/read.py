"""`fastchain.read`: a whole file of puzzles, in memory."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, overload

import numpy as np

from fastchain.analysis.groups import COMPUTED, Labels
from fastchain.analysis.stats import Stats
from fastchain.api.graded_files import as_graded
from fastchain.api.labels import By, label_column, labelled_blocks
from fastchain.api.pipeline import uses_files
from fastchain.engine.results import Results
from fastchain.io.blocks import BLOCK_ROWS, Block, Column
from fastchain.io.read.fields import as_text
from fastchain.io.read.inputs import read_blocks
from fastchain.io.read.options import ReadOptions
from fastchain.render.result_tables import check_solutions
from fastchain.sudoku.puzzles import Puzzles


class _Source(NamedTuple):
    """A file, member, sheet or table, and the indices of its rows."""

    name: str
    columns: list[str]
    metadata: tuple[bytes, ...]
    start: int
    end: int


@dataclass(slots=True, repr=False, eq=False)
class PuzzleFile(Puzzles):
    """The rows of a file, faulty ones included. `grade` takes it as it is.

    It is a sequence of strings: 81 characters with dots, 729 for a position, and a malformed
    puzzle as it was written. `faults` maps the index of each malformed row to the reason, `lines`
    has where each row stood, and `columns` maps each of the file's own columns to its values.
    """

    lines: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))
    columns: dict[str, list[Any]] = field(default_factory=dict)
    _texts: list[str] = field(default_factory=list)
    _sources: list[_Source] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<PuzzleFile of {len(self)} rows: {len(self.faults)} malformed>"

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)

    @overload
    def __getitem__(self, index: int) -> str: ...

    @overload
    def __getitem__(self, index: slice) -> list[str]: ...

    def __getitem__(self, index: int | slice) -> str | list[str]:
        return self._texts[index]

    def texts_of(self, name: str) -> list[str | None]:
        """Return a column as text, or for "file" the name of each row's file or member."""
        if name == "file":
            return [each.name for each in self._sources for _ in range(each.start, each.end)]
        return [*map(as_text, self.columns[label_column(name, self.columns, "the file")])]

    def _block(self, start: int, source: _Source) -> Block:
        rows = np.arange(start, min(start + BLOCK_ROWS, source.end))
        columns = {
            name: Column.of(map(as_text, self.columns[name][start : start + len(rows)]))
            for name in source.columns
            if name in self.columns
        }
        puzzles, lines = self.take(rows), self.lines[rows]
        return Block(puzzles, lines, columns, file=source.name, metadata=source.metadata)

    def as_graded(
        self, by: By, grade: Callable[[Puzzles, Labels], Stats]
    ) -> list[tuple[str, Stats]]:
        """Count each file or member, as it stands if `grade --counts` wrote it and else by `grade`.

        Return nothing if none has the columns of a graded file.
        """
        if self.columns.keys().isdisjoint(("status", "hardest")):
            return []
        labels: Labels = by if isinstance(by, str) and by in COMPUTED else None
        if by is not None and labels is None:
            labels = [label for _, own in labelled_blocks(self, None, by) for label in own or ()]
        parts = []
        for source in self._sources:
            for start in range(source.start, source.end, BLOCK_ROWS):
                block = self._block(start, source)
                own = labels[start : start + len(block)] if isinstance(labels, list) else labels
                if graded := as_graded(block):
                    parts.append(
                        (source.name, graded.stats(own, isinstance(by, str) and by == "file"))
                    )
                else:
                    parts.append((source.name, grade(block.puzzles, own)))
        return parts

    def remarks(self, results: Results) -> dict[int, str]:
        """Return a note for each row whose solution in the file is wrong."""
        notes: dict[int, str] = {}
        for start in range(0, len(self), BLOCK_ROWS):
            rows = np.arange(start, min(start + BLOCK_ROWS, len(self)))
            columns = {
                name: Column.of(map(as_text, values[start : start + BLOCK_ROWS]))
                for name, values in self.columns.items()
                if len(values) == len(self)
            }
            wrong = check_solutions(columns, results.take(rows))
            notes |= {start + row: note for row, note in wrong.items()}
        return notes


@uses_files
def read(
    path: str | os.PathLike[str], column: str | None = None, encoding: str | None = None
) -> PuzzleFile:
    """Read every puzzle in a file of any shape that `fastchain grade` takes; "-" is stdin.

    `column` names the column of puzzles, where several could be it. Without `encoding`, the
    code page of a text that is not Unicode is guessed, and named on standard error.
    """
    read_options = ReadOptions(None if column is None else str(column), encoding)
    blocks = list(read_blocks([os.fspath(path)], read_options))
    rows = sum(map(len, blocks))
    texts: list[str] = []
    sources: list[_Source] = []
    file = PuzzleFile(
        np.empty((rows, 81), np.uint8),
        lines=np.empty(rows, np.int64),
        _texts=texts,
        _sources=sources,
    )
    if any(block.puzzles.marks is not None for block in blocks):
        file.marks = np.zeros((rows, 81), np.uint16)
    start = 0
    for block in blocks:
        place = slice(start, start + len(block))
        file.givens[place], file.lines[place] = block.puzzles.givens, block.lines
        if file.marks is not None and block.puzzles.marks is not None:
            file.marks[place] = block.puzzles.marks
        file.faults |= {start + row: reason for row, reason in block.puzzles.faults.items()}
        file.originals |= {start + row: text for row, text in block.originals.items()}
        texts += (block.originals.get(row, text) for row, text in enumerate(block.puzzles.texts()))
        for name, values in block.columns.items():
            if name not in file.columns:
                file.columns[name] = [None] * rows
            file.columns[name][place] = values.values()
        if sources and sources[-1].name == block.file:
            start = sources.pop().start
        sources.append(_Source(block.file, [*block.columns], block.metadata, start, place.stop))
        start = place.stop
    return file
