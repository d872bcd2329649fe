"""Drops from a way each step that the others can do without.

The later steps then meet other positions, so each must be found again where it stands. Its pattern
may have lost or gained some eliminations there, or another technique may have taken its place.
"""

from fastchain.finders.layouts import Findings
from fastchain.jit.decorators import inline, kernel
from fastchain.jit.layout import View
from fastchain.jit.views import clear, copy, local
from fastchain.scales.driver_kernels import start_afresh
from fastchain.scales.layouts import SINGLE
from fastchain.scales.short.layouts import STEP, Search
from fastchain.scales.short.offers import (
    append,
    copy_way,
    fill,
    has_arrived,
    list_rung,
    rung_at,
    shared,
    take,
)
from fastchain.sudoku.layouts import POSITION, Position


@kernel
def _find_again(search: Search, position: Position, found: Findings, wanted: View) -> int:
    """Return the offer that has most of an effect, or -1. It is of the same technique if one is."""
    seen, offers, size = local(STEP), search.offers, shared(wanted, wanted)
    technique, most, chosen, offers.count = rung_at(search, wanted.rung).technique, 0, -1, 0
    for is_other in range(2):
        if chosen >= 0:
            break
        clear(seen)
        start_afresh(found)
        for index in range(search.rungs):
            rung, first = rung_at(search, index), offers.count
            if (rung.technique != technique) == is_other and rung.kind != SINGLE:
                list_rung(search, position, found, index, offers, seen)
            for number in range(first, offers.count):
                step = offers.items[number]
                common = shared(step, wanted)
                merit = (common << 10) + shared(step, step) if common else 0
                if merit > most:
                    most, chosen = merit, number
            if most >> 10 == size:
                return chosen
    return chosen


@inline
def _still_to_do(position: Position, step: View, wanted: View) -> bool:
    """Write into `wanted` the part of a step that is not yet done, and say if there is one."""
    wanted.rung = step.rung
    for digit in range(9):
        wanted.remove[digit] = step.remove[digit] & position.places[digit]
        wanted.place[digit] = step.place[digit] & position.places[digit]
    return shared(wanted, wanted) > 0


@kernel
def arrives_without(search: Search, found: Findings, dropped: int, splits: bool) -> bool:
    """Follow the best way as a trial, but for one step. Return whether that reaches the goal.

    With `splits`, what is left of a step that was only partly found is looked for as another.
    """
    position, began, wanted = local(POSITION), local(POSITION), local(STEP)
    copy(position, search.start)
    search.trial.count, index, own, number, is_rest = 0, 0, -1, 0, False
    while index < search.best.count and not search.status:
        step = search.best.items[index]
        if step.round != own or is_rest:
            fill(search, position, found)
            if has_arrived(search, position):
                return True
            copy(began, position)
            own, number = step.round, number + 1
        is_due = index != dropped and _still_to_do(position, step, wanted)
        offer = _find_again(search, began, found, wanted) if is_due and index > dropped else -1
        if offer >= 0 or (is_due and index < dropped):
            taken = search.offers.items[offer] if offer >= 0 else step
            append(search, search.trial, taken, number)
            take(position, taken)
        elif is_due and not is_rest:
            return False
        is_rest = splits and offer >= 0 and _still_to_do(position, step, wanted)
        index += not is_rest
    fill(search, position, found)
    return has_arrived(search, position) and not search.status


@kernel
def _drop(search: Search, found: Findings) -> None:
    """Drop steps, the last first, until each has been tried in vain on the way as it then is."""
    index, failures = search.best.count, 0
    while failures < search.best.count and not search.status:
        index = (min(index, search.best.count) or search.best.count) - 1
        failures += 1
        if arrives_without(search, found, index, False):
            copy_way(search.best, search.trial)
            failures = 0


@kernel
def prune(search: Search, found: Findings) -> None:
    """Leave in the best way no step that can be dropped.

    Where a drop splits a later step into several, the pieces that are not needed go too. That is
    undone if the way ends up longer.
    """
    _drop(search, found)
    index = search.best.count - 1
    while index > 0:
        index = min(index, search.best.count) - 1
        if arrives_without(search, found, index, True):
            copy_way(search.spare, search.best)
            copy_way(search.best, search.trial)
            _drop(search, found)
            if search.best.count > search.spare.count:
                copy_way(search.best, search.spare)
            elif search.best.count < search.spare.count:
                index = search.best.count - 1
