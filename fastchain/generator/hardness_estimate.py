"""A kernel that guesses at difficulty by trials, in a fiftieth of the time of a high rating.

A trial places one candidate and follows singles and intersections. The guess only says which
puzzles are worth rating. It is never a grade.
"""

from fastchain.generator.layouts import TASK
from fastchain.jit.decorators import entry, kernel
from fastchain.jit.layout import I64, View, array
from fastchain.jit.vectors import count, members
from fastchain.jit.views import copy, fetch_add, local, view_as
from fastchain.sudoku.layouts import GRIDS
from fastchain.sudoku.position import clue_cells
from fastchain.sudoku.solver import BAND_PEERS, STATE, UNSOLVED, load_givens, propagate

_ANSWERS = array(I64, 0)
_STALLS = 1000


@kernel
def _left(state: View, settled: View) -> int:
    """Run to a standstill, and count the false candidates. Returns -1 on a contradiction."""
    if propagate(state, settled) < 0:
        return -1
    total = -81
    for index in range(27):
        total += count(state[index])
    return total


@kernel
def _resistance(givens: View) -> int:
    """Return how many thousandths of the candidates a trial leaves, on average.

    Where trials stall before they solve the puzzle, it is that share there, plus 1000.
    """
    state, settled, kept = local(STATE), local(STATE), local(STATE)
    trial, trial_settled, first = local(STATE), local(STATE), -1
    load_givens(state, givens, clue_cells(givens))
    for index in range(32):
        settled[index] = -1
    while _left(state, settled) > 0:
        copy(kept, state)
        trials = total = refuted = 0
        for index in range(27):
            for offset in members(state[index] & state[UNSOLVED + index % 3]):
                copy(trial, state)
                copy(trial_settled, settled)
                trial[index] &= ~BAND_PEERS[offset]
                left = _left(trial, trial_settled)
                trials, total, refuted = trials + 1, total + max(left, 0), refuted + (left < 0)
                kept[index] ^= (left < 0) << offset
        share = 1000 * total // max(1, trials * trials)
        if not refuted:
            return _STALLS + share
        first = share if first < 0 else first
        copy(state, kept)
    return max(first, 0)


@entry(TASK)
def resist(task: View) -> None:
    """Answer each row, which has one solution, with an int64: its resistance."""
    row = fetch_add(task, 0, 1)
    while row < task.count and not task.cancelled:
        view_as(task.answers, _ANSWERS)[row] = _resistance(view_as(task.grids, GRIDS)[row])
        row = fetch_add(task, 0, 1)
