"""The driver of `check`. Each row of its job is a position and one move."""

from fastchain.finders.layouts import FINDINGS, Findings
from fastchain.jit.decorators import entry, inline, kernel
from fastchain.jit.layout import I16, I64, View, array, record
from fastchain.jit.vectors import has, members
from fastchain.jit.views import clear, copy, local, view_as
from fastchain.scales.driver_kernels import (
    EVERYTHING,
    check_givens,
    claim,
    has_marks,
    learn_solution,
    marks_of,
    start_afresh,
    try_rung,
    validity,
)
from fastchain.scales.layouts import JOB, MALFORMED, OVERFLOW, PLAN, SOLVED, Job
from fastchain.scales.positions.scale import VERDICT
from fastchain.sudoku.layouts import GRID, GRIDS, MARKS, POSITION
from fastchain.sudoku.position import read_row, set_up, unopposed
from fastchain.sudoku.solver import count_solutions

_VERDICTS, _SHARE = array(VERDICT, 0), 256
# What is known of the last position. The moves of a path come in order, so the next row often has
# the same position, or a later one of the same puzzle.
_KNOWN = record(
    position=POSITION,
    marks=MARKS,
    solution=GRID,
    status=I64,
    tried=I64,  # so many rungs have run at this position
    makers=array(I16, 2, 9, 81),  # [placed][digit][cell]: the first rung that makes it, from 1
)


@inline
def _is_as_before(job: Job, row: int) -> bool:
    givens, differences = view_as(job.givens, GRIDS), 0
    marks, before = marks_of(job, row), marks_of(job, row - 1)
    for cell in range(81):
        differences |= givens[row][cell] ^ givens[row - 1][cell] | marks[cell] ^ before[cell]
    return not differences


@inline
def _keeps_solution(known: View, marks: View) -> bool:
    """Return whether the marks are the last ones less some false candidates."""
    changes = known.status
    for cell in range(81):
        changes |= marks[cell] & ~known.marks[cell] | ~marks[cell] & 1 << known.solution[cell] >> 1
    return not changes


@kernel
def _take_position(job: Job, row: int, known: View, found: Findings) -> None:
    """Solve a row's position, and set it up as it is drawn, which is how `find` takes it."""
    marks, position = local(MARKS), known.position
    placed, given = read_row(view_as(job.givens, GRIDS)[row], marks_of(job, row), marks)
    is_later, is_marked = _keeps_solution(known, marks), has_marks(job, row)
    copy(known.marks, marks)
    if not is_later:
        known.status = validity(count_solutions(marks, known.solution))
        if known.status != SOLVED:
            return
        learn_solution(found, known.solution, not job.thorough)
    if is_marked:
        placed = unopposed(marks, placed)
    has_sound_givens = is_later and not position.from_candidates and not given ^ position.given
    set_up(position, marks, placed, given & placed if given else placed)
    position.from_candidates = not given
    if is_marked and not has_sound_givens:
        check_givens(position, known.solution)
    known.tried = 0
    clear(known.makers)
    start_afresh(found)


@kernel
def _try_next_rung(rung: View, known: View, found: Findings) -> None:
    try_rung(rung, known.position, found, EVERYTHING)
    known.tried += 1
    for digit in range(9):
        for cell in members(found.remove[digit]):
            known.makers[0][digit][cell] = known.makers[0][digit][cell] or known.tried
        for cell in members(found.place[digit]):
            known.makers[1][digit][cell] = known.makers[1][digit][cell] or known.tried
    clear(found.remove)
    clear(found.place)


@kernel
def _judge(job: Job, verdict: View, known: View, found: Findings) -> None:
    plan, cell, digit = view_as(job.plan, PLAN), verdict.cell, verdict.digit
    verdict.is_true = (known.solution[cell] == digit + 1) == bool(verdict.placed)
    if not verdict.is_true or not has(known.position.places[digit], cell):
        return
    makers = known.makers[verdict.placed][digit]
    while not makers[cell] and known.tried < plan.count and not job.cancelled:
        rung = plan.rungs[known.tried]
        if rung.rating > plan.limit:
            break
        _try_next_rung(rung, known, found)
        if found.overflow:
            verdict.status, verdict.hardest = OVERFLOW, rung.technique
            return
    verdict.rung = makers[cell]


@entry(JOB, FINDINGS)
def check(job: Job, found: Findings) -> None:
    """Judge rows of a job until none is left to claim."""
    known, first = local(_KNOWN), claim(job, _SHARE)
    clear(known)
    known.status, found.overflow = MALFORMED, False
    while first < job.count and not job.cancelled:
        for row in range(first, min(first + _SHARE, job.count)):
            if row == first or not _is_as_before(job, row):
                _take_position(job, row, known, found)
            verdict = view_as(job.results, _VERDICTS)[row]
            verdict.status = known.status
            if known.status == SOLVED:
                _judge(job, verdict, known, found)
        first = claim(job, _SHARE)
    found.prunes = False
