"""Finds a short way from a position to a goal, which is a number of open cells.

1. A climb by rounds says which rungs are needed, and how far they get.
2. With those rungs, the step that lets singles go furthest is taken again and again.
3. A step is dropped if the others still reach the goal (`pruning.py`).

A step can spoil a pattern of uniqueness, or one whose simpler forms the ladder lacks. So the second
stage may get stuck, and the third then works on the rounds of the first.
"""

from fastchain.finders.layouts import Findings
from fastchain.jit.decorators import inline, kernel
from fastchain.jit.layout import View
from fastchain.jit.vectors import count
from fastchain.jit.views import clear, copy, local, view_as
from fastchain.scales.driver_kernels import start_afresh
from fastchain.scales.layouts import PLAN, SINGLE
from fastchain.scales.short.layouts import MOST_STEPS, STEP, Search
from fastchain.scales.short.offers import (
    append,
    copy_way,
    fill,
    has_arrived,
    join,
    list_rung,
    rung_at,
    shared,
    take,
)
from fastchain.scales.short.pruning import arrives_without, prune
from fastchain.sudoku.layouts import POSITION, Position
from fastchain.sudoku.position import cells_of_size, houses_of_size


@kernel
def _cheapest_round(search: Search, position: Position, found: Findings, whole: View) -> bool:
    """List the steps of the first rung that has any, and write their effect into `whole`."""
    search.offers.count = 0
    clear(whole)
    start_afresh(found)
    for index in range(search.rungs):
        list_rung(search, position, found, index, search.offers, whole)
        if search.offers.count:
            whole.rung = index
            return not search.status
    return False


@kernel
def _allow(search: Search, rating: int) -> None:
    """Let the search use the rungs up to a rating."""
    search.rungs = search.single_count = 0
    for index in range(view_as(search.plan, PLAN).count):
        if rung_at(search, index).rating <= rating:
            search.rungs, search.singles[search.single_count] = index + 1, index
            search.single_count += rung_at(search, index).kind == SINGLE


@inline
def _leading_singles(search: Search) -> int:
    """Count the rungs of singles that come before any other. Only a user's ladder has more."""
    leading = 0
    while leading < search.single_count and search.singles[leading] == leading:
        leading += 1
    return leading


@kernel
def _climb_by_rounds(search: Search, found: Findings) -> None:
    """Make the rounds the best way. Allow only their ratings, and lower the goal to their end."""
    position, whole, taken = local(POSITION), local(STEP), local(STEP)
    copy(position, search.start)
    _allow(search, view_as(search.plan, PLAN).limit)
    search.best.count = rating = number = 0
    while not has_arrived(search, position) and _cheapest_round(search, position, found, whole):
        rung = rung_at(search, whole.rung)
        clear(taken)
        if rung.kind == SINGLE and whole.rung >= _leading_singles(search):
            append(search, search.best, whole, number)
        for index in range(0 if rung.kind == SINGLE else search.offers.count):
            step = search.offers.items[index]
            if shared(step, taken) < shared(step, step):
                append(search, search.best, step, number)
                join(taken, step)
        take(position, whole)
        rating, number = max(rating, rung.rating), number + 1
    search.goal = max(search.goal, count(position.open))
    _allow(search, rating)


@kernel
def _distance(search: Search, position: Position) -> int:
    """Return 0 at the goal. Otherwise open cells count most, and then false candidates.

    A cell or house with two candidates counts as nearer, since one more removal makes a single.
    That makes paths 2% shorter.
    """
    if has_arrived(search, position):
        return 0
    candidates, pairs = 0, count(cells_of_size(position, 2))
    for digit in range(9):
        candidates += count(position.places[digit])
        pairs += count(houses_of_size(position.spots[digit], 2))
    return (count(position.open) << 16) + candidates - pairs


@kernel
def _advance(search: Search, position: Position, found: Findings) -> bool:
    """Take the step after which singles go furthest, or the easiest of several, into the trial."""
    offers, seen, after, least, chosen = search.offers, local(STEP), local(POSITION), 1 << 30, -1
    offers.count = 0
    clear(seen)
    start_afresh(found)
    for rung in range(search.rungs):
        first = offers.count
        if least and rung_at(search, rung).kind != SINGLE:
            list_rung(search, position, found, rung, offers, seen)
        for index in range(first, offers.count):
            copy(after, position)
            take(after, offers.items[index])
            fill(search, after, found)
            distance = _distance(search, after)
            if distance < least:
                least, chosen = distance, index
    if chosen < 0 or search.status:
        return False
    append(search, search.trial, offers.items[chosen], search.trial.count)
    take(position, offers.items[chosen])
    fill(search, position, found)
    return True


@kernel
def _go_greedily(search: Search, position: Position, found: Findings, most: int) -> bool:
    """Add steps to the trial. If it arrives within `most`, make it the best way and return True."""
    fill(search, position, found)
    while not has_arrived(search, position):
        if search.trial.count == most or not _advance(search, position, found):
            return False
    copy_way(search.best, search.trial)
    return True


@kernel
def _try_pairs(search: Search, found: Findings) -> None:
    """Look for a way of two steps, after each first step in turn."""
    start, position, seen = local(POSITION), local(POSITION), local(STEP)
    copy(start, search.start)
    fill(search, start, found)
    clear(seen)
    start_afresh(found)
    search.spare.count = 0
    for rung in range(search.rungs):  # no rung of singles has a step here
        list_rung(search, start, found, rung, search.spare, seen)
    for index in range(search.spare.count):
        if search.best.count <= 2 or search.status:
            break
        copy(position, start)
        search.trial.count = 0
        append(search, search.trial, search.spare.items[index], 0)
        take(position, search.spare.items[index])
        _go_greedily(search, position, found, 2)


@kernel
def _part_rounds(search: Search, found: Findings) -> None:
    """Give each step of the best way a round of its own, unless one then spoils another."""
    copy_way(search.spare, search.best)
    for index in range(search.best.count):
        search.best.items[index].round = index
    if arrives_without(search, found, -1, False):
        copy_way(search.best, search.trial)
        prune(search, found)
    else:
        copy_way(search.best, search.spare)


@kernel
def shorten(search: Search, found: Findings, quick_rungs: int) -> None:
    """Leave a short way in `search.best`. `found` must know the solution.

    If the way needs no more than the first `quick_rungs`, every pair of steps is tried too.
    """
    position, search.status = local(POSITION), 0
    start_afresh(found)
    _climb_by_rounds(search, found)
    if not search.best.count:
        return
    copy(position, search.start)
    search.trial.count = 0
    if _go_greedily(search, position, found, MOST_STEPS):
        prune(search, found)
    elif arrives_without(search, found, -1, False):
        copy_way(search.best, search.trial)
        prune(search, found)
        _part_rounds(search, found)
    else:  # even a single spoils a pattern here, so the rounds stay as they are
        search.single_count = _leading_singles(search)
        return
    if search.rungs <= quick_rungs and search.best.count > 2:
        _try_pairs(search, found)


@kernel
def add_singles(search: Search, found: Findings) -> None:
    """Write the best way into the trial, with a step for each round of singles in its place."""
    position, whole = local(POSITION), local(STEP)
    copy(position, search.start)
    search.trial.count, index, number = 0, 0, 0
    while not has_arrived(search, position) and not search.status:
        clear(whole)
        start_afresh(found)
        search.offers.count = 0
        for single in range(search.single_count):
            if not search.offers.count:
                whole.rung = search.singles[single]
                list_rung(search, position, found, whole.rung, search.offers, whole)
        if search.offers.count:
            append(search, search.trial, whole, number)
        else:
            own = search.best.items[index].round
            while index < search.best.count and search.best.items[index].round == own:
                append(search, search.trial, search.best.items[index], number)
                join(whole, search.best.items[index])
                index += 1
        take(position, whole)
        number += 1
