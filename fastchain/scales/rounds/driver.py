"""The driver that climbs by rounds: the cheapest rung that finds any steps applies them all."""

from fastchain.finders.findings import has_findings
from fastchain.finders.layouts import FINDINGS, Findings
from fastchain.jit.decorators import entry, kernel
from fastchain.jit.layout import I64, View
from fastchain.jit.vectors import count, element
from fastchain.jit.views import local, view_as
from fastchain.scales.driver_kernels import (
    EVERYTHING,
    check_givens,
    claim,
    count_length,
    has_marks,
    is_sound,
    learn_solution,
    leave_unsolved,
    log_round,
    start_afresh,
    try_rung,
)
from fastchain.scales.lane_singles import WIDTH
from fastchain.scales.lanes import BLOCK, Block, leave_lane, open_rows, read_solution
from fastchain.scales.layouts import (
    JOB,
    MAX_RUNGS,
    OVER_LIMIT,
    OVERFLOW,
    PLAN,
    SOLVED,
    STUCK,
    UNSOUND,
    Job,
)
from fastchain.scales.path_reuse_kernel import FOLLOWER, begin_following, follow
from fastchain.scales.rounds.layouts import RESULTS
from fastchain.sudoku.layouts import POSITION, Position
from fastchain.sudoku.position import apply


@kernel
def _singles_in_lanes(job: Job) -> int:
    """Return how many kinds of single to apply in lanes.

    A tiny job gets 0, because a sweep costs the same however few lanes are in use. A job that logs
    or follows each round gets 0 too.
    """
    return view_as(job.plan, PLAN).singles if job.count > 2 and not job.log | job.guide else 0


@kernel
def _credit(result: View, rung: View, rounds: int, removed: int) -> None:
    result.rounds[rung.technique] += rounds
    result.removed[rung.technique] += removed


@kernel
def _finish(
    job: Job, position: Position, found: Findings, result: View, top: int
) -> tuple[int, int]:
    """Climb from a position with one solution. Return the status and the highest rung used."""
    plan = view_as(job.plan, PLAN)
    learn_solution(found, result.solution, not job.thorough)
    changed = local(I64, MAX_RUNGS)  # [rung]: the houses and digits changed since it last ran
    index = _singles_in_lanes(job)  # the lanes have exhausted the rungs below this one
    for tried in range(index):
        changed[tried] = EVERYTHING
    tried = index  # the rungs from here up have yet to run
    found.overflow = False
    start_afresh(found)
    follower, limit = local(FOLLOWER), plan.limit
    if job.guide:
        limit = min(limit, begin_following(job, position, result, follower))
    while position.open:
        if job.guide and not index:
            index, change = follow(job, position, found, follower)
            for other in range(max(tried, index)):
                changed[other] = changed[other] | change if other < tried else EVERYTHING
            tried = max(tried, index)
            if not position.open:
                break
        if index == plan.count or job.cancelled:
            return STUCK, top
        rung = plan.rungs[index]
        if rung.rating > limit:
            return OVER_LIMIT, top
        try_rung(rung, position, found, changed[index] if index < tried else EVERYTHING)
        changed[index], tried = 0, max(tried, index + 1)
        if found.overflow:
            return OVERFLOW, index
        if not has_findings(found):
            index += 1
            continue
        if not is_sound(position, found):
            return UNSOUND, index
        if not count_length(job, found, rung.technique):
            return OVERFLOW, index
        if job.log:
            log_round(job, position, found, result, index, rung.rating)
        result.effort += rung.weight * count(position.open)
        removed, change = apply(position, found.remove, found.place)
        _credit(result, rung, 1, removed)
        for other in range(tried):
            changed[other] |= change
        top, index = max(top, index), 0
        start_afresh(found)
    return SOLVED, top


@kernel
def _grade_lane(job: Job, found: Findings, block: Block, lane: int, row: int, solved: bool) -> None:
    plan, result = view_as(job.plan, PLAN), view_as(job.results, RESULTS)[row]
    top = -1
    for index in range(plan.singles):
        if element(block.singles.rounds[index], lane):
            top = index
            result.effort += plan.rungs[index].weight * element(block.singles.searched[index], lane)
            rounds, removed = (
                element(block.singles.rounds[index], lane),
                element(block.singles.removed[index], lane),
            )
            _credit(result, plan.rungs[index], rounds, removed)
    if solved:
        read_solution(block, lane, result.solution)
    else:
        position = local(POSITION)
        if not leave_lane(job, block, lane, row, position, result):
            return
        if has_marks(job, row):
            check_givens(position, result.solution)
        result.status, top = _finish(job, position, found, result, top)
        if result.status != SOLVED:
            leave_unsolved(job, row, position, result)
    if top >= 0:
        result.rating, result.hardest = plan.rungs[top].rating, plan.rungs[top].technique


@entry(JOB, FINDINGS)
def climb(job: Job, found: Findings) -> None:
    """Grade rows of a job until none is left to claim."""
    block = local(BLOCK)
    while not job.cancelled:
        first = claim(job, WIDTH)
        rows = min(WIDTH, job.count - first)
        if rows <= 0:
            break
        solved = open_rows(job, block, first, rows, _singles_in_lanes(job), False)
        for lane in range(rows):
            _grade_lane(job, found, block, lane, first + lane, solved >> lane & 1 != 0)
    found.prunes = False
