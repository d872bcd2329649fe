"""The tables that commands write: grades, steps, paths, needed techniques and tidy counts."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from fastchain.engine.results import STEP_COLUMNS, Results, step_columns
from fastchain.errors import FastchainError
from fastchain.io.blocks import LEADING, SOLVED_COLUMNS, Block, Column, Source
from fastchain.io.read.solution_check import wrong_solutions
from fastchain.io.write.text_rows import Field, Numbers, clue_column, grid_column, puzzle_column
from fastchain.io.write.writers import Table, Writer, delimited
from fastchain.scales.layouts import STATUSES
from fastchain.scales.lookup import load_extra
from fastchain.scales.registry import BUILT_IN
from fastchain.scales.scale import Driven
from fastchain.scales.searches.table import MEASURES, ExtraColumn, is_whole, scales_among

_COMMON_SCORES = ("effort", "pearl", "diamond")  # a template may name these on any ladder
_MOST_SCORE = 1e17  # with its tenths, 18 digits


def check_solutions(columns: Mapping[str, Column], results: Results) -> dict[int, str]:
    """Return a note for each row whose own columns give a wrong solution."""
    solutions = results.records["solution"]
    return wrong_solutions(columns, results.puzzles.givens, solutions, ~results.faulty)


@dataclass
class Rows:
    """A block with its grades; if they were asked for, its canonical forms and paths as JSON."""

    block: Block
    results: Results
    forms: np.ndarray | None = None
    paths: list[bytes] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.block)

    def take(self, rows: np.ndarray) -> "Rows":
        if len(rows) == len(self):
            return self
        forms = None if self.forms is None else self.forms[rows]
        paths = self.paths and [self.paths[row] for row in rows]
        return Rows(self.block.take(rows), self.results.take(rows), forms, paths)

    @cached_property
    def wrong_solutions(self) -> dict[int, str]:
        return check_solutions(self.block.columns, self.results)


def _notes(rows: Rows) -> Column:
    leftovers = {row: f"the row also has: {text}" for row, text in rows.block.leftovers.items()}
    notes = rows.results.notes(rows.wrong_solutions, leftovers)
    return Column.repeated(None, len(rows)).replaced(notes)


def _scores(values: np.ndarray, whole: bool) -> Numbers:
    if (values >= _MOST_SCORE).any():
        raise FastchainError(f"a score of {_MOST_SCORE:g} or more; lower the ladder's weights")
    return Numbers(
        np.fmax(np.rint(values if whole else 10 * values), -1).astype(np.int64), not whole
    )


class ResultTable(Table):
    """The table of `grade` or `solve`: its `own` columns, and those `carried` from the inputs.

    `carried` maps each new name to the input's.
    """

    def __init__(
        self,
        ladder: Driven,
        sources: Sequence[Source],
        counts: bool = False,
        solution: bool = False,
        canonical: bool = False,
        also: Sequence[ExtraColumn] = (),
    ) -> None:
        self.ladder, self.also = ladder, {scale.name: scale for scale in also}
        self.counted = ladder.names if counts else ()
        self.own = [
            *(["file"] if len(sources) > 1 else []),
            *(LEADING if ladder.scores else SOLVED_COLUMNS),
            *(name for name in ladder.scores if name not in LEADING),
            *self.also,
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
        self.types = {}  # of the carried columns that have one in every source
        for new, name in self.carried.items():
            kinds = {source.types.get(name) for source in sources if name in source.columns}
            if len(kinds) == 1 and None not in kinds:
                self.types[new] = kinds.pop()

    @property
    def possible_names(self) -> list[str]:
        """The names that a template may use."""
        extra = ("file", *_COMMON_SCORES, "solution", "canonical", *self.ladder.names, *BUILT_IN)
        return list(dict.fromkeys([*self.names, *extra, *MEASURES, "ladder", "version", "clues"]))

    @property
    def recorded(self) -> dict[str, Any]:
        also = [scale.describe() for scale in scales_among(self.also.values())]
        ladder = {"ladder": self.ladder.describe(), "counts": list(self.counted)}
        return ladder | ({"also": also} if also else {})

    def _extra(self, name: str) -> ExtraColumn | None:
        """Return the scale or measure in a column, or None. A template can name a built-in one."""
        if name in self.carried or name in self.ladder.names:
            return None
        is_built_in = name in BUILT_IN | MEASURES
        return self.also.get(name) or (load_extra(self.ladder, name) if is_built_in else None)

    def extras(self, names: Iterable[str]) -> list[ExtraColumn]:
        """Return the scales and measures that these columns need beside the ladder."""
        return list(filter(None, map(self._extra, dict.fromkeys(names))))

    @property
    def numbers(self) -> dict[str, bool]:
        """The table's own columns that hold numbers, each with whether those are whole."""
        whole = {name: True for name in ("line", "clues", *self.counted) if name in self.own}
        whole |= {name: score.whole for name, score in self.ladder.scores.items()}
        return whole | {name: is_whole(further) for name, further in self.also.items()}

    @cached_property
    def _labels(self) -> dict[str, Column]:
        """The words of three columns, by their numbers. Number -1 is none."""
        words = {"status": STATUSES, "band": self.ladder.bands.names, "hardest": self.ladder.names}
        return {name: Column.of([*labels, None]) for name, labels in words.items()}

    def fields(self, rows: Rows, names: Iterable[str]) -> list[Field]:
        return [self._field(rows, name) for name in names]

    def _field(self, rows: Rows, name: str) -> Field:
        block, results = rows.block, rows.results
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
                return clue_column(block.puzzles)
            case "status":
                return self._labels[name].take(results.records["status"])
            case "band":
                return self._labels[name].take(results.band_numbers)
            case "hardest":
                return self._labels[name].take(results.hardest_numbers)
            case "note":
                return _notes(rows)
            case "solution":
                return grid_column(results.records["solution"], ~results.faulty)
            case "canonical":
                assert rows.forms is not None
                return grid_column(rows.forms, np.asarray(rows.forms.any(axis=1)))
        if name in self.ladder.scores:
            return _scores(results.score(name), self.ladder.scores[name].whole)
        if name in self.ladder.names:
            return Numbers(results.rounds(name).astype(np.int64))
        if further := self._extra(name):
            return _scores(results.also[name], is_whole(further))
        constants = {"ladder": self.ladder.name, "version": str(self.ladder.version)}
        return Column.repeated(constants.get(name), len(rows))


class StepTable(Table):
    """A row for each placement and elimination of the puzzles that are written."""

    def __init__(self, ladder: Driven, names_files: bool) -> None:
        self._ladder, self._techniques = ladder, Column.of(ladder.names)
        self.names, self.types = ["line", *STEP_COLUMNS], {"placed": "bool"}
        if names_files:
            self.names.insert(0, "file")

    @property
    def numbers(self) -> dict[str, bool]:
        whole = {name: True for name in self.names if name not in ("file", "technique")}
        return whole | {"rating": self._ladder.scores["rating"].whole}

    @property
    def recorded(self) -> dict[str, Any]:
        return {"table": "steps", "ladder": self._ladder.describe()}

    def fields(self, rows: Rows, names: Iterable[str]) -> list[Field]:
        assert rows.results.log
        entries, is_whole = rows.results.log.entries, self.numbers["rating"]
        numbers = step_columns(entries, self._ladder, np.int64)
        fields: dict[str, Field] = {name: Numbers(values) for name, values in numbers.items()}
        fields["file"] = Column.repeated(rows.block.file, len(entries))
        fields["line"] = Numbers(rows.block.lines.astype(np.int64).take(entries["row"]))
        fields["technique"] = self._techniques.take(numbers["technique"])
        fields["rating"] = Numbers(numbers["rating"] // (10 if is_whole else 1), not is_whole)
        return [fields[name] for name in names]


class PathWriter(Writer):
    """Adds its file and line to each path that came with the rows."""

    def __init__(self) -> None:
        self.names = []

    def encode(self, rows: Rows) -> bytes:
        opening = b'{"file": %s, "line": ' % json.dumps(rows.block.file).encode()
        pairs = zip(rows.block.lines.tolist(), rows.paths, strict=True)
        lines = (
            (b"%s%d, " % (opening, n), memoryview(path)[1:], b"\n") for n, path in pairs if path
        )
        return b"".join(chain.from_iterable(lines))


Needs = tuple[Block, list[str], list[tuple[str, ...]]]  # with each row's status and techniques


def tidy_csv(columns: dict[str, list[Any]]) -> str:
    fields = [
        Column.of([name, *(None if value is None else str(value) for value in values)])
        for name, values in columns.items()
    ]
    return str(delimited(fields, ","), "utf-8")


class NeededTable(Table):
    """A row for each puzzle, with the techniques that it needs, separated by spaces."""

    def __init__(self, ladder: Driven) -> None:
        self._ladder = ladder
        self.names, self.types = ["file", "line", "puzzle", "status", "needed"], {}

    @property
    def numbers(self) -> dict[str, bool]:
        return {"line": True}

    @property
    def recorded(self) -> dict[str, Any]:
        return {"table": "needed", "ladder": self._ladder.describe()}

    def fields(self, rows: Needs, names: Iterable[str]) -> list[Field]:
        block, statuses, needed = rows
        fields: dict[str, Field] = {
            "file": Column.repeated(block.file, len(block)),
            "line": Numbers(np.ascontiguousarray(block.lines, np.int64)),
            "puzzle": puzzle_column(block),
            "status": Column.of(statuses),
            "needed": Column.of(map(" ".join, needed)),
        }
        return [fields[name] for name in names]
