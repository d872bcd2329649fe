"""Fills in singles to a standstill, for the measures that need no rounds of them."""

from fastchain.jit.decorators import kernel
from fastchain.jit.layout import View
from fastchain.jit.vectors import lowest, members
from fastchain.jit.views import clear, local
from fastchain.sudoku.geometry import CELL, CELL_AT, Cells
from fastchain.sudoku.layouts import PLANES, Position
from fastchain.sudoku.position import apply, cells_of_size, houses_of_size


@kernel
def fill_singles(position: Position, cells: Cells, solution: View) -> int:
    """Place the true digits of some cells, and then naked and hidden singles until none is left.

    Return what changed, as `apply` does.
    """
    nothing, place, changed = local(PLANES), local(PLANES), 0
    clear(nothing)
    while True:
        if cells:
            clear(place)
            for cell in members(cells):
                place[solution[cell] - 1] |= CELL[cell]
            changed |= apply(position, nothing, place)[1]
        cells = cells_of_size(position, 1)
        for digit in range(9):
            for house in members(houses_of_size(position.spots[digit], 1)):
                cells |= CELL[CELL_AT[house][lowest(position.spots[digit][house])]]
        if not cells:
            return changed
