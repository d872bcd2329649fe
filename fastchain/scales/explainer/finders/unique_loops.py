"""Unique rectangles and loops.

A loop is an even, closed sequence of cells that all hold two digits, with one odd and one even
cell in each house that it touches. If nothing else were left in them, the digits could be swapped
and the puzzle would have two solutions. So some cell of the roof (the loop's cells that have extra
candidates) takes an extra digit.
"""

from fastchain.finders.findings import conclude, eliminate_digits, finder
from fastchain.finders.layouts import Findings
from fastchain.finders.patterns.locked_sets import union
from fastchain.finders.patterns.unique_loops import loop_cells, loops_through
from fastchain.jit.decorators import inline, kernel
from fastchain.jit.layout import I64, U8, U16, U32, View, array, record, table
from fastchain.jit.vectors import count, has, highest, lowest, members
from fastchain.jit.views import copy, local, view_as
from fastchain.scales.explainer.finders.orders import HOMES, is_revised, next_subset
from fastchain.scales.explainer.layouts import LOOP, LOOP_RATINGS, RECTANGLE, STEP, UNIQUE_RATINGS
from fastchain.sudoku.geometry import (
    ALL_CELLS,
    ALL_DIGITS,
    CELL,
    CELL_AT,
    CELLS,
    HOUSE,
    HOUSES_OF,
    NO_CELLS,
    PEERS,
    Cells,
    bit_set,
)
from fastchain.sudoku.layouts import Position
from fastchain.sudoku.position import cells_at, cells_of_size, seeing_all

_MOST_CELLS, _REMEMBERED = 18, 8
_RATING = table(U8, [LOOP_RATINGS.get(n, LOOP_RATINGS[10]) for n in range(_MOST_CELLS + 1)])
_KIND_RATING = table(U8, UNIQUE_RATINGS)
_HOUSES = table(U32, [bit_set(houses) for houses in HOUSES_OF])
_NO_STEP = 1 << 40

# One cell of the path, and what is left to try from it.
_TURN = record(
    untried=CELLS,
    free=array(CELLS, 2),  # the cells that could still join at an even place, and at an odd one
    cell=I64,
    home=I64,
    came_by=I64,
    seen=I64,
)
_SEARCH = record(
    path=array(_TURN, _MOST_CELLS + 1),
    loop=CELLS,
    roof=CELLS,
    floor=CELLS,  # the cells that have only the pair
    trivalue=CELLS,
    pair=I64,
    start=I64,
    revised=I64,
    tried=array(CELLS, _REMEMBERED),  # this pair's latest loops
    tried_count=I64,
    # The best step so far.
    rank=I64,
    rating=I64,
    type=I64,
    best_loop=CELLS,
    best_pair=I64,
    subset=CELLS,
    base=I64,
    digits=I64,
    targets=CELLS,
)


@kernel
def _offer(
    position: Position, search: View, type_: int, extra: int, digits: int, targets: Cells
) -> bool:
    """Keep the removal of `digits` from `targets` if it is the best step so far; else False."""
    cells = count(search.loop)
    rating = _RATING[cells] + extra
    # In Sudoku Explainer's floating point, 4.6 + 0.1 and 4.6 + 0.3 fall just short.
    rounded_down = cells == 6 and extra % 2 == 1
    rank = ((2 * rating - rounded_down) * 5 + type_) * 81 + search.start
    holders = NO_CELLS
    for digit in members(digits):
        holders |= position.places[digit]
    if rank >= search.rank or not holders & targets:
        return False
    search.rank, search.rating, search.type = rank, rating, type_
    search.best_loop, search.best_pair = search.loop, search.pair
    search.digits, search.targets = digits, targets
    search.subset, search.base = NO_CELLS, 0
    return True


@kernel
def _naked_form(position: Position, search: View, house: int, size: int) -> None:
    """Offer the type 3 steps in which the roof acts as one cell of a naked subset."""
    one, other = position.cells[lowest(search.roof)], position.cells[highest(search.roof)]
    extras, common = (one | other) & ~search.pair, one & other & ~search.pair
    masks, spots = local(U16, 9), 0
    for spot in members(position.vacant[house]):
        masks[spot] = position.cells[CELL_AT[house][spot]]
        fits = count(masks[spot]) >= 2 and count(masks[spot] | extras) <= size
        spots |= (fits and not search.roof & CELL[CELL_AT[house][spot]]) << spot
    chosen = next_subset(0, spots)
    while chosen:
        digits = union(masks, chosen) | common
        if count(chosen) == size - 1 and count(digits) == size and not extras & ~digits:
            cells = cells_at(house, chosen)
            if _offer(position, search, 3, size - 1, digits, HOUSE[house] & ~cells & ~search.roof):
                search.subset, search.base = cells, 1 << house
        chosen = next_subset(chosen, spots)


@kernel
def _hidden_form(position: Position, search: View, house: int, size: int, extras: int) -> None:
    """Offer the type 3 steps in which the roof is one cell of a hidden subset with the pair."""
    masks, others = local(U16, 9), 0
    for digit in range(9):
        masks[digit] = position.spots[digit][house]
        others |= (0 < count(masks[digit]) <= size) << digit
    others &= ~extras & ~search.pair
    chosen = 0
    while True:
        digits = chosen | search.pair
        if count(digits) == size and count(union(masks, digits)) == size + 1:
            cells = cells_at(house, union(masks, digits)) & ~search.roof
            if _offer(position, search, 3, size - 2, ALL_DIGITS & ~digits, cells):
                search.subset, search.base = cells, 1 << house
        chosen = next_subset(chosen, others)
        if not chosen:
            return


@kernel
def _try_types(position: Position, search: View) -> None:
    """Offer the steps of a loop. A loop is met both ways from each start; the first time wins."""
    for index in range(min(search.tried_count, _REMEMBERED)):
        if search.tried[index] == search.loop:
            return
    search.tried[search.tried_count % _REMEMBERED] = search.loop
    search.tried_count += 1
    roof, pair, extras = search.roof, search.pair, 0
    for cell in members(roof):
        extras |= position.cells[cell] & ~pair
    if count(roof) == 1:
        _offer(position, search, 1, 0, pair, roof)
    elif count(extras) == 1:
        _offer(position, search, 2, 0, extras, seeing_all(roof))
    if count(roof) != 2:
        return
    homes, shared = HOMES[lowest(roof)], _HOUSES[lowest(roof)] & _HOUSES[highest(roof)]
    for size in range(2 if search.revised else count(extras), 5 if count(extras) > 1 else 0):
        for home in range(3):
            vacant = count(position.vacant[homes[home]]) if shared >> homes[home] & 1 else 0
            if vacant >= 2 * size >= 2 * count(extras):
                _naked_form(position, search, homes[home], size)
            if vacant > 2 * size:
                _hidden_form(position, search, homes[home], size, extras)
    for digit in members(pair):
        for house in members(shared):
            if count(position.spots[digit][house]) == 2:
                if _offer(position, search, 4, 0, pair ^ 1 << digit, roof):
                    search.base = 1 << house
                return


@inline
def _usable_cells(position: Position, pair: int, floor: Cells, trivalue: Cells) -> Cells:
    """Return the cells that may be in a loop of a pair, whose bivalue cells are the `floor`.

    With one cell of the floor, the roof has three cells or more, each with one extra.
    """
    holders = position.places[lowest(pair)] & position.places[highest(pair)]
    if count(floor) == 1 and count(holders & trivalue) < 3:
        return NO_CELLS
    cells = loop_cells(position, pair, 4)
    return cells if count(cells & floor) > 1 else cells & (floor | trivalue)


@inline
def _can_close(search: View, turn: View, touched: View) -> bool:
    """Narrow the cells that can follow. Return False if a house can no longer get its second."""
    if count(search.roof) > 1:
        roof = search.trivalue if count(turn.seen) == 1 else NO_CELLS
    elif search.roof:  # no type applies unless a second roof cell sees or matches the first
        roof = PEERS[lowest(search.roof)]
        roof |= search.trivalue if search.roof & search.trivalue else NO_CELLS
    else:
        roof = ALL_CELLS
    can_close = True
    for parity in range(2):
        turn.free[parity] &= (search.floor | roof) & ~search.loop
        for house in members(touched[1 - parity] & ~touched[parity]):
            can_close &= bool(turn.free[parity] & HOUSE[house])
    return can_close


@inline
def _enter(turn: View, cell: int, came_by: int, seen: int) -> None:
    turn.cell, turn.came_by, turn.seen = cell, came_by, seen
    turn.home, turn.untried = -1, NO_CELLS


@kernel
def _walk_loops(position: Position, search: View, usable: Cells, kinds: int, exact: bool) -> None:
    """Try every loop from the start, depth first.

    If `exact`, miss the same loops as Sudoku Explainer, whose misses depend on its order.
    """
    pair, start = search.pair, search.start
    holders = position.places[lowest(pair)] & position.places[highest(pair)]
    search.loop, search.roof = CELL[start], NO_CELLS
    touched = local(I64, 2)  # the houses of the even and of the odd cells
    touched[0], touched[1] = _HOUSES[start], 0
    _enter(search.path[0], start, -1, 0)
    search.path[0].free[0], search.path[0].free[1] = usable & ~PEERS[start], usable
    depth = 0
    while depth >= 0:
        turn = search.path[depth]
        if not turn.untried:
            turn.home += 1 + (turn.home + 1 == turn.came_by)
            if turn.home < 3:
                turn.untried = holders & HOUSE[HOMES[turn.cell][turn.home]]
                turn.untried &= ~search.loop | CELL[start]
            else:
                search.loop &= ~CELL[turn.cell]
                search.roof &= ~CELL[turn.cell]
                touched[depth & 1] &= ~_HOUSES[turn.cell]
                depth -= 1
            continue
        cell = lowest(turn.untried)
        turn.untried ^= CELL[cell]
        if cell == start:
            kind = RECTANGLE if depth == 3 else LOOP
            if depth >= 3 and touched[0] == touched[1] and kinds >> kind & 1:
                _try_types(position, search)
            continue
        # A cell's extras count as seen from here on, whether or not it joins.
        extras = position.cells[cell] & ~pair
        seen = turn.seen | extras
        turn.seen = seen if exact else turn.seen
        if not has(turn.free[~depth & 1], cell):
            continue
        if not extras or count(search.roof) < 2 or count(seen) == 1:
            depth += 1
            following = search.path[depth]
            _enter(following, cell, turn.home, seen)
            search.loop |= CELL[cell]
            search.roof |= CELL[cell] if extras else NO_CELLS
            touched[depth & 1] |= _HOUSES[cell]
            following.free = turn.free
            following.free[depth & 1] &= ~PEERS[cell]
            if not _can_close(search, following, touched):
                following.home = 2  # as if its last house had been tried


@kernel
def _try_loop(position: Position, search: View, cells: Cells, roof: Cells) -> None:
    search.loop, search.roof = cells, roof
    _try_types(position, search)


@kernel
def _may_improve(position: Position, search: View, usable: Cells) -> bool:
    """Return whether any loop of the pair has a step that could be the best so far.

    This screen misses no loop, and meets each once, where the exact search does from every start.
    """
    best = local(_SEARCH)
    copy(best, search)
    for start in members(search.floor & usable):
        best.start = start
        loops_through(position, start, usable, search.floor, _try_loop, best)
        if best.rank < search.rank:
            return True
        usable ^= CELL[start]
    return False


@finder
def unique_loop(position: Position, found: Findings, kinds: int) -> None:
    """The lowest rated step of all rectangles and loops; then the lowest type; then the first.

    Type 1: the only roof cell loses the loop's digits. Type 2: the only extra leaves the cells
    that see the whole roof. Type 3: two roof cells act as one cell of a subset in their house.
    Type 4: two roof cells are a house's only places for one digit, so they lose the other.
    If revised, no loop is missed, and a hidden subset may be smaller than the roof's extras.

    Pattern: `digits` is the pair, and `cells` the loop. Types 3 and 4 have a `house`, and type 3
    the rest of its `subset`.
    """
    search = local(_SEARCH)
    search.rank, search.revised = _NO_STEP, is_revised(kinds)
    starts, trivalue = cells_of_size(position, 2), cells_of_size(position, 3)
    while starts:
        pair = search.pair = position.cells[lowest(starts)]
        alike = starts & position.places[lowest(pair)] & position.places[highest(pair)]
        starts ^= alike
        search.floor, search.trivalue, search.tried_count = alike, trivalue, 0
        usable = _usable_cells(position, pair, alike, trivalue)
        if not alike & usable or (found.prunes and not _may_improve(position, search, usable)):
            continue
        for start in members(alike & usable):
            search.start = start
            _walk_loops(position, search, usable, kinds, not search.revised)
    if search.rank == _NO_STEP:
        return
    step = view_as(found.scratch, STEP)
    step.kind = RECTANGLE if count(search.best_loop) == 4 else LOOP
    step.extra = search.rating - _KIND_RATING[step.kind]
    step.variant = 10 * count(search.best_loop) + search.type
    eliminate_digits(position, found, search.digits, search.targets)
    conclude(
        found,
        digits=search.best_pair,
        cells=search.best_loop,
        subset=search.subset,
        house=search.base,
        type=search.type,
    )
