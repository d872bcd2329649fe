"""`solve`: each puzzle's status and solution, with no grade."""

from functools import cached_property
from typing import Any

import numpy as np

from fastchain.engine.engine import Engine
from fastchain.engine.results import Results
from fastchain.io.read.in_memory import as_puzzles
from fastchain.render.result_rows import Row, result_rows
from fastchain.scales.layouts import STATUSES
from fastchain.scales.searches.table import SOLVER
from fastchain.sudoku.puzzles import grid_array
from fastchain.system.arrow import ArrowStream
from fastchain.system.resources import require

_STATUSES = np.array(STATUSES)


class Solutions(ArrowStream):
    """The solutions of some puzzles. Each attribute has a string for each, which may be empty."""

    def __init__(self, results: Results, index: Any = None) -> None:
        self._results, self._index = results, index

    def __len__(self) -> int:
        return len(self._results)

    def __repr__(self) -> str:
        return f"<Solutions of {len(self)} puzzles: {self._results.solved.sum()} solved>"

    @cached_property
    def puzzle(self) -> np.ndarray:
        """Each puzzle as 81 characters with dots, or 729 for a position."""
        return np.array(self._results.puzzles.texts(), str)

    @cached_property
    def status(self) -> np.ndarray:
        return _STATUSES[self._results.records["status"]]

    @cached_property
    def solution(self) -> np.ndarray:
        """The 81 digits of each puzzle with one solution, even if the ladder did not reach it."""
        solutions = grid_array(self._results.solutions)
        solutions[self._results.faulty] = ""
        return solutions

    @cached_property
    def note(self) -> np.ndarray:
        """The reason for a fault or a missing rating, and where a file's solution is wrong."""
        notes = np.full(len(self), "", object)
        for row, note in self._results.notes(self._results.puzzles.remarks(self._results)).items():
            notes[row] = note
        return notes.astype(str)

    def to_pandas(self) -> Any:
        """Return a DataFrame with the columns of `fastchain solve`, and a pandas input's index."""
        columns = {name: getattr(self, name) for name in ("puzzle", "status", "solution", "note")}
        return require("pandas", "to_pandas", "pandas").DataFrame(columns, self._index)

    def to_arrow(self) -> Any:
        """Return a pyarrow Table with the columns of `fastchain solve`."""
        from fastchain.api.arrow_tables import result_table

        return result_table(self._results)

    def to_rows(self) -> list[Row]:
        """Return a dictionary for each puzzle, as `fastchain solve --to jsonl` writes it."""
        return result_rows(self._results, solution=True)


def solve(puzzles: Any = None, threads: int | None = None, *, candidates: Any = None) -> Solutions:
    """Solve puzzles, given as for `grade`, by search. A faulty one keeps its place."""
    block = as_puzzles(puzzles, candidates)
    return Solutions(Engine(SOLVER, threads).grade(block), block.labels)
