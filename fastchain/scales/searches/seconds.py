"""The driver of the measure `seconds`: what it costs a simulated person to climb a ladder.

The path alternates between stretches of singles, which `lane_player.py` plays, and *stalls*, which
are unbroken runs of other rounds. `table.py` turns the cost into seconds.
"""

from fastchain.finders.findings import has_findings
from fastchain.finders.layouts import FINDINGS, Findings
from fastchain.jit.decorators import entry, kernel
from fastchain.jit.layout import F64, I64, View, array, table
from fastchain.jit.vectors import count
from fastchain.jit.views import copy, local, view_as
from fastchain.scales.driver_kernels import (
    EVERYTHING,
    check_givens,
    claim,
    has_marks,
    is_sound,
    learn_solution,
    leave_unsolved,
    start_afresh,
    try_rung,
)
from fastchain.scales.lane_singles import WIDTH
from fastchain.scales.lanes import BLOCK, leave_lane, open_rows
from fastchain.scales.layouts import JOB, MAX_RUNGS, OVERFLOW, PLAN, SOLVED, STUCK, UNSOUND, Job
from fastchain.scales.searches.filling import fill_singles
from fastchain.scales.searches.lane_player import play
from fastchain.scales.searches.table import PLAYED
from fastchain.sudoku.geometry import NO_CELLS
from fastchain.sudoku.layouts import POSITION, Position
from fastchain.sudoku.position import apply

_RESULTS = array(PLAYED, 0)
# [a stall's highest rating in tenths]: its cost for each cell that is open when it begins
_STALL = table(F64, [0.6 * 2 ** (r / 10) * (8 if r >= 100 else 1) for r in range(128)])


@kernel
def _climb(job: Job, position: Position, found: Findings, result: View) -> int:
    """Add up the cost of a position with one solution, and return its status."""
    plan, start = view_as(job.plan, PLAN), local(POSITION)
    changed = local(I64, MAX_RUNGS)  # [rung]: the houses and digits changed since it last ran
    for index in range(plan.count):
        changed[index] = EVERYTHING
    learn_solution(found, result.solution, not job.thorough)
    found.overflow = False
    random, change = 1, 0
    stall_cells = stall_rating = 0
    while True:
        copy(start, position)
        change |= fill_singles(position, NO_CELLS, result.solution)
        if position.open != start.open or not position.open:
            cost, random = play(start, start.open ^ position.open, result.solution, random)
            result.cost += stall_cells * _STALL[stall_rating] + cost
            stall_cells = stall_rating = 0
        if not position.open:
            return SOLVED
        for index in range(plan.count):
            changed[index] |= change
        start_afresh(found)
        index = plan.singles - 1
        while not has_findings(found) and not found.overflow:
            index += 1
            if index == plan.count or job.cancelled:
                return STUCK
            rung = plan.rungs[index]
            if result.rounds[rung.technique] or not result.is_known:
                try_rung(rung, position, found, changed[index])
                changed[index] = 0
        result.hardest = plan.rungs[index].technique
        result.rounds[result.hardest] -= result.is_known
        if found.overflow or not is_sound(position, found):
            return OVERFLOW if found.overflow else UNSOUND
        stall_cells = max(stall_cells, count(position.open))
        stall_rating = max(stall_rating, plan.rungs[index].rating)
        _, change = apply(position, found.remove, found.place)


@entry(JOB, FINDINGS)
def seconds(job: Job, found: Findings) -> None:
    """Play rows of a job until none is left to claim."""
    block, position = local(BLOCK), local(POSITION)
    while not job.cancelled:
        first = claim(job, WIDTH)
        rows = min(WIDTH, job.count - first)
        if rows <= 0:
            break
        full = open_rows(job, block, first, rows, 0, False)
        for lane in range(rows):
            row, result = first + lane, view_as(job.results, _RESULTS)[first + lane]
            if not full >> lane & 1 and leave_lane(job, block, lane, row, position, result):
                if has_marks(job, row):
                    check_givens(position, result.solution)
                result.status = _climb(job, position, found, result)
                if result.status != SOLVED:
                    leave_unsolved(job, row, position, result)
    found.prunes = False
