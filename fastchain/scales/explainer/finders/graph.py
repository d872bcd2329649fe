"""A position's candidates and their constraints, as the chain searches read them.

candidate   a live candidate's number in one graph: from 0, by cell and then by digit
ordinal     9 * cell + digit, which names a candidate in every graph
literal     2 * candidate, plus 1 if the candidate is on (true) and not off (false)
member      a candidate of a constraint
home        one of a candidate's four constraints: 0 cell, 1 box, 2 row, 3 column
neighbour   another member of one of a candidate's constraints
batch       256 candidates, which as a set fill one vector with a bit (a lane) for each
"""

from typing import TypeAlias

from fastchain.finders.layouts import Findings
from fastchain.jit.decorators import inline, kernel
from fastchain.jit.layout import I64, LANES, U8, U16, U32, Lanes, View, array, record, table, vector
from fastchain.jit.vectors import count, members
from fastchain.jit.views import address_of, clear, store, view_as
from fastchain.scales.explainer.finders.orders import HOMES
from fastchain.scales.explainer.layouts import LENGTH_LIMITS, STEP
from fastchain.sudoku.geometry import (
    BOXES,
    CELL,
    CELLS_OF,
    CONSTRAINT_COUNT,
    HOUSES_OF,
    NO_CELLS,
    NO_LANES,
    Cells,
    bit_set,
)
from fastchain.sudoku.layouts import Position
from fastchain.sudoku.position import constraint_at
from fastchain.sudoku.tables import LANE

ROOM = 752  # 729 candidates, rounded up to whole vectors with some to spare
BATCHES = 3
NO_STEP = (1 << 63) - 1  # ranks after every step

# A constraint's tally is the sum of MEMBER + candidate over its members. When one member is left,
# the tally is below 2 * MEMBER and names that member.
MEMBER = 1024
TALLIES = array(U16, CONSTRAINT_COUNT)

GRAPH = record(
    size=I64,
    batches=I64,
    ordinal=array(U16, ROOM),  # [candidate]
    number=array(U16, ROOM),  # [ordinal]
    homes=array(U16, ROOM, 4),  # [candidate][home]: the constraint
    sizes=array(U16, CONSTRAINT_COUNT),
    tallies=TALLIES,
    members=array(U16, CONSTRAINT_COUNT, 9),
    lanes=array(LANES, BATCHES, CONSTRAINT_COUNT),  # the members again, as a set
    spots=array(U16, 9, 32),  # the position's
    # Static chains need few neighbours, so all of them are listed only by `list_neighbours`.
    has_neighbours=I64,
    start=array(U16, ROOM),  # [candidate]: where its neighbours begin, cell mates first
    neighbours=array(U16, 28 * ROOM),
)
Graph: TypeAlias = View  # the name of a GRAPH in the annotations of kernels
_SCRATCH = record(step=STEP, graph=GRAPH)


def _run(cell: int, house: int) -> tuple[int, int]:
    """Return the spots of a house to skip as a cell's neighbours, and the spots before them.

    A box skips the cell itself. A line skips the cells of the box, which are already listed.
    """
    earlier = {cell} if house >= BOXES else CELLS_OF[HOUSES_OF[cell][2]]
    run = bit_set(spot for spot, other in enumerate(CELLS_OF[house]) if other in earlier)
    return run, (run & -run) - 1


_RUNS = table(U16, [[_run(cell, house) for house in HOMES.values[cell]] for cell in range(81)])
_EIGHT, _NEIGHBOURS = vector(U16, 8), array(U16, 8)
_FROM = table(_EIGHT, [[0xFFFF * (index >= first) for index in range(8)] for first in range(9)])
HOME_OF = table(U8, [0] * 81 + [(2, 3, 1)[house // 9] for house in range(27)] * 9)  # [constraint]
_LENGTH_LIMITS = table(U32, LENGTH_LIMITS)
_SHORT_EXTRAS = table(U8, [sum(n > limit for limit in LENGTH_LIMITS) for n in range(256)])


@inline
def lane(candidate: int, batch: int) -> Lanes:
    """Return the set that holds one candidate, or an empty set if it is in another batch."""
    return LANE[min(candidate - 256 * batch & 0xFFFF, 256)]


@inline
def neighbour_lanes(graph: Graph, candidate: int, batch: int, first_home: int) -> Lanes:
    lanes = NO_LANES if first_home else graph.lanes[batch][graph.homes[candidate][0]]
    for home in range(1, 4):
        lanes |= graph.lanes[batch][graph.homes[candidate][home]]
    return lanes & ~lane(candidate, batch)


@inline
def cell_size(graph: Graph, candidate: int) -> int:
    return graph.sizes[graph.homes[candidate][0]]


@inline
def first_neighbour(graph: Graph, candidate: int, first_home: int) -> int:
    """Return where a candidate's neighbours begin: with cell mates (home 0) or without (1)."""
    return graph.start[candidate] + first_home * (cell_size(graph, candidate) - 1)


@inline
def partner(graph: Graph, candidate: int, home: int) -> int:
    """Return the only other member of a candidate's constraint, or -1 unless there is just one."""
    other = graph.tallies[graph.homes[candidate][home]] - candidate - 2 * MEMBER
    return other if 0 <= other < MEMBER else -1


@inline
def _add_others(
    graph: Graph, out: View, end: int, constraint: int, first: int, skipped: int
) -> int:
    """Append a constraint's members as neighbours, skipping one run. Return the new end.

    Eight are always written. A loop over just the right ones made `build` take a third longer.
    """
    members_at = address_of(graph.members[constraint])
    before, after = view_as(members_at, _EIGHT), view_as(members_at + 2 * skipped, _EIGHT)
    place = view_as(address_of(out) + 2 * end, _NEIGHBOURS)
    store(place, before & ~_FROM[first] | after & _FROM[first])
    return end + graph.sizes[constraint] - skipped


@kernel
def build(graph: Graph, position: Position) -> None:
    """Number a position's candidates, and list their constraints."""
    size = 0
    for digit in range(9):
        size += count(position.places[digit])
    graph.size, graph.batches = size, (size + 255) >> 8
    clear(graph.sizes)
    clear(graph.tallies)
    for batch in range(graph.batches):
        clear(graph.lanes[batch])
    candidate = 0
    for cell in members(position.open):
        for digit in members(position.cells[cell]):
            graph.ordinal[candidate], graph.number[9 * cell + digit] = 9 * cell + digit, candidate
            lanes, own = graph.lanes[candidate >> 8], LANE[candidate & 255]
            for home in range(4):
                constraint = constraint_at(digit, HOMES[cell][home - 1]) if home else cell
                graph.homes[candidate][home] = constraint
                graph.members[constraint][graph.sizes[constraint]] = candidate
                graph.sizes[constraint] += 1
                graph.tallies[constraint] += MEMBER + candidate
                lanes[constraint] |= own
            candidate += 1
    graph.spots, graph.has_neighbours = position.spots, False


@inline
def add_neighbours(graph: Graph, candidate: int, out: View, end: int) -> int:
    """Write a candidate's neighbours in order from `out[end]` on, and return their end.

    Up to eight further items are overwritten.
    """
    homes = graph.homes[candidate]
    cell, digit = homes[0], graph.ordinal[candidate] - 9 * homes[0]
    end = _add_others(graph, out, end, cell, candidate - graph.members[cell][0], 1)
    for home in range(3):
        spots, run = graph.spots[digit][HOMES[cell][home]], _RUNS[cell][home]
        first, skipped = count(spots & run[1]), count(spots & run[0])
        end = _add_others(graph, out, end, homes[home + 1], first, skipped)
    return end


@kernel
def list_neighbours(graph: Graph) -> None:
    """Fill in `start` and `neighbours`, unless that is done."""
    if graph.has_neighbours:
        return
    end, graph.has_neighbours = 0, True
    for candidate in range(graph.size):
        graph.start[candidate] = end
        end = add_neighbours(graph, candidate, graph.neighbours, end)
    graph.start[graph.size] = end


@kernel
def graph_of(position: Position, found: Findings) -> Graph:
    """Return the position's graph, which the searches for one step share in `found.scratch`."""
    scratch = view_as(found.scratch, _SCRATCH)
    if not (found.job and scratch.step.has_graph):
        build(scratch.graph, position)
        scratch.step.has_graph = True
    return scratch.graph


@kernel
def length_extra(complexity: int) -> int:
    """Return the tenths that a chain of this complexity adds to its rung's rating."""
    extra = _SHORT_EXTRAS[min(complexity, 255)]
    while complexity > _LENGTH_LIMITS[extra]:
        extra += 1
    return extra


@inline
def longest_alike(complexity: int) -> int:
    """Return the highest complexity that has the same rating as this one."""
    return _LENGTH_LIMITS[length_extra(complexity)]


@inline
def begin_outline(outline: View) -> None:
    outline.branches = outline.constraint_count = 0


@inline
def rely_on(outline: View, constraint: int) -> None:
    outline.constraints[outline.constraint_count] = constraint
    outline.constraint_count += 1


@kernel
def add_branch(outline: View, graph: Graph, literals: View, length: int) -> None:
    branch = outline.literals[outline.branches]
    for index in range(length):
        branch[index] = 2 * graph.ordinal[literals[index] >> 1] + (literals[index] & 1)
    outline.lengths[outline.branches] = length
    outline.branches += 1


@kernel
def outline_extent(outline: View) -> tuple[int, Cells]:
    """Return the digits and the cells that a proof passes through."""
    digits, cells = 0, NO_CELLS
    for branch in range(outline.branches):
        for index in range(outline.lengths[branch]):
            ordinal = outline.literals[branch][index] >> 1
            digits |= 1 << ordinal % 9
            cells |= CELL[ordinal // 9]
    return digits, cells
