"""The kernel that makes puzzles with one solution, afresh or by changing a few clues of another.

Each lane of the solver makes one row at a time, in two stages. It grows a full grid from random
clues, unless the row has a parent. Then it digs out the clues that one solution does not need. Both
stages are a series of questions to the solver, so each puzzle notes how far it has got.

Each row has its own random state, so what it becomes does not depend on its lane or its thread.
"""

from fastchain.generator.clue_changes import (
    PUZZLE,
    any_of,
    below,
    count_up_to,
    fit_pattern,
    neighbour,
    try_digit,
)
from fastchain.generator.layouts import ORDER
from fastchain.jit.decorators import entry, inline, kernel
from fastchain.jit.layout import I64, View, array, record
from fastchain.jit.vectors import count, lowest, members
from fastchain.jit.views import clear, copy, fetch_add, local, view_as
from fastchain.sudoku.clues import ask_if_differs, may_differ
from fastchain.sudoku.geometry import ALL_CELLS, BOXES, CELL, CELL_AT, CELLS, HOUSE, NO_CELLS
from fastchain.sudoku.lane_solver import SOLVER, Solver, begin, pose, run
from fastchain.sudoku.lane_sweep import LANE_COUNT
from fastchain.sudoku.layouts import GRIDS
from fastchain.sudoku.position import clue_cells
from fastchain.sudoku.solver import STATE, load_givens

_SEEDS = array(I64, 0)
_IDLE, _GROWING, _DIGGING = range(3)
_TRIES = 20  # random clues that a new grid is offered, beside its diagonal boxes
_MAKING = record(
    puzzle=PUZZLE,
    row=I64,
    stage=I64,
    given=CELLS,
    tries=I64,  # the clues that a growing grid is yet to be offered
    untried=CELLS,  # the clues that are yet to be dug at
    in_question=CELLS,  # the clue that is offered, or the orbit that is dug at
    unsure=CELLS,  # the cells of that orbit in which another solution may differ
)


@kernel
def _publish(order: View, making: View) -> None:
    grid = view_as(order.grids, GRIDS)[making.row]
    clear(grid)
    for cell in members(making.given):
        grid[cell] = making.puzzle.digits[cell]
    making.stage = _IDLE


@kernel
def _begin_digging(order: View, making: View, has_parent: bool) -> None:
    """Go on from a full grid, or from a parent. A pattern is fitted at once, with no digging."""
    if order.pattern:
        making.given = fit_pattern(order, making.puzzle)
    else:
        making.given = neighbour(order, making.puzzle, making.given) if has_parent else ALL_CELLS
    making.stage, making.untried, making.unsure = _DIGGING, making.given, NO_CELLS
    if order.pattern or not making.given:
        _publish(order, making)


@inline
def _begin_row(order: View, making: View, row: int) -> None:
    puzzle, grid = making.puzzle, view_as(order.grids, GRIDS)[row]
    puzzle.random = view_as(order.seeds, _SEEDS)[row] | 1
    copy(puzzle.digits, grid)
    making.row, making.given = row, clue_cells(grid)
    if making.given:
        _begin_digging(order, making, True)
        return
    for box in range(BOXES, 27, 4):  # the diagonal boxes can be filled in any way
        for spot in range(9):
            try_digit(puzzle, making.given & HOUSE[box], CELL_AT[box][spot])
            making.given |= CELL[CELL_AT[box][spot]]
    making.stage, making.tries = _GROWING, _TRIES


@inline
def _grow(order: View, making: View, solver: Solver, lane: int) -> bool:
    """Ask whether the grid can take a further random clue. If all are tried, fill it instead."""
    puzzle, state = making.puzzle, local(STATE)
    while making.tries:
        making.tries -= 1
        cell = any_of(puzzle, ALL_CELLS & ~making.given)
        if try_digit(puzzle, making.given, cell):
            making.in_question = CELL[cell]
            load_givens(state, puzzle.digits, making.given | CELL[cell])
            pose(solver, lane, state, 1)
            return True
    count_up_to(puzzle, making.given, 1)  # a seed's grid is the first that this search finds
    copy(puzzle.digits, puzzle.solution)
    _begin_digging(order, making, False)
    return False


@inline
def _pad(order: View, making: View) -> None:
    """Give random orbits back to a puzzle that has too few clues."""
    if count(making.given) >= order.fewest:
        return
    wanted = order.fewest + below(making.puzzle, order.most - order.fewest + 1)
    untried = ALL_CELLS & ~making.given
    while untried:
        orbit = order.orbits[any_of(making.puzzle, untried)]
        untried &= ~orbit
        if count(making.given | orbit) <= wanted:
            making.given |= orbit


@inline
def _dig(order: View, making: View, solver: Solver, lane: int) -> bool:
    """Ask whether a random orbit is needed. If all are tried, publish the puzzle instead."""
    digits = making.puzzle.digits
    while making.untried and not making.unsure:
        orbit = making.in_question = order.orbits[any_of(making.puzzle, making.untried)]
        making.untried &= ~orbit
        making.unsure = may_differ(digits, making.given & ~orbit, orbit)
        if not making.unsure:
            making.given &= ~orbit
    if making.unsure:
        rest = making.given & ~making.in_question
        ask_if_differs(solver, lane, digits, rest, lowest(making.unsure))
        return True
    _pad(order, making)
    _publish(order, making)
    return False


@kernel
def _ask(order: View, making: View, solver: Solver, lane: int) -> None:
    """Give a lane its next question, from a new row if need be, unless no row is left."""
    while not order.cancelled:
        if making.stage == _IDLE:
            row = fetch_add(order, 0, 1)
            if row >= order.count:
                return
            _begin_row(order, making, row)
        if making.stage == _GROWING and _grow(order, making, solver, lane):
            return
        if making.stage == _DIGGING and _dig(order, making, solver, lane):
            return


@inline
def _hear(making: View, has_solution: bool) -> None:
    if making.stage == _GROWING:
        making.given |= making.in_question if has_solution else NO_CELLS
    elif has_solution:  # the orbit is needed
        making.unsure = NO_CELLS
    else:
        making.unsure ^= CELL[lowest(making.unsure)]
        making.given &= ALL_CELLS if making.unsure else ~making.in_question


@entry(ORDER)
def make(order: View) -> None:
    """Make rows of an order until none is left to claim."""
    solver, makings = local(SOLVER), local(_MAKING, LANE_COUNT)
    clear(makings)
    idle = begin(solver)
    while idle:
        for lane in members(idle):
            _ask(order, makings[lane], solver, lane)
        idle = run(solver)
        for lane in members(idle):
            _hear(makings[lane], solver.searches[lane].solutions != 0)
