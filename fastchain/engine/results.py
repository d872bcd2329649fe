"""What a scale made of a block of puzzles. The package works with this; users get `Grades`."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from fastchain.jit.layout import reserve
from fastchain.scales.layouts import (
    CONFLICT,
    ENTRY,
    MALFORMED,
    MOST_ENTRIES,
    NO_SOLUTION,
    OVER_LIMIT,
    SOLVED,
    STATUSES,
)
from fastchain.scales.scale import Driven
from fastchain.sudoku.puzzles import Puzzles

STEP_COLUMNS = ("round", "technique", "rating", "row", "column", "digit", "placed")


def room_for_log(rows: int) -> np.ndarray:
    """Six parts in seven stay untouched. On the heap, a long run's memory crept up by a quarter."""
    return reserve(ENTRY, max(rows, 1) * MOST_ENTRIES)


def _taken(entries: np.ndarray, places: np.ndarray) -> np.ndarray:
    return entries.view(f"V{entries.itemsize}").take(places).view(entries.dtype)


def opens_round(entries: np.ndarray) -> np.ndarray:
    """Return a mask of the entries that are the first of their rounds."""
    rows, rounds = entries["row"], entries["round"]
    is_first = np.ones(len(rows), bool)
    is_first[1:] = (rows[1:] != rows[:-1]) | (rounds[1:] != rounds[:-1])
    return is_first


@dataclass(slots=True)
class Log:
    """The placements and eliminations that a driver made in a block of puzzles.

    The `entries` (see `scales/layouts.py`) of row n run from `starts[n]` to `starts[n + 1]`.
    """

    entries: np.ndarray
    starts: np.ndarray

    @classmethod
    def of(cls, written: np.ndarray, valid: np.ndarray) -> Self:
        """Put in order what several threads wrote, less the singles of rows that proved faulty."""
        rows = np.ascontiguousarray(written["row"])
        order = rows.argsort(kind="stable")
        if not valid.all():
            order = order[valid[rows[order]]]
        return cls(_taken(written, order), rows[order].searchsorted(np.arange(len(valid) + 1)))

    def take(self, rows: np.ndarray) -> "Log":
        sizes = np.diff(self.starts)[rows]
        starts = np.concatenate([[0], sizes.cumsum()])
        shifts = np.repeat(self.starts[rows] - starts[:-1], sizes)
        entries = _taken(self.entries, np.arange(starts[-1]) + shifts)
        entries["row"] = np.repeat(np.arange(len(rows)), sizes)
        return Log(entries, starts)

    def round_starts(self) -> np.ndarray:
        """Return the first entry of each round."""
        return _taken(self.entries, np.flatnonzero(opens_round(self.entries)))

    def rounds(self) -> list[tuple[list[int], list[int]]]:
        """Return for each row the rungs of its rounds, and their ratings."""
        firsts = self.round_starts()
        starts = firsts["row"].searchsorted(np.arange(len(self.starts))).tolist()
        rungs, ratings = firsts["rung"].tolist(), firsts["rating"].tolist()
        return [(rungs[start:end], ratings[start:end]) for start, end in pairwise(starts)]


def count_named(
    numbers: np.ndarray, names: tuple[str, ...], weights: np.ndarray | None = None
) -> Counter[str]:
    return +Counter(dict(zip(names, np.bincount(numbers, weights).tolist(), strict=False)))


@dataclass
class Results:
    """What a scale made of a block. `records` has the driver's for each puzzle.

    `ends` has the pencil marks at which each unsolved puzzle was left, and `lengths` is the job's
    LENGTHS, if it kept any. `also` has the columns of further scales and measures, by their names.
    Unless `counted`, the records' `rounds` and `removed` are left at 0. `removed` is complete
    only if there are `lengths`. `seconds` is that measure, with NaN where nothing has needed it.
    """

    scale: Driven
    puzzles: Puzzles
    records: np.ndarray
    ends: np.ndarray | None = None
    lengths: np.ndarray | None = None
    also: dict[str, np.ndarray] = field(default_factory=dict)
    counted: bool = True
    log: Log | None = None
    seconds: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.records)

    def take(self, rows: np.ndarray) -> "Results":
        """Return some of the rows, by their indices, without `ends` and `lengths`."""
        also = {name: ratings[rows] for name, ratings in self.also.items()}
        puzzles, records = self.puzzles.take(rows), self.records[rows]
        log = self.log and self.log.take(rows)
        seconds = None if self.seconds is None else self.seconds[rows]
        return Results(self.scale, puzzles, records, None, None, also, self.counted, log, seconds)

    @cached_property
    def _status(self) -> np.ndarray:
        """The statuses side by side, which numpy compares with vectors."""
        return self.records["status"].copy()

    def _if_solved(self, values: np.ndarray, other: float) -> np.ndarray:
        """Return `values`, with `other` in the unsolved rows. The test saves 4 µs for one row."""
        is_all_solved = self.records["status"].tobytes().count(SOLVED) == len(values)
        return values if is_all_solved else np.where(self.solved, values, other)

    @property
    def solved(self) -> np.ndarray:
        return self._status == SOLVED

    @property
    def faulty(self) -> np.ndarray:
        return self._status >= MALFORMED

    def score(self, name: str) -> np.ndarray:
        """Return a column of numbers, with NaN for an unsolved puzzle or a score that is not given.

        A puzzle that is over the limit keeps the early scores that are settled.
        """
        if name == "seconds" and self.seconds is not None:
            return self.seconds
        if name not in self.scale.scores:
            return np.full(len(self), np.nan)
        score, status = self.scale.scores[name], self.records["status"]
        values = score.read(self.records)
        shown = self._if_solved(values, np.nan)
        if score.early and OVER_LIMIT in status.tobytes():
            return np.where((status == OVER_LIMIT) & (values > 0), values, shown)
        return shown

    @cached_property
    def band_numbers(self) -> np.ndarray:
        """Indices into the names of the ladder's bands, and -1 where there is none."""
        if bands := self.scale.own_bands:
            assert self.seconds is not None or "seconds" not in bands.scores
            return self._if_solved(bands.numbers(self.score, len(self)), -1)
        return self._if_solved(self.scale.usual_bands(self.records), -1)

    @property
    def hardest_numbers(self) -> np.ndarray:
        """Indices into the ladder's techniques, and -1 where there is none."""
        numbers = self.records["hardest"].astype(np.intp)
        numbers[~self.scale.took_steps(self.records)] = -1
        return self._if_solved(numbers, -1)

    @property
    def solutions(self) -> np.ndarray:
        """The digits of each row that is not faulty."""
        return self.records["solution"]

    @property
    def counts(self) -> np.ndarray:
        """[row][technique]: its rounds."""
        assert self.counted, "these were graded without counts"
        return self.records["rounds"][:, : len(self.scale.names)]

    def rounds(self, technique: str) -> np.ndarray:
        return self.counts[:, self.scale.names.index(technique)]

    def notes(self, *added: dict[int, str]) -> dict[int, str]:
        """Return each row's note: its fault or the scale's remark, and then the notes `added`."""
        faults = {row: self._fault(row) for row in np.flatnonzero(self.faulty).tolist()}
        notes = self.scale.notes(self.records) | faults
        for row, text in (pair for more in added for pair in more.items()):
            notes[row] = f"{notes[row]}; {text}" if row in notes else text
        return notes

    def faults(self, most: int | None = None) -> dict[int, str]:
        """Return the status and the note of each faulty row, or of the first few, for a message."""
        statuses = self.records["status"]
        rows = np.flatnonzero(self.faulty)[:most].tolist()
        return {row: f"{STATUSES[statuses[row]]}: {self._fault(row)}" for row in rows}

    def _fault(self, row: int) -> str:
        status, givens = self.records["status"][row], self.puzzles.givens[row]
        if status == MALFORMED:
            return self.puzzles.faults[row]
        if status == CONFLICT:
            return self.puzzles.conflict(row)
        if status == NO_SOLUTION:
            return "no solution"
        if self.puzzles.has_marks(row):
            return "several solutions"
        if not givens.any():
            return "empty grid, so several solutions"
        if np.ptp(np.flatnonzero(givens)) < 17:
            return "several solutions; a spreadsheet may have kept only its first 15 digits"
        return "several solutions"


def step_columns(entries: np.ndarray, scale: Driven, kind: type) -> dict[str, np.ndarray]:
    """Return a log's entries as STEP_COLUMNS, with techniques by number and ratings in tenths."""
    numbers = np.array([scale.techniques.index(rung.technique) for rung in scale.rungs], np.uint8)
    rows, columns = np.divmod(np.ascontiguousarray(entries["cell"]), 9)
    values = (
        entries["round"],
        numbers.take(entries["rung"]),
        entries["rating"],
        *(each + 1 for each in (rows, columns, entries["digit"])),
        entries["placed"],
    )
    return {name: each.astype(kind) for name, each in zip(STEP_COLUMNS, values, strict=True)}
