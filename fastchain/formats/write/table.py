"""The table that `grade` writes: which columns it has, and their contents for a block."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from fastchain.formats.blocks import Block, Column, Source
from fastchain.formats.layouts import MISSING
from fastchain.formats.stored import LEADING
from fastchain.formats.write.rendering import Field, Numbers
from fastchain.grading.canonical import has_form
from fastchain.grading.grades import Grades
from fastchain.machine import native
from fastchain.scales.ladder import BANDS, Ladder
from fastchain.scales.layouts import STATUSES
from fastchain.sudoku.notation import marks_text
from fastchain.sudoku.puzzles import Puzzles

SCORES = ("rating", "effort", "pearl", "diamond")
_KERNELS = "fastchain.formats.write.printing"


@dataclass(slots=True)
class Rows:
    """A block with its grades, and its canonical forms if they were asked for."""

    block: Block
    grades: Grades
    forms: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.block)

    def take(self, rows: np.ndarray) -> "Rows":
        if len(rows) == len(self):
            return self
        forms = None if self.forms is None else self.forms[rows]
        return Rows(self.block.take(rows), self.grades._take(rows), forms)

    def faults(self) -> dict[int, str]:
        """Why each faulty row is."""
        return {row: self.grades._note(row) for row in np.flatnonzero(self.grades._faulty).tolist()}


def _grids(digits: np.ndarray, present: np.ndarray | None = None) -> Column:
    text = np.empty(digits.size, np.uint8)
    native.function(f"{_KERNELS}:spell")(digits.ravel(), len(text), text)
    starts = np.arange(0, 81 * len(digits), 81, dtype=np.int32)
    spans = np.stack([starts, starts + 81], axis=1)
    if present is not None:
        spans[~present] = MISSING
    return Column(text, spans)


def puzzle_column(block: Block) -> Column:
    """81 characters with dots, 729 for a position, and a malformed puzzle as it was written."""
    puzzles, others = block.puzzles, dict(block.originals)
    if puzzles.marks is not None:
        for row in np.flatnonzero(puzzles.marks.any(axis=1)).tolist():
            others[row] = marks_text(puzzles.marks[row].tolist())
    return _grids(puzzles.givens).replaced(others)


def _clues(puzzles: Puzzles) -> Numbers:
    clues = np.empty(len(puzzles), np.int64)
    native.function(f"{_KERNELS}:count_clues")(puzzles.givens, len(clues), clues)
    clues[list(puzzles.faults)] = -1
    return Numbers(clues)


def _notes(rows: Rows) -> Column:
    notes = rows.faults()
    for row, text in rows.block.leftovers.items():
        notes[row] = "; ".join(filter(None, [notes.get(row), f"the row also has: {text}"]))
    return Column.repeated(None, len(rows)).replaced(notes)


class ResultTable:
    """`own` are fastchain's columns, and `carried` maps the inputs' columns to their new names."""

    def __init__(
        self,
        ladder: Ladder,
        sources: Sequence[Source],
        counts: bool,
        solution: bool,
        canonical: bool,
    ) -> None:
        self.ladder = ladder
        self.counted = ladder.names if counts else ()
        self.own = [
            *(["file"] if len(sources) > 1 else []),
            *LEADING,
            *(["effort"] if ladder.by_rounds else ["pearl", "diamond"]),
            "note",
            *self.counted,
            *(["solution"] if solution else []),
            *(["canonical"] if canonical else []),
        ]
        theirs = dict.fromkeys(name for source in sources for name in source.columns)
        self.carried: dict[str, str] = {}
        for name in theirs:
            new = name
            while new in self.own or new in self.carried or (new != name and new in theirs):
                new = f"input_{new}"
            self.carried[new] = name
        self.names = [*self.own, *self.carried]
        self.types: dict[str, Any] = {}  # of the carried columns that have one in every source
        for new, name in self.carried.items():
            kinds = {source.types.get(name) for source in sources if name in source.columns}
            if len(kinds) == 1 and None not in kinds:
                self.types[new] = kinds.pop()

    @property
    def possible_names(self) -> list[str]:
        """What a template may name."""
        extra = ("file", *SCORES, "solution", "canonical", *self.ladder.names)
        return list(dict.fromkeys([*self.names, *extra]))

    def is_number(self, name: str) -> bool:
        return name in self.own and name in ("line", "clues", *SCORES, *self.counted)

    @cached_property
    def _labels(self) -> dict[str, Column]:
        """The words of three columns, by their numbers. Number -1 is none."""
        words = {"status": STATUSES, "band": BANDS, "hardest": self.ladder.names}
        return {name: Column.of([*labels, None]) for name, labels in words.items()}

    def fields(self, rows: Rows, names: Iterable[str]) -> list[Field]:
        return [self._field(rows, name) for name in names]

    def _field(self, rows: Rows, name: str) -> Field:
        block, grades = rows.block, rows.grades
        if name in self.carried:
            return block.columns.get(self.carried[name]) or Column.repeated(None, len(rows))
        match name:
            case "file":
                return Column.repeated(block.file, len(rows))
            case "line":
                return Numbers(np.ascontiguousarray(block.lines, np.int64))
            case "puzzle":
                return puzzle_column(block)
            case "clues":
                return _clues(block.puzzles)
            case "status":
                return self._labels[name].take(grades._results["status"])
            case "band":
                return self._labels[name].take(grades._band_numbers)
            case "hardest":
                return self._labels[name].take(grades._hardest_numbers)
            case "note":
                return _notes(rows)
            case "solution":
                return _grids(grades._results["solution"], ~grades._faulty)
            case "canonical":
                assert rows.forms is not None
                return _grids(rows.forms, has_form(block.puzzles, rows.forms))
        if name in SCORES:
            return Numbers(np.fmax(np.rint(10 * getattr(grades, name)), -1).astype(np.int64), True)
        return Numbers(grades.counts[name].astype(np.int64))
