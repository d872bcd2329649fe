"""Kernels that test what a subset of a grid's clues leaves undecided."""

from fastchain.jit.decorators import inline, kernel
from fastchain.jit.layout import View
from fastchain.jit.vectors import count, members
from fastchain.jit.views import local
from fastchain.sudoku.geometry import CELL, PEERS, Cells
from fastchain.sudoku.lane_solver import Solver, pose
from fastchain.sudoku.solver import STATE, forbid, load_givens


@kernel
def digits_seen(digits: View, given: Cells, cell: int) -> int:
    """Return the digits of a cell's given peers."""
    seen = 0
    for peer in members(given & PEERS[cell]):
        seen |= 1 << digits[peer] - 1
    return seen


@inline
def may_differ(digits: View, given: Cells, cells: Cells) -> Cells:
    """Return those of some cells in which the givens leave more than one digit lawful."""
    for cell in members(cells):
        if count(digits_seen(digits, given, cell)) == 8:
            cells ^= CELL[cell]
    return cells


@inline
def ask_if_differs(solver: Solver, lane: int, digits: View, given: Cells, cell: int) -> None:
    """Have a lane seek one solution of the givens that differs from `digits` in a cell."""
    state = local(STATE)
    load_givens(state, digits, given)
    forbid(state, cell, digits[cell])
    pose(solver, lane, state, 1)
