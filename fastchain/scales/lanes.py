"""The opening of a driver: sixteen rows take their singles and find their solutions together."""

from typing import TypeAlias

from fastchain.jit.decorators import inline, kernel
from fastchain.jit.layout import I64, U8, U16, View, array, record
from fastchain.jit.vectors import bits_at, lowest, members, spread, where
from fastchain.jit.views import clear, copy, local, view_as
from fastchain.scales.driver_kernels import has_marks, marks_of, validity
from fastchain.scales.lane_singles import MASKS, SINGLES, WIDTH, run_singles
from fastchain.scales.layouts import SOLVED, Job
from fastchain.sudoku.geometry import NO_CELLS
from fastchain.sudoku.lane_solver import SOLVER, begin, pose, run, write_solution
from fastchain.sudoku.lane_sweep import LANE_COUNT
from fastchain.sudoku.layouts import GIVEN, GRID, GRIDS, MARKS, Position
from fastchain.sudoku.position import MARKS_OF, band_with, read_row, set_up
from fastchain.sudoku.solver import STATE, load_state

_BY_LANE = array(U16, 81, WIDTH)
_PLACED = 15  # the bit that flags a placed cell in `marks`

BLOCK = record(
    singles=SINGLES,
    # These are filled in for the lanes where singles stall.
    marks=array(MARKS, WIDTH),
    statuses=array(U8, WIDTH),
    solutions=array(GRID, WIDTH),
)
Block: TypeAlias = View  # the name of a BLOCK in the annotations of kernels


@inline
def _load_lane(job: Job, block: Block, lane: int, row: int) -> None:
    candidates = view_as(block.singles.candidates, _BY_LANE)
    if job.marks and has_marks(job, row):
        marks = marks_of(job, row)
        for cell in range(81):
            candidates[cell][lane] = marks[cell] & ~GIVEN
    else:
        givens = view_as(job.givens, GRIDS)[row]
        for cell in range(81):
            candidates[cell][lane] = MARKS_OF[givens[cell]]


@inline
def _read_marks(block: Block, lanes: int) -> None:
    singles, cells = block.singles, local(MASKS, 81)
    for cell in range(81):
        digit = singles.digits[cell]
        cells[cell] = singles.candidates[cell] | digit | where(digit) & spread(digit, 1 << _PLACED)
    for lane in members(lanes):
        for cell in range(81):
            block.marks[lane][cell] = view_as(cells, _BY_LANE)[cell][lane]


@kernel
def _solve(block: Block, waiting: int) -> None:
    """Find the statuses and the solutions of some lanes, from their marks."""
    solver, state, posed = local(SOLVER), local(STATE), local(I64, LANE_COUNT)
    idle = begin(solver)
    while idle:
        for lane in members(idle):
            if waiting:
                posed[lane], waiting = lowest(waiting), waiting & waiting - 1
                load_state(state, block.marks[posed[lane]])
                pose(solver, lane, state, 2)
        idle = run(solver)
        for lane in members(idle):
            block.statuses[posed[lane]] = validity(solver.searches[lane].solutions)
            write_solution(solver, lane, block.solutions[posed[lane]])


@kernel
def open_rows(job: Job, block: Block, first: int, rows: int, singles: int, at_once: bool) -> int:
    """Load some rows of a job into the lanes, and return the set of those that singles solve.

    `singles` and `at_once` are as for `run_singles`. The other rows are solved by search.
    """
    clear(block.singles)
    for lane in range(rows):
        _load_lane(job, block, lane, first + lane)
    solved = run_singles(block.singles, singles, at_once, job.lengths != 0)
    stalled = ~solved & (1 << rows) - 1
    if stalled:
        _read_marks(block, stalled)
        if not job.solved:
            _solve(block, stalled)
    return solved


@kernel
def leave_lane(
    job: Job, block: Block, lane: int, row: int, position: Position, result: View
) -> bool:
    """Set up a stalled lane's position. If it is invalid, record the fault and return False."""
    if not job.solved:
        if block.statuses[lane] != SOLVED:
            clear(result)
            result.status = block.statuses[lane]
            return False
        copy(result.solution, block.solutions[lane])
    placed = NO_CELLS
    for band in range(3):
        placed |= bits_at(band_with(block.marks[lane], band, _PLACED), 27 * band)
    at_first, given = read_row(view_as(job.givens, GRIDS)[row], marks_of(job, row), local(MARKS))
    set_up(position, block.marks[lane], placed, given if given else at_first)
    position.from_candidates = not given
    return True


@kernel
def read_solution(block: Block, lane: int, solution: View) -> None:
    """Write out a solved lane, as digits from 1."""
    for cell in range(81):
        solution[cell] = lowest(view_as(block.singles.digits, _BY_LANE)[cell][lane]) + 1
