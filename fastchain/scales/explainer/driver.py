"""The Explainer's driver: the first rung that finds any step applies just one."""

from fastchain.finders.findings import has_findings
from fastchain.finders.layouts import FINDER, FINDINGS, Findings
from fastchain.jit.decorators import entry, inline, kernel
from fastchain.jit.layout import I64, View, array, record
from fastchain.jit.vectors import element, members
from fastchain.jit.views import address_of, call, clear, local, view_as
from fastchain.scales.driver_kernels import (
    EVERYTHING,
    claim,
    count_length,
    has_marks,
    is_sound,
    learn_solution,
    leave_unsolved,
    log_round,
    marks_of,
    settle_validity,
    start_afresh,
)
from fastchain.scales.explainer.final_rating import ATTEMPT, LEAST_RATING, is_final
from fastchain.scales.explainer.layouts import (
    AS_DRAWN,
    DIAMOND_SHIFT,
    PEARL_SHIFT,
    RESULTS,
    RIVAL,
    STEP,
)
from fastchain.scales.lane_singles import WIDTH
from fastchain.scales.lanes import BLOCK, leave_lane, open_rows, read_solution
from fastchain.scales.layouts import (
    JOB,
    MANY_SOLUTIONS,
    MAX_RUNGS,
    NO_SOLUTION,
    OVER_LIMIT,
    OVERFLOW,
    PLAN,
    SOLVED,
    STUCK,
    UNSOUND,
    Job,
)
from fastchain.scales.path_reuse_kernel import FOLLOWER, begin_following, follow
from fastchain.sudoku.geometry import ALL_HOUSES, NO_CELLS
from fastchain.sudoku.layouts import GRIDS, MARKS, POSITION, Position
from fastchain.sudoku.position import apply, read_row, seeing_any, set_up, unopposed, write_marks

_ANY, _PEARLS, _DIAMONDS = range(3)
_SLOW = 90  # from this rating up, a puzzle takes a millisecond or far more

_CLIMB = record(
    changed=array(I64, MAX_RUNGS),  # [rung]: houses, and digits from bit 32, that may hold a step
    known=I64,  # whether the solution is known
    hurries=I64,  # whether the driver takes shortcuts and keeps no counts
    attempt=ATTEMPT,
    follower=FOLLOWER,
)


@inline
def _search(
    plan: View, index: int, position: Position, found: Findings, changed: View
) -> tuple[int, int]:
    """Run a rung and its rivals. Return the winning rung (-1 for none) and the next to try.

    A finder that finds a step may narrow `found.changed_*` to where other steps may be left.
    """
    rung, step = plan.rungs[index], view_as(found.scratch, STEP)
    bound, after = rung.bound, index + 1
    while bound & RIVAL and after < plan.count and plan.rungs[after].finder == rung.finder:
        bound |= plan.rungs[after].bound
        after += 1
    found.changed_houses, found.changed_digits = changed[index] & ALL_HOUSES, changed[index] >> 32
    found.length = step.kind = step.extra = step.variant = step.outline.branches = 0
    call(rung.finder, FINDER, (position, found, bound))
    if not found.log_count and not has_findings(found):
        changed[index] = 0
        return -1, after
    changed[index] = found.changed_digits << 32 | found.changed_houses
    while bound & RIVAL and not plan.rungs[index].bound >> step.kind & 1:
        index += 1
    return index, after


@kernel
def _settle_validity(
    job: Job, position: Position, found: Findings, climb: View, result: View
) -> int:
    """Find the solution. Return SOLVED if there is exactly one, or else the puzzle's fault."""
    marks = local(MARKS)
    write_marks(position, marks)
    status = settle_validity(job, marks, result.solution)
    if status == SOLVED:
        learn_solution(found, result.solution, not job.thorough)
        climb.known = True
    return status


@inline
def _take(
    job: Job, position: Position, found: Findings, climb: View, result: View, rung: View
) -> None:
    """Apply the step that was found, and record its rating in the result."""
    step = view_as(found.scratch, STEP)
    rating, before = rung.rating + step.extra, position.open
    removed, change = apply(position, found.remove, found.place)
    start_afresh(found)
    for index in range(view_as(job.plan, PLAN).count):
        climb.changed[index] |= change
    if not climb.hurries:
        result.rounds[rung.technique] += 1
        result.removed[rung.technique] += removed
    if rating > result.rating:
        result.rating, result.hardest, result.hardest_variant = rating, rung.technique, step.variant
    if not result.diamond:
        result.diamond, result.diamond_technique = rating, rung.technique
        result.diamond_variant = step.variant
    if not result.pearl and position.open != before:
        result.pearl, result.pearl_technique = result.rating, result.hardest
        result.pearl_variant = result.hardest_variant


@inline
def _is_past(plan: View, index: int, limit: int) -> bool:
    """Return whether all rungs from `index` on rate above a limit. Ratings are not sorted."""
    while index < plan.count and plan.rungs[index].rating > limit:
        index += 1
    return index == plan.count


@inline
def _is_under(plan: View, result: View) -> bool:
    """Return whether the pearl (EP) or diamond (ED) rating is known to be too low."""
    pearl, diamond = plan.setting >> PEARL_SHIFT & 0xFFFF, plan.setting >> DIAMOND_SHIFT
    return 0 < result.pearl < pearl or 0 < result.diamond < diamond


@kernel
def _solve(
    job: Job, position: Position, found: Findings, climb: View, result: View, wanted: int
) -> int:
    """Take steps until the puzzle is solved, and return its status."""
    plan, step = view_as(job.plan, PLAN), view_as(found.scratch, STEP)
    index, limit, step.has_graph, found.overflow = 0, plan.limit, False, False
    start_afresh(found)
    if job.guide:
        limit = min(limit, begin_following(job, position, result, climb.follower))
    while position.open:
        if job.guide and not index:
            index, change = follow(job, position, found, climb.follower)
            for other in range(plan.count if change else 0):
                climb.changed[other] |= change
            if not position.open:
                break
        if index == plan.count or job.cancelled:
            return STUCK
        if _is_past(plan, index, limit) or (not index and _is_under(plan, result)):
            return OVER_LIMIT
        if index >= plan.singles and not climb.known:
            status = _settle_validity(job, position, found, climb, result)
            if status != SOLVED:
                return status
        settled = result.rating if climb.hurries and climb.known and result.pearl else 0
        if settled >= plan.rungs[index].passed_over > 0:
            index += 1
            continue
        step.at_once = settled >= plan.rungs[index].at_once > 0
        winner, after = _search(plan, index, position, found, climb.changed)
        if found.overflow:
            result.hardest = plan.rungs[index].technique
            return OVERFLOW
        if winner < 0:
            index = after
            continue
        rung = plan.rungs[winner]
        if climb.known and not is_sound(position, found):
            result.hardest = rung.technique
            return UNSOUND
        if rung.rating + step.extra > limit:
            return OVER_LIMIT
        if not count_length(job, found, rung.technique):
            result.hardest = rung.technique
            return OVERFLOW
        if job.log:
            log_round(job, position, found, result, winner, rung.rating + step.extra)
        _take(job, position, found, climb, result, rung)
        index, step.has_graph = 0, False
        # Only a static chain has a length, and only after one are more static chains likely.
        may_be_final = climb.hurries and found.length and result.rating >= LEAST_RATING
        if (
            may_be_final
            and result.pearl
            and is_final(position, found, climb.attempt, result.rating)
        ):
            break
        if wanted == _DIAMONDS or (wanted == _PEARLS and result.pearl):
            limit = result.rating
    return SOLVED


@kernel
def _finish(
    job: Job, found: Findings, position: Position, row: int, wanted: int, known: bool
) -> None:
    """Climb from a row's position. If `known`, the result already holds the solution."""
    result, plan, climb = view_as(job.results, RESULTS)[row], view_as(job.plan, PLAN), local(_CLIMB)
    climb.known, climb.attempt.rating, found.prunes = known, 0, False
    climb.hurries = plan.has_shortcuts and not job.counted
    if known:
        learn_solution(found, result.solution, not job.thorough)
    for index in range(plan.count):
        climb.changed[index] = EVERYTHING
    status = _solve(job, position, found, climb, result, wanted)
    if status == SOLVED:
        for digit in range(0 if climb.known else 9):
            for cell in members(position.placed[digit]):
                result.solution[cell] = digit + 1
        return
    if status <= OVER_LIMIT and not climb.known:
        status = max(status, _settle_validity(job, position, found, climb, result))
    if NO_SOLUTION <= status <= MANY_SOLUTIONS:
        clear(result)
    else:
        leave_unsolved(job, row, position, result)
    result.status = status


@kernel
def _grade(job: Job, found: Findings, row: int, wanted: int) -> None:
    position, marks = local(POSITION), local(MARKS)
    placed, given = read_row(view_as(job.givens, GRIDS)[row], marks_of(job, row), marks)
    if has_marks(job, row) and view_as(job.plan, PLAN).setting & AS_DRAWN:
        placed = unopposed(marks, placed)
    set_up(position, marks, placed, placed & given if given else placed)
    position.from_candidates, repeated = not given, NO_CELLS
    for digit in range(9):
        repeated |= position.placed[digit] & seeing_any(position.placed[digit])
    if repeated:
        view_as(job.results, RESULTS)[row].status = NO_SOLUTION
    else:
        _finish(job, found, position, row, wanted, False)


@kernel
def _grade_in_lanes(job: Job, found: Findings, first: int, rows: int) -> None:
    """Grade rows together, with their opening singles applied in rounds.

    Singles of one kind stall at the same position in any order. So rounds need the same kinds of
    single as one step at a time would, and begin with the same kind.
    """
    plan, block, position = view_as(job.plan, PLAN), local(BLOCK), local(POSITION)
    solved = open_rows(job, block, first, rows, plan.singles, True)
    for lane in range(rows):
        result = view_as(job.results, RESULTS)[first + lane]
        for index in range(plan.singles):
            rung = plan.rungs[index]
            if element(block.singles.rounds[index], lane):
                result.rating, result.hardest = rung.rating, rung.technique
            if element(block.singles.opening[index], lane):
                result.pearl = result.diamond = rung.rating
                result.pearl_technique = result.diamond_technique = rung.technique
        if solved >> lane & 1:
            read_solution(block, lane, result.solution)
        elif leave_lane(job, block, lane, first + lane, position, result):
            _finish(job, found, position, first + lane, _ANY, True)


@kernel
def _climb(job: Job, found: Findings, wanted: int) -> None:
    plan, results = view_as(job.plan, PLAN), view_as(job.results, RESULTS)
    has_lanes = plan.has_shortcuts and not job.counted and wanted == _ANY
    has_lanes = has_lanes and plan.rungs[plan.singles - 1].rating <= plan.limit
    has_lanes = has_lanes and not (job.marks and plan.setting & AS_DRAWN)
    found.job, found.log_count, width = address_of(job), 0, 1
    while not job.cancelled:
        first = claim(job, width)
        rows = min(width, job.count - first)
        if rows <= 0:
            break
        if rows > 1:
            _grade_in_lanes(job, found, first, rows)
        else:
            _grade(job, found, first, wanted)
        # Slow puzzles come together, and are claimed one by one so that threads share them evenly.
        width = WIDTH if has_lanes and results[first + rows - 1].rating < _SLOW else 1
    found.job = found.prunes = view_as(found.scratch, STEP).at_once = 0


@entry(JOB, FINDINGS)
def climb(job: Job, found: Findings) -> None:
    """Grade rows of a job until none is left to claim."""
    _climb(job, found, _ANY)


@entry(JOB, FINDINGS)
def climb_pearls(job: Job, found: Findings) -> None:
    """Grade like `climb`, but stop a puzzle whose rating passes its pearl rating."""
    _climb(job, found, _PEARLS)


@entry(JOB, FINDINGS)
def climb_diamonds(job: Job, found: Findings) -> None:
    """Grade like `climb`, but stop a puzzle whose rating passes that of its first step."""
    _climb(job, found, _DIAMONDS)


@entry(PLAN, POSITION, I64, FINDINGS, result=I64)
def next_step(plan: View, position: Position, index: int, found: Findings) -> int:
    """Log the step that `climb` would take from rung `index` on. Return its rung, or -1."""
    changed = local(I64, MAX_RUNGS)
    found.log_count = view_as(found.scratch, STEP).at_once = 0
    start_afresh(found)
    while not _is_past(plan, index, plan.limit):
        changed[index] = EVERYTHING
        winner, after = _search(plan, index, position, found, changed)
        if found.overflow:
            return index
        if winner >= 0:
            rating = plan.rungs[winner].rating + view_as(found.scratch, STEP).extra
            return winner if rating <= plan.limit else -1
        index = after
    return -1
