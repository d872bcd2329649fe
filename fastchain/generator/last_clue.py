"""The kernel of a vicinity search: which one further clue leaves a grid with one solution.

Such a clue is a candidate that is in exactly one of the grid's solutions. Each lane of the solver
takes a grid, and first lists its solutions. If those are too many, it tries the candidates one by
one, except those that it has seen in two solutions.
"""

from fastchain.generator.layouts import TASK
from fastchain.jit.decorators import entry, inline, kernel
from fastchain.jit.layout import I64, View, record
from fastchain.jit.vectors import lowest, members, which
from fastchain.jit.views import clear, copy, fetch_add, local, store, view_as
from fastchain.sudoku.lane_solver import SOLVER, Solver, begin, pose, run
from fastchain.sudoku.lane_sweep import LANE_COUNT
from fastchain.sudoku.layouts import GRIDS, MARK_GRIDS
from fastchain.sudoku.position import clue_cells
from fastchain.sudoku.solver import BAND_PEERS, STATE, STATE_WORDS, load_givens, load_state

_LISTED = 64  # solutions
_NO_ROW = _LISTING = -1
_GRID_SEARCH = record(
    row=I64,
    index=I64,  # of the word with the candidate that is being tried, or _LISTING
    offset=I64,  # of that candidate in its word
    state=STATE,
    untried=STATE,  # the candidates that are wanted, and still in doubt
    unique=STATE,  # those that are known to be in one solution
)


@kernel
def _publish(task: View, own: View) -> None:
    marks = view_as(task.answers, MARK_GRIDS)[own.row]
    clear(marks)
    for index in range(27):
        for offset in members(own.unique[index]):
            marks[27 * (index % 3) + offset] |= 1 << index // 3


@inline
def _ask(task: View, own: View, solver: Solver, lane: int) -> None:
    """Give a lane its next question, from a new grid if need be, unless no grid is left."""
    words = which(view_as(own.untried, STATE_WORDS)) & 0x7FFFFFF
    if words:
        own.index, trial = lowest(words), local(STATE)
        own.offset = lowest(own.untried[own.index])
        own.untried[own.index] ^= 1 << own.offset
        copy(trial, own.state)
        trial[own.index] &= ~BAND_PEERS[own.offset]
        pose(solver, lane, trial, 2)
        return
    if own.row != _NO_ROW:
        _publish(task, own)
    own.row, own.index = fetch_add(task, 0, 1), _LISTING
    if own.row < task.count:
        grid = view_as(task.grids, GRIDS)[own.row]
        load_givens(own.state, grid, clue_cells(grid))
        load_state(own.untried, view_as(task.answers, MARK_GRIDS)[own.row])
        clear(own.unique)
        pose(solver, lane, own.state, _LISTED)


@inline
def _hear(own: View, answer: View) -> None:
    untried = view_as(own.untried, STATE_WORDS) & ~view_as(answer.twice, STATE_WORDS)
    store(own.untried, untried)
    if own.index == _LISTING:
        if answer.solutions < _LISTED and not answer.handed_over:
            store(own.unique, untried & view_as(answer.once, STATE_WORDS))
            clear(own.untried)
    elif answer.solutions == 1:
        own.unique[own.index] |= 1 << own.offset
    elif not answer.solutions:
        own.state[own.index] &= ~(1 << own.offset)


@entry(TASK)
def complete(task: View) -> None:
    """Keep, of the pencil marks in the answers, those that give one solution as a clue."""
    solver, searches = local(SOLVER), local(_GRID_SEARCH, LANE_COUNT)
    clear(searches)
    for lane in range(LANE_COUNT):
        searches[lane].row = _NO_ROW
    idle = begin(solver)
    while idle and not task.cancelled:
        for lane in members(idle):
            _ask(task, searches[lane], solver, lane)
        idle = run(solver)
        for lane in members(idle):
            _hear(searches[lane], solver.searches[lane])
