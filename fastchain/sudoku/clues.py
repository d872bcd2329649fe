"""Kernels that test what a subset of a grid's clues leaves undecided."""

from fastchain.jit.decorators import kernel
from fastchain.jit.layout import View
from fastchain.jit.vectors import bits_at, count, members, which
from fastchain.jit.views import local, view_as
from fastchain.sudoku.geometry import NO_CELLS, PEERS, Cells
from fastchain.sudoku.layouts import GRID, GRID_BAND, GRID_BANDS
from fastchain.sudoku.solver import STATE, forbid, load_givens, search


@kernel
def clue_cells(digits: View) -> Cells:
    given = NO_CELLS
    for band in range(3):
        given |= bits_at(which(view_as(view_as(digits, GRID_BANDS)[band], GRID_BAND)), 27 * band)
    return given


@kernel
def digits_seen(digits: View, given: Cells, cell: int) -> int:
    """Return the digits of a cell's given peers."""
    seen = 0
    for peer in members(given & PEERS[cell]):
        seen |= 1 << digits[peer] - 1
    return seen


@kernel
def can_differ(digits: View, given: Cells, cells: Cells) -> bool:
    """Return True if the givens allow a solution that differs from `digits` in one of `cells`."""
    state, solution = local(STATE), local(GRID)
    for cell in members(cells):
        if count(digits_seen(digits, given, cell)) < 8:
            load_givens(state, digits, given)
            forbid(state, cell, digits[cell])
            if search(state, 1, solution):
                return True
    return False
