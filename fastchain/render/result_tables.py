"""The table of grades or solutions, with the columns that the inputs bring along."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from fastchain.engine.positions import expands
from fastchain.engine.results import Results
from fastchain.errors import FastchainError, unknown
from fastchain.finders.catalogue import Names
from fastchain.io.blocks import LEADING, SOLVED_COLUMNS, Block, Column, Source
from fastchain.io.read.solution_check import wrong_solutions
from fastchain.io.write.tables import Table
from fastchain.io.write.text_rows import (
    Choices,
    Field,
    Numbers,
    clue_column,
    grid_column,
    puzzle_column,
)
from fastchain.scales.layouts import STATUSES
from fastchain.scales.lookup import load_extra
from fastchain.scales.registry import BUILT_IN
from fastchain.scales.scale import Driven
from fastchain.scales.searches.table import EXPAND, MEASURES, ExtraColumn, is_whole, scales_among

_COMMON_SCORES = ("effort", "pearl", "diamond")  # a template may name these on any ladder
_MOST_SCORE = 1e17  # with its tenths, 18 digits


def check_solutions(columns: Mapping[str, Column], results: Results) -> dict[int, str]:
    """Return a note for each row whose own columns give a wrong solution."""
    givens = results.puzzles.givens
    return wrong_solutions(columns, givens, lambda: results.solutions, ~results.faulty)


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


class InputTable(Table):
    """Blocks as they were read: some `own` columns, and those `carried` from the inputs.

    `carried` maps each new name to the input's.
    """

    def __init__(self, sources: Sequence[Source], own: Iterable[str] = ("line", "puzzle")) -> None:
        self.own = [*(["file"] if len(sources) > 1 else []), *own]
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
    def numbers(self) -> dict[str, bool]:
        return {"line": True}

    def fields(self, rows: Any, names: Iterable[str]) -> list[Field]:
        return [self._field(rows, name) for name in names]

    def _field(self, rows: Any, name: str) -> Field:
        if name in self.carried:
            return rows.columns.get(self.carried[name]) or Column.repeated(None, len(rows))
        if name == "line":
            return Numbers(np.ascontiguousarray(rows.lines, np.int64))
        if name == "puzzle":
            return puzzle_column(rows.puzzles, rows.originals)
        return Column.repeated(rows.file or None, len(rows))


class ResultTable(InputTable):
    """The table of `grade` or `solve`, whose rows come as `Rows`."""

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
        own = [
            *(LEADING if ladder.scores else SOLVED_COLUMNS),
            *(name for name in ladder.scores if name not in LEADING),
            *self.also,
            "note",
            *self.counted,
            *(["solution"] if solution else []),
            *(["canonical"] if canonical else []),
        ]
        super().__init__(sources, own)
        words = {"status": STATUSES, "band": ladder.bands.names, "hardest": ladder.names}
        self.words = {name: words[name] for name in words if name in own}

    def choose(self, columns: Names | None) -> None:
        """Keep the columns of `--columns`, which are any that a template may use."""
        if columns is None:
            return
        possible, chosen = self.possible_names, list[str]()
        for given in [columns] if isinstance(columns, str) else columns:
            chosen += (
                [given] if given in possible else filter(None, map(str.strip, given.split(",")))
            )
        for name in chosen:
            if name not in possible:
                raise FastchainError(f"--columns: {unknown('column', name, possible)}")
        if not chosen:
            raise FastchainError("--columns names no column")
        self.names = list(dict.fromkeys(chosen))
        self.counted = tuple(
            name for name in self.ladder.names if name in chosen and name not in self.carried
        )
        self.also = {extra.name: extra for extra in self.extras(chosen)}

    @property
    def possible_names(self) -> list[str]:
        """The names that a template may use."""
        extra = ("file", *_COMMON_SCORES, "solution", "canonical", *self.ladder.names, *BUILT_IN)
        return list(dict.fromkeys([*self.names, *extra, *MEASURES, "ladder", "version", "clues"]))

    @property
    def recorded(self) -> dict[str, Any]:
        also = [scale.describe() for scale in scales_among(self.also.values())]
        counts = self.ladder.names if self.counted else ()  # so that `stats` misses any left out
        ladder = {"ladder": self.ladder.describe(), "counts": list(counts)}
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
        whole = dict.fromkeys(("line", "clues", *self.counted), True)
        whole |= dict.fromkeys(_COMMON_SCORES, False)
        whole |= {name: score.whole for name, score in self.ladder.scores.items()}
        whole |= {name: is_whole(extra) for name, extra in self.also.items() if extra != EXPAND}
        return {
            name: whole[name] for name in self.names if name in whole and name not in self.carried
        }

    @cached_property
    def _words(self) -> dict[str, Column]:
        return {name: Column.of([*words, None]) for name, words in self.words.items()}

    def _field(self, rows: Rows, name: str) -> Field:
        block, results = rows.block, rows.results
        if name in self.carried or name in ("file", "line", "puzzle"):
            return super()._field(block, name)
        match name:
            case "clues":
                return clue_column(block.puzzles)
            case "status":
                return Choices.among(self._words[name], results.records["status"])
            case "band":
                return Choices.among(self._words[name], results.band_numbers)
            case "hardest":
                return Choices.among(self._words[name], results.hardest_numbers)
            case "note":
                return _notes(rows)
            case "solution":
                return grid_column(results.solutions, ~results.faulty)
            case "canonical":
                assert rows.forms is not None
                return grid_column(rows.forms, np.asarray(rows.forms.any(axis=1)))
        if name in self.ladder.scores:
            return _scores(results.score(name), self.ladder.scores[name].whole)
        if name in self.ladder.names:
            return Numbers(results.rounds(name).astype(np.int64))
        if further := self._extra(name):
            if further == EXPAND:
                return puzzle_column(filled := expands(results), dict.fromkeys(filled.faults))
            return _scores(results.also[name], is_whole(further))
        if name in _COMMON_SCORES:
            return Numbers(np.full(len(rows), -1), tenths=True)
        constants = {"ladder": self.ladder.name, "version": str(self.ladder.version)}
        return Column.repeated(constants.get(name), len(rows))
