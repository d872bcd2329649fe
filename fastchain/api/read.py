"""`fastchain.read`: a whole file of puzzles, in memory."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, overload

import numpy as np

from fastchain.api.labels import label_column
from fastchain.api.pipeline import uses_files
from fastchain.engine.results import Results
from fastchain.io.blocks import Block, Source
from fastchain.io.read.fields import as_text
from fastchain.io.read.inputs import read_blocks
from fastchain.io.read.options import ReadOptions
from fastchain.io.write.tables import arrow_table
from fastchain.render.result_tables import InputTable, check_solutions
from fastchain.sudoku.puzzles import Puzzles
from fastchain.system.arrow import ArrowStream


@dataclass(repr=False, eq=False)
class PuzzleFile(Puzzles, ArrowStream):
    """The rows of a file, faulty ones included. `grade` takes it as it is.

    It is a sequence of strings: 81 characters with dots, 729 for a position, and a malformed
    puzzle as it was written. `faults` maps the index of each malformed row to the reason, `lines`
    has where each row stood, and `columns` maps each of the file's own columns to its values.
    """

    lines: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))
    blocks: list[tuple[Block, slice]] = field(default_factory=list)  # each with its place

    @cached_property
    def columns(self) -> dict[str, list[Any]]:
        columns: dict[str, list[Any]] = {}
        for block, place in self.blocks:
            for name, column in block.columns.items():
                if name not in columns:
                    columns[name] = [None] * len(self)
                columns[name][place] = column.values()
        return columns

    @cached_property
    def _texts(self) -> list[str]:
        texts = self.texts()
        for row, text in self.originals.items():
            texts[row] = text
        return texts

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

    def to_arrow(self) -> Any:
        """Return a pyarrow Table of `line`, `puzzle` and the file's own columns."""
        return arrow_table(InputTable(self.sources), (block for block, _ in self.blocks))

    @property
    def sources(self) -> list[Source]:
        """The shape of each file, member or sheet."""
        sources = {}
        for block, _ in self.blocks:
            typed = {name: column.typed for name, column in block.columns.items()}
            types = {name: values.type for name, values in typed.items() if hasattr(values, "type")}
            sources[block.file] = Source([*block.columns], iter(()), types, name=block.file)
        return list(sources.values())

    def texts_of(self, name: str) -> list[str | None]:
        """Return a column as text, or for "file" the name of each row's file or member."""
        if name == "file":
            return [block.file for block, _ in self.blocks for _ in range(len(block))]
        return [*map(as_text, self.columns[label_column(name, self.columns, "the file")])]

    def remarks(self, results: Results) -> dict[int, str]:
        """Return a note for each row whose solution in the file is wrong."""
        notes: dict[int, str] = {}
        for block, place in self.blocks:
            if block.columns:
                own = results.take(np.arange(place.start, place.stop))
                wrong = check_solutions(block.columns, own)
                notes |= {place.start + row: note for row, note in wrong.items()}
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
    rows, start = sum(map(len, blocks)), 0
    file = PuzzleFile(np.empty((rows, 81), np.uint8), lines=np.empty(rows, np.int64))
    for block in blocks:
        place = slice(start, start := start + len(block))
        file.put(range(place.start, place.stop), replace(block.puzzles, originals=block.originals))
        file.lines[place] = block.lines
        block.puzzles.givens, block.lines = file.givens[place], file.lines[place]  # no second copy
        file.blocks.append((block, place))
    return file
