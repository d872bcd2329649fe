"""Kernels that change a few clues of a puzzle at random, until it has one solution again."""

from fastchain.jit.decorators import kernel
from fastchain.jit.layout import I64, View, record
from fastchain.jit.vectors import count, lowest, members
from fastchain.jit.views import copy, local
from fastchain.sudoku.clues import digits_seen
from fastchain.sudoku.geometry import ALL_CELLS, CELL, NO_CELLS, Cells
from fastchain.sudoku.layouts import GRID
from fastchain.sudoku.solver import STATE, load_givens, search

PUZZLE = record(random=I64, digits=GRID, solution=GRID)  # `solution` is the last one found
_SWAPS = 20  # how many clues to try taking out, and for each how many to try putting in
_MANY = 4000  # solutions; counting further tells a search for a pattern nothing
_PATIENCE = 400_000  # solutions that one try at a pattern may count


@kernel
def below(puzzle: View, limit: int) -> int:
    """Return a random number under `limit`, by xorshift."""
    state = puzzle.random ^ puzzle.random << 13
    state ^= state >> 7 & (1 << 57) - 1
    puzzle.random = state = state ^ state << 17
    return (state >> 20 & 0x7FFFFFFF) * limit >> 31


@kernel
def any_of(puzzle: View, cells: Cells) -> int:
    skip = below(puzzle, count(cells))
    for cell in members(cells):
        if not skip:
            return cell
        skip -= 1
    return 0


@kernel
def count_up_to(puzzle: View, given: Cells, enough: int) -> int:
    state = local(STATE)
    load_givens(state, puzzle.digits, given)
    return search(state, enough, puzzle.solution)


@kernel
def try_digit(puzzle: View, given: Cells, cell: int) -> bool:
    """Write a random digit in a cell, one that no given peer holds, if there is one."""
    free = ~digits_seen(puzzle.digits, given, cell) & 0x1FF
    skip = below(puzzle, count(free))
    for digit in members(free):
        if not skip:
            puzzle.digits[cell] = digit + 1
        skip -= 1
    return free != 0


@kernel
def _add_clues(puzzle: View, given: Cells, cells: Cells) -> int:
    """Give some more cells, with random digits. Returns 0, 1, or 2 for several solutions."""
    for cell in members(cells):
        if not try_digit(puzzle, given, cell):
            return 0
        given |= CELL[cell]
    return count_up_to(puzzle, given, 2)


@kernel
def neighbour(order: View, puzzle: View, parent: Cells) -> Cells:
    """Take out one orbit of clues and put in one or two, so that one solution is left.

    The fewer clues change, the more of the parent's difficulty survives.
    """
    kept = local(GRID)
    copy(kept, puzzle.digits)
    for _ in range(_SWAPS):
        copy(puzzle.digits, kept)
        out = order.orbits[any_of(puzzle, parent)]
        given, spare = parent & ~out, below(puzzle, 2)
        for attempt in range(_SWAPS):
            if given == ALL_CELLS:
                break
            cells = out if attempt < 2 else order.orbits[any_of(puzzle, ALL_CELLS & ~given)]
            if cells & given:
                continue
            solutions = _add_clues(puzzle, given, cells)
            changed = cells != out or puzzle.digits[lowest(out)] != kept[lowest(out)]
            if solutions == 1 and changed:
                copy(puzzle.digits, puzzle.solution)
                return given | cells
            if solutions > 1 and spare:
                given, spare = given | cells, 0
    return NO_CELLS


@kernel
def fit_pattern(order: View, puzzle: View) -> Cells:
    """Change clues of the pattern, mostly towards fewer solutions, until there is one."""
    given, kept = order.pattern, local(GRID)
    solutions, patience = _MANY, _PATIENCE
    while patience > 0 and not order.cancelled:
        copy(kept, puzzle.digits)
        changed = NO_CELLS
        for _ in range(1 + below(puzzle, 3)):
            changed |= CELL[any_of(puzzle, given)]
        for cell in members(changed):
            changed ^= CELL[cell]
            try_digit(puzzle, given & ~changed, cell)
        differs = False
        for cell in members(given):
            differs |= kept[cell] != puzzle.digits[cell]
        allowed = min(_MANY, solutions + below(puzzle, 2 + solutions // 2) * below(puzzle, 2))
        now = count_up_to(puzzle, given, min(_MANY, allowed + 1)) if differs else 0
        patience -= now + 10
        if now == 1:
            return given
        if 0 < now <= allowed:
            solutions = now
        else:
            copy(puzzle.digits, kept)
    return NO_CELLS
