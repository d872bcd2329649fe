"""What every technique removes at a position, and how those removals overlap."""

from fastchain.finders.layouts import FINDINGS, Findings
from fastchain.jit.decorators import entry, kernel
from fastchain.jit.layout import F64, I64, View, array
from fastchain.jit.vectors import count
from fastchain.jit.views import clear, local, view_as
from fastchain.scales.driver_kernels import (
    EVERYTHING,
    claim,
    is_sound,
    learn_solution,
    leave_unsolved,
    set_up_row,
    start_afresh,
    try_rung,
)
from fastchain.scales.layouts import JOB, MAX_TECHNIQUES, OVERFLOW, PLAN, UNSOUND, Job
from fastchain.scales.positions.scale import REMOVALS
from fastchain.sudoku.geometry import NO_CELLS
from fastchain.sudoku.layouts import POSITION, Position
from fastchain.sudoku.position import seeing_any

_RESULTS = array(REMOVALS, 0)


@kernel
def _note(position: Position, found: Findings, gone: View) -> None:
    """Add to `gone` what the findings remove, and what their placements clear."""
    filled = NO_CELLS
    for digit in range(9):
        filled |= found.place[digit]
    for digit in range(9):
        cleared = (filled | seeing_any(found.place[digit])) & ~found.place[digit]
        gone[digit] |= (found.remove[digit] | cleared) & position.places[digit]


@kernel
def _leaves_nothing(position: Position, found: Findings, gone: View) -> bool:
    """Return whether `gone` has every false candidate."""
    left = NO_CELLS
    for digit in range(9):
        left |= position.places[digit] & ~found.solution[digit] & ~gone[digit]
    return not left


@entry(JOB, FINDINGS)
def try_all(job: Job, found: Findings) -> None:
    """Try every rung at each row's position, which is valid and has its solution."""
    plan, position = view_as(job.plan, PLAN), local(POSITION)
    row, found.overflow = claim(job, 1), False
    while row < job.count and not job.cancelled:
        result = view_as(job.results, _RESULTS)[row]
        set_up_row(job, row, position)
        learn_solution(found, result.solution, not job.thorough)
        start_afresh(found)
        for index in range(plan.count - 1, -1, -1):  # the strongest first, to spare weaker ones
            rung = plan.rungs[index]
            if _leaves_nothing(position, found, result.gone[rung.technique]):
                continue
            try_rung(rung, position, found, EVERYTHING)
            if found.overflow or not is_sound(position, found):
                result.status = OVERFLOW if found.overflow else UNSOUND
                result.hardest = rung.technique
                leave_unsolved(job, row, position, result)
                break
            _note(position, found, result.gone[rung.technique])
            clear(found.remove)
            clear(found.place)
        row = claim(job, 1)
    found.prunes = False


@entry(_RESULTS, array(I64, 0), array(F64, 0), I64, array(F64, 0, MAX_TECHNIQUES + 1))
def add_up(results: View, rows: View, weights: View, size: int, sums: View) -> None:
    """Add to `sums[a][b]` the weighted removals that techniques a and b share at some rows.

    The last column gets the weight of the positions where a removes anything.
    """
    active = local(I64, MAX_TECHNIQUES)
    for index in range(size):
        gone, actives = results[rows[index]].gone, 0
        for technique in range(MAX_TECHNIQUES):
            cells = NO_CELLS
            for digit in range(9):
                cells |= gone[technique][digit]
            active[actives] = technique
            actives += bool(cells)
        for first in range(actives):
            sums[active[first]][MAX_TECHNIQUES] += weights[index]
            for second in range(actives):
                shared = 0
                for digit in range(9):
                    shared += count(gone[active[first]][digit] & gone[active[second]][digit])
                sums[active[first]][active[second]] += weights[index] * shared
