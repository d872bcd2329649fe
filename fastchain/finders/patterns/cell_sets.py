"""Every set of some cells of a house, with the digits that it holds."""

from fastchain.machine.jit import kernel
from fastchain.machine.layout import U16, View, array, record
from fastchain.machine.vectors import members
from fastchain.sudoku.geometry import CELL, CELLS, NO_CELLS, Cells

CELL_SETS = record(cells=array(CELLS, 128), digits=array(U16, 128))


@kernel
def list_sets(position: View, cells: Cells, sets: View) -> int:
    """List the sets of up to seven cells, the empty one first, and return how many there are."""
    sets.cells[0], sets.digits[0], listed = NO_CELLS, 0, 1
    for cell in members(cells):
        for index in range(listed):
            sets.cells[listed + index] = sets.cells[index] | CELL[cell]
            sets.digits[listed + index] = sets.digits[index] | position.cells[cell]
        listed *= 2
    return listed
