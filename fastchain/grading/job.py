"""One block of puzzles on its way through a driver."""

import ctypes
from typing import Any

import numpy as np

from fastchain.errors import UnsoundStepError
from fastchain.finders.workspace import workspace
from fastchain.grading.grades import Grades
from fastchain.machine import native
from fastchain.scales import layouts as records
from fastchain.scales.ladder import Ladder
from fastchain.sudoku.notation import marks_text
from fastchain.sudoku.puzzles import Puzzles

_Record = ctypes.c_int64 * len(records.JOB.dtype.names or ())
_CURSOR, _CANCELLED = 0, 2


def address(array: Any) -> int:
    """Where an array starts; 0 for None. This takes a third of the time of `.ctypes.data`."""
    if array is None or not array.size:
        return 0
    if not array.flags.writeable:
        return array.ctypes.data
    return ctypes.addressof(ctypes.c_char.from_buffer(array))


class Job:
    """Any number of threads may `run` a job at once: each claims rows until none is left."""

    def __init__(self, ladder: Ladder, plan: Any, puzzles: Puzzles, lengths: bool = False) -> None:
        rows = len(puzzles)
        self.ladder, self.plan, self.puzzles = ladder, plan, puzzles
        self.results = np.zeros(rows, records.RESULT.dtype)
        self.ends = np.zeros((rows, 81), np.uint16)
        self.lengths = np.zeros(records.LENGTHS.dtype.shape, np.int64) if lengths else None
        arrays = (plan, puzzles.givens, puzzles.marks, self.results, self.ends, self.lengths)
        self.record = _Record(0, rows, 0, *map(address, arrays))

    def run(self) -> None:
        _alive = workspace.found  # at exit, a cancelled search may outlive its thread's variables
        native.function(self.ladder.driver, 2)(ctypes.addressof(self.record), workspace.address)

    def cancel(self) -> None:
        """Make every thread leave after the search that it is in. The results are then void."""
        self.record[_CANCELLED] = 1

    @property
    def claimed(self) -> int:
        """How many rows are done or under way."""
        return min(self.record[_CURSOR], len(self.puzzles))

    def grades(self) -> Grades:
        """The outcome, once every `run` has returned."""
        status = self.results["status"]
        if any(status.tobytes()):
            for row in np.flatnonzero(status == records.UNSOUND)[:1]:
                raise UnsoundStepError(
                    f"{self.ladder.names[self.results['hardest'][row]]} made a step that"
                    f" contradicts the solution of {self.puzzles.texts()[row]}"
                    f" at the position {marks_text(self.ends[row].tolist())}"
                )
            for row in np.flatnonzero(status == records.NO_SOLUTION).tolist():
                if self.puzzles.conflict(row):
                    status[row] = records.CONFLICT
            status[list(self.puzzles.faults)] = records.MALFORMED
        return Grades(self.ladder, self.puzzles, self.results, self.ends, self.lengths)
