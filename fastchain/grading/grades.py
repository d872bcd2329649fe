"""The grades of a block of puzzles."""

from functools import cached_property
from typing import Any

import numpy as np

from fastchain.errors import FastchainError
from fastchain.scales import layouts as records
from fastchain.scales.ladder import BANDS, Ladder
from fastchain.sudoku.puzzles import Puzzles, grid_texts

_STATUSES, _BANDS = np.array(records.STATUSES), np.array([*BANDS, ""])
_NAN_UNLESS_SOLVED = np.where(_STATUSES == "solved", 0, np.nan)


class Grades:
    """One entry per puzzle in each attribute, in the order given.

    Numbers are NaN, and strings empty, where a puzzle has none.
    """

    def __init__(
        self,
        ladder: Ladder,
        puzzles: Puzzles,
        results: np.ndarray,
        ends: np.ndarray,
        lengths: np.ndarray | None = None,
    ) -> None:
        self.ladder = ladder
        # For the rest of the package; see RESULT and JOB in core/records.py.
        self._puzzles, self._results, self._ends, self._lengths = puzzles, results, ends, lengths

    def __len__(self) -> int:
        return len(self._results)

    def __repr__(self) -> str:
        return f"<Grades of {len(self)} puzzles on {self.ladder.name}: {self._solved.sum()} solved>"

    def _take(self, rows: np.ndarray) -> "Grades":
        return Grades(self.ladder, self._puzzles.take(rows), self._results[rows], self._ends[rows])

    @property
    def _solved(self) -> np.ndarray:
        return self._results["status"] == records.SOLVED

    @property
    def _faulty(self) -> np.ndarray:
        return self._results["status"] >= records.MALFORMED

    def _if_solved(self, values: np.ndarray, applies: bool = True) -> np.ndarray:
        return (
            values + _NAN_UNLESS_SOLVED.take(self._results["status"])
            if applies
            else values * np.nan
        )

    @cached_property
    def puzzle(self) -> np.ndarray:
        """81 characters with dots, or 729 for a position."""
        return np.array(self._puzzles.texts(), str)

    @cached_property
    def clues(self) -> np.ndarray:
        return np.count_nonzero(self._puzzles.givens, axis=1)

    @cached_property
    def status(self) -> np.ndarray:
        return _STATUSES[self._results["status"]]

    @cached_property
    def rating(self) -> np.ndarray:
        return self._if_solved(self._results["rating"] / 10)

    @cached_property
    def effort(self) -> np.ndarray:
        """How long a person will need, to one decimal. Only for ladders climbed by rounds."""
        return self._if_solved(self._results["effort"].round(1), self.ladder.by_rounds)

    @cached_property
    def pearl(self) -> np.ndarray:
        return self._if_solved(self._results["pearl"] / 10, not self.ladder.by_rounds)

    @cached_property
    def diamond(self) -> np.ndarray:
        return self._if_solved(self._results["diamond"] / 10, not self.ladder.by_rounds)

    @property
    def _band_numbers(self) -> np.ndarray:
        """Indices into BANDS, and -1 where there is none."""
        return np.where(
            self._solved, np.searchsorted(self.ladder.band_limits, self._results["rating"]), -1
        )

    @property
    def _hardest_numbers(self) -> np.ndarray:
        """Indices into the ladder's techniques, and -1 where there is none."""
        rated = self._solved & (self._results["rating"] > 0)
        return np.where(rated, self._results["hardest"].astype(np.intp), -1)

    @cached_property
    def band(self) -> np.ndarray:
        return _BANDS[self._band_numbers]

    @cached_property
    def hardest(self) -> np.ndarray:
        return np.array([*self.ladder.names, ""])[self._hardest_numbers]

    @cached_property
    def counts(self) -> dict[str, np.ndarray]:
        """For each technique of the ladder, its rounds (its steps, on `se`)."""
        rounds = self._results["rounds"][:, : len(self.ladder.names)].astype(np.int32)
        return dict(zip(self.ladder.names, rounds.T, strict=True))

    @cached_property
    def solution(self) -> np.ndarray:
        """81 digits for every puzzle with one solution, even if the ladder did not reach it."""
        return np.where(self._faulty, "", np.array(grid_texts(self._results["solution"]), str))

    @cached_property
    def note(self) -> np.ndarray:
        """Why a row is faulty."""
        notes = np.full(len(self), "", object)
        for row in np.flatnonzero(self._faulty).tolist():
            notes[row] = self._note(row)
        return notes.astype(str)

    def _faults(self) -> dict[int, str]:
        """The status and the note of each faulty row, for a message."""
        rows = np.flatnonzero(self._faulty).tolist()
        return {
            row: f"{_STATUSES[self._results['status'][row]]}: {self._note(row)}" for row in rows
        }

    def _note(self, row: int) -> str:
        status, givens = self._results["status"][row], self._puzzles.givens[row]
        if status == records.MALFORMED:
            return self._puzzles.faults[row]
        if status == records.CONFLICT:
            return self._puzzles.conflict(row)
        if status == records.NO_SOLUTION:
            return "no solution"
        if self._puzzles.has_marks(row):
            return "several solutions"
        if not givens.any():
            return "empty grid, so several solutions"
        if np.ptp(np.flatnonzero(givens)) < 17:
            return "several solutions; a spreadsheet may have kept only its first 15 digits"
        return "several solutions"

    def to_pandas(self, counts: bool = False, solution: bool = False) -> Any:
        """A DataFrame with the columns of `fastchain grade`."""
        try:
            import pandas
        except ImportError:
            raise FastchainError("this needs pandas: pip install pandas") from None
        scores = ("effort",) if self.ladder.by_rounds else ("pearl", "diamond")
        names = ("puzzle", "clues", "status", "rating", "band", "hardest", *scores, "note")
        columns = {name: getattr(self, name) for name in names}
        columns |= (self.counts if counts else {}) | (
            {"solution": self.solution} if solution else {}
        )
        return pandas.DataFrame(columns)
