"""The driver of Berthier's scales: singles on sixteen puzzles at once, and then `levels.py`."""

from fastchain.finders.layouts import FINDINGS, Findings
from fastchain.jit.decorators import entry, kernel
from fastchain.jit.vectors import element
from fastchain.jit.views import address_of, local, view_as
from fastchain.scales.berthier.layouts import RESULTS, SEARCH, SINGLES
from fastchain.scales.berthier.levels import rate, take_singles
from fastchain.scales.driver_kernels import claim, learn_solution, leave_unsolved, start_afresh
from fastchain.scales.lane_singles import WIDTH
from fastchain.scales.lanes import BLOCK, Block, leave_lane, open_rows, read_solution
from fastchain.scales.layouts import JOB, PLAN, SOLVED, UNSOUND, Job
from fastchain.sudoku.layouts import POSITION

_CANCELLED = JOB.offset("cancelled")


@kernel
def _grade_lane(
    job: Job, found: Findings, block: Block, lane: int, row: int, solved: bool, variant: int
) -> None:
    plan, result = view_as(job.plan, PLAN), view_as(job.results, RESULTS)[row]
    for index in range(SINGLES):
        if element(block.singles.rounds[index], lane):
            technique = result.hardest = plan.rungs[index].technique
            result.stepped = True
            if job.counted:
                result.rounds[technique] += element(block.singles.rounds[index], lane)
                result.removed[technique] += element(block.singles.removed[index], lane)
    if solved:
        read_solution(block, lane, result.solution)
        return
    position = local(POSITION)
    if not leave_lane(job, block, lane, row, position, result):
        return
    learn_solution(found, result.solution, not job.thorough)
    start_afresh(found)
    result.stepped = True
    if job.log and not take_singles(job, position, found, result):
        result.status = UNSOUND
    elif position.open:
        result.status = rate(job, position, found, result, variant)
    else:
        for index in range(SINGLES):
            if result.rounds[plan.rungs[index].technique]:
                result.hardest = plan.rungs[index].technique
    if result.status != SOLVED:
        leave_unsolved(job, row, position, result)


@entry(JOB, FINDINGS)
def climb(job: Job, found: Findings) -> None:
    """Grade rows of a job until none is left to claim."""
    block, variant = local(BLOCK), view_as(job.plan, PLAN).setting
    view_as(found.scratch, SEARCH).stop = address_of(job) + _CANCELLED
    while not job.cancelled:
        first = claim(job, WIDTH)
        rows = min(WIDTH, job.count - first)
        if rows <= 0:
            break
        solved = open_rows(job, block, first, rows, 0 if job.log else SINGLES, not job.counted)
        for lane in range(rows):
            _grade_lane(job, found, block, lane, first + lane, solved >> lane & 1 != 0, variant)
    found.prunes = False
