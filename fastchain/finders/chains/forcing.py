"""Forcing chains and nets: the last resort, which finishes every known puzzle."""

from fastchain.finders.chains.alternating import assume_true, sweep
from fastchain.finders.chains.graph import BY_CELL, BY_HOUSE, NICE_GRAPH, ONE_PASS, WIDTH
from fastchain.finders.chains.groups import begin, eliminate_lanes, emptied, exclude, links_of
from fastchain.finders.chains.links import graph_of
from fastchain.finders.reporting import eliminate, finder, place
from fastchain.machine.jit import inline, kernel
from fastchain.machine.layout import U8, Lanes, View, array
from fastchain.machine.vectors import members
from fastchain.machine.views import clear, copy, local
from fastchain.sudoku.geometry import CELL, NO_LANES
from fastchain.sudoku.tables import LANE

_FLAGS = array(U8, 729)  # one for each candidate
NO_BOUND = 81


@finder
def forcing_chain(position: View, found: View, bound: int) -> None:
    """Every candidate of a cell, or every place of a digit in a house, implies one conclusion.

    One of them is true, so the conclusion is. Each branch is an alternating chain of at most
    `bound` inferences over the position's fixed links.
    """
    # Chains reverse: all of a group turn z off exactly when z on turns all of the group off.
    links = links_of(position, found, True)
    groups, graph = links.groups, graph_of(position, found, links, NICE_GRAPH)
    promising = False
    for first in range(0, groups.count, WIDTH):
        search = assume_true(found, groups, graph, first, (bound - 1) // 2)
        lanes = emptied(groups, BY_HOUSE, search) | emptied(groups, BY_CELL, search)
        eliminate_lanes(position, found, first, lanes)
        if not lanes and bound % 2 == 0:  # a placement removes its strong partner, a link later
            search = assume_true(found, groups, graph, first, bound // 2)
            lanes = emptied(groups, BY_HOUSE, search) | emptied(groups, BY_CELL, search)
        promising |= bool(lanes)
    search = links.spare
    for first in range(0, groups.count if promising else 0, WIDTH):
        begin(search, search.off, graph.node_count, first, groups.count)
        while search.sweeps < bound // 2 and not search.settled:
            sweep(groups, graph, search)
        for lane in members(emptied(groups, BY_HOUSE, search) | emptied(groups, BY_CELL, search)):
            place(position, found, groups.digit[first + lane], CELL[groups.cell[first + lane]])


@inline
def _force(listed: View, total: int, size: int, search: View) -> tuple[Lanes, Lanes]:
    empty = news = NO_LANES
    for group in range(total):
        start = group * size
        once = twice = NO_LANES
        for index in range(size):
            alive = ~search.off[listed[start + index]]
            twice |= once & alive
            once |= alive
        empty |= ~once
        for index in range(size):
            member = listed[start + index]
            forced = ~(twice | search.off[member] | search.on[member])
            search.on[member] |= forced
            news |= forced
    return empty, news


@kernel
def _run_net(groups: View, search: View, lanes: Lanes, depth: int) -> None:
    """Sweep on: strike what conflicts with the candidates that are on, then find the singles."""
    while search.sweeps < depth and not search.settled:
        exclude(groups, BY_HOUSE, search)
        exclude(groups, BY_CELL, search)
        empty = news = NO_LANES
        for kind in range(2):
            listed, filled = groups.members[kind], groups.filled[kind]
            for size in range(1, 10):
                if size == 2:  # as in `exclude`, constant sizes unroll
                    more_empty, more_news = _force(listed[2], filled[2], 2, search)
                elif size == 3:
                    more_empty, more_news = _force(listed[3], filled[3], 3, search)
                elif size == 4:
                    more_empty, more_news = _force(listed[4], filled[4], 4, search)
                else:
                    more_empty, more_news = _force(listed[size], filled[size], size, search)
                empty |= more_empty
                news |= more_news
        search.refuted |= empty & lanes
        search.sweeps += 1
        search.settled = not news & lanes & ~search.refuted


@inline
def run_batch(found: View, groups: View, search: View, first: int, depth: int) -> Lanes:
    """Bring the nets of a batch to some depth, from where they were left. Returns its lanes."""
    if search.clock != found.clock or search.first != first or search.sweeps > depth:
        search.clock = found.clock
        begin(search, search.on, groups.count, first, groups.count)
    lanes = NO_LANES
    for lane in range(min(WIDTH, groups.count - first)):
        lanes |= LANE[lane]
    _run_net(groups, search, lanes, depth)
    return lanes


@finder
def forcing_net(position: View, found: View, depth: int) -> None:
    """Assuming a candidate and applying singles empties a cell, or a digit's places in a house.

    That cannot be, so the candidate goes. Depth counts sweeps: each clears the peers of what
    the one before placed, looks for an emptied group, and places all the singles that are left.
    """
    links = links_of(position, found, True)
    groups, search = links.groups, links.net
    for first in range(0, groups.count, WIDTH):
        run_batch(found, groups, search, first, depth)
        eliminate_lanes(position, found, first, search.refuted)


@kernel
def _refuted_lanes(groups: View, search: View, struck: View, first: int, depth: int) -> Lanes:
    """Run the nets of one batch, among the candidates that are not struck."""
    begin(search, search.on, groups.count, first, groups.count)
    lanes = NO_LANES
    for candidate in range(groups.count):
        if struck[candidate]:
            search.on[candidate], search.off[candidate] = NO_LANES, ~NO_LANES
        lanes |= search.on[candidate]
    _run_net(groups, search, lanes, depth)
    return search.refuted


@kernel
def _strike_by_nets(links: View, struck: View) -> bool:
    """Strike what forcing nets refute, to a standstill. True if that is a contradiction."""
    groups, search = links.groups, links.spare
    moved = True
    while moved:
        moved = False
        for first in range(0, groups.count, WIDTH):
            for lane in members(_refuted_lanes(groups, search, struck, first, NO_BOUND)):
                struck[first + lane] = moved = True
    for candidate in range(groups.count):  # an emptied group refutes every lane
        if not struck[candidate]:
            return False
    return True


@kernel
def _refuted(links: View, struck: View, candidate: int, levels: int, safe: View) -> bool:
    """Whether a candidate fails with the level below run inside.

    If it survives, so would each candidate that it leaves alone in a cell: those become `safe`.
    """
    groups, trial, left = links.groups, local(_FLAGS), local(U8, 81)
    copy(trial, struck)
    for other in range(groups.count):
        trial[other] |= groups.cell[other] == groups.cell[candidate] and other != candidate
    if _strike_by_nets(links, trial):
        return True
    inner_safe = local(_FLAGS)
    clear(inner_safe)
    other = untried = groups.count if levels > 2 else 0
    while untried:  # go round the candidates until a whole turn strikes none
        other, untried = (other + 1) % groups.count, untried - 1
        if trial[other] or inner_safe[other]:
            continue
        if _refuted(links, trial, other, levels - 1, inner_safe):
            trial[other], untried = True, groups.count
            clear(inner_safe)
            if _strike_by_nets(links, trial):
                return True
    clear(left)
    for other in range(groups.count):
        left[groups.cell[other]] += not trial[other]
    for other in range(groups.count):
        safe[other] |= not trial[other] and left[groups.cell[other]] == 1
    return False


@kernel
def _refuted_in_one_pass(links: View, candidate: int, depth: int) -> bool:
    """Whether a candidate fails by singles, once all that nets of some depth refute has gone."""
    groups, search, rivals, struck = links.groups, links.spare, local(_FLAGS), local(_FLAGS)
    for other in range(groups.count):
        rivals[other] = groups.cell[other] == groups.cell[candidate] and other != candidate
    copy(struck, rivals)
    for first in range(0, groups.count, WIDTH):
        for lane in members(_refuted_lanes(groups, search, rivals, first, depth)):
            struck[first + lane] = True
    begin(search, search.on, groups.count, 0, 0)
    for other in range(groups.count):
        search.off[other] = LANE[0 if struck[other] else WIDTH]
    _run_net(groups, search, LANE[0], NO_BOUND + 1)
    return bool(search.refuted)


@finder
def nested_net(position: View, found: View, bound: int) -> None:
    """A forcing net inside which the level below is run to a standstill.

    Level 1 is the forcing net. At level 2, assuming a candidate and then removing all that
    forcing nets refute ends in a contradiction, so the candidate goes. Level 3 nests once more.

    A bound such as 204 is a part of level 2: one pass removes all that forcing nets of depth 4
    refute, and singles must then reach the contradiction.
    """
    links, struck, safe = links_of(position, found, True), local(_FLAGS), local(_FLAGS)
    groups = links.groups
    clear(struck)
    clear(safe)
    for candidate in range(groups.count):
        if found.overflow:  # set from outside, after Ctrl-C
            return
        digit, cell = groups.digit[candidate], groups.cell[candidate]
        if bound > ONE_PASS:
            is_true = found.prunes and found.true_digits[cell] >> digit & 1
            fails = not is_true and _refuted_in_one_pass(links, candidate, bound - ONE_PASS)
        else:
            fails = not safe[candidate] and _refuted(links, struck, candidate, bound, safe)
        if fails:
            eliminate(position, found, digit, CELL[cell])
