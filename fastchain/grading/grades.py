"""The grades of a block of puzzles, as users see them."""

from functools import cached_property
from typing import Any

import numpy as np

from fastchain.errors import escaped
from fastchain.grading.engine import Engine
from fastchain.grading.results import Results
from fastchain.machine.extras import require
from fastchain.scales.ladder import BANDS
from fastchain.scales.layouts import STATUSES
from fastchain.sudoku.puzzles import grid_texts

_STATUSES, _BANDS = np.array(STATUSES), np.array([*BANDS, ""])


class Grades:
    """One entry per puzzle in each attribute, in the order given.

    Numbers are NaN, and strings empty, where a puzzle has none. `also` has the ratings of each
    further scale that was asked for, by its name.
    """

    def __init__(self, results: Results, threads: int | None = None, index: Any = None) -> None:
        self._threads, self._index = threads, index
        self._results, self.ladder, self.also = results, results.scale, results.also

    def __len__(self) -> int:
        return len(self._results)

    def __repr__(self) -> str:
        solved = self._results.solved.sum()
        return f"<Grades of {len(self)} puzzles on {escaped(self.ladder.name)}: {solved} solved>"

    @cached_property
    def puzzle(self) -> np.ndarray:
        """81 characters with dots, or 729 for a position."""
        return np.array(self._results.puzzles.texts(), str)

    @cached_property
    def clues(self) -> np.ndarray:
        return np.count_nonzero(self._results.puzzles.givens, axis=1)

    @cached_property
    def status(self) -> np.ndarray:
        return _STATUSES[self._results.records["status"]]

    @cached_property
    def rating(self) -> np.ndarray:
        return self._results.score("rating")

    @cached_property
    def effort(self) -> np.ndarray:
        """How long a person will need, to one decimal. Only for ladders climbed by rounds."""
        return self._results.score("effort")

    @cached_property
    def pearl(self) -> np.ndarray:
        return self._results.score("pearl")

    @cached_property
    def diamond(self) -> np.ndarray:
        return self._results.score("diamond")

    @cached_property
    def band(self) -> np.ndarray:
        return _BANDS[self._results.band_numbers]

    @cached_property
    def hardest(self) -> np.ndarray:
        return np.array([*self.ladder.names, ""])[self._results.hardest_numbers]

    @cached_property
    def counts(self) -> dict[str, np.ndarray]:
        """For each technique of the ladder, its rounds.

        On `se` they are its steps. Rating is faster without those, so the first use grades again.
        """
        results = self._results
        if not results.counted:
            results = Engine(self.ladder, self._threads).grade(results.puzzles)
        rounds = results.counts.astype(np.int32)
        return dict(zip(self.ladder.names, rounds.T, strict=True))

    @cached_property
    def solution(self) -> np.ndarray:
        """81 digits for every puzzle with one solution, even if the ladder did not reach it."""
        solutions = np.array(grid_texts(self._results.records["solution"]), str)
        return np.where(self._results.faulty, "", solutions)

    @cached_property
    def note(self) -> np.ndarray:
        """Why a row is faulty, or has no rating on one of Berthier's scales."""
        notes = np.full(len(self), "", object)
        for row, note in self._results.notes().items():
            notes[row] = note
        return notes.astype(str)

    def to_pandas(self, counts: bool = False, solution: bool = False) -> Any:
        """A DataFrame with the columns of `fastchain grade`, and the index of a pandas input."""
        pandas = require("pandas", "to_pandas", "pandas")
        names = ("puzzle", "clues", "status", "rating", "band", "hardest")
        columns = {name: getattr(self, name) for name in names}
        columns |= {name: self._results.score(name) for name in self.ladder.scores}
        columns |= self.also | {"note": self.note} | (self.counts if counts else {})
        columns |= {"solution": self.solution} if solution else {}
        return pandas.DataFrame(columns, self._index)
