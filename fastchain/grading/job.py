"""One block of puzzles on its way through a driver."""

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


class Job:
    """Any number of threads may `run` a job at once: each claims rows until none is left."""

    def __init__(self, ladder: Ladder, plan: Any, puzzles: Puzzles, lengths: bool = False) -> None:
        rows = len(puzzles)
        self.ladder, self.plan, self.puzzles = ladder, plan, puzzles
        self.results = np.zeros(rows, records.RESULT.dtype)
        self.ends = np.zeros((rows, 81), np.uint16)
        self.lengths = np.zeros(records.LENGTHS.dtype.shape, np.int64) if lengths else None
        arrays = (plan, puzzles.givens, puzzles.marks, self.results, self.ends, self.lengths)
        self.record = np.array((0, rows, 0, *map(native.address, arrays)), records.JOB.dtype)

    def run(self) -> None:
        native.function(self.ladder.driver)(self.record, workspace.found)

    def cancel(self) -> None:
        """Make every thread leave after the search that it is in. The results are then void."""
        self.record["cancelled"] = 1

    @property
    def claimed(self) -> int:
        """How many rows are done or under way."""
        return min(int(self.record["cursor"]), len(self.puzzles))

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
