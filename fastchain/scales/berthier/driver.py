"""The driver of Berthier's scales: singles, and then one level after another until it is solved."""

from fastchain.finders.layouts import FINDER, FINDINGS
from fastchain.finders.reporting import has_findings
from fastchain.machine.jit import entry, kernel
from fastchain.machine.layout import U16, View
from fastchain.machine.vectors import element
from fastchain.machine.views import address_of, call, clear, local, view_as
from fastchain.scales.berthier.fields import pack
from fastchain.scales.berthier.layouts import (
    ANY_LENGTH,
    DEEPEST,
    DEPTH,
    GROUPED,
    LONGEST,
    PROBE,
    RESULTS,
    ROOT,
    SEARCH,
    SINGLES,
    TRIALS_AROUND,
    WHIPS,
)
from fastchain.scales.berthier.placing import (
    apply_singles,
    bit_of,
    copy_state,
    is_open,
    is_solved,
    list_targets,
    take_out,
)
from fastchain.scales.berthier.sweeps import all_targets
from fastchain.scales.berthier.trials import apply_trials, begin_trials
from fastchain.scales.driving import claim, is_sound, learn_solution
from fastchain.scales.lanes import BLOCK, WIDTH, leave_lane, load_rows, read_solution, run_singles
from fastchain.scales.layouts import JOB, OVER_LIMIT, OVERFLOW, PLAN, SOLVED, STUCK, UNSOUND
from fastchain.sudoku.geometry import ALL_DIGITS, ALL_HOUSES, CELL
from fastchain.sudoku.layouts import MARK_GRIDS, POSITION
from fastchain.sudoku.position import apply, write_marks

_CANCELLED = JOB.offset("cancelled")
_DOUBT = 4  # the level after which a puzzle is asked whether it has a rating at all


@kernel
def _begin(search: View, position: View, found: View, way: int) -> None:
    pack(search, position, way & GROUPED != 0)
    for candidate in range(search.candidates if found.prunes else 0):
        digit, cell = divmod(search.code[candidate], 81)
        search.is_true[candidate] = found.true_digits[cell] >> digit & 1
    begin_trials(search, ROOT)


@kernel
def _keeps_solution(search: View, found: View) -> bool:
    """Whether no removal so far has taken a true candidate."""
    lost = 0
    for candidate in range(search.candidates):
        digit, cell = divmod(search.code[candidate], 81)
        lost |= found.true_digits[cell] >> digit & ~bit_of(search.root.live, search.home[candidate])
    return not lost & 1


@kernel
def _unpack(search: View, position: View, found: View) -> int:
    """Bring the position up to the root. Returns how many candidates went."""
    for candidate in range(search.candidates):
        digit, cell = divmod(search.code[candidate], 81)
        if not bit_of(search.root.live, search.home[candidate]):
            found.remove[digit] |= CELL[cell]
        elif not is_open(search, search.root, candidate):
            found.place[digit] |= CELL[cell]
    return _apply(position, found)


@kernel
def _apply(position: View, found: View) -> int:
    removed = apply(position, found.remove, found.place)[0]
    found.clock += 1
    clear(found.remove)
    clear(found.place)
    return removed


@kernel
def _count_rounds(job: View, position: View, found: View, result: View) -> bool:
    """Apply and count the findings, and the rounds of singles after them. False if unsound."""
    plan, index = view_as(job.plan, PLAN), SINGLES
    found.changed_digits, found.changed_houses = ALL_DIGITS, ALL_HOUSES
    while is_sound(position, found):
        result.rounds[plan.rungs[index].technique] += 1
        result.removed[plan.rungs[index].technique] += _apply(position, found)
        for index in range(SINGLES):
            call(plan.rungs[index].finder, FINDER, (position, found, plan.rungs[index].bound))
            if has_findings(found):
                break
        else:
            return True
    return False


@kernel
def _by_rounds(job: View, position: View, found: View, result: View, way: int, level: int) -> bool:
    """Apply together all chains of length 1, or else all up to the level, until there are none."""
    search, targets, length = view_as(found.scratch, SEARCH), local(U16, 729), level
    while not job.cancelled:
        removed = all_targets(search, search.root, length, way & WHIPS != 0, targets)
        if not removed:
            if length == level:
                break
            length = level
            continue
        length = 1
        if job.counted:
            for index in range(removed):
                digit, cell = divmod(search.code[targets[index]], 81)
                found.remove[digit] |= CELL[cell]
            if not _count_rounds(job, position, found, result):
                return False
            _begin(search, position, found, way)
        else:
            for index in range(removed):
                take_out(search, search.root, targets[index])
            if not apply_singles(search, search.root):
                return False
    return True


@kernel
def _depth_within(search: View, most: int) -> int:
    """The root's depth of trial and error, or 0 if that is more than `most`."""
    copy_state(search, search.probe, search.root)
    begin_trials(search, PROBE)
    for depth in range(most):
        apply_trials(search, PROBE, search.probe, depth, ANY_LENGTH)
        if is_solved(search, search.probe):
            return depth + 1
    return 0


@kernel
def _give_up(search: View, position: View, found: View, result: View) -> int:
    """Record the depth of a puzzle that has no rating."""
    _begin(search, position, found, 0)
    result.depth = _depth_within(search, DEEPEST - 1)
    return STUCK if result.depth else OVERFLOW


@kernel
def _climb(job: View, position: View, found: View, result: View, way: int) -> int:
    """Rate a position at which singles have stalled. Returns the status."""
    plan, search = view_as(job.plan, PLAN), view_as(found.scratch, SEARCH)
    around, limit, own = way & TRIALS_AROUND, plan.limit // 10, plan.rungs[SINGLES].technique
    is_chain_scale = not way & (TRIALS_AROUND | DEPTH)
    counts_rounds = is_chain_scale and job.counted != 0
    result.hardest = own
    _begin(search, position, found, way)
    is_consistent, level, levels = True, 0, 0
    before = left = search.candidates
    for depth in range(around):
        is_consistent &= apply_trials(search, ROOT, search.root, depth, ANY_LENGTH)
    while not job.cancelled:
        if not (is_consistent and _keeps_solution(search, found)):
            if not counts_rounds:
                _unpack(search, position, found)
            return UNSOUND
        before, left = left, list_targets(search, search.root, False, search.queue)
        levels += left < before
        if not left:
            break
        is_doubted = level == (0 if counts_rounds else min(_DOUBT, limit)) and not way & DEPTH
        if is_doubted and not _depth_within(search, around + 1):
            return _give_up(search, position, found, result)
        if level == limit:
            break
        if level == (DEEPEST if way & DEPTH else LONGEST):
            return _give_up(search, position, found, result) if way & WHIPS else OVERFLOW
        level += 1
        if way & DEPTH:
            is_consistent = apply_trials(search, ROOT, search.root, level - 1, ANY_LENGTH)
        elif counts_rounds or way & WHIPS:
            is_consistent = _by_rounds(job, position, found, result, way, level)
        else:
            is_consistent = apply_trials(search, ROOT, search.root, around, level)
    result.rating = 10 * level
    if not counts_rounds and (left or job.counted):
        result.rounds[own], result.removed[own] = levels, _unpack(search, position, found)
    return OVER_LIMIT if left else SOLVED


@kernel
def _grade_lane(
    job: View, found: View, block: View, lane: int, row: int, solved: bool, way: int
) -> None:
    plan, result = view_as(job.plan, PLAN), view_as(job.results, RESULTS)[row]
    for index in range(SINGLES):
        if element(block.rounds[index], lane):
            technique = result.hardest = plan.rungs[index].technique
            result.stepped = True
            if job.counted:
                result.rounds[technique] += element(block.rounds[index], lane)
                result.removed[technique] += element(block.removed[index], lane)
    if solved:
        read_solution(block, lane, result.solution)
        return
    position = local(POSITION)
    status = leave_lane(job, block, lane, row, position, result.solution)
    if status != SOLVED:
        clear(result)
        result.status = status
        return
    learn_solution(job, found, result.solution)
    clear(found.remove)
    clear(found.place)
    result.status, result.stepped = _climb(job, position, found, result, way), True
    if result.status != SOLVED:
        write_marks(position, view_as(job.ends, MARK_GRIDS)[row])


@entry(JOB, FINDINGS)
def climb(job: View, found: View) -> None:
    """Grade rows of a job until none is left to claim."""
    block, way = local(BLOCK), view_as(job.plan, PLAN).setting
    view_as(found.scratch, SEARCH).stop = address_of(job) + _CANCELLED
    while not job.cancelled:
        first = claim(job, WIDTH)
        rows = min(WIDTH, job.count - first)
        if rows <= 0:
            break
        load_rows(job, block, first, rows)
        solved = run_singles(block, SINGLES, not job.counted)
        for lane in range(rows):
            _grade_lane(job, found, block, lane, first + lane, solved >> lane & 1 != 0, way)
    found.prunes = False
