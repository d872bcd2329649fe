"""The drivers of two measures. Their jobs hold only valid puzzles, each with its solution."""

from fastchain.finders.layouts import FINDINGS, Findings
from fastchain.jit.decorators import entry, inline, kernel
from fastchain.jit.layout import I64, View, array, record
from fastchain.jit.vectors import lowest, members
from fastchain.jit.views import clear, copy, local, view_as
from fastchain.scales.driver_kernels import claim, has_marks, set_up_row
from fastchain.scales.layouts import JOB, STUCK, Job
from fastchain.scales.searches.filling import fill_singles
from fastchain.scales.searches.table import RESULT
from fastchain.sudoku.clues import ask_if_differs
from fastchain.sudoku.geometry import CELL, CELLS, NO_CELLS
from fastchain.sudoku.lane_solver import SOLVER, Solver, begin, run
from fastchain.sudoku.lane_sweep import LANE_COUNT
from fastchain.sudoku.layouts import GRIDS, POSITION
from fastchain.sudoku.position import (
    clue_cells,
)

_RESULTS = array(RESULT, 0)
_CLUE_TEST = record(row=I64, untried=CELLS)
_LEVEL = record(position=POSITION, untried=CELLS)
_LEVELS = array(_LEVEL, 82)  # each level fills a cell


@inline
def _ask_about_a_clue(job: Job, solver: Solver, lane: int, test: View) -> None:
    """Ask whether a lane's row needs its next clue. A row with none left makes way for another."""
    while not test.untried:
        row = test.row = claim(job, 1)
        if row >= job.count:
            return
        result, givens = view_as(job.results, _RESULTS)[row], view_as(job.givens, GRIDS)[row]
        result.status, result.rating = STUCK if has_marks(job, row) else 0, 10
        test.untried = NO_CELLS if result.status else clue_cells(givens)
    givens, cell = view_as(job.givens, GRIDS)[test.row], lowest(test.untried)
    test.untried ^= CELL[cell]
    ask_if_differs(solver, lane, givens, clue_cells(givens) ^ CELL[cell], cell)


@entry(JOB, FINDINGS)
def minimal(job: Job, found: Findings) -> None:
    """Rate 1 if no clue can go. Pencil marks get no rating, as their clues are not known."""
    solver, tests = local(SOLVER), local(_CLUE_TEST, LANE_COUNT)
    clear(tests)
    idle = begin(solver)
    while idle and not job.cancelled:
        for lane in members(idle):
            _ask_about_a_clue(job, solver, lane, tests[lane])
        idle = run(solver)
        for lane in members(idle):
            if not solver.searches[lane].solutions:
                view_as(job.results, _RESULTS)[tests[lane].row].rating = 0
                tests[lane].untried = NO_CELLS


@kernel
def _has_backdoor(job: Job, levels: View, solution: View, size: int) -> bool:
    """Return whether so many placements, and singles, finish the position of the first level.

    Once a cell has failed, so would any cell that it fills, with the same cells beside it.
    """
    depth, levels[0].untried = 0, levels[0].position.open
    while depth >= 0 and not job.cancelled:
        here, below = levels[depth], levels[depth + 1]
        if not here.untried:
            depth -= 1
            continue
        copy(below.position, here.position)
        fill_singles(below.position, CELL[lowest(here.untried)], solution)
        if not below.position.open:
            return True
        below.untried = here.untried = here.untried & below.position.open
        depth += depth + 1 < size
    return False


@entry(JOB, FINDINGS)
def backdoor(job: Job, found: Findings) -> None:
    """Rate by the fewest true placements after which singles finish."""
    levels, row = local(_LEVELS), claim(job, 1)
    while row < job.count and not job.cancelled:
        result, start = view_as(job.results, _RESULTS)[row], levels[0].position
        set_up_row(job, row, start)
        fill_singles(start, NO_CELLS, result.solution)
        size = 1 if start.open else 0
        while size and not job.cancelled and not _has_backdoor(job, levels, result.solution, size):
            size += 1
        result.rating, row = 10 * size, claim(job, 1)
