"""Kernels that list the steps on offer at a position one by one, and that take them."""

from fastchain.finders.findings import conclude, has_findings
from fastchain.finders.layouts import Findings
from fastchain.jit.decorators import inline, kernel
from fastchain.jit.layout import View
from fastchain.jit.vectors import count, members
from fastchain.jit.views import address_of, clear, copy, view_as
from fastchain.scales.driver_kernels import EVERYTHING, is_sound, try_rung
from fastchain.scales.layouts import JOB, OVERFLOW, PLAN, STUCK, TRACED, UNSOUND
from fastchain.scales.short.layouts import MOST_STEPS, Search
from fastchain.sudoku.geometry import CELL
from fastchain.sudoku.layouts import Position
from fastchain.sudoku.position import apply


@inline
def rung_at(search: Search, index: int) -> View:
    return view_as(search.plan, PLAN).rungs[index]


@inline
def has_arrived(search: Search, position: Position) -> bool:
    return count(position.open) <= search.goal


@inline
def _stop(search: Search, status: int, index: int) -> None:
    if not search.status:
        search.status, search.culprit = status, index


@kernel
def _add_step(search: Search, steps: View, index: int) -> View:
    """Append a step of a rung, with no effect yet, and return it."""
    if steps.count == MOST_STEPS:
        _stop(search, OVERFLOW, index)
        steps.count = 0
    step = steps.items[steps.count]
    clear(step)
    step.rung, steps.count = index, steps.count + 1
    return step


@inline
def append(search: Search, way: View, step: View, number: int) -> None:
    """Add a step to a way, in the round with that `number`."""
    added = _add_step(search, way, step.rung)
    added.remove, added.place, added.round = step.remove, step.place, number


@kernel
def copy_way(target: View, source: View) -> None:
    target.count = source.count
    for index in range(source.count):
        copy(target.items[index], source.items[index])


@kernel
def shared(step: View, other: View) -> int:
    """Count the placements and eliminations that two effects have in common."""
    total = 0
    for digit in range(9):
        total += count(step.remove[digit] & other.remove[digit])
        total += count(step.place[digit] & other.place[digit])
    return total


@kernel
def _add_conclusions(search: Search, found: Findings, steps: View, index: int, seen: View) -> None:
    """Add a step for each conclusion of some chains or nets, unless an earlier rung has it."""
    for digit in range(9):
        for cell in members(found.place[digit] & ~seen.place[digit]):
            _add_step(search, steps, index).place[digit] = CELL[cell]
        for cell in members(found.remove[digit] & ~seen.remove[digit]):
            _add_step(search, steps, index).remove[digit] = CELL[cell]


@kernel
def list_rung(
    search: Search, position: Position, found: Findings, index: int, steps: View, seen: View
) -> None:
    """Append the steps of one rung, and add their effects to the STEP `seen`.

    Call `start_afresh` first if the position has changed, or if this rung or a later one has run.
    """
    rung = rung_at(search, index)
    if search.job and view_as(search.job, JOB).cancelled:
        _stop(search, STUCK, index)
    if search.status:
        return
    found.log, found.log_room, found.log_count = address_of(search.log), MOST_STEPS, 0
    try_rung(rung, position, found, EVERYTHING)
    conclude(found)  # what a finder left open is one step with no pattern
    found.log = 0
    if found.overflow or found.log_count > MOST_STEPS:
        _stop(search, OVERFLOW, index)
        return
    for number in range(found.log_count):
        copy(found.remove, search.log[number].remove)
        copy(found.place, search.log[number].place)
        if not is_sound(position, found):
            _stop(search, UNSOUND, index)
        if rung.kind == TRACED:
            _add_conclusions(search, found, steps, index, seen)
        else:
            step = _add_step(search, steps, index)
            step.remove, step.place = found.remove, found.place
        join(seen, found)
        clear(found.remove)
        clear(found.place)


@inline
def join(whole: View, part: View) -> None:
    """Add one effect to another. Each is a record with `remove` and `place`."""
    for digit in range(9):
        whole.remove[digit] |= part.remove[digit]
        whole.place[digit] |= part.place[digit]


@inline
def take(position: Position, step: View) -> None:
    """Apply an effect. A placement that has been made already changes nothing."""
    apply(position, step.remove, step.place)


@kernel
def fill(search: Search, position: Position, found: Findings) -> None:
    """Apply the singles that may be used, until none is left or the goal is reached.

    Singles share no work with other finders, so a list of steps elsewhere can go on afterwards.
    """
    while not has_arrived(search, position):
        for number in range(search.single_count):
            try_rung(rung_at(search, search.singles[number]), position, found, EVERYTHING)
        if not has_findings(found):
            return
        take(position, found)
        clear(found.remove)
        clear(found.place)
