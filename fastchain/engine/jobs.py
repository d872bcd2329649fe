"""A block of puzzles on its way through one driver."""

import copy
from collections.abc import Mapping, Sequence

import numpy as np

from fastchain.engine.results import Log, Results, room_for_log
from fastchain.engine.tasks import Task
from fastchain.engine.workspaces import run_driver
from fastchain.errors import UnsoundStepError
from fastchain.finders.workspace import overflow_error
from fastchain.jit import native
from fastchain.jit.layout import reserve
from fastchain.jit.native import address
from fastchain.scales.layouts import (
    CONFLICT,
    JOB,
    LENGTHS,
    MALFORMED,
    NO_SOLUTION,
    UNSOUND,
)
from fastchain.scales.plan import make_plan
from fastchain.scales.scale import Driven
from fastchain.sudoku.layouts import MARKS
from fastchain.sudoku.notation import marks_text
from fastchain.sudoku.puzzles import Puzzles

_MAPPED_FROM = 1000  # above so many rows, `ends` gets pages of its own


class LoadedDriver:
    """A scale's driver and plan, loaded in this process.

    Unless `counted`, it may take shortcuts that keep every score and lose the techniques' counts.
    If `thorough`, finders do not prune, which changes nothing but the time.
    If `logged`, results come with every step, and with counts.
    `measures` are fields of the records that go into `Results.also`.
    """

    def __init__(
        self,
        scale: Driven,
        counted: bool = True,
        thorough: bool = False,
        logged: bool = False,
        measures: Sequence[str] = (),
    ) -> None:
        self.scale, self._plan = scale, make_plan(scale)
        self.counted, self.thorough = counted or logged or not scale.driver.shortcuts, thorough
        self.logged, self.measures, self.dtype = logged, measures, scale.driver.result.dtype
        self.plan_address, self.climb = address(self._plan), native.function(scale.driver.entry)

    def cut(self, rungs: int) -> "LoadedDriver":
        """Return a copy that is stuck where it would need more than so many leading rungs."""
        other = copy.copy(self)
        plan = other._plan = self._plan.copy()  # noqa: SLF001
        plan["count"], other.plan_address = rungs, address(plan)
        return other


class Job(Task[Results]):
    """A block of puzzles for one driver. Its record is a JOB."""

    def __init__(
        self,
        driver: LoadedDriver,
        puzzles: Puzzles,
        lengths: bool = False,
        known: Mapping[str, np.ndarray] | None = None,
        guide: np.ndarray | None = None,
    ) -> None:
        """`known` has fields of the records that are given beforehand.

        With a `solution` among them, every puzzle is valid, and none is solved again. With a
        `guide`, which is a GUIDE, they include the `row` that each puzzle has there.
        """
        rows = len(puzzles)
        records = np.zeros(rows, driver.dtype)
        # Few rows get an end, so a large block takes untouched pages, which need no clearing.
        ends = reserve(MARKS, rows) if rows > _MAPPED_FROM else np.zeros((rows, 81), np.uint16)
        tally = np.zeros(LENGTHS.dtype.shape, np.int64) if lengths else None
        for name, values in (known := known or {}).items():
            records[name] = values
        self._guide, self._log, log = guide, None, 0
        if driver.logged and guide is None:
            self._log, records["row"] = room_for_log(rows), np.arange(rows)
            log = address(self._log)
        self._driver, self._ends = driver, ends
        self._results = Results(driver.scale, puzzles, records, ends, tally, {}, driver.counted)
        places = (address(puzzles.givens), address(puzzles.marks), address(records), address(ends))
        optional = (
            address(tally),
            log,
            address(guide),
        )
        modes = ("solution" in known, driver.counted, driver.thorough)
        fields = (0, 0, rows, 0, *modes, driver.plan_address, *places, *optional)
        self._record = np.array(fields, JOB.dtype)

    def run(self) -> None:
        run_driver(self._driver.climb, self._record)

    def cancel(self) -> None:
        """Make every thread leave after the search that it is in. The results are then void."""
        self._record["cancelled"] = 1

    @property
    def claimed(self) -> int:
        return min(int(self._record["cursor"]), len(self._results))

    def result(self) -> Results:
        """Return the results. Raise an error for an unsound step, or for a full buffer."""
        puzzles, status = self._results.puzzles, self._results.records["status"]
        if any(status.tobytes()):
            for row in np.flatnonzero(status >= UNSOUND)[:1]:
                raise self._error(row)
            for row in np.flatnonzero(status == NO_SOLUTION).tolist():
                if puzzles.conflict(row):
                    status[row] = CONFLICT
            status[list(puzzles.faults)] = MALFORMED
        results = self._results
        if self._log is not None:
            results.log = Log.of(self._log[: self._record["entries"]], ~results.faulty)
            self._log = None
        for name in self._driver.measures:
            results.also[name] = np.where(results.faulty, np.nan, results.records[name])
        return results

    def _error(self, row: int) -> Exception:
        record, puzzle = self._results.records[row], self._results.puzzles.texts()[row]
        technique = self._driver.scale.names[record["hardest"]]
        if record["status"] != UNSOUND:
            return overflow_error(technique, puzzle)
        return UnsoundStepError(
            f"{technique} made a step that contradicts the solution of {puzzle}"
            f" at the position {marks_text(self._ends[row].tolist())}"
        )
