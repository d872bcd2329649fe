"""The driver that only solves."""

from fastchain.finders.layouts import FINDINGS, Findings
from fastchain.jit.decorators import entry, inline
from fastchain.jit.layout import I64, View, array
from fastchain.jit.vectors import members
from fastchain.jit.views import local, view_as
from fastchain.scales.driver_kernels import claim, has_marks, marks_of, validity
from fastchain.scales.layouts import JOB, Job
from fastchain.scales.searches.table import RESULT
from fastchain.sudoku.lane_solver import SOLVER, begin, pose, run, write_solution
from fastchain.sudoku.lane_sweep import LANE_COUNT
from fastchain.sudoku.layouts import GRIDS, MARKS
from fastchain.sudoku.position import clue_cells, read_row
from fastchain.sudoku.solver import STATE, load_givens, load_state

_RESULTS, _SHARE = array(RESULT, 0), 64


@inline
def _load_row(state: View, job: Job, row: int) -> None:
    givens, marks = view_as(job.givens, GRIDS)[row], local(MARKS)
    if job.marks and has_marks(job, row):
        read_row(givens, marks_of(job, row), marks)
        load_state(state, marks)
    else:
        load_givens(state, givens, clue_cells(givens))


@entry(JOB, FINDINGS)
def solve(job: Job, found: Findings) -> None:
    """Solve rows of a job until none is left to claim."""
    solver, state, rows = local(SOLVER), local(STATE), local(I64, LANE_COUNT)
    idle, row, end = begin(solver), 0, 0
    while idle and not job.cancelled:
        for lane in members(idle):
            if row == end:
                row = claim(job, _SHARE)
                end = row + _SHARE
            if row < job.count:
                _load_row(state, job, row)
                pose(solver, lane, state, 2)
                rows[lane], row = row, row + 1
        idle = run(solver)
        for lane in members(idle):
            result = view_as(job.results, _RESULTS)[rows[lane]]
            result.status = validity(solver.searches[lane].solutions)
            if solver.searches[lane].solutions == 1:
                write_solution(solver, lane, result.solution)
