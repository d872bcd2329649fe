"""Nested nets: the last resort, which finishes every known puzzle."""

from fastchain.finders.chains.constraints import begin, eliminate_lanes, lane_of, links_of
from fastchain.finders.chains.forcing import NO_BOUND, run_net
from fastchain.finders.chains.graph import ONE_PASS, PASS_ROOM, WIDTH, Constraints
from fastchain.finders.findings import eliminate, finder
from fastchain.finders.layouts import Findings
from fastchain.jit.decorators import kernel
from fastchain.jit.layout import LANES, U8, Lanes, View, array, table
from fastchain.jit.vectors import members
from fastchain.jit.views import clear, copy, local
from fastchain.sudoku.geometry import CELL, NO_LANES
from fastchain.sudoku.layouts import Position
from fastchain.sudoku.tables import LANE

_FLAGS = array(U8, 729)  # one for each candidate
_FIRST_LANES = table(LANES, [(1 << lanes) - 1 for lanes in range(WIDTH + 1)])


@kernel
def _refuted_lanes(
    constraints: Constraints, search: View, struck: View, first: int, depth: int
) -> Lanes:
    """Run the nets of one batch without the struck candidates, and return the refuted lanes."""
    begin(search, search.on, constraints.count, first, constraints.count)
    lanes = NO_LANES
    for candidate in range(constraints.count):
        if struck[candidate]:
            search.on[candidate], search.off[candidate] = NO_LANES, ~NO_LANES
        lanes |= search.on[candidate]
    run_net(constraints, search, lanes, depth)
    return search.refuted


@kernel
def _strike_by_nets(links: View, struck: View) -> bool:
    """Strike what forcing nets refute, to a standstill. Return True on a contradiction."""
    constraints, search = links.constraints, links.spare
    moved = True
    while moved:
        moved = False
        for first in range(0, constraints.count, WIDTH):
            for lane in members(_refuted_lanes(constraints, search, struck, first, NO_BOUND)):
                struck[first + lane] = moved = True
    for candidate in range(constraints.count):  # an emptied constraint refutes every lane
        if not struck[candidate]:
            return False
    return True


@kernel
def _refuted(links: View, struck: View, candidate: int, levels: int, safe: View) -> bool:
    """Return True if assuming a candidate and running nets of the level below is a contradiction.

    If not, each candidate left as the last of its cell would survive too, and is marked `safe`.
    """
    constraints, trial, left = links.constraints, local(_FLAGS), local(U8, 81)
    copy(trial, struck)
    for other in range(constraints.count):
        trial[other] |= (
            constraints.cell[other] == constraints.cell[candidate] and other != candidate
        )
    if _strike_by_nets(links, trial):
        return True
    inner_safe = local(_FLAGS)
    clear(inner_safe)
    other = untried = constraints.count if levels > 2 else 0
    while untried:  # go round the candidates until a whole turn strikes none
        other, untried = (other + 1) % constraints.count, untried - 1
        if trial[other] or inner_safe[other]:
            continue
        if _refuted(links, trial, other, levels - 1, inner_safe):
            trial[other], untried = True, constraints.count
            clear(inner_safe)
            if _strike_by_nets(links, trial):
                return True
    clear(left)
    for other in range(constraints.count):
        left[constraints.cell[other]] += not trial[other]
    for other in range(constraints.count):
        safe[other] |= not trial[other] and left[constraints.cell[other]] == 1
    return False


@kernel
def _inner_pass(
    position: Position, links: View, candidate: int, first: int, depth: int, is_begun: bool
) -> Lanes:
    """Assume a candidate, and return the lanes of a batch that nets of some depth then refute.

    Rungs ask for deeper and deeper nets, so each search is saved, if it fits, and resumed later.
    """
    constraints, search, passes = links.constraints, links.spare, links.passes
    slot = first // WIDTH * constraints.count + candidate
    start = slot * constraints.count
    fits = start + constraints.count <= PASS_ROOM
    if is_begun and fits:
        if passes.settled[slot]:
            return passes.refuted[slot]
        search.sweeps, search.settled, search.refuted = passes.depth, 0, passes.refuted[slot]
        for other in range(constraints.count):  # a sweep derives `off` from `on`
            search.on[other], search.off[other] = passes.on[start + other], NO_LANES
    else:
        begin(search, search.on, constraints.count, first, constraints.count)
    lanes, cell = _FIRST_LANES[min(WIDTH, constraints.count - first)], constraints.cell[candidate]
    for digit in members(position.cells[cell] ^ 1 << constraints.digit[candidate]):
        rival = constraints.number[digit][cell]
        search.on[rival], search.off[rival] = NO_LANES, ~NO_LANES
        lanes &= ~lane_of(rival, first)
    run_net(constraints, search, lanes, depth)
    if fits:
        passes.settled[slot], passes.refuted[slot] = search.settled, search.refuted
        for other in range(constraints.count):
            passes.on[start + other] = search.on[other]
    return search.refuted


@kernel
def _in_one_pass(position: Position, found: Findings, links: View, depth: int) -> None:
    """Remove each candidate that fails by singles, once all that inner nets refute has gone.

    The singles run last, with a lane for each assumed candidate.
    """
    constraints, search, passes = links.constraints, links.spare, links.passes
    struck = local(LANES, 729)  # [candidate]: the assumptions under which it goes
    is_begun = passes.clock == found.clock and passes.depth <= depth
    passes.clock = -1
    for first in range(0, constraints.count, WIDTH):
        clear(struck)
        lanes = NO_LANES
        for candidate in range(first, min(first + WIDTH, constraints.count)):
            digit, cell = constraints.digit[candidate], constraints.cell[candidate]
            if found.overflow:  # set from outside, after Ctrl-C
                return
            if found.prunes and found.true_digits[cell] >> digit & 1:
                continue
            own = LANE[candidate - first]
            lanes |= own
            for rival in members(position.cells[cell] ^ 1 << digit):
                struck[constraints.number[rival][cell]] |= own
            for inner in range(0, constraints.count, WIDTH):
                refuted = _inner_pass(position, links, candidate, inner, depth, is_begun)
                for lane in members(refuted):
                    struck[inner + lane] |= own
        begin(search, search.on, constraints.count, 0, 0)
        for other in range(constraints.count):
            search.off[other] = struck[other]
        run_net(constraints, search, lanes, NO_BOUND + 1)
        eliminate_lanes(position, found, first, search.refuted)
    passes.clock, passes.depth = found.clock, depth


@finder
def nested_net(position: Position, found: Findings, bound: int) -> None:
    """A forcing net inside which the level below is run to a standstill.

    Level 1 is the forcing net. At level 2, assuming a candidate and then removing all that
    forcing nets refute ends in a contradiction, so the candidate goes. Level 3 nests once more.

    A bound such as 204 is a part of level 2: one pass removes all that forcing nets of depth 4
    refute, and singles must then reach the contradiction.
    """
    links, struck, safe = links_of(position, found, True), local(_FLAGS), local(_FLAGS)
    if bound > ONE_PASS:
        _in_one_pass(position, found, links, bound - ONE_PASS)
        return
    constraints = links.constraints
    clear(struck)
    clear(safe)
    # What plain nets strike in turn, they strike under any assumption too. Finding that once makes
    # `coverage --overlap` three times as fast. On a path, those nets have failed already.
    _strike_by_nets(links, struck)
    for candidate in range(constraints.count):
        digit, cell = constraints.digit[candidate], constraints.cell[candidate]
        if found.overflow:  # set from outside, after Ctrl-C
            return
        if struck[candidate] or (
            not safe[candidate] and _refuted(links, struck, candidate, bound, safe)
        ):
            eliminate(position, found, digit, CELL[cell])
